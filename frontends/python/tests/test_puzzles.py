"""The package, as a researcher uses it."""

import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import gridproof
import networkx
import numpy
import pandas
import pytest
from gridproof import Board, Cell, Puzzle, generic

KNIGHTS = Puzzle("knights")
TEXT = "3\nK0K\nK00\n0KK\n"
COMMAND = str(Path(sys.executable).with_name("gridproof"))
# No search finishes this.
ENDLESS = "gridproof.Puzzle('queen-domination').solve('30')"


def test_every_form_of_a_board_is_the_same_board(tmp_path: Path) -> None:
    (tmp_path / "board.txt").write_text(TEXT, encoding="utf-16")
    mask = numpy.array([[1, 0, 1], [1, 0, 0], [0, 1, 1]], dtype=bool)
    rows = ["K0K", "K 0 0", "0KK"]
    for source in ["3 K0K K00 0KK", TEXT.encode(), tmp_path / "board.txt", rows, numpy.where(mask, "K", "0")]:
        assert str(KNIGHTS.board(source)) == TEXT
    assert Puzzle("robot").solve(numpy.array([[1.0, 5.0], [2.0, 1.0]])).answer == "7 4"
    assert Puzzle("wall-breaker").solve(mask, k=2).answer == "4"
    assert str(KNIGHTS.generate(seed=7, n=2, knight=1.0)) == "2\nKK\nKK\n"


def test_rows_are_read_as_their_text_is() -> None:
    robot = Puzzle("robot")
    for rows in [[b"1 2\n", b"3 4\n"], ["12\r\n", "34"], ["1\t2", "3\t4"], numpy.array(["12", "34"], dtype="S")]:
        assert robot.board(rows).values == [[1, 2], [3, 4]]
    assert robot.board(pandas.DataFrame({"a": [2**53 + 1], "b": [0.0]})).values == [[2**53 + 1, 0]]
    assert robot.board(pandas.DataFrame([[1, None], [3, 4]]).convert_dtypes()).values == [[1, None], [3, 4]]
    mine, rows = Puzzle("mine", k=1), ["....", "g..g", "gggg", "##gg"]
    assert [mine.solve(rows).answer, mine.solve(rows, k=2).answer] == ["8", "7"] and mine.judge(rows, "7", k=2)


def test_solutions_are_cells_and_arrays() -> None:
    result = KNIGHTS.solve(TEXT, backend="auto", time_limit=10)
    assert (result.answer, result.status, result.best, len(result.cells)) == ("2", "certified", 3, 3)
    assert result.to_numpy().sum() == 3 and result.board.score(result.cells) == 3
    most, least = Puzzle("robot").solve([[1, 5], [2, 1]]).findings
    assert (most.query, most.value, most.solution) == ("max", 7, gridproof.Route([(0, 0), (0, 1), (1, 1)]))
    assert least.value == 4
    sudoku = Puzzle("sudoku").solve(["1234", "3412", "2143", "----"])
    assert sudoku.to_numpy()[3].tolist() == [4, 3, 2, 1]
    loop = Puzzle("slitherlink").solve([[3, 3]])
    assert loop.to_numpy().tolist() == [[2, 2, 2], [2, 2, 2]]
    assert result._repr_svg_().startswith("<svg") and result.board._repr_svg_().startswith("<svg")


def test_a_limit_leaves_the_best_so_far() -> None:
    result = Puzzle("queen-domination").solve("16", backend="sat", time_limit=2)
    assert (result.answer, result.status) == (None, "bounded")
    assert result.best == result.board.score(result.cells) and result.bound < result.best
    assert pickle.loads(pickle.dumps(result)).cells == result.cells


