"""Solutions. A cell is its row and its column, each from 0."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, TypeAlias

from ._values import plain
from .errors import InputError

Cell: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Route:
    """The cells of a route, in order."""

    cells: list[Cell]


@dataclass(frozen=True)
class Routes:
    """The route of each of several walkers."""

    routes: list[list[Cell]]

    @property
    def cells(self) -> list[Cell]:
        return [cell for route in self.routes for cell in route]


@dataclass(frozen=True)
class Placement:
    """The pick in each cell that holds a piece, the lines between neighbours, and the cells of each region."""

    pieces: dict[Cell, int] = field(default_factory=dict)
    links: dict[tuple[Cell, Cell], int] = field(default_factory=dict)
    regions: list[list[Cell]] = field(default_factory=list)

    @property
    def cells(self) -> list[Cell]:
        return list(self.pieces)


@dataclass(frozen=True)
class Blasts:
    """The cells where blasts are set off, in order."""

    cells: list[Cell]


Solution: TypeAlias = Route | Routes | Placement | Blasts


@dataclass(frozen=True)
class Finding:
    """The reply to one question about the solutions, such as `max`."""

    query: str
    value: int | None
    solution: Solution | None


def numbers(solution: Solution) -> dict[Cell, int]:
    """A number for each cell that matters: its pick, region or lines; or its place in the order, from 1."""
    if not isinstance(solution, Placement):
        return {cell: place for place, cell in enumerate(solution.cells, 1)}
    labels = {cell: label for label, region in enumerate(solution.regions, 1) for cell in region}
    lines: dict[Cell, int] = {}
    for ends, count in solution.links.items():
        lines.update({cell: lines.get(cell, 0) + count for cell in ends})
    return solution.pieces or labels or lines


def from_wire(wire: dict[str, Any] | None) -> Solution | None:
    match wire:
        case None:
            return None
        case {"route": cells}:
            return Route(cells)
        case {"routes": routes}:
            return Routes(routes)
        case {"blasts": cells}:
            return Blasts(cells)
    return Placement(dict(wire["pieces"]), dict(wire["links"]), wire["regions"])


def _is_index(number: Any) -> bool:
    """A truth is none, or a mask of two columns would pass for cells."""
    return isinstance(number, Integral) and not isinstance(number, bool) and 0 <= int(number) < 1 << 32


def _cells(cells: Iterable[Any]) -> list[Cell]:
    pairs = [tuple(cell) if isinstance(cell, Iterable) else (cell,) for cell in plain(cells)]
    for pair in pairs:
        if len(pair) != 2 or not all(map(_is_index, pair)):
            raise InputError(f"expected a cell as its row and column, each from 0, found {pair}; see numpy.argwhere")
    return [(row, col) for row, col in pairs]


def to_wire(solution: Solution | Iterable[Cell]) -> dict[str, Any]:
    match solution:
        case Route(cells):
            return {"route": _cells(cells)}
        case Routes(routes):
            return {"routes": [_cells(route) for route in routes]}
        case Blasts(cells):
            return {"blasts": _cells(cells)}
        case Placement(pieces, links, regions):
            return {
                "pieces": list(zip(_cells(pieces), pieces.values(), strict=True)),
                "links": [(tuple(_cells(ends)), lines) for ends, lines in links.items()],
                "regions": list(map(_cells, regions)),
            }
    return {"cells": _cells(solution)}
