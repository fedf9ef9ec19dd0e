"""What a search looks at, and the work that this takes.

Work is counted from sizes alone and never timed, so a plan is the same on every machine. Its unit is about
one second of a fast processor core.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import largest_steps
from wayprint.movelets.points import Points


class Problem:
    """Labelled tracks as a search needs them."""

    def __init__(self, points: Points, offsets: NDArray[np.int64], codes: NDArray[np.int64]) -> None:
        self.points, self.offsets, self.codes = points, np.array(offsets), codes
        self.steps, self.lengths = largest_steps(points), np.diff(offsets)
        self.by_length = np.argsort(self.lengths, kind="stable")


@dataclass(frozen=True)
class Plan:
    """With its defaults, the exact search. The bounded one draws only so many sets, tracks and points."""

    lengths: tuple[int, ...]
    max_aspects: int
    sets: int | None = None
    positives: int | None = None
    negatives: int | None = None
    share: float = 1.0
    seed: int = 0

    def starts(self, problem: Problem) -> NDArray[np.int64]:
        """The points at which windows begin, by class. A class of one track can have no movelet."""
        codes = np.repeat(problem.codes, problem.lengths)
        points = np.flatnonzero(np.bincount(problem.codes)[codes] > 1)
        points = points[np.argsort(codes[points], kind="stable")]
        count = math.ceil(self.share * len(points))
        return points[np.linspace(0, len(points), count, endpoint=False).astype(np.int64)]

    def targets(self, problem: Problem, code: int, random: np.random.Generator) -> tuple[Any, Any]:
        own = problem.codes[problem.by_length] == code
        return (
            _drawn(problem.by_length[own], self.positives, random),
            _drawn(problem.by_length[~own], self.negatives, random),
        )

    def aspect_sets(self, problem: Problem, random: np.random.Generator) -> NDArray[np.int64]:
        count = len(problem.steps)
        sets = [s for size in range(1, self.max_aspects + 1) for s in combinations(range(count), size)]
        sets.sort(key=lambda aspects: (len(aspects), aspects[::-1]))
        return np.array([[*aspects] + [-1] * (self.max_aspects - len(aspects)) for aspects in sets])

    def seconds(self, problem: Problem, starts: Any) -> NDArray[np.float64]:
        return np.full(len(starts), 1e-8 * problem.offsets[-1])


def _drawn(tracks: Any, most: int | None, random: np.random.Generator) -> Any:
    if most is None or len(tracks) <= most:
        return tracks
    return tracks[((np.arange(most) + random.random(most)) * (len(tracks) / most)).astype(np.int64)]


def make_plan(problem, search, min_length, max_length, max_aspects, budget, seed):
    longest = max(min_length, min(max_length, int(problem.lengths.max())))
    return Plan(tuple(range(min_length, longest + 1)), min(max_aspects or 99, len(problem.steps)))
