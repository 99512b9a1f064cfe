#!/usr/bin/env python3
"""Times counts, cuts and matchings against peers, and holds their answers equal.

The counts race a profile DP in plain Python. The others race one call of a library on a graph that is already built.
Needs `pip install numpy PyMaxflow igraph`.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import TypeVar

import igraph
import maxflow
import numpy as np
from numpy.typing import NDArray
from speed import Bench, Timed, race, timed

RULES = Path(__file__).with_suffix("")
RANDOM = np.random.default_rng(1)
Profile = TypeVar("Profile", bound=Hashable)


def sweep(side: int, first: Profile, moves: Callable[[Profile, int, int], Iterator[Profile]]) -> Counter[Profile]:
    """The ways to reach each profile, a cell at a time."""
    ways = Counter([first])
    for row, col in np.ndindex(side, side):
        later: Counter[Profile] = Counter()
        for profile, count in ways.items():
            for after in moves(profile, row, col):
                later[after] += count
        ways = later
    return ways


def independent_sets(side: int) -> int:
    def moves(taken: int, _: int, col: int) -> Iterator[int]:
        yield taken & ~(1 << col)
        if not taken & 3 << col >> 1:
            yield taken | 1 << col

    return sweep(side, 0, moves).total()


def tilings(side: int) -> int:
    def moves(covered: int, _: int, col: int) -> Iterator[int]:
        yield covered ^ 1 << col
        if col + 1 < side and not covered & 3 << col:
            yield covered | 2 << col

    return sweep(side, 0, moves)[0]


def routes(side: int) -> int:
    """A profile has a label for each column's link downwards, then for the link to the right. The start's is 1."""

    def moves(links: tuple[int, ...], row: int, col: int) -> Iterator[tuple[int, ...]]:
        def leaving(down: int, right: int, merged: tuple[int, int] = (0, 0)) -> Iterator[tuple[int, ...]]:
            if not (right and col + 1 == side):
                names = {0: 0, 1: 1}
                after = (max(merged) == label and min(merged) or label for label in links[:col] + links[col + 1 : -1])
                labels = [*after]
                labels[col:col] = [down]
                yield tuple(names.setdefault(label, len(names)) for label in [*labels, right])

        up, left = links[col], links[-1]
        if up and left:
            yield from leaving(0, 0, (up, left)) if up != left else ()
        elif up or left:
            yield from (*leaving(up + left, 0), *leaving(0, up + left))
        else:
            yield from (*leaving(0, 0), *leaving(side + 2, side + 2))

    return sweep(side, (1,) + (0,) * side, moves)[(0,) * (side - 1) + (1, 0)]


def segments(values: NDArray[np.int64]) -> Timed:
    def run() -> tuple[float, str]:
        graph = maxflow.Graph[int]()
        nodes = graph.add_grid_nodes(values.shape)
        graph.add_grid_edges(nodes, 20)
        graph.add_grid_tedges(nodes, values.clip(0), (-values).clip(0))
        return timed(lambda: values.clip(0).sum() - graph.maxflow())()

    return run


def dominoes(free: NDArray[np.bool_]) -> Timed:
    graph = igraph.Graph.Lattice(free.shape, circular=False).induced_subgraph(np.flatnonzero(free))
    colours = (np.indices(free.shape).sum(axis=0) % 2)[free].tolist()
    return timed(lambda: len(graph.maximum_bipartite_matching(colours)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(binary, Path(folder))

        def against(name: str, rows: list[str], peer: Timed) -> None:
            race(name, bench.solve(str(RULES / f"{name}.toml"), bench.write(name, "", rows)), peer, 3)

        against("independent-sets", ["18"], timed(lambda: independent_sets(18)))
        against("tilings", ["16"], timed(lambda: tilings(16)))
        against("routes", ["11"], timed(lambda: routes(11)))
        values, free = RANDOM.integers(-100, 101, (1000, 1000)), RANDOM.random((1000, 1000)) > 0.1
        against("segments", [" ".join(map(str, row)) for row in values.tolist()], segments(values))
        against("dominoes", ["".join(row) for row in np.where(free, ".", "#")], dominoes(free))


if __name__ == "__main__":
    main()
