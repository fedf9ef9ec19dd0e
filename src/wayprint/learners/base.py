"""What the named estimators share: their input, their labels, and scaling."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from wayprint.runtime.errors import InputError, check_number, counted, listed
from wayprint.runtime.state import expect, expect_array, stored

Floats = NDArray[np.float64]

FINITE = (-np.finfo(np.float64).max, np.inf)
MOST_DENSE_CELLS = 2**28


class Learner(ClassifierMixin, BaseEstimator):
    """A classifier on a matrix of features, dense or sparse, in which NaN means missing.

    Subclasses see classes as 0, 1, 2, ..., and keep nothing but arrays and plain values.
    """

    classes_: NDArray[Any]
    n_features_in_: int

    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        raise NotImplementedError

    def _predict_proba(self, X: Any) -> Floats:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the labels ``y`` of the rows of ``X``."""
        self._fit(*self._begin_fit(X, y))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of ``classes_``, for each row."""
        return self._predict_proba(self._conform(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest label of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _begin_fit(self, X: Any, y: Any) -> tuple[Any, NDArray[np.int64]]:
        X, y = as_matrix(X), np.asarray(y)
        if 0 in X.shape or y.shape != X.shape[:1]:
            raise InputError(
                f"Fitting needs rows, columns and one label a row; got shapes {X.shape} and {y.shape}."
            )
        try:
            classes, codes = np.unique(y, return_inverse=True)
        except TypeError:
            raise InputError("Labels must be all text or all numbers, and none may be missing.") from None
        if classes.dtype.kind == "f" and np.isnan(classes).any():
            raise InputError("Some labels are NaN. Leave those rows out.")
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        return X, codes.astype(np.int64)

    def _conform(self, X: Any) -> Any:
        name = type(self).__name__
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"This {name} is not fitted yet. Call fit first.")
        X = as_matrix(X)
        if X.shape[1] != self.n_features_in_:
            raise InputError(
                f"{name} was fitted on {counted(self.n_features_in_, 'feature')}; got {X.shape[1]}."
            )
        return X

    def check_state(self) -> None:
        """Refuse fitted state whose shapes or indices do not agree."""
        expect(isinstance(self.classes_, np.ndarray) and self.classes_.ndim == 1, "classes")
        expect(len(self.classes_) > 0, "classes")
        expect(type(self.n_features_in_) is int and 0 < self.n_features_in_ < 2**31, "number of features")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def is_sparse(X: Any) -> bool:
    """Whether this is one of SciPy's sparse matrices, without importing SciPy."""
    return hasattr(X, "tocsr")


def as_matrix(X: Any) -> Any:
    """A 2-D array of numbers, or a CSR matrix. Narrow types stay narrow, since wide input is large."""
    try:
        X = X.tocsr() if is_sparse(X) else np.asarray(X)
        if X.dtype.kind == "c":
            raise TypeError("it holds complex numbers")
        if X.dtype.kind not in "biuf":
            X = X.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"Features must be a matrix of numbers: {error}") from None
    if X.ndim != 2:
        raise InputError(f"Features must have shape (rows, columns); got {X.shape}.")
    return X


def dense(X: Any) -> Floats:
    """A matrix as the one kind of array that kernels are compiled for."""
    if is_sparse(X) and X.shape[0] * X.shape[1] > MOST_DENSE_CELLS:
        raise InputError(
            f"This estimator needs dense features, and {X.shape[0]:,} by {X.shape[1]:,} is too many. "
            "Use 'forest' or 'ridge', which take sparse ones."
        )
    return np.require(X.toarray() if is_sparse(X) else X, np.float64, ["C", "W"])


def generator(random_state: Any) -> np.random.Generator:
    """A generator from anything that scikit-learn takes as ``random_state``, or from a generator."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except TypeError, ValueError:
        raise InputError(
            f"random_state must be None or a whole number from 0; got {random_state!r}."
        ) from None


def softmax(scores: Floats) -> Floats:
    """Each row of scores as probabilities."""
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def equal_columns(X: Any, random: np.random.Generator) -> tuple[NDArray[np.int64], ...]:
    """The first column of each group of equal ones, each column's group, and the sizes of the groups."""
    fingerprints = X.T @ random.random(X.shape[0])
    return np.unique(fingerprints, return_index=True, return_inverse=True, return_counts=True)[1:]


def class_weights(class_weight: Any, classes: NDArray[Any], codes: NDArray[np.int64]) -> Floats:
    """One weight a class, from ``None``, ``"balanced"``, a dict by label, or a list in the classes' order."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return len(codes) / (len(classes) * np.bincount(codes))
    if isinstance(class_weight, dict) and set(class_weight) <= set(classes.tolist()):
        class_weight = [class_weight.get(label, 1.0) for label in classes.tolist()]
    if not isinstance(class_weight, list) or len(class_weight) != len(classes):
        raise InputError(
            f"class_weight must be None, 'balanced', or a dict over {listed(classes)}; got {class_weight!r}."
        )
    return np.array([check_number("Each class's weight", weight, zero=True) for weight in class_weight])


@stored("learners.Scaler")
@dataclass(frozen=True, eq=False)
class Scaler:
    """Standard scores, with missing values at the mean.

    Scores are cut off at ``limit``: a column that hardly varied in training, such as the nearness to a
    remote landmark, would otherwise drown all others once it does.
    """

    centre: Floats
    spread: Floats
    limit: float

    @classmethod
    def of(cls, X: Floats, standardize: bool = True) -> Scaler:
        """Learn from training rows. Without ``standardize``, only missing values are replaced."""
        known = np.isfinite(X)
        counts = np.maximum(known.sum(axis=0), 1)
        centre = np.sum(X / counts, axis=0, where=known)
        if not standardize:
            return cls(centre, np.empty(0), 1e100)
        offsets = np.where(known, X - centre, 0.0)
        largest = np.abs(offsets).max(axis=0)
        largest[largest <= 1e-12 * np.abs(centre)] = np.inf  # constant but for rounding
        relative = np.sqrt(np.square(offsets / largest).sum(axis=0) / counts)
        relative[relative == 0] = 1.0
        return cls(centre, np.maximum(relative * largest, 1e-300), max(10.0, float(1 / relative.min())))

    def __call__(self, X: Floats) -> Floats:
        X = np.where(np.isnan(X), self.centre, X)
        if len(self.spread):
            with np.errstate(over="ignore", invalid="ignore"):
                X = np.nan_to_num((X - self.centre) / self.spread, copy=False)
        return X.clip(-self.limit, self.limit, out=X)

    def check_state(self) -> None:
        expect_array(self.centre, "scaling", np.float64, None, within=FINITE)
        expect_array(self.spread, "scaling", np.float64, None)
        expect(len(self.spread) in (0, len(self.centre)) and (self.spread > 0).all(), "scaling")
        expect(0 < self.limit < np.inf, "scaling")
