"""Gradient boosting with oblivious trees: every node of a level asks the same question.

One tree a round serves all classes. Its splits are chosen for seven classes at a time, which with the
curvature fill one vector; its leaves hold a Newton step for every class.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.ranks import Ranks
from wayprint.auto.trial import Trial
from wayprint.learners.base import Floats
from wayprint.runtime.blocks import report_progress, run_blocks
from wayprint.runtime.kernels import inline, kernel, uncounted_kernel
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.runtime.vectors import full, load, store

BINS, LANES = 32, 8
PENALTY, TRIED, DEPTH = 6.0, 16, 6
# The learning rate times the most rounds: with fewer rounds, steps are longer.
_REACH = 42.0
_MOST_ROWS, _ROWS_A_BLOCK = 12_000, 2048
_TASK = "Adding trees"


@stored("auto.Boosting")
@dataclass(frozen=True, eq=False)
class Boosting:
    """In tree ``t``, bit ``d`` of a row's leaf is whether ``columns[t, d]`` is above ``cuts[t, d]``."""

    ranks: Ranks
    columns: NDArray[np.int64]
    cuts: NDArray[np.uint8]
    leaves: NDArray[np.float32]

    @classmethod
    def fit(
        cls, table: NDArray[Any], trial: Trial, rounds: int, seed: int, n_jobs: int | None
    ) -> tuple[Boosting, Floats]:
        """Each fold stops when its loss does; the final trees are as many as the folds needed."""
        ranks = Ranks.of(table, BINS)
        shared: dict[str, Any] = {
            "bins": _binned(ranks, table),
            "trial": trial,
            "seed": seed,
            "rate": _REACH / rounds,
        }
        folds = list(
            run_blocks(_boost, trial.splits, task="Boosting", n_jobs=n_jobs, rounds=rounds, **shared)
        )
        needed = round(1.15 * np.mean([len(trees) for trees, _ in folds]))
        trees, _ = _boost((np.arange(len(table)), np.arange(0)), rounds=needed, **shared)
        return cls(ranks, *map(np.stack, zip(*trees, strict=True))), np.vstack([part for _, part in folds])

    def scores(self, table: NDArray[Any]) -> Floats:
        scores = np.zeros((len(table), self.leaves.shape[2]), np.float32)
        _add_trees(_binned(self.ranks, table), self.columns, self.cuts, self.leaves, scores)
        return scores.astype(np.float64)

    def check(self, n_columns: int, n_classes: int) -> None:
        expect(self.ranks.knots.shape[1] == n_columns, "ranks")
        expect_array(self.columns, "boosted trees", np.int64, None, None, within=(0, n_columns))
        trees, depth = self.columns.shape
        expect(depth <= 8, "boosted trees")
        expect_array(self.cuts, "boosted trees", np.uint8, trees, depth)
        expect_array(self.leaves, "boosted trees", np.float32, trees, 2**depth, n_classes, within=(-1e6, 1e6))


def _binned(ranks: Ranks, table: NDArray[Any]) -> NDArray[np.uint8]:
    """(columns, rows). Bin 0 is for missing values."""
    bins = np.empty(table.shape[::-1], np.uint8)
    for start in range(0, len(table), _ROWS_A_BLOCK):
        rows = slice(start, start + _ROWS_A_BLOCK)
        bins[:, rows] = (ranks(table[rows], -1 / (BINS - 2)) * (BINS - 1.01) + 1.001).clip(0).T
    return bins


def _boost(
    split: Any, bins: NDArray[np.uint8], trial: Trial, rounds: int, rate: float, seed: int
) -> tuple[list[Any], Any]:
    """The trees up to the round that suits the tested rows best, and those rows' scores."""
    (train, test), random = split, np.random.default_rng(seed)
    seen, unseen, truth = bins.take(train, axis=1), bins.take(test, axis=1), trial.codes[test]
    codes, depth = trial.codes[train], int(np.clip(np.log2(len(train)) - 5, 2, DEPTH))
    scores, tested = (np.zeros((len(rows), trial.n_classes), np.float32) for rows in split)
    sums = np.empty((2**depth * BINS + 2 * BINS) * LANES, np.float32)
    trees, best = [], (np.inf, rounds, tested)
    for done in range(1, rounds + 1):
        report_progress(_TASK, done - 1, rounds)
        shares = _softmax(scores)
        curvature, slopes = shares * (1 - shares), -shares
        slopes[np.arange(len(codes)), codes] += 1
        rows, weights = _hard_rows(slopes, random)
        lanes = np.zeros((len(rows), LANES), np.float32)
        classes = random.permutation(trial.n_classes)[: LANES - 1]
        lanes[:, : len(classes)] = slopes[rows][:, classes] * weights[:, None]
        lanes[:, -1] = curvature[rows] @ np.full(trial.n_classes, 1 / trial.n_classes, np.float32) * weights
        columns, cuts = np.empty((1, depth), np.int64), np.empty((1, depth), np.uint8)
        tried = random.integers(len(bins), size=(depth, min(TRIED, len(bins))))
        _choose_splits(seen, rows, lanes, tried, np.zeros(len(rows), np.int64), sums, columns[0], cuts[0])
        leaves, totals = np.zeros((2, 1, 2**depth, trial.n_classes), np.float32)
        _sum_leaves(seen, columns[0], cuts[0], slopes, curvature, leaves[0], totals[0])
        leaves = leaves * rate / (totals + PENALTY)
        trees.append((columns[0], cuts[0], leaves[0]))
        _add_trees(seen, columns, cuts, leaves, scores)
        if len(test):
            _add_trees(unseen, columns, cuts, leaves, tested)
            # The squared error, since the pool corrects overconfidence, which the log loss would stop at.
            errors = _softmax(tested)
            errors[np.arange(len(truth)), truth] -= 1
            if (loss := np.square(errors).sum()) < best[0] - 1e-5 * len(test):
                best = (loss, done, tested.copy())
            elif done >= best[1] + 3 / rate:
                break
    report_progress(_TASK, rounds, rounds)
    return trees[: best[1]], best[2]


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    shares = np.exp(scores.clip(-30, 30))
    return shares / (shares @ np.ones((scores.shape[1], 1), np.float32))


