"""The nearest tracks: exactly those that the whole matrix would give, for a part of its cost.

Candidates are measured in the order of their lower bounds, a few at a time. The k-th distance so far rules
out every candidate whose bound is above it, and lets a kernel abandon a pair that has passed it. Both tests
are strict, so equal distances survive to be settled by position.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayprint.distances import bounds
from wayprint.distances.curves import LANES
from wayprint.distances.matrix import matrix
from wayprint.distances.measure import Indices, Measure, Prepared
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, run_blocks, spans
from wayprint.trajectories import Trajectories

Nearest = tuple[NDArray[np.float64], Indices]

# Roughly what is left of the matrix's cost where there are bounds.
SHARE_SEARCHED = 0.2
# Below this cost of one whole row, steering a search takes longer than it saves.
_WORTH_SEARCHING_NANOSECONDS = 4e5
_POINTS_A_PIECE = 6
_MOST_VALUES_HELD = 4_000_000


@dataclass(frozen=True)
class Index:
    """Tracks, ready to be searched by one measure, or to be searched for."""

    measure: Measure
    tracks: Prepared
    outlines: bounds.Outlines | None = None

    @classmethod
    def of(cls, measure: Measure, tracks: Trajectories, n_jobs: int | None, pieces: int = 0) -> Index:
        pieces = pieces or int(np.clip(tracks.lengths.mean() // _POINTS_A_PIECE, 1, bounds.MOST_PIECES))
        outlines = bounds.outlines(tracks, pieces) if measure.bound else None
        return cls(measure, measure.prepare(tracks, n_jobs), outlines)

    def queries(self, tracks: Trajectories, n_jobs: int | None) -> Index:
        """Other tracks, made ready in the same way."""
        return Index.of(self.measure, tracks, n_jobs, len(self.outlines.counts) if self.outlines else 0)

    def nearest(self, queries: Index, k: int, n_jobs: int | None) -> Nearest:
        """The distances and positions of the ``k`` nearest to each query; of equals, the earlier first."""
        measure, size = self.measure, len(self.tracks.lengths)
        row = measure.nanoseconds * measure.weights(self.tracks.lengths).sum()
        rows = row * measure.weights(queries.tracks.lengths)
        worth_it = rows.mean() > _WORTH_SEARCHING_NANOSECONDS and size > 2 * max(k, LANES)
        if worth_it and (measure.bound or measure.abandons):
            blocks = spans(rows * (SHARE_SEARCHED if measure.bound else 1))
            shared = {"index": self, "queries": queries, "k": k}
            found = list(run_blocks(_search, blocks, task="Finding neighbours", n_jobs=n_jobs, **shared))
        else:
            found = [
                nearest_in(matrix(measure, queries.tracks, self.tracks, n_jobs, slice(*span)), k)
                for span in spans(np.full(len(rows), size), _MOST_VALUES_HELD)
            ]
        distances, positions = zip(*found, strict=True)
        return np.concatenate(distances), np.concatenate(positions)


def nearest_in(distances: NDArray[np.float64], k: int) -> Nearest:
    """The ``k`` least of each row and their columns, in order; the earlier of equals comes first."""
    rows, columns = np.nonzero(distances <= np.partition(distances, k - 1, axis=1)[:, k - 1 : k])
    order = np.lexsort((distances[rows, columns], rows))
    positions = columns[order[np.searchsorted(rows, np.arange(len(distances)))[:, None] + np.arange(k)]]
    return np.take_along_axis(distances, positions, axis=1), positions


def _search(span: tuple[int, int], index: Index, queries: Index, k: int) -> Nearest:
    found = [_search_one(index, queries, query, k) for query in range(*span)]
    return np.array([distances for distances, _ in found]), np.array([positions for _, positions in found])


def _search_one(index: Index, queries: Index, query: int, k: int) -> Nearest:
    measure, lengths, length = index.measure, index.tracks.lengths, queries.tracks.lengths[query]
    if index.outlines and queries.outlines:
        floors = bounds.lower_bounds(measure.bound, queries.outlines, query, index.outlines)[: len(lengths)]
        order = np.argsort(floors)
    else:  # tracks of like length are the likeliest to be near
        floors, order = np.zeros(len(lengths)), np.argsort(abs(lengths - length))
    floors, row = floors[order], np.array([query])
    pair = measure.nanoseconds * measure.weights(length) * measure.weights(lengths.max())
    most = LANES * max(1, int(BLOCK_NANOSECONDS / (LANES * pair)))
    distances, positions = np.empty(0), np.empty(0, np.int64)
    done, stop, limit = 0, len(order), np.inf
    while done < stop:
        batch = order[done : min(stop, done + min(max(done, LANES), most))]
        batch = batch[np.argsort(lengths[batch])]
        measured = measure.tile(queries.tracks, row, index.tracks, batch, limit=limit)[0]
        distances, positions = np.concatenate([distances, measured]), np.concatenate([positions, batch])
        best = np.lexsort((positions, distances))[:k]
        distances, positions, done = distances[best], positions[best], done + len(batch)
        if done >= k:
            limit = float(distances[-1])
            stop = int(floors.searchsorted(limit, side="right"))
    return distances, positions
