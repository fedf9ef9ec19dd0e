"""What every expert is given: the labels, and the splits on which it must prove itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wayprint import validation
from wayprint.trajectories import Trajectories

Rows = NDArray[np.int64]

_FEWEST_TESTED, _MOST_TESTED = 200, 12_000


@dataclass(frozen=True)
class Trial:
    """An expert returns scores for the ``tested`` tracks, each made without the ``fold`` of that track.

    A fold holds whole ``units``: groups and identical tracks. If there are too few to hold any out, the
    trial is not ``validated``, and has one split that learns from all tracks and tests all.
    """

    codes: NDArray[np.int64]
    n_classes: int
    units: NDArray[np.int64]
    fold: NDArray[np.int64]
    tested: Rows
    validated: bool

    @classmethod
    def of(
        cls, tracks: Trajectories, codes: NDArray[np.int64], n_folds: int, most_scores: int, seed: int
    ) -> Trial:
        n_classes, units = int(codes.max()) + 1, validation.units(tracks, codes, time_blocks=n_folds)
        random, fold, tested = np.random.default_rng(seed), np.zeros_like(codes), np.arange(0)
        folds = validation.folds(tracks, codes, n_folds, seed) if units.any() else []
        for number, (train, test) in enumerate(folds):
            fold[test] = number
            fair = test[np.isin(codes[test], codes[train])]  # a class that was not learned tells nothing
            tested = np.append(tested, random.permutation(fair))
        tested = tested[: np.clip(most_scores // n_classes, _FEWEST_TESTED, _MOST_TESTED)]
        if len(np.unique(codes[tested])) < 2:
            return cls(codes, n_classes, units, np.zeros_like(codes), np.arange(len(codes)), False)
        return cls(codes, n_classes, units, fold, tested, True)

    @property
    def truth(self) -> NDArray[np.int64]:
        return self.codes[self.tested]

    @cached_property
    def splits(self) -> list[validation.Split]:
        """For each fold with tested tracks, the tracks to learn from and those. They come in their order."""
        return self.splits_of(self.tested)

    def splits_of(self, rows: Rows) -> list[validation.Split]:
        return [
            (np.flatnonzero((self.fold != number) | (not self.validated)), rows[self.fold[rows] == number])
            for number in np.unique(self.fold[rows])
        ]


def favouring_small_classes(codes: NDArray[np.int64], count: int, seed: int) -> Rows:
    """A random choice of rows in which every class has one, room allowing, and small ones lose few."""
    keys = np.random.default_rng(seed).exponential(size=len(codes))
    order = np.argsort(keys)
    keys[order[np.unique(codes[order], return_index=True)[1]]] = 0
    return np.sort(np.argsort(keys * np.sqrt(np.bincount(codes))[codes], kind="stable")[:count])
