import numpy as np
import pytest

from tests.prepare import naive
from wayprint import InputError, Trajectories, prepare
from wayprint.trajectories import Aspect


def timed(*times, **options):
    return Trajectories.from_arrays([np.zeros((len(t), 2)) for t in times], times, **options)


def test_pieces_keep_id_label_and_group_or_take_their_source_as_group():
    tracks = timed([0, 60, 121, 130], [500, 600], ids=["a", "b"], labels=["x", "y"], groups=["ann", None])
    pieces = prepare.split_at_gaps(tracks, "1min")
    assert pieces.ids.tolist() == ["a", "a", "b", "b"]
    assert pieces.labels.tolist() == ["x", "x", "y", "y"]
    assert pieces.groups.tolist() == ["ann", "ann", "b", "b"]
    assert {name: values.tolist() for name, values in pieces.columns.items()} == {
        "piece": [0, 1, 0, 1],
        "start": [0, 121, 500, 600],
        "end": [60, 130, 500, 600],
    }


def test_pieces_of_pieces_are_numbered_through_their_source():
    pieces = prepare.split_into_windows(prepare.split_at_gaps(timed([0, 5, 100, 105], [0]), 50), 5)
    assert pieces.columns["piece"].tolist() == [0, 1, 2, 3, 0]


def test_windows_equal_their_twin():
    tracks = naive.random_tracks(1)
    expected = [piece for track in tracks for piece in naive.windows(track.times.tolist(), 20)]
    assert [piece.times.tolist() for piece in prepare.split_into_windows(tracks, 20)] == expected


def test_untimed_tracks_stay_whole_and_are_counted():
    tracks = Trajectories.from_arrays([np.zeros((3, 2))] * 2, [None, [0, 9, 18]])
    pieces = prepare.split_at_gaps(tracks, 1)
    assert pieces.lengths.tolist() == [3, 1, 1, 1]
    assert (pieces.remarks[0].code, pieces.remarks[0].count) == ("untimed", 1)
    with pytest.raises(InputError, match="needs times"):
        prepare.split_at_gaps(tracks.replace(times=None), 1)


@pytest.mark.parametrize(
    "labels",
    [
        ["01", "01", None, "", "bus", "bus"],
        Aspect("mode", "nominal", [1, 1, np.nan, np.nan, 0, 0], ("bus", "01")),
    ],
)
def test_split_on_label(labels):
    pieces = prepare.split_on_label(timed(range(5), [0]), labels)
    assert pieces.labels.tolist() == ["01", None, "bus", "bus"]
    assert pieces.lengths.tolist() == [2, 2, 1, 1]


def test_labels_must_match_the_points():
    with pytest.raises(InputError, match="2 points, but 1 label"):
        prepare.split_on_label(timed([0, 1]), ["bus"])


@pytest.mark.parametrize("seed", range(10))
def test_intervals_equal_their_twin(seed):
    random, tracks = np.random.default_rng(seed), naive.random_tracks(seed, dirty=True)
    ids = random.integers(0, 14, 80).astype(str)
    starts = random.integers(0, 120, 80)
    ends = starts + random.integers(-3, 50, 80)
    pieces = prepare.label_by_intervals(tracks, ids, starts, ends, range(80))

    held = [
        naive.holding(time, starts, np.where(ids == name, ends, -1))
        for name, time in zip(tracks.per_point(tracks.ids), tracks.times, strict=True)
    ]
    assert pieces.per_point(pieces.labels).tolist() == [str(h[-1]) if h else None for h in held]
    counts = [remark.count for remark in pieces.remarks if remark.code in ("intervals", "overlap")]
    assert counts[-1] == sum(len(h) > 1 for h in held)
    assert sum(counts[:-1]) == 80 - len({h[-1] for h in held if h})


def test_interval_dates_are_in_the_zone_of_the_tracks():
    tracks = timed(np.array(["2024-01-01T08:00", "2024-01-01T09:00"], "M8[s]"))
    for zone, written, expected in [
        (None, "2024-01-01 09:00", [None, "bus"]),
        ("Europe/Paris", "2024-01-01 09:00", ["bus", None]),
        ("Europe/Paris", "2024-01-01 09:00Z", [None, "bus"]),
    ]:
        pieces = prepare.label_by_intervals(
            tracks.replace(timezone=zone), ["0"], [written], [written], ["bus"]
        )
        assert pieces.labels.tolist() == expected
