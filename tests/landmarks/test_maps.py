import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import Geod

import wayprint as wp
from tests.landmarks import naive
from wayprint.landmarks import KINDS, feature_map, nearest_points
from wayprint.trajectories import geometry

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())
WGS84 = Geod(ellps="WGS84")
tracks_of = wp.Trajectories.from_arrays


def check_golden(track, landmarks, expected, eta, sigma):
    tracks = tracks_of([track])
    for name, got in {
        "v_Q": feature_map(tracks, landmarks),
        "v_Q_exp": feature_map(tracks, landmarks, "exp", eta),
        "v_Q_signed": feature_map(tracks, landmarks, "signed", sigma),
        "nearest_points": nearest_points(tracks, landmarks),
    }.items():
        assert_allclose(got[0], expected[name], rtol=1e-9, atol=1e-12, err_msg=name)


@pytest.mark.parametrize("case", GOLDEN["cases"], ids=lambda case: case["name"])
def test_golden_values(case):
    check_golden(case["track"], GOLDEN["landmarks"], case, case["eta"], case["sigma"])


def test_golden_values_of_real_tracks(reference):
    golden = json.loads((reference / "distance-golden.json").read_text())
    for pair in golden["pairs"]:
        settings = pair["params"]
        for side, features in pair["features"].items():
            expected = {name: f["expected"] for name, f in features.items() if isinstance(f, dict)}
            landmarks = golden["landmarks"][settings["landmarks"]]
            check_golden(pair[side], landmarks, expected, settings["eta"], settings["sigma"])
            assert_array_equal(wp.EndpointFeatures().fit_transform([pair[side]])[0], features["endpoints"])


@pytest.mark.parametrize("seed", range(4))
def test_naive_twin_on_a_grid_full_of_ties_repeats_and_loops(seed):
    random = np.random.default_rng(seed)
    curves = [random.integers(-2, 3, (size, 2)).cumsum(axis=0) for size in (1, 2, 3, 4, 5, 6, 9, 17, 40)]
    curves += [np.vstack([curve, curve[:1]]) for curve in curves]
    landmarks = random.integers(-12, 13, (13, 2)) / 2
    expected = [[naive.nearest(curve, q) for q in landmarks] for curve in curves]
    points, d, s = (np.array([[cell[part] for cell in row] for row in expected]) for part in range(3))
    tracks = tracks_of(curves)
    assert_allclose(feature_map(tracks, landmarks), d, atol=1e-12)
    assert_allclose(nearest_points(tracks, landmarks), points, atol=1e-12)
    assert_allclose(feature_map(tracks, landmarks, "signed", 5), s / 5 * np.exp(-(d**2) / 25), atol=1e-12)


@pytest.mark.parametrize("count", [1, 4, 21])
def test_pruning_loses_nothing_on_long_tracks(count):
    random = np.random.default_rng(count)
    curves = [random.standard_t(2, (size, 2)).cumsum(axis=0) + 5e6 for size in (2, 65, 66, 500, 30_000)]
    landmarks = random.normal(5e6, 60, (count, 2))
    lines = np.array([shapely.LineString(curve) for curve in curves])
    expected = shapely.distance(lines[:, None], shapely.points(landmarks))
    assert_allclose(feature_map(tracks_of(curves), landmarks), expected, rtol=1e-9)


def test_reversing_a_track_changes_the_sign():
    random = np.random.default_rng(0)
    curves, landmarks = list(random.normal(size=(30, 12, 2))), random.normal(0, 2, (20, 2))
    there, back = (
        feature_map(tracks_of([c[::way] for c in curves]), landmarks, "signed", 2) for way in (1, -1)
    )
    assert_allclose(there, -back, atol=1e-12)


@pytest.mark.parametrize("place", [(10, 60), (179.9999, -17), (0, 89.9), (-37, -11)])
def test_the_globe_looks_like_a_plane_in_metres_from_close_by(place):
    random = np.random.default_rng(1)
    flat = [*random.normal(0, 300, (10, 8, 2)), random.normal(0, 500, (12, 2))]
    round_ = [
        np.column_stack(
            WGS84.fwd(*np.tile(place, (len(c), 1)).T, np.degrees(np.arctan2(*c.T)), np.hypot(*c.T))[:2]
        )
        for c in flat
    ]
    for kind, tolerance in zip(KINDS, (0.05, 1e-4, 1e-4), strict=True):
        got = feature_map(tracks_of(round_[:-1], geographic=True), round_[-1], kind, 400)
        assert_allclose(got, feature_map(tracks_of(flat[:-1]), flat[-1], kind, 400), atol=tolerance)


