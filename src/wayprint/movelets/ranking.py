"""Aligning a candidate of several aspects with the tracks of an arena, a block of lanes at a time.

Each sum of squared distances is kept as a 16-bit *key*. In a small aspect that is the sum itself, and
otherwise the leading bits of the float. Keys never fall as sums rise, only a zero has the key 0, and a key
is ``FAR`` or more if the sum is not finite. Ranks are of the exact sums, and serve all aspect sets.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.alignment import Windows, best_offset, make_windows
from wayprint.movelets.arena import FAR, MISSING, Arena
from wayprint.movelets.lanes import LANES, Shelf, aligned, converted, prefetch
from wayprint.movelets.points import NOMINAL, Points, window_sums
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import full, load, maximum, minimum, store, view, where

_DROPPED_BITS = 45
_FIRST_CODE = (1023 << 7) - FAR // 2
_INFINITE_CODE = 2047 << 7
_FOUR_ROWS = 4 * LANES


class Candidate(NamedTuple):
    """A window of a source track, in the first ``size`` of ``aspects``."""

    point: int
    length: int
    aspects: NDArray[np.int64]
    size: int


class Ranks(NamedTuple):
    """By aspect and cell, the key and the rank of the window that starts there.

    They are computed on demand, and ``ready`` tells by aspect and block whether they have been.
    """

    keys: NDArray[np.int16]
    ranks: NDArray[np.int16]
    ready: NDArray[np.bool_]
    totals: NDArray[np.int16]
    windows: Windows


class Matches(NamedTuple):
    """Where a candidate lies in each track, the keys and distances of its aspects there, and room to work."""

    offsets: NDArray[np.int32]
    keys: NDArray[np.int16]
    distances: NDArray[np.float64]
    scratch: NDArray[np.float64]


def make_room(arena: Arena, shelf: Shelf) -> tuple[Ranks, Matches]:
    aspects, blocks, widest = len(arena.small), len(arena.cells) - 1, int(np.diff(arena.cells).max())
    keys, ranks = shelf.take("ranks", np.int16, 2, aspects, arena.cells[-1] + _FOUR_ROWS)
    totals, windows = aligned(np.int16, widest + _FOUR_ROWS), make_windows(aspects, widest // LANES)
    matches = Matches(
        aligned(np.int32, blocks * LANES),
        aligned(np.int16, aspects, blocks * LANES),
        shelf.take("distances", np.float64, aspects, blocks * LANES),
        shelf.take("scratch", np.float64, len(arena.values), widest),
    )
    return Ranks(keys, ranks, np.zeros((aspects, blocks), bool), totals, windows), matches


@inline
def align(
    source: Points, arena: Arena, candidate: Candidate, ranks: Ranks, matches: Matches, block: int
) -> None:
    """Find the offsets and keys of one block's tracks."""
    point, length, aspects, size = candidate
    first, following = arena.cells[block], arena.cells[block + 1]
    rows = (following - first) // LANES
    cells, in_lanes = (rows - length + 1) * LANES, rows <= arena.longest
    for slot in range(size):
        aspect = aspects[slot]
        if in_lanes and ranks.ready[aspect, block]:
            continue
        keys, places, sums = ranks.keys[aspect, first:], ranks.ranks[aspect, first:], matches.scratch[slot]
        if arena.small[aspect]:
            _small_sums(arena, source.kinds[aspect] == NOMINAL, aspect, point, length, first, cells, keys)
            _count_ranks(keys, np.int16, places, cells, arena.codes[aspect, following:], 32)
        else:
            for at in range(0, cells, LANES):
                # Read as a whole number, the NaN of padding is above infinity once it has no sign.
                total = abs(window_sums(source, aspect, point, length, arena.values, first + at, LANES))
                store(sums, at, total)
                store(keys, at, _keys_of(total))
            coming = arena.values[source.rows[aspect], following:]
            _count_ranks(sums, np.int64, places, cells if in_lanes else 0, coming, 8)
        ranks.ready[aspect, block] = True
    if in_lanes:
        _align_lanes(aspects, size, ranks, matches, block, first, cells)
    else:
        _align_each(aspects, size, ranks, matches, block, first, cells)


