"""A candidate of one aspect. It needs no ranks, and its split is the nearest negative's distance."""

from typing import Any

import numpy as np

from wayprint.movelets.arena import Arena
from wayprint.movelets.bound import quality
from wayprint.movelets.lanes import LANES
from wayprint.movelets.points import SLACK, Points, maybe_within, window_sums
from wayprint.movelets.ranking import Candidate
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, count_lanes, full, load, minimum, smallest, sqrt, store


@inline
def score_single(
    source: Points, arena: Arena, candidate: Candidate, floor: float, distances: Any, split: Any
) -> tuple[int, int]:
    """Write the split, and count the positives and negatives that it covers, if that beats the floor.

    Nothing beyond the nearest negative so far matters, so one block of negatives goes before the positives.
    """
    own, blocks = (arena.positives + LANES - 1) // LANES, len(arena.cells) - 1
    nearest, covered, wrong, stale = np.inf, arena.positives, 0, True
    for turn in range(blocks):
        block = own if turn == 0 else turn - 1 if turn <= own else turn
        least = _least_sums(source, arena, candidate, block, nearest * SLACK + 1e-300)
        if block < own:
            store(distances, block * LANES, sqrt(least / float(candidate.length)))
        else:
            stale |= smallest(least) < nearest
            nearest, wrong = min(nearest, smallest(least)), wrong + count_lanes(bits(least == 0.0))
        if turn >= own and (stale or turn == blocks - 1):
            unopposed = turn == blocks - 1 and nearest == np.inf
            split[0], covered, stale = 0.0 if unopposed else np.sqrt(nearest / candidate.length), 0, False
            for at in range(0, own * LANES, LANES):
                distance = load(distances, at, LANES)
                covered += count_lanes(bits((distance < split[0]) | (distance == 0.0)))
        if quality(covered, wrong, arena.positives) <= floor:
            return 0, 0
    return covered, wrong


@inline
def _least_sums(source: Points, arena: Arena, candidate: Candidate, block: int, most: float) -> Any:
    """Each track's least sum, or ``most`` if that is less."""
    point, length, aspect = candidate.point, candidate.length, candidate.aspects[0]
    least, limit = full(most, LANES), full(most * SLACK, LANES)
    for at in range(arena.cells[block], arena.cells[block + 1] - (length - 1) * LANES, LANES):
        if maybe_within(source, aspect, point, length, arena.values, at, LANES, limit):
            least = minimum(window_sums(source, aspect, point, length, arena.values, at, LANES), least)
            limit = least * SLACK
    return least