def test_errors_have_the_message_of_the_command() -> None:
    said = subprocess.run([COMMAND, "solve", "knigts"], capture_output=True, text=True, check=False)
    with pytest.raises(gridproof.RulesError) as caught:
        Puzzle("knigts")
    assert (said.returncode, said.stderr) == (2, f"error: {caught.value}\n")
    for source, words in [
        ("3 K0K", "line 1"),
        ([["K"], ["K", "K"]], "row 1 has 1 cell"),
        ([["K", "K"], ["Z", "K"]], "row 2, column 1.*`Z`"),
        ([{"K": 1}], "found a dict"),
        ([{"K"}], "found a set"),
        ([1], "rows"),
    ]:
        with pytest.raises(gridproof.InputError, match=words):
            KNIGHTS.board(source)
    with pytest.raises(gridproof.InputError, match="nothing gives `k`"):
        Puzzle("mine").board([".g"])
    for cells in [[(-1, 0)], [1, 2], numpy.eye(3), numpy.eye(2, dtype=bool), gridproof.Placement({(-1, 0): 1})]:
        with pytest.raises(gridproof.InputError, match="expected a cell"):
            KNIGHTS.board(TEXT).score(cells)
    with pytest.raises(gridproof.RejectedError, match="in conflict"):
        KNIGHTS.board(TEXT).score([(0, 0), (2, 1)])


def test_check_verify_and_judge() -> None:
    result = KNIGHTS.solve(TEXT)
    assert KNIGHTS.verify(TEXT, result) == "certified"
    with pytest.raises(gridproof.RejectedError):
        KNIGHTS.verify(TEXT, result.to_json().replace('"answer":"2"', '"answer":"1"'))
    assert KNIGHTS.judge(TEXT, "2\n") and KNIGHTS.judge(TEXT, "3").why == "expected `2`, found `3`"
    assert set(KNIGHTS.check(TEXT).answers.values()) == {"2"}
    with pytest.raises(gridproof.LimitError):
        KNIGHTS.check(TEXT, time_limit=0)
    comparison = KNIGHTS.check(TEXT, {"right": lambda board: result.solution, "lazy": lambda board: []})
    assert not comparison and comparison.judgements["right"] and "found `5`" in comparison.judgements["lazy"].why


def test_stress_finds_the_smallest_board() -> None:
    failure = KNIGHTS.stress(lambda text: "0")
    assert (failure.rows, len(failure.cells("knight")), failure.expected) == (3, 2, "1")
    assert pickle.loads(pickle.dumps(failure)).why == failure.why
    assert KNIGHTS.stress(lambda text: KNIGHTS.solve(text).answer, runs=60) is None
    assert "ZeroDivisionError" in KNIGHTS.stress(lambda text: 1 / 0).found
    assert "in conflict" in KNIGHTS.stress(solver=lambda board: board.cells("knight")).why


def test_a_function_runs_on_the_thread_of_its_caller(tmp_path: Path) -> None:
    threads = set()

    def solver(board: Board) -> str | None:
        threads.add(threading.get_ident())
        return board.solve().answer

    assert KNIGHTS.stress(solver=solver, runs=40) is None and KNIGHTS.check(TEXT, {"own": solver})
    gridproof.experiment({"puzzle": "knights", "seeds": 4}, tmp_path, {"own": solver}, jobs=2)
    assert threads == {threading.get_ident()}


def test_ctrl_c_in_a_function_is_no_failure_of_it(tmp_path: Path) -> None:
    def interrupted(board: Board) -> None:
        raise KeyboardInterrupt

    plan = {"puzzle": "knights", "seeds": 2}
    with pytest.raises(KeyboardInterrupt):
        KNIGHTS.stress(solver=interrupted)
    with pytest.raises(KeyboardInterrupt):
        gridproof.experiment(plan, tmp_path, {"own": interrupted})
    resumed = gridproof.experiment(plan, tmp_path, {"own": lambda board: board.solve().answer})
    assert set(resumed.table().status) == {"certified", "answered"}


def test_a_program_prints_the_prefix_of_its_case_and_a_solver_does_not() -> None:
    seats = Puzzle("exam-seats")
    assert seats.stress(solver=lambda board: board.solve().answer, runs=20) is None
    assert seats.stress(lambda text: f"Case #1: {seats.solve(text).answer}", runs=20) is None
    assert "`Case`" in seats.stress(lambda text: seats.solve(text).answer, runs=20).why


