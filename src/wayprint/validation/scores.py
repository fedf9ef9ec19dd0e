"""Scores of predictions, and how sure they are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

CONFIDENCE = 0.95


def class_scores(truth: NDArray[Any], predicted: NDArray[Any], n_classes: int) -> dict[str, NDArray[Any]]:
    """Precision, recall, F1 and support of each class. A share of nothing is NaN."""
    support, claimed, right = (
        np.bincount(codes, minlength=n_classes) for codes in (truth, predicted, truth[truth == predicted])
    )
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (support + claimed)
        return {"precision": right / claimed, "recall": right / support, "f1": f1, "support": support}


def rank_of_truth(probabilities: NDArray[np.float64], truth: NDArray[Any]) -> NDArray[np.int64]:
    """How many classes come before the true one. Ties go to the earlier class, as in ``predict``."""
    own = probabilities[np.arange(len(truth)), truth][:, None]
    earlier = np.arange(probabilities.shape[1]) < truth[:, None]
    return ((probabilities > own) | ((probabilities == own) & earlier)).sum(axis=1)


def calibration_error(confidence: NDArray[Any], right: NDArray[Any], bins: int = 10) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    which = np.minimum((confidence * bins).astype(np.int64), bins - 1)
    return float(np.abs(np.bincount(which, weights=confidence - right)).sum() / len(right))


def margin_of_error(values: NDArray[Any], unit: NDArray[np.int64]) -> float:
    """Half the width of the interval for a mean, where the values of one unit count as one observation.

    Testing a track in many splits, or many tracks of one person, thus brings no false certainty.
    """
    count = len(np.unique(unit))
    if count < 2:
        return np.inf
    residuals = np.bincount(unit, weights=values - values.mean())
    variance = (residuals**2).sum() / len(values) ** 2 * count / (count - 1)
    return float(_quantile(count) * np.sqrt(variance))


def share_interval(share: float, margin: float, n_units: int, n_tracks: int) -> tuple[float, float]:
    """Wilson's interval for a share, with the sample size that its margin of error implies.

    That size is at most the number of tracks. It is the number of units where no spread was seen.
    """
    if n_units < 2:
        return 0.0, 1.0
    z = _quantile(n_units)
    size = min(n_tracks, share * (1 - share) * (z / margin) ** 2) if 0 < share < 1 and margin else n_units
    centre = (share + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return float(np.clip(centre - half, 0, share)), float(np.clip(centre + half, share, 1))


def _quantile(count: int) -> float:
    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))


def recall_effects(truth: NDArray[Any], right: NDArray[Any], per_class: dict[str, Any]) -> NDArray[Any]:
    """Each prediction's first-order effect on the mean recall, scaled for ``margin_of_error``."""
    weight = len(truth) / np.count_nonzero(per_class["support"]) / per_class["support"][truth]
    return (right - per_class["recall"][truth]) * weight


def f1_effects(truth: NDArray[Any], predicted: NDArray[Any], per_class: dict[str, Any]) -> NDArray[Any]:
    """The same for the mean F1, where a prediction touches both its true and its predicted class."""
    f1, right = per_class["f1"], truth == predicted
    totals = per_class["support"] + np.bincount(predicted, minlength=len(f1))
    effects = sum((right - f1[codes]) / totals[codes] for codes in (truth, predicted))
    return np.asarray(effects) * len(truth) / np.count_nonzero(totals)