def _hard_rows(slopes: NDArray[np.float32], random: np.random.Generator) -> tuple[Any, Any]:
    """A sample that favours the rows with the most left to learn, and the weights that undo that favour."""
    size = np.abs(slopes) @ np.ones(slopes.shape[1], np.float32)
    size += 0.2 * size.mean() + 1e-12
    chances = np.minimum(1, size * (min(0.5 * len(size), _MOST_ROWS) / size.sum()))
    rows = np.flatnonzero(random.random(len(size)) < chances)
    return rows, 1 / chances[rows]


@kernel
def _choose_splits(
    bins: Any, rows: Any, lanes: Any, tried: Any, leaf: Any, sums: Any, columns: Any, cuts: Any
) -> None:
    zero, gains = full(np.float32(0), LANES), len(sums) - BINS * LANES
    for level in range(len(columns)):
        best = -1.0
        columns[level], cuts[level] = tried[level, 0], BINS
        for column in tried[level]:
            values = bins[column]
            for at in range(0, (BINS << level) * LANES, LANES):
                store(sums, at, zero)
            for at in range(gains, len(sums), LANES):
                store(sums, at, zero)
            for i in range(len(rows)):
                at = (leaf[i] * BINS + values[np.uint64(rows[i])]) * LANES
                store(sums, at, load(sums, at, LANES) + load(lanes, i * LANES, LANES))
            for first in range(0, (BINS << level) * LANES, BINS * LANES):
                total = zero
                for at in range(first, first + BINS * LANES, LANES):
                    total = total + load(sums, at, LANES)
                    store(sums, at, total)
                weight = sums[np.uint64(first + BINS * LANES - 1)]
                for cut in range(BINS - 1):
                    at, out = first + cut * LANES, gains + cut * LANES
                    left, left_weight = load(sums, at, LANES), sums[np.uint64(at + LANES - 1)]
                    right = total - left
                    gain = left * left * (np.float32(1) / (left_weight + np.float32(PENALTY)))
                    gain += right * right * (np.float32(1) / (weight - left_weight + np.float32(PENALTY)))
                    store(sums, out, load(sums, out, LANES) + gain)
            for cut in range(BINS - 1):
                score = 0.0
                for lane in range(LANES - 1):
                    score += sums[gains + cut * LANES + lane]
                if score > best:
                    best, columns[level], cuts[level] = score, column, cut
        for i in range(len(rows)):
            leaf[i] |= np.int64(bins[columns[level], rows[i]] > cuts[level]) << level


@inline
def _leaf(bins: Any, columns: Any, cuts: Any, row: int) -> int:
    leaf = 0
    for level in range(len(columns)):
        leaf |= int(bins[columns[level], row] > cuts[level]) << level
    return leaf


@uncounted_kernel
def _sum_leaves(
    bins: Any, columns: Any, cuts: Any, slopes: Any, curvature: Any, sums: Any, totals: Any
) -> None:
    for row in range(len(slopes)):
        leaf = _leaf(bins, columns, cuts, row)
        for k in range(slopes.shape[1]):
            sums[leaf, k] += slopes[row, k]
            totals[leaf, k] += curvature[row, k]


@uncounted_kernel
def _add_trees(bins: Any, columns: Any, cuts: Any, leaves: Any, scores: Any) -> None:
    for tree in range(len(columns)):
        asked, limits = columns[tree], cuts[tree]
        for row in range(len(scores)):
            leaf = _leaf(bins, asked, limits, row)
            for k in range(scores.shape[1]):
                scores[row, k] += leaves[tree, leaf, k]
