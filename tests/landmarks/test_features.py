import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp
from wayprint.landmarks import KINDS, feature_map, random_landmarks
from wayprint.landmarks.placing import PLACEMENTS, class_separation, spread

tracks_of = wp.Trajectories.from_arrays
WALKS = list(np.random.default_rng(0).normal(0, (1, 3), (30, 20, 2)).cumsum(axis=1) + 100)


def test_random_landmarks_follow_the_paper_or_its_code():
    points, tracks = np.array(WALKS), tracks_of(WALKS)
    wide, extents = (random_landmarks(tracks, 20_000, 0, placement) for placement in ("wide", "extents"))
    assert_allclose(wide.mean(axis=0), points.mean(axis=(0, 1)), atol=1)
    assert_allclose(wide.std(axis=0), 4 * points.std(axis=(0, 1)), rtol=0.02)
    assert_allclose(extents.std(axis=0), 4 * points.std(axis=1).std(axis=0), rtol=0.02)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_landmarks_stay_near_tracks_that_cross_the_antimeridian(placement):
    curves = [np.column_stack([((c[:, 0] - 100) / 1000) % 360 - 180, c[:, 1] / 1000]) for c in WALKS]
    features = wp.LandmarkFeatures(placement=placement, random_state=0)
    assert 0 < features.fit_transform(tracks_of(curves, geographic=True)).max() < 20_000


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("geographic", [False, True])
@pytest.mark.parametrize(
    "curves",
    [
        [[(3, 4)]],
        [[(3, 4)] * 3] * 2,
        [[(0, 0), (1, 0)], [(2, 0), (3, 0)]],
        [[(0, 90)], [(0, -90)], [(180, 0), (0, 0)]],
    ],
)
def test_degenerate_tracks_get_distinct_landmarks(curves, geographic, placement):
    features = wp.LandmarkFeatures(kind="exp", placement=placement, random_state=0)
    values = features.fit_transform(tracks_of(curves, geographic=geographic))
    assert len(np.unique(features.landmarks_.round(7), axis=0)) == 20
    assert 0.1 < np.median(values) < 0.9


def test_the_default_scale_is_the_median_training_distance():
    features = wp.LandmarkFeatures(kind="exp", random_state=0).fit(WALKS)
    assert features.scale_ == np.median(feature_map(tracks_of(WALKS), features.landmarks_))


@pytest.mark.parametrize("kind", ["exp", "signed"])
def test_the_unit_does_not_matter(kind):
    features = wp.LandmarkFeatures(kind=kind, random_state=0)
    assert_allclose(
        features.fit_transform(WALKS), features.fit_transform([c / 1000 for c in WALKS]), atol=1e-9
    )


def test_class_separation_and_its_fallback():
    tracks = tracks_of([[(0, 0), (2, 0)], [(1, 2)], [(4, 5)], [(-2, -3)]])
    assert class_separation(tracks[:3], np.array([0, 0, 1])) == pytest.approx(5)
    assert class_separation(tracks, np.array([0, 0, 1, 1])) == pytest.approx(spread(tracks) / 10)


def test_words():
    tracks = tracks_of([[(-37.063, -10.93936), (-37.061, -10.93936)]], geographic=True)
    said = {}
    for kind in KINDS:
        features = wp.LandmarkFeatures([(-37.062, -10.939)], kind, scale=100)
        value = features.fit_transform(tracks)[0, 0]
        said[kind] = features.describe(0, value), features.spell(0, value)
    assert said["distance"] == said["exp"] == ("passes within 40 m of 37.0620 W, 10.9390 S", "40 m")
    assert said["signed"] == ("has 37.0620 W, 10.9390 S on its left", "0.34 to the left")
    far = wp.LandmarkFeatures([(0, 0)], "exp", scale=100).fit(tracks)
    assert far.describe(0, far.transform(tracks)[0, 0]) == "stays over 2.7 km from 0.0000 E, 0.0000 N"


@pytest.mark.parametrize("kind", KINDS)
def test_saving_and_refitting(kind, tmp_path):
    features = wp.LandmarkFeatures(3, kind, random_state=0)
    expected = features.fit_transform(WALKS)
    wp.save(features, tmp_path / "model")
    assert_array_equal(wp.load(tmp_path / "model").transform(WALKS), expected)
    assert features.set_params(landmarks=5).fit_transform(WALKS).shape == (30, 5)
    assert features.get_feature_names_out()[4] == f"landmark_4_{kind}"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"landmarks": 0}, "at least 1"),
        ({"landmarks": 2.5}, "whole number"),
        ({"landmarks": 10**9}, "at most 100,000"),
        ({"landmarks": [1, 2, 3]}, r"shape \(n, 2\)"),
        ({"landmarks": [(0, np.nan)]}, "not NaN"),
        ({"kind": "sined"}, "Did you mean 'signed'"),
        ({"landmarks": [(0, 0)], "placement": "near"}, "placement"),
        ({"scale": 0}, "above 0"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_bad_parameters(settings, message):
    with pytest.raises(wp.InputError, match=message):
        wp.LandmarkFeatures(**settings).fit(WALKS)
