"""Hausdorff distance and SSPD, both made of the distances from waypoints to the other polyline.

The segments of a curve are wrapped in boxes: leaves of a few segments, and branches of a few leaves.
Consecutive waypoints search them together, one in each lane. They start at the leaf that was nearest to the
waypoints before them, after which most boxes are too far to enter.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances import bounds
from wayprint.distances.curves import LANES, Curves, apart, dot, extent, padded, points, square
from wayprint.distances.measure import Measure, no_room
from wayprint.distances.rules import Desk, comes_first, halted, routine
from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.vectors import (
    bits,
    full,
    largest,
    load,
    maximum,
    minimum,
    multiply_add,
    sqrt,
    total,
    where,
)
from wayprint.trajectories.aspects import frozen
from wayprint.trajectories.geometry import Axes, follow_surface
from wayprint.trajectories.points import clamped, into_box, minus, point

_LEAF, _BRANCH = 4, 32
_TOO_FEW_FOR_BOXES = 25
_LANE_NUMBERS = np.arange(LANES)


class Polylines(NamedTuple):
    """Curves whose segments follow the surface, with the ``waypoints`` that they were made from.

    Segment ``s`` starts at point ``s``, and the last of a curve has no length. A row of ``segments`` holds
    its direction, and one over its squared length. A row of ``leaves`` or ``branches`` holds the low corner
    of a box and the high one.
    """

    axes: Axes
    offsets: NDArray[np.int64]
    waypoints: Curves
    segments: NDArray[np.float64]
    leaves: NDArray[np.float64]
    branches: NDArray[np.float64]


def arrange(curves: Curves) -> Polylines:
    dense = curves
    if len(curves.axes) == 3:
        axes, offsets = follow_surface(
            tuple(frozen(axis, np.float64) for axis in curves.axes), frozen(curves.offsets, np.int64)
        )
        dense = curves if offsets[-1] == curves.offsets[-1] else padded(axes, offsets)
    size, count = len(dense.axes[0]), len(dense.offsets)
    boxes = np.empty(6 * (size // _LEAF + count)), np.empty(6 * (size // _BRANCH + count))
    lines = Polylines(dense.axes, dense.offsets, curves, np.empty(4 * size), *boxes)
    _describe(lines)
    return lines


@inline
def _first_box(start: int, curve: int, size: int) -> int:
    """Where the boxes of a curve begin. Each curve may end in one that is not full."""
    return 6 * (start // size + curve)


@kernel
def _describe(lines: Polylines) -> None:
    for curve in range(len(lines.offsets) - 1):
        start, n = extent(lines, curve)
        for s in range(start, start + n):
            direction = minus(point(lines.axes, min(s + 1, start + n - 1)), point(lines.axes, s))
            for axis in range(3):
                lines.segments[4 * s + axis] = direction[axis]
            lines.segments[4 * s + 3] = 1 / square(direction) if square(direction) > 1e-300 else 0.0
        for size, boxes in ((_LEAF, lines.leaves), (_BRANCH, lines.branches)):
            at = _first_box(start, curve, size)
            for s in range(start, start + n, size):
                for axis in range(len(lines.axes)):
                    values = lines.axes[axis]
                    low = high = values[s]
                    for k in range(s + 1, min(s + size + 1, start + n)):
                        low, high = minimum(low, values[k]), maximum(high, values[k])
                    boxes[at + axis], boxes[at + 3 + axis] = low, high
                at += 6


@inline
def _three(table: Any, at: int, globe: bool) -> Any:
    k = np.uint64(at)  # spares the test for a negative index
    return table[k], table[k + np.uint64(1)], table[k + np.uint64(2)] if globe else 0.0


@inline
def segment(lines: Polylines, s: int) -> Any:
    """The direction of a segment, and one over its squared length."""
    return _three(lines.segments, 4 * s, len(lines.axes) == 3), lines.segments[np.uint64(4 * s + 3)]


@inline
def beside(offset: Any, direction: Any, share: Any, globe: bool) -> Any:
    """The squared distance from a point, given from a segment's start, to a share of the way along it."""
    x, y = multiply_add(share, -direction[0], offset[0]), multiply_add(share, -direction[1], offset[1])
    return square((x, y, multiply_add(share, -direction[2], offset[2]) if globe else offset[2]))


