import numpy as np
import pytest
from scipy import sparse

import wayprint as wp
from wayprint.learners import MLP
from wayprint.learners.mlp import STAGES


def naive_network(X, codes, units, epochs, size, seed):
    """Dense Adam on every weight in every step, drawing the same random numbers."""
    random, X = np.random.default_rng(seed), np.column_stack([X, np.ones(len(X))])
    layers = [random.uniform(-0.05, 0.05, s) for s in ((X.shape[1], units), (units + 1, codes.max() + 1))]
    layers[0][-1] = layers[1][-1] = 0
    random.random(len(X))
    for share, rate in STAGES:
        means, squares, step = [0, 0], [0, 0], 0
        for _ in range(round(share * epochs)):
            for rows in np.split(random.permutation(len(X)), range(size, len(X), size)):
                sums, step = X[rows] @ layers[0], step + 1
                gates = 2 * (random.random(sums.shape, np.float32) >= 0.5) * (sums > 0)
                hidden = np.column_stack([sums * gates, np.ones(len(rows))])
                errors = np.exp(hidden @ layers[1])
                errors /= errors.sum(axis=1, keepdims=True)
                errors = (errors - np.eye(codes.max() + 1)[codes[rows]]) / len(rows)
                for n, slope in enumerate(
                    [X[rows].T @ (errors @ layers[1][:-1].T * gates), hidden.T @ errors]
                ):
                    means[n] = 0.9 * means[n] + 0.1 * slope
                    squares[n] = 0.999 * squares[n] + 0.001 * slope**2
                    corrected = rate * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
                    layers[n] -= corrected * means[n] / (np.sqrt(squares[n]) + 1e-7)
    return layers


def test_training_equals_plain_adam_although_columns_are_merged_and_skipped():
    random, codes = np.random.default_rng(0), np.arange(45) % 3
    X = random.random((45, 30)) < np.where(np.arange(30) % 3 == codes[:, None], 0.15, 0.02)
    X = np.hstack([X, X[:, :8], X[:, :3], np.zeros((45, 1)), np.ones((45, 1))])
    model = MLP(8, epochs=23, min_steps=0, batch_size=10, random_state=1).fit(sparse.csr_array(X), codes)
    hidden, output = naive_network(X, codes, 8, 23, 10, seed=1)
    assert np.abs(hidden).max() > 0.08
    np.testing.assert_allclose(model.hidden_weights_, hidden, atol=1e-4)
    np.testing.assert_allclose(model.output_weights_, output, atol=1e-4)


def test_dense_features_work_in_any_unit_and_with_gaps(tmp_path):
    X = np.random.default_rng(0).normal(size=(300, 2))
    labels = np.where(X[:, 0] * X[:, 1] > 0, "same", "opposite")
    X = np.column_stack([X * [1e5, 1e-3] + [4e6, 0], np.where(np.arange(300) % 2, np.nan, 1)])
    wp.save(wp.make_estimator("mlp", random_state=0).fit(X[:150], labels[:150]), tmp_path / "model")
    assert wp.load(tmp_path / "model").score(X[150:], labels[150:]) > 0.9


@pytest.mark.parametrize("setting", [{"dropout": 1}, {"units": 0}, {"epochs": 1.5}, {"batch_size": 0}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(wp.InputError, match=next(iter(setting))):
        MLP(**setting).fit([[0], [1]], [0, 1])
