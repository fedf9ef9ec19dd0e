import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB

import wayprint as wp
from tests.movelets import naive
from wayprint.trajectories import Aspect

VISITS = {
    "ann 1": [("Monday", "08:10", "cafe"), ("Monday", "09:00", "office")],
    "ann 2": [("Friday", "08:15", "cafe"), ("Friday", "09:20", "office")],
    "bob 1": [("Sunday", "08:10", "cafe"), ("Monday", "23:55", "office")],
    "bob 2": [("Saturday", "08:12", "cafe"), ("Monday", "00:05", "office"), ("Monday", "08:14", "gym")],
    "eve 1": [("Monday", "08:11", "bar")],
}


def read(visits):
    rows = [(name, name[:3], *point) for name, points in visits.items() for point in points]
    frame = pd.DataFrame(rows, columns=["id", "label", "day", "hour", "poi"]).assign(time=range(len(rows)))
    return wp.Trajectories.from_frame(frame, aspects={"day": "weekday", "hour": "clock", "poi": "nominal"})


@pytest.fixture(scope="module")
def model():
    return wp.MoveletClassifier().fit(read(VISITS))


def test_movelets_read_as_a_table_and_as_words_after_loading(model, tmp_path):
    wp.save(model, tmp_path / "model")
    loaded = wp.load(tmp_path / "model")
    table = loaded.movelets_
    pd.testing.assert_frame_equal(table, model.movelets_)
    row = table[(table.source == "bob 1") & (table.start == 1)].iloc[0]
    # 00:05 is ten minutes from 23:55, and the nearest of the others is Ann at 08:10.
    assert row[["class", "quality", "hour", "hour_within", "poi"]].tolist() == [
        "bob",
        1,
        "23:55",
        "495 min",
        "",
    ]
    assert loaded.features_.describe(row.name) == "about 23:55"
    assert loaded.features_.describe(0) == "about 09:00"
    assert loaded.features_.describe(1) == "weekday, poi cafe"


def test_a_class_of_one_track_has_no_movelet_and_is_still_a_class(model):
    assert set(model.movelets_["class"]) == {"ann", "bob"}
    assert model.classes_.tolist() == ["ann", "bob", "eve"]


def test_only_what_movelets_compare_is_kept(model):
    assert model.holds_training_points
    assert not {"gym", "bar"} & set(model.features_.pieces_.aspects[2].categories)


def test_nominal_values_are_matched_by_name_and_unseen_ones_match_nothing(model):
    new = read({"new 1": [("Tuesday", "14:00", "zoo")], "new 2": [("Tuesday", "14:00", "cafe")]})
    assert model.features_.transform(new)[:, [1]].toarray().tolist() == [[0], [1]]
    assert model.predict(new[1]).tolist() == ["ann"]


def test_an_aspect_that_is_absent_or_of_another_kind_is_refused(model):
    tracks = read(VISITS)
    day, hour, poi = tracks.aspects
    with pytest.raises(wp.InputError, match="lack the aspect 'poi'"):
        model.predict(tracks.replace(aspects=(day, hour)))
    with pytest.raises(wp.InputError, match="'hour' was clock in training"):
        model.predict(tracks.replace(aspects=(day, Aspect("hour", "numeric", hour.values), poi)))


def test_align_tells_where_a_movelet_fits_even_if_it_does_not_match():
    tracks = naive.tied_tracks(1, ("plane", "whole", "nominal"), [6, 1, 5, 2, 7, 4, 6, 6, 3], missing=0.1)
    features = wp.MoveletFeatures(3, 4).fit(tracks)
    squares, seen = naive.squared_distances(tracks), set()
    for number, (source, start, length, aspects, split, *_) in enumerate(naive.as_rows(features, tracks)):
        windows = naive.windows(squares, tracks.offsets, tracks.offsets[source] + start, length)
        offsets, vectors = naive.aligned(windows, aspects, length)
        starts, matched = features.align(tracks, number)
        assert (starts.tolist(), matched.tolist()) == (
            offsets.tolist(),
            naive.covered(split, vectors).tolist(),
        )
        seen |= set(zip((starts >= 0).tolist(), matched.tolist(), strict=True))
    assert seen == {(False, False), (True, False), (True, True)}


