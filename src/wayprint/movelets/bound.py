"""Giving a candidate up after reading only some of the other classes' tracks.

To beat a given quality, a split must cover at least ``need`` positives. So it covers the *corner*: in each
aspect, the ``need``-th smallest of their distances. If it covers a certain positive, it also covers that
positive's *probe*, the larger of its distance and the corner, and every negative that lies nowhere above the
probe. Unless the probe has a zero entry, one such negative is too many: it would dominate the split.
Otherwise these negatives lower the quality. Either way positives are ruled out, which moves the corner out,
until fewer than ``need`` are left.

A negative with a zero entry is never dominated, so the split covers at least as many positives as it does.
That raises ``need``. All of this works on keys, and wherever keys leave a doubt, the candidate gains by it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import FAR, Arena
from wayprint.movelets.lanes import LANES, aligned, first_lane, padded
from wayprint.movelets.points import NOMINAL, Points
from wayprint.movelets.ranking import Candidate
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import (
    bits,
    count_lanes,
    full,
    largest,
    load,
    maximum,
    minimum,
    smallest,
    store,
    where,
)

# With more positives the bound costs more than it spares.
MOST_POSITIVES = 256
_BLOCKS_TO_RAISE_NEED = 2


class Probes(NamedTuple):
    """What is known of a candidate's positives.

    Attributes
    ----------
    alive, counts : (lanes,)
        Those still in play, and the negatives counted against each.
    corner, doubt : (aspects,)
        The doubt is 1 where equal keys need not mean equal sums.
    keys : (aspects, lanes)
        Each positive's probe, less the doubt.
    nearest, beyond : (lanes,)
        A probe's least key, and its most above the corner.
    """

    alive: NDArray[np.int64]
    counts: NDArray[np.int64]
    corner: NDArray[np.int16]
    doubt: NDArray[np.int16]
    keys: NDArray[np.int16]
    nearest: NDArray[np.int16]
    beyond: NDArray[np.int16]


def make_probes(arena: Arena) -> Probes:
    aspects, lanes = len(arena.small), padded(arena.positives)
    alive, counts = np.empty((2, lanes), np.int64)
    corner, doubt = np.empty((2, aspects), np.int16)
    keys, (nearest, beyond) = aligned(np.int16, aspects, lanes), aligned(np.int16, 2, lanes)
    return Probes(alive, counts, corner, doubt, keys, nearest, beyond)


@inline
def quality(covered: int, wrong: int, positives: int) -> float:
    """The F1 score, as one division so that equal scores tie."""
    return 2 * covered / (covered + wrong + positives) if covered > 1 else 0.0


@inline
def enlist(source: Points, arena: Arena, candidate: Candidate, keys: Any, probes: Probes) -> int:
    """List the positives that a split could cover: not those that differ in all of their nominal values."""
    alive = 0
    for at in range(0, arena.positives, LANES):
        near = load(keys, at, LANES) < FAR
        for slot in range(candidate.size):
            small, kind = arena.small[candidate.aspects[slot]], source.kinds[candidate.aspects[slot]]
            unlike = candidate.length if small and kind == NOMINAL else FAR
            near = near & (load(keys[slot], at, LANES) < unlike)
            probes.doubt[slot] = not small
        flags = np.int64(bits(near))
        while flags:
            probes.alive[alive] = at + first_lane(flags)
            alive, flags = alive + 1, flags & (flags - 1)
    return alive


@inline
def narrow(
    keys: Any,
    size: int,
    probes: Probes,
    positives: int,
    floor: float,
    alive: int,
    need: int,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """``alive`` and ``need`` once the negatives of the blocks ``start:stop`` are taken in."""
    own = (positives + LANES - 1) // LANES
    counted, fresh = start, True
    while alive >= need:
        if counted == own:
            _place_probes(keys, size, probes, alive, need, own)
        left = _eliminate(keys, size, probes, alive, positives, floor, counted, stop)
        if left == alive:
            sampled = min(start + _BLOCKS_TO_RAISE_NEED, stop) if fresh else start
            covered = _surely_covered(keys, size, probes, positives, start, sampled)
            if covered <= need:
                break
            need, fresh = covered, False
        alive, counted = left, own
    return alive, need


@inline
def _surely_covered(keys: Any, size: int, probes: Probes, positives: int, first: int, stop: int) -> int:
    """The most positives that a negative with a zero entry covers, among those past the corner."""
    most, width, nearest = full(np.int16(0), LANES), keys.shape[1], FAR
    for slot in range(size):
        nearest = min(nearest, probes.corner[slot])
    for at in range(first * LANES, 0 if nearest else stop * LANES, LANES):
        own = load(keys, at, LANES)
        zero, useful = own == 0, (own < FAR) & (own >= probes.corner[0])
        for slot in range(1, size):
            own = load(keys, slot * width + at, LANES)
            zero, useful = zero | (own == 0), useful & (own < FAR) & (own >= probes.corner[slot])
        covered = full(np.int16(0), LANES)
        for positive in range(positives if bits(zero & useful) else 0):
            covers = zero & useful
            for slot in range(size):
                # Sums with neighbouring keys may still round to one distance.
                key = keys[slot, positive] + probes.doubt[slot] if keys[slot, positive] else -1
                covers = covers & (load(keys, slot * width + at, LANES) > key)
            covered = where(covers, covered + 1, covered)
        most = maximum(covered, most)
    return largest(most)


@inline
def _place_probes(keys: Any, size: int, probes: Probes, alive: int, need: int, blocks: int) -> None:
    for slot in range(size):
        corner = full(np.int16(FAR), LANES)
        for at in range(0, blocks * LANES, LANES):
            own, below = load(keys[slot], at, LANES), full(np.int16(0), LANES)
            for place in range(alive):
                below = where(own >= keys[slot, probes.alive[place]], below + 1, below)
            corner = minimum(where(below >= need, own, FAR), corner)
        probes.corner[slot] = smallest(corner)
    for at in range(0, blocks * LANES, LANES):
        nearest, beyond = full(np.int16(FAR), LANES), full(np.int16(0), LANES)
        for slot in range(size):
            own = maximum(load(keys[slot], at, LANES), probes.corner[slot])
            probe = maximum(own - probes.doubt[slot], 0)
            nearest, beyond = minimum(probe, nearest), maximum(own - probes.corner[slot], beyond)
            store(probes.keys[slot], at, probe)
        store(probes.nearest, at, nearest)
        store(probes.beyond, at, beyond)
        store(probes.counts, at, full(0, LANES))


@inline
def _eliminate(
    keys: Any, size: int, probes: Probes, alive: int, positives: int, floor: float, first: int, stop: int
) -> int:
    """Count these blocks' negatives against each probe, and return how many positives are left."""
    width, third = keys.shape[1], min(2, size - 1)
    bearable = int(min(2 * alive / floor - alive - positives, 1e9)) + 1
    while floor and quality(alive, bearable, positives) <= floor:  # the most negatives that still beat it
        bearable -= 1
    left, at_corner = 0, -1
    for place in range(alive):
        positive = probes.alive[place]
        count = -1 if probes.beyond[positive] else at_corner  # the positives inside the corner have one probe
        if count < 0:
            count, probe = 0, probes.keys[:, positive]
            one, two, three = probe[0], probe[1], probe[third]
            for at in range(first * LANES, stop * LANES, LANES):
                below = (load(keys, at, LANES) <= one) & (load(keys, width + at, LANES) <= two)
                below = below & (load(keys, third * width + at, LANES) <= three)
                for slot in range(3, size):
                    below = below & (load(keys, slot * width + at, LANES) <= probe[slot])
                count += count_lanes(bits(below))
            at_corner = at_corner if probes.beyond[positive] else count
        count += probes.counts[place]
        if count <= (0 if probes.nearest[positive] else bearable):
            probes.alive[left], probes.counts[left] = positive, count
            left += 1
    return left
