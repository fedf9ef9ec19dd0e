from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

import wayprint as wp
from tests.learners import naive_trees as naive
from wayprint.learners import Forest


def awkward(seed, rows=160):
    """Columns that are smooth, tied, binary, mostly zero or constant, each with and without gaps."""
    random = np.random.default_rng(seed)
    smooth = random.normal(size=(rows, 6))
    X = np.column_stack(
        [smooth[:, 0], smooth[:, 1].round(), smooth[:, 2] > 0, smooth[:, 3] * (smooth[:, 4] > 0.5)]
    )
    X = np.column_stack([X, np.ones(rows), -1.0 * (smooth[:, 5] > 1)])
    X = np.hstack([X, np.where(random.random(X.shape) < 0.2, np.nan, random.permutation(X))])
    return X, random.integers(4, size=rows), random.uniform(0.1, 3, rows)


def widened(X):
    """With so many empty columns that the trees read it as a sparse matrix."""
    return np.pad(X, ((0, 0), (0, 700)))


def bits(X):
    """Binary, and so wide that the trees read it as bytes."""
    return np.tile(X > 0, 42)


@pytest.mark.parametrize("form", [np.asarray, widened, bits])
@pytest.mark.parametrize("least", [1, 4])
@pytest.mark.parametrize("seed", range(3))
def test_every_split_is_the_best_there_is(seed, least, form):
    X, y, weights = awkward(seed)
    X = form(X)
    tree = wp.make_estimator("tree", smoothing=0, min_samples_leaf=least, random_state=seed).fit(
        X, y, weights
    )
    gains, shares = np.zeros(X.shape[1]), tree.predict_proba(X)
    for node, rows, left in naive.visits(tree.trees_, 0, X, np.arange(len(X))):
        best = naive.best_purity(X[rows, :12], y[rows], weights[rows], least)
        totals = np.bincount(y[rows], weights[rows], 4)
        if left is None:
            assert len(rows) >= least
            assert best == 0 or len(set(y[rows])) == 1
            assert_allclose(shares[rows[0]], totals / totals.sum())
        else:
            assert naive.purity(left, y[rows], weights[rows]) == pytest.approx(best)
            gains[tree.trees_.features[node]] += best - totals @ totals / totals.sum()
    assert_allclose(tree.feature_importances_, gains / gains.sum(), atol=1e-12)


@pytest.mark.parametrize("form", [np.asarray, widened])
def test_random_cuts_are_weighed_rightly(form):
    X, y, weights = awkward(0)
    X = form(X)
    tree = wp.make_estimator("tree", splitter="random", min_samples_leaf=3, random_state=0).fit(X, y, weights)
    gains = np.zeros(X.shape[1])
    for node, rows, left in naive.visits(tree.trees_, 0, X, np.arange(len(X))):
        assert len(rows) >= 3
        if left is not None:
            totals = np.bincount(y[rows], weights[rows])
            gain = naive.purity(left, y[rows], weights[rows]) - totals @ totals / totals.sum()
            gains[tree.trees_.features[node]] += gain
    assert_allclose(tree.feature_importances_, gains / gains.sum(), atol=1e-12)


@pytest.mark.parametrize("splitter", ["best", "random"])
@pytest.mark.parametrize("form", [np.asarray, widened])
def test_full_trees_fit_their_rows_and_predict_like_the_naive_walk(splitter, form):
    X, y, _ = awkward(0, rows=1500)
    forest = Forest(5, splitter=splitter, bootstrap=False, random_state=0).fit(form(X), y)
    assert_allclose(forest.predict_proba(form(X)), np.eye(4)[y])
    forest.set_params(min_samples_leaf=3, bootstrap=True).fit(form(X), y).check_state()
    new = form(awkward(1, rows=1100)[0])
    for rows in (new, np.nan_to_num(new)):
        assert_allclose(forest.predict_proba(rows), naive.predict_proba(forest.trees_, rows, 4))


