"""Python's values as the library takes them: as TOML, as tokens and as options."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

from .errors import InputError


def plain(value: Any) -> Any:
    """A numpy array or number, or a pandas table, as lists and numbers."""
    # As objects, since a common type for the columns would round large integers.
    value = value.to_numpy(dtype=object, na_value=None) if hasattr(value, "iloc") else value
    return value.tolist() if hasattr(value, "tolist") else value


def toml(value: Any) -> str:
    """One value, on one line. The standard library reads TOML and does not write it."""
    value = plain(value)
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{toml(key)} = {toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(toml, value)) + "]"
    if not isinstance(value, (str, int, float, os.PathLike)):
        raise InputError(f"expected a text, a number, a list or a dict, found {value!r}")
    return json.dumps(value, ensure_ascii=False, default=os.fspath)


def overrides(*settings: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={toml(value)}" for own in settings for key, value in (own or {}).items()]


def token(value: Any) -> str:
    value = plain(value)
    if value is None or isinstance(value, float) and math.isnan(value):
        return ""
    if isinstance(value, bytes):
        return value.decode()
    is_whole = isinstance(value, bool) or isinstance(value, float) and value.is_integer()
    return str(int(value) if is_whole else value)


def _cells(row: Any) -> Iterable[Any]:
    """A row that is a text has a word for each cell if it has spaces, and else a letter."""
    if isinstance(row, (str, bytes)):
        line = token(row).strip()
        return line.split() if len(line.split()) > 1 else line
    if not isinstance(row, Iterable) or isinstance(row, (Mapping, AbstractSet)):
        raise InputError(f"expected a board: a text, a path, or rows of cells in order; found a {type(row).__name__}")
    return row


def tokens(rows: Any) -> list[list[str]]:
    return [[token(cell) for cell in _cells(row)] for row in _cells(plain(rows))]


def function(value: Any) -> None:
    if not callable(value):
        raise TypeError(f"expected a function, found {value!r}")


def seed(value: int) -> int:
    if not 0 <= value < 1 << 64:
        raise InputError(f"expected a seed from 0 to 2**64 - 1, found {value}")
    return value


def limits(
    backend: str = "auto", time_limit: float | None = None, state_limit: int | None = None, proof: bool = True
) -> dict[str, Any]:
    if time_limit is not None and not 0 <= time_limit < 1e18:
        raise InputError(f"expected a number of seconds for time_limit, such as 2 or 0.5, found {time_limit}")
    if state_limit is not None and not 0 <= state_limit < 1e18:
        raise InputError(f"expected a number of states for state_limit, found {state_limit}")
    states = None if state_limit is None else int(state_limit)
    return {"backend": backend, "time_limit": time_limit, "state_limit": states, "proof": bool(proof)}
