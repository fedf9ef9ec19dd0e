import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import wayprint as wp
from wayprint.landmarks.mistakes import MistakeSearch
from wayprint.learners import ESTIMATORS

SMALL_FOREST = wp.make_estimator("forest", n_estimators=25)


def detours(count, seed, classes=2):
    """Trips between random places, along one road. Their class shows only in a small detour at its middle."""
    random, labels, curves = np.random.default_rng(seed), np.arange(count) % classes, []
    for label in labels:
        road = np.column_stack([np.linspace(0, 100, 30), np.zeros(30)]) + random.normal(0, 0.4, (30, 2))
        road[13:17, 1] += (0, 2, -2)[label]
        curves.append(np.vstack([random.uniform(-30, (0, 30)), road, random.uniform((100, -30), (130, 30))]))
    return wp.Trajectories.from_arrays(curves, labels=labels)


def streets(count, seed=0):
    """Three classes on streets some hundred metres apart."""
    random, codes = np.random.default_rng(seed), np.arange(count) % 3
    curves = [
        random.normal(0, 2e-4, (5, 2)) + np.array([10 + code / 200, 60 + code % 2 / 400]) for code in codes
    ]
    return wp.Trajectories.from_arrays(
        curves, labels=np.array(["walk", "tram", "01"])[codes], geographic=True
    )


@pytest.mark.parametrize(("estimator", "classes"), [(SMALL_FOREST, 2), (SMALL_FOREST, 3), ("linear_svm", 2)])
def test_mistakes_find_a_small_region_that_random_landmarks_miss(estimator, classes):
    train, test = detours(120, 0, classes), detours(200, 1, classes)
    errors = {}
    for selection in ("random", "mistakes"):
        models = [wp.LandmarkClassifier(estimator, selection=selection, random_state=s) for s in range(8)]
        errors[selection] = np.mean([model.fit(train).predict(test) != test.labels for model in models])
    assert errors["mistakes"] < 0.1
    assert errors["mistakes"] < errors["random"] - 0.15


@pytest.mark.parametrize("selection", ["random", "mistakes"])
@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_named_estimator_works_on_metres_and_is_saved(name, selection, tmp_path):
    model = wp.LandmarkClassifier(name, 4, selection=selection, restarts=1, random_state=0).fit(streets(45))
    test = streets(30, seed=1)
    assert model.score(test, test.labels) > 0.9
    wp.save(model, tmp_path / "model")
    assert_array_equal(wp.load(tmp_path / "model").predict_proba(test), model.predict_proba(test))


@pytest.mark.parametrize(
    "estimator", [DecisionTreeClassifier(), make_pipeline(StandardScaler(), SVC()), RidgeClassifier(1e-3)]
)
@pytest.mark.parametrize("criterion", ["margin", "entropy"])
def test_own_estimators_work_and_are_left_alone(estimator, criterion, tmp_path):
    tracks = streets(30)
    model = wp.LandmarkClassifier(estimator, 5, selection="mistakes", criterion=criterion, random_state=0)
    shares = model.fit(tracks).predict_proba(tracks)
    assert model.score(tracks, tracks.labels) == 1
    assert_allclose(shares.sum(axis=1), 1)
    assert_array_equal(pickle.loads(pickle.dumps(model)).fit(tracks).predict_proba(tracks), shares)
    assert not hasattr(estimator, "classes_")
    with pytest.raises(wp.ModelFileError, match="named estimator"):
        wp.save(model, tmp_path / "model")


class FixedScores(DecisionTreeClassifier):
    """Wrong on the third of four tracks, and least sure of the second."""

    def predict_proba(self, X):
        return np.array([[0.9, 0.1], [0.55, 0.45], [0.8, 0.2], [0.3, 0.7]])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({"revisit": True}, [2, 2, 2]), ({"revisit": True, "criterion": "entropy"}, [1, 1, 1]), ({}, None)],
)
def test_each_landmark_goes_to_the_worst_track(settings, expected):
    model = wp.LandmarkClassifier(
        FixedScores(), 4, selection="mistakes", scale=0.01, random_state=0, **settings
    )
    model.fit([[(x, 0)] for x in range(4)], [0, 0, 1, 1])
    first, *rest = model.features_[0].landmarks_[:, 0].round()
    assert rest == (expected or [track for track in (2, 1, 3, 0) if track != first])


@pytest.mark.parametrize(("errors", "kept", "tried"), [([5, 3, 3], 1, 3), ([2, 0, 0], 1, 2)])
def test_the_first_best_restart_is_kept(errors, kept, tried, monkeypatch):
    left = list(errors)
    monkeypatch.setattr(MistakeSearch, "_attempt", lambda *call: (left.pop(0), np.array([[call[-1], 0.0]])))
    model = wp.LandmarkClassifier(landmarks=1, selection="mistakes").fit(streets(6))
    assert (model.features_[0].landmarks_[0, 0], 3 - len(left)) == (kept, tried)