@pytest.mark.parametrize("container", [np.asfortranarray, sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize("form", [np.asarray, widened, bits])
def test_the_container_changes_nothing(form, container):
    X, y, _ = awkward(0)
    X = form(X)
    plain, other = (Forest(5, oob_score=True, random_state=0).fit(rows, y) for rows in (X, container(X)))
    assert_array_equal(other.oob_decision_function_, plain.oob_decision_function_)
    assert_array_equal(other.predict_proba(container(X)), plain.predict_proba(X))
    assert_array_equal(other.predict_proba(container(X[:1])), plain.predict_proba(X)[:1])


@pytest.mark.parametrize(
    ("name", "peer"), [("forest", RandomForestClassifier), ("extra_trees", ExtraTreesClassifier)]
)
def test_as_accurate_as_scikit_learn(name, peer):
    X, y = make_classification(4000, 20, n_informative=8, n_classes=5, random_state=0)
    ours, theirs = (
        m.fit(X[:600], y[:600]) for m in (wp.make_estimator(name, random_state=0), peer(random_state=0))
    )
    assert ours.score(X[600:], y[600:]) == pytest.approx(theirs.score(X[600:], y[600:]), abs=0.02)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.015)


@pytest.mark.parametrize("splitter", ["best", "random"])
@pytest.mark.parametrize(
    "values",
    [
        (1e-300, 2e-300),
        (1.7e9, 1.7e9 + 1),
        (1, np.nextafter(1, 2)),
        (-1.7e308, 1.7e308),
        (-np.inf, np.inf),
        (0, np.nan),
        (np.inf, np.nan),
        (-np.inf, np.nan),
    ],
)
def test_any_two_floats_are_told_apart(values, splitter):
    X = np.array(values)[:, None]
    assert_array_equal(
        Forest(9, splitter=splitter, bootstrap=False).fit(X, [0, 1]).predict_proba(X), np.eye(2)
    )


def test_missing_values_follow_the_heavier_side_if_training_had_none():
    for labels in (["a", "b", "b"], ["b", "b", "a"]):
        assert wp.make_estimator("tree").fit([[1], [2], [3]], labels).predict([[np.nan]]) == ["b"]


def test_a_small_leaf_is_less_sure():
    tree = wp.make_estimator("tree").fit(np.arange(10)[:, None], [0] * 8 + [1] * 2)
    assert_allclose(tree.predict_proba([[0], [9]]), [[0.9, 0.1], [0.25, 0.75]])


def test_more_distinct_values_than_ranks():
    x = np.random.default_rng(0).normal(size=(100_000, 1))
    y = np.digitize(x[:, 0], [-1, 0.3])
    assert wp.make_estimator("tree").fit(x, y).score(x, y) > 0.9999


def test_many_classes_on_wide_binary_features():
    y = np.arange(1200) % 300
    X = (np.random.default_rng(0).random((1200, 3000)) < 0.002) | (np.arange(3000) % 300 == y[:, None])
    for form in (np.asarray, sparse.csr_array):
        forest = Forest(10, random_state=0).fit(form(X[:900]), y[:900])
        assert forest.score(form(X[900:]), y[900:]) > 0.95
        assert len(forest.trees_.classes) < len(forest.trees_.features)


def test_out_of_bag_scores_are_honest_also_for_groups():
    X, y, _ = awkward(0, rows=100)
    forest = Forest(oob_score=True, random_state=0)
    assert forest.fit(X, y).oob_score_ < 0.4
    assert_allclose(forest.oob_decision_function_.sum(axis=1), 1)
    X, y, groups = X.repeat(3, axis=0), y.repeat(3), np.arange(100).repeat(3)
    assert forest.fit(X, y).oob_score_ > 0.9
    assert forest.fit(X, y, groups=groups).oob_score_ < 0.4
    assert not hasattr(forest.set_params(oob_score=False).fit(X, y), "oob_score_")


def test_rows_without_weight_are_left_out():
    X, y, _ = awkward(0)
    forest = Forest(10, random_state=0).fit(X, y, sample_weight=y != 2)
    assert not forest.predict_proba(X)[:, 2].any()


@pytest.mark.parametrize("splitter", ["best", "random"])
def test_threads_change_nothing(splitter):
    X, y, _ = awkward(0, rows=6000)
    one, two = (
        Forest(60, splitter=splitter, oob_score=True, random_state=0, n_jobs=n).fit(X, y) for n in (1, 2)
    )
    two.check_state()
    assert_array_equal(one.predict_proba(X), two.predict_proba(X))
    assert_array_equal(one.oob_decision_function_, two.oob_decision_function_)
    assert_array_equal(one.feature_importances_, two.feature_importances_)


@pytest.mark.parametrize(
    ("name", "position", "value"),
    [
        ("features", 0, 12),
        ("features", -1, -1),
        ("children", 0, 0),
        ("children", 0, 10**6),
        ("children", -1, 0),
        ("thresholds", -1, 0),
        ("missing_right", -1, True),
        ("roots", 0, 1),
        ("roots", 1, 2),
        ("starts", -1, 0),
        ("stops", -1, 10**6),
        ("classes", 0, 4),
        ("shares", 0, 0),
        ("shares", 0, np.nan),
    ],
)
def test_tampered_trees_are_refused(name, position, value):
    forest = Forest(2, random_state=0).fit(*awkward(0))
    array = getattr(forest.trees_, name).copy()
    array[position] = value
    forest.trees_ = replace(forest.trees_, **{name: array})
    with pytest.raises(wp.ModelFileError):
        forest.check_state()


@pytest.mark.parametrize(
    "settings",
    [
        {"n_estimators": 0},
        {"n_estimators": 10**12},
        {"max_features": 1.5},
        {"max_features": "all"},
        {"splitter": "worst"},
        {"class_weight": {9: 1}},
        {"oob_score": True, "bootstrap": False},
    ],
)
def test_bad_parameters(settings):
    with pytest.raises(wp.InputError, match=next(iter(settings))):
        Forest(**settings).fit([[0], [1]], [0, 1])
