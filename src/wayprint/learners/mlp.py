"""The network of the MasterMovelets paper.

Movelet features are wide and sparse, so nearly all of the work is Adam on the first layer. Two facts spare
most of it. Equal columns get equal gradients, so they train as one. And while a column is absent from the
batches its weights only coast on their momentum, which has a closed form.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wayprint.learners.base import (
    Floats,
    Learner,
    Scaler,
    dense,
    equal_columns,
    generator,
    is_sparse,
    softmax,
)
from wayprint.learners.pairs import product
from wayprint.runtime.blas import serial_blas
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import InputError, check_count, check_number
from wayprint.runtime.kernels import uncounted_kernel
from wayprint.runtime.state import expect, expect_array, stored

Singles = NDArray[np.float32]

# Each stage's share of the epochs, and its learning rate. Adam starts afresh in each.
STAGES = ((80 / 230, 95e-5), (50 / 230, 75e-5), (50 / 230, 55e-5), (30 / 230, 25e-5), (20 / 230, 15e-5))
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-7
_COAST = _MEAN_DECAY / _SQUARE_DECAY**0.5
_MOST_UNITS = 10_000


@stored("learners.MLP")
class MLP(Learner):
    """One layer of ReLU units with dropout, trained by Adam on cross-entropy in five stages of falling rate.

    Sparse features are taken as they are, as in the paper. Dense ones get mean 0 and deviation 1 first.

    Parameters
    ----------
    units : int
    dropout : float
        The share of units that is left out for each training row.
    epochs : int
    min_steps : int
        A small training set gets more epochs, so that Adam takes at least about this many steps.
    batch_size : int
    random_state : int, optional
    """

    scaler_: Scaler | None
    hidden_weights_: Singles
    output_weights_: Singles

    def __init__(
        self,
        units: int = 100,
        *,
        dropout: float = 0.5,
        epochs: int = 230,
        min_steps: int = 1000,
        batch_size: int = 200,
        random_state: Any = None,
    ) -> None:
        self.units = units
        self.dropout = dropout
        self.epochs = epochs
        self.min_steps = min_steps
        self.batch_size = batch_size
        self.random_state = random_state

    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        units, random = check_count("units", self.units, most=_MOST_UNITS), generator(self.random_state)
        if check_number("dropout", self.dropout, zero=True) >= 1:
            raise InputError(f"dropout must be below 1; got {self.dropout!r}.")
        self.scaler_ = None if is_sparse(X) else Scaler.of(dense(X))
        X = self._inputs(X)
        hidden, output = (
            random.uniform(-0.05, 0.05, shape).astype(np.float32)
            for shape in ((X.shape[1], units), (units + 1, len(self.classes_)))
        )
        hidden[-1] = output[-1] = 0  # the biases
        firsts, groups, copies = equal_columns(X, random)
        merged = sparse.eye_array(len(firsts), dtype=np.float32, format="csc")[:, groups] @ hidden
        with serial_blas():
            trained, self.output_weights_ = self._train(X[:, firsts], codes, merged, copies, output, random)
        self.hidden_weights_ = hidden + ((trained - merged) / copies[:, None]).astype(np.float32)[groups]

    def _train(
        self, X: Any, codes: Any, hidden: Singles, copies: Any, output: Singles, random: np.random.Generator
    ) -> tuple[Singles, Singles]:
        size = check_count("batch_size", self.batch_size)
        batches = -(-len(codes) // size)
        epochs = max(
            check_count("epochs", self.epochs), check_count("min_steps", self.min_steps, 0) / batches
        )
        stages = [(max(1, round(share * epochs)) * batches, rate) for share, rate in STAGES]
        done, total, batch = 0, sum(steps for steps, _ in stages), None
        for steps, rate in stages:
            first, second = _with_moments(hidden), _with_moments(output.reshape(1, -1))[0]
            output, settled = second[0].reshape(output.shape), np.zeros(len(hidden), np.int64)
            rates, tails = _schedule(rate, steps)
            for step in range(steps):
                if batches > 1 or batch is None:
                    if step % batches == 0:
                        order = random.permutation(len(codes))
                    rows = order[step % batches * size :][:size]
                    part = X[rows].tocsc()
                    batch = part.indptr.astype(np.int64), part.indices.astype(np.int32), part.data
                sums = np.zeros((len(rows), hidden.shape[1]), np.float32)
                _forward(*batch, first, copies, settled, step, tails, sums)
                kept = random.random(sums.shape, np.float32) >= self.dropout
                blame, slopes = _gradients(sums, kept / np.float32(1 - self.dropout), output, codes[rows])
                _backward(*batch, first, copies, blame, rates[step], np.empty_like(sums[0]))
                _adam(second, slopes.ravel(), rates[step])
                if (done := done + 1) % 10 == 0 or done == total:
                    report_progress("Training the network", done, total)
            coasting = first[:, 1] / (np.sqrt(first[:, 2]) + np.float32(_EPSILON))
            hidden = first[:, 0] - coasting * (copies * tails[settled]).astype(np.float32)[:, None]
        return hidden, output.copy()

    def _inputs(self, X: Any) -> Any:
        """Sparse rows that end in a 1 for the bias."""
        X = sparse.csr_array(X if self.scaler_ is None else self.scaler_(dense(X)), dtype=np.float32)
        X = sparse.hstack([X, sparse.csr_array(np.ones((X.shape[0], 1), np.float32))], format="csr")
        np.nan_to_num(X.data, copy=False, posinf=0, neginf=0)
        return X

    def _predict_proba(self, X: Any) -> Floats:
        hidden = (self._inputs(X) @ self.hidden_weights_).clip(min=0).astype(np.float64)
        output = self.output_weights_.astype(np.float64)
        return softmax(product(hidden, output[:-1]) + output[-1])

    def check_state(self) -> None:
        super().check_state()
        expect(self.scaler_ is None or len(self.scaler_.centre) == self.n_features_in_, "scaling")
        inputs, classes, sane = self.n_features_in_ + 1, len(self.classes_), (-1e9, 1e9)
        expect_array(self.hidden_weights_, "weights", np.float32, inputs, None, within=sane)
        units = self.hidden_weights_.shape[1]
        expect_array(self.output_weights_, "weights", np.float32, units + 1, classes, within=sane)


def _with_moments(weights: Singles) -> Singles:
    """Each row of weights, followed by Adam's means of its slopes and of their squares."""
    state = np.zeros((len(weights), 3, weights.shape[1]), np.float32)
    state[:, 0] = weights
    return state


