"""What a search looks at. The bounded search is the exact one on a sample of everything."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.arena import Problem, Stretches


@dataclass(frozen=True)
class Plan:
    """The lengths and the sizes of aspect sets to try, and how much is drawn; ``None`` takes all.

    Attributes
    ----------
    sets, positives, negatives : int, optional
        How many aspect sets, tracks of the class and other tracks each block of the search draws.
    stretch : int, optional
        How many consecutive points of a drawn track are read.
    starts : int, optional
        At how many evenly spread points windows begin.
    """

    lengths: tuple[int, ...]
    max_aspects: int
    sets: int | None = None
    positives: int | None = None
    negatives: int | None = None
    stretch: int | None = None
    starts: int | None = None
    seed: int | None = None

    @property
    def exact(self) -> bool:
        return self.seed is None

    def first_points(self, problem: Problem) -> NDArray[np.int64]:
        """The points at which windows begin, by class. A class of one track can have no movelet."""
        tracks = np.flatnonzero((problem.sizes[problem.classes] > 1) & (problem.lengths >= self.lengths[0]))
        tracks = tracks[np.argsort(problem.classes[tracks], kind="stable")]
        ends = np.cumsum(problem.lengths[tracks] - self.lengths[0] + 1)
        total = int(ends.max(initial=0))
        numbers = np.linspace(0, total, min(total, self.starts or total), endpoint=False).astype(np.int64)
        owners = np.searchsorted(ends, numbers, side="right")
        return problem.offsets[tracks[owners] + 1] - self.lengths[0] + 1 - (ends[owners] - numbers)

    def targets(
        self, problem: Problem, code: int, random: np.random.Generator
    ) -> tuple[Stretches, Stretches]:
        """The positives and the negatives of a class."""
        own = problem.classes[problem.by_length] == code
        return (
            self._drawn(problem, problem.by_length[own], self.positives, random),
            self._drawn(problem, problem.by_length[~own], self.negatives, random),
        )

    def _drawn(
        self, problem: Problem, tracks: Any, most: int | None, random: np.random.Generator
    ) -> Stretches:
        if most is not None and len(tracks) > most:
            tracks = tracks[np.sort(random.choice(len(tracks), most, replace=False))]
        firsts, lengths = problem.offsets[tracks], problem.lengths[tracks]
        if self.stretch is None:
            return Stretches(firsts, lengths)
        spare = np.maximum(lengths - self.stretch, 0)
        return Stretches(firsts + random.integers(spare + 1), lengths - spare)

    def set_counts(self, aspects: int) -> list[int]:
        """How many sets of each size are tried. A limited number is shared evenly among the sizes."""
        counts = [math.comb(aspects, size) for size in range(1, self.max_aspects + 1)]
        if self.sets is None or sum(counts) <= self.sets:
            return counts
        return [min(count, max(1, self.sets // len(counts))) for count in counts]

    def aspect_sets(self, aspects: int, random: np.random.Generator) -> NDArray[np.int64]:
        """One row a set, filled up with -1, in the order that settles ties."""
        parts = []
        for size, count in enumerate(self.set_counts(aspects), start=1):
            if count == math.comb(aspects, size):
                sets = _all_sets(aspects, size)
            else:
                sets = np.unique(np.sort(random.random((count, aspects)).argsort()[:, :size]), axis=0)
            parts.append(np.full((len(sets), self.max_aspects), -1))
            parts[-1][:, :size] = sets[np.lexsort(sets.T)]
        return np.concatenate(parts)


@lru_cache(maxsize=32)
def _all_sets(aspects: int, size: int) -> NDArray[np.int64]:
    return np.array([*combinations(range(aspects), size)])
