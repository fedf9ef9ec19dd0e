"""The dynamic programme of DTW, soft-DTW, discrete Fréchet and ERP, a vector of cells at a time.

One cell waits for the cell above it, so the lanes of a vector must hold independent cells. There are two
ways to find them. *Abreast*, each lane holds a whole curve, and all meet the same point of another curve.
*Staggered*, each lane holds a stretch of one curve, and runs one point behind the lane before it. Every
cell sees the same operations either way, so the choice never shows in a value.

A rule gives ``toll``, ``step`` and ``finish``.
"""

import math
from typing import Any

import numpy as np

from wayprint.distances import rules
from wayprint.distances.curves import LANES, Curves, extent, minus, point
from wayprint.distances.rules import Desk, halted, routine
from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.vectors import full, load, minimum, shifted, smallest, store

# Only one column of the table is kept. Each of its rows is these vectors, after that of the cells' values.
_X, _Y, _Z, _TOLL, _WEIGHT = (k * LANES for k in range(1, 6))
_ROW = 7 * LANES  # an odd number of vectors spreads evenly over the processor's cache
# Longer curves abreast would not fit that cache.
_TALLEST = 400
_CHECK_EVERY = 16


def room(n: int, m: int) -> tuple[int, int]:
    """The floats and integers that ``sweep`` needs, for curves of up to ``n`` and ``m`` points."""
    return min(m, _TALLEST) * _ROW + 11 * (max(n, m) + 3 * LANES), 0


@inline
def _seat(
    rule: Any, table: Any, lane: int, height: int, axes: Any, first: int, last: int, edge: float
) -> Any:
    """Put points into a lane, repeating the last as needed. Return the border's value below them."""
    for row in range(height):
        p, slots = point(axes, min(first + row, last)), table[row * _ROW + lane :]
        toll = rules.toll(rule, p)
        edge += toll
        slots[0], slots[_WEIGHT], slots[_TOLL] = edge, 1.0, toll
        slots[_X], slots[_Y], slots[_Z] = p
    return edge


@inline
def _vector_of_points(table: Any, at: int, stride: int, globe: bool) -> Any:
    z = load(table, at + 2 * stride, LANES) if globe else full(0.0, LANES)
    return load(table, at, LANES), load(table, at + stride, LANES), z


@inline
def _cells(table: Any, at: int) -> Any:
    return load(table, at, LANES), load(table, at + _WEIGHT, LANES)


@inline
def _keep(rule: Any, table: Any, at: int, cells: Any) -> None:
    store(table, at, cells[0])
    if rules.weighted(rule):
        store(table, at + _WEIGHT, cells[1])


@inline
def _border(edge: Any) -> Any:
    return full(edge, LANES), full(1.0, LANES)


@inline
def _distance(rule: Any, table: Any, at: int) -> float:
    return rules.finish(
        rule, table[at] - math.log2(table[at + _WEIGHT]) if rules.weighted(rule) else table[at]
    )


@inline
def _advance(
    rule: Any, table: Any, height: int, globe: bool, q: Any, toll: Any, corner: Any, above: Any
) -> Any:
    """Move the column on to the point ``q``, and return its lowest cells."""
    for at in range(0, height * _ROW, _ROW):
        offset, left = minus(q, _vector_of_points(table, at + _X, LANES, globe)), _cells(table, at)
        above = rules.step(rule, offset, corner, above, left, (load(table, at + _TOLL, LANES), toll))
        _keep(rule, table, at, above)
        corner = left
    return above


@inline
def _hopeless(rule: Any, table: Any, height: int, least: Any, limit: float) -> bool:
    """Whether every way through the column already costs more than the limit."""
    if limit == np.inf or rules.weighted(rule):
        return False
    for at in range(0, height * _ROW, _ROW):
        least = minimum(load(table, at, LANES), least)
    return rules.finish(rule, smallest(least)) > limit


