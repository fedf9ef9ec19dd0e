import numpy as np
import pytest

from tests.prepare import naive
from wayprint import InputError, Trajectories, prepare


def line(x, times=None, **options):
    return Trajectories.from_arrays(
        [[(value, 0) for value in x]], None if times is None else [times], **options
    )


@pytest.mark.parametrize("within", [0, 1.5, 100])
def test_drop_stationary_equals_its_twin(within):
    tracks = naive.random_tracks(0)
    cleaned = prepare.drop_stationary(tracks, within)
    for before, after in zip(tracks, cleaned, strict=True):
        assert after.times.tolist() == before.times[naive.moving(before.to_arrays()[0], within)].tolist()
    assert cleaned.remarks[0].count == tracks.n_points - cleaned.n_points


def test_a_slow_dense_track_is_thinned_and_not_erased():
    assert prepare.drop_stationary(line(range(10)), within=2).x.tolist() == [0, 3, 6, 9]


def test_a_pause_outlives_the_point_that_marked_it():
    tracks = line([0, 1, 5, 5, 6]).replace(breaks=np.array([0, 0, 1, 0, 0], bool))
    cleaned = prepare.drop_stationary(tracks)
    assert (cleaned.x.tolist(), cleaned.breaks.tolist()) == ([0, 1, 5, 6], [False, False, True, False])


@pytest.mark.parametrize("bad", [[0], [11], [4], [0, 1], [3, 4, 5], [1, 10], [0, 5, 11]])
def test_exactly_the_jumps_are_dropped_wherever_they_lie(bad):
    x = np.arange(12.0)
    x[bad] += 5000
    cleaned = prepare.drop_speed_outliers(line(x, range(12)), 10)
    assert cleaned.x.tolist() == [i for i in range(12) if i not in bad]
    assert cleaned.remarks[0].count == len(bad)


def test_a_jump_after_a_long_gap_does_not_cost_the_good_points():
    tracks = line([0, 1, 2, 3, 4, 900, 6, 7, 8], [0, 1, 2, 3, 4, 600, 601, 602, 603])
    assert prepare.drop_speed_outliers(tracks, 10).x.tolist() == [0, 1, 2, 3, 4, 6, 7, 8]


@pytest.mark.parametrize("seed", range(20))
def test_no_step_is_too_fast_afterwards(seed):
    for track in prepare.drop_speed_outliers(naive.random_tracks(seed), 0.25):
        assert (np.hypot(np.diff(track.x), np.diff(track.y)) <= 0.25 * np.diff(track.times) + 1e-12).all()


def test_equal_times_and_pauses_are_not_infinite_speeds():
    assert prepare.drop_speed_outliers(line([0, 1, 2, 3], [0, 1, 1, 2]), 2).n_points == 4
    paused = line([0, 1, 900, 901], range(4)).replace(breaks=np.array([0, 0, 1, 0], bool))
    assert prepare.drop_speed_outliers(paused, 2).n_points == 4


def test_speeds_on_the_globe_are_in_metres():
    tracks = line([0, 0.001, 0.002], [0, 10, 20], geographic=True)  # 40.07 km/h
    assert [prepare.drop_speed_outliers(tracks, s).n_points for s in ("41km/h", "39km/h")] == [3, 1]


def test_each_bound_counts_what_it_drops():
    arrays = [[(0, 0)], [(0, 0)] * 9, [(0, 0), (1, 0)], [(0, 0), (5, 0)], [(0, 0), (5, 0)], [(0, 0), (5, 0)]]
    tracks = Trajectories.from_arrays(arrays, [[0], range(9), [0, 60], [0, 59], [0, 60], None])
    kept = prepare.filter_by_length(tracks, min_points=2, max_points=8, min_distance=5, min_duration="1min")
    assert kept.ids.tolist() == ["4", "5"]
    assert [(r.count, r.first) for r in kept.remarks if r.code == "filtered"] == [
        (1, f"track '{track}'") for track in range(4)
    ]


def test_a_pause_is_not_travel():
    paused = line([0, 1, 900, 901]).replace(breaks=np.array([0, 0, 1, 0], bool))
    assert [len(prepare.filter_by_length(paused, min_distance=d)) for d in (2, 3)] == [1, 0]


def test_bounds_that_cross_and_wrong_masks_are_refused():
    with pytest.raises(InputError, match="below min_points"):
        prepare.filter_by_length(line([0]), min_points=5, max_points=4)
    with pytest.raises(InputError, match="each of 2 points"):
        prepare.keep_points(line([0, 1]), [0, 1])
