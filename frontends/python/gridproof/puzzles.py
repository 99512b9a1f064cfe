"""Puzzles, their boards, and what solving those gives. All three pickle."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native, _values, solutions
from .errors import Error, InputError, LimitError
from .solutions import Cell, Finding, Solution

if TYPE_CHECKING:
    import networkx
    import numpy
    import numpy.typing

Status: TypeAlias = Literal["certified", "solved", "bounded"]
Source: TypeAlias = "Board | str | bytes | os.PathLike[str] | Iterable[Iterable[Any]]"
Solver: TypeAlias = Callable[["Board"], "Solution | Iterable[Cell] | str | int | None"]
"""One's own algorithm. It gives a solution, or just its cells; or the answer; or None, if there is no solution."""


def catalogue() -> list[str]:
    """The names of the puzzles that come with gridproof."""
    return _native.Puzzle.catalogue()


class Puzzle:
    """A puzzle's rules: those of a catalogue name or a file, under overrides as for `--set`.

    A key with a dot goes in `set`, as in `Puzzle("robot", {"walk.end": "bottom_right"}, n=20)`.
    """

    def __init__(self, name: str | os.PathLike[str], set: Mapping[str, Any] | None = None, **settings: Any) -> None:
        path = name if isinstance(name, str) else os.path.abspath(name)
        self._native = _native.Puzzle.load(path, _values.overrides(set, settings))

    @classmethod
    def _of(cls, native: _native.Puzzle) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._native = native
        return puzzle

    @classmethod
    def from_toml(cls, text: str) -> Puzzle:
        """The puzzle that a rules file with this text states."""
        return cls._of(_native.Puzzle.from_toml(text))

    def __getstate__(self) -> tuple[list[tuple[str, str]], list[str]]:
        return self._native.to_parts()

    def __setstate__(self, state: tuple[list[tuple[str, str]], list[str]]) -> None:
        self._native = _native.Puzzle.from_parts(*state)

    def __repr__(self) -> str:
        return f"<Puzzle {self.__getstate__()[0][0][0]}: {self.about}>"

    @property
    def about(self) -> str:
        return self._native.about()

    def amended(self, set: Mapping[str, Any] | None = None, **settings: Any) -> Puzzle:
        """The same puzzle under more overrides."""
        return self._of(self._native.amended(_values.overrides(set, settings))) if set or settings else self

    def boards(self, source: str | bytes | os.PathLike[str]) -> list[Board]:
        """Every board in a text or a puzz.link URL, or in a file or its bytes. A `str` is never a path."""
        if isinstance(source, os.PathLike):
            source = Path(source).read_bytes()
        data = source.encode() if isinstance(source, str) else source
        natives = self._native.boards(data)
        # A workbook holds more than a board's text does.
        return [Board(self, native, data if len(natives) == 1 else None) for native in natives]

    def board(self, source: Source, **params: int) -> Board:
        """The one board in `source`: as for `boards`, or rows of cells with the `params` of their header and footer."""
        if not isinstance(source, (Board, str, bytes, os.PathLike)):
            puzzle = self.amended(params)
            return Board(puzzle, puzzle._native.board_from(_values.tokens(source)))
        if isinstance(source, Board) and source.puzzle is self and not params:
            return source
        boards = self.amended(params).boards(source._bytes() if isinstance(source, Board) else source)
        if len(boards) != 1:
            raise InputError(f"the input holds {len(boards)} boards; expected one")
        return boards[0]

    def generate(self, seed: int = 0, set: Mapping[str, Any] | None = None, **settings: Any) -> Board:
        """The board of a seed, as `gridproof generate` makes it under these settings."""
        puzzle = self.amended(set, **settings)
        return Board(puzzle, puzzle._native.generate(_values.seed(seed)))

    def solve(
        self,
        source: Source,
        *,
        backend: str = "auto",
        time_limit: float | None = None,
        state_limit: int | None = None,
        proof: bool = True,
        **params: int,
    ) -> Result:
        """See `Board.solve`."""
        board = self.board(source, **params)
        return board.solve(backend=backend, time_limit=time_limit, state_limit=state_limit, proof=proof)

    def check(
        self, source: Source, solvers: Mapping[str, Solver] | None = None, time_limit: float = 10, **params: int
    ) -> Comparison:
        """See `Board.check`."""
        return self.board(source, **params).check(solvers, time_limit)

    def verify(self, source: Source, result: Result | str, **params: int) -> Status:
        """See `Board.verify`."""
        return self.board(source, **params).verify(result)

    def judge(self, source: Source, output: str, time_limit: float | None = None, **params: int) -> Judgement:
        """See `Board.judge`."""
        return self.board(source, **params).judge(output, time_limit)

    def stress(
        self,
        program: Callable[[str], object] | None = None,
        *,
        solver: Solver | None = None,
        seed: int = 0,
        runs: int = 1000,
        **settings: Any,
    ) -> Failure | None:
        """The smallest board found that breaks a function, or None. An exception is a failure too.

        A `program` takes the judge's text, and returns what it would print. A `solver` takes a `Board`.
        """
        puzzle, seed = self.amended(settings), _values.seed(seed)
        if program is not None and solver is None:
            _values.function(program)
            passed, found = puzzle._native.stress(lambda board: {"output": str(program(board.to_text()))}, seed, runs)
        elif solver is not None and program is None:
            passed, found = puzzle._native.stress(adapted(solver, puzzle), seed, runs)
        else:
            raise TypeError("stress takes either a program or a solver")
        if found is None and passed == 0:
            raise LimitError("no board was judged")
        return found and Failure(puzzle, *found)


