"""The point of each track that is nearest to each landmark, and the side that the landmark lies on."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.vectors import full, load, maximum, minimum, multiply_add, store, where
from wayprint.trajectories.geometry import Axes

Point = tuple[float, float, float]

LANES = 4
_CHUNK = 128
# A later segment must be nearer by more than rounding can explain, so that ties go to the earliest.
_CLEARLY = 1 + 1e-12


def search(axes: Axes, offsets: NDArray[np.int64], landmarks: Axes) -> tuple[Any, Any]:
    """For each track and landmark: the squared distance, and the first point of the nearest segment."""
    count = len(landmarks[0])
    padded = np.zeros((3, count + -count % LANES))
    padded[: len(landmarks), :count] = landmarks
    shape = (len(offsets) - 1, padded.shape[1])
    squares, segments = np.full(shape, np.inf), np.zeros(shape, np.int64)
    _search(axes, offsets, padded, np.empty((2 * len(axes), _CHUNK)), squares, segments)
    return squares[:, :count], segments[:, :count]


@kernel
def _search(axes: Axes, offsets: Any, landmarks: Any, steps: Any, squares: Any, segments: Any) -> None:
    x, y, z, width = axes[0], axes[1], axes[-1], landmarks.shape[1]
    for track in range(len(offsets) - 1):
        start, stop = offsets[track], offsets[track + 1]
        reach = min(1, stop - start - 1)  # a lone point is a segment of no length
        for first in range(start, stop - reach, _CHUNK):
            size = min(_CHUNK, stop - reach - first)
            for i in range(size):
                a, b = np.uint64(first + i), np.uint64(first + i + reach)
                ex, ey, ez = x[b] - x[a], y[b] - y[a], z[b] - z[a]
                inverse = 1 / (ex * ex + ey * ey + ez * ez if len(axes) == 3 else ex * ex + ey * ey)
                steps[0, i], steps[1, i], steps[2, i], steps[3, i] = ex, ey, ex * inverse, ey * inverse
                if len(axes) == 3:
                    steps[4, i], steps[5, i] = ez, ez * inverse
            for lane in range(0, width, LANES):
                qx, qy = load(landmarks, lane, LANES), load(landmarks, width + lane, LANES)
                qz, cell = load(landmarks, 2 * width + lane, LANES), track * width + lane
                best = load(squares, cell, LANES)
                segment = maximum(load(segments, cell, LANES), start)
                for i in range(size):
                    a = np.uint64(first + i)
                    wx, wy, wz = x[a] - qx, y[a] - qy, z[a] - qz
                    along = multiply_add(wy, steps[3, i], wx * steps[2, i])
                    if len(axes) == 3:
                        along = multiply_add(wz, steps[5, i], along)
                    # Without length, a segment gives NaN here, which loses to the bound.
                    back = 0.0 - maximum(minimum(along, 0.0), -1.0)
                    dx, dy = multiply_add(back, steps[0, i], wx), multiply_add(back, steps[1, i], wy)
                    square = multiply_add(dy, dy, dx * dx)
                    if len(axes) == 3:
                        dz = multiply_add(back, steps[4, i], wz)
                        square = multiply_add(dz, dz, square)
                    segment = where(square * _CLEARLY < best, full(first + i, LANES), segment)
                    best = minimum(square, best)
                store(squares, cell, best)
                store(segments, cell, segment)


@inline
def _point(axes: Axes, i: int) -> Point:
    return axes[0][i], axes[1][i], axes[-1][i] if len(axes) == 3 else 0.0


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


@kernel
def sides(axes: Axes, offsets: Any, landmarks: Axes, segments: Any) -> Any:
    """The signed distance over the distance: 1 on the left, -1 on the right, between them past an end."""
    result = np.empty(segments.shape)
    for track in range(len(segments)):
        first, last = offsets[track], offsets[track + 1] - 1
        for column in range(segments.shape[1]):
            start, landmark = segments[track, column], _point(landmarks, column)
            a, end = _point(axes, start), min(start + 1, last)
            e, w = _minus(_point(axes, end), a), _minus(landmark, a)
            along = _dot(e, w)
            if 0 < along < _dot(e, e):
                result[track, column] = np.sign(_cross(axes, e, w, a))
            else:
                result[track, column] = _side_at_vertex(
                    axes, end if along > 0 else start, first, last, landmark
                )
    return result


def feet(axes: Axes, offsets: NDArray[np.int64], landmarks: Axes, segments: Any) -> NDArray[np.float64]:
    """The nearest points on the segments that ``search`` found, with shape (tracks, landmarks, axes)."""
    ends = np.minimum(segments + 1, offsets[1:, None] - 1)
    a, b = (np.stack([axis[points] for axis in axes], axis=-1) for points in (segments, ends))
    e, w = b - a, np.column_stack(landmarks) - a
    squares = (e * e).sum(axis=-1, keepdims=True)
    share = np.clip((e * w).sum(axis=-1, keepdims=True), 0, squares) / np.where(squares > 0, squares, 1)
    return np.where(share == 1, b, a + share * e)
