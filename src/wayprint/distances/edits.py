"""LCSS and EDR, which ask only whether two points match.

Neighbouring cells of their tables differ by at most one, so 64 of them fit the bits of a word or two, and
a few operations move all 64 on by a column (Hyyrö, 2004, for LCSS; Myers, 1999, for edit distance). Most
of the matches are settled a vector of points at a time, by the box around those points.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wayprint.distances import bounds
from wayprint.distances.curves import ALL_LANES, LANES, Curves, apart, extent, outside, points, square
from wayprint.distances.measure import Measure
from wayprint.distances.rules import Desk, halted
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import (
    bits,
    full,
    largest,
    load,
    minimum,
    smallest,
    store,
    trailing_zeros,
    where,
)
from wayprint.trajectories.points import minus, point

_WORD = 64
_TOO_FEW_FOR_BOXES = 4 * LANES


def _room(n: int, m: int) -> tuple[int, int]:
    return 0, 2 * (min(n, m) + LANES)


@inline
def _match(a: Any, start: int, count: int, b: Any, b_start: int, m: int, reach: float, words: Any) -> None:
    """Set bit ``i`` of ``words[j]`` where point ``i`` of up to 64 matches point ``j``. The rest is junk."""
    if m <= _TOO_FEW_FOR_BOXES:
        for j in range(0, m, LANES):
            q, word = points(b, b_start + j), full(np.int64(0), LANES)
            for i in range(count):
                word = where(apart(point(a, start + i), q) <= reach, word | (1 << i), word)
            store(words, j, word)
        return
    for shift in range(0, count, LANES):
        p = points(a, start + shift)
        low, high = (
            (smallest(p[0]), smallest(p[1]), smallest(p[2])),
            (largest(p[0]), largest(p[1]), largest(p[2])),
        )
        for j in range(0, m, LANES):
            q = points(b, b_start + j)
            below, above = minus(low, q), minus(q, high)
            across = minimum(below[0], above[0]), minimum(below[1], above[1]), minimum(below[2], above[2])
            every, some = square(across) <= reach, outside(below, above) <= reach
            known = load(words, j, LANES) if shift else full(np.int64(0), LANES)
            store(words, j, where(every, known | (ALL_LANES << shift), known))
            unsettled = np.int64(bits(some & ~every)) & ((1 << min(m - j, LANES)) - 1)
            while unsettled:
                k = j + trailing_zeros(unsettled)
                words[k] |= np.int64(bits(apart(p, point(b, b_start + k)) <= reach)) << shift
                unsettled &= unsettled - 1


@inline
def _longer_first(a: Curves, i: int, b: Curves, j: int) -> Any:
    (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
    return (a_start, n, b_start, m, True) if n >= m else (b_start, m, a_start, n, False)


@inline
def _bit(word: Any, position: int) -> Any:
    return (word >> np.uint64(position)) & np.uint64(1)


class Lcss(NamedTuple):
    reach: float

    def measure(self, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk) -> float:
        start, n, other, m, kept = _longer_first(a, i, b, j)
        long, short = (a.axes, b.axes) if kept else (b.axes, a.axes)
        words, carries = desk.wholes, desk.wholes[m + LANES :]
        common = 0
        for first in range(0, n, _WORD):
            count = min(_WORD, n - first)
            _match(long, start + first, count, short, other, m, self.reach, words)
            flat = ~np.uint64(0)  # a zero marks a row at which the common subsequence grows
            real, common = flat >> np.uint64(_WORD - count), 0
            for k in range(m):
                matched = flat & np.uint64(words[k]) & real
                total = flat + matched + np.uint64(carries[k] if first else 0)
                carries[k] = _bit(matched | (flat & ~total), _WORD - 1)
                common += carries[k]
                flat = total | (flat - matched)
            if halted(desk, count * m):
                break
        return 1 - common / m


class Edr(NamedTuple):
    reach: float

    def measure(self, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk) -> float:
        start, n, other, m, kept = _longer_first(a, i, b, j)
        long, short = (a.axes, b.axes) if kept else (b.axes, a.axes)
        words, slopes = desk.wholes, desk.wholes[m + LANES :]  # along the lowest row so far: -1, 0 or 1
        one, edits = np.uint64(1), n
        for first in range(0, n, _WORD):
            count = min(_WORD, n - first)
            _match(long, start + first, count, short, other, m, self.reach, words)
            rises, falls, edits = ~np.uint64(0), np.uint64(0), n  # down the column
            for k in range(m):
                slope = slopes[k] if first else 1
                rise, fall = np.uint64(slope > 0), np.uint64(slope < 0)
                matched = np.uint64(words[k])
                down = matched | falls
                matched |= fall
                along = (((matched & rises) + rises) ^ rises) | matched
                gains, losses = falls | ~(along | rises), rises & along
                slopes[k] = np.int64(_bit(gains, count - 1)) - np.int64(_bit(losses, count - 1))
                edits += slopes[k]
                gains, losses = gains << one | rise, losses << one | fall
                rises, falls = losses | ~(down | gains), gains & down
            if halted(desk, count * m):
                break
        return edits / n


def _reach(eps: float) -> float:
    """The largest square whose root is at most ``eps``, so that comparing squares changes no match."""
    reach = eps * eps
    while math.sqrt(wider := math.nextafter(reach, math.inf)) <= eps:
        reach = wider
    return reach


def _unmatched_share(gaps: bounds.Gaps, reach: float, of: Any) -> Any:
    return 1 - bounds.most_matches(gaps, reach) / of(*gaps.lengths)


def lcss(eps: float) -> Measure:
    reach = _reach(eps)
    bound = partial(_unmatched_share, reach=reach, of=np.minimum)
    return Measure(Lcss(reach), _room, 0.3, bound=bound)


def edr(eps: float) -> Measure:
    reach = _reach(eps)
    bound = partial(_unmatched_share, reach=reach, of=np.maximum)
    return Measure(Edr(reach), _room, 0.4, bound=bound)
