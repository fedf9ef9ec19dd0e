"""Between tracks and data frames."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wayprint.trajectories.aspects import WEEKDAYS, Aspect
from wayprint.trajectories.container import Trajectories

if TYPE_CHECKING:
    import pandas as pd


def tracks_from_frame(frame: Any, **options: Any) -> Trajectories:
    # The one import that points up the layers: a frame is read exactly as a file is.
    from wayprint.io.reading import read

    return read(frame, **options)


def frame_from_tracks(tracks: Trajectories) -> pd.DataFrame:
    import pandas as pd

    owners = tracks.per_point(np.arange(len(tracks)))

    def text(values: Any) -> Any:
        return pd.array(values, dtype="str").take(owners)

    columns = {"id": text(tracks.ids), "label": text(tracks.labels)}
    if tracks.times is not None:
        times = as_datetimes(tracks.times, tracks.dated)
        zone = tracks.timezone if tracks.dated else None
        columns["time"] = pd.DatetimeIndex(times, tz="UTC").tz_convert(zone) if zone else times
    if tracks.has_position:
        columns |= zip(("lon", "lat") if tracks.geographic else ("x", "y"), tracks.coordinates, strict=True)
    for aspect in tracks.aspects:
        columns[f"{aspect.name}_{aspect.kind}" if aspect.name in columns else aspect.name] = _values(aspect)
    if any(tracks.groups):
        columns.setdefault("group", text(tracks.groups))
    for name in (name for name in ("piece", "fold") if name in tracks.columns and name not in columns):
        columns[name] = tracks.columns[name][owners]
    return pd.DataFrame(columns)


def as_datetimes(seconds: NDArray[np.float64], dated: bool = True) -> NDArray[Any]:
    """Seconds as datetimes in UTC, or as timedeltas, to the microsecond."""
    known = np.abs(seconds) < 9e12
    ticks = np.round(np.where(known, seconds, 0) * 1e6).astype(np.int64)
    return np.where(known, ticks, np.iinfo(np.int64).min).view("M8[us]" if dated else "m8[us]")


def _values(aspect: Aspect) -> Any:
    import pandas as pd

    if aspect.kind in ("numeric", "clock"):
        return aspect.values
    codes = np.nan_to_num(aspect.values, nan=-1).astype(np.int64)
    return pd.Categorical.from_codes(codes, WEEKDAYS if aspect.kind == "weekday" else aspect.categories)