def test_everything_pickles_away_from_its_files(tmp_path: Path) -> None:
    (tmp_path / "base.toml").write_text('extends = "robot"\nparams.bonus = 1', encoding="utf-8")
    (tmp_path / "own.toml").write_text('extends = "base.toml"\nanswer = "{max + bonus}"', encoding="utf-8")
    result = Puzzle(tmp_path / "own.toml", bonus=100).generate(3, n=5).solve()
    stored = pickle.dumps(result)
    for file in tmp_path.iterdir():
        file.unlink()
    again = pickle.loads(stored)
    assert (again.answer, again.status, again.cells) == (result.answer, "certified", result.cells)
    assert again.board.walls == result.board.walls and again.board.solve().answer == result.answer


def test_other_threads_run_during_a_solve() -> None:
    thread = threading.Thread(target=lambda: Puzzle("queen-domination").solve("30", time_limit=1))
    thread.start()
    turns = 0
    while thread.is_alive():
        thread.join(0.01)
        turns += 1
    assert turns > 10


def test_ctrl_c_ends_a_solve() -> None:
    # A job in the background inherits a Ctrl-C that is ignored.
    script = "import gridproof, signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += f"try:\n print(flush=True); {ENDLESS}\nexcept KeyboardInterrupt:\n print('caught')"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.5)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == "caught\n"


def test_the_generic_models_take_networkx_graphs() -> None:
    assert generic.best_packing(networkx.path_graph("abcde")) == generic.Best(["a", "c", "e"], 3)
    grid = networkx.grid_2d_graph(3, 4)
    assert generic.best_path(grid, [(2, 3)], [(0, 0)]).value == 5
    with pytest.raises(gridproof.InputError, match="no node"):
        generic.best_path(grid, [(9, 9)], [(0, 0)])
    with pytest.raises(gridproof.InputError, match="found a function"):
        generic.best_path(grid, [(2, 3)], [(0, 0)], weight=lambda *edge: 2)
    with pytest.raises(gridproof.InputError, match="a list of nodes"):
        generic.best_path(networkx.path_graph(["1", "2", "12"]), "12", ["2"])
    assert generic.best_packing(KNIGHTS.board(TEXT).to_networkx()).value == 3
    walk = Puzzle("robot").generate(1, n=6)
    assert generic.best_path(walk.to_networkx(), ["source"], ["sink"], longest=True).value == walk.solve().best
    mine = Puzzle("mine").board("2 3 1\n#.#\ng.g")
    graph = mine.to_networkx()
    assert generic.best_firing(graph, graph.graph["starts"]).value == mine.solve().best == 2


def test_an_experiment_loads_into_pandas(tmp_path: Path) -> None:
    def first(board: Board) -> list[Cell]:
        return board.cells("knight")[:1]

    plan = {"puzzle": "knights", "seeds": 3, "vary": {"n": range(4, 6)}, "metrics": {"knights": "count(knight)"}}
    study = gridproof.experiment(plan, tmp_path, solvers={"first": first, "boast": lambda board: -1})
    table = study.table()
    own = table[table.solver == "first"]
    assert len(table) == 18 and (own.answer == (own.knights - 1).clip(0)).all()
    assert set(table[table.solver == "boast"].status) == {"impossible"}
    assert len(study.summary()) == 6 and {"answer-n", "knights-n", "cactus"} <= set(study.plots)


def test_the_command_runs_experiments_too(tmp_path: Path) -> None:
    (tmp_path / "plan.toml").write_text("puzzle = 'knights'\nseeds = 2", encoding="utf-8")
    subprocess.run([COMMAND, "experiment", "plan.toml", "--out", "out"], cwd=tmp_path, check=True)
    assert (tmp_path / "out" / "results.csv").read_text(encoding="utf-8").count("certified") == 2
