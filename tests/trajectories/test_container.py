import pickle

import numpy as np
import pandas as pd
import pytest

import wayprint as wp
from wayprint.trajectories import Aspect, concatenate

CURVES = [[(0, 0), (3, 4)], [(1, 1)], [(5, 5), (6, 6), (7, 7)]]


@pytest.fixture
def tracks():
    made = wp.Trajectories.from_arrays(
        CURVES, times=[[0, 1], None, [5, 6, 7]], ids=["a", 2, "c"], labels=["01", np.nan, "bus"]
    )
    return made.replace(aspects=(Aspect("poi", "nominal", [0, 1, np.nan, 1, 1, 0], ("home", "work")),))


def curves(tracks):
    return [[tuple(point) for point in curve] for curve in tracks.to_arrays()]


def test_ids_and_labels_are_text(tracks):
    assert (tracks.ids.tolist(), tracks.labels.tolist()) == (["a", "2", "c"], ["01", None, "bus"])


@pytest.mark.parametrize(
    ("key", "positions"),
    [
        (1, [1]),
        (-1, [2]),
        (slice(1, None), [1, 2]),
        (slice(None, None, -1), [2, 1, 0]),
        (slice(2, 1), []),
        ([2, 0, 2], [2, 0, 2]),
        ([], []),
        (np.array([True, False, True]), [0, 2]),
        ((np.array([1]), ...), [1]),
    ],
)
def test_indexing_is_like_a_list(tracks, key, positions):
    assert curves(tracks[key]) == [CURVES[position] for position in positions]
    assert tracks[key].ids.tolist() == tracks.ids[positions].tolist()
    assert len(tracks[key].aspects[0].values) == tracks[key].n_points


def test_nothing_can_be_changed_even_after_pickling(tracks):
    for copy in (tracks, pickle.loads(pickle.dumps(tracks))):
        assert curves(copy) == CURVES
        for array in (copy.x, copy.times, copy.labels, copy.offsets, copy.aspects[0].values):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = array[1]
        with pytest.raises(AttributeError):
            copy.geographic = True


def test_the_callers_arrays_are_not_shared():
    curve = np.zeros((2, 2))
    made = wp.Trajectories.from_arrays([curve])
    curve += 1
    assert not made.x.any()


def test_points_are_put_in_order_of_time():
    made = wp.Trajectories.from_arrays([[(20, 0), (0, 0), (10, 0)], [(2, 0), (1, 0)]], [[2, 0, 1], None])
    assert made.x.tolist() == [0, 10, 20, 2, 1]


@pytest.mark.parametrize(
    "times",
    [
        np.array(["2024-01-01T00:00:00", "2024-01-01T00:00:10"], dtype="datetime64[ms]"),
        ["2024-01-01T02:00:00+02:00", "2024-01-01T00:00:10Z"],
        pd.date_range("2024-01-01 01:00", periods=2, freq="10s", tz="Europe/Paris"),
    ],
)
def test_dates_become_seconds_since_1970(times):
    made = wp.Trajectories.from_arrays(CURVES[:1], times=[times])
    assert (made.dated, made.times.tolist()) == (True, [1704067200, 1704067210])


@pytest.mark.parametrize(
    ("arrays", "options", "message"),
    [
        ([[(0, 0)], []], {}, "Track 1 is empty"),
        ([[(0, 0, 0)]], {}, r"shape \(n, 2\)"),
        ([[(0, 0)], [(0, 0), (np.nan, 1)]], {}, "Track 1, point 1"),
        ([[(0, 120)]], {"geographic": True}, "latitude from -90 to 90"),
        ([[("a", "b")]], {}, "array of numbers"),
        (CURVES, {"labels": ["a"]}, "labels must hold 3 values"),
        (CURVES[:1], {"times": [[1]]}, "Track 0 has 2 points"),
        (CURVES[:1], {"times": [[1, np.nan]]}, "lacks some of its times"),
        ("trips.csv", {}, "wayprint.read"),
    ],
)
def test_bad_arrays_are_named(arrays, options, message):
    with pytest.raises(wp.InputError, match=message):
        wp.Trajectories.from_arrays(arrays, **options)


def test_joining_recodes_categories(tracks):
    other = tracks[0].replace(aspects=(Aspect("poi", "nominal", [0, 1], ("gym", "home")),), times=None)
    joined = concatenate([tracks[:2], other])
    spelled = [joined.aspects[0].spell(value) for value in joined.aspects[0].values]
    assert spelled == ["home", "work", "missing", "gym", "home"]
    assert np.isnan(joined.times[2:]).all()
    with pytest.raises(wp.InputError, match="cannot be joined"):
        concatenate([tracks, tracks.replace(geographic=True)])


def test_identical_tracks_share_a_fingerprint_whatever_their_times():
    same = [(0.0, 0), (1, 1)]
    made = wp.Trajectories.from_arrays([same, [(-0.0, 0), (1, 1)], same[::-1]], [[0, 1], [7, 9], [0, 1]])
    assert made.fingerprints[0] == made.fingerprints[1] != made.fingerprints[2]


def test_the_notebook_summary_escapes_labels():
    page = wp.Trajectories.from_arrays(CURVES[:1], labels=["<b>"])._repr_html_()
    assert "<td>&lt;b&gt;</td>" in page
