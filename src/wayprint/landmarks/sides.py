"""The side of a track on which a landmark lies."""

import math
from typing import Any

import numpy as np

from wayprint.landmarks.nearest import LANES, lanes_at
from wayprint.landmarks.segments import Point, dot, moved, nearest_share, scaled
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import bits, full, load, maximum, store, trailing_zeros, where
from wayprint.trajectories.geometry import Axes
from wayprint.trajectories.points import minus, point

# The side at a vertex is a number where it is the same for all landmarks, and otherwise one of these rules.
_BY_DIRECTION, _PAST_AN_END = 2.0, 3.0


@inline
def _cross(axes: Axes, a: Point, b: Point, up: Point) -> float:
    """Positive where ``b`` points to the left of ``a``, seen from above."""
    flat = a[0] * b[1] - a[1] * b[0]
    if len(axes) == 2:
        return flat
    return dot(axes, (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], flat), up)


@inline
def _level(axes: Axes, way: Point, up: Point) -> Point:
    """On the globe, the way to another place points underground."""
    return moved(way, scaled(up, -1.0), dot(axes, way, up)) if len(axes) == 3 else way


@inline
def _signs(values: Any) -> Any:
    return where(values > 0.0, 1.0, where(values < 0.0, -1.0, full(0.0, LANES)))


@inline
def _neighbour(axes: Axes, i: int, end: int, step: int) -> int:
    """The next point from ``i`` towards ``end`` that lies elsewhere, or -1."""
    here = point(axes, i)
    while i != end:
        i += step
        away = minus(point(axes, i), here)
        if dot(axes, away, away) > 0:
            return i
    return -1


@inline
def _corner(axes: Axes, vertex: int, first: int, last: int) -> Any:
    """The side or rule for landmarks nearest to this vertex, the direction of travel, and the way up."""
    here = point(axes, vertex)
    up = scaled(here, 1 / math.sqrt(dot(axes, here, here))) if len(axes) == 3 else (0.0, 0.0, 1.0)
    before, after = _neighbour(axes, vertex, first, -1), _neighbour(axes, vertex, last, 1)
    if max(before, after) < 0:
        return 0.0, up, up
    if min(before, after) < 0:
        if point(axes, first) != point(axes, last):
            e = minus(point(axes, after), here) if before < 0 else minus(here, point(axes, before))
            e = _level(axes, e, up)
            size = dot(axes, e, e)  # 0 if the next point is the antipode
            return _PAST_AN_END if size > 0 else 0.0, scaled(e, 1 / math.sqrt(size)), up
        before, after = _neighbour(axes, last, first, -1), _neighbour(axes, first, last, 1)
    arriving, leaving = _level(axes, minus(here, point(axes, before)), up), minus(point(axes, after), here)
    if dot(axes, arriving, leaving) > 0:  # both segments agree, even where the turn is lost in rounding
        return _BY_DIRECTION, arriving, up
    return -1.0 if _cross(axes, arriving, leaving, up) > 0 else 1.0, arriving, up


@inline
def _sides_at(axes: Axes, corner: Any, w: Any) -> Any:
    """The sides of landmarks that are nearest to a vertex, and lie at ``w`` from it."""
    side, direction, up = corner
    w = _level(axes, w, up)
    across = _cross(axes, direction, w, up)
    if side == _PAST_AN_END:
        square = dot(axes, w, w)
        return where(square > 0.0, across * maximum(abs(across), abs(dot(axes, direction, w))) / square, 0.0)
    return _signs(across) if side == _BY_DIRECTION else full(side, LANES)


@uncounted_kernel
def sign(axes: Axes, offsets: Any, lanes: Any, segments: Any, values: Any) -> None:
    """Multiply each value by its landmark's side: 1 on the left, -1 on the right, in between past an end.

    Neighbouring lanes mostly share their nearest segment, and then are served together.
    """
    known, corner = -1, (0.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
    for track in range(len(segments)):
        first, last = offsets[track], offsets[track + 1] - 1
        for lane in range(0, segments.shape[1], LANES):
            cell, q = track * segments.shape[1] + lane, lanes_at(lanes, lane)
            starts, sides = load(segments, cell, LANES), full(0.0, LANES)
            waiting = starts >= 0
            while bits(waiting):
                start = segments[track, lane + np.int64(trailing_zeros(bits(waiting)))]
                served, a, end = starts == start, point(axes, start), min(start + 1, last)
                e, w = minus(point(axes, end), a), minus(q, a)
                share = nearest_share(axes, a, e, w)
                sides = where(served, _signs(_cross(axes, e, w, a)), sides)
                for side in range(2):
                    vertex, there = (
                        (end, served & (share == 1.0)) if side else (start, served & (share == 0.0))
                    )
                    if bits(there):
                        if vertex != known:
                            known, corner = vertex, _corner(axes, vertex, first, last)
                        sides = where(there, _sides_at(axes, corner, minus(q, point(axes, vertex))), sides)
                waiting &= ~served
            store(values, cell, load(values, cell, LANES) * sides)
