"""The landmark paper's convolutional network."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wayprint.learners.base import FINITE, Floats, generator, softmax
from wayprint.learners.pairs import by_rows, product
from wayprint.learners.scored import ScoredLearner
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import check_count, check_number
from wayprint.runtime.state import expect, expect_array, stored


@stored("learners.CNN")
class CNN(ScoredLearner):
    """A row as a sequence: one convolution, a ReLU and a linear layer, trained by Adam on cross-entropy.

    Parameters
    ----------
    filters : int
    width : int
        The length of a filter. Rows get one zero on each side, and a filter is cut to what then fits.
    steps : int
        Steps of Adam. While mistake-driven landmarks are being chosen, a tenth of them is taken.
    learning_rate : float
    alpha : float
        The L2 penalty, against the loss summed over all rows. The paper has none.
    batch_size : int
        The rows drawn for a step; all, if there are no more.
    standardize : bool
        Whether to give each feature mean 0 and deviation 1 first.
    random_state : int, optional
    """

    filters_: Floats
    weights_: Floats
    biases_: Floats

    def __init__(
        self,
        filters: int = 10,
        *,
        width: int = 5,
        steps: int = 1000,
        learning_rate: float = 0.01,
        alpha: float = 0.1,
        batch_size: int = 256,
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.filters = filters
        self.width = width
        self.steps = steps
        self.learning_rate = learning_rate
        self.alpha = alpha
        self.batch_size = batch_size
        self.standardize = standardize
        self.random_state = random_state

    def _learn(self, X: Floats, codes: NDArray[np.int64]) -> None:
        self._train(X, codes, check_count("steps", self.steps))

    def _learn_roughly(self, X: Floats, codes: NDArray[np.int64]) -> None:
        self._train(X, codes, 1 + check_count("steps", self.steps) // 10)

    def _train(self, X: Floats, codes: NDArray[np.int64], steps: int) -> None:
        rate, batch = (
            check_number("learning_rate", self.learning_rate),
            check_count("batch_size", self.batch_size),
        )
        penalty, random = check_number("alpha", self.alpha, zero=True) / len(X), generator(self.random_state)
        width, filters = (
            min(check_count("width", self.width), X.shape[1] + 2),
            check_count("filters", self.filters),
        )
        hidden, classes = (X.shape[1] + 3 - width) * filters, len(self.classes_)
        layers = [
            random.uniform(-1, 1, shape) / np.sqrt(inputs)
            for shape, inputs in (
                ((width + 1, filters), width),
                ((hidden, classes), hidden),
                (classes, hidden),
            )
        ]
        moments = [np.zeros((2, *layer.shape)) for layer in layers]
        windows, labels = _windows(X[:batch], width), codes
        for step in range(1, steps + 1):
            if len(X) > batch:
                rows = random.choice(len(X), batch, replace=False)
                windows, labels = _windows(X[rows], width), codes[rows]
            for layer, slope, (mean, square) in zip(
                layers, gradients(windows, labels, *layers), moments, strict=True
            ):
                slope += penalty * layer
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope * slope - square)
                layer -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            if step % 50 == 0 or step == steps:
                report_progress("Training the network", step, steps)
        self.filters_, self.weights_, self.biases_ = layers

    def _scores(self, X: Floats) -> Floats:
        return by_rows(self._forward, X, len(self.weights_), n_jobs=1)

    def _forward(self, X: Floats) -> Floats:
        hidden = product(_windows(X, len(self.filters_) - 1), self.filters_).clip(min=0)
        return product(hidden.reshape(len(X), len(self.weights_)), self.weights_) + self.biases_

    def check_state(self) -> None:
        super().check_state()
        expect_array(self.filters_, "filters", np.float64, None, None, within=FINITE)
        width, classes = len(self.filters_) - 1, len(self.classes_)
        expect(1 <= width <= self.n_features_in_ + 2 and self.filters_.size, "filters")
        hidden = (self.n_features_in_ + 3 - width) * self.filters_.shape[1]
        expect_array(self.weights_, "weights", np.float64, hidden, classes, within=FINITE)
        expect_array(self.biases_, "biases", np.float64, classes, within=FINITE)


def _windows(X: Floats, width: int) -> Floats:
    """One row for each position of a filter in each padded row, ending in a 1 for the filter's bias."""
    windows = sliding_window_view(np.pad(X, ((0, 0), (1, 1))), width, axis=1).reshape(-1, width)
    return np.column_stack([windows, np.ones(len(windows))])


def gradients(windows: Floats, codes: Any, filters: Floats, weights: Floats, biases: Floats) -> list[Floats]:
    """The slopes of the mean cross-entropy in the filters, the weights and the biases."""
    hidden = np.maximum(windows @ filters, 0).reshape(len(codes), -1)
    errors = softmax(hidden @ weights + biases)
    errors[np.arange(len(codes)), codes] -= 1
    errors /= len(codes)
    blame = (errors @ weights.T) * (hidden > 0)
    return [windows.T @ blame.reshape(len(windows), -1), hidden.T @ errors, errors.sum(axis=0)]
