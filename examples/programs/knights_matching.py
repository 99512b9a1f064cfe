"""Correct: by Kőnig's theorem, as many knights must go as a largest matching has pairs.

gridproof stress knights -- python3 knights_matching.py
"""

import sys

Cell = tuple[int, int]

LEAPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def main() -> None:
    _, *rows = sys.stdin.read().split()
    knights = {
        (row, col)
        for row, line in enumerate(rows)
        for col, token in enumerate(line)
        if token == "K"
    }
    partner: dict[Cell, Cell] = {}

    def augment(knight: Cell, seen: set[Cell]) -> bool:
        targets = [(knight[0] + down, knight[1] + across) for down, across in LEAPS]
        # Free targets first, which keeps the paths short.
        for target in sorted(targets, key=lambda cell: cell in partner):
            if target in knights and target not in seen:
                seen.add(target)
                if target not in partner or augment(partner[target], seen):
                    partner[target] = knight
                    return True
        return False

    print(sum(augment(knight, set()) for knight in knights if sum(knight) % 2 == 0))


if __name__ == "__main__":
    main()
