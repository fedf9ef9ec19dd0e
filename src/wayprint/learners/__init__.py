"""Classifiers for a matrix of features, by name. Each keeps plain arrays, and so can be saved."""

from wayprint.learners.blend import Blend
from wayprint.learners.cnn import CNN
from wayprint.learners.forest import Forest
from wayprint.learners.knn import NearestRows
from wayprint.learners.linear import LinearSVM, Logistic
from wayprint.learners.mlp import MLP
from wayprint.learners.named import ESTIMATORS, check_fitted, make_estimator, probabilities, resolve_estimator
from wayprint.learners.ridge import Ridge
from wayprint.learners.svm import KernelSVM

__all__ = [
    "CNN",
    "ESTIMATORS",
    "MLP",
    "Blend",
    "Forest",
    "KernelSVM",
    "LinearSVM",
    "Logistic",
    "NearestRows",
    "Ridge",
    "check_fitted",
    "make_estimator",
    "probabilities",
    "resolve_estimator",
]