def adapted(solver: Solver, puzzle: Puzzle | None = None) -> Callable[[_native.Board], str | dict[str, Any] | None]:
    """A solver as the library calls it."""
    _values.function(solver)

    def call(native: _native.Board) -> str | dict[str, Any] | None:
        reply = _values.plain(solver(Board(puzzle or Puzzle._of(native.puzzle()), native)))
        if isinstance(reply, (str, int, float)):
            return _values.token(reply)
        return None if reply is None else solutions.to_wire(reply)

    return call


class Board:
    """A board of a puzzle. `str(board)` is the judge's text."""

    def __init__(self, puzzle: Puzzle, native: _native.Board, source: bytes | None = None) -> None:
        self.puzzle, self._native, self._source = puzzle, native, source

    def _bytes(self) -> bytes:
        return self._source or str(self).encode()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": None, "_source": self._bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=state["puzzle"]._native.boards(state["_source"])[0])

    def __str__(self) -> str:
        return self._native.to_text()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.rows}×{self.cols}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @property
    def rows(self) -> int:
        return self._native.shape()[0]

    @property
    def cols(self) -> int:
        return self._native.shape()[1]

    @cached_property
    def tokens(self) -> list[list[str]]:
        """What is written in each cell."""
        return self._native.tokens()

    @cached_property
    def values(self) -> list[list[int | None]]:
        """The number in each cell, where it has one."""
        return self._native.values()

    @property
    def walls(self) -> list[tuple[Cell, Cell]]:
        """The pairs of neighbours that have a wall between them."""
        return self._native.walls()

    @property
    def params(self) -> dict[str, int]:
        return dict(self._native.params())

    @property
    def notes(self) -> list[str]:
        """What the reader chose, skipped or mended in the input."""
        return self._native.notes()

    def cells(self, kind: str) -> list[Cell]:
        """The cells of a kind that the rules name, in reading order."""
        return self._native.cells_of(kind)

    def to_url(self) -> str:
        return self._native.to_url()

    def to_svg(self) -> str:
        return self._native.to_svg()

    def to_networkx(self) -> networkx.Graph[str]:
        """The lowered model, with the attributes that `gridproof.generic` reads. Nodes are named like `B2`.

        A walk leads from the node `source` to `sink`. Blasts start from the nodes in `graph.graph["starts"]`.
        """
        import networkx

        sort, (nodes, edges), starts = self._native.model()
        names = [node[0] for node in nodes]
        sorts = {"paths": networkx.MultiDiGraph, "conflicts": networkx.Graph, "blasts": networkx.MultiDiGraph}
        graph: networkx.Graph[str] = sorts[sort](starts=[names[start] for start in starts])
        graph.add_nodes_from((name, {"cell": cell, "gain": gain}) for name, cell, gain in nodes)
        key = {"paths": "weight", "blasts": "wastes"}.get(sort)
        graph.add_edges_from((names[tail], names[head], {key: number} if key else {}) for tail, head, number in edges)
        return graph

    def solve(
        self,
        *,
        backend: str = "auto",
        time_limit: float | None = None,
        state_limit: int | None = None,
        proof: bool = True,
    ) -> Result:
        """Solves the board, and puts the result before the referee. Reaching a limit is no error, but a status."""
        return Result(self, self._native.solve(_values.limits(backend, time_limit, state_limit, proof)))

    def check(self, solvers: Mapping[str, Solver] | None = None, time_limit: float = 10) -> Comparison:
        """Solves the board with every back end, and judges one's own solvers by them."""
        own = [(name, adapted(solver, self.puzzle)) for name, solver in (solvers or {}).items()]
        agree, answers, flaws = self._native.check(own, _values.limits(time_limit=time_limit))
        if agree and not answers:
            raise LimitError("no back end finished")
        return Comparison(agree, dict(answers), {name: Judgement(flaw) for name, flaw in flaws})

    def verify(self, result: Result | str) -> Status:
        """The status that a result, or its JSON, earns before the referee. If it does not stand, `RejectedError`."""
        return self._native.verify(result if isinstance(result, str) else result.to_json())

    def judge(self, output: str, time_limit: float | None = None) -> Judgement:
        """Whether `output` is a right one for the input `str(board)`, with any prefix of its case."""
        return Judgement(self._native.judge(output, _values.limits(time_limit=time_limit)))

    def score(self, solution: Solution | Iterable[Cell]) -> int | None:
        """What a solution scores at the answer's first query. If it is not legal, `RejectedError` says why."""
        return self._native.score(solutions.to_wire(solution))


