"""Tracks as lines on a map, ready to draw."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayprint.plot.projection import Floats, Projection
from wayprint.plot.thinning import thin
from wayprint.runtime.offsets import offsets_of, positions_in
from wayprint.trajectories import Trajectories

# The flags of a vertex: a line begins there; it is no recorded point, but a bend in a long leg.
START, BEND = 1, 2

# Longer legs bend with their great circle.
_LONGEST_LEG = 100_000.0
_MOST_BENDS = 100_000


@dataclass(frozen=True)
class Outline:
    """The vertices of tracks on a map, cut by ``offsets``.

    ``tolerance`` bounds the distance from a point that was left out to its line, in the tracks' unit.
    """

    x: Floats
    y: Floats
    flags: NDArray[np.int64]
    offsets: NDArray[np.int64]
    tolerance: float

    @property
    def n_points(self) -> int:
        return int((self.flags & BEND == 0).sum())


def outline(tracks: Trajectories, projection: Projection, most: int = 500_000) -> Outline:
    """Project tracks, keeping at most ``most`` points. Lines stop at pauses and at the edge of the world."""
    x, y = projection.forward(*tracks.coordinates)
    kept, tolerance = thin(x, y, tracks.offsets, most)
    x, y, offsets = x[kept], y[kept], np.searchsorted(kept, tracks.offsets)
    if tolerance:
        tolerance *= float(projection.ground(x, y).max())

    is_step = np.diff(kept, prepend=-2) == 1
    flags = np.zeros(len(kept), np.int64)
    if tracks.breaks is not None:
        flags[tracks.breaks[kept] & is_step] = START
    flags[offsets[:-1]] = START
    if projection.geographic:
        lon, lat = (values[kept] for values in tracks.coordinates)
        before, *places = _bends(lon, lat, np.flatnonzero(is_step & (flags != START)))
        bend_x, bend_y = projection.forward(*places)
        x, y, flags = (
            np.insert(x, before, bend_x),
            np.insert(y, before, bend_y),
            np.insert(flags, before, BEND),
        )
        offsets = offsets + np.searchsorted(before, offsets)
    if projection.kind == "mercator":
        flags[1:][np.abs(np.diff(x)) > 180] |= START
    return Outline(x, y, flags, offsets, tolerance)


def _bends(lon: Floats, lat: Floats, ends: NDArray[np.int64]) -> tuple[NDArray[np.int64], Floats, Floats]:
    """Places along the long legs among those that end at these points, and the point that each precedes."""
    ends = ends[np.abs(lon[ends] - lon[ends - 1]) > 1]  # the others are straight enough on any map
    if len(ends) == 0:
        return ends, np.empty(0), np.empty(0)
    from pyproj import Geod

    globe = Geod(ellps="WGS84")
    bearings, _, lengths = globe.inv(lon[ends - 1], lat[ends - 1], lon[ends], lat[ends])
    counts = (lengths // max(_LONGEST_LEG, lengths.sum() / _MOST_BENDS)).astype(np.int64)
    legs = np.repeat(np.arange(len(ends)), counts)
    shares = positions_in(offsets_of(counts), 1) / (counts[legs] + 1)
    starts = ends[legs] - 1
    bend_lon, bend_lat, _ = globe.fwd(lon[starts], lat[starts], bearings[legs], shares * lengths[legs])
    return ends[legs], bend_lon, bend_lat


def is_sparse(tracks: Trajectories) -> bool:
    """Whether the tracks are visits to places, such as check-ins, whose points say more than their lines."""
    if tracks.breaks is not None and tracks.breaks.all():
        return True
    sample = tracks[:: max(1, len(tracks) // 200)]
    axes, starts = np.array(sample.axes), sample.offsets[:-1]
    steps = np.linalg.norm(np.diff(axes, prepend=axes[:, :1]), axis=0)
    steps[starts] = 0
    sizes = np.linalg.norm(
        np.maximum.reduceat(axes, starts, 1) - np.minimum.reduceat(axes, starts, 1), axis=0
    )
    # In a recorded way, even the longest step is a small part of the whole.
    return bool(np.mean(np.maximum.reduceat(steps, starts) >= sizes / 2) > 0.6)
