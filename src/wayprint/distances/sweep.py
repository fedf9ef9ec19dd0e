"""The dynamic programme of DTW, soft-DTW, discrete Fréchet and ERP, a vector of cells at a time.

One cell waits for the cell above it, so the lanes of a vector must hold independent cells. There are two
ways to find them. *Abreast*, each lane holds a whole curve, and all meet the same points of another curve.
*Staggered*, each lane holds a stretch of one curve, and runs one step behind the lane before it. Every
cell sees the same operations either way, so the choice never shows in a value.

A step moves on by two columns, which gives the processor two chains of cells to work on at once.
A rule gives its ``step``, or the ``cost`` of DTW's, and may give ``toll`` and ``finish``; see rules.py.
"""

import math
from typing import Any

import numpy as np

from wayprint.distances import rules
from wayprint.distances.curves import LANES, Curves, extent
from wayprint.distances.rules import Desk, halted, routine
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import full, load, minimum, shifted, smallest, store
from wayprint.trajectories.points import minus, point

# Only one column of the table is kept. Each of its rows is these vectors, after that of the cells' values.
_X, _Y, _Z, _TOLL, _WEIGHT, _BORDER = (k * LANES for k in range(1, 7))
_ROW = 7 * LANES
# Longer curves abreast would not fit the processor's cache.
_TALLEST = 400
_CHECK_EVERY = 8


