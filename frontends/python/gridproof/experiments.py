"""Experiments: every solver of a plan on every board of it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native, _values
from .puzzles import Solver, adapted

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Picture:
    """An SVG file, which draws itself in a notebook."""

    path: Path

    def _repr_svg_(self) -> str:
        return self.path.read_text(encoding="utf-8")


@dataclass(frozen=True)
class Experiment:
    """The folder of an experiment that has run. `str()` of it is the summary that the command prints."""

    folder: Path
    text: str
    disputes: list[tuple[Path, str]]
    """For each board on which exact back ends disagree: where it is saved, and who said what."""

    def __str__(self) -> str:
        return self.text

    def table(self) -> pandas.DataFrame:
        """A row for each run."""
        return self._read("results.csv")

    def summary(self) -> pandas.DataFrame:
        """A row for each setting and solver."""
        return self._read("summary.csv")

    def _read(self, name: str) -> pandas.DataFrame:
        import pandas

        # A solver may be called `None`, and an answer be `NA`.
        return pandas.read_csv(self.folder / name, keep_default_na=False, na_values=[""])

    @property
    def plots(self) -> dict[str, Picture]:
        """The plots by name, such as `answer-n` and `cactus`."""
        return {path.stem: Picture(path) for path in sorted(self.folder.glob("*.svg"))}


def experiment(
    plan: Mapping[str, Any] | str | os.PathLike[str],
    out: str | os.PathLike[str],
    solvers: Mapping[str, Solver] | None = None,
    jobs: int | None = None,
) -> Experiment:
    """Does the runs of a plan that the folder `out` lacks. The plan is a file, or a dict with the same keys.

    One's own `solvers` run beside the plan's. They are known to the folder by name, and have no time limit.
    """
    given: str | Path
    if isinstance(plan, Mapping):
        given = "".join(f"{_values.toml(key)} = {_values.toml(value)}\n" for key, value in plan.items())
    else:
        given = Path(plan)
    own = [(name, adapted(solver)) for name, solver in (solvers or {}).items()]
    text, table, disputes, doubts = _native.experiment(given, Path(out), own, jobs)
    for doubt in doubts + [f"the back ends disagree on {path}: {said}" for path, said in disputes]:
        warnings.warn(doubt, stacklevel=2)
    return Experiment(table.parent, text, disputes)
