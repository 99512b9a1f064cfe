"""The exported formulas, before solvers that are not ours."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from gridproof import Puzzle
from pysat.card import CardEnc
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

COMMAND = str(Path(sys.executable).with_name("gridproof"))


def export(puzzle: str, board: str, form: str) -> str:
    command = [COMMAND, "export", puzzle, "--to", form]
    return subprocess.run(command, input=board, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize(
    "place",
    [
        "conflict = 'sides'",
        "require = 'connected(placed)'",
        "require = 'A1 -> any(reach(sides & placed), C3)'",
        "require = 'placed -> count(group(placed)) == 2'",
        "require = 'A1 -> count(reach((right | down) & placed)) >= 4'",
        "regions = 'any', on = 'false'",
        "regions = 'any', on = 'false', require = 'count(region) == 3'",
        "links = 1, on = 'false', require = ['degree == 0 || degree == 2', 'connected(degree > 0, linked)']",
        "picks = [1, 2], on = 'row < 3', require = 'sum(board, pick * col) == 9'",
    ],
)
def test_a_cnf_has_the_solutions_of_the_rules(tmp_path: Path, place: str) -> None:
    rules = tmp_path / "rules.toml"
    rules.write_text(f"answer = '{{count(solutions)}}'\ninput.header = ['n']\nplace = {{ {place} }}", encoding="utf-8")
    text, count = export(str(rules), "3", "cnf"), 0
    named = len(re.findall(r"^c \d+: ", text, re.MULTILINE))
    with Solver(bootstrap_with=CNF(from_string=text)) as solver:
        while solver.solve():
            count += 1
            solver.add_clause([-literal for literal in solver.get_model()[:named]])
    assert str(count) == Puzzle(rules).solve("3").answer


OPTIMA = [
    ("knight-domination", "4"),
    ("queen-domination", "4"),
    ("kings", "4"),
    ("four-ways", "1 9 1\n2 1 1\n5 9 1"),
    ("labyrinth", "3 3 A.. .#. ..B"),
    ("heavy-cells", "2 3\n1 -4 3\n2 5 1"),
]


@pytest.mark.parametrize(("puzzle", "board"), OPTIMA)
def test_the_least_cost_of_a_wcnf_is_the_optimum(puzzle: str, board: str) -> None:
    text = export(puzzle, board, "wcnf")
    with RC2(WCNF(from_string=text)) as solver:
        solver.compute()
        most = re.match(r"c (\d+) minus the least cost", text)
        assert str(int(most[1]) - solver.cost if most else solver.cost) == Puzzle(puzzle).solve(board).answer


@pytest.mark.parametrize(("puzzle", "board"), OPTIMA)
def test_the_minimum_of_an_opb_is_the_optimum(puzzle: str, board: str) -> None:
    text, formula, constant = export(puzzle, board, "opb"), WCNF(), 0
    top = int(text.split()[2])
    for line in (line for line in text.splitlines() if not line.startswith("*")):
        terms = [(int(weight), int(variable)) for weight, variable in re.findall(r"([+-]\d+) x(\d+)", line)]
        offset = sum(weight for weight, _ in terms if weight < 0)
        # A weight is so many copies of a literal.
        literals = [variable if weight > 0 else -variable for weight, variable in terms for _ in range(abs(weight))]
        if line.startswith("min:"):
            formula.extend([[-literal] for literal in literals], [1] * len(literals))
            constant = offset
        else:
            row = CardEnc.atleast(literals, int(line.split()[-2]) - offset, top_id=top)
            formula.extend(row.clauses)
            top = max(top, row.nv)
    with RC2(formula) as solver:
        solver.compute()
        sign = -1 if "with its sign turned" in text else 1
        assert str(sign * (solver.cost + constant)) == Puzzle(puzzle).solve(board).answer
