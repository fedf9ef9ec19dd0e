"""Support vector machines with a kernel. scikit-learn fits them, and the support vectors are kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import FINITE, Floats, class_weights
from wayprint.learners.pairs import by_rows, product, squared_distances
from wayprint.learners.scored import MarginLearner, fit_codes
from wayprint.runtime.errors import check_choice, check_count, check_number
from wayprint.runtime.offsets import offsets_of
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored

_KERNELS = {"gaussian": "rbf", "polynomial": "poly"}


@stored("learners.KernelSVM")
class KernelSVM(MarginLearner):
    """One machine for each pair of classes. A class scores its worst result against any other.

    Parameters
    ----------
    C : float
        The cost of crossing the margin.
    kernel : {"gaussian", "polynomial"}
        exp(−gamma·‖a − b‖²), or (gamma·⟨a, b⟩ + coef0) to the power ``degree``.
    gamma : float, optional
        By default, one over the summed variance of the scaled features.
    degree : int
    coef0 : float
    class_weight : "balanced" or dict, optional
    standardize : bool
        Whether to give each feature mean 0 and deviation 1 first.
    n_jobs : int, optional
        Threads for predicting; all cores by default.
    """

    holds_training_points = True

    gamma_: float
    vectors_: Floats
    offsets_: NDArray[np.int64]
    weights_: Floats
    biases_: Floats

    def __init__(
        self,
        C: float = 10.0,
        *,
        kernel: str = "gaussian",
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        class_weight: Any = None,
        standardize: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.standardize = standardize
        self.n_jobs = n_jobs

    def _kernel_settings(self) -> dict[str, Any]:
        return {
            "kernel": _KERNELS[check_choice("kernel", self.kernel, _KERNELS)],
            "degree": check_count("degree", self.degree),
            "coef0": check_number("coef0", self.coef0, zero=True),
        }

    def _learn_roughly(self, X: Floats, codes: NDArray[np.int64]) -> None:
        self._learn(X, codes, tolerance=0.3)  # on a few features, the last digits take very long

    def _learn(self, X: Floats, codes: NDArray[np.int64], tolerance: float = 1e-3) -> None:
        from sklearn.svm import SVC

        variance = float(X.var(axis=0).sum()) or 1.0
        self.gamma_ = 1 / variance if self.gamma is None else check_number("gamma", self.gamma)
        weights = dict(enumerate(class_weights(self.class_weight, self.classes_, codes)))
        settings = {"C": check_number("C", self.C), "gamma": self.gamma_, **self._kernel_settings()}
        most = 10**6 + 1000 * len(X)  # a polynomial of unscaled features may never converge
        model = SVC(class_weight=weights, tol=tolerance, max_iter=most, random_state=0, **settings)
        fit_codes(model, X, codes)
        classes = len(self.classes_)
        sign = -1.0 if classes == 2 else 1.0  # for two classes, scikit-learn turns the machine round
        self.vectors_ = np.ascontiguousarray(model.support_vectors_.T)
        self.offsets_ = offsets_of(model.n_support_)
        self.weights_ = np.ascontiguousarray(sign * model.dual_coef_.T)
        self.biases_ = sign * model.intercept_

    def _scores(self, X: Floats) -> Floats:
        cells = len(self.weights_) * (1 + len(self.vectors_) // 32) + 3 * len(self.classes_) ** 2
        return by_rows(self._worst_results, X, cells, self.n_jobs)

    def _worst_results(self, X: Floats) -> Floats:
        if self.kernel == "gaussian":
            likeness = np.exp(-self.gamma_ * squared_distances(X, self.vectors_))
        else:
            likeness = (self.gamma_ * product(X, self.vectors_) + self.coef0) ** self.degree
        classes = len(self.classes_)
        # What the vectors of each class add to its machines against each of the others.
        owned = map(slice, self.offsets_[:-1], self.offsets_[1:], strict=True)
        parts = np.stack([product(likeness[:, own], self.weights_[own]) for own in owned], axis=1)
        first, second = np.triu_indices(classes, 1)
        leads = parts[:, first, second - 1] + parts[:, second, first] + self.biases_
        results = np.full((len(X), classes, classes), np.inf)
        results[:, first, second], results[:, second, first] = leads, -leads
        return results.min(axis=2) / 2

    def check_state(self) -> None:
        super().check_state()
        self._kernel_settings()
        classes = len(self.classes_)
        expect_array(self.vectors_, "support vectors", np.float64, self.n_features_in_, None, within=FINITE)
        count = self.vectors_.shape[1]
        expect_offsets(self.offsets_, "support vectors", count, least=0)
        expect(len(self.offsets_) == classes + 1 and 0 < self.gamma_ < np.inf, "support vectors")
        expect_array(self.weights_, "weights", np.float64, count, classes - 1, within=FINITE)
        expect_array(self.biases_, "biases", np.float64, classes * (classes - 1) // 2, within=FINITE)
