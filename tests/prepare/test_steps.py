import json
from datetime import timedelta

import numpy as np
import pytest

from tests.prepare import naive
from wayprint import InputError, Notice, Trajectories, prepare
from wayprint.trajectories import concatenate

EVERYTHING = {
    "max_speed": 0.9,
    "drop_stationary": True,
    "split_gap": "9s",
    "split_window": "1min",
    "min_points": 3,
    "max_points": 30,
    "min_distance": 1,
    "min_duration": 2,
}


def assert_same(a, b):
    for name in ("offsets", "ids", "groups", "x", "y", "times", "breaks"):
        np.testing.assert_array_equal(getattr(a, name), getattr(b, name))
    np.testing.assert_equal(a.columns, b.columns)
    np.testing.assert_array_equal(a.aspects[0].values, b.aspects[0].values)


@pytest.mark.parametrize("geographic", [False, True])
@pytest.mark.parametrize("resample", ["3s", "0.8units"])
def test_a_recipe_repeats_itself_whatever_the_batch(geographic, resample):
    tracks = naive.random_tracks(3, geographic, dirty=True)
    prepared = prepare.apply(tracks, prepare.steps_from_options(resample=resample, **EVERYTHING))
    steps = json.loads(json.dumps(prepared.recipe.steps))
    assert len(steps) == 6
    assert len(prepared) > 5
    assert_same(prepare.apply(tracks, steps), prepared)
    assert_same(concatenate([prepare.apply(track, steps) for track in tracks]), prepared)
    assert not any((np.diff(piece.times) < 0).any() for piece in prepared)
    assert not prepared.breaks[prepared.offsets[:-1]].any()
    assert len(prepare.apply(tracks[:0], steps)) == 0


def test_every_track_is_left_to_predict_even_without_times():
    steps = prepare.steps_from_options(resample="3s", **EVERYTHING)
    tracks = naive.random_tracks(4, dirty=True)
    for given in (tracks, tracks.replace(times=None)):
        prepared = prepare.apply(given, steps, training=False)
        assert list(dict.fromkeys(prepared.ids)) == tracks.ids.tolist()
        assert (prepared.times is None) == (given.times is None)


def test_copies_and_labelling_are_on_record_but_not_repeated():
    tracks = naive.random_tracks(5, dirty=True)
    copied = prepare.add_noisy_copies(tracks, 1, 1, 1)
    assert_same(prepare.add_noisy_copies(tracks[3:], 1, 1, 1), copied[6:])
    steps = prepare.split_on_label(copied, ["a"] * copied.n_points).recipe.steps
    assert [step["step"] for step in steps] == ["add_noisy_copies", "split_on_label"]
    assert_same(prepare.apply(tracks, steps), tracks)


@pytest.mark.parametrize(
    "written", [90, "90", "1.5min", " 90 S ", "9e4ms", timedelta(seconds=90), np.timedelta64(90, "s")]
)
def test_spellings_of_a_duration(written):
    assert prepare.steps_from_options(split_gap=written)[0]["gap"] == 90


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split_gap": "20m"}, "such as '30s' or '20min'"),
        ({"split_gap": "-5s"}, "above 0"),
        ({"split_gap": "1e999s"}, "above 0"),
        ({"split_gap": True}, "above 0"),
        ({"resample": 30}, "with its unit"),
        ({"max_speed": "fast"}, "must be a speed"),
        ({"min_points": 2.5}, "whole number"),
        ({"split_gaps": 5}, "Did you mean 'split_gap'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        prepare.steps_from_options(**options)


@pytest.mark.parametrize(
    "steps",
    [
        None,
        ["drop_stationary"],
        [{}],
        [{"step": "apply"}],
        [{"step": ["drop_stationary"]}],
        [{"step": "split_at_gaps"}],
        [{"step": "split_at_gaps", "gap": [1]}],
        [{"step": "drop_stationary", "tracks": 1}],
        [{"step": "resample_by_time", "interval": 0}],
        [{"step": "resample_by_distance", "spacing": 1e-300}],
        [{"step": "drop_stationary"}] * 1000,
    ],
)
def test_damaged_steps_are_refused(steps):
    with pytest.raises(InputError):
        prepare.apply(naive.random_tracks(0), steps, training=False)


def test_metres_on_a_plane_are_a_guess_that_is_told():
    with pytest.warns(Notice, match="taken to be in metres"):
        track = prepare.resample_by_distance(Trajectories.from_arrays([[(0, 0), (2000, 0)]]), "1km")
    assert track.n_points == 3
