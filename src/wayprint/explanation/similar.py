"""The training tracks that are most like a track, by a model's own features."""

from typing import Any

import numpy as np
from scipy import sparse

from wayprint.explanation.attribution import Indices
from wayprint.explanation.reasoning import Reasoner
from wayprint.features.base import in_blocks
from wayprint.learners.base import Floats, is_sparse
from wayprint.runtime.errors import collecting
from wayprint.trajectories import Trajectories


class Likeness:
    """The training tracks' features, scaled so that each matrix has its say."""

    def __init__(self, reasoner: Reasoner, training: Trajectories, n_jobs: int | None) -> None:
        self.reasoner, self.training = reasoner, training
        parts = in_blocks(
            _features, training, task="Measuring training tracks", n_jobs=n_jobs, reasoner=reasoner
        )
        self.matrices = [_stacked([matrix for _, matrix in blocks]) for blocks in zip(*parts, strict=True)]
        says = np.array([say for say, _ in parts[0]])
        self.squares = [_squares(matrix) for matrix in self.matrices]
        means = (np.square(matrix.mean(axis=0)).sum() for matrix in self.matrices)
        spreads = np.array([2 * (s.mean() - mean) for s, mean in zip(self.squares, means, strict=True)])
        self.weights = says / says.sum() / np.where(spreads > 1e-9, spreads, np.inf)

    def nearest(self, tracks: Trajectories, count: int) -> tuple[Floats, Indices]:
        """Distances and positions, nearest first. A track is not offered as being like itself."""
        total = np.zeros((len(tracks), len(self.training)))
        parts = zip(_features(tracks, self.reasoner), self.matrices, self.squares, self.weights, strict=True)
        for (_, own), matrix, squares, weight in parts:
            products = (matrix @ own.T).T
            products = products.toarray() if is_sparse(products) else products
            total += weight * (squares - 2 * products + _squares(own)[:, None])
        for row, column in zip(
            *np.nonzero(tracks.fingerprints[:, None] == self.training.fingerprints), strict=True
        ):
            if tracks.ids[row] == self.training.ids[column]:
                total[row, column] = np.inf
        total = total.clip(min=0).round(9)
        positions = np.array([_smallest(row, count) for row in total])
        return np.sqrt(np.take_along_axis(total, positions, axis=1)), positions


def _features(tracks: Trajectories, reasoner: Reasoner) -> list[tuple[float, Any]]:
    with collecting():
        return [(say, matrix.astype(np.float64)) for say, matrix in reasoner.features(tracks)]


def _stacked(blocks: list[Any]) -> Any:
    return sparse.vstack(blocks, format="csr") if is_sparse(blocks[0]) else np.vstack(blocks)


def _squares(matrix: Any) -> Floats:
    return (matrix * matrix).sum(axis=1)


def _smallest(values: Floats, count: int) -> Indices:
    """The positions of the least values in order; of equals, the first."""
    last = min(count, len(values)) - 1
    candidates = np.flatnonzero(values <= np.partition(values, last)[last])
    return candidates[np.argsort(values[candidates], kind="stable")[:count]]
