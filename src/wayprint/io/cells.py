"""Columns as the formats hand them over: text that is not yet decoded, or typed arrays."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.offsets import offsets_of, run_offsets
from wayprint.trajectories.arrays import is_missing
from wayprint.trajectories.aspects import frozen


@dataclass(frozen=True)
class Cells:
    """A column of text, as trimmed spans of one UTF-8 buffer. Kernels read it without making strings."""

    data: NDArray[np.uint8]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    doubled_quotes: bool = False
    # The cells that were numbers, so that their point is a decimal one.
    typed: NDArray[np.bool_] | None = None

    @classmethod
    def of(cls, values: Iterable[Any]) -> Cells:
        """Any values as text. One that is missing becomes blank."""
        words = [(value if type(value) is str else spell(value)).strip() for value in values]
        text = "".join(words)
        sizes = map(len, words) if text.isascii() else (len(word.encode(errors="replace")) for word in words)
        bounds = offsets_of(np.fromiter(sizes, np.int64, len(words)))
        return cls(np.frombuffer(text.encode(errors="replace"), np.uint8), bounds[:-1], bounds[1:])

    @property
    def spans(self) -> tuple[NDArray[Any], ...]:
        """The three arrays, as kernels take them."""
        return frozen(self.data, np.uint8), frozen(self.starts, np.int64), frozen(self.ends, np.int64)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Any) -> Cells:
        typed = None if self.typed is None else self.typed[rows]
        return Cells(self.data, self.starts[rows], self.ends[rows], self.doubled_quotes, typed)

    def texts(self) -> list[str]:
        """The cells as strings. An accent is one character with its letter, however it was stored."""
        view, spans = self.data.data, zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        words = [str(view[start:end], "utf-8").strip() for start, end in spans]
        if self.doubled_quotes:
            words = [word.replace('""', '"') for word in words]
        return [word if word.isascii() else unicodedata.normalize("NFC", word) for word in words]


# An array holds numbers, datetimes or timedeltas.
Column = Cells | NDArray[Any]


def spell(value: Any) -> str:
    """A value as a person would type it, so that the number 12 in a sheet is the id "12"."""
    if value is None:
        return ""
    if isinstance(value, list | tuple | dict | np.ndarray):
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e18:
        return str(int(value))
    if isinstance(value, timedelta):
        hours, rest = divmod(value.total_seconds(), 3600)
        return f"{hours:.0f}:{rest // 60:02.0f}:{rest % 60:09.6f}"
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_cells(column: Column) -> Cells:
    """A column as text. Each distinct value of an array is spelled once."""
    if isinstance(column, Cells):
        return column
    runs = run_offsets(column)
    distinct, codes = np.unique(column[runs[:-1]], return_inverse=True)
    words = Cells.of(distinct.tolist() if distinct.dtype.kind in "iub" else distinct)
    return words[np.repeat(codes, np.diff(runs))]


def column_of(values: Any) -> Column:
    """A column from a list, or from an array of any type, which may be masked."""
    if not isinstance(values, np.ndarray):
        return values if isinstance(values, Cells) else _from_list(values)
    missing, plain = np.ma.getmask(values), np.ma.getdata(values)
    if plain.dtype.kind not in "iufMm":
        return _from_list((np.where(missing, np.array(None), plain) if missing.any() else plain).tolist())
    if not missing.any():
        return plain
    if plain.dtype.kind in "fMm":
        return np.where(missing, np.array("nan" if plain.dtype.kind == "f" else "NaT", plain.dtype), plain)
    cells = as_cells(plain)  # a float would round a long id
    return replace(cells, ends=np.where(missing, cells.starts, cells.ends))


def _from_list(values: Sequence[Any]) -> Column:
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {float, int}:
        numbers = np.array(values, np.float64)
        if int not in kinds or not (np.abs(numbers) >= 2**53).any():  # a float would round a long id
            return numbers
    typed = np.array([type(value) is float for value in values]) if float in kinds else None
    return replace(Cells.of(values), typed=typed)


def text_at(column: Column, row: int) -> str:
    """One cell as text."""
    return as_cells(column[[row]]).texts()[0]


def quoted(column: Column, row: int) -> str:
    """One cell, for a message."""
    text = text_at(column, row)
    return repr(text if len(text) <= 60 else text[:57] + "...")
