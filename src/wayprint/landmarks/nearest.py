"""The point of each track that is nearest to each landmark.

A track is cut into short runs of segments. The distance to the nearest of the runs' ends bounds the answer
from above, so only runs whose box lies within that bound are measured, with one landmark in each lane.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.landmarks.segments import (
    arc,
    dot,
    lead_on_arc,
    lift,
    moved,
    nearest_share,
    scaled,
    share_of_arc,
)
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import bits, full, load, maximum, minimum, store, where
from wayprint.trajectories.geometry import LONGEST_CHORD, POLAR_RADIUS, Axes, east_north, from_space
from wayprint.trajectories.points import clamped, into_box, minus, point

LANES = 4
# A later segment must be nearer by more than rounding can explain, so that ties go to the earliest.
_CLEARLY = 1 + 1e-12
_LONGEST_RUN = 64


def in_lanes(landmarks: Axes) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The landmarks as three rows of whole vectors, and the column that each went to.

    They go in order around their centre, so that those of one vector are mostly near the same segments.
    """
    places = np.array(landmarks)
    centre = places.mean(axis=1)
    offsets = places - centre[:, None]
    across, along = offsets if len(places) == 2 else east_north(*from_space(tuple(centre))) @ offsets
    order = np.argsort(np.arctan2(across, along))
    lanes = np.zeros((3, len(order) + -len(order) % LANES))
    lanes[: len(places)] = places[:, order[np.minimum(np.arange(lanes.shape[1]), len(order) - 1)]]
    return lanes, np.argsort(order)


def search(axes: Axes, offsets: NDArray[np.int64], lanes: NDArray[np.float64]) -> tuple[Any, Any]:
    """For each track and lane: the squared distance, and the first point of the nearest segment."""
    shape = (len(offsets) - 1, lanes.shape[1])
    squares, segments = np.empty(shape), np.empty(shape, np.int64)
    _search(axes, offsets, lanes, np.empty(shape[1]), np.empty((_LONGEST_RUN, 11)), squares, segments)
    return squares, segments


@inline
def lanes_at(lanes: Any, lane: int) -> Any:
    width = lanes.shape[1]
    return load(lanes, lane, LANES), load(lanes, width + lane, LANES), load(lanes, 2 * width + lane, LANES)


@inline
def _box(axes: Axes, first: int, last: int) -> Any:
    """Two corners around the segments from point ``first`` to ``last``, and the square of their distance."""
    low = high = point(axes, first)
    for i in range(first + 1, last + 1):
        x, y, z = point(axes, i)
        low = minimum(x, low[0]), minimum(y, low[1]), minimum(z, low[2])
        high = maximum(x, high[0]), maximum(y, high[1]), maximum(z, high[2])
    diagonal = dot(axes, minus(high, low), minus(high, low))
    if len(axes) == 3:
        bulge = diagonal * (0.26 / POLAR_RADIUS)  # no arc rises higher above its chord
        low, high = moved(low, (1.0, 1.0, 1.0), -bulge), moved(high, (1.0, 1.0, 1.0), bulge)
    return low, high, diagonal


@inline
def _prepare(axes: Axes, first: int, size: int, reach: int, bent: bool, steps: Any) -> None:
    """For each segment of a run, the way back along it, and what finds a landmark's share of it."""
    for i in range(size):
        a, b = point(axes, first + i), point(axes, first + i + reach)
        e = minus(b, a)
        steps[i, 0], steps[i, 1], steps[i, 2] = minus(a, b)
        if len(axes) == 3 and bent:
            onward, middle, steps[i, 9], steps[i, 10] = arc(axes, a, e)
            steps[i, 6], steps[i, 7], steps[i, 8] = middle
        else:
            onward = scaled(e, 1 / dot(axes, e, e))
        steps[i, 3], steps[i, 4], steps[i, 5] = onward


