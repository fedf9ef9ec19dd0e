import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import ShuffleSplit

import wayprint as wp
from benchmarks.paper.sets import as_plane, car_bus
from tests.distances.cases import walks
from wayprint.distances import METRICS
from wayprint.runtime.errors import ModelFileError, Notice

CODES = np.arange(30) % 3
CURVES = [curve + 3 * code for curve, code in zip(walks([4, 5, 6, 9, 20] * 6), CODES, strict=True)]
TRACKS = wp.Trajectories.from_arrays(CURVES, labels=np.array(["walk", "tram", "01"])[CODES])
NEW = walks([1, 2, 7, 50], seed=1)


def points(*xs):
    return [[(x, 0)] for x in xs]


def test_probabilities_are_shares_of_the_vote():
    model = wp.NeighborsClassifier(n_neighbors=3).fit(points(0, 1, 2, 9), list("abbc"))
    assert_allclose(model.predict_proba(points(0, 9)), [[1 / 3, 2 / 3, 0], [0, 2 / 3, 1 / 3]])


def test_of_equally_near_tracks_the_earlier_counts():
    for labels in (["a", "b"], ["b", "a"]):
        assert (
            wp.NeighborsClassifier(n_neighbors=1).fit(points(1, -1), labels).predict(points(0)) == labels[0]
        )


def test_of_classes_with_equal_votes_that_with_the_nearest_track_wins():
    model = wp.NeighborsClassifier().fit(points(0, 1, 2, 3, 4), list("cbaab"))
    assert model.predict(points(0, 2, 4)).tolist() == ["b", "a", "b"]
    assert_allclose(model.predict_proba(points(0)), [[0.4, 0.4, 0.2]])


def test_neighbours_are_named_among_the_labelled_tracks():
    tracks = wp.Trajectories.from_arrays(points(0, 1, 5), ids=["p", "q", "r"], labels=[None, "bus", "car"])
    with pytest.warns(Notice, match="without a label"):
        model = wp.NeighborsClassifier(n_neighbors=1).fit(tracks)
    distances, positions = model.kneighbors(points(0), 2)
    assert distances.tolist() == [[1, 5]]
    assert model.tracks_.ids[positions].tolist() == [["q", "r"]]
    assert model.tracks_.labels[positions].tolist() == [["bus", "car"]]
    assert model.kneighbors([], return_distance=False).shape == (0, 1)


def test_more_neighbours_than_tracks():
    with pytest.warns(Notice, match="all of them vote"):
        model = wp.NeighborsClassifier().fit(points(0, 1, 2), list("abb"))
    assert model.predict(points(0)) == "b"
    with pytest.raises(wp.InputError, match="only 3 tracks"):
        model.kneighbors(points(0), 4)


@pytest.mark.parametrize("metric", METRICS)
def test_scales_come_from_the_training_tracks(metric):
    metres = wp.NeighborsClassifier(metric, random_state=0).fit(TRACKS)
    other_unit = clone(metres).fit([curve / 1024 for curve in CURVES], TRACKS.labels)
    assert metres.score(TRACKS, TRACKS.labels) > 0.6
    assert_array_equal(other_unit.predict_proba([curve / 1024 for curve in NEW]), metres.predict_proba(NEW))


@pytest.mark.parametrize("metric", METRICS)
def test_a_saved_model_predicts_the_same_alone_or_in_a_batch(metric, tmp_path):
    model = wp.NeighborsClassifier(metric, random_state=0).fit(TRACKS)
    expected = model.predict_proba(NEW)
    wp.save(model, tmp_path / "model")
    loaded = wp.load(tmp_path / "model")
    assert_array_equal(np.vstack([loaded.predict_proba([curve]) for curve in NEW]), expected)
    assert loaded.tracks_.has_position == ("landmarks" not in model.parameters_)


def test_a_model_keeps_neither_times_nor_groups(city):
    kept = wp.NeighborsClassifier().fit(city).tracks_
    assert kept.times is None
    assert set(kept.groups) == {None}


def test_sketches_of_the_wrong_shape_are_refused():
    model = wp.NeighborsClassifier("landmark").fit(TRACKS)
    model.sketches_ = model.sketches_[:, 1:]
    with pytest.raises(ModelFileError, match="sketches"):
        model.check_state()


def test_soft_dtw_is_debiased_so_that_a_track_is_nearest_to_itself():
    x, y = ([(step, 0) for step in np.linspace(0, 2, size)] for size in (3, 5))
    model = wp.NeighborsClassifier("soft_dtw", 1, gamma=1).fit([x, y], ["itself", "stranger"])
    assert_allclose(model.kneighbors([x], 2)[0], [[0, 0.698771]], 1e-6)
    assert model.set_params(debias=False).fit([x, y], ["itself", "stranger"]).predict([x]) == "stranger"


def test_a_function_is_a_metric_but_cannot_be_saved(tmp_path):
    model = wp.NeighborsClassifier(lambda a, b: abs(len(a) - len(b)), 1).fit(walks([2, 9]), ["short", "long"])
    assert model.predict(walks([8, 3])).tolist() == ["long", "short"]
    with pytest.raises(ModelFileError):
        wp.save(model, tmp_path / "model")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"metric": "dwt"}, "metric must be one of"),
        ({"eps": 1}, "no parameter 'eps'"),
        ({"n_neighbors": 0}, "at least 1"),
        ({"metric": "lsh", "landmarks": 0}, "landmarks"),
        ({"metric": "lsh", "landmarks": [1, 2, 3]}, "landmarks"),
    ],
)
def test_bad_parameters_are_refused_by_fit(parameters, message):
    with pytest.raises(wp.InputError, match=message):
        wp.NeighborsClassifier(**parameters).fit(TRACKS)


def test_many_splits_share_one_matrix_unless_the_metric_learns():
    splits = list(ShuffleSplit(20, test_size=0.3, random_state=0).split(CURVES))
    model = wp.NeighborsClassifier("edr", 4, eps=2)
    for (train, test), shared in zip(splits, model.proba_over_splits(TRACKS, CODES, splits), strict=True):
        assert_array_equal(shared, clone(model).fit(TRACKS[train], CODES[train]).predict_proba(TRACKS[test]))
    assert wp.NeighborsClassifier("edr").proba_over_splits(TRACKS, CODES, splits) is None


def test_an_evaluation_measures_each_pair_once():
    pairs = []

    def starts(a, b):
        pairs.append((a.tobytes(), b.tobytes()))
        return np.linalg.norm(a[0] - b[0])

    wp.evaluate(TRACKS, wp.NeighborsClassifier(starts), splits=20)
    assert len(pairs) == len(set(pairs)) == len(TRACKS) ** 2


@pytest.mark.usefixtures("data")
def test_dtw_errs_on_car_bus_as_it_does_in_the_paper():
    tracks = as_plane(car_bus()[""])
    evaluation = wp.evaluate(tracks, wp.NeighborsClassifier("dtw"), splits=50, keep_together="none")
    assert len(tracks) == 120
    assert 1 - evaluation.results[0].summary()["accuracy"] == pytest.approx(0.26, abs=0.03)
