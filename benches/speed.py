#!/usr/bin/env python3
"""Repeats the figures of docs/performance.md. Each is a ratio of median wall times of runs that take turns.

    speed.py BINARY [peers|relatives|growth|declarative ...]

Needs rustc, GNU time, and `pip install numpy igraph clingo highspy ortools`.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rivals
from numpy.typing import NDArray

Timed = Callable[[], tuple[float, str]]
RANDOM = np.random.default_rng(1)


class Bench:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def write(self, name: str, header: str, rows: list[str]) -> Path:
        path = self.folder / name
        path.write_text(header + "\n".join(rows) + "\n")
        return path

    def knights(self, side: int, density: float) -> tuple[Path, NDArray[np.bool_]]:
        knight = RANDOM.random((side, side)) < density
        rows = [row.tobytes().decode() for row in np.where(knight, ord("K"), ord("0")).astype(np.uint8)]
        return self.write("knights", f"{side}\n", rows), knight

    def mine(self, side: int, k: int) -> Path:
        cells = RANDOM.choice(np.frombuffer(b".#g", np.uint8), (side, side))
        return self.write("mine", f"{side} {side} {k}\n", [row.tobytes().decode() for row in cells])

    def robot(self, side: int) -> tuple[Path, NDArray[np.int64]]:
        coins = RANDOM.integers(1, 101, (side, side))
        return self.write("robot", "", [" ".join(map(str, row)) for row in coins.tolist()]), coins

    def command(self, puzzle: str, board: Path, *settings: str) -> list[str]:
        return [self.binary, "solve", puzzle, str(board), *(f"--set={setting}" for setting in settings)]

    def solve(self, puzzle: str, board: Path, *settings: str) -> Timed:
        return process(self.command(puzzle, board, *settings))


def process(command: list[str]) -> Timed:
    return timed(lambda: subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip())


def timed(work: Callable[[], object]) -> Timed:
    def run() -> tuple[float, str]:
        start = time.perf_counter()
        answer = work()
        return time.perf_counter() - start, str(answer)

    return run


def race(label: str, ours: Timed, theirs: Timed, runs: int, same_answer: bool = True) -> float:
    pairs = [(ours(), theirs()) for _ in range(runs)]
    answers = {answer for pair in pairs for _, answer in pair}
    if same_answer and len(answers - {"None"}) > 1:
        sys.exit(f"{label}: the answers differ: {answers}")
    own, other = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    unproved = " (not proved)" if "None" in answers else ""
    print(f"{label}: {own * 1e3:.1f} ms against {other * 1e3:.1f} ms{unproved}, {own / other:.3g}x", flush=True)
    return own / other


def peers(bench: Bench) -> None:
    """Against igraph's matching alone, and against programs written by hand for one puzzle."""
    for density in (0.3, 0.5, 0.7, 0.9):
        board, knight = bench.knights(1000, density)
        race(f"knights {density} / igraph", bench.solve("knights", board), timed(rivals.igraph_knights(knight)), 3)
    by_hand = str(bench.folder / "by_hand")
    subprocess.run(["rustc", "-O", "--edition=2024", "-o", by_hand, Path(__file__).with_name("by_hand.rs")], check=True)
    for k in (2, 40, 500):
        board = bench.mine(2000, k)
        race(f"mine k={k} / by hand", bench.solve("mine", board), process([by_hand, "mine", str(board)]), 11)
    board, _ = bench.robot(2000)
    race("robot / by hand", bench.solve("robot", board), process([by_hand, "robot", str(board)]), 11)


def relatives(bench: Bench) -> None:
    """Other rules against their founding puzzle, on the same board."""
    diagonal = "walk.moves=right | down | down_right"
    knights, mine, robot = bench.knights(1000, 0.7)[0], bench.mine(2000, 40), bench.robot(2000)[0]
    for puzzle, board, settings in [
        ("knights", knights, ["place.conflict=leap(1, 3)"]),
        ("knights", knights, ["place.conflict=leap(2, 3)"]),
        ("mine", mine, ["blast.clears=diamond(k)", "blast.wastes=diamond(k - 1)"]),
        ("robot", robot, [diagonal, "walk.gain=if(value % 2 == 0, value, 0)"]),
        ("robot", robot, [diagonal, "walk.gain=if(first || value > prev.value, value, 0)"]),
        ("robot", robot, [diagonal, "walk.gain=if((row + col) % 2 == 0, 2 * value, value)"]),
    ]:
        race(f"{settings} / {puzzle}", bench.solve(puzzle, board, *settings), bench.solve(puzzle, board), 7, False)


def growth(bench: Bench) -> None:
    """Time and peak memory for each cell, at side 5000 over side 500."""
    boards: dict[str, Callable[[int], Path]] = {
        "mine": lambda side: bench.mine(side, 40),
        "robot": lambda side: bench.robot(side)[0],
        "knights": lambda side: bench.knights(side, 0.7)[0],
    }
    for puzzle, make in boards.items():
        costs = []
        for side in (500, 5000):
            command = bench.command(puzzle, make(side))
            seconds = statistics.median(process(command)()[0] for _ in range(3))
            peak = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True).stderr
            costs.append((seconds * 1e9 / side**2, int(peak) * 1024 / side**2))
        (time_a, bytes_a), (time_b, bytes_b) = costs
        print(f"{puzzle}, a cell: {time_a:.1f} to {time_b:.1f} ns, {bytes_a:.1f} to {bytes_b:.1f} bytes", flush=True)


def declarative(bench: Bench) -> None:
    """Against general tools at side 100. Theirs is the time to solve a model that is already built."""
    board, knight = bench.knights(100, 0.9)
    for name, solve in rivals.knights(knight).items():
        race(f"knights / {name}", bench.solve("knights", board), timed(solve), 1)
    board, coins = bench.robot(100)
    for name, solve in rivals.robot(coins).items():
        race(f"robot / {name}", bench.solve("robot", board, "answer={max}"), timed(solve), 1)


def main() -> None:
    suites = {suite.__name__: suite for suite in (peers, relatives, growth, declarative)}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(suites):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or suites:
            suites[name](Bench(sys.argv[1], Path(folder)))


if __name__ == "__main__":
    main()
