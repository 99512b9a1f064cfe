#!/usr/bin/env python3
"""Counts the published pencil puzzles that `solve --unique` certifies, and times that against `--no-proof`.

FOLDER has a file GENRE.jsonl for each genre, with a line {"problem": TEXT} for each board. Times are the CPU time of
whole processes, the two taking turns.
"""

import argparse
import json
import statistics
import subprocess
from collections import Counter
from pathlib import Path

from pencil import spent


def solve(binary: str, genre: str, board: str, *flags: str) -> tuple[float, subprocess.CompletedProcess[str]]:
    before = spent()
    command = [binary, "solve", genre, "--unique", *flags]
    run = subprocess.run(command, input=board, capture_output=True, text=True, check=False)
    return spent() - before, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", default="20", help="the limit for one board")
    args = parser.parse_args()
    times, unproved = [], Counter[str]()
    for file in sorted(args.folder.glob("*.jsonl")):
        for line in file.read_text(encoding="utf-8").splitlines():
            board, limit = json.loads(line)["problem"], f"--time-limit={args.seconds}"
            bare, run = solve(args.binary, file.stem, board, limit, "--no-proof")
            if run.returncode > 1:
                continue
            proved, run = solve(args.binary, file.stem, board, limit)
            times.append((bare, proved))
            if not run.stdout or run.returncode > 1 or "has no proof" in run.stderr:
                unproved[file.stem] += 1
    bare, proved = (statistics.median(column) for column in zip(*times))
    ratios = statistics.quantiles((proved / bare for bare, proved in times), n=10)
    print(f"{len(times) - unproved.total()} of {len(times)} settled boards are certified; not so: {dict(unproved)}")
    print(f"median: {1000 * bare:.1f} ms without the proof, {1000 * proved:.1f} ms with it")
    print(f"ratio for one board: median {ratios[4]:.2f}, ninth decile {ratios[8]:.2f}")


if __name__ == "__main__":
    main()
