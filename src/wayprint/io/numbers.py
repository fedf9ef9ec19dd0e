"""Numbers as people write them: a point or a comma, grouped thousands, degrees and minutes."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.cells import Cells, Column, quoted
from wayprint.io.octets import byte_at
from wayprint.io.vocabulary import distinct
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import inline, uncounted_kernel

MISSING = frozenset(
    {"", "-", "--", "?", ".", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "nil", "\\n"}
    | {"inf", "+inf", "-inf", "infinity", "-infinity", "#n/a", "#value!", "#div/0!", "#ref!", "#num!"}
)

# What a cell shows of the decimal mark. "1.234" and "1,234" could also be thousands.
_PLAIN, _POINT, _MAYBE_POINT, _COMMA, _MAYBE_COMMA, _OTHER = range(6)
_POWERS = np.array([float(10**power) for power in range(23)])  # all exact
_TEN = np.uint64(10)

_DECIMAL = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?\d{1,3}([ '’.,])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?")
_PART = r"(\d+(?:[.,]\d+)?)"
_DEGREES = re.compile(
    rf"([nsew-]?) ?{_PART} ?(?:[°o] ?(?:{_PART} ?['’′] ?(?:{_PART} ?(?:\"|''|′′|”) ?)?)?)?([nsew]?)"
)
_LONGEST = 400


Read = tuple[NDArray[np.float64], NDArray[np.int64]]


class Numbers:
    """Reads the numbers of one table, and remembers which decimal mark it has shown."""

    def __init__(self, decimal: str | None = None) -> None:
        self._given = decimal
        self._seen: str | None = None
        self._doubt: InputError | None = None  # about a cell whose point was taken on trust

    def read(self, column: Column, where: Callable[[int], str]) -> Read:
        """The values, NaN where there is none, and the rows that hold something other than a number."""
        return self.read_together([column], where)[0]

    def read_together(
        self, columns: list[Column], where: Callable[[int], str], degrees: bool = False
    ) -> list[Read]:
        """The same for several columns, any of which may show the decimal mark of all."""
        parsed = [_parsed(column, degrees) for column in columns]
        own = ["." if shown >> _POINT & 1 else "," if shown >> _COMMA & 1 else None for *_, shown in parsed]
        self._seen = next(filter(None, own), self._seen)
        if self._doubt and self._seen == ",":
            raise self._doubt
        for column, (values, marks, _, shown), seen in zip(columns, parsed, own, strict=True):
            mark = self._given or seen or self._seen
            if degrees:  # they never reach a thousand
                break
            if mark is None and shown >> _MAYBE_COMMA & 1:
                raise _unclear(column, marks == _MAYBE_COMMA, where)
            if mark is None and shown >> _MAYBE_POINT & 1:
                self._doubt = self._doubt or _unclear(column, marks == _MAYBE_POINT, where)
            grouping = _MAYBE_POINT if mark == "," else _MAYBE_COMMA
            if shown >> grouping & 1:
                rows = marks == grouping
                values[rows] = np.round(values[rows] * 1000)
        self._doubt = None if self._seen else self._doubt
        return [(values, others) for values, _, others, _ in parsed]


def _unclear(column: Column, rows: Any, where: Callable[[int], str]) -> InputError:
    row = int(rows.argmax())
    return InputError(
        f"{where(row)}: the sign in {quoted(column, row)} could mark decimals or thousands. Say which marks "
        "decimals, with --decimal , or --decimal ."
    )


def _parsed(column: Column, degrees: bool) -> tuple[NDArray[np.float64], Any, NDArray[np.int64], int]:
    """The values, each cell's mark, the rows that are no numbers, and the marks that occur, as bits."""
    others = np.empty(0, np.int64)
    if not isinstance(column, Cells):
        if column.dtype.kind in "Mm":
            return np.full(len(column), np.nan), None, np.flatnonzero(~np.isnat(column)), 0
        return column.astype(np.float64, copy=False), None, others, 0
    values, marks = np.empty(len(column)), np.empty(len(column), np.uint8)
    shown = _parse(*column.spans, values, marks)
    if shown >> _OTHER & 1:
        others = np.flatnonzero(marks == _OTHER)
        words, codes = distinct(column[others])
        values[others], marks[others] = np.array([_spelled(word, degrees) for word in words])[codes].T
    if column.typed is not None:
        marks[column.typed] = _PLAIN
    if len(others) or column.typed is not None:
        shown = sum(1 << mark for mark in np.unique(marks).tolist())
    return values, marks, others[marks[others] == _OTHER], shown


