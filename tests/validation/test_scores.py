import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from wayprint.validation import scores


def interval(right, unit):
    margin = scores.margin_of_error(right, unit)
    return scores.share_interval(right.mean(), margin, len(set(unit)), len(right))


def test_class_scores_are_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(5, size=(2, 200))
    found = scores.class_scores(truth, predicted, 5)
    np.testing.assert_allclose(
        list(found.values()), metrics.precision_recall_fscore_support(truth, predicted, average=None)
    )


def test_ranks_break_ties_as_predict_does():
    probabilities = np.tile([0.4, 0.2, 0.4], (3, 1))
    assert scores.rank_of_truth(probabilities, np.arange(3)).tolist() == [0, 2, 1]


def test_calibration_error_weighs_each_bin():
    confidence, right = np.array([0.95, 0.95, 0.55, 0.55]), np.array([1, 0, 1, 0])
    assert scores.calibration_error(confidence, right) == pytest.approx((0.45 + 0.05) / 2)


@pytest.mark.parametrize("count", [0, 150, 200])
def test_independent_tracks_get_wilsons_interval(count):
    expected = binomtest(count, 200).proportion_ci(method="wilson")
    assert interval((np.arange(200) < count) * 1.0, np.arange(200)) == pytest.approx(expected, abs=0.002)


def test_intervals_cover_the_truth_when_a_groups_tracks_go_together():
    random, unit = np.random.default_rng(0), np.repeat(np.arange(25), 20)
    draws = [(random.random(500) < random.beta(2, 0.5, 25)[unit]) * 1.0 for _ in range(400)]
    covered = [low <= 0.8 <= high for low, high in (interval(right, unit) for right in draws)]
    assert 0.92 < np.mean(covered) < 0.99
