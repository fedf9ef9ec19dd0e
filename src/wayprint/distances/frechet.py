"""The continuous Fréchet distance (Alt and Godau, 1995).

The distance is the shortest leash with which the free-space diagram can be crossed. The ends and the
Hausdorff distance bound it from below, a greedy walk and the discrete distance bound it from above, and for
most pairs one of the bounds is the answer. When a crossing fails, it finds the leash at which the first
passage that blocked it would open, and that is the next lower bound. So the search ends on the critical
value itself; halving the interval between those tries keeps their number small.
"""

from typing import Any, NamedTuple

import numpy as np

from wayprint.distances import bounds, sweep
from wayprint.distances.curves import ALL_LANES, LANES, apart, dot, extent, points
from wayprint.distances.measure import Measure
from wayprint.distances.polylines import Polylines, arrange, beside, farthest, segment
from wayprint.distances.rules import Desk, comes_first, halted, routine
from wayprint.distances.warping import DiscreteFrechet
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, load, maximum, minimum, sqrt, trailing_zeros
from wayprint.trajectories.points import clamped, minus, point

# A leash is tried this much too long, so that rounding cannot shut a passage that has just opened.
_SLACK = 1e-10
_SHUT = 2.0


def _room(n: int, m: int) -> tuple[int, int]:
    return max(max(n, m) + LANES, sweep.room(n, m)[0]), max(n, m)


@inline
def _greedy_walk(a: Any, i: int, a_last: int, b: Any, j: int, b_last: int) -> float:
    """The squared leash of a walk that always takes the step which leaves the two nearest."""
    leash = apart(point(a, i), point(b, j))
    while i < a_last or j < b_last:
        next_i, next_j = min(i + 1, a_last), min(j + 1, b_last)
        both = apart(point(a, next_i), point(b, next_j))
        only_a, only_b = apart(point(a, next_i), point(b, j)), apart(point(a, i), point(b, next_j))
        if both > leash and i < a_last and j < b_last and minimum(only_a, only_b) < both:
            next_i, next_j, both = (next_i, j, only_a) if only_a < only_b else (i, next_j, only_b)
        i, j, leash = next_i, next_j, maximum(leash, both)
    return leash


@inline
def _pass(a: Any, i: int, holder: int, earliest: float, b: Polylines, s: int, leash: float) -> Any:
    """Pass point ``i`` of one curve while on segment ``s`` of the other, at a share of ``earliest`` or more.

    ``holder`` is the point that set that share. Returns the new share and its holder, and the squared leash
    that would open the passage if it is shut.
    """
    p, origin, end = point(a, i), point(b.axes, s), point(b.axes, s + 1)
    from_start, to_end = apart(p, origin) <= leash, apart(p, end) <= leash
    if from_start and (to_end or earliest == 0):
        return earliest, holder, np.inf
    offset, (direction, inverse), globe = minus(p, origin), segment(b, s), len(a) == 3
    foot = dot(offset, direction) * inverse
    height = beside(offset, direction, foot, globe)
    half = sqrt((leash - height) * inverse)  # NaN if the line is out of reach, and then no comparison holds
    if to_end or (inverse > 0 and earliest <= foot + half and foot - half <= 1):
        low = 0.0 if from_start else minimum(foot - half, 1.0)
        return (low, i, np.inf) if low > earliest else (earliest, holder, np.inf)
    share = clamped(foot)
    if earliest == 0:
        return _SHUT, i, beside(offset, direction, share, globe)
    held = minus(point(a, holder), origin)
    ahead = dot(held, direction) * inverse
    if ahead > foot:  # the walker must wait where the two points are equally far
        level = (ahead + foot) / 2 + (beside(held, direction, ahead, globe) - height) * inverse / (
            2 * (ahead - foot)
        )
        share = clamped(minimum(maximum(level, foot), ahead))
        return (
            _SHUT,
            i,
            maximum(beside(offset, direction, share, globe), beside(held, direction, share, globe)),
        )
    return _SHUT, i, beside(offset, direction, share, globe)


