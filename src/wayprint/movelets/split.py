"""A candidate's split point, in 64-bit floats."""

from typing import Any

import numpy as np

from wayprint.movelets.arena import FAR, Arena
from wayprint.movelets.lanes import LANES, converted, first_lane, gather
from wayprint.movelets.points import Points, window_sums
from wayprint.movelets.ranking import Candidate, Matches
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, count_lanes, full, largest, load, maximum, sqrt, store, where


@inline
def find_split(
    source: Points, arena: Arena, candidate: Candidate, matches: Matches, need: int, split: Any
) -> tuple[int, int]:
    """Write the split of an aligned candidate, and return how many positives and negatives it covers.

    A split that covers fewer than ``need`` positives is of no use, and gives ``(0, 0)``.
    """
    distances, size, scores = matches.distances, candidate.size, matches.offsets
    first, stop = (arena.positives + LANES - 1) // LANES * LANES, len(scores)
    _measure(source, arena, candidate, matches)
    if _count_covered(distances, size, arena.positives, first, scores):
        chosen = _best_undominated(distances, size, first, need, scores)
        if chosen < 0:
            return 0, 0
        for slot in range(size):
            split[slot] = distances[slot, chosen]
    else:
        for slot in range(size):
            split[slot] = 0.0
    covered = wrong = 0
    for at in range(0, stop, LANES):
        inside = load(distances, at, LANES) < np.inf
        for slot in range(size):
            own = load(distances[slot], at, LANES)
            inside = inside & ((own < split[slot]) | (own == 0.0))
        if at < first:
            covered += count_lanes(bits(inside))
        else:
            wrong += count_lanes(bits(inside))
    return covered, wrong


@inline
def _measure(source: Points, arena: Arena, candidate: Candidate, matches: Matches) -> None:
    """The distance vectors. One with an infinite entry becomes infinite throughout."""
    point, length, aspects, size = candidate
    for block in range(len(arena.cells) - 1):
        at = block * LANES
        finite = load(matches.keys, at, LANES) < FAR
        for slot in range(1, size):
            finite = finite & (load(matches.keys[slot], at, LANES) < FAR)
        for slot in range(size):
            aspect, sums = aspects[slot], converted(load(matches.keys[slot], at, LANES), np.float64)
            if bits(finite) and not arena.small[aspect]:
                offsets = load(matches.offsets, at, LANES)
                for row in range(source.rows[aspect], source.rows[aspect + 1]):
                    for step in range(length):
                        values = gather(arena.values[row], arena.cells[block] + step * LANES, offsets)
                        store(matches.scratch[row], step * LANES, values)
                sums = window_sums(source, aspect, point, length, matches.scratch, 0, LANES)
            store(matches.distances[slot], at, where(finite, sqrt(sums / float(length)), np.inf))


@inline
def _count_covered(distances: Any, size: int, positives: int, first: int, scores: Any) -> bool:
    """Score each negative by the positives that it covers, and tell whether any negative is finite."""
    width, found = distances.shape[1], False
    for at in range(first, width, LANES):
        finite, covered = load(distances, at, LANES) < np.inf, full(np.int32(0), LANES)
        found |= bits(finite) != 0
        for positive in range(positives):
            covers = finite
            for slot in range(size):
                own = distances[slot, positive]
                covers = covers & (load(distances, slot * width + at, LANES) > (own if own else -1.0))
            covered = where(covers, covered + 1, covered)
        store(scores, at, covered)
    return found


@inline
def _best_undominated(distances: Any, size: int, first: int, need: int, scores: Any) -> int:
    """The first negative in order, of those with the top score that no other is below in every entry."""
    width = distances.shape[1]
    while True:
        highest = full(np.int32(0), LANES)
        for at in range(first, width, LANES):
            highest = maximum(load(scores, at, LANES), highest)
        top, chosen = largest(highest), -1
        if top < need:
            return -1
        for at in range(first, width, LANES):
            flags = np.int64(bits(load(scores, at, LANES) == top))
            while flags:
                other, flags = at + first_lane(flags), flags & (flags - 1)
                if chosen < 0 or _precedes(distances, size, other, chosen):
                    chosen = other
        lowest, at = chosen, first
        while at < width:  # descend to a negative that nothing dominates, which rules out the most
            below = load(distances, at, LANES) < distances[0, lowest]
            for slot in range(1, size):
                below = below & (load(distances, slot * width + at, LANES) < distances[slot, lowest])
            if bits(below):
                lowest = at + first_lane(bits(below))
            else:
                at += LANES
        if lowest == chosen:
            return chosen
        need = max(need, scores[lowest])
        for at in range(first, width, LANES):
            score = load(scores, at, LANES)
            above = score >= need
            if bits(above):
                for slot in range(size):
                    above = above & (load(distances, slot * width + at, LANES) > distances[slot, lowest])
                store(scores, at, where(above, 0, score))


@inline
def _precedes(distances: Any, size: int, one: int, other: int) -> bool:
    """The order of the definition: the first entry ascending, the second descending, and so on."""
    for slot in range(size):
        if distances[slot, one] != distances[slot, other]:
            return (distances[slot, one] < distances[slot, other]) == (slot % 2 == 0)
    return False