@pytest.mark.parametrize("voters", [4, 5])
def test_voting(voters):
    test = detours(100, 1, 3)
    model = wp.LandmarkClassifier(SMALL_FOREST, 3, voters=voters, random_state=0).fit(detours(60, 0, 3))
    each = np.array(
        [e.predict_proba(X) for e, X in zip(model.estimators_, model.voter_inputs(test), strict=True)]
    )
    votes = np.eye(3)[each.argmax(axis=2)].sum(axis=0)
    shares = model.predict_proba(test)
    assert len({features.landmarks_.tobytes() for features in model.features_}) == voters
    assert_array_equal(votes[np.arange(100), shares.argmax(axis=1)], votes.max(axis=1))
    assert_allclose(shares.sum(axis=1), 1)
    assert_allclose(model.set_params(voting="soft").predict_proba(test), each.mean(axis=0))


@pytest.mark.parametrize("selection", ["random", "mistakes"])
def test_motion_tells_apart_what_place_cannot(selection):
    random, labels = np.random.default_rng(0), np.arange(60) % 2
    curves = list(random.normal(size=(60, 20, 2)))
    tracks = wp.Trajectories.from_arrays(curves, [np.arange(20) * (1 + 3 * y) for y in labels], labels=labels)
    model = wp.LandmarkClassifier("logistic", 3, selection=selection, motion=True, random_state=0).fit(
        tracks[:40]
    )
    assert model.score(tracks[40:], tracks.labels[40:]) == 1
    with pytest.warns(wp.Notice, match="No times in 2 tracks"):
        assert len(model.predict(curves[:2])) == 2
    with pytest.raises(wp.InputError, match="need times"):
        model.fit(curves, labels)


@pytest.mark.parametrize("selection", ["random", "mistakes"])
def test_results_depend_on_neither_threads_nor_batch_nor_unit(selection):
    train, test = detours(40, 0), detours(20, 1)
    model = wp.LandmarkClassifier(SMALL_FOREST, 5, selection=selection, voters=3, random_state=0, n_jobs=1)
    expected = model.fit(train).predict_proba(test)
    assert_array_equal(model.set_params(n_jobs=2).fit(train).predict_proba(test), expected)
    assert_array_equal(model.predict_proba(test[7]), expected[[7]])
    train, test = (tracks.replace(x=tracks.x / 1024, y=tracks.y / 1024) for tracks in (train, test))
    assert_allclose(model.fit(train).predict_proba(test), expected)


def test_class_weights_go_by_label(tmp_path):
    forest = wp.make_estimator("tree", smoothing=0, class_weight={"bus": 9})
    model = wp.LandmarkClassifier(forest).fit([[(0, 0)]] * 2, ["bus", "car"])
    wp.save(model, tmp_path / "model")
    assert_allclose(wp.load(tmp_path / "model").predict_proba([[(0, 0)]]), [[0.9, 0.1]])


def test_grid_search():
    tracks = streets(30)
    search = GridSearchCV(wp.LandmarkClassifier(SMALL_FOREST), {"estimator__max_depth": [1, 5]}, cv=2)
    assert search.fit(tracks, tracks.labels).best_score_ > 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"estimator": "forrest"}, "Did you mean 'forest'"),
        ({"estimator": SVC}, "or a classifier"),
        ({"selection": "mistakes", "landmarks": [(0, 0)]}, "as a count"),
        ({"voters": 0}, "voters"),
        ({"voters": 10**12}, "at most"),
        ({"restarts": 0}, "restarts"),
        ({"motion": "no"}, "True or False"),
    ],
)
def test_bad_parameters(settings, message):
    with pytest.raises(wp.InputError, match=message):
        wp.LandmarkClassifier(**settings).fit(streets(6))


def test_voters_that_do_not_fit_their_estimators_are_refused():
    model = wp.LandmarkClassifier(random_state=0).fit(streets(6))
    model.features_[0].landmarks_ = model.features_[0].landmarks_[:5]
    with pytest.raises(wp.ModelFileError, match="number of features"):
        model.check_state()


@pytest.mark.parametrize(
    ("settings", "low", "high"), [({}, 0.148, 0.208), ({"estimator": "linear_svm", "motion": True}, 0, 0.08)]
)
def test_errors_on_car_bus(data, settings, low, high):
    table = pd.read_parquet(data / "car_bus.parquet")
    trips = [
        rows for tid, rows in table.groupby("tid") if len(rows) >= 10 and int(tid) not in (55, 56, 38064)
    ]
    curves, times = [rows[["lon", "lat"]] for rows in trips], [rows.time.to_numpy() for rows in trips]
    tracks = wp.Trajectories.from_arrays(curves, times, geographic=True)
    model = wp.LandmarkClassifier(random_state=np.random.RandomState(0), **settings)
    splits = StratifiedShuffleSplit(50, test_size=37, random_state=0)
    assert (
        low
        < 1 - cross_val_score(model, tracks, [rows.label.iloc[0] for rows in trips], cv=splits).mean()
        < high
    )
