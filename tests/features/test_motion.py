import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import Geod

import wayprint as wp
from tests.features import naive
from wayprint.features.motion import physical_features

tracks_of = wp.Trajectories.from_arrays


def rows(tracks, **parameters):
    motion = wp.MotionFeatures(**parameters).fit(tracks)
    return [dict(zip(motion.get_feature_names_out(), row, strict=True)) for row in motion.transform(tracks)]


def dirty_tracks(seed, timed):
    """With repeated places, steps that take no time, and pauses in the recording."""
    random, sizes = np.random.default_rng(seed), [1, 2, 3, 4, 9, 40, 150]
    curves = [(random.normal(size=(n, 2)) * (random.random((n, 1)) > 0.2)).cumsum(axis=0) for n in sizes]
    times = [random.integers(0, 6, n).cumsum() for n in sizes] if timed else None
    return tracks_of(curves, times).replace(breaks=random.random(sum(sizes)) < 0.05)


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("stride", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_every_column_equals_its_definition(seed, stride, timed):
    tracks = dirty_tracks(seed, timed)
    interval = wp.MotionFeatures(stride).fit(tracks).interval_
    for track, row in zip(tracks, rows(tracks, stride=stride), strict=True):
        kept = naive.thinned(track.times, track.breaks, stride, interval)
        times = track.times[kept] if timed else None
        expected = naive.motion(track.to_arrays()[0][kept], times, track.breaks[kept])
        suffix = f"_x{stride}" * (stride > 1)
        assert row == pytest.approx({name + suffix: v for name, v in expected.items()}, rel=1e-8, abs=1e-9)


def test_derivatives_are_real_at_uneven_times():
    times = np.array([0, 1, 4, 5, 9, 10.0])
    steady, faster = (np.column_stack([x, 0 * x]) for x in (3 * times, 2 * times**2))
    assert_allclose(physical_features(tracks_of([steady], [times])), [[6, 3, 0, 0]], atol=1e-12)
    assert_allclose(physical_features(tracks_of([faster], [times]))[0, 2:], [4, 0], atol=1e-12)


@pytest.mark.parametrize("start", [(0, 0), (179.99, -40), (20, 89.9)])
@pytest.mark.parametrize("leg", [50, 5000, 900_000])
def test_the_globe_is_measured_in_metres_and_true_angles(start, leg):
    geod = Geod(ellps="WGS84")
    *corner, back = geod.fwd(*start, 70, leg)
    *end, _ = geod.fwd(*corner, back + 180 - 60, leg)
    (row,) = rows(tracks_of([[start, corner, end]], [[0, 10, 20]], geographic=True))
    expected = {"length": 2 * leg, "mean_speed": leg / 10, "net_turn": 60}
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_a_track_that_never_moves_has_no_speed():
    (row,) = rows(tracks_of([[(0, 0)] * 3], [[0, 1, 2]]))
    assert np.isfinite(list(row.values())).all()
    assert (row["max_speed"], row["stop_share"], row["still_share"]) == (0, 1, 1)


def test_a_track_without_times_lacks_only_what_needs_them():
    tracks = tracks_of([[(0, 0), (3, 4)]] * 2, [[0, 1], None])
    with pytest.warns(wp.Notice, match="No times in 1 track"):
        timed, untimed = rows(tracks)
    assert (timed["mean_speed"], untimed["length"]) == (5, 5)
    assert np.isnan([untimed["mean_speed"], untimed["duration"]]).all()


def test_blocks_and_threads_change_nothing(city):
    many = city[np.arange(1200) % len(city)]
    motion = wp.MotionFeatures(n_jobs=2).fit(city)
    assert_array_equal(motion.transform(many)[-len(city) :], motion.transform(city))


def test_a_value_is_put_into_words_with_its_unit(city):
    motion = wp.MotionFeatures().fit(city)
    names = motion.get_feature_names_out().tolist()
    assert motion.describe(names.index("stop_rate"), 0.0021) == "stops 2.1 times a km"
    assert motion.describe(names.index("speed_q50"), 10) == "has a median speed of 36 km/h"


def test_tracks_without_positions_or_times_are_refused(city):
    with pytest.raises(wp.InputError, match="needs positions"):
        wp.MotionFeatures().fit(city.replace(x=None, y=None))
    with pytest.raises(wp.InputError, match="need times"):
        physical_features(city.replace(times=None))
