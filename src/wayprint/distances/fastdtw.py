"""FastDTW (Salvador and Chan, 2007): DTW within a corridor around the path found at half the resolution."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances import rules
from wayprint.distances.curves import Curves, extent
from wayprint.distances.measure import OVERHEAD, Measure
from wayprint.distances.rules import Desk, halted, routine
from wayprint.distances.warping import COSTS, dtw_bound
from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.memory import check_fits
from wayprint.runtime.vectors import minimum
from wayprint.trajectories.geometry import Axes
from wayprint.trajectories.points import minus, point

# Where a cell's best path came from, in the order that wins ties. A word holds 32 of these.
_ABOVE, _LEFT, _CORNER = 0, 1, 2


class Pyramids(NamedTuple):
    """Curve ``i`` starts at ``2 * offsets[i]``, and is followed by its halvings."""

    axes: Axes
    offsets: NDArray[np.int64]


def _arrange(curves: Curves) -> Pyramids:
    pyramids = Pyramids(tuple(np.empty(2 * len(axis)) for axis in curves.axes), curves.offsets)
    for axis, levels in zip(curves.axes, pyramids.axes, strict=True):
        _halve(axis, curves.offsets, levels)
    return pyramids


@kernel
def _halve(values: Any, offsets: Any, levels: Any) -> None:
    for curve in range(len(offsets) - 1):
        at, n = 2 * offsets[curve], offsets[curve + 1] - offsets[curve]
        for i in range(n):
            levels[at + i] = values[offsets[curve] + i]
        while n > 1:
            for i in range(n // 2):
                levels[at + n + i] = (levels[at + 2 * i] + levels[at + 2 * i + 1]) / 2
            at, n = at + n, n // 2


def _room(n: int, m: int, radius: int) -> tuple[int, int]:
    # Paths are kept for halved curves only. A corridor's width, summed over its rows, bounds its cells.
    cells = min((n // 2) * (m // 2), (2 * radius + 3) * (n + m))
    check_fits(cells // 4, f"FastDTW with radius {radius:,} on these tracks", "Use a smaller radius, or dtw.")
    return m + 1, 3 * n + cells // 32 + 1


@inline
def _level_start(start: int, n: int, level: int) -> int:
    at = 2 * start
    for finer in range(level):
        at += n >> finer
    return at


@routine
def _fill(
    rule: Any, a: Any, a_start: int, n: int, b: Any, b_start: int, m: int, turns: Any, desk: Desk
) -> float:
    """DTW within the corridor. Each cell's turn is noted, unless there is no room in ``turns``."""
    cells, corridor = desk.reals, desk.wholes  # row i runs from corridor[2i] to just before corridor[2i + 1]
    for j in range(m + 1):  # cells[j + 1] is column j of the row above
        cells[j] = np.inf
    cells[0], count, word = 0.0, 0, 0
    for i in range(n):
        p, first, stop = point(a, a_start + i), corridor[2 * i], corridor[2 * i + 1]
        corner, left = cells[first], np.inf
        cells[first] = np.inf
        for j in range(first, stop):
            cost, above = rules.cost(rule, minus(p, point(b, b_start + j))), cells[j + 1]
            straight = minimum(left + cost, above + cost)
            turn = _CORNER if corner + cost < straight else _LEFT if straight < above + cost else _ABOVE
            left = cells[j + 1] = minimum(corner + cost, straight)
            corner = above
            if len(turns):
                word = turns[count >> 5] = (word if count & 31 else 0) | turn << 2 * (count & 31)
                count += 1
        if halted(desk, 0):
            return np.inf
    return cells[m]


@inline
def _trace(n: int, m: int, corridor: Any, turns: Any, path: Any) -> None:
    """Note the first and the last column of the best path in each row."""
    row_start, j = 0, m - 1
    for i in range(n):
        row_start += corridor[2 * i + 1] - corridor[2 * i]
    for i in range(n - 1, -1, -1):
        row_start -= corridor[2 * i + 1] - corridor[2 * i]
        path[2 * i + 1], turn = j, _LEFT
        while turn == _LEFT:
            at = row_start + j - corridor[2 * i]
            path[2 * i], turn = j, turns[at >> 5] >> 2 * (at & 31) & 3
            j -= turn != _ABOVE


@inline
def _widen(path: Any, radius: int, n: int, m: int, corridor: Any) -> None:
    """Lay a corridor through a table of n × m cells, around the path found in its halving."""
    last = n // 2 - 1
    for i in range(n):
        low = path[2 * min(max(i // 2 - radius, 0), last)] - radius
        high = path[2 * min(i // 2 + radius, last) + 1] + radius
        corridor[2 * i], corridor[2 * i + 1] = max(2 * low, 0), min(2 * high + 2, m)
    corridor[2 * n - 1] = m  # at radius 0, an odd last point would be left outside


class FastDtw(NamedTuple):
    dtw: Any
    radius: int

    def measure(self, a: Pyramids, i: int, b: Pyramids, j: int, limit: float, desk: Desk) -> float:
        (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
        corridor, path, turns = desk.wholes, desk.wholes[2 * n :], desk.wholes[3 * n :]
        level = 0
        while min(n, m) >> level >= self.radius + 2:
            level += 1
        for row in range(n >> level):
            corridor[2 * row], corridor[2 * row + 1] = 0, m >> level
        while True:
            p, q = _level_start(a_start, n, level), _level_start(b_start, m, level)
            cell = _fill(
                self.dtw, a.axes, p, n >> level, b.axes, q, m >> level, turns if level else turns[:0], desk
            )
            if level == 0 or cell == np.inf:
                return rules.finish(self.dtw, cell)
            _trace(n >> level, m >> level, corridor, turns, path)
            level -= 1
            _widen(path, self.radius, n >> level, m >> level, corridor)


class _Corridors(Measure):
    def weights(self, lengths: Any) -> Any:
        # The work grows with n + m, and this is the product that matches it for curves of like length.
        return np.sqrt(lengths * np.minimum(lengths, 8 * self.rule.radius + 8)) + OVERHEAD


def fastdtw(radius: int, cost: str) -> Measure:
    radius = min(radius, 2**31)  # wider than any track
    rule, room = FastDtw(COSTS[cost], radius), partial(_room, radius=radius)
    return _Corridors(rule, room, 10.0, _arrange, dtw_bound(cost), symmetric=False)
