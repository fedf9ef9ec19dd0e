import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_classification
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

import wayprint as wp
from wayprint.learners import ESTIMATORS, cnn, pairs
from wayprint.learners.base import Scaler, softmax

EIGHT = ["linear_svm", "gaussian_svm", "polynomial_svm", "tree", "forest", "knn", "logistic", "cnn"]


def quick(name):
    return wp.make_estimator(name, random_state=0, **({"steps": 150} if name == "cnn" else {}))


def overlapping(classes, rows=200):
    return make_classification(rows, 6, n_informative=4, n_classes=classes, random_state=0)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", ESTIMATORS)
def test_any_units_and_gaps(name, classes, tmp_path):
    X, codes = make_blobs(240, 6, centers=classes, random_state=0)
    X = np.column_stack(
        [X * [1e-9, 1, 1e3, 1e6, 1, 1] + [0, 0, 0, 0, 1.7e9, 0], np.full((240, 2), (7, np.nan))]
    )
    X[np.random.default_rng(0).random(X.shape) < 0.03] = np.nan
    y = np.array(["walk", "tram", "01", "bus"])[codes]
    model = clone(quick(name)).fit(X[:160], y[:160])
    shares = model.predict_proba(X[160:])
    assert model.score(X[160:], y[160:]) > 0.9
    assert shares.max(axis=1).mean() > 0.8
    assert_allclose(shares.sum(axis=1), 1, rtol=1e-6)
    wp.save(model, tmp_path / "model")
    assert_array_equal(wp.load(tmp_path / "model").predict_proba(X[160:]), shares)


@pytest.mark.parametrize("name", EIGHT)
def test_a_row_is_the_same_alone_in_a_batch_or_sparse(name):
    X, y = overlapping(3)
    model = quick(name).fit(X, y)
    shares = model.predict_proba(X)
    assert_array_equal(np.vstack([model.predict_proba(X[[row]]) for row in range(9)]), shares[:9])
    assert_array_equal(model.predict_proba(sparse.csr_array(X)), shares)
    assert model.predict_proba(X[:0]).shape == (0, 3)
    assert_allclose(model.predict_proba([[np.inf, -np.inf, 1e308, np.nan, 0, 0]]).sum(), 1)


@pytest.mark.parametrize("name", EIGHT)
@pytest.mark.parametrize(
    ("X", "y"), [([[0], [1]], [0, 1]), ([[0]] * 4, [0, 0, 1, 1]), ([[0], [1], [2], [9]], [0, 0, 0, 1])]
)
def test_tiny_sets(name, X, y):
    assert_allclose(quick(name).fit(X, y).predict_proba(X).sum(axis=1), 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["linear_svm", "gaussian_svm", "logistic"])
def test_more_classes_than_half_the_rows(name):
    y = np.arange(36) % 24
    assert quick(name).fit(np.eye(24)[y], y).score(np.eye(24), np.arange(24)) == 1


def test_a_rough_fit_samples_every_class():
    y = np.r_[np.zeros(2999, int), 1, 2, 3]
    assert quick("gaussian_svm").fit_roughly(y[:, None], y).decision_function([[0]]).shape == (1, 4)


@pytest.mark.parametrize("name", EIGHT)
def test_bad_input(name):
    with pytest.raises(NotFittedError):
        quick(name).predict([[0]])
    with pytest.raises(wp.InputError, match="one label a row"):
        quick(name).fit([[0], [1]], [0])
    with pytest.raises(wp.InputError, match="matrix of numbers"):
        quick(name).fit([["a"], ["b"]], [0, 1])
    with pytest.raises(wp.InputError, match="fitted on 1 feature; got 2"):
        quick(name).fit([[0], [1]], [0, 1]).predict([[0, 1]])


@pytest.mark.parametrize("name", EIGHT)
def test_any_array_cut_short_is_refused(name):
    model = quick(name).fit(*overlapping(3, rows=40))
    arrays = {key: value for key, value in vars(model).items() if isinstance(value, np.ndarray)}
    for key, array in arrays.items():
        setattr(model, key, array[:1])
        with pytest.raises(wp.ModelFileError):
            model.check_state()
        setattr(model, key, array)


