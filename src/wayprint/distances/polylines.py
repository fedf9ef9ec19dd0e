"""Hausdorff distance and SSPD, both made of the distances from waypoints to the other polyline.

The segments of a curve sit in a binary tree of boxes. A few consecutive waypoints go down it together, one
in each lane. They start at the leaf that was nearest to the waypoints before them, after which most boxes
are too far to enter.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances import bounds
from wayprint.distances.curves import Curves, dot, extent, minus, outside, padded, point, square
from wayprint.distances.measure import Measure, no_room
from wayprint.distances.rules import Desk, comes_first, halted, pair_by_pair, routine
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

_TOGETHER = 8
_LEAF = 4
_LANE_NUMBERS = np.arange(_TOGETHER)


class Polylines(NamedTuple):
    """Curves whose segments follow the surface, with the ``waypoints`` that they were made from.

    Segment ``s`` starts at point ``s``, and a curve's last has no length. ``inverses`` holds one over each
    squared length. The box around the ``size`` segments from the ``s``-th of a curve is stored, in ``low``
    and ``high``, at ``_node(start, curve, s, size)``.
    """

    axes: Axes
    offsets: NDArray[np.int64]
    waypoints: Curves
    inverses: NDArray[np.float64]
    low: Axes
    high: Axes


def arrange(curves: Curves) -> Polylines:
    dense = curves
    if len(curves.axes) == 3:
        axes, offsets = follow_surface(
            tuple(frozen(axis, np.float64) for axis in curves.axes), frozen(curves.offsets, np.int64)
        )
        dense = curves if offsets[-1] == curves.offsets[-1] else padded(axes, offsets)
    size = len(dense.axes[0])
    nodes = 2 * (size // _LEAF + len(dense.offsets))
    low, high = (tuple(np.empty(nodes) for _ in dense.axes) for _ in range(2))
    lines = Polylines(dense.axes, dense.offsets, curves, np.empty(size), low, high)
    _grow_trees(lines)
    return lines


@inline
def _node(start: int, curve: int, s: int, size: int) -> int:
    """Nodes are numbered from left to right, so a parent lies halfway between its children."""
    return 2 * (start // _LEAF + curve) + (2 * s + size) // _LEAF


@kernel
def _grow_trees(lines: Polylines) -> None:
    for curve in range(len(lines.offsets) - 1):
        start, n = extent(lines, curve)
        for s in range(start, start + n):
            length = square(minus(point(lines.axes, min(s + 1, start + n - 1)), point(lines.axes, s)))
            lines.inverses[s] = 1 / length if length > 1e-300 else 0.0
        for axis in range(len(lines.axes)):
            values, low, high = lines.axes[axis], lines.low[axis], lines.high[axis]
            for s in range(0, n, _LEAF):
                least = most = values[start + s]
                for k in range(start + s + 1, start + min(s + _LEAF + 1, n)):
                    least, most = minimum(least, values[k]), maximum(most, values[k])
                node = _node(start, curve, s, _LEAF)
                low[node], high[node] = least, most
            half = _LEAF
            while half < n:
                for s in range(0, n - half, 2 * half):
                    size = half
                    while (
                        size > _LEAF and s + half + size // 2 >= n
                    ):  # a node without a right half is left out
                        size //= 2
                    left, right = _node(start, curve, s, half), _node(start, curve, s + half, size)
                    node = _node(start, curve, s, 2 * half)
                    low[node], high[node] = minimum(low[left], low[right]), maximum(high[left], high[right])
                half *= 2


@inline
def beside(offset: Any, direction: Any, share: Any, globe: bool) -> Any:
    """The squared distance from a point, given from a segment's start, to a share of the way along it."""
    z = multiply_add(share, -direction[2], offset[2]) if globe else offset[2]
    return square(
        (multiply_add(share, -direction[0], offset[0]), multiply_add(share, -direction[1], offset[1]), z)
    )


@inline
def _to_leaf(p: Any, lines: Polylines, first: int, last: int) -> Any:
    """The squared distances from some points to the leaf that starts at point ``first``."""
    least = full(np.inf, _TOGETHER)
    for s in range(first, min(first + _LEAF, last + 1)):
        origin = point(lines.axes, s)
        offset, direction = minus(p, origin), minus(point(lines.axes, min(s + 1, last)), origin)
        share = minimum(maximum(dot(offset, direction) * lines.inverses[s], 0.0), 1.0)
        least = minimum(least, beside(offset, direction, share, len(lines.axes) == 3))
    return least


@routine
def directed(a: Curves, i: int, b: Polylines, j: int, floor: float, limit: float, desk: Desk) -> float:
    """From the points of one curve to another polyline: the mean distance if ``floor`` is negative.

    Otherwise it is the largest squared distance or the floor, and points that cannot raise it are dropped
    early. It stops once the root of that is above the limit.
    """
    (a_start, n), (start, m) = extent(a, i), extent(b, j)
    root = _LEAF
    while root < m:
        root *= 2
    groups, guess, lengths = (n + _TOGETHER - 1) // _TOGETHER, 0, 0.0
    for turn in range(groups):
        first = (turn - 1 if turn else groups - 1) * _TOGETHER  # the end goes first, being often the farthest
        at = a_start + first
        z = load(a.axes[-1], at, _TOGETHER) if len(a.axes) == 3 else full(0.0, _TOGETHER)
        p = load(a.axes[0], at, _TOGETHER), load(a.axes[1], at, _TOGETHER), z
        real = load(_LANE_NUMBERS, 0, _TOGETHER) < n - first
        least = where(real, _to_leaf(p, b, start + guess, start + m - 1), 0.0)
        s, size, tried = 0, root, guess
        while s < m and bits(least > floor):
            if size > _LEAF and s + size // 2 >= m:
                size //= 2
                continue
            node = _node(start, j, s, size)
            gap = outside(minus(point(b.low, node), p), minus(p, point(b.high, node)))
            if bits((gap < least) & (least > floor)):
                if size > _LEAF:
                    size //= 2
                    continue
                if s != tried:
                    found = _to_leaf(p, b, start + s, start + m - 1)
                    guess = s if bits(found < least) >> np.uint64(_TOGETHER - 1) else guess
                    least = minimum(least, found)
            s += size
            size = s & -s
        if floor < 0:
            lengths += total(sqrt(least))
        else:
            floor = maximum(floor, largest(least))
        if halted(desk, _TOGETHER * m // 2) or (limit < np.inf and sqrt(floor) > limit):
            return np.inf
    return lengths / n if floor < 0 else floor


class Hausdorff(NamedTuple):
    def measure(self, a: Polylines, i: int, b: Polylines, j: int, limit: float, desk: Desk) -> float:
        if not comes_first(a, i, b, j):
            a, i, b, j = b, j, a, i
        forward = directed(a.waypoints, i, b, j, 0.0, limit, desk)
        return sqrt(directed(b.waypoints, j, a, i, forward, limit, desk))


class Sspd(NamedTuple):
    def measure(self, a: Polylines, i: int, b: Polylines, j: int, limit: float, desk: Desk) -> float:
        forward = directed(a.waypoints, i, b, j, -1.0, np.inf, desk)
        if forward / 2 > limit:
            return np.inf
        return (forward + directed(b.waypoints, j, a, i, -1.0, np.inf, desk)) / 2


def hausdorff() -> Measure:
    return Measure(pair_by_pair, Hausdorff(), no_room, 0.6, arrange, bounds.farthest, abandons=True)


def sspd() -> Measure:
    return Measure(pair_by_pair, Sspd(), no_room, 1.0, arrange, bounds.mean_of_means, abandons=True)
