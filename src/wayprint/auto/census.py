"""Counting the tokens of the training tracks: a tally, and what tallies without each fold would score."""

import math
from typing import Any, NamedTuple

import numpy as np

from wayprint.auto.pooling import Scores, centred
from wayprint.auto.tallies import Tally, token_weights
from wayprint.auto.trial import Rows, Trial
from wayprint.features.traits import View, Visits
from wayprint.runtime.kernels import kernel
from wayprint.runtime.offsets import run_offsets

# How much of a class's behaviour is taken to be like everyone's, beside its own.
BACKGROUND = 0.3
# Each class counts as this share of an average class larger than it is, so that tiny ones are not too sure.
PADDING = 0.03


class Question(NamedTuple):
    """What to count. If ``common``, a token counts by the share of a class's tracks that hold it.

    Rare tokens tell people apart, but would drown one place that all of a class passes.
    """

    view: View
    common: bool = False


class Census:
    """A *holding* is a token and a track that holds it. An *entry* is a token and a class that holds it."""

    def __init__(self, visits: Visits, question: Question, trial: Trial) -> None:
        self.question, self.trial = question, trial
        by_class = np.argsort(trial.codes, kind="stable")
        places = np.empty(len(by_class), np.uint64)
        places[by_class] = np.arange(len(by_class))
        packed = visits.keys(question.view).astype(np.uint64) << np.uint64(32) | places[visits.owners]
        packed.sort()
        starts = run_offsets(packed)
        holdings = packed[starts[:-1]]
        self.keys = (holdings >> np.uint64(32)).astype(np.uint32)
        self.tracks = by_class[holdings.astype(np.uint32)]
        self.amounts, self.starts = np.sqrt(np.diff(starts)), run_offsets(self.keys)

    def held_out_scores(self, rows: Rows) -> Scores:
        """The scores of these tracks, each by the tally of the other folds."""
        scores = np.zeros((len(rows), self.trial.n_classes), np.float32)
        row_of = np.full(len(self.trial.codes), -1)
        row_of[rows] = np.arange(len(rows))
        self._count(row_of, scores, np.empty(0, np.float32))
        return centred(scores)

    def tally(self) -> Tally:
        codes = self.trial.codes[self.tracks]
        entries = run_offsets(self.keys.astype(np.int64) << 16 | codes)
        classes, lifts = codes[entries[:-1]], np.empty(len(entries) - 1, np.float32)
        self._count(np.full(len(self.trial.codes), -1), np.empty((0, 0), np.float32), lifts)
        shares = np.diff(entries) / np.bincount(self.trial.codes)[classes]
        return Tally(
            self.question.view,
            self.keys[self.starts[:-1]],
            np.searchsorted(entries, self.starts).astype(np.int32),
            classes.astype(np.int16),
            lifts.astype(np.float16),
            np.rint(100 * shares).astype(np.uint8),
        )

    def _count(self, row_of: Rows, scores: Scores, lifts: Any) -> None:
        trial, shape = self.trial, (self.trial.fold.max() + 2, self.trial.n_classes)

        def learned(values: Any) -> Any:
            """Sums by class without each fold, and last without none."""
            cells = trial.fold * shape[1] + trial.codes
            held = np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)
            return held.sum(axis=0) - held

        totals = learned(np.bincount(self.tracks, self.amounts))
        norms = 1 / (totals + PADDING * totals.mean(axis=1, keepdims=True) + 1e-9)
        per_track = 1 / np.maximum(learned(None), 1.0) if self.question.common else np.empty((0, 0))
        _count(
            (self.starts, self.tracks, self.amounts, token_weights(self.tracks, self.amounts)),
            (trial.codes, trial.fold, row_of),
            (norms, 1 / np.maximum(totals.sum(axis=1), 1), per_track),
            (np.empty(shape), np.empty(shape), np.empty(shape, np.float32)),
            (np.empty(shape[1], np.int64), np.empty(shape[0], np.bool_)),
            scores,
            lifts,
        )


@kernel
def _count(
    holdings: Any, of_track: Any, of_fold: Any, tables: Any, lists: Any, scores: Any, kept: Any
) -> None:
    """Token by token: its entries, their lifts without each fold that asks, and those added to the scores.

    If ``kept`` has room, it gets the lifts that leave out no fold.
    """
    (starts, tracks, amounts, weights), (codes, folds, row_of) = holdings, of_track
    (norms, floors, per_track), (sums, holders, lifts), (classes, asked) = of_fold, tables, lists
    whole, n_classes, written = len(norms) - 1, norms.shape[1], 0
    for token in range(len(starts) - 1):
        first, stop, size = starts[token], starts[token + 1], 0
        if stop - first == 1 and len(kept) == 0:
            continue
        for fold in range(whole + 1):
            asked[fold] = fold == whole and len(kept) > 0
        for i in range(first, stop):
            track = tracks[i]
            if size == 0 or classes[size - 1] != codes[track]:
                classes[size] = codes[track]
                for fold in range(whole + 1):
                    sums[fold, size] = holders[fold, size] = 0.0
                size += 1
            asked[folds[track]] |= row_of[track] >= 0
            for fold in range(whole + 1):
                sums[fold, size - 1] += amounts[i] * (fold != folds[track])
                holders[fold, size - 1] += fold != folds[track]
        for fold in range(whole + 1):
            if asked[fold]:
                usual = floors[fold]
                for entry in range(size):
                    usual += sums[fold, entry] * norms[fold, classes[entry]] / n_classes
                for entry in range(size):
                    lift = math.log(
                        1 + sums[fold, entry] * norms[fold, classes[entry]] / (BACKGROUND * usual)
                    )
                    if len(per_track):
                        lift *= holders[fold, entry] * per_track[fold, classes[entry]]
                    lifts[fold, entry] = lift
        for i in range(first, stop):
            row, own = np.uint64(row_of[tracks[i]]), np.uint64(folds[tracks[i]])
            for entry in range(np.uint64(size if row_of[tracks[i]] >= 0 else 0)):
                scores[row, np.uint64(classes[entry])] += np.float32(weights[i]) * lifts[own, entry]
        for entry in range(size if len(kept) else 0):
            kept[written] = lifts[whole, entry]
            written += 1
