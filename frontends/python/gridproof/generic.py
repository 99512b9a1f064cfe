"""The models that puzzles are lowered to, on any networkx graph. With no rules for a referee, results have no status.

Gains and lengths are integers. They are read from the attribute that is named, and are 1 where that is missing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _native, _values
from .errors import InputError, RulesError

if TYPE_CHECKING:
    import networkx

Node = TypeVar("Node", bound=Hashable)


@dataclass(frozen=True)
class Best(Generic[Node]):
    """The nodes of a best solution, in order, and its gain or length."""

    nodes: list[Node]
    value: int


def _whole(value: Any, owner: object) -> int:
    if not float(value).is_integer():
        raise InputError(f"expected an integer at {owner!r}, found {value!r}")
    return int(value)


def _name(key: str) -> str:
    if callable(key):
        raise InputError("expected the name of an attribute, found a function")
    return key


class _Numbered(Generic[Node]):
    def __init__(self, graph: networkx.Graph[Node]) -> None:
        self.graph, self.nodes = graph, list(graph)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}

    def of(self, nodes: Iterable[Node]) -> list[int]:
        if isinstance(nodes, str):
            raise InputError(f"expected a list of nodes, such as [{nodes!r}]")
        try:
            return [self.numbers[node] for node in nodes]
        except KeyError as missing:
            raise InputError(f"the graph has no node {missing}") from None

    def gains(self, key: str) -> list[int]:
        return [_whole(self.graph.nodes[node].get(_name(key), 1), node) for node in self.nodes]

    def edges(self, key: str, default: int) -> list[tuple[int, int, int]]:
        """An edge with no direction leads both ways."""
        edges = self.graph.to_directed(as_view=True).edges(data=True)
        return [(self.numbers[a], self.numbers[b], _whole(own.get(_name(key), default), (a, b))) for a, b, own in edges]

    def best(self, found: tuple[list[int], int]) -> Best[Node]:
        return Best([self.nodes[number] for number in found[0]], found[1])


def best_packing(graph: networkx.Graph[Node], gain: str = "gain", time_limit: float | None = None) -> Best[Node]:
    """The nodes of most gain with no edge between them."""
    own = _Numbered(graph)
    edges = [(own.numbers[a], own.numbers[b], 0) for a, b in graph.edges()]
    return own.best(_native.best_packing(own.gains(gain), edges, _values.limits(time_limit=time_limit)))


def best_path(
    graph: networkx.Graph[Node],
    starts: Iterable[Node],
    ends: Iterable[Node],
    weight: str = "weight",
    longest: bool = False,
    time_limit: float | None = None,
) -> Best[Node] | None:
    """The shortest or the longest path from a start to an end, if there is any. It may repeat nodes."""
    own, limits = _Numbered(graph), _values.limits(time_limit=time_limit)
    try:
        found = _native.best_path(len(graph), own.edges(weight, 1), (own.of(starts), own.of(ends)), longest, limits)
    except RulesError as error:
        raise RulesError(f"{error}, where a node is told by its place in list(graph)") from None
    return found and own.best(found)


def best_firing(
    graph: networkx.Graph[Node],
    starts: Iterable[Node],
    gain: str = "gain",
    wastes: str = "wastes",
    time_limit: float | None = None,
) -> Best[Node]:
    """The order of firing nodes that collects most gain.

    A start can be fired at any time, and another node once it is open. Firing one opens those that it points to, and
    collects the gain of each that was not open, unless the edge `wastes` it.
    """
    own, limits = _Numbered(graph), _values.limits(time_limit=time_limit)
    gains = own.gains(gain)
    if not all(0 <= number < 1 << 32 for number in gains):
        raise InputError("expected gains from 0 to 2**32 - 1")
    return own.best(_native.best_firing(gains, own.edges(wastes, 0), own.of(starts), limits))
