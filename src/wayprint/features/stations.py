"""Tracks of any length, read off at the same number of evenly spaced stations."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.kernels import kernel
from wayprint.trajectories import Trajectories, geometry
from wayprint.trajectories.geometry import Axes, squared_distance


class Stations(NamedTuple):
    """Station ``[track, k]`` lies a ``share`` of the way from the point ``before`` to the point ``after``."""

    before: NDArray[np.int64]
    after: NDArray[np.int64]
    share: NDArray[np.float64]

    def read(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Interpolate one value a point. Beside a missing value, the known one holds."""
        low, high = values[self.before], values[self.after]
        between = low + self.share * (high - low)
        return np.where(np.isnan(between), np.fmax(low, high), between)


def along_path(tracks: Trajectories, count: int) -> Stations:
    """Stations at equal distances along each track."""
    before, share = np.empty((len(tracks), count), np.int64), np.zeros((len(tracks), count))
    _space_evenly(tracks.axes, tracks.offsets, np.empty(tracks.n_points), before, share)
    return Stations(before, np.minimum(before + 1, tracks.offsets[1:, None] - 1), share)


def along_points(tracks: Trajectories, count: int) -> Stations:
    """Stations with equally many points between them, from each track's first move to its last."""
    first, last = tracks.offsets[:-1].copy(), tracks.offsets[1:] - 1
    if tracks.has_position:
        x, y = tracks.coordinates
        moves = np.flatnonzero((x[1:] != x[:-1]) | (y[1:] != y[:-1]))
        start, stop = np.searchsorted(moves, first), np.searchsorted(moves, last)
        moving = stop > start
        first[moving], last[moving] = moves[start[moving]], moves[stop[moving] - 1] + 1
    share, whole = np.modf((last - first)[:, None] * np.linspace(0, 1, count))
    before = first[:, None] + whole.astype(np.int64)
    return Stations(before, np.minimum(before + 1, last[:, None]), share)


def outlines(tracks: Trajectories, stations: Stations) -> NDArray[np.float64]:
    """(tracks, 2, stations): how far each station lies east and north of its track's centre."""
    points = np.stack([stations.read(axis) for axis in tracks.axes], axis=1)
    centres = points.mean(axis=2)
    points -= points[:, :, :1].copy()  # so that a track that never moves has an outline of exact zeros
    points -= points.mean(axis=2, keepdims=True)
    if not tracks.geographic:
        return points
    return np.stack(geometry.east_north(*geometry.from_space(tuple(centres.T))), axis=1) @ points


@kernel
def _space_evenly(axes: Axes, offsets: Any, travelled: Any, before: Any, share: Any) -> None:
    count = before.shape[1]
    for track in range(len(offsets) - 1):
        at, last = offsets[track], offsets[track + 1] - 1
        travelled[at] = 0.0
        for i in range(at, last):
            travelled[i + 1] = travelled[i] + math.sqrt(squared_distance(axes, i, axes, i + 1))
        for station in range(count):
            wanted = travelled[last] * (station / (count - 1))
            while at < last and travelled[at + 1] <= wanted:
                at += 1
            before[track, station] = at
            if at < last:
                share[track, station] = (wanted - travelled[at]) / (travelled[at + 1] - travelled[at])
