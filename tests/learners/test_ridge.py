import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge as Reference
from sklearn.metrics import log_loss

import wayprint as wp
from wayprint.learners import ridge
from wayprint.learners.ridge import Ridge


def words(rows, columns, classes, seed=0):
    """Sparse rows in which each class favours its own columns."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    chances = np.where(np.arange(columns) % classes == y[:, None], 0.25, 0.02)
    return sparse.csr_array(rng.random((rows, columns)) < chances, dtype=np.float32), y


@pytest.mark.parametrize("shape", [(200, 30), (60, 400), (240, 3000)])
@pytest.mark.parametrize("largest", [8192, 10])
def test_every_route_solves_ridge_regression(shape, largest, monkeypatch):
    monkeypatch.setattr(ridge, "_LARGEST_FACTORISED", largest)
    monkeypatch.setattr(ridge, "_ROWS_LEFT_OUT", 20)
    X, y = words(*shape, classes=shape[0] // 4)
    model = Ridge(alpha=0.5, scaling="none").fit(X, y)
    dense = X.toarray().astype(float)
    reference = Reference(alpha=0.5 * dense.var(axis=0).sum()).fit(dense, np.eye(y.max() + 1)[y])
    scores = model.decision_function(X) / model.sharpness_
    np.testing.assert_allclose(scores, reference.predict(dense), atol=5e-3 if largest == 10 else 1e-5)


@pytest.mark.parametrize("columns", [40, 300])
def test_probabilities_are_calibrated(columns):
    X, y = words(2200, columns, classes=20)
    probabilities = Ridge().fit(X[:200], y[:200]).predict_proba(X[200:])
    accuracy = (probabilities.argmax(axis=1) == y[200:]).mean()
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)
    assert log_loss(y[200:], probabilities) < np.log(20)


def test_sixteen_equal_columns_count_as_four():
    X, y = words(200, 30, classes=5)
    alone, copied = (Ridge().fit(table, y).factors_ for table in (X, X[:, [*range(30), *[0] * 15]]))
    np.testing.assert_allclose(copied[1:30], alone[1:])
    assert np.square(copied[[0, *range(30, 45)]]).sum() == pytest.approx(4 * alone[0] ** 2)


def test_dense_input_may_have_gaps_constants_and_any_scale():
    rng = np.random.default_rng(1)
    y = rng.integers(0, 2, 80)
    X = np.column_stack([1e-9 * (y + rng.normal(0, 0.1, 80)), np.full(80, 0.1), np.full(80, np.nan)])
    X[0, 0] = np.nan
    assert (Ridge().fit(X, y).predict(X)[1:] == y[1:]).all()


@pytest.mark.parametrize("shape", [(200, 30), (240, 3000)])
def test_saved_model_gives_the_same_rows_in_any_batch(shape, tmp_path):
    X, y = words(*shape, classes=shape[0] // 2)
    model = Ridge().fit(X, y)
    assert (model.rows_ is not None) == (shape[1] == 3000)
    wp.save(model, tmp_path / "ridge.wayprint")
    loaded = wp.load(tmp_path / "ridge.wayprint")
    np.testing.assert_array_equal(loaded.predict_proba(X[7:8]), model.predict_proba(X)[7:8])
