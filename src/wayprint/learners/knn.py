"""Nearest neighbours among rows of features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import FINITE, Floats, Learner, Scaler, dense
from wayprint.learners.pairs import by_rows, squared_distances
from wayprint.runtime.errors import check_count
from wayprint.runtime.state import expect, expect_array, stored


@stored("learners.NearestRows")
class NearestRows(Learner):
    """A vote of the nearest training rows, by Euclidean distance.

    Rows that tie for the last place share what is left of the vote, so their order does not matter.

    Parameters
    ----------
    n_neighbors : int
        How many vote; all rows, if there are fewer.
    standardize : bool
        Whether to give each feature mean 0 and deviation 1 first.
    n_jobs : int, optional
        Threads for predicting; all cores by default.
    """

    holds_training_points = True

    scaler_: Scaler
    rows_: Floats
    codes_: NDArray[np.int64]

    def __init__(self, n_neighbors: int = 5, *, standardize: bool = True, n_jobs: int | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.standardize = standardize
        self.n_jobs = n_jobs

    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        check_count("n_neighbors", self.n_neighbors)
        X = dense(X)
        self.scaler_ = Scaler.of(X, self.standardize)
        self.rows_, self.codes_ = np.ascontiguousarray(self.scaler_(X).T), codes

    def _predict_proba(self, X: Any) -> Floats:
        cells = len(self.codes_) * (1 + len(self.rows_) // 32)
        return by_rows(self._vote, self.scaler_(dense(X)), cells, self.n_jobs)

    def _vote(self, X: Floats) -> Floats:
        count = min(check_count("n_neighbors", self.n_neighbors), len(self.codes_))
        squares = squared_distances(X, self.rows_)
        last = np.partition(squares, count - 1, axis=1)[:, count - 1]
        rows, neighbours = np.nonzero(squares <= last[:, None])
        tied = squares[rows, neighbours] == last[rows]
        share = (count - np.bincount(rows, ~tied)) / np.bincount(rows, tied)
        votes = np.zeros((len(X), len(self.classes_)))
        np.add.at(votes, (rows, self.codes_[neighbours]), np.where(tied, share[rows], 1.0))
        return votes / count

    def check_state(self) -> None:
        super().check_state()
        expect_array(self.codes_, "labels", np.int64, None, within=(0, len(self.classes_)))
        expect_array(self.rows_, "rows", np.float64, self.n_features_in_, len(self.codes_), within=FINITE)
        expect(len(self.codes_) and len(self.scaler_.centre) == self.n_features_in_, "rows")