def _spelled(word: str, degrees: bool) -> tuple[float, int]:
    """The value and the mark of the rarer spellings."""
    text = unicodedata.normalize("NFKC", word[: _LONGEST + 1]).lower().replace("−", "-").replace("–", "-")
    if text in MISSING:
        return math.nan, _PLAIN
    if len(text) > _LONGEST:
        return math.nan, _OTHER
    if _DECIMAL.fullmatch(text):
        return float(text.replace(",", ".")), _PLAIN
    if not degrees and (grouped := _GROUPED.fullmatch(text)):
        mark = {".": _POINT, ",": _COMMA}.get(grouped[2]) or {",": _POINT, ".": _COMMA}.get(grouped[1])
        return float(text.replace(grouped[1], "").replace(",", ".")), mark or _PLAIN
    if degrees and (angle := _DEGREES.fullmatch(text)) and not (angle[1] and angle[5]):
        parts = (float(part.replace(",", ".")) for part in angle.groups("0")[1:4])
        size = sum(part / 60**place for place, part in enumerate(parts))
        return (-size if (angle[1] or angle[5]) in ("s", "w", "-") else size), _PLAIN
    return math.nan, _OTHER


@inline
def _halves(value: float) -> tuple[float, float]:
    spread = value * 134217729.0
    high = spread - (spread - value)
    return high, value - high


@inline
def _quotient(digits: Any, power: float) -> float:
    """``digits / power`` for more digits than a float holds, corrected by its exact remainder (Dekker)."""
    high = np.float64(digits)
    low = np.float64(np.int64(digits - np.uint64(high)))
    rough = high / power
    (a, b), (c, d), product = _halves(rough), _halves(power), rough * power
    error = ((a * c - product) + a * d + b * c) + b * d
    return rough + (((high - product) - error) + low) / power


@uncounted_kernel
def _parse(data: Any, starts: Any, ends: Any, values: Any, marks: Any) -> int:
    """Parse the plain spellings as ``float`` would. Return the marks that occur, as bits."""
    shown = 0
    for row in range(len(starts)):
        at, end = starts[row], ends[row]
        values[row], marks[row] = np.nan, _PLAIN
        if at == end:
            continue
        negative = data[at] == 45  # -
        if negative or data[at] == 43:  # +
            at += 1
        first, split, digits = at, -1, np.uint64(0)
        while at < end:
            byte = byte_at(data, at)
            if 48 <= byte <= 57:
                digits = digits * _TEN + np.uint64(byte - 48)
            elif split < 0 and (byte == 46 or byte == 44):  # . ,
                split = at
            else:
                break
            at += 1
        count, places, mark = at - first, 0, _PLAIN
        if split >= 0:
            count, places = count - 1, at - split - 1
            unsure = at == end and places == 3 and 1 <= split - first <= 3 and data[first] != 48
            mark = (_POINT if data[split] == 46 else _COMMA) + unsure
        if 3 <= end - at <= 4 and data[at] | 32 == 101 and (data[at + 1] == 43 or data[at + 1] == 45):  # e
            sign, exponent, at = 1 if data[at + 1] == 43 else -1, 0, at + 2
            while at < end and 48 <= data[at] <= 57:
                exponent, at = exponent * 10 + data[at] - 48, at + 1
            places -= sign * exponent
        short = digits < np.uint64(1 << 53)
        if at < end or not 1 <= count <= 19 or abs(places) > 22 or (places < 0 and not short):
            mark = _OTHER
        else:
            power = _POWERS[abs(places)]
            if short:
                value = np.int64(digits) / power if places >= 0 else np.int64(digits) * power
            else:
                value = _quotient(digits, power)
            values[row] = -value if negative else value
        marks[row] = mark
        shown |= 1 << mark
    return shown
