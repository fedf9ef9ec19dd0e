import pandas as pd
import pytest

import wayprint as wp
from tests.io.samples import dropped, read, save


@pytest.fixture
def points(tmp_path):
    rows = (f"{name},2024-03-14 08:0{k},{k},0\n" for name in ("12", "b") for k in range(4))
    return save(tmp_path, "track_id,time,x,y\n" + "".join(rows))


def test_labels_groups_and_folds_join_by_id(tmp_path, points):
    labels = save(tmp_path, "id;kind;who;part\n12.0;01;ann;2\nz;car;bob;1\n", "labels.csv")
    tracks = read(points, labels=labels, label="kind", group="who", fold_column="part")
    assert (list(tracks.labels), list(tracks.groups)) == (["01", None], ["ann", None])
    assert list(tracks.columns["fold"]) == ["2", None]
    assert dropped(tracks) == {"labels": 1, "unmatched": 1}


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_labels_in_memory(points, kind):
    assert list(read(points, labels=kind({12: "bus", "b": 3})).labels) == ["bus", "3"]


def test_intervals_cut_tracks(tmp_path, points):
    rows = "b,14/03/2024 08:00,14/03/2024 08:01,walk\nb,14/03/2024 08:02,14/03/2024 08:09,bus\n"
    tracks = read(points, labels=save(tmp_path, "id,start,end,mode\n" + rows, "labels.csv"))
    pieces = tracks[tracks.labelled]
    assert (list(pieces.labels), pieces.x.tolist()) == (["walk", "bus"], [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\n12,bus\nb,bus\n12,car\n", r"Track '12'.*'bus' \(.*line 2\) and 'car' \(.*line 4\)"),
        ("id,label\nq,bus\n", "No id in .* matches a track"),
        ("id,one,two\n12,a,b\n", "no column of labels.*--label"),
        ("key,label\n12,a\n", "no column of ids"),
        ("id,start,end,label\n12,0,5,bus\n", "both be dates"),
    ],
)
def test_faults(tmp_path, points, content, message):
    with pytest.raises(wp.InputError, match=message):
        read(points, labels=save(tmp_path, content, "labels.csv"))


def test_files_of_one_track_are_labelled_by_their_names(tmp_path):
    for name in "ab":
        save(tmp_path, "x,y\n0,0\n", f"{name}.csv")
    labels = save(tmp_path, "file,mode\na.csv,bus\nb,car\n", "labels.csv")
    assert list(read(tmp_path, labels=labels).labels) == ["bus", "car"]


def test_the_publishers_car_and_bus_files(data):
    folder = data / "raw" / "car_bus"
    tracks = read(
        folder / "go_track_trackspoints.csv", labels=folder / "go_track_tracks.csv", label="car_or_bus"
    )
    assert (len(tracks), tracks.n_points, tracks.lengths.min()) == (163, 18_107, 1)
    assert list(tracks.labels).count("1") == 87
