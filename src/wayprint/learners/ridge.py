"""A linear classifier by least squares: one factorisation serves every class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wayprint.learners.base import FINITE, Learner, equal_columns, softmax
from wayprint.learners.scored import calibrate
from wayprint.runtime.blas import serial_blas
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import check_choice, check_number
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored

# Penalties, as multiples of a row's mean squared length. Large problems take only the first.
_PENALTIES = (0.3, 10.0, 3.0, 1.0, 0.1, 0.03, 0.01, 0.001)
_LARGEST_TUNED = 1500
_LARGEST_FACTORISED = 8192
_ROWS_LEFT_OUT = 1000
_STEPS = 40
_SHARPNESS = np.exp([-2, 7])
_TASK = "Fitting the ridge classifier"


@stored("learners.Ridge")
class Ridge(Learner):
    """Ridge regression on class indicators, with probabilities calibrated on rows left out.

    Parameters
    ----------
    alpha : float, optional
        The penalty, as a multiple of the mean squared length of the centred rows. By default it is chosen
        by leave-one-out where the matrix has at most 1,500 rows or columns, and is otherwise 0.3.
    scaling : {"auto", "standard", "idf", "none"}
        ``"standard"`` gives columns unit variance. ``"idf"`` weighs rare columns more, lets n equal columns
        count as √n, and gives rows unit length. ``"auto"`` takes the first for dense input and the second
        for sparse. NaN counts as the column's mean under ``"standard"``, and otherwise as 0.
    """

    scaling_: str
    sharpness_: float

    def __init__(self, alpha: float | None = None, scaling: str = "auto") -> None:
        self.alpha = alpha
        self.scaling = scaling

    @serial_blas()
    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        self._fit_scaling(X := _as_matrix(X))
        X, classes = self._scaled(X), len(self.classes_)
        mean = np.asarray(X.mean(axis=0, dtype=np.float64))
        spread = float((X * X).sum(dtype=np.float64) / len(codes) - mean @ mean)
        penalties = _PENALTIES if min(X.shape) <= _LARGEST_TUNED else _PENALTIES[:1]
        if self.alpha is not None:
            penalties = (check_number("alpha", self.alpha),)
        left_out = np.random.default_rng(0).permutation(len(codes))[: min(_ROWS_LEFT_OUT, len(codes))]
        solve = _factorised if min(X.shape) <= _LARGEST_FACTORISED else _iterated
        targets = sparse.eye_array(classes, format="csr")[codes]
        best = np.inf
        for weights, scores in solve(X, mean, targets, np.multiply(penalties, max(spread, 1e-6)), left_out):
            sharpness, loss = calibrate(scores, codes[left_out], *_SHARPNESS)
            if loss < best:
                best, self.sharpness_, self.weights_ = loss, sharpness, weights.astype(np.float32)
        report_progress(_TASK, 1, 1)
        self.rows_ = None
        if X.shape[0] < X.shape[1] or solve is _iterated:  # so far the weights belong to rows, not columns
            if sparse.issparse(X) and 2 * X.nnz + self.weights_.size < X.shape[1] * classes:
                columns = X.T.tocsr()
                self.rows_ = (columns.data, columns.indices.astype(np.int32), columns.indptr.astype(np.int64))
            else:
                self.weights_ = np.ascontiguousarray(X.T @ self.weights_, np.float32)
        self.intercept_ = targets.mean(axis=0) - self._product(mean[None])[0]

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The logit of each class, one row a sample."""
        scaled = self._scaled(_as_matrix(self._conform(X)))
        return self.sharpness_ * (self._product(scaled) + self.intercept_)

    def _predict_proba(self, X: Any) -> NDArray[np.float64]:
        return softmax(self.decision_function(X))

    def _fit_scaling(self, X: Any) -> None:
        self.scaling_ = check_choice("scaling", self.scaling, ("auto", "standard", "idf", "none"))
        if self.scaling_ == "auto":
            self.scaling_ = "idf" if sparse.issparse(X) else "standard"
        self.centres_, self.factors_ = np.zeros(X.shape[1]), np.ones(X.shape[1])
        if self.scaling_ == "standard":
            known = np.ma.masked_invalid(X.toarray() if sparse.issparse(X) else X)
            self.centres_, deviations = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
            self.factors_ = 1 / np.where(deviations > 1e-12 * np.abs(self.centres_), deviations, np.inf)
        elif self.scaling_ == "idf":
            X = sparse.csr_array(X)
            uses = np.bincount(X.indices, minlength=X.shape[1])
            # Each track of a routine gives the same movelet again, and the copies would drown other evidence.
            _, groups, copies = equal_columns(X, np.random.default_rng(0))
            self.factors_ = np.log((2 + X.shape[0]) / (1 + uses)) / copies[groups] ** 0.25

    def _scaled(self, X: Any) -> Any:
        if self.scaling_ == "standard":
            X = X.toarray() if sparse.issparse(X) else X
            return np.where(np.isfinite(X), X - self.centres_, 0) * self.factors_
        X = sparse.csr_array(X, dtype=np.float32, copy=True)
        np.nan_to_num(X.data, copy=False, posinf=0, neginf=0)
        if self.scaling_ == "idf":
            X.data *= self.factors_.astype(np.float32)[X.indices]
            X.data /= np.repeat(np.sqrt((X * X).sum(axis=1)) + 1e-30, np.diff(X.indptr))
        return X

    def _product(self, X: Any) -> NDArray[np.float64]:
        # Sparse products add in the order of a row's own entries, so no row depends on its batch.
        X = sparse.csr_array(X, dtype=np.float32)
        if self.rows_ is not None:
            X = X @ sparse.csr_array(self.rows_, shape=(self.n_features_in_, len(self.weights_)))
        return (X @ self.weights_).astype(np.float64)

    def check_state(self) -> None:
        super().check_state()
        classes, columns = len(self.classes_), self.n_features_in_
        expect(
            self.scaling_ in ("standard", "idf", "none") and np.isfinite(self.sharpness_), "ridge settings"
        )
        expect_array(self.centres_, "column centres", np.float64, columns, within=FINITE)
        expect_array(self.factors_, "column factors", np.float64, columns, within=FINITE)
        expect_array(self.intercept_, "intercept", np.float64, classes, within=FINITE)
        height = columns if self.rows_ is None else None
        expect_array(self.weights_, "weights", np.float32, height, classes, within=(-1e30, 1e30))
        if self.rows_ is not None:
            values, rows, offsets = self.rows_
            expect_array(values, "training rows", np.float32, None)
            expect_array(rows, "training rows", np.int32, len(values), within=(0, len(self.weights_)))
            expect_offsets(offsets, "training rows", len(values), least=0)
            expect(len(offsets) == columns + 1, "training rows")


