"""Alignment by ranks within one track."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.lanes import LANES, aligned, first_lane, padded
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, full, load, minimum, smallest, store, where

# Up to so many offsets, comparing all pairs is quicker than sorting.
_MOST_COUNTED = 512


class Windows(NamedTuple):
    """For each aspect in use, the sum of squared distances at each offset of a track; and room to work."""

    sums: NDArray[np.float64]
    least: NDArray[np.float64]
    ranks: NDArray[np.int32]
    order: NDArray[np.int64]


def make_windows(aspects: int, longest: int) -> Windows:
    width = padded(longest)
    return Windows(
        aligned(np.float64, aspects, width),
        np.empty(aspects),
        aligned(np.int32, width),
        np.empty((2, width), np.int64),
    )


@inline
def best_offset(windows: Windows, size: int, count: int) -> int:
    """The first of ``count`` offsets that has the least sum of ranks over the first ``size`` aspects."""
    sums, ranks, width = windows.sums, windows.ranks, windows.sums.shape[1]
    for slot in range(size):
        for offset in range(count, count + -count % LANES):
            sums[slot, offset] = np.nan
        least = full(np.inf, LANES)
        for at in range(0, count, LANES):
            least = minimum(load(sums, slot * width + at, LANES), least)
        windows.least[slot] = smallest(least)
    for at in range(0, count, LANES):  # an offset that is best in every aspect needs no ranks
        best = load(sums, at, LANES) == windows.least[0]
        for slot in range(1, size):
            best = best & (load(sums, slot * width + at, LANES) == windows.least[slot])
        if bits(best):
            return at + first_lane(bits(best))
        store(ranks, at, full(np.int32(0), LANES))
    for slot in range(size):
        if count <= _MOST_COUNTED:
            _add_counted_ranks(sums[slot], count, ranks)
        else:
            _add_sorted_ranks(sums[slot], count, ranks, windows.order)
    chosen = 0
    for offset in range(1, count):
        if ranks[offset] < ranks[chosen]:
            chosen = offset
    return chosen


@inline
def _add_counted_ranks(values: Any, count: int, ranks: Any) -> None:
    """Smaller values less larger ones: twice the mean rank, but for a constant."""
    for at in range(0, count, LANES):
        own, rank = load(values, at, LANES), load(ranks, at, LANES)
        for other in range(count):
            rank = where(own > values[other], rank + 1, rank)
            rank = where(own < values[other], rank - 1, rank)
        store(ranks, at, rank)


@inline
def _add_sorted_ranks(values: Any, count: int, ranks: Any, orders: Any) -> None:
    """The same by merge sort."""
    now, run = 0, 1
    for offset in range(count):
        orders[0, offset] = offset
    while run < count:
        for start in range(0, count, 2 * run):
            middle, stop = min(start + run, count), min(start + 2 * run, count)
            left, right = start, middle
            for at in range(start, stop):
                if right == stop or (
                    left < middle and values[orders[now, left]] <= values[orders[now, right]]
                ):
                    orders[1 - now, at] = orders[now, left]
                    left += 1
                else:
                    orders[1 - now, at] = orders[now, right]
                    right += 1
        now, run = 1 - now, 2 * run
    start = 0
    for stop in range(1, count + 1):
        if stop == count or values[orders[now, stop]] != values[orders[now, start]]:
            for at in range(start, stop):
                ranks[orders[now, at]] += start + stop
            start = stop
