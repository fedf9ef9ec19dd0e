"""The landmark paper's convolutional network."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import FINITE, Floats, generator, softmax
from wayprint.learners.pairs import by_rows, product
from wayprint.learners.scored import ScoredLearner
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import check_count, check_number
from wayprint.runtime.state import expect, expect_array, stored

_MOST_FILTERS = 1000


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
        rate = check_number("learning_rate", self.learning_rate)
        batch = check_count("batch_size", self.batch_size)
        penalty, random = check_number("alpha", self.alpha, zero=True) / len(X), generator(self.random_state)
        width = min(check_count("width", self.width), X.shape[1] + 2)
        filters = check_count("filters", self.filters, most=_MOST_FILTERS)
        hidden, classes = (X.shape[1] + 3 - width) * filters, len(self.classes_)
        shapes = (filters, width + 1), (classes, hidden), (classes, 1)
        # The layers are views of one vector, so that a step of Adam is a few operations.
        sizes = [rows * columns for rows, columns in shapes]
        values = random.uniform(-1, 1, sum(sizes)) / np.sqrt(np.repeat([width, hidden, hidden], sizes))
        layers = [
            part.reshape(s) for part, s in zip(np.split(values, np.cumsum(sizes[:2])), shapes, strict=True)
        ]
        mean, square = np.zeros((2, len(values)))
        batches = _batches(X, codes, width, batch, random)
        for step in range(1, steps + 1):
            slope = np.concatenate(gradients(*next(batches), *layers), axis=None) + penalty * values
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            values -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            if step % 50 == 0 or step == steps:
                report_progress("Training the network", step, steps)
        self.filters_, self.weights_, self.biases_ = layers[0].copy(), layers[1].copy(), layers[2].flatten()

    def _scores(self, X: Floats) -> Floats:
        return by_rows(self._forward, X, self.weights_.shape[1], n_jobs=1)

    def _forward(self, X: Floats) -> Floats:
        hidden = product(self.filters_, _windows(X, self.filters_.shape[1] - 1)).clip(min=0)
        return product(self.weights_, hidden.reshape(self.weights_.shape[1], len(X))).T + self.biases_

    def check_state(self) -> None:
        super().check_state()
        expect_array(self.filters_, "filters", np.float64, None, None, within=FINITE)
        width, classes = self.filters_.shape[1] - 1, len(self.classes_)
        expect(1 <= width <= self.n_features_in_ + 2 and self.filters_.size, "filters")
        hidden = (self.n_features_in_ + 3 - width) * len(self.filters_)
        expect_array(self.weights_, "weights", np.float64, classes, hidden, within=FINITE)
        expect_array(self.biases_, "biases", np.float64, classes, within=FINITE)


def _windows(X: Floats, width: int) -> Floats:
    """One column for each position of a filter in each padded row, ending in a 1 for the filter's bias.

    Here and in the layers, the rows of ``X`` run along the last axis, which is the long one.
    """
    padded = np.zeros((X.shape[1] + 2, len(X)))
    padded[1:-1] = X.T
    windows = np.ones((width + 1, len(padded) + 1 - width, len(X)))
    for offset in range(width):
        windows[offset] = padded[offset : offset + windows.shape[1]]
    return windows.reshape(width + 1, -1)


def _batches(X: Floats, codes: Any, width: int, size: int, random: np.random.Generator) -> Iterator[Any]:
    """The windows and labels of random rows, without end."""
    if len(X) <= size:
        yield from repeat((_windows(X, width), codes))
    while True:
        rows = random.choice(len(X), size, replace=False)
        yield _windows(X[rows], width), codes[rows]


def gradients(windows: Floats, codes: Any, filters: Floats, weights: Floats, biases: Floats) -> list[Floats]:
    """The slopes of the mean cross-entropy in the filters, the weights and the biases."""
    hidden = (filters @ windows).reshape(-1, len(codes))
    active = hidden > 0
    hidden *= active
    errors = softmax((weights @ hidden + biases).T).T
    errors[codes, np.arange(len(codes))] -= 1
    errors /= len(codes)
    slopes = errors @ hidden.T
    blame = np.matmul(weights.T, errors, out=hidden)
    blame *= active
    return [blame.reshape(len(filters), -1) @ windows.T, slopes, errors.sum(axis=1)]