@inline
def _small_sums(
    arena: Arena, nominal: bool, aspect: int, point: int, length: int, first: int, cells: int, keys: Any
) -> None:
    codes, source = arena.codes[aspect, first:], arena.source_codes[aspect, point:]
    missing = 0
    for step in range(length):
        missing = min(missing, source[step])
    for at in range(0, cells, LANES):
        total, lowest = full(np.int16(0), LANES), full(np.int16(missing), LANES)
        for step in range(length):
            code = load(codes, at + step * LANES, LANES)
            gap, lowest = code - source[step], minimum(code, lowest)
            total = total + (where(gap == 0, gap, 1) if nominal else gap * gap)
        store(keys, at, where(lowest < 0, FAR + MISSING - lowest, total))


@inline
def _keys_of(sums: Any) -> Any:
    codes = converted(view(sums, np.int64) >> _DROPPED_BITS, np.int32)
    finite = minimum(maximum(codes - _FIRST_CODE, 1), FAR - 1)
    return where(sums == 0.0, 0, converted(where(codes < _INFINITE_CODE, finite, FAR), np.int16))


@inline
def _count_ranks(values: Any, whole: Any, ranks: Any, cells: int, coming: Any, step: int) -> None:
    """Smaller values less larger ones: twice the mean rank, but for a constant. Padding ranks last.

    Meanwhile the next block's values are fetched, which lie ``step`` to a cache line.
    """
    zero = full(np.int16(0), LANES)
    for at in range(0, cells, LANES):
        own, rank = view(load(values, at, LANES), whole), zero
        for line in range(0, LANES, step):
            prefetch(coming, at + line)
        for before in range(0, at, LANES):
            other = view(load(values, before, LANES), whole)
            # With `own > other`, LLVM sees a three-way comparison, and without AVX-512 makes it lane by lane.
            sign = where(own < other, -1, zero) - where(own - 1 >= other, -1, zero)
            rank = rank + sign
            store(ranks, before, load(ranks, before, LANES) - sign)
        store(ranks, at, rank)


@inline
def _align_lanes(
    aspects: Any, size: int, ranks: Ranks, matches: Matches, block: int, first: int, cells: int
) -> None:
    width, zero = ranks.ranks.shape[1], full(np.int16(0), LANES)
    for at in range(0, cells, _FOUR_ROWS):
        total = full(np.int16(0), _FOUR_ROWS)
        for slot in range(size):
            total = total + load(ranks.ranks, aspects[slot] * width + first + at, _FOUR_ROWS)
        store(ranks.totals, at, total)
    best, chosen, offset = zero + FAR, zero, zero
    for at in range(0, cells, LANES):
        own = load(ranks.totals, at, LANES)
        chosen, best, offset = where(own < best, offset, chosen), minimum(own, best), offset + 1
    store(matches.offsets, block * LANES, converted(chosen, np.int32))
    for slot in range(0, size, 2):
        twin = min(slot + 1, size - 1)
        one_row, other_row = aspects[slot] * width, aspects[twin] * width
        one, other, left = zero + FAR, zero + FAR, chosen
        for at in range(first, first + cells, LANES):
            one = where(left == 0, load(ranks.keys, one_row + at, LANES), one)
            other = where(left == 0, load(ranks.keys, other_row + at, LANES), other)
            left = left - 1
        store(matches.keys[slot], block * LANES, one)
        store(matches.keys[twin], block * LANES, other)


@inline
def _align_each(
    aspects: Any, size: int, ranks: Ranks, matches: Matches, block: int, first: int, cells: int
) -> None:
    for lane in range(LANES):
        count = 0
        while count * LANES < cells and not np.isnan(matches.scratch[0, count * LANES + lane]):
            for slot in range(size):
                ranks.windows.sums[slot, count] = matches.scratch[slot, count * LANES + lane]
            count += 1
        offset = matches.offsets[block * LANES + lane] = best_offset(ranks.windows, size, count)
        for slot in range(size):
            key = ranks.keys[aspects[slot], first + offset * LANES + lane] if count else FAR
            matches.keys[slot, block * LANES + lane] = key
