"""Errors and notices, and the checks that give every parameter's error one shape."""

import difflib
import math
import sys
import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral, Real
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]


class InputError(ValueError):
    """Input that cannot be used. The message says what, where and how to fix it."""


class ModelFileError(InputError):
    """A model that cannot be saved, or a model file that cannot be opened."""


class Notice(UserWarning):
    """Something that was dropped, guessed or changed. ``code`` names the kind, for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


_collected: ContextVar[list[Notice] | None] = ContextVar("notices", default=None)


@contextmanager
def collecting() -> Iterator[list[Notice]]:
    """Gather this thread's notices in a list, in place of showing them."""
    notices: list[Notice] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def notify(code: str, message: str) -> None:
    """Tell the user through :mod:`warnings`. The command prints notices on standard error."""
    if (notices := _collected.get()) is not None:
        notices.append(Notice(code, message))
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(Notice(code, message), stacklevel=level)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Return "1 track" or "1,200 tracks"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[Any], most: int = 12) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(word: object, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" if a choice is close to the word, and otherwise nothing."""
    close = difflib.get_close_matches(str(word).lower(), list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def check_choice(name: str, value: object, choices: Iterable[str]) -> str:
    """Return the value if it is one of the choices."""
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        options = listed(choices, most=len(choices))
        raise InputError(f"{name} must be one of {options}; got {value!r}.{suggestion(value, choices)}")
    return value


def check_count(name: str, value: object, least: int = 1, most: float = math.inf) -> int:
    """Return the value if it is a whole number from ``least`` to ``most``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}; got {value!r}.")
    if int(value) > most:
        raise InputError(f"{name} must be at most {most:,}; got {int(value):,}.")
    return int(value)


def check_switch(name: str, value: object) -> bool:
    """Return the value if it is true or false, as Python, NumPy or 1 and 0 spell it."""
    if not isinstance(value, Hashable) or value not in {False, True}:
        raise InputError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


def check_number(name: str, value: object, *, zero: bool = False) -> float:
    """Return the value if it is a finite number above zero, or zero itself where that is allowed."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not math.isfinite(number) or number < 0 or (number == 0 and not zero):
        raise InputError(f"{name} must be a number {'of 0 or more' if zero else 'above 0'}; got {value!r}.")
    return number
