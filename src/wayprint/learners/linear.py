"""Linear classifiers. scikit-learn fits them, and their weights are kept."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import FINITE, Floats, class_weights
from wayprint.learners.pairs import product
from wayprint.learners.scored import MarginLearner, ScoredLearner, fit_codes
from wayprint.runtime.errors import check_number
from wayprint.runtime.state import expect_array, stored


class _Linear(ScoredLearner):
    weights_: Floats
    biases_: Floats

    def __init__(self, C: float = 1.0, *, class_weight: Any = None, standardize: bool = True) -> None:
        self.C = C
        self.class_weight = class_weight
        self.standardize = standardize

    def _class_weights(self, codes: NDArray[np.int64]) -> dict[int, float]:
        return dict(enumerate(class_weights(self.class_weight, self.classes_, codes)))

    def _keep(self, weights: Floats, biases: Floats) -> None:
        if len(weights) == 1:
            weights, biases = np.vstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2
        self.weights_, self.biases_ = np.ascontiguousarray(weights.T), biases

    def _scores(self, X: Floats) -> Floats:
        return product(X, self.weights_) + self.biases_

    def check_state(self) -> None:
        super().check_state()
        classes = len(self.classes_)
        expect_array(self.weights_, "weights", np.float64, self.n_features_in_, classes, within=FINITE)
        expect_array(self.biases_, "biases", np.float64, classes, within=FINITE)


@stored("learners.LinearSVM")
class LinearSVM(_Linear, MarginLearner):
    """A linear support vector machine with the squared hinge loss, each class against the rest.

    Parameters
    ----------
    C : float
        The weight of the loss against that of the L2 penalty.
    class_weight : "balanced" or dict, optional
    standardize : bool
        Whether to give each feature mean 0 and deviation 1 first.
    """

    def _learn(self, X: Floats, codes: NDArray[np.int64]) -> None:
        from sklearn.svm import LinearSVC

        C, weights = check_number("C", self.C), self._class_weights(codes)
        model = LinearSVC(C=C, dual=False, class_weight=weights, max_iter=10_000, random_state=0)
        fit_codes(model, X, codes)
        self._keep(model.coef_, model.intercept_)


@stored("learners.Logistic")
class Logistic(_Linear):
    """Multinomial logistic regression with an L2 penalty. It has the parameters of :class:`LinearSVM`."""

    def _learn(self, X: Floats, codes: NDArray[np.int64]) -> None:
        from sklearn.linear_model import LogisticRegression

        # Stretching the features weakens the penalty, whose keyword differs between scikit-learn's versions.
        stretch = math.sqrt(check_number("C", self.C))
        model = LogisticRegression(class_weight=self._class_weights(codes), max_iter=10_000)
        fit_codes(model, X * stretch, codes)
        self._keep(model.coef_ * stretch, model.intercept_)