@inline
def _measure(
    axes: Axes, first: int, size: int, bent: bool, steps: Any, q: Any, best: Any, segment: Any
) -> Any:
    for i in range(size):
        w = minus(q, point(axes, first + i))
        back, onward = (steps[i, 0], steps[i, 1], steps[i, 2]), (steps[i, 3], steps[i, 4], steps[i, 5])
        if len(axes) == 3 and bent:
            middle = steps[i, 6], steps[i, 7], steps[i, 8]
            terms = onward, middle, steps[i, 9], steps[i, 10]
            lead, whole = lead_on_arc(axes, w, terms)
            way = moved(w, back, where(lead > 0.0, 1.0, full(0.0, LANES)))
            if bits(abs(lead) * 2.0 < whole):  # mostly an end is nearest, which spares the divisions
                share = share_of_arc(axes, w, terms)
                way = moved(w, back, share)
                way = moved(way, minus(way, q), lift(share, steps[i, 10]))
        else:
            way = moved(w, back, clamped(dot(axes, w, onward)))
        square = dot(axes, way, way)
        segment = where(square * _CLEARLY < best, full(first + i, LANES), segment)
        best = minimum(square, best)
    return best, segment


@uncounted_kernel
def _search(
    axes: Axes, offsets: Any, lanes: Any, bounds: Any, steps: Any, squares: Any, segments: Any
) -> None:
    width = lanes.shape[1]
    for track in range(len(offsets) - 1):
        start, last = offsets[track], offsets[track + 1] - 1
        reach = min(1, last - start)  # a lone point is a segment of no length
        run = min(_LONGEST_RUN, 4 + int(0.4 * math.sqrt(last - start)))
        for lane in range(0, width, LANES):
            q, bound = lanes_at(lanes, lane), full(np.inf, LANES)
            for end in range(start, last + run, run):
                way = minus(q, point(axes, min(end, last)))
                bound = minimum(dot(axes, way, way), bound)
            store(bounds, lane, bound * _CLEARLY)
            store(squares, track * width + lane, full(np.inf, LANES))
            store(segments, track * width + lane, full(start, LANES))
        for first in range(start, last + 1 - reach, run):
            size, prepared = min(run, last + 1 - reach - first), False
            low, high, diagonal = _box(axes, first, first + size - 1 + reach)
            bent = diagonal > LONGEST_CHORD**2  # shorter chords serve for their arcs
            for lane in range(0, width, LANES):
                q, cell = lanes_at(lanes, lane), track * width + lane
                way = minus(q, into_box(q, low, high))
                if bits(dot(axes, way, way) <= load(bounds, lane, LANES)):
                    if not prepared:
                        _prepare(axes, first, size, reach, bent, steps)
                        prepared = True
                    best, segment = load(squares, cell, LANES), load(segments, cell, LANES)
                    best, segment = _measure(axes, first, size, bent, steps, q, best, segment)
                    store(squares, cell, best)
                    store(segments, cell, segment)


def feet(axes: Axes, offsets: NDArray[np.int64], lanes: Any, segments: Any) -> NDArray[np.float64]:
    """The nearest points on the segments that ``search`` found, with shape (tracks, lanes, axes)."""
    points = np.empty((*segments.shape, 3))
    _feet(axes, offsets, lanes, segments, points)
    return points[..., : len(axes)]


@uncounted_kernel
def _feet(axes: Axes, offsets: Any, lanes: Any, segments: Any, points: Any) -> None:
    for track in range(len(segments)):
        for lane in range(segments.shape[1]):
            start, q = segments[track, lane], (lanes[0, lane], lanes[1, lane], lanes[2, lane])
            a, b = point(axes, start), point(axes, min(start + 1, offsets[track + 1] - 1))
            e = minus(b, a)
            share = nearest_share(axes, a, e, minus(q, a))
            foot = b if share == 1 else moved(a, e, share)
            if len(axes) == 3:
                foot = moved(foot, foot, lift(share, arc(axes, a, e)[-1]))
            points[track, lane, 0], points[track, lane, 1], points[track, lane, 2] = foot
