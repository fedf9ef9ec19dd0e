"""Dates and times of day in their usual spellings, as seconds from 1970 or from midnight."""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.cells import Cells
from wayprint.io.octets import byte_at, octet
from wayprint.io.vocabulary import distinct
from wayprint.runtime.kernels import inline, uncounted_kernel

# The bits of a cell's kind. A blank has none.
DATE, CLOCK, ZONED, YEAR_LAST, SHORT_YEAR, OTHER = (1 << bit for bit in range(6))
DAY = 86400

_DATE, _CLOCK, _MARKS = np.frombuffer(b"00-00-00" + b"00:00:00" + b"\0\0\xff\0\0\xff\0\0", "<u8")
_SIXES, _HIGH_HALVES = np.uint64(0x0606060606060606), np.uint64(0xF0F0F0F0F0F0F0F0)

_NAMED_MONTH = re.compile(r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I)
_TIME_OF_DAY = re.compile(r"((?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?)", re.I)
_HALF = re.compile(r"([ap])\. ?m\.", re.I)
_DAYS = re.compile(r"(-?\d{1,6}) days?(?:,? \+?(\d\d?:.*))?")  # as pandas writes a timedelta
_ZONE = re.compile(r"(UTC|GMT|\dZ$|:\d\d(\.\d+)? ?[+-]\d\d)")


@dataclass
class Dates:
    """Where the year comes last, ``seconds`` takes the day first and ``month_first`` is the other reading."""

    seconds: NDArray[np.float64]
    month_first: NDArray[np.float64]
    kinds: NDArray[np.uint8]


def read_dates(cells: Cells, year_first: bool = False) -> Dates:
    """Parse the spellings that are all digits. ``year_first`` settles those with a year of two."""
    dates = Dates(np.empty(len(cells)), np.empty(len(cells)), np.empty(len(cells), np.uint8))
    _parse(*cells.spans, year_first, dates.seconds, dates.month_first, dates.kinds)
    return dates


def read_rarer(cells: Cells, dates: Dates, rows: NDArray[np.int64], year_first: bool) -> None:
    """Fill in those of the rows that have unusual spaces or digits, count days, or name their month."""
    words, codes = distinct(cells[rows])
    words = [_HALF.sub(r"\1m", unicodedata.normalize("NFKC", word[:80])) for word in words]
    days = np.zeros(len(words))
    for row, word in enumerate(words):
        if duration := _DAYS.fullmatch(word):
            days[row], words[row] = int(duration[1]), duration[2] or "0:00"
    found = read_dates(Cells.of(words), year_first)
    found.seconds += DAY * days
    found.month_first += DAY * days
    if named := [row for row, word in enumerate(words) if _NAMED_MONTH.search(word)]:
        seconds, kinds = _named_months([words[row] for row in named])
        found.seconds[named] = found.month_first[named] = seconds
        found.kinds[named] = np.where(np.isnan(seconds), OTHER, kinds)
    dates.seconds[rows], dates.month_first[rows] = found.seconds[codes], found.month_first[codes]
    dates.kinds[rows] = found.kinds[codes]


def _named_months(words: list[str]) -> tuple[NDArray[np.float64], NDArray[Any]]:
    """Dates such as "31 Jan 2024 08:10". pandas is slow at these, so it sees each midnight only once."""
    import pandas as pd

    parts = [_TIME_OF_DAY.split(word, 1) for word in words]
    clocks = read_dates(Cells.of(part[1] if len(part) > 1 else "0:00" for part in parts)).seconds
    days, codes = distinct(Cells.of("00:00:00".join(part[::2]) for part in parts))
    # JavaScript's "GMT+0100 (CET)" is an hour ahead, where POSIX would put it an hour behind.
    days = [re.sub(r"(?:GMT|UTC)(?=[+-]\d)| \([^()]*\)$", "", day) for day in days]
    days = [day if len(re.findall(r"\d+", day.replace("00:00:00", ""))) >= 2 else "" for day in days]
    with warnings.catch_warnings(action="ignore"):
        parsed = pd.to_datetime(days, format="mixed", dayfirst=True, utc=True, errors="coerce")
    kinds = np.array([DATE | CLOCK | (ZONED if _ZONE.search(day) else 0) for day in days])
    return seconds_of(parsed.tz_localize(None).to_numpy())[codes] + clocks, kinds[codes]


