"""The time column. Its unit and its order of day and month are settled only once all of it is seen."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io import dates, epochs, names, zones
from wayprint.io.cells import Cells, Column, quoted
from wayprint.io.dates import CLOCK, DATE, OTHER, SHORT_YEAR, YEAR_LAST, ZONED, Dates
from wayprint.io.layout import Tell
from wayprint.io.numbers import Numbers
from wayprint.io.options import Options
from wayprint.io.tables import Chunk, Tally, too_many
from wayprint.runtime.errors import InputError

_NUMBER = OTHER << 1
_UNREADABLE = "times that could not be read"
_SPELLINGS = {DATE: "dates", CLOCK: "times of day", _NUMBER: "numbers"}


class Clock:
    """Takes times chunk by chunk with :meth:`read`; after :meth:`settle`, :meth:`seconds` converts them."""

    def __init__(self, options: Options, tally: Tally, tell: Tell) -> None:
        self.options, self.tally, self.tell = options, tally, tell
        self.order, self.dated = options.date_order, False
        self.guessed: dict[str, str] = {}
        self._epochs = epochs.Epochs(options)
        self._examples: dict[Any, str] = {}  # the first cell of each spelling, with its place
        self._filled = self._unreadable = 0

    def read(self, chunk: Chunk, columns: Sequence[str], numbers: Numbers, utc: bool) -> dict[str, Any]:
        """Each row's ``time``, and where they matter its ``month_first`` reading and if it is ``local``."""
        name, shown = columns[-1], chunk.columns[columns[-1]]
        found = self._parsed(shown, chunk.where, numbers, utc)
        if len(columns) > 1 and not (found.kinds & (DATE | _NUMBER)).any():
            shown = chunk.columns[columns[0]]
            found = _on_days(found, self._parsed(shown, chunk.where, numbers, utc))
        kinds = found.kinds
        counts = {bit: np.count_nonzero(kinds & bit) for bit in (DATE, _NUMBER)}
        counts[CLOCK] = np.count_nonzero(kinds & (DATE | CLOCK) == CLOCK)
        spelling = max(counts, key=lambda bit: counts[bit])
        self._filled += (filled := int(np.count_nonzero(kinds)))

        def note(what: Any, which: Any) -> None:
            if what not in self._examples and which.any():
                self._examples[what] = f"{quoted(shown, row := int(which.argmax()))} at {chunk.where(row)}"

        if counts[spelling] < filled:
            bad = (kinds != 0) & (kinds & (DATE | CLOCK if spelling == CLOCK else spelling) != spelling)
            found.seconds[bad] = found.month_first[bad] = np.nan
            kinds[bad] = 0
            self._unreadable += self.tally.count("bad-time", _UNREADABLE, bad, chunk.where)
            note(_UNREADABLE, bad)
        note(spelling, kinds != 0)
        if spelling == _NUMBER:
            self._epochs.watch(found.seconds, name)
        points: dict[str, Any] = {"time": found.seconds}
        seen = int(np.bitwise_or.reduce(kinds))
        if seen & YEAR_LAST:
            points["month_first"] = found.month_first
            day_first, month_first = np.isfinite(found.seconds), np.isfinite(found.month_first)
            note("dmy", day_first & ~month_first)
            note("mdy", month_first & ~day_first)
            note(YEAR_LAST, day_first & month_first & (found.seconds != found.month_first))
            note(SHORT_YEAR, kinds & SHORT_YEAR != 0)
        if seen & DATE:
            local = kinds & (DATE | ZONED) == DATE
            note("local", local)
            note(ZONED, kinds & ZONED != 0)
            if self.options.timezone:
                points["local"] = local
        return points

    def _parsed(self, column: Column, where: Callable[[int], str], numbers: Numbers, utc: bool) -> Dates:
        if isinstance(column, Cells):
            found = dates.read_dates(column, self.order == "ymd")
            if len(rows := np.flatnonzero(found.kinds == OTHER)):
                values, words = numbers.read(column[rows], lambda row: where(int(rows[row])))
                values = _finite(values)
                found.seconds[rows], found.kinds[rows] = values, np.isfinite(values) * _NUMBER
                if len(words):
                    dates.read_rarer(column, found, rows[words], self.order == "ymd")
        else:
            kind = {"M": DATE | CLOCK, "m": CLOCK}.get(column.dtype.kind, _NUMBER)
            seconds = _finite(column.astype(np.float64)) if kind == _NUMBER else dates.seconds_of(column)
            found = Dates(seconds, seconds, np.isfinite(seconds) * np.uint8(kind))
        if utc:
            found.kinds[found.kinds & DATE != 0] |= ZONED
        return found

    @property
    def timed(self) -> bool:
        return any(spelling in self._examples for spelling in _SPELLINGS)

    @property
    def counts_seconds(self) -> bool:
        """Whether the times are bare numbers, which are seconds only for want of a unit."""
        return _NUMBER in self._examples and self._epochs.unit is None

    def settle(self, order: str | None = None) -> None:
        """Decide what the times mean, or say why not. ``order`` serves where they leave it open."""
        examples = self._examples
        if too_many(self._unreadable, self._filled):
            raise InputError(
                f"{self._unreadable:,} of {self._filled:,} times cannot be read, the first being "
                f"{examples[_UNREADABLE]}. Write them like 2024-01-31 08:10:30, name another column with "
                '--time, or do without by --time "".'
            )
        mixed = [f"{what} ({examples[bit]})" for bit, what in _SPELLINGS.items() if bit in examples]
        if len(mixed) > 1:
            raise InputError(f"The times mix {' with '.join(mixed)}. Write them all in one way.")
        if _NUMBER in examples:
            self.guessed |= self._epochs.settle(examples[_NUMBER], self.tell)
        self.dated = DATE in examples or self._epochs.dated
        self._settle_order(order or self.options.remembered.get("date_order"))
        if ZONED in examples and "local" in examples and not self.options.timezone:
            self.tell(
                "timezone",
                f"Some times have an offset and some have none, such as {examples['local']}. Those were "
                "taken as UTC; give their zone with --timezone.",
            )

    def _settle_order(self, suggested: str | None) -> None:
        examples = self._examples
        evident = [order for order in ("dmy", "mdy") if order in examples]
        if self.order is not None:
            misfits = [*evident, YEAR_LAST] if self.order == "ymd" and YEAR_LAST in examples else evident
            if other := [order for order in misfits if order != self.order]:
                raise InputError(f"{examples[other[0]]} does not fit --date-order {self.order}. Check both.")
            return
        if len(evident) > 1:
            raise InputError(
                f"The dates mix day first ({examples['dmy']}) with month first ({examples['mdy']}). Write "
                "them all in one way."
            )
        if evident or YEAR_LAST in examples:
            self.order = evident[0] if evident else suggested
            if self.order not in ("dmy", "mdy"):
                raise InputError(
                    f"Day and month cannot be told apart in {examples[YEAR_LAST]}, or in any other date. Say "
                    "which comes first, with --date-order dmy or --date-order mdy."
                )
            self.guessed["date_order"] = self.order
        if SHORT_YEAR in examples:
            self.tell(
                "date-order",
                f"The year was taken to come last in {examples[SHORT_YEAR]}. If not, use --date-order ymd.",
            )

    def seconds(self, points: dict[str, Any], tracks: Any = None) -> tuple[NDArray[np.float64], Any]:
        """The times in seconds, and which of them had to be moved across midnight or a change of clocks.

        ``tracks`` numbers the track of each point. A track's points are together, and in file order.
        """
        times = points["month_first" if self.order == "mdy" and "month_first" in points else "time"]
        if _NUMBER in self._examples:
            times = self._epochs.seconds(times)
        if CLOCK in self._examples and tracks is not None:
            return zones.past_midnight(times, tracks)
        local = points.get("local", np.full(len(times), True) if self._epochs.local else None)
        if self.options.timezone and local is not None:
            return zones.from_local(times, local, self.options.timezone, tracks)
        return times, np.zeros(0, bool)


def in_utc(column: str, header: Sequence[str]) -> bool:
    """Whether a column's name, or the convention of Movebank and of AIS exports, puts its times in UTC."""
    known = {"locationlong", "mmsi"} & {names.key(name) for name in header}
    words = set(names.words_of(column))
    return bool({"utc", "gmt"} & words or (known and "local" not in words))


def _on_days(clocks: Dates, days: Dates) -> Dates:
    """Times of day on the dates of another column. If there are none at all, the dates stand alone."""
    if not clocks.kinds.any():
        return days
    if not (days.kinds & DATE).any() and (days.kinds & _NUMBER).any():
        days = epochs.compact_days(days.seconds)
    good = (days.kinds & DATE != 0) & (clocks.kinds & CLOCK != 0)
    blank = (days.kinds == 0) | (clocks.kinds == 0)
    kinds = np.where(good, days.kinds | clocks.kinds, np.where(blank, 0, OTHER)).astype(np.uint8)
    first, second = (
        day // dates.DAY * dates.DAY + clocks.seconds for day in (days.seconds, days.month_first)
    )
    return Dates(first, second, kinds)


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.abs(values) < 1e30, values, np.nan)  # room to turn any unit into seconds
