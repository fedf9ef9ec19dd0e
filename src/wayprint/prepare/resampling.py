"""Points at even steps of time or of distance."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.prepare.editing import recorded, remark_on_points, stretches, times_for
from wayprint.prepare.quantities import Quantity, measure, measure_in
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import kernel
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import Aspect, Trajectories, geometry
from wayprint.trajectories.aspects import MINUTES_A_DAY
from wayprint.trajectories.geometry import (
    Axes,
    along_surface,
    surface_distance,
)

MOST_POINTS = 30_000_000
_LONG_GAP = 1200  # seconds


def resample_by_time(tracks: Trajectories, interval: Quantity) -> Trajectories:
    """Give each track a point every ``interval`` from its start, and keep its last point.

    Positions follow the surface, numeric and clock aspects are interpolated, and other aspects keep their
    latest value. No point is made up inside a pause of the recording, but a plain gap is filled, and counted
    if it is over 20 minutes and ten intervals: split at gaps first. A result of more than 30 million points
    is refused, unless the input was as large.

    Parameters
    ----------
    interval : duration
        Such as ``"30s"``; a number is seconds.

    Examples
    --------
    >>> ride = Trajectories.from_arrays([[(0, 0), (10, 0)]], times=[[0, 100]])
    >>> resample_by_time(ride, "40s").x.tolist()
    [0.0, 4.0, 8.0, 10.0]
    """
    interval = measure("interval", interval, "duration")
    tracks, times = times_for(tracks, "Resampling")
    runs = stretches(tracks)
    elapsed = times - np.repeat(times[runs[:-1]], np.diff(runs))
    filled = np.diff(elapsed, prepend=0) > max(_LONG_GAP, 10 * interval)
    what = "long gaps filled with made-up points (--split-gap cuts there)"
    tracks = remark_on_points(tracks, filled, "filled-gap", what)
    return recorded(_resample(tracks, runs, elapsed, interval), "resample_by_time", interval=interval)


def resample_by_distance(tracks: Trajectories, spacing: Quantity) -> Trajectories:
    """Give each track a point after every ``spacing`` of travel; otherwise as :func:`resample_by_time`.

    Parameters
    ----------
    spacing : distance
        Such as ``"50m"``; a number is metres, or the plane's units.

    Examples
    --------
    >>> resample_by_distance(Trajectories.from_arrays([[(0, 0), (3, 0), (3, 3)]]), 2).y.tolist()
    [0.0, 0.0, 1.0, 3.0]
    """
    spacing = measure_in(tracks, "spacing", spacing, "distance")
    runs = stretches(tracks)
    resampled = _resample(tracks, runs, distance_along(tracks.axes, runs), spacing)
    return recorded(resampled, "resample_by_distance", spacing=spacing)


def travelled(tracks: Trajectories) -> NDArray[np.float64]:
    """The length of each track, without the steps across its pauses."""
    runs = stretches(tracks)
    lengths = distance_along(tracks.axes, runs)[runs[1:] - 1]
    return np.add.reduceat(lengths, np.searchsorted(runs, tracks.offsets[:-1]))


def _resample(
    tracks: Trajectories, runs: NDArray[np.int64], along: NDArray[np.float64], step: float
) -> Trajectories:
    """``along`` rises from 0 in each run. A run where it is NaN stays as it is."""
    extents = along[runs[1:] - 1]
    with np.errstate(over="ignore"):
        # The allowance keeps rounding from putting a point a hair before the last one.
        counts = np.maximum(np.ceil(extents / step - 1e-6), extents > 0) + 1
        counts = np.where(np.isnan(extents), np.diff(runs), counts)
        total = counts.sum()
    if total > max(MOST_POINTS, tracks.n_points):
        raise InputError(
            f"Resampling at steps of {step:g} would turn {tracks.n_points:,} points into {total:.3g}, and "
            f"the limit is {MOST_POINTS:,}. Take a longer step, or cut out long gaps first with --split-gap."
        )
    new_runs = offsets_of(counts.astype(np.int64))
    before, shares = _places(along, runs, new_runs, step)
    after = before + (shares > 0)
    result = tracks.gather(slice(None), before, new_runs[np.searchsorted(runs, tracks.offsets)])

    changes: dict[str, Any] = {}
    if tracks.has_position:
        changes["x"], changes["y"] = _positions(tracks, before, after, shares)
    if tracks.times is not None:
        changes["times"] = _between(tracks.times, before, after, shares)
    if tracks.breaks is not None:
        changes["breaks"] = np.zeros(len(before), bool)
        changes["breaks"][np.setdiff1d(new_runs, result.offsets)] = True
    return result.replace(aspects=tuple(_aspect(a, before, after, shares) for a in tracks.aspects), **changes)


def _between(values: NDArray[np.float64], before: Any, after: Any, shares: Any) -> NDArray[np.float64]:
    earlier = values[before]
    return earlier + shares * (values[after] - earlier)


def _positions(tracks: Trajectories, before: Any, after: Any, shares: Any) -> tuple[Any, Any]:
    x, y = tracks.coordinates
    if not tracks.geographic:
        return _between(x, before, after, shares), _between(y, before, after, shares)
    lon, lat = x[before], y[before]
    new = np.flatnonzero((lon != x[after]) | (lat != y[after]))
    lon[new], lat[new] = geometry.from_space(tuple(_on_surface(tracks.axes, before[new], shares[new])))
    # Tracks whose longitudes run from 0 to 360 keep to that.
    eastern = np.repeat(np.maximum.reduceat(x, tracks.offsets[:-1]) > 180, tracks.lengths)[before]
    lon[eastern & (lon < 0)] += 360
    return lon, lat


def _aspect(aspect: Aspect, before: Any, after: Any, shares: Any) -> Aspect:
    if aspect.kind == "numeric":
        return replace(aspect, values=_between(aspect.values, before, after, shares))
    if aspect.kind == "clock":
        passed = (aspect.values[after] - aspect.values[before]) % MINUTES_A_DAY
        return replace(aspect, values=(aspect.values[before] + shares * passed) % MINUTES_A_DAY)
    return aspect.take(before)


@kernel
def distance_along(axes: Axes, runs: Any) -> Any:
    """How far each point is from the start of its run, following the surface."""
    along = np.zeros(runs[-1])
    for run in range(len(runs) - 1):
        for i in range(runs[run] + 1, runs[run + 1]):
            along[i] = along[i - 1] + surface_distance(axes, i - 1, i)
    return along


@kernel
def _places(along: Any, runs: Any, new_runs: Any, step: float) -> Any:
    """For each new point, the old point before it and the share of the way to the next."""
    before, shares = np.empty(new_runs[-1], np.int64), np.zeros(new_runs[-1])
    for run in range(len(runs) - 1):
        i, last, first = runs[run], runs[run + 1] - 1, new_runs[run]
        before[first] = i
        for k in range(1, new_runs[run + 1] - first - 1):
            if math.isnan(along[last]):
                i += 1
            else:
                while i < last and along[i + 1] <= k * step:
                    i += 1
                if i < last:
                    shares[first + k] = (k * step - along[i]) / (along[i + 1] - along[i])
            before[first + k] = i
        before[new_runs[run + 1] - 1] = last
    return before, shares


@kernel
def _on_surface(axes: Axes, before: Any, shares: Any) -> Any:
    points = np.empty((3, len(before)))
    for k in range(len(before)):
        points[0, k], points[1, k], points[2, k] = along_surface(axes, before[k], before[k] + 1, shares[k])
    return points
