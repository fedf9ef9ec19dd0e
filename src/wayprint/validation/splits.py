"""Stratified splits that never divide a unit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wayprint.runtime.errors import InputError, check_count, check_number
from wayprint.runtime.kernels import kernel
from wayprint.trajectories import Trajectories
from wayprint.validation.units import units

Split = tuple[NDArray[np.int64], NDArray[np.int64]]

_UNSPLITTABLE = (
    "The tracks cannot be split into a training and a test part: there are too few, or groups and identical "
    "tracks tie them all together. Add tracks, or use --keep-together duplicates or none."
)
_RANDOM_TIME_BLOCKS = 10


def folds(
    tracks: Trajectories,
    codes: NDArray[np.int64],
    n_folds: int = 5,
    seed: Any = 0,
    keep_together: str = "groups",
) -> list[Split]:
    """``(train, test)`` positions that test every track once. With too few units there are fewer folds."""
    n_folds = min(check_count("folds", n_folds, least=2), len(tracks))
    unit = units(tracks, codes, keep_together, time_blocks=n_folds)
    if unit.max() == 0:
        raise InputError(_UNSPLITTABLE)
    sizes = np.bincount(unit)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]  # large units first, so small ones can even out
    return splits_by_value(_deal(order, *_class_counts(unit, codes), n_folds)[unit])


def random_splits(
    tracks: Trajectories,
    codes: NDArray[np.int64],
    n_splits: int = 10,
    test_size: float = 0.3,
    seed: Any = 0,
    keep_together: str = "groups",
) -> list[Split]:
    """Independent splits, each testing ``ceil(test_size * size)`` of every class, or as near as it can."""
    check_count("splits", n_splits)
    if check_number("test_size", test_size) >= 1:
        raise InputError(f"test_size is the share of tracks to test, between 0 and 1; got {test_size!r}.")
    unit = units(tracks, codes, keep_together, _RANDOM_TIME_BLOCKS)
    counts = _class_counts(unit, codes)
    wanted = np.ceil(np.round(test_size * np.bincount(codes), 9))
    random, splits = np.random.default_rng(seed), []
    for _ in range(n_splits):
        tested = _draw(random.permutation(unit.max() + 1), *counts, wanted)[unit]
        if not tested.any():
            raise InputError(_UNSPLITTABLE)
        splits.append((np.flatnonzero(~tested), np.flatnonzero(tested)))
    return splits


def splits_by_value(fold: NDArray[Any]) -> list[Split]:
    """One split for each distinct value, which tests the tracks that have it."""
    return [(np.flatnonzero(fold != value), np.flatnonzero(fold == value)) for value in np.unique(fold)]


def _class_counts(unit: NDArray[np.int64], codes: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
    """Each unit's classes and their counts as compressed rows, then the size of each class."""
    table = csr_array((np.ones(len(unit)), (unit, codes)))
    return table.indptr.astype(np.int64), table.indices.astype(np.int64), table.data, table.sum(axis=0)


@kernel
def _deal(order: Any, rows: Any, classes: Any, counts: Any, totals: Any, n_folds: int) -> Any:
    """Give each unit to the fold that holds least of its classes, and on a tie to the smallest."""
    fold_of = np.empty(len(order), np.int64)
    held, sizes = np.zeros((n_folds, len(totals))), np.zeros(n_folds)
    for unit in order:
        best, least = 0, np.inf
        for fold in range(n_folds):
            overlap = 0.0
            for k in range(rows[unit], rows[unit + 1]):
                overlap += held[fold, classes[k]] * counts[k] / totals[classes[k]] ** 2
            if overlap < least or (overlap == least and sizes[fold] < sizes[best]):
                best, least = fold, overlap
        fold_of[unit] = best
        for k in range(rows[unit], rows[unit + 1]):
            held[best, classes[k]] += counts[k]
            sizes[best] += counts[k]
    return fold_of


@kernel
def _draw(order: Any, rows: Any, classes: Any, counts: Any, totals: Any, wanted: Any) -> Any:
    """Test each unit that brings the test part nearer to its size, and leaves its classes in training."""
    tested, held = np.zeros(len(order), np.bool_), np.zeros(len(totals))
    for unit in order:
        change, untested = 0.0, True
        for k in range(rows[unit], rows[unit + 1]):
            c = classes[k]
            if held[c] + counts[k] == totals[c]:
                change = np.nan
            change += counts[k] * (counts[k] + 2 * (held[c] - wanted[c])) / totals[c]
            untested &= held[c] == 0
        if change < 0 or (untested and change >= 0):
            tested[unit] = True
            for k in range(rows[unit], rows[unit + 1]):
                held[classes[k]] += counts[k]
    return tested