def seconds_of(values: NDArray[Any]) -> NDArray[np.float64]:
    """Datetimes or timedeltas as seconds, to the microsecond."""
    ticks = values.astype(f"{values.dtype.char}8[us]", copy=False)
    return np.where(np.isnat(ticks), np.nan, ticks.view(np.int64) / 1e6)


@inline
def _peek(data: Any, at: int, end: int) -> Any:
    """The next byte, with letters in lower case, or 0 at the end."""
    byte = np.int64(byte_at(data, at)) if at < end else 0
    return byte + 32 if 65 <= byte <= 90 else byte


@inline
def _digits(data: Any, at: int, end: int) -> tuple[int, int, int]:
    """A run of up to 18 digits: its value, its length and where it ends."""
    value, start, end = 0, at, min(end, at + 18)
    while at < end and 48 <= byte_at(data, at) <= 57:
        value, at = value * 10 + byte_at(data, at) - 48, at + 1
    return value, at - start, at


@inline
def midnight(year: int, month: int, day: int) -> float:
    """The start of a day in seconds since 1970, or NaN if there is no such day."""
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    length = 28 + leap if month == 2 else 30 + (month + month // 8) % 2
    if not (1 <= month <= 12 and 1 <= day <= length):
        return np.nan
    year -= month <= 2  # a year that starts in March has its leap day last
    days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * ((month + 9) % 12) + 2) // 5 + day
    return float((days - 719469) * DAY)


