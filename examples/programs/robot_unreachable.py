"""WRONG on purpose: it counts dead ends that the robot cannot reach.

gridproof stress robot -- python3 robot_unreachable.py
"""

import sys

Cell = tuple[int, int]


def cell(name: str) -> Cell:
    """The row and column, from 0, of a name such as L11."""
    letters = name.rstrip("0123456789")
    col = 0
    for letter in letters:
        col = col * 26 + ord(letter) - ord("A") + 1
    return int(name[len(letters) :]) - 1, col - 1


def read() -> tuple[list[list[int]], dict[str, set[Cell]]]:
    """The coins, and the cells that are closed on the right and below."""
    lines = [line.split() for line in sys.stdin]
    coins = [[int(word) for word in words] for words in lines if words[0] != "wall"]
    rows, cols = len(coins), len(coins[0])
    closed = {
        "right": {(row, cols - 1) for row in range(rows)},
        "below": {(rows - 1, col) for col in range(cols)},
    }
    for _, side, span in lines[rows:]:
        names = span.split(":")
        (top, left), (bottom, right) = cell(names[0]), cell(names[-1])
        for row in range(top, bottom + 1):
            closed[side].update((row, col) for col in range(left, right + 1))
    return coins, closed


def main() -> None:
    coins, closed = read()
    most: dict[Cell, int] = {}
    least: dict[Cell, int] = {}
    for row, line in enumerate(coins):
        for col, coin in enumerate(line):
            ways = [((row - 1, col), "below"), ((row, col - 1), "right")]
            before = [at for at, side in ways if at in most and at not in closed[side]]
            # The mistake: a cell with no way in starts afresh, as only A1 should.
            most[row, col] = coin + max((most[at] for at in before), default=0)
            least[row, col] = coin + min((least[at] for at in before), default=0)
    ends = closed["right"] & closed["below"]
    print(max(most[end] for end in ends), min(least[end] for end in ends))


if __name__ == "__main__":
    main()
