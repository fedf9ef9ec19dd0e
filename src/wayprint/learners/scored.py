"""Estimators that scale their input and give each class a score."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, Learner, Scaler, dense, softmax
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import InputError
from wayprint.runtime.state import expect

_FOLDS = 3
_ROUGH_ROWS = 1000
_BLUNTEST, _SHARPEST = 1e-3, 30.0


class ScoredLearner(Learner):
    """Probabilities are the softmax of the scores times ``sharpness_``, so both give the same label."""

    standardize: bool
    scaler_: Scaler
    sharpness_: float

    def _learn(self, X: Floats, codes: NDArray[np.int64]) -> None:
        """Fit to scaled rows, among which every class occurs."""
        raise NotImplementedError

    def _scores(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _calibrate(self, X: Floats, codes: NDArray[np.int64]) -> float:
        return 1.0

    def _scale(self, X: Any) -> Floats:
        if len(self.classes_) < 2:
            raise InputError(f"{type(self).__name__} needs rows of at least two classes; got one class.")
        X = dense(X)
        self.scaler_ = Scaler.of(X, self.standardize)
        return self.scaler_(X)

    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        X = self._scale(X)
        self.sharpness_ = self._calibrate(X, codes)
        self._learn(X, codes)

    def fit_roughly(self, X: Any, y: Any) -> Self:
        """``fit``, as far as is needed to tell which rows are hard: on a sample, and without calibrating."""
        X, codes = self._begin_fit(X, y)
        self.sharpness_ = 1.0
        firsts = np.unique(codes, return_index=True)[1]
        rows = np.union1d(firsts, np.argsort(codes, kind="stable")[:: -(-len(codes) // _ROUGH_ROWS)])
        self._learn_roughly(self._scale(X)[rows], codes[rows])
        return self

    def _learn_roughly(self, X: Floats, codes: NDArray[np.int64]) -> None:
        self._learn(X, codes)

    def decision_function(self, X: Any) -> Floats:
        """One score a class; for two classes, the lead of the second."""
        X = dense(self._conform(X))
        scores = self._scores(self.scaler_(X))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _predict_proba(self, X: Any) -> Floats:
        return softmax(self.sharpness_ * self._scores(self.scaler_(dense(X))))

    def check_state(self) -> None:
        super().check_state()
        expect(len(self.scaler_.centre) == self.n_features_in_, "scaling")
        expect(len(self.classes_) > 1 and 0 < self.sharpness_ <= _SHARPEST, "calibration")


class MarginLearner(ScoredLearner):
    """Scores that are not log-odds. Their sharpness is the likeliest on held-out rows."""

    def _calibrate(self, X: Floats, codes: NDArray[np.int64]) -> float:
        sizes = np.bincount(codes)
        folds = np.empty(len(codes), np.int64)
        folds[np.argsort(codes, kind="stable")] = np.arange(len(codes)) % _FOLDS
        folds[sizes[codes] == 1] = -1  # a class's only row always trains
        if not (tested := folds >= 0).any():
            return 1.0
        scores = np.empty((len(codes), len(sizes)))
        for fold in np.unique(folds[tested]):
            report_progress("Calibrating", int(fold), _FOLDS)
            held = folds == fold
            self._learn(X[~held], codes[~held])
            scores[held] = self._scores(X[held])
        report_progress("Calibrating", _FOLDS, _FOLDS)
        return calibrate(scores[tested], codes[tested], _BLUNTEST, _SHARPEST)[0]


def calibrate(scores: NDArray[Any], codes: NDArray[Any], least: float, most: float) -> tuple[float, float]:
    """The factor within these bounds that turns held-out scores into the best logits, and its loss."""
    from scipy.optimize import minimize_scalar

    scores = scores - scores.max(axis=1, keepdims=True)
    # Platt's softened targets keep a small, separable sample from claiming certainty.
    doubt = 1 / (len(codes) + 2)
    hits = (1 - doubt) * scores[np.arange(len(codes)), codes].mean() + doubt * scores.mean()

    def loss(exponent: float) -> float:
        return np.log(np.exp(np.exp(exponent) * scores).sum(axis=1)).mean() - np.exp(exponent) * hits

    best = minimize_scalar(loss, bounds=np.log([least, most]), method="bounded", options={"xatol": 0.01})
    return float(np.exp(best.x)), float(best.fun)


def fit_codes(model: Any, X: Floats, codes: NDArray[np.int64]) -> Any:
    """Fit one of scikit-learn's classifiers, without its warning that so many classes must be a mistake."""
    if 2 * (codes.max() + 1) <= len(codes):
        return model.fit(X, codes)
    # Each row twice at half the weight is the same problem. A filter for warnings is not safe on threads.
    return model.fit(X.repeat(2, axis=0), codes.repeat(2), sample_weight=np.full(2 * len(codes), 0.5))
