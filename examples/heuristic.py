"""How good is a greedy for the knights, and what is the smallest board that it gets wrong?

python3 examples/heuristic.py FOLDER
"""

import sys
from pathlib import Path

import gridproof
from gridproof import Board, Cell

LEAPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def attacks(board: Board) -> dict[Cell, set[Cell]]:
    knights = set(board.cells("knight"))
    return {
        (row, col): {(row + down, col + across) for down, across in LEAPS} & knights for row, col in sorted(knights)
    }


def keep_calmest(board: Board) -> list[Cell]:
    """Keeps the knight with fewest attackers, removes those, and so on."""
    left, kept = attacks(board), []
    while left:
        kept.append(min(left, key=lambda knight: len(left[knight])))
        for gone in [kept[-1], *left[kept[-1]]]:
            for other in left.pop(gone):
                left.get(other, set()).discard(gone)
    return kept


def main(folder: Path) -> None:
    shares = {"from": 0.3, "to": 1.0, "step": 0.1}
    plan = {"puzzle": "knights", "seeds": 30, "set": {"n": 20}, "vary": {"knight": shares}}
    print(gridproof.experiment(plan, folder, solvers={"greedy": keep_calmest}))

    failure = gridproof.Puzzle("knights").stress(solver=keep_calmest, runs=3000, n=[1, 12])
    if failure is None or failure.kind != "wrong answer":
        raise SystemExit(f"found no wrong answer, but {failure!r}")
    result = failure.solve()
    print(f"{failure}The greedy removes {failure.found} knights. {result.answer} will do, and that is {result.status}.")
    (folder / "counterexample.svg").write_text(result.to_svg(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "target/heuristic"))
