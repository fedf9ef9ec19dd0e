"""The best aspect set of each window, wherever that could become a movelet.

A candidate is never selected unless it beats all that precede it and lie inside its window: either those are
selected, or what blocks them blocks it too. So lengths are taken in rising order, and each window has a
*floor*, the best quality inside it so far.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import Arena, Problem, Stretches
from wayprint.movelets.bound import MOST_POSITIVES, Probes, enlist, make_probes, narrow, quality
from wayprint.movelets.lanes import LANES
from wayprint.movelets.points import Points
from wayprint.movelets.ranking import Candidate, Matches, Ranks, align, make_room
from wayprint.movelets.single import score_single
from wayprint.movelets.split import find_split
from wayprint.runtime.kernels import inline, uncounted_kernel

_MOST_BLOCKS_A_ROUND = 8


class Sets(NamedTuple):
    """Aspect sets, as rows filled up with -1, and for each a quality that it is known not to exceed."""

    aspects: NDArray[np.int64]
    sizes: NDArray[np.int64]
    ceilings: NDArray[np.float64]


def finding_type(aspects: int) -> np.dtype[Any]:
    """A scored window. ``thresholds`` is NaN for the aspects that it does not use."""
    scores = [(name, np.float64) for name in ("quality", "own", "others")]
    return np.dtype(
        [("point", np.int64), ("length", np.int64), *scores, ("thresholds", np.float64, (aspects,))]
    )


def scan(
    problem: Problem, own: Stretches, others: Stretches, starts: Any, lengths: Any, aspects: Any
) -> NDArray[Any]:
    """Score the windows that begin at these points, against these tracks. Starts and lengths ascend."""
    arena, sets = problem.arena(own, others), Sets(aspects, (aspects >= 0).sum(axis=1), np.ones(len(aspects)))
    work = *make_room(arena, problem.shelf), make_probes(arena), np.empty(problem.aspects)
    room = problem.room(starts)
    places = np.minimum(np.diff(starts, prepend=starts[0]), lengths[-1]).cumsum()  # without the long gaps
    inside, findings = np.zeros(places[-1] + 1), []
    for length in range(1, min(lengths[-1], room.max()) + 1):
        inside[:-1] = np.maximum(inside[:-1], inside[1:])
        if length not in lengths:
            continue
        windows = np.flatnonzero(room >= length)
        windows = windows[problem.alike_together(starts[windows], length)]
        floors, counts = inside[places[windows]], np.zeros((len(windows), 2), np.int64)
        splits = np.empty((len(windows), problem.aspects))
        _scan(problem.points, arena, *work, sets, starts[windows], length, floors, counts, splits)
        inside[places[windows]], won = floors, counts[:, 0] > 0
        found = np.empty(won.sum(), finding_type(problem.aspects))
        found["point"], found["length"], found["quality"] = starts[windows[won]], length, floors[won]
        found["own"], found["others"] = (counts[won] / (len(own.firsts), len(others.firsts))).T
        found["thresholds"] = splits[won]
        findings.append(found)
    return np.concatenate([np.empty(0, finding_type(problem.aspects)), *findings])


@uncounted_kernel
def _scan(
    source: Points,
    arena: Arena,
    ranks: Ranks,
    matches: Matches,
    probes: Probes,
    split: Any,
    sets: Sets,
    points: Any,
    length: int,
    floors: Any,
    counts: Any,
    splits: Any,
) -> None:
    """Where a set beats a window's floor, raise that, and write the tracks covered and the split."""
    positives, blocks = arena.positives, len(arena.cells) - 1
    own = (positives + LANES - 1) // LANES
    for window in range(len(points)):
        point, floor = points[window], floors[window]
        _forget(source, point, points[window - 1] if window else -1, length, ranks, sets)
        for number in range(len(sets.sizes)):
            if sets.ceilings[number] <= floor:
                continue
            size = sets.sizes[number]
            candidate, covered, wrong = Candidate(point, length, sets.aspects[number], size), 0, 0
            if size == 1:
                covered, wrong = score_single(source, arena, candidate, floor, matches.distances, split)
            else:
                need = max(2, int(floor * positives / (2 - floor)))
                while quality(need, 0, positives) <= floor:
                    need += 1
                # Align the positives, then more and more of the negatives, while there is hope.
                alive, start, stop = positives, 0, blocks if positives > MOST_POSITIVES else own
                while start < blocks and alive >= need:
                    for block in range(start, stop):
                        align(source, arena, candidate, ranks, matches, block)
                    if start == 0:
                        alive = enlist(source, arena, candidate, matches.keys, probes)
                    else:
                        alive, need = narrow(
                            matches.keys, size, probes, positives, floor, alive, need, start, stop
                        )
                    start, stop = stop, min(blocks, stop + min(1 + (stop - own) // 2, _MOST_BLOCKS_A_ROUND))
                if alive >= need:
                    covered, wrong = find_split(source, arena, candidate, matches, need, split)
            if quality(covered, wrong, positives) > floor:
                floor = quality(covered, wrong, positives)
                counts[window, 0], counts[window, 1] = covered, wrong
                for aspect in range(splits.shape[1]):
                    splits[window, aspect] = np.nan
                for slot in range(size):
                    splits[window, candidate.aspects[slot]] = split[slot]
            sets.ceilings[number] = floor
        floors[window] = floor


@inline
def _forget(source: Points, point: int, previous: int, length: int, ranks: Ranks, sets: Sets) -> None:
    """Ranks and ceilings carry over from the previous window, for the aspects in which it was the same."""
    for aspect in range(len(source.kinds)):
        same = previous >= 0
        for row in range(source.rows[aspect], source.rows[aspect + 1]):
            for step in range(length):
                same = same and source.values[row, point + step] == source.values[row, previous + step]
        if same:
            continue
        for block in range(ranks.ready.shape[1]):
            ranks.ready[aspect, block] = False
        for number in range(len(sets.sizes)):
            for slot in range(sets.sizes[number]):
                if sets.aspects[number, slot] == aspect:
                    sets.ceilings[number] = 1.0
