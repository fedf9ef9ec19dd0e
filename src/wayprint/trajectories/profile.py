"""What each class is usually like. It is all that a model keeps for the sake of explanations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.state import expect_array, stored

# The averages of a smaller class would give its tracks away.
FEWEST_TRACKS = 3

_MOST_TRACKS, _MOST_CLASSES = 1000, 10_000
_MOST_EDGES, _MOST_SHARES = 31, 2_000_000
_LARGEST = 1e37


@stored("trajectories.Profile")
@dataclass(frozen=True, eq=False)
class Profile:
    """Averages of a table of features, by class, over up to 1,000 tracks of each.

    Attributes
    ----------
    known : (classes,) bool
        False for a class of one or two tracks, which is given the figures of all tracks together.
    typical : (classes, columns) float32
        The mean of the middle half of the values, or NaN where there are none.
    spread : (columns,) float32
        How far values usually lie from those typical of their class.
    edges : (edges, columns) float32
    percents : (classes, edges, columns) uint8
        How much of the class is at or below each edge.
    """

    known: NDArray[np.bool_]
    typical: NDArray[np.float32]
    spread: NDArray[np.float32]
    edges: NDArray[np.float32]
    percents: NDArray[np.uint8]

    @classmethod
    def of(cls, table: Any, codes: NDArray[np.int64], n_classes: int, shares: bool = False) -> Profile:
        """Summarise rows whose classes are 0, 1, 2, ... Without ``shares`` there are no edges."""
        sizes = np.bincount(codes, minlength=n_classes)
        known = sizes >= FEWEST_TRACKS
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
        everyone = _sorted_sample(table, np.arange(len(codes)))
        count = min(_MOST_EDGES, _MOST_SHARES // max(1, n_classes * table.shape[1])) if shares else 0
        edges = _edges(everyone, count if len(codes) >= FEWEST_TRACKS else 0)

        def summary(ordered: NDArray[np.float64]) -> tuple[Any, Any, Any]:
            typical = _middle_mean(ordered)
            distances = np.abs(ordered - typical)
            percents = np.rint(100 * (ordered <= edges[:, None]).mean(axis=1))
            return typical, np.nansum(distances, axis=0) / len(ordered), percents

        overall = summary(everyone)
        parts = [summary(_sorted_sample(table, m)) if len(m) >= FEWEST_TRACKS else overall for m in members]
        typical, spreads, percents = map(np.array, zip(*parts, strict=True))
        if len(codes) < FEWEST_TRACKS:
            typical[:], spreads[:] = 0, 0
        spread = spreads.mean(axis=0).astype(np.float32)
        return cls(known, typical.astype(np.float32), spread, edges, percents.astype(np.uint8))

    @classmethod
    def by_label(cls, table: Any, labels: Any) -> Profile | None:
        """The profile of a dense table, if the labels are classes that a classifier could learn."""
        labels = np.asarray(labels)
        if hasattr(table, "tocsr") or labels.ndim != 1 or len(labels) != len(table):
            return None
        try:
            classes, codes = np.unique(labels, return_inverse=True)
        except TypeError:  # some are missing
            return None
        if not 1 < len(classes) <= _MOST_CLASSES or (classes.dtype.kind == "f" and (classes % 1).any()):
            return None
        return cls.of(np.asarray(table), codes, len(classes), shares=True)

    def check(self, n_columns: int, n_classes: int) -> None:
        """Refuse arrays that do not fit such a table."""
        expect_array(self.known, "class profile", np.bool_, n_classes)
        expect_array(self.typical, "class profile", np.float32, n_classes, n_columns)
        expect_array(self.spread, "class profile", np.float32, n_columns)
        expect_array(self.edges, "class profile", np.float32, None, n_columns)
        expect_array(self.percents, "class profile", np.uint8, n_classes, len(self.edges), n_columns)


def _sorted_sample(table: Any, rows: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each column of evenly spread rows in order, with NaN last."""
    sample = np.asarray(table[rows[:: -(-len(rows) // _MOST_TRACKS)]], dtype=np.float64)
    return np.sort(sample.clip(-_LARGEST, _LARGEST), axis=0)


def _middle_mean(ordered: NDArray[np.float64]) -> NDArray[np.float64]:
    """Unlike a median, this is not the value of any one track."""
    counts, ranks = (~np.isnan(ordered)).sum(axis=0), np.arange(len(ordered))[:, None]
    middle = (ranks >= counts // 4) & (ranks < counts - counts // 4)
    sizes = np.where(counts >= FEWEST_TRACKS, middle.sum(axis=0), np.nan)
    return ordered.sum(axis=0, where=middle) / sizes


def _edges(ordered: NDArray[np.float64], count: int) -> NDArray[np.float32]:
    """Values that cut each column into equal parts, halfway between two tracks."""
    last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
    below = (np.arange(1, count + 1)[:, None] * last) // (count + 1)
    lower, upper = (np.take_along_axis(ordered, at, axis=0) for at in (below, np.minimum(below + 1, last)))
    return ((lower + upper) / 2).astype(np.float32)
