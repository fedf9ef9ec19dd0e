import numpy as np
import pytest
from pyproj import Geod

from tests.prepare import naive
from wayprint import InputError, Trajectories, prepare
from wayprint.trajectories import Aspect

WGS84 = Geod(ellps="WGS84")


@pytest.mark.parametrize("step", [0.7, 5, 1e9])
def test_resampling_equals_its_twin(step):
    tracks = naive.random_tracks(2)
    by_time, by_distance = prepare.resample_by_time(tracks, step), prepare.resample_by_distance(tracks, step)
    for track, timed, spaced in zip(tracks, by_time, by_distance, strict=True):
        along = np.append(0, np.hypot(np.diff(track.x), np.diff(track.y)).cumsum())
        np.testing.assert_allclose(timed.times, naive.resampled(track.times, track.times, step), atol=1e-9)
        np.testing.assert_allclose(timed.x, naive.resampled(track.times, track.x, step), atol=1e-9)
        np.testing.assert_allclose(spaced.y, naive.resampled(along, track.y, step), atol=1e-9)


@pytest.mark.parametrize("ends", [[(179.5, 10), (-179.5, 11)], [(0, 88), (180, 88)], [(350, 0), (355, 6)]])
def test_new_points_follow_the_surface(ends):
    track = prepare.resample_by_distance(Trajectories.from_arrays([ends], geographic=True), "10km")
    steps = WGS84.line_lengths(track.x, track.y)
    np.testing.assert_allclose(steps[:-1], 10_000, rtol=5e-3)
    assert sum(steps) == pytest.approx(WGS84.line_length(*np.transpose(ends)), rel=1e-5)
    assert track.x.min() >= 0 or ends[1][0] < 0


def test_a_pause_is_not_filled():
    track = Trajectories.from_arrays([[(0, 0), (2, 0), (50, 0), (52, 0)]], [[0, 20, 1000, 1020]])
    result = prepare.resample_by_time(track.replace(breaks=np.array([0, 0, 1, 0], bool)), 10)
    assert result.x.tolist() == [0, 1, 2, 50, 51, 52]
    assert np.flatnonzero(result.breaks).tolist() == [3]


def test_each_kind_of_aspect_is_carried_even_without_positions():
    aspects = (
        Aspect("load", "numeric", [0, 4, np.nan]),
        Aspect("poi", "nominal", [0, 2, 1], ("a", "b", "c")),
        Aspect("hour", "clock", [1430, 30, 50]),
    )
    track = Trajectories.from_arrays([np.zeros((3, 2))], [[0, 2, 3]]).replace(x=None, y=None, aspects=aspects)
    values = [aspect.values for aspect in prepare.resample_by_time(track, 1).aspects]
    np.testing.assert_array_equal(values, [[0, 2, 4, np.nan], [0, 0, 2, 1], [1430, 10, 30, 50]])


@pytest.mark.parametrize("interval", ["1ms", 5e-324])
def test_a_resample_that_would_explode_is_refused(interval):
    year = Trajectories.from_arrays([[(0, 0), (1, 0)]], [[0, 3e7]])
    with pytest.raises(InputError, match="--split-gap"):
        prepare.resample_by_time(year, interval)


@pytest.mark.parametrize("geographic", [False, True])
def test_noisy_copies_wander_as_asked_and_stay_with_their_source(geographic):
    tracks = Trajectories.from_arrays(
        [[(10, 60)] * 20, [(11, 60)]], labels=["bus", "car"], geographic=geographic
    )
    result = prepare.add_noisy_copies(tracks, {"bus": 500}, offset=100, drift=10)
    assert result.groups.tolist() == ["0"] * 501 + ["1"]
    assert result.columns["copy"].tolist() == [*range(501), 0]
    assert result[[0, -1]].x.tolist() == tracks.x.tolist()
    walks = np.column_stack(result[1:501].axes).reshape(500, 20, -1) - np.column_stack(tracks.axes)[0]
    assert np.sqrt((walks[:, 0] ** 2).sum(axis=1).mean() / 2) == pytest.approx(100, rel=0.08)
    assert np.sqrt((np.diff(walks, axis=1) ** 2).sum(axis=2).mean() / 2) == pytest.approx(10, rel=0.03)
    with pytest.raises(InputError, match="Ask for fewer"):
        prepare.add_noisy_copies(tracks, 10**30, 1, 1)


def test_a_long_gap_that_is_filled_is_counted():
    day = Trajectories.from_arrays([[(0, 0), (1, 0), (9, 0)]] * 2, times=[[0, 600, 4000], [9000, 9001, 9002]])
    assert [(r.code, r.count) for r in prepare.resample_by_time(day, "30s").remarks] == [("filled-gap", 1)]
    assert prepare.resample_by_time(day, "10min").remarks == ()
