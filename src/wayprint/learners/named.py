"""Estimators by name."""

from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import clone

from wayprint.learners.base import Floats, Learner, class_weights, softmax
from wayprint.runtime.errors import InputError, check_choice
from wayprint.runtime.state import expect

# Each name's class in this package, and how it differs from that class's defaults.
ESTIMATORS: dict[str, tuple[str, dict[str, Any]]] = {
    "linear_svm": ("LinearSVM", {}),
    "gaussian_svm": ("KernelSVM", {}),
    "polynomial_svm": ("KernelSVM", {"kernel": "polynomial"}),
    "tree": ("Forest", {"n_estimators": 1, "max_features": None, "bootstrap": False, "smoothing": 2}),
    "forest": ("Forest", {}),
    "extra_trees": ("Forest", {"splitter": "random", "bootstrap": False}),
    "knn": ("NearestRows", {}),
    "logistic": ("Logistic", {}),
    "cnn": ("CNN", {}),
    "mlp": ("MLP", {}),
    "ridge": ("Ridge", {}),
    "blend": ("Blend", {}),
}


def make_estimator(name: str, **parameters: Any) -> Any:
    """A scikit-learn classifier for a matrix of features.

    Each works on features in any unit, takes NaN for a missing value, gives ``predict_proba``, and can be
    saved in a model file.

    Parameters
    ----------
    name : str
        ``linear_svm``, ``gaussian_svm``, ``polynomial_svm``, ``tree``, ``forest``, ``extra_trees``, ``knn``,
        ``logistic``, ``cnn``, ``mlp``, ``ridge`` or ``blend``.
    **parameters
        Those of its class. All take ``random_state`` and ``n_jobs``.

    Examples
    --------
    >>> make_estimator("forest", n_estimators=50)
    Forest(n_estimators=50)
    """
    class_name, preset = ESTIMATORS[check_choice("estimator", name, ESTIMATORS)]
    estimator = getattr(import_module("wayprint.learners"), class_name)(**preset)
    accepted = estimator.get_params()
    for key in parameters.keys() - {"random_state", "n_jobs"}:
        check_choice(f"A parameter of {name}", key, accepted)
    return estimator.set_params(**{key: value for key, value in parameters.items() if key in accepted})


def resolve_estimator(estimator: Any, random_state: int | None = None, n_jobs: int | None = None) -> Any:
    """A new estimator from a name or a user's classifier, with the seed and threads that it leaves open."""
    if isinstance(estimator, str):
        return make_estimator(estimator, random_state=random_state, n_jobs=n_jobs)
    if isinstance(estimator, type) or not all(
        hasattr(estimator, m) for m in ("fit", "predict", "get_params")
    ):
        raise InputError(f"estimator must be a name, such as 'forest', or a classifier; got {estimator!r}.")
    estimator = clone(estimator)
    for key, value in estimator.get_params().items():
        if value is None and key.rpartition("__")[2] == "random_state":
            estimator.set_params(**{key: random_state})
        elif value is None and key == "n_jobs" and isinstance(estimator, Learner):
            estimator.set_params(n_jobs=n_jobs)
    return estimator


def for_positions(estimator: Any, classes: Any) -> Any:
    """The estimator for labels that are positions in ``classes``, if it weighs classes by their labels."""
    if not isinstance(getattr(estimator, "class_weight", None), dict):
        return estimator
    weights = class_weights(estimator.class_weight, classes, np.arange(len(classes))).tolist()
    return clone(estimator).set_params(
        class_weight=weights if isinstance(estimator, Learner) else dict(enumerate(weights))
    )


def probabilities(estimator: Any, X: Any) -> Floats:
    """``predict_proba`` of any fitted classifier: failing that, the softmax of its scores, or its labels."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), dtype=np.float64)
    if hasattr(estimator, "decision_function"):
        return softmax(class_scores(estimator, X))
    return (np.asarray(estimator.predict(X))[:, None] == estimator.classes_).astype(np.float64)


def class_scores(estimator: Any, X: Any) -> Floats:
    """One score a class from any fitted classifier: its decision function, or else its probabilities."""
    if not hasattr(estimator, "decision_function"):
        return probabilities(estimator, X)
    scores = np.asarray(estimator.decision_function(X), dtype=np.float64)
    return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores


def check_fitted(estimator: Any, n_features: int, n_classes: int) -> None:
    """Refuse anything from a model file but an estimator fitted to so many features and classes."""
    expect(hasattr(estimator, "predict_proba"), "estimator")
    expect(getattr(estimator, "n_features_in_", None) == n_features, "number of features")
    expect(len(getattr(estimator, "classes_", ())) == n_classes, "classes")
