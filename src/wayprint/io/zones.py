"""Between the time on a wall clock and the time that passes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.dates import DAY, seconds_of
from wayprint.trajectories.frames import as_datetimes

Seconds = NDArray[np.float64]


def to_local(times: Seconds, timezone: str | None) -> Seconds:
    """What clocks in a zone showed, as seconds from their own 1970."""
    if timezone is None:
        return times
    import pandas as pd

    shown = pd.DatetimeIndex(_datetimes(times), tz="UTC").tz_convert(timezone).tz_localize(None)
    return seconds_of(shown.to_numpy())


def from_local(times: Seconds, local: Any, timezone: str, tracks: Any = None) -> tuple[Seconds, Any]:
    """Turn the ``local`` times into UTC, and tell which fell in an hour that clocks repeat or skip.

    In a repeated hour, a track is on its second pass from the point at which its time falls back.
    """
    import pandas as pd

    index = pd.DatetimeIndex(_datetimes(times))
    one, other = (
        seconds_of(
            index.tz_localize(timezone, ambiguous=np.full(len(times), summer), nonexistent="shift_forward")
            .tz_convert(None)
            .to_numpy()
        )
        for summer in (True, False)
    )
    first, second = np.minimum(one, other), np.maximum(one, other)
    repeated = local & (first < second)
    if tracks is not None and repeated.any():
        same_pass = repeated & np.roll(repeated, 1) & (np.diff(tracks, prepend=-1) == 0)
        same_pass &= np.abs(np.diff(times, prepend=np.nan)) < DAY
        first = np.where(_since(same_pass & (np.diff(times, prepend=np.nan) < 0), ~same_pass), second, first)
    skipped = local & (np.abs(to_local(first, timezone) - times) > 1e-3)
    return np.where(local, first, times), repeated | skipped


def past_midnight(times: Seconds, tracks: Any) -> tuple[Seconds, Any]:
    """Add a day to times of day after midnight, in tracks that are in order but for that one fall."""
    opens, steps = np.diff(tracks, prepend=-1) != 0, np.diff(times, prepend=np.nan)
    falls = (steps < 0) & ~opens
    if not falls.any():
        return times, falls
    numbers = np.cumsum(opens) - 1
    once = np.bincount(numbers, weights=falls)[numbers] == 1
    later = _since(falls & once & (steps < -0.75 * DAY) & (steps > -DAY), opens)
    return times + DAY * later, later


def _since(events: Any, resets: Any) -> Any:
    """Where an event has happened since the last reset."""
    count = np.cumsum(events)
    return count > np.maximum.accumulate(np.where(resets, count, 0))


def _datetimes(times: Seconds) -> Any:
    """Zone rules hold for the years 1700 to 2250; pandas overflows beyond."""
    return as_datetimes(np.where((times > -8.5e9) & (times < 8.8e9), times, np.nan))
