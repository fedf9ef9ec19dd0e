"""Giving a candidate up after reading only some of the other classes' tracks.

To beat a given quality, a split must cover at least ``need`` positives. In each aspect it then reaches past
the ``need``-th smallest of their distances, the *reach*. If it covers a certain positive, it also covers that
positive's *probe*, the larger of its distance and the reach, and every negative that lies nowhere above the
probe. Unless the probe has a zero entry, one such negative is too many: it would dominate the split.
Otherwise these negatives lower the quality. Either way positives are ruled out, which moves the reach out,
until fewer than ``need`` are left.

A negative with a zero entry is never dominated, so the split covers at least as many positives as it does.
That raises ``need``. All of this works on keys, and wherever keys leave a doubt, the candidate gains by it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import FAR, Arena, exact_keys, keys_of, zeros
from wayprint.movelets.lanes import LANES, count_lanes, first_lane
from wayprint.movelets.points import NOMINAL, Points
from wayprint.movelets.ranking import Candidate, Matches, align
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import bits, full, largest, load, minimum, smallest, where

# With more positives the bound costs more than it spares.
MOST_POSITIVES = 256
_MOST_BLOCKS_A_ROUND = 8


class Probes(NamedTuple):
    """The positives still in play and the negatives counted against each; then one entry an aspect."""

    alive: NDArray[np.int64]
    counts: NDArray[np.int64]
    reach: NDArray[np.int16]
    probe: NDArray[np.int16]
    doubt: NDArray[np.int16]


def make_probes(arena: Arena) -> Probes:
    return Probes(*np.empty((2, arena.positives), np.int64), *np.empty((3, len(arena.steps)), np.int16))


@inline
def quality(covered: int, wrong: int, positives: int) -> float:
    """The F1 score, as one division so that equal scores tie."""
    return 2 * covered / (covered + wrong + positives) if covered > 1 else 0.0


@uncounted_kernel
def promising(
    source: Points, arena: Arena, candidate: Candidate, matches: Matches, probes: Probes, floor: float
) -> int:
    """How many positives the split must cover to beat the floor, or 0 if it cannot.

    Unless it is 0, the candidate has been aligned with all tracks.
    """
    positives, blocks = arena.positives, len(arena.cells) - 1
    need = max(2, int(floor * positives / (2 - floor)))
    while quality(need, 0, positives) <= floor:
        need += 1
    first = (positives + LANES - 1) // LANES
    start, read = 0, (blocks if positives > MOST_POSITIVES else first)
    alive, counted, changed = positives, first, True
    while True:
        align(source, arena, candidate, matches, start, read)
        if start == 0:
            if positives > MOST_POSITIVES:
                return need
            alive = _enlist(source, arena, candidate, matches.keys, probes)
        else:
            covered = _surely_covered(matches.keys, candidate.size, probes, positives, start, read)
            need, changed = max(need, covered), changed or covered > need
        while (alive >= need and counted < read) or (alive >= need and changed and read > first):
            if changed:
                _measure_reach(matches.keys, candidate.size, probes, alive, need, first)
                counted = first
            left = _eliminate(matches.keys, candidate.size, probes, alive, positives, floor, counted, read)
            alive, counted, changed = left, read, left < alive
        if alive < need:
            return 0
        if read == blocks:
            return need
        start, read = read, min(blocks, read + min(1 + (read - first) // 2, _MOST_BLOCKS_A_ROUND))


@inline
def _enlist(source: Points, arena: Arena, candidate: Candidate, keys: Any, probes: Probes) -> int:
    """List the positives that a split could cover: not those that differ in all of their nominal values."""
    unlike = smallest(keys_of(full(float(candidate.length), LANES)))
    for slot in range(candidate.size):
        aspect = candidate.aspects[slot]
        exact = exact_keys(arena, aspect, candidate.length)
        probes.doubt[slot] = 0 if exact else 1
        probes.probe[slot] = unlike if exact and source.kinds[aspect] == NOMINAL else FAR
    alive = 0
    for at in range(0, arena.positives, LANES):
        near = load(keys, at, LANES) < probes.probe[0]
        for slot in range(1, candidate.size):
            near = near & (load(keys[slot], at, LANES) < probes.probe[slot])
        flags = np.int64(bits(near))
        while flags:
            probes.alive[alive] = at + first_lane(flags)
            alive, flags = alive + 1, flags & (flags - 1)
    return alive


@inline
def _surely_covered(keys: Any, size: int, probes: Probes, positives: int, first: int, stop: int) -> int:
    """The most positives that any negative with a zero entry in these blocks covers."""
    most, width = zeros(), keys.shape[1]
    for at in range(first * LANES, stop * LANES, LANES):
        zero, finite = load(keys, at, LANES) == 0, load(keys, at, LANES) < FAR
        for slot in range(1, size):
            own = load(keys, slot * width + at, LANES)
            zero, finite = zero | (own == 0), finite & (own < FAR)
        if not bits(zero & finite):
            continue
        covered = zeros()
        for positive in range(positives):
            covers = zero & finite
            for slot in range(size):
                key = keys[slot, positive]
                # Sums with neighbouring keys may still round to one distance.
                covers = covers & (
                    load(keys, slot * width + at, LANES) > (key + probes.doubt[slot] if key else -1)
                )
            covered = where(covers, covered + 1, covered)
        most = where(covered > most, covered, most)
    return largest(most)


@inline
def _measure_reach(keys: Any, size: int, probes: Probes, alive: int, need: int, blocks: int) -> None:
    for slot in range(size):
        reach = zeros() + FAR
        for at in range(0, blocks * LANES, LANES):
            own, below = load(keys[slot], at, LANES), zeros()
            for place in range(alive):
                below = where(own >= keys[slot, probes.alive[place]], below + 1, below)
            reach = minimum(where(below >= need, own, FAR), reach)
        probes.reach[slot] = smallest(reach)
    for place in range(alive):
        probes.counts[place] = 0


@inline
def _eliminate(
    keys: Any, size: int, probes: Probes, alive: int, positives: int, floor: float, first: int, stop: int
) -> int:
    """Count these blocks' negatives against each probe, and return how many positives are left."""
    probe, width, left = probes.probe, keys.shape[1], 0
    for place in range(alive):
        positive, count, has_zero = probes.alive[place], probes.counts[place], False
        for slot in range(size):
            probe[slot] = max(max(keys[slot, positive], probes.reach[slot]) - probes.doubt[slot], 0)
            has_zero |= probe[slot] == 0
        for at in range(first * LANES, stop * LANES, LANES):
            below = load(keys, at, LANES) <= probe[0]
            for slot in range(1, size):
                below = below & (load(keys, slot * width + at, LANES) <= probe[slot])
            count += count_lanes(bits(below))
        probes.alive[left], probes.counts[left] = positive, count
        left += (has_zero or count == 0) and quality(alive, count, positives) > floor
    return left
