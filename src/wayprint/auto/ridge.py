"""Kernel ridge regression on ranked features: a smooth vote of the most similar training tracks.

With more tracks than centres it is Nyström's approximation, whose cost is linear in the tracks.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.ranks import Ranks
from wayprint.auto.trial import Rows, Trial, favouring_small_classes
from wayprint.learners.base import Floats
from wayprint.runtime.blocks import report_progress, run_blocks
from wayprint.runtime.state import expect, expect_array, stored

PENALTY, GAMMA = 0.06, 1.2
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
        cls, blocks: list[NDArray[Any]], trial: Trial, centres: int, seed: int, n_jobs: int | None
    ) -> tuple[KernelRidge, Floats]:
        """The model of all tracks on these blocks of columns, and the scores of the tested tracks."""
        chosen = favouring_small_classes(trial.codes, centres, seed)
        table = _rows(blocks, chosen)
        ranks = Ranks.of(table, 16)
        points = np.rint(ranks(table, 0.5) * _LEVELS).astype(np.uint8)
        scales = _scales(points, [block.shape[1] for block in blocks], trial.codes[chosen])
        model = cls(ranks, scales, points, np.empty((len(points), 0)))

        # Sums over the tracks of each fold, and of the rest, give every fold's system by subtraction.
        everyone = np.arange(len(trial.codes))
        outside = [np.setdiff1d(everyone, train) for train, _ in trial.splits]
        parts = [*outside, np.setdiff1d(everyone, np.concatenate(outside))]
        shared: dict[str, Any] = {
            "task": "Comparing tracks",
            "n_jobs": n_jobs,
            "model": model,
            "columns": blocks,
        }
        sums = list(run_blocks(_sums, parts, trial=trial, **shared))
        squares, products = (reduce(np.add, part) for part in zip(*sums, strict=True))
        squares += PENALTY * (model.similarities(table) + 1e-3 * np.eye(len(points)))
        folds = [(test, *own) for (_, test), own in zip(trial.splits, sums, strict=False)]
        scores = np.vstack(list(run_blocks(_held_out, folds, squares=squares, products=products, **shared)))
        return cls(ranks, scales, points, _solve(squares, products)), scores

    @cached_property
    def _scaled(self) -> tuple[Floats, Floats]:
        points = (self.centres - _LEVELS / 2) * self.scales
        return 2 * points.T, np.square(points).sum(axis=1)

    def levels(self, table: NDArray[Any]) -> Floats:
        """The rows on the scale of ``centres``."""
        return np.rint(self.ranks(table, 0.5) * _LEVELS)

    def similarities(self, table: NDArray[Any]) -> Floats:
        rows = (self.levels(table) - _LEVELS / 2) * self.scales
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


def _rows(blocks: list[NDArray[Any]], rows: Rows) -> NDArray[Any]:
    return np.hstack([block[rows] for block in blocks])


def _scales(points: NDArray[np.uint8], widths: list[int], codes: NDArray[np.int64]) -> Floats:
    """Each block gets an equal say in the distance. Then columns that differ between classes get more."""
    centred = points - points.mean(axis=0)
    spreads, sizes = np.square(centred).mean(axis=0), np.bincount(codes)
    sums = (codes == np.arange(len(sizes))[:, None]) @ centred
    between = (np.square(sums) / np.maximum(sizes, 1)[:, None]).sum(axis=0) / np.maximum(spreads, 1e-9)
    # The floor is high for few tracks, whose labels would otherwise flatter the validation scores.
    says = np.maximum(between - len(sizes), 0) + 0.02 * len(points) + 30
    says /= np.repeat(np.maximum(np.add.reduceat(spreads, np.cumsum([0, *widths[:-1]])), 1.0), widths)
    scales = np.sqrt(GAMMA / 2 * says / max(says @ spreads, says.max()))
    return scales * (spreads > 0)  # a column that never varied would only move a track away from all centres


def _sums(rows: Rows, model: KernelRidge, columns: list[NDArray[Any]], trial: Trial) -> tuple[Floats, Floats]:
    count = len(model.centres)
    squares, products = np.zeros((count, count)), np.zeros((count, trial.n_classes))
    for start in range(0, len(rows), _ROWS_A_BLOCK):
        block = rows[start : start + _ROWS_A_BLOCK]
        near = model.similarities(_rows(columns, block))
        squares += near.T @ near
        products += near.T @ ((trial.codes[block, None] == np.arange(trial.n_classes)) - 1 / trial.n_classes)
        report_progress("Summing a fold", start + len(block), len(rows))
    return squares, products


def _held_out(
    fold: Any, model: KernelRidge, columns: list[NDArray[Any]], squares: Floats, products: Floats
) -> Floats:
    test, own_squares, own_products = fold
    return model.similarities(_rows(columns, test)) @ _solve(squares - own_squares, products - own_products)


def _solve(squares: Floats, products: Floats) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    factor = cho_factor(squares.T, lower=True, overwrite_a=True, check_finite=False)
    return np.ascontiguousarray(cho_solve(factor, products, check_finite=False))
