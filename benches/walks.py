#!/usr/bin/env python3
"""Times walks that turn back against programs written by hand, by the CPU time of whole processes.

The rules are in walks/, written as a user would and not tuned to the engine; the peers are in walks_by_hand.rs.
Needs rustc, GNU time, and `pip install numpy`.
"""

import argparse
import hashlib
import math
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from speed import Bench, Timed, process, race

HERE = Path(__file__).parent
RUNS = 5
Letters: TypeAlias = NDArray[np.uint8]


def lines(cells: Letters) -> list[str]:
    return [row.tobytes().decode() for row in cells]


def rocks(random: Generator, side: int, density: float) -> Letters:
    """Random rocks. The two corners are cleared, or a few rocks could shut one in."""
    cells = np.where(random.random((side, side)) < density, ord("#"), ord(".")).astype(np.uint8)
    cells[:8, :8] = cells[-8:, -8:] = ord(".")
    return cells


def maze(random: Generator, side: int, density: float = 0.3) -> list[str]:
    return lines(rocks(random, side, density))


def numbers(random: Generator, side: int, most: int) -> list[str]:
    return [" ".join(map(str, row)) for row in random.integers(1, most + 1, (side, side)).tolist()]


def heights(random: Generator, side: int) -> list[str]:
    """The corners are level ground, so that the answer is set by the crossing and not by the first or last step."""
    cells = random.integers(1, 10**6 + 1, (side, side))
    cells[:8, :8] = cells[-8:, -8:] = 10**6 // 2
    return [" ".join(map(str, row)) for row in cells.tolist()]


def sources(random: Generator, side: int) -> list[str]:
    cells = rocks(random, side, 0.3)
    cells[random.random(cells.shape) < 0.001] = ord("S")
    return lines(cells)


def keys(random: Generator, side: int) -> list[str]:
    """The goal is behind a ring of each door and the keys lie in the open, so every set of keys can be held."""
    cells = rocks(random, side, 0.2)
    doors = random.random(cells.shape) < 0.02
    cells[doors] = random.integers(ord("A"), ord("F"), doors.sum())
    cells[:8, :8] = ord(".")
    for key in range(5):
        cells[key - 6 :, key - 6 :] = ord("A") + key
        row, col = random.integers(10, side - 10, 2)
        cells[row - 2 : row + 3, col - 2 : col + 3] = ord(".")
        cells[row, col] = ord("a") + key
    cells[-1, -1] = ord(".")
    return lines(cells)


def portals(random: Generator, side: int) -> list[str]:
    """Each letter has a band across the way. Strewn anywhere, they would end the search in a few moves."""
    cells = rocks(random, side, 0.3)
    row, col = np.nonzero(random.random(cells.shape) < 0.01)
    cells[row, col] = ord("a") + (row + col) * 13 // side
    return lines(cells)


def arrows(random: Generator, side: int) -> list[str]:
    return lines(random.choice(np.frombuffer(b"<>^v", np.uint8), (side, side)))


@dataclass(frozen=True)
class Workload:
    draw: Callable[[Generator, int], list[str]]
    side: int  # Large enough that starting the peer's process is little of its time.
    much_state: bool = False


WORKLOADS = {
    "maze": Workload(maze, 2000),
    "terrain": Workload(partial(numbers, most=1000), 1400),
    "climb": Workload(heights, 1400),
    "distances": Workload(sources, 1400),
    "turns": Workload(maze, 1400),
    # With fewer rocks, five breaks are enough for a route that never turns back.
    "breaking": Workload(partial(maze, density=0.38), 1000, much_state=True),
    "keys": Workload(keys, 400, much_state=True),
    "rook": Workload(partial(maze, density=0.1), 1400),
    "portals": Workload(portals, 2000),
    "arrows": Workload(arrows, 1400),
    "waiting": Workload(partial(numbers, most=10_000), 1400, much_state=True),
    "routes": Workload(partial(maze, density=0.1), 3000),
    "best-cells": Workload(maze, 2000),
}


def board(bench: Bench, name: str, side: int) -> Path:
    """Seeded anew each time, so that `--only` draws the same board as a whole run."""
    return bench.write(name, f"{side}\n", WORKLOADS[name].draw(np.random.default_rng(1), side))


def ours(bench: Bench, name: str, path: Path) -> list[str]:
    return bench.command(str(HERE / "walks" / f"{name}.toml"), path)


def cpu(command: list[str]) -> Timed:
    """CPU time, since gridproof may use several cores and a peer uses one. A long answer is cut to its digest."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def run() -> tuple[float, str]:
        before = spent()
        _, answer = process(command)()
        return spent() - before, answer if len(answer) < 64 else hashlib.sha256(answer.encode()).hexdigest()

    return run


def peak(command: list[str]) -> int:
    """Peak memory in bytes. It takes GNU time, since the figure for a child of this script includes the script."""
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) * 1024


def against_peer(bench: Bench, name: str, by_hand: str) -> float:
    side = WORKLOADS[name].side
    path = board(bench, name, side)
    own, peer = ours(bench, name, path), [by_hand, name, str(path)]
    label = f"{name} {side}x{side}, peak {peak(own) / 1e6:.0f} MB against {peak(peer) / 1e6:.0f} MB"
    return race(label, cpu(own), cpu(peer), RUNS)


def growth(bench: Bench, name: str) -> None:
    costs = []
    for cells in (400_000, 4_000_000):
        side = math.isqrt(cells // 10 if WORKLOADS[name].much_state else cells)
        command = ours(bench, name, board(bench, name, side))
        size = peak(command)
        seconds = statistics.median(cpu(command)()[0] for _ in range(RUNS))
        costs.append(f"{seconds * 1e9 / side**2:.0f} ns and {size / side**2:.0f} bytes at side {side}")
    print(f"{name}, a cell: {', '.join(costs)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--only", action="append", choices=WORKLOADS, metavar="NAME", help=", ".join(WORKLOADS))
    parser.add_argument("--growth", action="store_true", help="time and peak memory for each cell, at two sizes")
    arguments = parser.parse_args()
    ratios, failed = [], []
    with tempfile.TemporaryDirectory() as folder:
        bench, by_hand = Bench(arguments.binary, Path(folder)), str(Path(folder) / "walks_by_hand")
        if not arguments.growth:
            subprocess.run(["rustc", "-O", "--edition=2024", "-o", by_hand, HERE / "walks_by_hand.rs"], check=True)
        for name in arguments.only or WORKLOADS:
            try:
                if arguments.growth:
                    growth(bench, name)
                else:
                    ratios.append(against_peer(bench, name, by_hand))
            except subprocess.CalledProcessError as error:
                # One workload that reaches a limit should not cost the figures of the others.
                print(f"{name}: status {error.returncode}\n{error.stderr or ''}".rstrip(), flush=True)
                failed.append(name)
    if ratios:
        print(f"geometric mean of {len(ratios)}: {statistics.geometric_mean(ratios):.3g}x")
    if failed:
        sys.exit(f"no figure for {', '.join(failed)}")


if __name__ == "__main__":
    main()