@routine
def _abreast(rule: Any, table: Any, height: int, axes: Any, start: int, count: int, limit: float) -> bool:
    """Take one curve past those seated in the table. Return false if all are beyond the limit."""
    values, weights = _border(0.0)
    for at in range(0, height * _ROW, _ROW):
        values += load(table, at + _TOLL, LANES)
        _keep(rule, table, at, (values, weights))
    edge = 0.0
    for j in range(count):
        q = point(axes, start + j)
        toll = rules.toll(rule, q)
        _advance(rule, table, height, len(axes) == 3, q, toll, _border(edge), _border(edge + toll))
        edge += toll
        if (j + 1) % _CHECK_EVERY == 0 and _hopeless(rule, table, height, full(edge, LANES), limit):
            return False
    return True


@routine
def _staggered(
    rule: Any, table: Any, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk
) -> float:
    """One pair, with the curve of ``a`` spread over the lanes."""
    (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
    height, globe = (n + LANES - 1) // LANES, len(a.axes) == 3
    edge = 0.0
    for lane in range(LANES):
        edge = _seat(rule, table, lane, height, a.axes, a_start + lane * height, a_start + n - 1, edge)

    # The other curve is laid out backwards, so that one load gives each lane its point. Around it lie points
    # at infinity that are free to skip, which leave a waiting lane's border as it is.
    size, stream = m + 2 * LANES, table[height * _ROW :]
    for k in range(size):
        real = LANES <= k < LANES + m
        q = point(b.axes, b_start + m - 1 + LANES - k) if real else (np.inf, 0.0, 0.0)
        stream[k], stream[size + k], stream[2 * size + k] = q
        stream[3 * size + k] = rules.toll(rule, q) if real else 0.0

    last_lane, edge = (n - 1) // height, 0.0
    lowest = _cells(table, (height - 1) * _ROW)
    above = shifted(lowest[0], edge), lowest[1]
    for step in range(m + last_lane):
        k = m - 1 + LANES - step
        edge += stream[3 * size + k]
        corner, above = above, (shifted(lowest[0], edge), shifted(lowest[1], 1.0))
        qs, tolls = _vector_of_points(stream, k, size, globe), load(stream, 3 * size + k, LANES)
        lowest = _advance(rule, table, height, globe, qs, tolls, corner, above)
        if (step + 1) % _CHECK_EVERY == 0 and (
            halted(desk, _CHECK_EVERY * n) or _hopeless(rule, table, height, above[0], limit)
        ):
            return np.inf
    return _distance(rule, table, (n - 1) % height * _ROW + last_lane)


@inline
def _staggered_steps(n: int, m: int) -> int:
    """The cost of a pair, in vectors of cells, with an allowance for seating and for each column."""
    return (min(n, m) + LANES) * (max(n, m) // LANES + 2) + max(n, m) // 2


@kernel
def sweep(
    rule: Any, a: Curves, rows: Any, b: Curves, columns: Any, wanted: Any, limit: float, desk: Desk, out: Any
) -> None:
    """Fill ``out[r, :wanted[r]]``. A value above the limit may come out as infinity."""
    table = desk.reals[-np.int64(desk.reals.ctypes.data) % 64 // 8 :]  # aligned with the cache's lines
    for first in range(0, len(columns), LANES):
        stop, height = min(first + LANES, len(columns)), 0
        for c in range(first, stop):
            height = max(height, extent(b, columns[c])[1])
        spare, seated = table[height * _ROW if height <= _TALLEST else 0 :], False
        for r in range(len(rows)):
            start, n = extent(a, rows[r])
            end, steps = min(stop, wanted[r]), 0
            for c in range(first, end):
                steps += _staggered_steps(n, extent(b, columns[c])[1])
            if height > _TALLEST or steps < n * height:
                for c in range(first, end):
                    longer = n >= extent(b, columns[c])[1]
                    p, i, q, j = (a, rows[r], b, columns[c]) if longer else (b, columns[c], a, rows[r])
                    out[r, c] = _staggered(rule, spare, p, i, q, j, limit, desk)
                continue
            for lane in range(0 if seated else LANES):
                b_start, m = extent(b, columns[min(first + lane, stop - 1)])
                _seat(rule, table, lane, height, b.axes, b_start, b_start + m - 1, 0.0)
            seated = True
            if halted(desk, n * height * (end - first)):
                return
            reached = _abreast(rule, table, height, a.axes, start, n, limit)
            for c in range(first, end):
                last = (extent(b, columns[c])[1] - 1) * _ROW + c - first
                out[r, c] = _distance(rule, table, last) if reached else np.inf
