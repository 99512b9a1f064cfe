"""WRONG on purpose: the window of the first blast is one column too wide.

Only the first blast destroys gold, as later ones can creep outwards a cell at a time.
So the answer is all the gold, less the least that a first blast must destroy.

gridproof stress mine -- python3 mine_off_by_one.py
"""

import sys


def main() -> None:
    _, _, radius, *rows = sys.stdin.read().split()
    k = int(radius)

    def destroyed(row: int, col: int) -> int:
        lines = rows[max(row - k + 1, 0) : row + k]
        # The mistake: the slice should end at col + k.
        return sum(line[max(col - k + 1, 0) : col + k + 1].count("g") for line in lines)

    least = min(
        destroyed(row, col)
        for row, line in enumerate(rows)
        for col, token in enumerate(line)
        if token == "."
    )
    print(sum(line.count("g") for line in rows) - least)


if __name__ == "__main__":
    main()
