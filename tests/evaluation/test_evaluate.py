import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_predict

import wayprint as wp
from tests.evaluation.helpers import codes_of, plain_method, walks


class Memoriser(ClassifierMixin, BaseEstimator):
    """Right only about people that it has seen, and without probabilities. An id ends in its person."""

    def fit(self, X, y):
        self.seen_ = {name[-1]: label for name, label in zip(X.ids, y, strict=True)}
        return self

    def predict(self, X):
        return np.array([self.seen_.get(name[-1], "a") for name in X.ids])


def test_scores_are_those_of_scikit_learn_on_the_same_splits(city):
    method = plain_method().set_params(extratreesclassifier__random_state=3)
    evaluation = wp.evaluate(city, method)
    result = evaluation.results[0]
    predicted = cross_val_predict(method, city, city.labels, cv=evaluation.protocol.splits)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(city.labels, predicted))
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(city.labels, predicted))
    assert result.macro_f1 == pytest.approx(metrics.f1_score(city.labels, predicted, average="macro"))
    assert (result.confusion == metrics.confusion_matrix(city.labels, predicted)).all()
    assert (result.top5_accuracy, evaluation.baseline.accuracy) == (1, 0.25)
    assert all(low <= getattr(result, name) <= high for name, (low, high) in result.intervals.items())
    assert json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))["results"][0]["macro_f1"] > 0.5


def test_the_seed_decides_the_result_and_the_jobs_do_not(city):
    def confidence(**options):
        return wp.evaluate(city, plain_method(), **options).results[0].predictions.confidence.tolist()

    assert confidence(n_jobs=1) == confidence(n_jobs=2) != confidence(seed=1)


def test_groups_are_kept_together_by_default():
    tracks = walks(groups=np.arange(60) % 10)
    assert wp.evaluate(tracks, Memoriser()).results[0].accuracy == 0.5
    loose = wp.evaluate(tracks, Memoriser(), keep_together="none")
    assert (loose.results[0].accuracy, any(loose.tracks.groups)) == (1, False)


def test_given_folds_are_obeyed_with_a_warning_where_they_leak():
    tracks = walks(groups=np.arange(60) % 10).replace(columns={"fold": np.arange(60) // 20})
    evaluation = wp.evaluate(tracks, Memoriser(), fold_column="fold")
    assert [test[0] for _, test in evaluation.protocol.splits] == [0, 20, 40]
    assert (evaluation.results[0].accuracy, "leak" in codes_of(evaluation)) == (1, True)


def test_a_test_set_may_hold_a_class_that_training_lacks():
    test = walks(10, seed=1).replace(labels=np.array(["a", "b"] * 4 + ["new", None]))
    evaluation = wp.evaluate(walks(), plain_method(), test=test)
    assert evaluation.results[0].accuracy == pytest.approx(8 / 9)
    assert "unlabelled" in codes_of(evaluation)
    assert "leak" not in codes_of(evaluation)


def test_a_difference_is_called_noise_only_where_it_is():
    methods = {"one": plain_method(), "same": plain_method(), "guess": DummyClassifier()}
    evaluation = wp.evaluate(walks(), methods, splits=3, test_size=0.5)
    assert {c["other"]: c["within_noise"] for c in evaluation.comparisons} == {"same": True, "guess": False}
    assert "one leads same by 0.0 points, which is within noise." in repr(evaluation)


def test_repeating_splits_brings_no_false_certainty():
    once, often = (wp.evaluate(walks(apart=0), plain_method(), splits=n).results[0] for n in (1, 30))
    assert 0.2 < np.ptp(often.interval) < np.ptp(once.interval)


def test_a_class_of_one_runs_and_is_named():
    evaluation = wp.evaluate(walks(11), plain_method(), labels=[*"ababababab", "c"])
    assert "1 class: 'c'" in {w.code: w.message for w in evaluation.warnings}["rare_class"]


def test_many_classes_are_described_briefly():
    text = repr(wp.evaluate(walks(120), plain_method(), labels=np.arange(120) % 40, folds=3))
    assert all(words in text for words in ("top 5", "hardest classes", "taken for"))
    assert len(text.splitlines()) < 45


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 3, "splits": 2}, "one way of splitting"),
        ({"folds": 1}, "at least 2"),
        ({"test_size": 30}, "between 0 and 1"),
        ({"fold_column": "part"}, "no fold column 'part'"),
        ({"keep_together": "group"}, "Did you mean 'groups'"),
        ({"labels": ["a"] * 60}, "at least two"),
        ({"labels": [None] * 60}, "No track has a label"),
        ({"methods": "auto"}, "must be classifiers"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(wp.InputError, match=message):
        wp.evaluate(walks(), **{"methods": DummyClassifier(), **options})