@pytest.mark.parametrize("classes", [2, 4])
def test_our_arrays_predict_as_scikit_learn_does(classes):
    X, y = overlapping(classes)

    def ours(name, **settings):
        return wp.make_estimator(name, standardize=False, **settings).fit(X, y)

    assert_allclose(
        ours("linear_svm").decision_function(X), LinearSVC(dual=False).fit(X, y).decision_function(X)
    )
    assert_allclose(ours("logistic").predict_proba(X), LogisticRegression().fit(X, y).predict_proba(X))
    assert_allclose(ours("knn").predict_proba(X), KNeighborsClassifier().fit(X, y).predict_proba(X))
    first, second = np.triu_indices(classes, 1)
    for name, kernel in (("gaussian_svm", "rbf"), ("polynomial_svm", "poly")):
        peer = SVC(C=10, kernel=kernel, gamma=0.1, coef0=1, decision_function_shape="ovo").fit(X, y)
        expected = leads = peer.decision_function(X)
        if classes > 2:
            duels = [np.hstack([leads[:, first == c], -leads[:, second == c]]) for c in range(classes)]
            expected = np.min(duels, axis=2).T / 2
        assert_allclose(ours(name, gamma=0.1).decision_function(X), expected, atol=1e-8)


@pytest.mark.parametrize("name", ["linear_svm", "gaussian_svm", "polynomial_svm"])
def test_confidence_is_about_the_accuracy(name):
    X, y = overlapping(3, rows=2400)
    model = quick(name).fit(X[:400], y[:400])
    confidence = model.predict_proba(X[400:]).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(X[400:], y[400:]), abs=0.1)


def test_tied_neighbours_share_the_vote():
    model = wp.make_estimator("knn", n_neighbors=2, standardize=False).fit(
        [[0], [1], [1], [-1]], list("abbc")
    )
    assert_allclose(model.predict_proba([[0]]), [[1 / 2, 1 / 3, 1 / 6]])


def test_the_networks_gradients_are_its_slopes():
    random = np.random.default_rng(0)
    X, codes = random.normal(size=(7, 6)), random.integers(3, size=7)
    layers = [random.normal(size=shape) for shape in ((2, 6), (3, 8), (3, 1))]

    def loss(values, index):
        filters, weights, biases = (
            values.reshape(a.shape) if i == index else a for i, a in enumerate(layers)
        )
        maps = [[np.correlate(np.pad(row, 1), f[:-1]) + f[-1] for f in filters] for row in X]
        hidden = np.maximum(maps, 0).reshape(7, -1)
        return -np.log(softmax(hidden @ weights.T + biases.T)[np.arange(7), codes]).mean()

    for index, slope in enumerate(cnn.gradients(cnn._windows(X, 5), codes, *layers)):
        assert_allclose(slope.ravel(), approx_fprime(layers[index].ravel(), loss, 1e-7, index), atol=1e-4)


def test_products_and_distances():
    X, columns = (np.random.default_rng(0).normal(size=shape).round() for shape in ((5, 7), (7, 1100)))
    assert_allclose(pairs.product(X, columns), X @ columns)
    assert_allclose(pairs.squared_distances(X, columns), cdist(X, columns.T, "sqeuclidean"))


def test_a_column_that_hardly_varied_cannot_drown_the_rest():
    scaler = Scaler.of(np.array([[0, 0.1, 1], [2e-200, 0.1, 3]]))
    assert_allclose(scaler(np.array([[0.5, 5, 3], [0, np.inf, np.nan]])), [[10, 0, 1], [-1, 0, 0]])


def test_unknown_parameters_are_named():
    with pytest.raises(wp.InputError, match="Did you mean 'n_estimators'"):
        wp.make_estimator("forest", estimators=5)
