"""The point of each track that is nearest to each landmark, and the side that the landmark lies on.

A track is cut into short runs of segments. The distance to the nearest of the runs' ends bounds the answer
from above, so only runs whose box lies within that bound are measured, with one landmark in each lane.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import bits, full, load, maximum, minimum, multiply_add, store, where
from wayprint.trajectories.geometry import Axes

Point = tuple[float, float, float]

LANES = 4
# A later segment must be nearer by more than rounding can explain, so that ties go to the earliest.
_CLEARLY = 1 + 1e-12
_LONGEST_RUN = 64


def in_lanes(landmarks: Axes) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """The landmarks as three rows of whole vectors, and the column that each went to.

    They go in order around their centre, so that those of one vector are mostly near the same segments.
    """
    places = np.array(landmarks)
    offsets = places - places.mean(axis=1, keepdims=True)
    across, along = offsets[np.argsort(np.abs(offsets).max(axis=1))[-2:]]
    order = np.argsort(np.arctan2(across, along))
    lanes = np.zeros((3, len(order) + -len(order) % LANES))
    lanes[: len(places)] = places[:, order[np.minimum(np.arange(lanes.shape[1]), len(order) - 1)]]
    return lanes, np.argsort(order)


def search(axes: Axes, offsets: NDArray[np.int64], lanes: NDArray[np.float64]) -> tuple[Any, Any]:
    """For each track and lane: the squared distance, and the first point of the nearest segment."""
    shape = (len(offsets) - 1, lanes.shape[1])
    squares, segments = np.empty(shape), np.empty(shape, np.int64)
    _search(axes, offsets, lanes, np.empty(shape[1]), np.empty((6, _LONGEST_RUN)), squares, segments)
    return squares, segments


@inline
def _squared(axes: Axes, x: Any, y: Any, z: Any) -> Any:
    flat = multiply_add(y, y, x * x)
    return multiply_add(z, z, flat) if len(axes) == 3 else flat


@inline
def _lanes_at(lanes: Any, lane: int) -> Any:
    width = lanes.shape[1]
    return load(lanes, lane, LANES), load(lanes, width + lane, LANES), load(lanes, 2 * width + lane, LANES)


@inline
def _extent(axis: Any, first: int, last: int) -> Any:
    """The least and the greatest of ``axis[first:last + 1]``."""
    low = high = axis[np.uint64(first)]
    for i in range(np.uint64(first + 1), np.uint64(last + 1)):
        low, high = axis[i] if axis[i] < low else low, axis[i] if axis[i] > high else high
    return low, high


@inline
def _outside(values: Any, extent: Any) -> Any:
    return values - minimum(maximum(values, extent[0]), extent[1])


@inline
def _prepare(axes: Axes, first: int, size: int, reach: int, steps: Any) -> None:
    """For each segment of a run, the way back along it, and the way on over its squared length."""
    for i in range(size):
        e = _minus(_point(axes, first + i + reach), _point(axes, first + i))
        inverse = 1 / (_dot(e, e) if len(axes) == 3 else e[0] * e[0] + e[1] * e[1])
        steps[0, i], steps[1, i], steps[3, i], steps[4, i] = -e[0], -e[1], e[0] * inverse, e[1] * inverse
        if len(axes) == 3:
            steps[2, i], steps[5, i] = -e[2], e[2] * inverse


@inline
def _measure(axes: Axes, first: int, size: int, steps: Any, landmarks: Any, best: Any, segment: Any) -> Any:
    for i in range(size):
        x, y, z = _point(axes, first + i)
        wx, wy, wz = landmarks[0] - x, landmarks[1] - y, landmarks[2] - z
        along = multiply_add(wy, steps[4, i], wx * steps[3, i])
        if len(axes) == 3:
            along = multiply_add(wz, steps[5, i], along)
        along = minimum(maximum(along, 0.0), 1.0)  # a segment of no length gives NaN, which loses
        dx, dy = multiply_add(along, steps[0, i], wx), multiply_add(along, steps[1, i], wy)
        square = _squared(axes, dx, dy, multiply_add(along, steps[2, i], wz))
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
            qx, qy, qz = _lanes_at(lanes, lane)
            bound = full(np.inf, LANES)
            for point in range(start, last + run, run):
                x, y, z = _point(axes, min(point, last))
                bound = minimum(_squared(axes, qx - x, qy - y, qz - z), bound)
            store(bounds, lane, bound * _CLEARLY)
            store(squares, track * width + lane, full(np.inf, LANES))
            store(segments, track * width + lane, full(start, LANES))
        for first in range(start, last + 1 - reach, run):
            size, prepared = min(run, last + 1 - reach - first), False
            end = first + size - 1 + reach
            box = _extent(axes[0], first, end), _extent(axes[1], first, end), _extent(axes[-1], first, end)
            for lane in range(0, width, LANES):
                q, cell = _lanes_at(lanes, lane), track * width + lane
                least = _squared(axes, _outside(q[0], box[0]), _outside(q[1], box[1]), _outside(q[2], box[2]))
                if bits(least <= load(bounds, lane, LANES)):
                    if not prepared:
                        _prepare(axes, first, size, reach, steps)
                        prepared = True
                    best, segment = load(squares, cell, LANES), load(segments, cell, LANES)
                    best, segment = _measure(axes, first, size, steps, q, best, segment)
                    store(squares, cell, best)
                    store(segments, cell, segment)


@inline
def _point(axes: Axes, i: int) -> Point:
    at = np.uint64(i)  # spares the test for a negative index
    return axes[0][at], axes[1][at], axes[-1][at] if len(axes) == 3 else 0.0


@inline
def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def _dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def _cross(axes: Axes, a: Point, b: Point, at: Point) -> float:
    """Positive where ``b`` points to the left of ``a``, seen from above the place ``at``."""
    flat = a[0] * b[1] - a[1] * b[0]
    if len(axes) == 2:
        return flat
    return _dot((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], flat), at) / math.sqrt(_dot(at, at))


@inline
def _neighbour(axes: Axes, i: int, end: int, step: int) -> int:
    """The next point from ``i`` towards ``end`` that lies elsewhere, or -1."""
    here = _point(axes, i)
    while i != end:
        i += step
        away = _minus(_point(axes, i), here)
        if _dot(away, away) > 0:
            return i
    return -1


@inline
def _side_at_vertex(axes: Axes, vertex: int, first: int, last: int, landmark: Point) -> float:
    here = _point(axes, vertex)
    w = _minus(landmark, here)
    before, after = _neighbour(axes, vertex, first, -1), _neighbour(axes, vertex, last, 1)
    if _dot(w, w) == 0 or max(before, after) < 0:
        return 0.0
    if min(before, after) < 0:
        if _point(axes, first) != _point(axes, last):
            e = _minus(_point(axes, after), here) if before < 0 else _minus(here, _point(axes, before))
            across, along = _cross(axes, e, w, here), _dot(e, w)
            return across / _dot(e, e) * max(abs(across), abs(along)) / _dot(w, w)
        before, after = _neighbour(axes, last, first, -1), _neighbour(axes, first, last, 1)
    arriving, leaving = _minus(here, _point(axes, before)), _minus(_point(axes, after), here)
    if _dot(arriving, leaving) > 0:  # both segments agree, even where the turn is lost in rounding
        return np.sign(_cross(axes, arriving, w, here))
    return -1.0 if _cross(axes, arriving, leaving, here) > 0 else 1.0


@uncounted_kernel
def sign(axes: Axes, offsets: Any, lanes: Any, segments: Any, values: Any) -> None:
    """Multiply each value by its landmark's side: 1 on the left, -1 on the right, in between past an end."""
    for track in range(len(segments)):
        first, last = offsets[track], offsets[track + 1] - 1
        for column in range(segments.shape[1]):
            start, landmark = segments[track, column], (lanes[0, column], lanes[1, column], lanes[2, column])
            a, end = _point(axes, start), min(start + 1, last)
            e, w = _minus(_point(axes, end), a), _minus(landmark, a)
            along = _dot(e, w)
            if 0 < along < _dot(e, e):
                values[track, column] *= np.sign(_cross(axes, e, w, a))
            else:
                values[track, column] *= _side_at_vertex(
                    axes, end if along > 0 else start, first, last, landmark
                )


def feet(axes: Axes, offsets: NDArray[np.int64], lanes: Any, segments: Any) -> NDArray[np.float64]:
    """The nearest points on the segments that ``search`` found, with shape (tracks, landmarks, axes)."""
    ends = np.minimum(segments + 1, offsets[1:, None] - 1)
    a, b = (np.stack([axis[points] for axis in axes], axis=-1) for points in (segments, ends))
    e, w = b - a, lanes[: len(axes)].T - a
    squares = (e * e).sum(axis=-1, keepdims=True)
    share = np.clip((e * w).sum(axis=-1, keepdims=True), 0, squares) / np.where(squares > 0, squares, 1)
    return np.where(share == 1, b, a + share * e)
