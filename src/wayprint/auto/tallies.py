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
from wayprint.features.traits import Tokens, Visits
from wayprint.learners.base import Floats
from wayprint.runtime.kernels import kernel
from wayprint.runtime.offsets import offsets_of
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored
from wayprint.trajectories.estimators import Schema


@stored("auto.Tally")
@dataclass(frozen=True, eq=False)
class Tally:
    """The token ``keys[t]`` adds ``lifts[e]`` to ``classes[e]``, for ``e`` in ``starts[t]:starts[t + 1]``.

    ``percents[e]`` of that class's training tracks hold the token.
    """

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

    def check(self, schema: Schema, n_classes: int) -> None:
        expect_array(self.keys, "tally", np.uint32, None)
        expect(0 < len(self.keys) < 2**31 and (self.keys[1:] > self.keys[:-1]).all(), "tally")
        expect_array(self.classes, "tally", np.int16, None, within=(0, n_classes))
        expect_array(self.starts, "tally", np.int32, len(self.keys) + 1)
        expect_offsets(self.starts.astype(np.int64), "tally", len(self.classes))
        expect_array(self.lifts, "tally", np.float16, len(self.classes), within=(0, 1000))
        expect_array(self.percents, "tally", np.uint8, len(self.classes), within=(0, 101))


def token_weights(tracks: NDArray[np.int64], amounts: Floats) -> Floats:
    """``amounts`` are roots of counts: repeats of a token, and more tokens, each add less than the last."""
    return amounts / np.sqrt(np.bincount(tracks, amounts))[tracks]


def _weights(tokens: Tokens) -> Floats:
    return token_weights(tokens.tracks, np.sqrt(tokens.counts))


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
