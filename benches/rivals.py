"""The founding puzzles in other tools. Each function builds a model and returns what solves it.

A solver returns the proved answer, or None if it has none after LIMIT seconds. HiGHS and OR-Tools each bring their
own copy of one library and cannot share a process, so every solver runs in a child that imports only its own.
"""

import multiprocessing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

LIMIT = 10.0
Solver = Callable[[], int | None]


def attacks(knight: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The pairs of knights that attack each other, numbered in reading order."""
    number = np.full((len(knight) + 4, len(knight) + 4), -1)
    number[2:-2, 2:-2][knight] = np.arange(knight.sum())
    shifts = [np.roll(number, (-down, -right), (0, 1)) for down, right in ((1, -2), (1, 2), (2, -1), (2, 1))]
    pairs = np.concatenate([np.stack([number.ravel(), shift.ravel()], axis=1) for shift in shifts])
    return np.asarray(pairs[(pairs >= 0).all(axis=1)])


def igraph_knights(knight: NDArray[np.bool_]) -> Solver:
    import igraph

    graph = igraph.Graph(n=int(knight.sum()), edges=attacks(knight))
    colours = (np.argwhere(knight).sum(axis=1) % 2 == 0).tolist()
    return lambda: int((np.array(igraph.GraphBase._maximum_bipartite_matching(graph, colours, None)) >= 0).sum()) // 2


@dataclass
class Program:
    """`offset` plus the most of `gains`, over 0-1 variables, with each row's sum between its bounds."""

    gains: list[int]
    rows: list[tuple[int, list[tuple[int, int]], int]]
    offset: int = 0


def highs(program: Program) -> Solver:
    import highspy

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    for option, value in (("output_flag", False), ("mip_rel_gap", 0.0), ("time_limit", LIMIT)):
        solver.setOptionValue(option, value)
    for gain in program.gains:
        solver.addCol(-gain, 0, 1, 0, [], [])
    # Both models are totally unimodular, so HiGHS is at its best on the linear program alone.
    for low, terms, high in program.rows:
        solver.addRow(low, high, len(terms), [term[0] for term in terms], [term[1] for term in terms])

    def solve() -> int | None:
        solver.run()
        proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return abs(program.offset + round(-solver.getObjectiveValue())) if proved else None

    return solve


def cp_sat(program: Program) -> Solver:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in program.gains]
    for low, terms, high in program.rows:
        model.add_linear_constraint(sum(weight * chosen[index] for index, weight in terms), low, high)
    model.maximize(cp_model.LinearExpr.weighted_sum(chosen, program.gains))
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = LIMIT, 8
    return lambda: abs(program.offset + round(solver.objective_value)) if solver.solve(model) == cp_model.OPTIMAL else None


def clingo_usc(text: str, answer: Callable[[int], int]) -> Solver:
    import clingo

    control = clingo.Control(["--opt-strategy=usc", "--warn=none"])
    control.add("base", [], text)
    control.ground([("base", [])])

    def solve() -> int | None:
        costs: list[int] = []
        with control.solve(on_model=lambda model: costs.append(model.cost[0]), async_=True) as search:
            return answer(costs[-1]) if search.wait(LIMIT) else None

    return solve


def apart(build: Callable[[], Solver]) -> Solver:
    """Builds a model in a child process, and solves it there on request."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def serve() -> None:
        solve = build()
        theirs.send(None)
        theirs.recv()
        theirs.send(solve())

    def request() -> int | None:
        ours.send(None)
        answer: int | None = ours.recv()
        return answer

    context.Process(target=serve, daemon=True).start()
    ours.recv()
    return request


def tools(program: Program, logic: str, answer: Callable[[int], int]) -> dict[str, Solver]:
    return {
        "clingo": apart(lambda: clingo_usc(logic, answer)),
        "HiGHS": apart(lambda: highs(program)),
        "CP-SAT": apart(lambda: cp_sat(program)),
    }


def knights(knight: NDArray[np.bool_]) -> dict[str, Solver]:
    pairs, count = attacks(knight).tolist(), int(knight.sum())
    program = Program([1] * count, [(0, [(a, 1), (b, 1)], 1) for a, b in pairs], -count)
    logic = f"{{ out(0..{count - 1}) }}. #minimize {{ 1,K : out(K) }}."
    return tools(program, logic + "".join(f":- not out({a}), not out({b})." for a, b in pairs), lambda cost: cost)


def robot(coins: NDArray[np.int64]) -> dict[str, Solver]:
    """The best total, as one unit of flow from corner to corner."""
    side, flat = len(coins), coins.ravel().tolist()
    moves = [(cell, cell + 1) for cell in range(side * side) if (cell + 1) % side]
    moves += [(cell, cell + side) for cell in range(side * side - side)]
    balances: list[list[tuple[int, int]]] = [[] for _ in flat]
    for move, (tail, head) in enumerate(moves):
        balances[tail].append((move, 1))
        balances[head].append((move, -1))
    supplies = [1] + [0] * (len(flat) - 2) + [-1]
    rows = [(supply, terms, supply) for supply, terms in zip(supplies, balances, strict=True)]
    # Every route has as many cells, so the most coins is the least shortfall from 100 each.
    logic = "at(0). 1 { go(A,B) : move(A,B) } 1 :- at(A), move(A,_). at(B) :- go(A,B)."
    logic += "#minimize { 100-V,C : at(C), coin(C,V) }." + "".join(f"move({a},{b})." for a, b in moves)
    logic += "".join(f"coin({cell},{value})." for cell, value in enumerate(flat))
    return tools(Program([flat[head] for _, head in moves], rows, flat[0]), logic, lambda cost: 100 * (2 * side - 1) - cost)
