"""Aligning a candidate with the tracks of an arena, a block of lanes at a time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.alignment import Windows, best_offset, make_windows
from wayprint.movelets.arena import FAR, Arena, exact_keys, keys_of, zeros
from wayprint.movelets.lanes import LANES, aligned, resized
from wayprint.movelets.points import Points, squared_distances
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import full, load, minimum, store, view, where

# Longer tracks are ranked one by one, by sorting.
MOST_OFFSETS_IN_LANES = 2048
_LARGEST_RANK = 2**15 - 1


class Candidate(NamedTuple):
    """A window of a source track, in the first ``size`` of ``aspects``."""

    point: int
    length: int
    aspects: NDArray[np.int64]
    size: int


class Matches(NamedTuple):
    """Where a candidate lies in each track, and the keys and distances of its aspects there."""

    offsets: NDArray[np.int32]
    keys: NDArray[np.int16]
    distances: NDArray[np.float64]
    windows: Windows


def make_matches(arena: Arena) -> Matches:
    aspects, lanes = arena.least.shape
    windows = make_windows(aspects, int(np.diff(arena.cells).max()) // LANES)
    keys, distances = aligned(np.int16, aspects, lanes), aligned(np.float64, aspects, lanes)
    return Matches(aligned(np.int32, lanes), keys, distances, windows)


@uncounted_kernel
def align(
    source: Points, arena: Arena, candidate: Candidate, matches: Matches, first: int, stop: int
) -> None:
    """Find the offsets and keys in the blocks ``first:stop``. A single aspect needs no offsets."""
    point, length, aspects, size = candidate
    for block in range(first, stop):
        count = (arena.cells[block + 1] - arena.cells[block]) // LANES - length + 1
        in_lanes = count <= MOST_OFFSETS_IN_LANES and count * size < _LARGEST_RANK
        for slot in range(size):
            aspect = aspects[slot]
            if arena.summed[aspect, block] < length:
                _extend(source, arena, aspect, block, point, length, count)
            if size > 1 and in_lanes and arena.ranked[aspect, block] < length:
                _rank(arena, aspect, block, length, count)
        if size == 1:
            least = load(arena.least[aspects[0]], block * LANES, LANES)
            store(matches.keys, block * LANES, keys_of(least))
        elif in_lanes:
            _align_lanes(arena, candidate, matches, block, count)
        else:
            _align_each(arena, candidate, matches, block, count)


@inline
def _extend(
    source: Points, arena: Arena, aspect: int, block: int, point: int, length: int, count: int
) -> None:
    """Add the terms that the sums lack. They are added in order, because ties depend on the last bit."""
    sums, done, least = arena.sums[aspect], arena.summed[aspect, block], full(np.inf, LANES)
    for at in range(arena.cells[block], arena.cells[block] + count * LANES, LANES):
        total = load(sums, at, LANES) if done else full(0.0, LANES)
        for step in range(done, length):
            total = total + squared_distances(source, aspect, point + step, arena.values, at + step * LANES)
        store(sums, at, abs(total))  # as a whole number, a NaN without a sign is above infinity
        least = minimum(total, least)
    store(arena.least[aspect], block * LANES, least)
    arena.summed[aspect, block] = length


@inline
def _rank(arena: Arena, aspect: int, block: int, length: int, count: int) -> None:
    sums, keys, ranks = arena.sums[aspect], arena.keys[aspect], arena.ranks[aspect]
    first, stop = arena.cells[block], arena.cells[block] + count * LANES
    for at in range(first, stop, LANES):
        store(keys, at, keys_of(load(sums, at, LANES)))
    if exact_keys(arena, aspect, length):
        _count_ranks(keys, np.int16, ranks, first, stop)
    else:
        _count_ranks(sums, np.int64, ranks, first, stop)
    arena.ranked[aspect, block] = length


@inline
def _count_ranks(values: Any, whole: Any, ranks: Any, first: int, stop: int) -> None:
    """Smaller values less larger ones: twice the mean rank, but for a constant. Padding ranks last."""
    for at in range(first, stop, LANES):
        own, rank = view(load(values, at, LANES), whole), zeros()
        for before in range(first, at, LANES):
            other = view(load(values, before, LANES), whole)
            sign = where(own > other, 1, zeros()) - where(own < other, 1, zeros())
            rank = rank + sign
            store(ranks, before, load(ranks, before, LANES) - sign)
        store(ranks, at, rank)


@inline
def _align_lanes(arena: Arena, candidate: Candidate, matches: Matches, block: int, count: int) -> None:
    aspects, first, width = candidate.aspects, arena.cells[block], arena.ranks.shape[1]
    best, chosen = zeros() + _LARGEST_RANK, zeros()
    for offset in range(count):
        at, total = first + offset * LANES, zeros()
        for slot in range(candidate.size):
            total = total + load(arena.ranks, aspects[slot] * width + at, LANES)
        chosen, best = where(total < best, offset, chosen), minimum(total, best)
    store(matches.offsets, block * LANES, resized(chosen, np.int32))
    for slot in range(candidate.size):
        keys, at = zeros() + FAR, aspects[slot] * width + first
        for offset in range(count):
            keys = where(chosen == offset, load(arena.keys, at + offset * LANES, LANES), keys)
        store(matches.keys[slot], block * LANES, keys)


@inline
def _align_each(arena: Arena, candidate: Candidate, matches: Matches, block: int, count: int) -> None:
    windows, first = matches.windows, arena.cells[block]
    for lane in range(LANES):
        valid = 0
        while valid < count and not np.isnan(arena.sums[candidate.aspects[0], first + valid * LANES + lane]):
            for slot in range(candidate.size):
                windows.sums[slot, valid] = arena.sums[candidate.aspects[slot], first + valid * LANES + lane]
            valid += 1
        offset = matches.offsets[block * LANES + lane] = best_offset(windows, candidate.size, valid)
        for slot in range(candidate.size):
            matches.distances[slot, lane] = arena.sums[candidate.aspects[slot], first + offset * LANES + lane]
    for slot in range(candidate.size):
        store(matches.keys[slot], block * LANES, keys_of(load(matches.distances[slot], 0, LANES)))
