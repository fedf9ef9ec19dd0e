"""Tallies: how much more often each class holds a token than tracks at large do.

This is naive Bayes over one view of the points, such as "place" or "venue type and hour". Its cost is
linear in the points, whatever the number of classes.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.pooling import Scores, centred
from wayprint.auto.trial import Trial
from wayprint.features.traits import Tokens, View, Visits
from wayprint.learners.base import Floats
from wayprint.runtime.kernels import kernel
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored
from wayprint.trajectories.container import offsets_of
from wayprint.validation import Split

# How much of a class's behaviour is taken to be like everyone's, beside its own.
BACKGROUND = 0.3
POWER = 0.5


@stored("auto.Tally")
@dataclass(frozen=True, eq=False)
class Tally:
    """The token ``keys[t]`` adds ``lifts[e]`` to ``classes[e]``, for ``e`` in ``starts[t]:starts[t + 1]``."""

    view: tuple[tuple[int, int], ...]
    keys: NDArray[np.uint32]
    starts: NDArray[np.int32]
    classes: NDArray[np.int16]
    lifts: NDArray[np.float16]
    percents: NDArray[np.uint8]

    @cached_property
    def _table(self) -> tuple[NDArray[Any], ...]:
        return self.starts, self.classes, self.lifts.astype(np.float32)

    @cached_property
    def _buckets(self) -> tuple[NDArray[np.int64], int]:
        """Keys are hashes, so their first bits say where among them to look."""
        shift = 32 - len(self.keys).bit_length()
        return offsets_of(np.bincount(self.keys >> shift, minlength=2 ** (32 - shift))), shift

    def scores(self, visits: Visits, n_classes: int) -> Scores:
        tokens = visits.tokens(self.view)
        return self._scores(tokens.tracks, tokens.keys, _weights(tokens), len(visits.tracks), n_classes)

    def scores_by_visit(self, visits: Visits, n_classes: int) -> Scores:
        """Each visit's part in the scores of its track."""
        tokens, keys = visits.tokens(self.view), visits.keys(self.view)
        token = np.searchsorted(tokens.tracks << 32 | tokens.keys, visits.owners << 32 | keys)
        weights = (_weights(tokens) / tokens.counts)[token]
        return self._scores(np.arange(len(keys)), keys, weights, len(keys), n_classes)

    def _scores(self, rows: Any, keys: Any, weights: Floats, n_rows: int, n_classes: int) -> Scores:
        found, scores = np.empty(len(keys), np.int64), np.zeros((n_rows, n_classes), np.float32)
        _find(keys, self.keys, *self._buckets, found)
        _add_lifts(rows, found, weights, *self._table, scores)
        return centred(scores)

    def check(self, n_classes: int) -> None:
        expect_array(self.keys, "tally", np.uint32, None)
        expect(0 < len(self.keys) < 2**31 and (self.keys[1:] > self.keys[:-1]).all(), "tally")
        expect_array(self.classes, "tally", np.int16, None, within=(0, n_classes))
        expect_array(self.starts, "tally", np.int32, len(self.keys) + 1)
        expect_offsets(self.starts.astype(np.int64), "tally", len(self.classes))
        expect_array(self.lifts, "tally", np.float16, len(self.classes), within=(0, 1000))


class Census:
    """The tokens of the training tracks in one view, from which the tally of any part of them follows."""

    def __init__(self, visits: Visits, view: View, trial: Trial) -> None:
        self.view, self.trial = view, trial
        self.tokens = visits.tokens(view)
        self.amounts = np.sqrt(self.tokens.counts)
        # An entry is a token and a class that holds it. One sort finds both, and where each token came from.
        order = np.argsort(self.tokens.keys.astype(np.int64) << 16 | trial.codes[self.tokens.tracks])
        keys, classes = self.tokens.keys[order], trial.codes[self.tokens.tracks[order]]
        new_token = np.concatenate([[True], keys[1:] != keys[:-1]])
        new_entry = new_token | np.concatenate([[True], classes[1:] != classes[:-1]])
        self.entries = np.empty(len(order), np.int64)
        self.entries[order] = np.cumsum(new_entry) - 1
        self.keys, self.classes = keys[new_token], classes[new_entry].astype(np.int16)
        self.starts = np.flatnonzero(np.append(new_token[new_entry], True)).astype(np.int32)
        self.token_of = np.cumsum(new_token[new_entry]) - 1

    def tally(self) -> Tally:
        lifts = self._lifts(np.bincount(self.entries, self.amounts)).astype(np.float16)
        shares = np.bincount(self.entries) / np.bincount(self.trial.codes)[self.classes]
        return Tally(
            self.view, self.keys, self.starts, self.classes, lifts, np.rint(100 * shares).astype(np.uint8)
        )

    def held_out_scores(self, splits: list[Split]) -> NDArray[np.float32]:
        """Each tested track's scores by the tally of its split's training part."""
        trial, tracks, weights = self.trial, self.tokens.tracks, _weights(self.tokens)
        scores = np.zeros((len(trial.codes), trial.n_classes), np.float32)
        for train, test in splits:
            learned, tested = np.zeros((2, len(trial.codes)), bool)
            learned[train] = tested[test] = True
            lifts = self._lifts(np.bincount(self.entries, self.amounts * learned[tracks]))
            asked = np.flatnonzero(tested[tracks])
            found = self.token_of[self.entries[asked]]
            _add_lifts(tracks[asked], found, weights[asked], self.starts, self.classes, lifts, scores)
        return centred(scores)

    def _lifts(self, amounts: Floats) -> NDArray[np.float32]:
        n_classes = self.trial.n_classes
        totals = np.bincount(self.classes, amounts, n_classes)
        rates = amounts / (totals + SMOOTH * totals.mean() + 1e-9)[self.classes]
        usual = np.bincount(self.token_of, rates) / n_classes + PSEUDO / totals.sum()
        return np.log((1 + rates / (BACKGROUND * usual)[self.token_of]).astype(np.float32))


SMOOTH, PSEUDO = 0.1, 1.0


def _weights(tokens: Tokens) -> Floats:
    """Repeats of a token, and more tokens, each add less than the one before."""
    amounts = np.sqrt(tokens.counts)
    return amounts / (np.bincount(tokens.tracks, amounts) ** POWER)[tokens.tracks]


@kernel
def _find(wanted: Any, keys: Any, buckets: Any, shift: int, found: Any) -> None:
    for i in range(len(wanted)):
        bucket = np.int64(wanted[i]) >> shift
        low, high = buckets[bucket], buckets[bucket + 1]
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if wanted[i] < keys[middle] else (middle, high)
        found[i] = low if low < high and keys[low] == wanted[i] else -1


@kernel
def _add_lifts(
    rows: Any, found: Any, weights: Any, starts: Any, classes: Any, lifts: Any, scores: Any
) -> None:
    for i in range(len(rows)):
        if found[i] >= 0:
            row, weight = scores[rows[i]], weights[i]
            for entry in range(np.uint64(starts[found[i]]), np.uint64(starts[found[i] + 1])):
                row[np.uint16(classes[entry])] += weight * lifts[entry]
