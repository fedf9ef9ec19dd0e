"""The four ways of splitting, and what each one leaks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint import validation
from wayprint.runtime.errors import InputError, Notice, check_choice, counted, listed
from wayprint.trajectories import Trajectories, as_trajectories, concatenate
from wayprint.trajectories.arrays import as_text
from wayprint.trajectories.estimators import encode_labels
from wayprint.validation.splits import splits_by_value
from wayprint.validation.units import group_numbers, number_in_order


@dataclass(frozen=True)
class Protocol:
    """The labelled tracks, their classes, and the splits that every method is scored on."""

    tracks: Trajectories
    classes: NDArray[Any]
    codes: NDArray[np.int64]
    splits: list[validation.Split]
    units: NDArray[np.int64]
    description: str
    warnings: list[Notice]


def make_protocol(
    tracks: Trajectories,
    *,
    folds: int | None,
    splits: int | None,
    test_size: float | None,
    fold_column: str | None,
    test: Any,
    keep_together: str,
    seed: int,
) -> Protocol:
    check_choice("keep_together", keep_together, validation.KEEP_TOGETHER)
    random = splits is not None or test_size is not None
    if (folds is not None) + random + (fold_column is not None) + (test is not None) > 1:
        raise InputError("Choose one way of splitting: --folds, --splits, --fold-column or --test.")
    n_training = int(tracks.labelled.sum())
    if test is not None:
        test = as_trajectories(test)
        if not n_training or not test.labelled.any():
            part = "test" if n_training else "training"
            raise InputError(f"No {part} track has a label. Name their column with --label, or use --labels.")
        tracks = concatenate([tracks, test])
    tracks, classes, codes = encode_labels(tracks)

    if test is not None:
        parts = [(np.arange(n_training), np.arange(n_training, len(tracks)))]
        description = f"the given test set of {counted(len(tracks) - n_training, 'track')}"
    elif fold_column is not None:
        parts = splits_by_value(_fold_values(tracks, fold_column))
        description = f"the {len(parts)} folds of the column {fold_column!r}"
    elif random:
        share = 0.3 if test_size is None else test_size
        parts = validation.random_splits(
            tracks, codes, 1 if splits is None else splits, share, seed, keep_together
        )
        description = f"{counted(len(parts), 'random split')} with {share:.0%} for testing"
    else:
        parts = validation.folds(tracks, codes, 5 if folds is None else folds, seed, keep_together)
        description = f"{len(parts)} stratified folds"

    if test is not None or fold_column is not None:
        warnings = _leaks(tracks, parts)
    else:
        warnings = _time_blocks(tracks, classes, codes) if keep_together == "groups" else []
        if keep_together == "groups" and any(tracks.groups):
            description += ", groups kept together"
        elif keep_together == "none":
            description += ", nothing kept together"
    units = validation.units(tracks, codes, keep_together)
    if keep_together != "groups":  # the test is of known groups, so a method's own validation should be too
        tracks = tracks.replace(groups=np.full(len(tracks), None))
    return Protocol(tracks, classes, codes, parts, units, description, warnings)


def _fold_values(tracks: Trajectories, column: str) -> NDArray[Any]:
    read_as_fold = tracks.recipe.options.get("fold_column") or column
    name = "fold" if column not in tracks.columns and read_as_fold.lower() == column.lower() else column
    if name not in tracks.columns:
        raise InputError(f"The tracks have no fold column {column!r}. Read them with fold_column={column!r}.")
    values = as_text(tracks.columns[name])
    if (blank := np.equal(values, np.array(None))).any():
        raise InputError(f"Track {tracks.ids[blank.argmax()]!r} has no value in {column!r}. Give it a fold.")
    if len(set(values)) < 2:
        raise InputError(f"The column {column!r} has the single value {values[0]!r}. Folds need two or more.")
    return values


def crossing(numbers: NDArray[np.int64], splits: list[validation.Split]) -> NDArray[np.bool_]:
    """Which tracks are ever tested while a track of the same number is in training."""
    crossed = np.zeros(len(numbers), dtype=bool)
    for train, test in splits:
        crossed[test] |= np.isin(numbers[test], numbers[train])
    return crossed


def _leaks(tracks: Trajectories, splits: list[validation.Split]) -> list[Notice]:
    kinds = {"an identical track": number_in_order(tracks.fingerprints), "their group": group_numbers(tracks)}
    return [
        Notice(
            "leak",
            f"The given split tests {counted(int(crossed.sum()), 'track')} with {what} in training (first: "
            f"{tracks.ids[crossed.argmax()]!r}), so the score may be too high. --folds keeps them together.",
        )
        for what, numbers in kinds.items()
        if (crossed := crossing(numbers, splits)).any()
    ]


def _time_blocks(tracks: Trajectories, classes: NDArray[Any], codes: NDArray[np.int64]) -> list[Notice]:
    alone = validation.single_group_classes(tracks, codes)
    message = (
        f"A class with a single group is split in blocks of time: {listed(classes[alone])}. The score says "
        "how well that group is recognised at other times, not how well new groups are."
    )
    return [Notice("single_group", message)] if len(alone) else []