@inline
def _to_leaf(p: Any, lines: Polylines, first: int, last: int) -> Any:
    """The squared distances from some points to the leaf that starts at point ``first``."""
    least = full(np.inf, LANES)
    for k in range(_LEAF):
        s = min(first + k, last)
        offset, (direction, inverse) = minus(p, point(lines.axes, s)), segment(lines, s)
        share = clamped(dot(offset, direction) * inverse)
        least = minimum(least, beside(offset, direction, share, len(lines.axes) == 3))
    return least


@inline
def _nearer(p: Any, boxes: Any, at: int, least: Any, globe: bool) -> bool:
    """Whether a box may hold something nearer to any of the points."""
    low, high = _three(boxes, at, globe), _three(boxes, at + 3, globe)
    return bits(apart(p, into_box(p, low, high)) < least) != 0


@inline
def directed(a: Curves, i: int, b: Polylines, j: int, floor: float, limit: float, desk: Desk) -> float:
    """From the points of one curve to another polyline: the mean distance if ``floor`` is negative.

    Otherwise it is the largest squared distance or the floor, and points that cannot raise it are dropped
    early. It stops once the root of that is above the limit.
    """
    (a_start, n), (start, m), globe = extent(a, i), extent(b, j), len(a.axes) == 3
    leaves, branches = _first_box(start, j, _LEAF), _first_box(start, j, _BRANCH)
    guess, lengths, mean = 0, full(0.0, LANES), floor < 0
    searching, turns = m > _TOO_FEW_FOR_BOXES, (n + LANES - 1) // LANES
    for turn in range(turns):
        first = LANES * (turn if mean else turn - 1 if turn else turns - 1)  # the end is often the farthest
        p, tried = points(a.axes, a_start + first), guess
        least = _to_leaf(p, b, start + guess, start + m - 1)
        for s in range(_LEAF, 0 if searching else m, _LEAF):
            least = minimum(least, _to_leaf(p, b, start + s, start + m - 1))
        least = where((load(_LANE_NUMBERS, 0, LANES) < n - first) & (least > floor), least, 0.0)
        for branch in range(0, m if searching else 0, _BRANCH):
            if not bits(least > 0.0):
                break
            if m > _BRANCH and not _nearer(p, b.branches, branches + 6 * (branch // _BRANCH), least, globe):
                continue
            for s in range(branch, min(branch + _BRANCH, m), _LEAF):
                if s != tried and _nearer(p, b.leaves, leaves + 6 * (s // _LEAF), least, globe):
                    found = _to_leaf(p, b, start + s, start + m - 1)
                    guess = s if bits(found < least) else guess
                    least = minimum(least, found if mean else where(found > floor, found, 0.0))
        if mean:
            lengths += sqrt(least)
        else:
            floor = maximum(floor, largest(least))
        if halted(desk, LANES * m // 2) or (limit < np.inf and sqrt(floor) > limit):
            return np.inf
    return total(lengths) / n if mean else floor


@routine
def farthest(a: Polylines, i: int, b: Polylines, j: int, floor: float, limit: float, desk: Desk) -> float:
    """The squared Hausdorff distance, or the floor if that is larger."""
    for _ in range(2):
        floor = directed(a.waypoints, i, b, j, maximum(floor, 0.0), limit, desk)
        a, i, b, j = b, j, a, i
    return floor


class Hausdorff(NamedTuple):
    def measure(self, a: Polylines, i: int, b: Polylines, j: int, limit: float, desk: Desk) -> float:
        if not comes_first(a, i, b, j):
            a, i, b, j = b, j, a, i
        return sqrt(farthest(a, i, b, j, 0.0, limit, desk))


class Sspd(NamedTuple):
    def measure(self, a: Polylines, i: int, b: Polylines, j: int, limit: float, desk: Desk) -> float:
        forward = directed(a.waypoints, i, b, j, -1.0, np.inf, desk)
        if forward / 2 > limit:
            return np.inf
        return (forward + directed(b.waypoints, j, a, i, -1.0, np.inf, desk)) / 2


def hausdorff() -> Measure:
    return Measure(Hausdorff(), no_room, 0.6, arrange, bounds.farthest, abandons=True)


def sspd() -> Measure:
    return Measure(Sspd(), no_room, 1.0, arrange, bounds.mean_of_means, abandons=True)
