"""From columns to aspects."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from wayprint.io import names, zones
from wayprint.io.cells import quoted
from wayprint.io.clock import Clock
from wayprint.io.dates import DAY
from wayprint.io.numbers import Numbers
from wayprint.io.options import Options
from wayprint.io.tables import Chunk, Tally, too_many
from wayprint.io.vocabulary import Vocabulary, distinct
from wayprint.runtime.errors import InputError, counted
from wayprint.trajectories import Aspect, Trajectories
from wayprint.trajectories.aspects import MINUTES_A_DAY, WEEKDAYS

_THURSDAY = 3  # the first day of 1970
_DAY_NAMES = {
    day.lower()[:length]: number for number, day in enumerate(WEEKDAYS) for length in range(2, len(day) + 1)
}
_EXPECTED = {
    "numeric": "a number",
    "weekday": "a date, a day's name, or a number from 0 (Monday) to 6",
    "clock": "a time such as 08:10, or minutes from 0 to 1440",
}


def aspect_names(options: Options) -> dict[tuple[str, str], str]:
    """Each aspect is named for its column, and for its kind too where the column gives more than one."""
    uses = Counter(column for column, _ in options.aspects)

    def name(column: str, kind: str) -> str:
        if kind in ("weekday", "clock") and names.key(column) in names.USUAL["time"]:
            return f"time_{kind}"
        return f"{column}_{kind}" if uses[column] > 1 else column

    named = {pair: name(*pair) for pair in options.aspects}
    shared = Counter(named.values())
    return {pair: name if shared[name] == 1 else "_".join(pair) for pair, name in named.items()}


class AspectReader:
    """Reads one aspect, chunk by chunk."""

    def __init__(self, name: str, kind: str, options: Options, tally: Tally) -> None:
        self.name, self.kind, self.options, self.tally = name, kind, options, tally
        self._vocabulary = Vocabulary()
        self._rows = self._bad = 0
        self._first = ""

    def read(self, chunk: Chunk, source: str, numbers: Numbers, utc: bool) -> NDArray[np.float64]:
        column = chunk.columns[source]
        if self.kind == "nominal":
            codes = self._vocabulary.codes(column)
            return np.where(codes < 0, np.nan, codes)
        values, others = numbers.read(column, chunk.where)
        bad = np.zeros(len(values), bool)
        bad[others] = True
        if self.kind == "numeric":
            values = np.where(np.abs(values) < 1e100, values, np.nan)
        else:
            highest = 6 if self.kind == "weekday" else MINUTES_A_DAY
            beyond = (
                (values < 0) | (values > highest) | ((self.kind == "weekday") & (values > np.floor(values)))
            )
            values = np.where(beyond, np.nan, values) % MINUTES_A_DAY
            values[others] = self._spelled(chunk.take(bad), source, utc)
            bad = (bad | beyond) & np.isnan(values)
        if bad.any() and not self._first:
            self._first = f"{quoted(column, row := int(bad.argmax()))} at {chunk.where(row)}"
        self._rows += len(values)
        what = f"values of {self.name!r} that could not be read, left missing"
        self._bad += self.tally.count("bad-aspect", what, bad, chunk.where)
        return values

    def _spelled(self, chunk: Chunk, source: str, utc: bool) -> NDArray[np.float64]:
        """Weekdays or minutes from what is not a number."""
        if not len(chunk):
            return np.empty(0)
        if self.kind == "weekday":
            words, codes = distinct(chunk.columns[source])
            days = np.array([_DAY_NAMES.get(word.lower().rstrip("."), np.nan) for word in words])[codes]
            if not np.isnan(days).all():
                return days
        clock = Clock(self.options, Tally(), lambda code, message: None)
        points = clock.read(chunk, [source], Numbers(), utc)
        if not clock.timed:
            return np.full(len(chunk), np.nan)
        clock.settle()
        return from_times(clock.seconds(points)[0], self.kind, clock.dated, self.options.timezone)

    def settle(self) -> None:
        # One unknown day casts doubt on the rest, as a 7 shows that they count from 1.
        if too_many(self._bad, self._rows) or (self.kind == "weekday" and self._bad):
            raise InputError(
                f"The {self.kind} aspect {self.name!r} needs {_EXPECTED[self.kind]}, but has {self._first} "
                f"({counted(self._bad, 'such value')}). Correct that, or give the aspect the kind nominal."
            )

    def aspect(self, values: NDArray[np.float64]) -> Aspect:
        return Aspect(self.name, self.kind, values, tuple(self._vocabulary.words))


def from_times(
    times: NDArray[np.float64], kind: str, dated: bool, timezone: str | None
) -> NDArray[np.float64]:
    """The local weekday, or the minutes after local midnight."""
    local = zones.to_local(times, timezone) if dated else times
    if kind == "clock":
        return local % DAY / 60
    return (local // DAY + _THURSDAY) % 7 if dated else np.full(len(times), np.nan)


def with_time_aspects(tracks: Trajectories, options: Options, bare_numbers: bool) -> Trajectories:
    """Add the aspects that come from the time, and put all in the order in which they were asked for."""
    present, aspects = {aspect.name: aspect for aspect in tracks.aspects}, []
    for (column, kind), name in aspect_names(options).items():
        if name in present or column in present:
            aspects.append(present.get(name) or present[column])
            continue
        if kind not in ("weekday", "clock"):
            raise InputError(f"These files have no aspect {column!r}. Leave it out of --aspect.")
        if (tracks.times is None or (kind == "weekday" and not tracks.dated)) and not options.predicting:
            needs = "dates" if kind == "weekday" else "times"
            raise InputError(f"The aspect {name!r} needs {needs}, and there are none. Name them with --time.")
        times = np.full(tracks.n_points, np.nan) if tracks.times is None else tracks.times
        if bare_numbers and kind == "clock":
            if (times > MINUTES_A_DAY).any():
                raise InputError(
                    f"A number in the clock aspect {name!r} is minutes, but the times reach "
                    f"{np.nanmax(times):g}. Give their unit with --time-unit."
                )
            times = times * 60
        aspects.append(Aspect(name, kind, from_times(times, kind, tracks.dated, tracks.timezone)))
    return tracks.replace(aspects=tuple(aspects)) if options.aspects else tracks
