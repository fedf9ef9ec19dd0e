"""The points of a track that sway the automatic classifier's tallies most."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wayprint.auto.tallies import Tally
from wayprint.explanation.attribution import Indices, lead
from wayprint.explanation.phrases import as_they_do
from wayprint.explanation.results import Evidence
from wayprint.explanation.tokens import cell_width, title, token_in_track, too_wide
from wayprint.features.traits import Visits
from wayprint.learners.base import Floats

# How many moments are looked for: for the predicted class, then for the runner-up.
SIGNS = (1, 1, 1, 1, -1, -1)
# A place takes in those within this many of its cell's widths.
_NEARBY = 3.0
# A token is cited on its own if it is this much more common in one class than in the other.
_LEAST_MARGIN = 0.1


class Moments:
    """A few moments of each track, as (tracks, moments) arrays.

    A moment takes in the tokens that any tally sees at its point, and the places nearby, so that one visit is
    not cited as a place, as a venue, and again as a venue at an hour. Most of a track's tokens are rare and
    say little alone. Their sum goes to the first moment on its side.
    """

    def __init__(
        self, tallies: list[Tally], visits: Visits, gains: Floats, pairs: Indices, names: list[str]
    ) -> None:
        """``gains`` says how much a unit of each tally's score counts, for each track."""
        self._tallies, self._visits, self._pairs, self._names = tallies, visits, pairs, names
        self._starts, classes = np.cumsum(visits.lengths) - visits.lengths, pairs[visits.owners]
        self._keys = np.array([visits.keys(tally.view) for tally in tallies])
        self._widths = np.array([cell_width(tally.view, visits.traits) for tally in tallies])
        self._titles = np.array(
            [title(t.view, visits.traits, visits.tracks.geographic) for t in tallies], object
        )
        self._percents = np.array(
            [_percents(*both, classes, len(names)) for both in zip(tallies, self._keys, strict=True)]
        )
        parts = np.array([lead(tally.scores_by_visit(visits, len(names)), classes) for tally in tallies])
        parts *= gains.T.astype(np.float32)[:, visits.owners]

        margins = (self._percents[:, 0] - self._percents[:, 1]) / 100
        telling = (
            margins
            * np.where(too_wide(self._widths, visits.tracks.geographic), 0.1, 1).astype(np.float32)[:, None]
        )
        sides = {sign: ((sign * parts).clip(min=0), (sign * telling).clip(min=1e-3)) for sign in (1, -1)}
        found = [self._take_strongest(*sides[sign]) for sign in SIGNS]
        self._peaks, self._quoted, self.taken = (np.stack(part, axis=1) for part in zip(*found, strict=True))
        self.margins = margins[self._quoted, self._peaks] * SIGNS
        self.well_known = self.margins >= _LEAST_MARGIN
        self._own = self.taken.sum(axis=2) * SIGNS * self.well_known
        rest = np.add.reduceat(parts.sum(axis=0, dtype=np.float64), self._starts) - self._own.sum(axis=1)
        self.weights = self._own.copy()
        self.weights[:, 0] += rest.clip(min=0)
        self.weights[:, SIGNS.index(-1)] += rest.clip(max=0)

    def _take_strongest(self, parts: NDArray[np.float32], margins: Any) -> tuple[Indices, Indices, Floats]:
        """Each track's peak, the tally to quote there, and what was taken out of each tally's parts."""
        owners, merits = self._visits.owners, np.sqrt(parts) * margins
        totals = merits.sum(axis=0)
        tops = np.flatnonzero(totals == np.maximum.reduceat(totals, self._starts)[owners])
        peaks = tops[np.searchsorted(tops, self._starts)]
        quoted = merits[:, peaks].argmax(axis=0)
        same = self._keys == np.repeat(self._keys[:, peaks], self._visits.lengths, axis=1)
        if self._widths.any():
            squares = sum(np.square(axis - axis[peaks][owners]) for axis in self._visits.axes)
            reach = np.maximum(_NEARBY * self._widths[quoted], _NEARBY / 2 * self._widths[:, None])
            same |= squares < np.repeat(
                np.square(reach) * (self._widths > 0)[:, None], self._visits.lengths, axis=1
            )
        taken = parts * same
        parts -= taken
        return peaks, quoted, np.add.reduceat(taken, self._starts, axis=1).T.astype(np.float64)

    def word(self, row: int, moment: int) -> Evidence:
        visits, number, peak = self._visits, self._quoted[row, moment], self._peaks[row, moment]
        keys = self._keys[number, self._starts[row] : self._starts[row] + visits.lengths[row]]
        said = token_in_track(self._tallies[number].view, visits, keys == self._keys[number, peak], peak)
        shares, classes = (
            both[:: SIGNS[moment]] for both in (self._percents[number, :, peak] / 100, self._pairs[row])
        )
        said["text"] += f", {as_they_do(shares, (self._names[code] for code in classes))}"
        if abs(self.weights[row, moment]) > 2 * abs(self._own[row, moment]):
            said["text"] += "; many other points lean the same way"
        return Evidence(**said, features=tuple(dict.fromkeys(self._titles[self.taken[row, moment] > 0])))


def _percents(tally: Tally, keys: Any, classes: Indices, n_classes: int) -> NDArray[np.float32]:
    """(2, visits): how much of each of two classes holds each visit's token."""
    tokens = np.searchsorted(tally.keys[:-1], keys)
    # A class has an entry only if some track holds the token, even where that rounds to 0%.
    percents = np.maximum(tally.percents, np.float32(0.1))
    table = csr_array((percents, tally.classes, tally.starts), (len(tally.keys), n_classes))
    return np.array([table[tokens, codes] for codes in classes.T]) * (tally.keys[tokens] == keys)