def _schedule(rate: float, steps: int) -> tuple[Floats, Floats]:
    """Adam's corrected rate in each step, and how far weights would coast from that step to the last."""
    counts = np.arange(1, steps + 1)
    rates, tails = rate * np.sqrt(1 - _SQUARE_DECAY**counts) / (1 - _MEAN_DECAY**counts), np.zeros(steps + 1)
    for step in reversed(range(steps)):
        tails[step] = _COAST * (rates[step] + tails[step + 1])
    return rates, tails


def _gradients(sums: Singles, kept: Any, output: Singles, codes: Any) -> tuple[Singles, Singles]:
    """The slopes of the mean cross-entropy in the units' inputs and in the output weights."""
    gates = kept * (sums > 0)
    units = sums * gates
    scores = units @ output[:-1] + output[-1]
    # Without the floor, sure rows would give denormal numbers, which are slow.
    errors = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[np.arange(len(codes)), codes] -= 1
    errors /= len(codes)
    return errors @ output[:-1].T * gates, np.vstack([units.T @ errors, errors.sum(axis=0)])


@uncounted_kernel
def _adam(state: Any, slopes: Any, rate: float) -> None:
    weights, means, squares = state[0], state[1], state[2]
    for i in range(len(slopes)):
        mean = np.float32(_MEAN_DECAY) * means[i] + np.float32(1 - _MEAN_DECAY) * slopes[i]
        square = (
            np.float32(_SQUARE_DECAY) * squares[i] + np.float32(1 - _SQUARE_DECAY) * slopes[i] * slopes[i]
        )
        weights[i] -= np.float32(rate) * mean / (np.sqrt(square) + np.float32(_EPSILON))
        means[i] = mean if abs(mean) > np.float32(1e-25) else np.float32(0)
        squares[i] = max(square, np.float32(1e-30))


@uncounted_kernel
def _forward(
    starts: Any,
    rows: Any,
    values: Any,
    state: Any,
    copies: Any,
    settled: Any,
    step: int,
    tails: Any,
    sums: Any,
) -> None:
    """Bring the weights of the batch's columns up to this step, and add up each unit's input."""
    for column in range(len(state)):
        if starts[column] == starts[column + 1]:
            continue
        weights, means, squares = state[column, 0], state[column, 1], state[column, 2]
        idle = step - settled[column]
        if idle:
            way = np.float32(copies[column] * (tails[settled[column]] - _COAST**idle * tails[step]))
            mean_decay, square_decay = np.float32(_MEAN_DECAY**idle), np.float32(_SQUARE_DECAY**idle)
            for i in range(len(weights)):
                weights[i] -= way * means[i] / (np.sqrt(squares[i]) + np.float32(_EPSILON))
                means[i] *= mean_decay
                squares[i] *= square_decay
        settled[column] = step + 1
        for entry in range(starts[column], starts[column + 1]):
            value, row = values[entry], sums[rows[entry]]
            for i in range(len(row)):
                row[i] += value * weights[i]


@uncounted_kernel
def _backward(
    starts: Any, rows: Any, values: Any, state: Any, copies: Any, blame: Any, rate: float, slopes: Any
) -> None:
    """Take a step of Adam for each of the batch's columns."""
    for column in range(len(state)):
        if starts[column] == starts[column + 1]:
            continue
        for i in range(len(slopes)):
            slopes[i] = 0
        for entry in range(starts[column], starts[column + 1]):
            value, row = values[entry], blame[rows[entry]]
            for i in range(len(row)):
                slopes[i] += value * row[i]
        _adam(state[column], slopes, rate * copies[column])
