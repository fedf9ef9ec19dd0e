"""Dropping points that stand still or jump, and tracks that are too short or too long."""

from typing import Any

import numpy as np

from wayprint.prepare.editing import (
    keep_points,
    recorded,
    remark_on_points,
    remark_on_tracks,
    stretches,
    times_for,
)
from wayprint.prepare.quantities import Quantity, measure, measure_in
from wayprint.prepare.resampling import travelled
from wayprint.runtime.errors import InputError, check_count
from wayprint.runtime.kernels import inline, kernel
from wayprint.trajectories import Trajectories
from wayprint.trajectories.geometry import Axes, squared_distance


def drop_stationary(tracks: Trajectories, within: Quantity = 0) -> Trajectories:
    """Keep only the last point of each stay.

    Parameters
    ----------
    within : distance
        A point goes if it lies no farther than this from the next point that stays. With 0, only exact
        repeats go; a few metres also catch the wander of a receiver at rest.

    Examples
    --------
    >>> drop_stationary(Trajectories.from_arrays([[(0, 0), (0, 0), (1, 0), (1, 0)]])).x.tolist()
    [0.0, 1.0]
    """
    within = measure_in(tracks, "within", within, "distance", zero=True)
    keep = _moving(tracks.axes, stretches(tracks), within)
    tracks = remark_on_points(tracks, ~keep, "stationary", "stationary points dropped")
    return recorded(keep_points(tracks, keep), "drop_stationary", within=within)


def drop_speed_outliers(tracks: Trajectories, max_speed: Quantity) -> Trajectories:
    """Drop the points that could be reached only by going faster than ``max_speed``.

    The longest plausible run of a track is trusted and the rest is checked outwards from it, so a bad first
    fix costs one point. Points with the same time count as one tick of the track's clock apart.

    Parameters
    ----------
    max_speed : speed
        Such as ``"200km/h"``; a number is metres, or the plane's units, a second.

    Examples
    --------
    >>> jump = Trajectories.from_arrays([[(0, 0), (1, 0), (900, 0), (3, 0)]], times=[[0, 1, 2, 3]])
    >>> drop_speed_outliers(jump, 10).x.tolist()
    [0.0, 1.0, 3.0]
    """
    max_speed = measure_in(tracks, "max_speed", max_speed, "speed")
    tracks, times = times_for(tracks, "The speed limit")
    keep = _plausible(tracks.axes, times, stretches(tracks), max_speed)
    tracks = remark_on_points(
        tracks, ~keep, "too-fast", f"points dropped for a speed over {max_speed:.4g} {tracks.unit}/s"
    )
    return recorded(keep_points(tracks, keep), "drop_speed_outliers", max_speed=max_speed)


def filter_by_length(
    tracks: Trajectories,
    min_points: int | None = None,
    max_points: int | None = None,
    min_distance: Quantity | None = None,
    min_duration: Quantity | None = None,
) -> Trajectories:
    """Keep the tracks that are within these bounds. A model does not repeat this when it predicts.

    Parameters
    ----------
    min_points, max_points : int, optional
    min_distance : distance, optional
        The least distance travelled, such as ``"200m"``.
    min_duration : duration, optional
        The least time from the first point to the last, such as ``"2min"``. Untimed tracks stay.

    Examples
    --------
    >>> len(filter_by_length(Trajectories.from_arrays([[(0, 0)], [(0, 0), (1, 1)]]), min_points=2))
    1
    """
    bounds: dict[str, float] = {}
    failing = {}
    if min_points is not None:
        bounds["min_points"] = least = check_count("min_points", min_points)
        failing[f"fewer than {least:,} points"] = tracks.lengths < least
    if max_points is not None:
        bounds["max_points"] = most = check_count("max_points", max_points)
        if most < bounds.get("min_points", 1):
            raise InputError(
                f"max_points ({most}) is below min_points ({min_points}), so no track would stay."
            )
        failing[f"more than {most:,} points"] = tracks.lengths > most
    if min_distance is not None:
        bounds["min_distance"] = distance = measure_in(tracks, "min_distance", min_distance, "distance")
        failing[f"less than {distance:g} {tracks.unit} of travel"] = travelled(tracks) < distance
    if min_duration is not None:
        bounds["min_duration"] = duration = measure("min_duration", min_duration, "duration")
        tracks, times = times_for(tracks, "The least duration")
        lasted = times[tracks.offsets[1:] - 1] - times[tracks.offsets[:-1]]
        failing[f"less than {duration:g} s of time"] = lasted < duration

    keep = np.ones(len(tracks), bool)
    for reason, fails in failing.items():
        tracks = remark_on_tracks(tracks, fails & keep, "filtered", f"tracks dropped for {reason}")
        keep &= ~fails
    return recorded(tracks if keep.all() else tracks[keep], "filter_by_length", **bounds)


@kernel
def _moving(axes: Axes, runs: Any, within: float) -> Any:
    keep = np.ones(runs[-1], np.bool_)
    for run in range(len(runs) - 1):
        anchor = runs[run + 1] - 1
        for i in range(anchor - 1, runs[run] - 1, -1):
            if squared_distance(axes, i, axes, anchor) > within * within:
                anchor = i
            else:
                keep[i] = False
    return keep


@inline
def _reachable(axes: Axes, times: Any, i: int, j: int, speed: float, tick: float) -> bool:
    return squared_distance(axes, i, axes, j) <= (speed * max(abs(times[j] - times[i]), tick)) ** 2


@kernel
def _plausible(axes: Axes, times: Any, runs: Any, speed: float) -> Any:
    keep = np.ones(runs[-1], np.bool_)
    for run in range(len(runs) - 1):
        start, stop = runs[run], runs[run + 1]
        tick = np.inf
        for i in range(start + 1, stop):
            if 0 < times[i] - times[i - 1] < tick:
                tick = times[i] - times[i - 1]
        if tick == np.inf:  # no time passes, so there are no speeds
            continue

        trusted, longest, opened = start, 0, start
        for i in range(start + 1, stop):
            if not _reachable(axes, times, i - 1, i, speed, tick):
                opened = i
            elif i - opened > longest:
                trusted, longest = (opened + i) // 2, i - opened

        for step in range(-1, 2, 2):
            end = stop if step > 0 else start - 1
            before = anchor = trusted
            for i in range(trusted + step, end, step):
                if _reachable(axes, times, anchor, i, speed, tick):
                    before, anchor = anchor, i
                elif (
                    # A jump just after a long gap passes for travel, and shows only in the points beyond it.
                    before != anchor
                    and i + step != end
                    and _reachable(axes, times, before, i, speed, tick)
                    and _reachable(axes, times, i, i + step, speed, tick)
                    and not _reachable(axes, times, anchor, i + step, speed, tick)
                ):
                    keep[anchor], anchor = False, i
                else:
                    keep[i] = False
    return keep
