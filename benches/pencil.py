#!/usr/bin/env python3
"""Times `solve --unique --no-proof` on published pencil puzzles, by the CPU time of whole processes.

FOLDER has a file GENRE.jsonl for each genre, with a line {"problem": TEXT} for each board.
"""

import argparse
import json
import resource
import statistics
import subprocess
from pathlib import Path


def spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds(binary: str, genre: str, board: str, limit: float) -> float:
    """The time of one board, which is infinite if it is not settled within the limit."""
    before = spent()
    command = [binary, "solve", genre, "--unique", "--no-proof", "--time-limit", str(limit)]
    run = subprocess.run(command, input=board, capture_output=True, text=True, check=False)
    if run.returncode == 3:
        return float("inf")
    if not run.stdout:
        raise SystemExit(f"{genre}: {run.stderr}")
    return 1000 * (spent() - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("genres", nargs="*", help="by default all")
    parser.add_argument("--seconds", type=float, default=10, help="the limit for one board")
    args = parser.parse_args()
    medians = []
    print("| genre | median, ms | worst, ms | not settled |\n|---|---|---|---|")
    for genre in args.genres or sorted(file.stem for file in args.folder.glob("*.jsonl")):
        lines = (args.folder / f"{genre}.jsonl").read_text(encoding="utf-8").splitlines()
        times = [milliseconds(args.binary, genre, json.loads(line)["problem"], args.seconds) for line in lines]
        settled = [time for time in times if time < float("inf")]
        medians.append(statistics.median(times))
        print(f"| {genre} | {medians[-1]:,.0f} | {max(settled, default=0):,.0f} | {len(times) - len(settled)} |")
    print(f"{sum(median <= 50 for median in medians)} of {len(medians)} medians are at most 50 ms")


if __name__ == "__main__":
    main()
