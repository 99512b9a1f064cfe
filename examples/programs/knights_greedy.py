"""WRONG on purpose: remove the knight that attacks most others, until none attacks.

gridproof stress knights -- python3 knights_greedy.py
"""

import sys

Cell = tuple[int, int]

LEAPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def attacks(knight: Cell, knights: set[Cell]) -> int:
    row, col = knight
    return sum((row + down, col + across) in knights for down, across in LEAPS)


def main() -> None:
    _, *rows = sys.stdin.read().split()
    knights = {
        (row, col)
        for row, line in enumerate(rows)
        for col, token in enumerate(line)
        if token == "K"
    }
    removed = 0
    while knights:
        # The mistake: the busiest knight may belong to every best set of survivors.
        busiest = max(sorted(knights), key=lambda knight: attacks(knight, knights))
        if attacks(busiest, knights) == 0:
            break
        knights.remove(busiest)
        removed += 1
    print(removed)


if __name__ == "__main__":
    main()