class Failure(Board):
    """A board that breaks a function: the `kind` of failure, the `expected` answer, what was `found`, and `why`."""

    def __init__(self, puzzle: Puzzle, native: _native.Board, kind: str, expected: str, found: str, why: str) -> None:
        super().__init__(puzzle, native)
        self.kind, self.expected, self.found, self.why = kind, expected, found, why or found

    def __repr__(self) -> str:
        return f"<Failure {self.rows}×{self.cols}, {self.kind}: {self.why}>"


@dataclass(frozen=True)
class Judgement:
    """True if an output is right. Else `why` says what is wrong."""

    why: str | None

    def __bool__(self) -> bool:
        return self.why is None


@dataclass(frozen=True)
class Comparison:
    """True if all agree. It has the answer of each back end that reached one, and a judgement of each own solver."""

    agree: bool
    answers: dict[str, str]
    judgements: dict[str, Judgement]

    def __bool__(self) -> bool:
        return self.agree


class Result:
    """What solving a board gives. It draws itself in a notebook. The referee checks it again when unpickled."""

    def __init__(self, board: Board, native: _native.Outcome) -> None:
        self.board, self._native = board, native
        self.answer: str | None = native.answer()
        """The text of the answer; None if a limit was reached."""
        self.status: Status = native.status()
        self.best: int | None = native.best()
        """The value of the first query; at a limit, the best score so far."""
        self.bound: int | None = native.bound()
        """A score that no solution beats."""
        self.algorithms: list[str] = native.algorithms()

    def __getstate__(self) -> tuple[Board, str, list[str]]:
        return self.board, self.to_json(), self.algorithms

    def __setstate__(self, state: tuple[Board, str, list[str]]) -> None:
        Result.__init__(self, state[0], state[0]._native.restore(state[1]))
        self.algorithms = state[2]

    def __repr__(self) -> str:
        return f"<Result {self.status}: {self._native.shortfall() or repr(self.answer)}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @cached_property
    def findings(self) -> list[Finding]:
        """The replies that the answer is made of."""
        return [Finding(query, value, solutions.from_wire(wire)) for query, value, wire in self._native.findings()]

    @cached_property
    def solution(self) -> Solution | None:
        """The first solution among the findings; at a limit, the best so far."""
        return solutions.from_wire(self._native.solution())

    @property
    def cells(self) -> list[Cell]:
        """The cells of that solution: its route, its pieces or its blasts."""
        return self.solution.cells if self.solution else []

    def to_numpy(self) -> numpy.typing.NDArray[numpy.int64]:
        """That solution as an array: each cell's pick, region or number of lines, or its place on the route; else 0."""
        import numpy

        if self.solution is None:
            raise Error("there is no solution")
        array = numpy.zeros(self.board._native.extent(), dtype=numpy.int64)
        for cell, number in solutions.numbers(self.solution).items():
            array[cell] = number
        return array

    def to_json(self) -> str:
        """The whole result with its certificates, as `gridproof solve --json` prints it."""
        return self._native.to_json()

    def to_svg(self) -> str:
        return self._native.to_svg()
