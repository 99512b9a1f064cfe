"""Write a grid puzzle's rules in a few lines of TOML; get the answer, and a proof.

>>> import gridproof
>>> result = gridproof.Puzzle("knights").solve("3 K0K K00 0KK")
>>> result.answer, result.status
('2', 'certified')
"""

from . import generic
from .errors import Error, InputError, LimitError, RejectedError, RulesError, UnsupportedError
from .experiments import Experiment, Picture, experiment
from .puzzles import Board, Comparison, Failure, Judgement, Puzzle, Result, Solver, catalogue
from .solutions import Blasts, Cell, Finding, Placement, Route, Routes, Solution

__all__ = [
    "Blasts",
    "Board",
    "Cell",
    "Comparison",
    "Error",
    "Experiment",
    "Failure",
    "Finding",
    "InputError",
    "Judgement",
    "LimitError",
    "Picture",
    "Placement",
    "Puzzle",
    "RejectedError",
    "Result",
    "Route",
    "Routes",
    "RulesError",
    "Solution",
    "Solver",
    "UnsupportedError",
    "catalogue",
    "experiment",
    "generic",
]