def test_the_foot_on_a_short_leg_is_square_to_it():
    leg = tracks_of([[(0, 0), (0.002, 0.002)]], geographic=True)
    (a, b), q = np.column_stack(leg.axes), np.ravel(geometry.to_space([0.004], [-0.002], True))
    way = q - nearest_points(leg, [(0.004, -0.002)])[0, 0]
    assert abs(way @ (b - a)) / np.linalg.norm(b - a) < 1e-3


def test_a_long_leg_follows_the_surface():
    leg = tracks_of([[(0, 0), (20, 0)]], geographic=True)
    landmarks = [(10, 0), (10, 1), (7, -3)]
    assert_allclose(feature_map(leg, landmarks)[0], [0, 110_574, 331_726], rtol=1e-3, atol=0.5)
    assert_array_equal(np.sign(feature_map(leg, landmarks, "signed", 1e5)[0, 1:]), [1, -1])


@pytest.mark.parametrize("step", [0.3, 5, 100])
def test_arcs_measure_like_their_many_short_chords(step):
    random = np.random.default_rng(0)
    walks = random.uniform(-90, 90, (13, 1, 2)) + random.normal(0, step, (13, 30, 2)).cumsum(axis=1)
    walks = np.stack(
        [walks[..., 0] % 360 - 180, np.degrees(np.arcsin(np.sin(np.radians(walks[..., 1]))))], axis=-1
    )
    tracks = tracks_of([walk[: 2 + 2 * k] for k, walk in enumerate(walks)], geographic=True)
    landmarks = walks[:, 1] * 0.99
    axes, offsets = geometry.follow_surface(tracks.axes, tracks.offsets)
    fine = tracks_of(np.split(np.column_stack(geometry.from_space(axes)), offsets[1:-1]), geographic=True)
    places = np.column_stack(geometry.to_space(*landmarks.T, True))
    points, got = np.column_stack(axes), feature_map(tracks, landmarks)
    for row, (start, stop) in enumerate(pairwise(offsets)):
        e, w = np.diff(points[start:stop], axis=0), places[:, None] - points[start : stop - 1]
        shares = ((w * e).sum(axis=2) / (e * e).sum(axis=1)).clip(0, 1)
        assert_allclose(got[row], np.linalg.norm(w - shares[..., None] * e, axis=2).min(axis=1), 1e-4, 0.6)
    assert_allclose(np.linalg.norm(nearest_points(tracks, landmarks) - places, axis=2), got, atol=0.6)
    assert_allclose(*(feature_map(t, landmarks, "signed", 1e7) for t in (tracks, fine)), atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_a_leg_between_antipodes_gives_numbers(kind):
    legs = tracks_of([[(0, 0), (180, 0)], [(0, 90), (0, -90)], [(30, 40), (-150, -40)]], geographic=True)
    landmarks = [(0, 0), (90, 0), (0, 90), (-150, -40), (180, 0), (12, 34)]
    assert np.isfinite(feature_map(legs, landmarks, kind, 1e7)).all()
    assert_allclose(feature_map(legs, landmarks)[[0, 0, 1, 2], [0, 4, 2, 3]], 0, atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_rows_depend_on_neither_batch_nor_threads(kind):
    random = np.random.default_rng(2)
    tracks, landmarks = (
        tracks_of(list(random.normal(size=(400, 200, 2)).cumsum(axis=1))),
        random.normal(0, 9, (999, 2)),
    )
    whole = feature_map(tracks, landmarks, kind, 9, n_jobs=1)
    assert_array_equal(feature_map(tracks, landmarks, kind, 9, n_jobs=2), whole)
    assert_array_equal(feature_map(tracks[377], landmarks, kind, 9), whole[[377]])
    assert feature_map(tracks[:0], landmarks, kind, 9).shape == (0, 999)


@pytest.mark.parametrize("size", [1e-140, 1e99])
def test_extreme_units(size):
    tracks, landmarks = tracks_of([np.array([(0, 0), (4, 0)]) * size]), np.array([(1, 3), (7, -4)]) * size
    assert_allclose(feature_map(tracks, landmarks), [[3 * size, 5 * size]])
    assert_allclose(feature_map(tracks, landmarks, "signed", 5 * size), [[0.6 / np.e**0.36, -0.64 / np.e]])
    assert_array_equal(feature_map(tracks, landmarks, "signed", 1e-300), [[0, 0]])
