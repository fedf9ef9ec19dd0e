"""The learners and the pool, against plain twins."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from wayprint.auto import boosting, ridge
from wayprint.auto.boosting import BINS, LANES, Boosting
from wayprint.auto.pooling import Pool
from wayprint.auto.ranks import Ranks
from wayprint.auto.ridge import KernelRidge
from wayprint.auto.trial import Trial, favouring_small_classes


def trial_of(codes, n_folds=3):
    rows = np.arange(len(codes))
    return Trial(codes, codes.max() + 1, rows, rows * n_folds // len(codes), rows, validated=True)


def test_ranks_interpolate_between_quantiles():
    random = np.random.default_rng(0)
    table, new = random.lognormal(size=(2, 200, 3))
    new[0, 0] = table[5, 1] = np.nan
    ranks = Ranks.of(table, 8)
    expected = [np.interp(new[:, k], ranks.knots[:, k], np.linspace(0, 1, 9)) for k in range(3)]
    assert_allclose(ranks(new, missing=0.5), np.nan_to_num(np.transpose(expected), nan=0.5), atol=1e-6)


@pytest.mark.parametrize("centres", [60, 25])
def test_a_kernel_solves_each_fold_as_if_the_others_were_all_there_is(centres):
    table = np.random.default_rng(0).normal(size=(60, 4))
    trial = trial_of((table[:, 0] > 0) + (table[:, 1] > 1) * 1)
    model, scores = KernelRidge.fit([table[:, :1], table[:, 1:]], trial, centres, seed=0, n_jobs=1)

    def kernel(points):
        return np.exp(-np.square((points[:, None] - 1.0 * model.centres) * model.scales).sum(axis=2))

    near, targets = kernel(np.rint(model.ranks(table, 0.5) * 255)), np.eye(3)[trial.codes] - 1 / 3
    penalty = ridge.PENALTY * (kernel(model.centres) + 1e-3 * np.eye(centres))

    def predicted(train):
        return near @ np.linalg.solve(near[train].T @ near[train] + penalty, near[train].T @ targets[train])

    assert_allclose(model.scores(table), predicted(np.arange(60)), atol=1e-6)
    assert_allclose(scores, np.vstack([predicted(train)[test] for train, test in trial.splits]), atol=1e-6)


def test_a_boosted_tree_equals_its_twin():
    random, depth = np.random.default_rng(0), 3
    bins, tried = random.integers(BINS, size=(5, 90), dtype=np.uint8), np.tile(np.arange(5), (depth, 1))
    lanes = np.column_stack([random.normal(size=(90, LANES - 1)), random.random(90)]).astype(np.float32)
    columns, cuts, leaf = np.empty(depth, np.int64), np.empty(depth, np.uint8), np.zeros(90, np.int64)
    room = np.empty((2**depth + 2) * BINS * LANES, np.float32)
    boosting._choose_splits(bins, np.arange(90), lanes, tried, leaf.copy(), room, columns, cuts)

    def sums(leaves):
        return np.array([lanes[leaves == k].sum(axis=0) for k in range(2**depth)])

    for level in range(depth):
        splits = {(k, cut): leaf | (bins[k] > cut) << level for k in range(5) for cut in range(BINS - 1)}
        gains = {
            split: (np.square(total[:, :-1]) / (total[:, -1:] + boosting.PENALTY)).sum()
            for split, total in zip(splits, map(sums, splits.values()), strict=True)
        }
        assert gains[columns[level], cuts[level]] == pytest.approx(max(gains.values()), rel=1e-5)
        leaf = splits[columns[level], cuts[level]]

    found, scores = np.zeros((2, 2**depth, LANES), np.float32), np.zeros_like(lanes)
    boosting._sum_leaves(bins, columns, cuts, lanes, 2 * lanes, *found)
    assert_allclose(found, [sums(leaf), 2 * sums(leaf)], atol=1e-4)
    boosting._add_trees(bins, columns[None], cuts[None], found[:1], scores)
    assert_array_equal(scores, found[0][leaf])


def test_boosting_learns_an_interaction_and_what_a_missing_value_means():
    table = np.random.default_rng(0).normal(size=(1200, 4))
    table[::5, 2] = np.nan
    codes = np.where(np.isnan(table[:, 2]), 2, table[:, 0] * table[:, 1] > 0)
    model, held_out = Boosting.fit(table[:900], trial_of(codes[:900]), rounds=150, seed=0, n_jobs=1)
    assert np.mean(held_out.argmax(axis=1) == codes[:900]) > 0.9
    assert np.mean(model.scores(table[900:]).argmax(axis=1) == codes[900:]) > 0.9


def test_the_pool_finds_the_true_logits_and_drops_noise():
    random = np.random.default_rng(0)
    one, two, noise = random.normal(size=(3, 6000, 3))
    codes = (softmax(2 * one + 0.5 * two, axis=1).cumsum(axis=1) < random.random((6000, 1))).sum(axis=1)
    pool = Pool.fit([one, 10 * two, noise, -one, 0 * one], trial_of(codes))
    assert_allclose(pool.weights * pool.factors, [2, 0.05, 0, 0, 0], rtol=0.1, atol=0.02)
    assert pool.useful[[0, 1, 3, 4]].tolist() == [True, True, False, False]


def test_a_fold_holds_whole_groups_and_identical_tracks(city):
    twice = city[np.r_[:80, :10]].replace(groups=np.array([str(k // 3) for k in range(90)], dtype=object))
    trial = Trial.of(twice, np.unique(twice.labels, return_inverse=True)[1], 5, 10_000, seed=0)
    assert_array_equal(trial.fold[:10], trial.fold[80:])
    assert not np.ptp(trial.fold.reshape(-1, 3), axis=1).any()
    assert_array_equal(np.concatenate([test for _, test in trial.splits]), trial.tested)
    assert not any(np.isin(test, train).any() for train, test in trial.splits)
    assert len(replace(trial, validated=False).splits[0][0]) == 90


def test_a_sample_keeps_every_class_and_favours_small_ones():
    codes = np.repeat([0, 1, 2], [5000, 50, 1])
    sizes = np.bincount(codes[favouring_small_classes(codes, 500, seed=0)])
    assert (sizes.sum(), sizes[2]) == (500, 1)
    assert sizes[1] > 20