def _as_matrix(X: Any) -> Any:
    return sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X, np.float64)


def _dense(X: Any) -> NDArray[Any]:
    return X.toarray() if sparse.issparse(X) else X


def _gram(X: Any) -> NDArray[np.float64]:
    """``X @ X.T``. Of a sparse matrix, the well-filled columns are quicker through BLAS."""
    if not sparse.issparse(X):
        return X @ X.T
    X = X.tocsc()
    filled = np.diff(X.indptr) > X.shape[0] / 16
    thin, full = X[:, ~filled], X[:, filled]
    gram, rows, turned = np.empty((X.shape[0], X.shape[0])), thin.tocsr(), thin.T
    for start in range(0, len(gram), 256):
        gram[start : start + 256] = (rows[start : start + 256] @ turned).toarray()
        report_progress(_TASK, 0, 1)
    for start in range(0, full.shape[1], 1024):
        part = full[:, start : start + 1024].toarray()
        gram += part @ part.T
        report_progress(_TASK, 0, 1)
    return gram


def _factorised(X: Any, mean: Any, targets: Any, penalties: Any, left_out: Any) -> Iterator[tuple[Any, Any]]:
    """For each penalty, the weights, and the scores that some rows would get if each were left out."""
    from scipy.linalg import cho_solve, cholesky, solve_triangular

    (count, columns), prior, wanted = X.shape, targets.mean(axis=0), targets[left_out].toarray()
    if wide := count < columns:
        gram = _gram(X)
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        right, probes = targets.toarray() - prior, sparse.eye_array(count, format="csr")[left_out].toarray()
    else:
        gram = _gram(X.T) - count * np.outer(mean, mean)
        right, probes = _dense(X.T @ targets) - count * np.outer(mean, prior), _dense(X[left_out]) - mean
    diagonal = gram.diagonal().copy()
    for done, penalty in enumerate(penalties, start=1):
        np.fill_diagonal(gram, diagonal + penalty)
        factor = cholesky(gram.T, lower=True, overwrite_a=len(penalties) == 1, check_finite=False)
        weights = cho_solve((factor, True), right, check_finite=False)
        lengths = np.square(solve_triangular(factor, probes.T, lower=True, check_finite=False)).sum(axis=0)
        errors = penalty * weights[left_out] if wide else wanted - prior - probes @ weights
        room = (penalty * lengths if wide else 1 - lengths) - 1 / count  # one minus the leverage
        report_progress(_TASK, done, len(penalties))
        yield weights, wanted - errors / np.maximum(room, 1e-9)[:, None]


def _iterated(X: Any, mean: Any, targets: Any, penalties: Any, left_out: Any) -> Iterator[tuple[Any, Any]]:
    """The same by conjugate gradients: first without the rows left out, then with them."""
    prior = targets.mean(axis=0)
    right = (targets.toarray() - prior).astype(np.float32)
    weights, scores = np.zeros_like(right), None
    for used in (~np.isin(np.arange(len(right)), left_out)[:, None], np.ones((len(right), 1), bool)):

        def centred(values: Any, used: Any = used) -> Any:
            return (values - values.mean(axis=0, where=used)) * used

        def applied(values: Any) -> Any:
            return centred(X @ (X.T @ values)) + float(penalties[0]) * values

        direction = residual = centred(right) - applied(weights)
        for step in range(_STEPS):
            report_progress(_TASK, step, _STEPS)
            size = np.square(residual).sum(axis=0) + 1e-30
            if size.sum() < 1e-5 * len(right):
                break
            image = applied(direction)
            stride = size / ((direction * image).sum(axis=0) + 1e-30)
            weights, residual = weights + stride * direction, residual - stride * image
            direction = residual + np.square(residual).sum(axis=0) / size * direction
        if scores is None:
            by_column = X.T @ weights
            scores = X[left_out] @ by_column - mean @ by_column + prior
    yield weights, scores