@inline
def _free_sides(p: Any, b: Any, start: int, first: int, floors: Any, leash: float) -> int:
    """How many cells in a row, from the first on, have both their left corners within reach."""
    k = first
    while True:
        free = np.int64(bits((apart(points(b, start + k), p) <= leash) & (load(floors, k, LANES) == 0.0)))
        if free != ALL_LANES:
            return k - first + trailing_zeros(~free)
        k += LANES


@routine
def _cross(a: Polylines, i: int, b: Polylines, j: int, leash: float, desk: Desk) -> float:
    """Zero if a squared leash is long enough; otherwise the next at which anything changes.

    A row of the diagram is a segment of ``a``. ``floors`` holds the earliest reachable share of each cell's
    lower edge, and ``side`` that of the left edge of the cell in hand.
    """
    (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
    floors, holders = desk.reals, desk.wholes
    for k in range(m - 1 + LANES):
        floors[k] = _SHUT
    floors[0], first, last, opening = 0.0, 0, 0, np.inf
    for row in range(a_start, a_start + n - 1):
        side, side_holder, k, stop = _SHUT, 0, first, last
        first = last = -1
        while k < m - 1 and (k <= stop or side < _SHUT):
            floor, run = floors[k], 0
            if floor == 0 and floors[k + 2] == 0:  # cells with four free corners change nothing
                run = _free_sides(point(a.axes, row + 1), b.axes, b_start, k, floors, leash) - 1
            if run > 0:
                first, last, side = k if first < 0 else first, k + run - 1, 0.0
                k += run
                continue
            if floor < _SHUT or side < _SHUT:
                if row == a_start + n - 2 and k == m - 2:
                    return 0.0
                up, right = 0.0 if side < _SHUT else floor, 0.0 if floor < _SHUT else side
                floors[k], holders[k], above = _pass(a.axes, row + 1, holders[k], up, b, b_start + k, leash)
                side, side_holder, beyond = _pass(b.axes, b_start + k + 1, side_holder, right, a, row, leash)
                opening = minimum(opening, minimum(above, beyond))
                if floors[k] < _SHUT:
                    first, last = k if first < 0 else first, k
            k += 1
        if halted(desk, 0):
            return np.inf
        if first < 0:
            break
    return maximum(opening, leash)


class Frechet(NamedTuple):
    discrete: DiscreteFrechet

    def measure(self, a: Polylines, i: int, b: Polylines, j: int, limit: float, desk: Desk) -> float:
        if comes_first(a, i, b, j):
            a, i, b, j = b, j, a, i
        (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
        a_last, b_last = a_start + n - 1, b_start + m - 1
        starts = apart(point(a.axes, a_start), point(b.axes, b_start))
        low = maximum(starts, apart(point(a.axes, a_last), point(b.axes, b_last)))
        high = _greedy_walk(a.axes, a_start, a_last, b.axes, b_start, b_last)
        if n == 1 or high == low:
            return sqrt(high)
        low = farthest(a, i, b, j, low, limit, desk)
        noise, turn = 1e-28 * high, 0
        while low < np.inf and sqrt(low) <= limit:
            leash = low * (1 + _SLACK) + noise
            if high <= leash:
                return sqrt(minimum(low, high))
            if turn == 0:
                short, long = (a.axes, a_start, n), (b.axes, b_start, m)
                table = desk.reals[sweep.first_aligned(desk) :]
                high = sweep.staggered(self.discrete, table, short, long, np.inf, desk) ** 2
            else:  # first just below the upper bound, and from then on every third time at the lower one
                leash = high / (1 + _SLACK / 2) if turn == 1 else leash if turn % 3 == 2 else (low + high) / 2
                opening = _cross(a, i, b, j, leash, desk)
                low, high = (low, leash) if opening == 0 else (opening, high)
            turn += 1
        return np.inf


def frechet() -> Measure:
    return Measure(Frechet(DiscreteFrechet()), _room, 10.0, arrange, bounds.longest_leash, abandons=True)
