"""The best aspect set of each window, wherever that could become a movelet."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import Arena
from wayprint.movelets.bound import Probes, make_probes, promising, quality
from wayprint.movelets.points import Points
from wayprint.movelets.ranking import Candidate, Matches, make_matches
from wayprint.movelets.split import find_split
from wayprint.runtime.kernels import uncounted_kernel


def finding_type(aspects: int) -> np.dtype[Any]:
    """A scored window. ``thresholds`` is NaN for the aspects that it does not use."""
    return np.dtype(
        [
            ("point", np.int64),
            ("length", np.int64),
            ("quality", np.float64),
            ("own", np.float64),
            ("others", np.float64),
            ("thresholds", np.float64, (aspects,)),
        ]
    )


def scan(
    source: Points, arena: Arena, negatives: int, points: Any, room: Any, lengths: Any, sets: Any
) -> NDArray[Any]:
    """Score the windows that start at these points, each of which has ``room`` points to its track's end.

    Points and lengths ascend. ``sets`` has a row of aspects for each set, filled up with -1.
    """
    capacity, aspects = int(np.searchsorted(lengths, room, side="right").sum()), len(source.kinds)
    windows, thresholds = np.empty((capacity, 4), np.int64), np.full((capacity, aspects), np.nan)
    work = make_matches(arena), make_probes(arena), np.zeros(lengths[-1] + 1), np.empty(aspects)
    count = _scan(source, arena, *work, points, room, lengths, sets, windows, thresholds)
    found = np.empty(count, finding_type(aspects))
    found["point"], found["length"], covered, wrong = windows[:count].T
    found["quality"], found["thresholds"] = (
        2 * covered / (covered + wrong + arena.positives),
        thresholds[:count],
    )
    found["own"], found["others"] = covered / arena.positives, wrong / negatives
    return found


@uncounted_kernel
def _scan(
    source: Points,
    arena: Arena,
    matches: Matches,
    probes: Probes,
    floors: Any,
    split: Any,
    points: Any,
    room: Any,
    lengths: Any,
    sets: Any,
    windows: Any,
    thresholds: Any,
) -> int:
    """A candidate is never selected unless it beats all that lie inside its window and precede it.

    Either those are selected, or what blocks them blocks it too. Going backwards through the points and
    upwards through the lengths, ``floors[length]`` is the best quality inside the window so far.
    """
    count = 0
    for place in range(len(points) - 1, -1, -1):
        point, floor = points[place], 0.0
        gap = points[place + 1] - point if place + 1 < len(points) else len(floors)
        for length in range(len(floors) - 1, 0, -1):
            floors[length] = floors[length - gap] if length > gap else 0.0
        for aspect in range(len(arena.summed)):
            for block in range(arena.summed.shape[1]):
                arena.summed[aspect, block] = arena.ranked[aspect, block] = 0
        for length in lengths:
            if length > room[place]:
                break
            floor, found = max(floor, floors[length]), False
            for number in range(len(sets)):
                if floor == 1:
                    break
                aspects, size = sets[number], 1
                while size < len(aspects) and aspects[size] >= 0:
                    size += 1
                candidate = Candidate(point, length, aspects, size)
                need = promising(source, arena, candidate, matches, probes, floor)
                if need == 0:
                    continue
                covered, wrong = find_split(arena, candidate, matches, need, split)
                if quality(covered, wrong, arena.positives) > floor:
                    floor, found = quality(covered, wrong, arena.positives), True
                    windows[count, 0], windows[count, 1] = point, length
                    windows[count, 2], windows[count, 3] = covered, wrong
                    for aspect in range(thresholds.shape[1]):
                        thresholds[count, aspect] = np.nan
                    for slot in range(size):
                        thresholds[count, aspects[slot]] = split[slot]
            count += found
            for longer in range(length, len(floors)):
                floors[longer] = max(floors[longer], floor)
    return count