def room(n: int, m: int) -> tuple[int, int]:
    """The floats and integers that ``sweep`` needs, for curves of up to ``n`` and ``m`` points."""
    return (min(m, _TALLEST) + min(n, m) // LANES + 2) * _ROW, 0


@routine
def _seat(
    rule: Any, table: Any, lane: int, height: int, axes: Any, first: int, last: int, edge: float
) -> float:
    """Put points into a lane, repeating the last as needed. Return the border's value below them."""
    for row in range(height):
        p, slots = point(axes, min(first + row, last)), table[row * _ROW + lane :]
        toll = rules.toll(rule, p)
        edge += toll
        slots[_TOLL], slots[_BORDER] = toll, edge
        slots[_X], slots[_Y], slots[_Z] = p
    return edge


@inline
def _cells(table: Any, at: int) -> Any:
    return load(table, at, LANES), load(table, at + _WEIGHT, LANES)


@inline
def _keep(rule: Any, table: Any, at: int, cells: Any) -> None:
    store(table, at, cells[0])
    if rules.weighted(rule):
        store(table, at + _WEIGHT, cells[1])


@inline
def _enter(vector: Any, value: float, abreast: bool) -> Any:
    """A value reaches all the lanes at once, or enters the first and is handed on at each step."""
    return full(value, LANES) if abreast else shifted(vector, value)


@inline
def _column(rule: Any, axes: Any, at: int, real: bool, earlier: Any, edge: float, abreast: bool) -> Any:
    """A column's points, tolls and upper border, from those of a step earlier and its lowest cells then."""
    q = point(axes, at) if real else (np.inf, 0.0, 0.0)
    toll = rules.toll(rule, q) if real else 0.0
    (x, y, z), tolls, (values, weights) = earlier
    z = _enter(z, q[2], abreast) if len(axes) == 3 else z
    qs = _enter(x, q[0], abreast), _enter(y, q[1], abreast), z
    above = _enter(values, edge + toll, abreast), _enter(weights, 1.0, abreast)
    return qs, _enter(tolls, toll, abreast), above, edge + toll


@routine
def _run(
    rule: Any, table: Any, height: int, axes: Any, start: int, n: int, lag: int, limit: float, desk: Desk
) -> bool:
    """Take a curve past the seated points. Return false if it is halted, or all are beyond the limit.

    ``lag`` is the last lane in use where they are staggered, and negative where they are abreast. A point at
    infinity that is free to skip leaves the border as it is, so waiting lanes meet such points, and one of
    them makes an odd length even.
    """
    abreast, zeros, ones = lag < 0, full(0.0, LANES), full(1.0, LANES)
    for at in range(0, height * _ROW, _ROW):
        _keep(rule, table, at, (load(table, at + _BORDER, LANES), ones))
    near = far = load(table, (height - 1) * _ROW + _BORDER, LANES), ones
    near_q = far_q = full(np.inf, LANES), zeros, zeros
    near_toll = far_toll = zeros
    top, edge = (_enter(far[0], 0.0, abreast), ones), 0.0
    for step in range((n + 1) // 2 + max(lag, 0)):
        j, corner = min(2 * step - (n & 1), n - 2), top
        near_q, near_toll, near, edge = _column(
            rule, axes, start + j, j >= 0, (near_q, near_toll, near), edge, abreast
        )
        far_q, far_toll, top, edge = _column(
            rule, axes, start + j + 1, j + 1 >= 0, (far_q, far_toll, far), edge, abreast
        )
        far = top
        for at in range(0, height * _ROW, _ROW):
            z = load(table, at + _Z, LANES) if len(axes) == 3 else zeros
            p = load(table, at + _X, LANES), load(table, at + _Y, LANES), z
            toll, left, above = load(table, at + _TOLL, LANES), _cells(table, at), near
            near = rules.step(rule, minus(near_q, p), corner, above, left, (toll, near_toll))
            far = rules.step(rule, minus(far_q, p), above, far, near, (toll, far_toll))
            _keep(rule, table, at, far)
            corner = left
        if (step + 1) % _CHECK_EVERY == 0:
            if halted(desk, 2 * _CHECK_EVERY * LANES * height):
                return False
            if limit < np.inf and not rules.weighted(rule):
                least = minimum(top[0], near[0])  # every way to the end passes these or the column
                for at in range(0, height * _ROW, _ROW):
                    least = minimum(load(table, at, LANES), least)
                if rules.finish(rule, smallest(least)) > limit:
                    return False
    return True


@inline
def _distance(rule: Any, table: Any, at: int) -> float:
    cell = table[at] - math.log2(table[at + _WEIGHT]) if rules.weighted(rule) else table[at]
    return rules.finish(rule, cell)


@routine
def staggered(rule: Any, table: Any, short: Any, long: Any, limit: float, desk: Desk) -> float:
    """One pair, each curve given as (axes, start, count). The short one is spread over the lanes."""
    axes, start, m = short
    height, edge = (m + LANES - 1) // LANES, 0.0
    for lane in range(LANES):
        edge = _seat(rule, table, lane, height, axes, start + lane * height, start + m - 1, edge)
    lag, row = divmod(m - 1, height)
    reached = _run(rule, table, height, long[0], long[1], long[2], lag, limit, desk)
    return _distance(rule, table, row * _ROW + lag) if reached else np.inf


@inline
def first_aligned(desk: Desk) -> Any:
    """The first of the desk's floats that starts a line of the processor's cache."""
    return -np.int64(desk.reals.ctypes.data) % 64 // 8


@inline
def _sooner_abreast(n: int, b: Curves, columns: Any, height: int) -> bool:
    """Whether a curve of ``n`` points is sooner done with these others abreast than with each staggered."""
    steps = 0
    for column in columns:
        m = extent(b, column)[1]
        steps += (max(n, m) + 2 * LANES) * (min(n, m) // LANES + 3) + 3 * min(n, m)
    return height <= _TALLEST and n * (height + 2) <= steps


@uncounted_kernel
def sweep(
    rule: Any, a: Curves, rows: Any, b: Curves, columns: Any, wanted: Any, limit: float, desk: Desk, out: Any
) -> None:
    """Fill ``out[r, :wanted[r]]``. A value above the limit may come out as infinity."""
    table = desk.reals[first_aligned(desk) :]
    for first in range(0, len(columns), LANES):
        stop, tallest = min(first + LANES, len(columns)), 0
        for c in range(first, stop):
            tallest = max(tallest, extent(b, columns[c])[1])
        spare = table[tallest * _ROW if tallest <= _TALLEST else 0 :]
        for lane in range(LANES if tallest <= _TALLEST else 0):
            own, m = extent(b, columns[min(first + lane, stop - 1)])
            _seat(rule, table, lane, tallest, b.axes, own, own + m - 1, 0.0)
        for r in range(len(rows)):
            start, n = extent(a, rows[r])
            end = min(stop, wanted[r])
            abreast = _sooner_abreast(n, b, columns[first:end], tallest)
            reached = abreast and _run(rule, table, tallest, a.axes, start, n, -1, limit, desk)
            for c in range(first, end):
                own, m = extent(b, columns[c])
                if abreast:
                    out[r, c] = _distance(rule, table, (m - 1) * _ROW + c - first) if reached else np.inf
                else:
                    p, q = (a.axes, start, n), (b.axes, own, m)
                    out[r, c] = staggered(rule, spare, p if n < m else q, q if n < m else p, limit, desk)
