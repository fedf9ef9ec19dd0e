"""Kernel ridge regression on ranked features: a smooth vote of the most similar training tracks.

With more tracks than centres it is Nyström's approximation, whose cost is linear in the tracks.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.ranks import Ranks
from wayprint.auto.trial import Trial, favouring_small_classes
from wayprint.learners.base import Floats
from wayprint.runtime.blocks import run_blocks
from wayprint.runtime.state import expect, expect_array, stored

PENALTIES = (0.01, 0.3)
GAMMA = 0.5
_LEVELS = 255
_ROWS_A_BLOCK = 512


@stored("auto.KernelRidge")
@dataclass(frozen=True, eq=False)
class KernelRidge:
    """Scores are ``exp(-|scales * (ranks - centres)|²) @ coefficients``; ranks run from 0 to 255."""

    ranks: Ranks
    scales: Floats
    centres: NDArray[np.uint8]
    coefficients: Floats

    @classmethod
    def fit(
        cls, table: NDArray[Any], widths: list[int], trial: Trial, centres: int, seed: int, n_jobs: int | None
    ) -> tuple["KernelRidge", Floats]:
        """``widths`` cuts the columns into blocks, each of which gets an equal say in the distance."""
        from scipy.linalg import cho_factor, cho_solve

        ranks, chosen = Ranks.of(table, 16), favouring_small_classes(trial.codes, centres, seed)
        points = np.rint(ranks(table[chosen], 0.5) * _LEVELS).astype(np.uint8)
        spreads = np.add.reduceat(points.var(axis=0), np.cumsum([0, *widths[:-1]]))
        scales = np.repeat(np.sqrt(GAMMA / 2 / len(widths) / np.maximum(spreads, 1.0)), widths)
        model = cls(ranks, scales, points, np.empty((len(points), 0)))

        # Sums over the tracks of each fold, and of the rest, give every fold's system by subtraction.
        outside = [np.setdiff1d(np.arange(len(table)), train) for train, _ in trial.splits]
        parts = [*outside, np.setdiff1d(np.arange(len(table)), np.concatenate(outside))]
        shared = {"model": model, "table": table, "trial": trial}
        sums = list(run_blocks(_sums, parts, task="Comparing tracks", n_jobs=n_jobs, **shared))
        squares, products = (sum(part) for part in zip(*sums, strict=True))
        smoothness = model.similarities(table[chosen])
        smoothness = (smoothness + smoothness.T) / 2 + 1e-3 * np.eye(len(points))

        def solve(squares: Floats, products: Floats, penalty: float) -> Floats:
            factor = cho_factor(squares + penalty * smoothness, overwrite_a=True, check_finite=False)
            return cho_solve(factor, products, check_finite=False)

        tried = []
        for (_, test), (fold_squares, fold_products) in zip(trial.splits, sums, strict=False):
            near = model.similarities(table[test])
            tried.append(
                [near @ solve(squares - fold_squares, products - fold_products, p) for p in PENALTIES]
            )
        scores = np.concatenate(tried, axis=1)
        best = np.square(scores - _targets(trial, trial.tested)).sum(axis=(1, 2)).argmin()
        return cls(ranks, scales, points, solve(squares, products, PENALTIES[best])), scores[best]

    @cached_property
    def _scaled(self) -> tuple[Floats, Floats]:
        points = (self.centres - _LEVELS / 2) * self.scales
        return 2 * points.T, np.square(points).sum(axis=1)

    def similarities(self, table: NDArray[Any]) -> Floats:
        rows = (np.rint(self.ranks(table, 0.5) * _LEVELS) - _LEVELS / 2) * self.scales
        exponents = rows @ self._scaled[0]
        exponents -= self._scaled[1]
        exponents -= np.square(rows).sum(axis=1, keepdims=True)
        return np.exp(exponents, out=exponents)

    def scores(self, table: NDArray[Any]) -> Floats:
        return self.similarities(table) @ self.coefficients

    def check(self, n_columns: int, n_classes: int) -> None:
        expect(self.ranks.knots.shape[1] == n_columns, "ranks")
        expect_array(self.scales, "kernel", np.float64, n_columns, within=(0, 10))
        expect_array(self.centres, "kernel", np.uint8, None, n_columns)
        expect_array(
            self.coefficients, "kernel", np.float64, len(self.centres), n_classes, within=(-1e30, 1e30)
        )


def _targets(trial: Trial, rows: NDArray[np.int64]) -> Floats:
    return (trial.codes[rows, None] == np.arange(trial.n_classes)) - 1 / trial.n_classes


def _sums(
    rows: NDArray[np.int64], model: KernelRidge, table: NDArray[Any], trial: Trial
) -> tuple[Floats, Floats]:
    count = len(model.centres)
    squares, products = np.zeros((count, count)), np.zeros((count, trial.n_classes))
    for start in range(0, len(rows), _ROWS_A_BLOCK):
        block = rows[start : start + _ROWS_A_BLOCK]
        near = model.similarities(table[block])
        squares += near.T @ near
        products += near.T @ _targets(trial, block)
    return squares, products
