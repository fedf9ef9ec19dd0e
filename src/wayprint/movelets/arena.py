"""The tracks that one class's candidates are compared with, one in each vector lane.

The class's own tracks fill the first blocks of lanes. The others follow by rising length, so that little is
padding. Row ``j`` of a block holds point ``j`` of each of its tracks.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.lanes import LANES, Shelf, padded
from wayprint.movelets.points import NOMINAL, NUMERIC, Points
from wayprint.runtime.kernels import uncounted_kernel
from wayprint.runtime.offsets import offsets_of

# Sums of squared distances that fit 16 bits are below this.
FAR = 32_000
MISSING, PADDING = -1, -2
# A longer track is ranked on its own, by sorting. The sum of its ranks would not fit 16 bits.
_LONGEST_IN_LANES = 2048


class Arena(NamedTuple):
    """Tracks in blocks of lanes.

    Attributes
    ----------
    values : (rows of the aspects, cells)
    cells : (blocks + 1,)
        Where each block starts.
    positives : int
        How many tracks are of the class.
    longest : int
        The most rows of a block that is ranked in lanes.
    small : (aspects,)
        Whether every sum in an aspect is a whole number below ``FAR``, so that 16 bits compute it exactly.
    codes, source_codes : (aspects, cells), (aspects, points)
        The values of the small aspects, counted from 0, here and in the source.
    """

    values: NDArray[np.float64]
    cells: NDArray[np.int64]
    positives: int
    longest: int
    small: NDArray[np.bool_]
    codes: NDArray[np.int16]
    source_codes: NDArray[np.int16]


class Stretches(NamedTuple):
    """Tracks or parts of them, in order of rising length."""

    firsts: NDArray[np.int64]
    lengths: NDArray[np.int64]


class Problem:
    """Labelled tracks, in which windows of up to ``max_length`` points are to be compared."""

    def __init__(self, points: Points, offsets: Any, classes: NDArray[np.int64], max_length: int) -> None:
        self.points, self.offsets, self.classes = points, np.array(offsets), classes
        self.aspects, self.lengths = len(points.kinds), np.diff(offsets)
        self.sizes, self.shelf = np.bincount(classes), Shelf()
        self.by_length = np.argsort(self.lengths, kind="stable")
        self.longest = min(_LONGEST_IN_LANES, FAR // self.aspects)
        self.small = np.zeros(self.aspects, bool)
        self.codes = np.full((self.aspects, offsets[-1]), MISSING, np.int16)
        for aspect, kind in enumerate(points.kinds if self.lengths.max() <= self.longest else ()):
            known = points.values[points.rows[aspect]] < np.inf
            values = points.values[points.rows[aspect], known]
            if kind in (NOMINAL, NUMERIC) and len(values) and np.abs(values).max() < FAR:
                step = 1 if kind == NOMINAL else np.ptp(values)
                self.small[aspect] = step**2 * max_length < FAR and (values == np.rint(values)).all()
            if self.small[aspect]:
                self.codes[aspect, known] = values - values.min()
        sample = points.values[points.rows[:-1], :: 1 + offsets[-1] // 2000]
        repeats = [np.sum(np.unique(values, return_counts=True)[1] ** 2) for values in sample]
        self._sorting_rows = points.rows[np.argsort(repeats * np.where(self.small, 1, 4), kind="stable")]

    def alike_together(self, starts: Any, length: int) -> Any:
        """An order of windows in which neighbours often agree in an aspect, above all in a costly one."""
        values = self.points.values[self._sorting_rows[:, None, None], starts + np.arange(length)[:, None]]
        return np.lexsort(values.reshape(-1, len(starts)))

    def room(self, starts: Any) -> Any:
        """How many points there are from each of these to the end of its track."""
        return self.offsets[np.searchsorted(self.offsets, starts, side="right")] - starts

    def arena(self, own: Stretches, others: Stretches) -> Arena:
        positives, negatives = len(own.firsts), len(others.firsts)
        tracks = np.zeros((2, padded(positives) + padded(negatives)), np.int64)
        tracks[:, :positives], tracks[:, -negatives:] = own, others
        firsts, lengths = tracks
        cells = offsets_of(lengths.reshape(-1, LANES).max(axis=1) * LANES)
        values = self.shelf.take("values", np.float64, len(self.points.values), cells[-1])
        codes = self.shelf.take("codes", np.int16, self.aspects, cells[-1])
        for row, interleaved in zip(self.points.values, values, strict=True):
            _interleave(row, firsts, lengths, cells, np.nan, interleaved)
        for aspect in np.flatnonzero(self.small):
            _interleave(self.codes[aspect], firsts, lengths, cells, PADDING, codes[aspect])
        return Arena(values, cells, positives, self.longest, self.small, codes, self.codes)


@uncounted_kernel
def _interleave(points: Any, firsts: Any, lengths: Any, cells: Any, padding: float, values: Any) -> None:
    for track in range(len(firsts)):
        block, lane = track // LANES, track % LANES
        for point in range((cells[block + 1] - cells[block]) // LANES):
            value = points[firsts[track] + point] if point < lengths[track] else padding
            values[cells[block] + point * LANES + lane] = value