def test_the_transform_does_not_depend_on_its_blocks(monkeypatch):
    tracks = naive.tied_tracks(2, ("globe", "nominal"), [5, 9, 2] * 8)
    features = wp.MoveletFeatures(max_length=3).fit(tracks)
    whole = features.locate(tracks).toarray()
    monkeypatch.setattr("wayprint.movelets.matching._POINTS_A_BLOCK", 40)
    monkeypatch.setattr("wayprint.movelets.matching.BLOCK_NANOSECONDS", 1000)
    np.testing.assert_array_equal(features.set_params(n_jobs=2).locate(tracks).toarray(), whole)


def test_thresholds_on_the_globe_are_metres():
    places = [[(179.999, 0)], [(-179.999, 0)], [(179.989, 0)], [(179.988, 0)]]
    features = wp.MoveletFeatures().fit(
        wp.Trajectories.from_arrays(places, labels=list("aabb"), geographic=True)
    )
    assert features.place(0) == (179.999, 0, pytest.approx(1113.2, abs=0.1))
    assert features.describe(0) == "within 1.1 km of 179.9990 E, 0.0000 N"


def test_the_defaults_follow_the_number_of_classes():
    def fitted(classes, **settings):
        tracks = naive.tied_tracks(0, ("plane", "real"), [3] * 44, classes)
        return wp.MoveletClassifier(**settings).fit(tracks), tracks

    (few, tracks), (exact, _), (many, _) = fitted(4), fitted(4, search="exact"), fitted(11)
    hasty, _ = fitted(11, search="bounded", budget=1e-3)
    assert [type(model.estimator_).__name__ for model in (few, many, hasty)] == ["Forest", "Blend", "Ridge"]
    assert many.features_.reach == 1
    wide = few.features_.pieces_
    narrow = exact.features_.pieces_
    better = wide.quality > narrow.quality
    assert 0 < better.sum() < len(better)
    np.testing.assert_array_equal(wide.quality[~better], narrow.quality[~better])
    np.testing.assert_array_equal(wide.thresholds, narrow.thresholds * np.where(better[:, None], [4, 1], 1))
    matches, own = (
        few.features_.transform(tracks).toarray(),
        tracks.labels[:, None] == few.classes_[wide.codes],
    )
    np.testing.assert_allclose([wide.own, wide.others], [matches.mean(axis=0, where=w) for w in (own, ~own)])


@pytest.mark.parametrize("estimator", ["mlp", "forest", BernoulliNB()], ids=str)
def test_the_papers_estimators_and_a_users_own_work(estimator):
    tracks = read(VISITS)[:4]
    model = wp.MoveletClassifier(estimator, random_state=0).fit(tracks)
    assert model.predict(tracks).tolist() == tracks.labels.tolist()
    assert estimator != "forest" or model.estimator_.n_estimators == 300


def test_without_any_movelet_there_are_no_features_and_no_classifier():
    tracks = read(VISITS)
    features = wp.MoveletFeatures(min_length=5).fit(tracks)
    assert features.transform(tracks).shape == (5, 0)
    assert features.movelets_.empty
    with pytest.raises(wp.InputError, match="No movelet was found"):
        wp.MoveletClassifier(min_length=5).fit(tracks)


@pytest.mark.parametrize(
    "setting",
    [
        {"min_length": 0},
        {"max_length": 0},
        {"search": "fast"},
        {"max_aspects": 0},
        {"budget": -1},
        {"checkpoint": 3},
        {"reach": 0},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(wp.InputError, match=next(iter(setting))):
        wp.MoveletFeatures(**setting).fit(read(VISITS))
