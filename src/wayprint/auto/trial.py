"""What every expert is given: the labels, and the splits on which it must prove itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wayprint import validation
from wayprint.trajectories import Trajectories

# The most scores that an expert keeps for validation: tracks times classes.
_MOST_SCORES = 3_000_000
_MOST_TESTED = 12_000


@dataclass(frozen=True)
class Trial:
    """An expert returns scores for the ``tested`` tracks, each made without that track's unit.

    ``folds`` hold out every track once. ``splits`` are the same, cut down to the tested tracks.
    """

    codes: NDArray[np.int64]
    n_classes: int
    units: NDArray[np.int64]
    splits: list[validation.Split]
    folds: list[validation.Split]

    @classmethod
    def of(cls, tracks: Trajectories, codes: NDArray[np.int64], n_folds: int, seed: int) -> "Trial":
        n_classes, units = int(codes.max()) + 1, validation.units(tracks, codes, time_blocks=n_folds)
        room, splits = min(_MOST_TESTED, _MOST_SCORES // n_classes), []
        random = np.random.default_rng(seed)
        folds = validation.folds(tracks, codes, n_folds, seed) if units.any() else []
        for train, test in folds:
            test = test[np.isin(codes[test], codes[train])]  # a class that was not learned tells nothing
            test = np.sort(random.permutation(test)[:room])
            if len(test):
                splits.append((train, test))
                room -= len(test)
        if len({code for _, test in splits for code in codes[test].tolist()}) < 2:
            # Too few tracks to hold any out. The experts then count equally, and none is sure.
            splits = [(np.arange(len(codes)),) * 2]
        return cls(codes, n_classes, units, splits, folds)

    @cached_property
    def tested(self) -> NDArray[np.int64]:
        return np.concatenate([test for _, test in self.splits])

    @property
    def validated(self) -> bool:
        return len(self.splits[0][0]) < len(self.codes)


def favouring_small_classes(codes: NDArray[np.int64], count: int, seed: int) -> NDArray[np.int64]:
    """A random choice of rows in which every class has one, room allowing, and small ones lose few."""
    keys = np.random.default_rng(seed).exponential(size=len(codes))
    order = np.argsort(keys)
    keys[order[np.unique(codes[order], return_index=True)[1]]] = 0
    return np.sort(np.argsort(keys * np.sqrt(np.bincount(codes))[codes], kind="stable")[:count])