@uncounted_kernel
def _date(data: Any, at: int, end: int, year_first: bool) -> tuple[float, float, int, int]:
    """Midnight under both readings, the kind (0 if no date starts here) and where the date ends."""
    a, width, after = _digits(data, at, end)
    mark = _peek(data, after, end)
    if width == 8 and (mark == 116 or mark == 32):  # 20240131T
        start = midnight(a // 10000, a // 100 % 100, a % 100)
        return start, start, DATE, after
    if width == 0 or not 45 <= mark <= 47:  # - . /
        return 0.0, 0.0, 0, at
    b, middle, after = _digits(data, after + 1, end)
    if _peek(data, after, end) != mark or not 1 <= middle <= 2:
        return 0.0, 0.0, 0, at
    c, last, after = _digits(data, after + 1, end)
    if 1 <= last <= 2 and (width == 4 or (width == 2 and year_first)):
        start = midnight(a if width == 4 else 1969 + (a + 31) % 100, b, c)
        return start, start, DATE, after
    if width > 2 or (last != 2 and last != 4):
        return 0.0, 0.0, 0, at
    year, kind = (
        (c, DATE | YEAR_LAST) if last == 4 else (1969 + (c + 31) % 100, DATE | YEAR_LAST | SHORT_YEAR)
    )
    return midnight(year, b, a), midnight(year, a, b), kind, after


@uncounted_kernel
def _clock(data: Any, at: int, end: int, dated: bool) -> tuple[float, int]:
    """The seconds after midnight, less any offset, and the kind. They must fill the rest of the cell."""
    hour, width, at = _digits(data, at, end)
    minute, second, fraction, mark = 0, 0, 0.0, _peek(data, at, end)
    if dated and width == 6:
        hour, minute, second = hour // 10000, hour // 100 % 100, hour % 100
    elif 1 <= width <= 6 and (mark == 58 or (dated and mark == 46)):  # : .
        minute, width, at = _digits(data, at + 1, end)
        if width and _peek(data, at, end) == mark:
            second, width, at = _digits(data, at + 1, end)
    else:
        return np.nan, OTHER
    if _peek(data, at, end) == 46 or _peek(data, at, end) == 44:
        part, places, at = _digits(data, at + 1, end)
        fraction = part / 10.0**places
    if width == 0 or minute > 59 or second > 60 or (dated and hour > 24):
        return np.nan, OTHER
    at += _peek(data, at, end) == 32
    half = _peek(data, at, end)
    if (half == 97 or half == 112) and _peek(data, at + 1, end) == 109 and hour <= 12:  # am pm
        hour, at = hour % 12 + 12 * (half == 112), at + 2
        at += _peek(data, at, end) == 32
    seconds, kind = hour * 3600 + minute * 60 + second, CLOCK
    if at < end:
        kind |= ZONED
        name = _peek(data, at, end) << 16 | _peek(data, at + 1, end) << 8 | _peek(data, at + 2, end)
        at += 3 if name == 0x757463 or name == 0x676D74 else name == 0x7A0000  # utc gmt z
        sign = _peek(data, at, end)
        if sign == 43 or sign == 45:
            ahead, width, at = _digits(data, at + 1, end)
            ahead *= 100 if width <= 2 else 1
            if _peek(data, at, end) == 58:
                minutes, width, at = _digits(data, at + 1, end)
                ahead += minutes
            if width == 0 or ahead > 1800:
                return np.nan, OTHER
            seconds -= (44 - sign) * (ahead // 100 * 3600 + ahead % 100 * 60)
    return (seconds + fraction, kind) if at == end else (np.nan, OTHER)


@inline
def _pairs(word: Any, layout: Any) -> Any:
    """Eight bytes laid out as "00:00:00" is, with each pair's value in its first byte; -1 if they are not."""
    digits = word ^ layout
    if (digits | (digits + _SIXES)) & _HIGH_HALVES or digits & _MARKS:
        return -1
    return np.int64(digits * np.uint64(10) + (digits >> np.uint64(8)))


@inline
def _iso(data: Any, at: int, end: int) -> float:
    """A short cut for "2024-01-31 08:10:30", the commonest spelling by far. Any other gives NaN."""
    between = byte_at(data, at + 10)
    if byte_at(data, at) != 50 or byte_at(data, at + 1) != 48 or (between != 32 and between != 84):
        return np.nan
    date, clock = _pairs(octet(data, at + 2, end), _DATE), _pairs(octet(data, at + 11, end), _CLOCK)
    hour, minute, second = clock & 255, clock >> 24 & 255, clock >> 48 & 255
    if date < 0 or clock < 0 or hour > 24 or minute > 59 or second > 60:
        return np.nan
    start = midnight(2000 + (date & 255), date >> 24 & 255, date >> 48 & 255)
    return start + (hour * 3600 + minute * 60 + second)


@uncounted_kernel
def _parse(data: Any, starts: Any, ends: Any, year_first: bool, seconds: Any, other: Any, kinds: Any) -> None:
    for row in range(len(starts)):
        at, end = starts[row], ends[row]
        zoned = end - at == 20 and byte_at(data, at + 19) == 90  # Z
        moment = _iso(data, at, end) if end - at == 19 + zoned else np.nan
        if not np.isnan(moment):
            seconds[row], other[row], kinds[row] = moment, moment, DATE | CLOCK | ZONED * zoned
            continue
        day_first, month_first, kind, clock = np.nan, np.nan, 0, 0.0
        if at < end:
            day_first, month_first, kind, at = _date(data, at, end, year_first)
        if at < end:
            while kind and (_peek(data, at, end) == 32 or _peek(data, at, end) == 44):
                at += 1
            at += kind != 0 and _peek(data, at, end) == 116  # T
            clock, clock_kind = _clock(data, at, end, kind != 0)
            kind |= clock_kind
        seconds[row], other[row] = day_first + clock, month_first + clock
        kinds[row] = OTHER if kind and np.isnan(seconds[row]) and np.isnan(other[row]) else kind
