"""Columns, bad rows, several files, and reading as a model was trained."""

import numpy as np
import pytest

import wayprint as wp
from tests.io.samples import ROWS, assert_is_the_table, dropped, length, notices, read, save, text
from wayprint.io import lost_ids

GOOD = "".join(f"a,{k},10,60\n" for k in range(30))
FAULTS = {
    "": "is empty",
    "id,lon,lat\n": "no rows of data",
    "id,lon,height\n1,2,3\n": "no pair of coordinate.*'id', 'lon', 'height'.*--lat",
    "1,10.5,60.5\n1,10.6,60.6\n": "needs a header row",
    "id,x,y\n1,0,0\n1,north,1\n": r"tracks.csv, line 3: 'north' in the column 'x' is not a number",
    "id,label,x,y\n1,bus,0,0\n1,car,1,1\n": "line 3.*track '1'.*'bus' to 'car'.*--split-on-label",
    "id,lon,lat\n" + "1,30,120\n" * 5: "swapped: try --lon 'lat' --lat 'lon'",
    "id,lon,lat\n" + "1,500000,4000000\n" * 5: "not degrees, use --x 'lon' --y 'lat'",
    "id,x,y\n1,0,5,0,5\n": "line 2 has more fields",
    'id,x,y\n1,0,0\n"2,1,1\n3,1,1\n': "line 3.*quote that is never closed",
    "id,x,y,x\n1,0,0,0\n": "several columns named 'x'",
    "id,time,x,y\n" + "1,noon,0,0\n" * 5: "times cannot be read.*'noon' at .*line 2",
    "id,x,y\n1,0,0\n" + ",1,1\n" * 5: "rows have no id.*line 3",
    "id,x,y\n1,0,0\n" + "1,,\n" * 20: "only 1 usable rows of 21",
    b"\x00\x01\x81\x8d\xff" * 20: "not text",
    b"\x1f\x8b\x08\x00": "damaged or cut short",
}


@pytest.mark.parametrize(("content", "message"), FAULTS.items(), ids=range(len(FAULTS)))
def test_a_fault_is_named_with_its_place_and_fix(tmp_path, content, message):
    with pytest.raises(wp.InputError, match=message):
        read(save(tmp_path, content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "lable"}, "no column 'lable'. Did you mean 'label'.*--label"),
        ({"lable": "mode"}, "Did you mean 'label'"),
        ({"label": "label", "aspects": {"label": "nominal"}}, "give the answer away"),
        ({"timezone": "Mars"}, "no timezone 'Mars'"),
        ({"crs": "EPSG:1"}, "not a known coordinate system"),
        ({"lon": "lon", "x": "lat"}, "not both"),
        ({"min_points": 99}, "No track is left"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, message):
    with pytest.raises(wp.InputError, match=message):
        read(save(tmp_path, text()), **options)


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    save(tmp_path, text())
    with pytest.raises(wp.InputError, match=r"no file or folder.*Did you mean 'tracks.csv'"):
        read(tmp_path / "track.csv")


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("a,31,10,400", "bad-position"),
        ("a,31,,", "no-position"),
        ("a,31,NaN,1", "no-position"),
        (",31,10,60", "no-id"),
        ("a,,10,60", "no-time"),
    ],
)
def test_one_bad_fix_is_dropped_and_counted(tmp_path, row, code):
    path = save(tmp_path, f"id,t,lon,lat\n{GOOD}{row}\n")
    with pytest.warns(wp.Notice, match="dropped: 1 "):
        tracks = wp.read(path)
    assert (tracks.n_points, dropped(tracks)) == (30, {code: 1})
    assert tracks.remarks[0].first.endswith("line 32") or code == "no-time"


def test_a_track_without_a_usable_point_is_remembered(tmp_path):
    assert lost_ids(read(save(tmp_path, f"id,t,lon,lat\nb,1,,\n{GOOD}"))) == ["b"]


@pytest.mark.parametrize(
    ("content", "expected", "unit"),
    [
        ("x,y\n0,0\nNaN,1\n3,4\n", 5, "units"),
        ("t,x,y\n2,20,0\n0,0,0\n1,10,0\n", 20, "units"),
        ("lat,lon\n60,10\n60,10.01\n", 558.0, "m"),
        ("lon,lat\n0,0\n0.001,0\n", 111.3, "m"),
        ("x,y,lon,lat\n0,0,0,0\n1,0,0.001,0\n", 111.3, "m"),
    ],
)
def test_lengths(tmp_path, content, expected, unit):
    tracks = read(save(tmp_path, content))
    assert (length(tracks), tracks.unit) == (pytest.approx(expected, abs=0.05), unit)


def test_an_untimed_track_keeps_file_order(tmp_path):
    tracks = read(save(tmp_path, "id,t,x,y\na,2,0,0\na,1,1,0\nb,,3,0\nb,,2,0\n"))
    assert tracks.x.tolist() == [1, 0, 3, 2]
    assert np.isnan(tracks.times).tolist() == [False, False, True, True]


def test_no_time_keeps_only_the_order(tmp_path):
    tracks = read(save(tmp_path, "id,t,x,y\na,2,0,0\na,1,1,0\n"), no_time=True)
    assert (tracks.x.tolist(), tracks.times) == ([1, 0], None)


def test_projected_coordinates_go_on_the_globe(tmp_path):
    tracks = read(save(tmp_path, "x,y\n500000,5000000\n501000,5000000\n"), crs="EPSG:32633")
    assert (tracks.x[0], tracks.y[0]) == pytest.approx((15, 45.15348), abs=1e-5)
    assert length(tracks) == pytest.approx(1000 / 0.9996, abs=0.01)


def test_ids_from_two_columns_and_groups(tmp_path):
    path = save(tmp_path, "user,trip,x,y\nann,1,0,0\nbob,1,0,0\nann,2,0,0\nann,1,1,1\n")
    with pytest.raises(wp.InputError, match=r"group of track '1'.*--id for both"):
        read(path, group="user")
    tracks = read(path, id=["user", "trip"], group="user")
    assert list(tracks.ids) == ["ann/1", "bob/1", "ann/2"]
    assert list(tracks.groups) == ["ann", "bob", "ann"]


def test_an_id_that_repeats_beats_the_user(tmp_path):
    path = save(tmp_path, "id,user_id,x,y\n1,ann,0,0\n1,ann,1,1\n2,ann,0,0\n")
    assert list(read(path).ids) == ["1", "2"]
    assert "Took 'id' as the id, not 'user_id'" in notices(path)


def test_other_columns_are_used_only_when_named(tmp_path):
    path = save(
        tmp_path, "id,time,x,y,poi,price\n1,2024-03-16 23:30,0,0,café,3\n1,2024-03-17 06:00,0,0,bar,\n"
    )
    assert read(path).aspects == ()
    kinds = {"poi": "nominal", "price": "numeric", "time": ["weekday", "clock"]}
    frame = read(path, aspects=kinds, position=False, timezone="Asia/Tokyo").to_frame()
    assert frame.iloc[0, 3:].to_dict() == {
        "poi": "café",
        "price": 3,
        "time_weekday": "Saturday",
        "time_clock": 23.5 * 60,
    }
    assert np.isnan(frame["price"][1])


@pytest.mark.parametrize("day", ["Mondya", "Mittwoch", "7", "2.5"])
def test_one_unknown_weekday_is_an_error_that_names_its_row(tmp_path, day):
    path = save(tmp_path, "id,day\n" + "a,Monday\na,\n" * 50 + f"a,{day}\n")
    with pytest.raises(wp.InputError, match=f"'{day}' at .*tracks.csv, line 102"):
        read(path, aspects={"day": "weekday"})


@pytest.mark.parametrize("name", ["a[1].csv", "a*.csv", "it's?.tsv", "a b;ü!.CSV"])
def test_odd_names_are_just_names(tmp_path, name):
    save(tmp_path, "id,x,y\nwrong,0,0\n", "a1.csv")
    header = ['"trip ""id"""', "a*", "t[0]", "x'); DROP TABLE t;--", "^y$"]
    options = dict(zip(["id", "label", "time", "lon", "lat"], ['trip "id"', *header[1:]], strict=True))
    assert_is_the_table(read(save(tmp_path, text(header=header), name), **options))


def test_a_track_may_continue_in_the_next_file(tmp_path):
    save(tmp_path, text(ROWS[:6]), "1.csv")
    save(tmp_path, text(ROWS[6:], separator=";"), "2.csv")
    save(tmp_path, "", "photo.jpg")
    save(tmp_path, "", ".hidden.csv")
    assert_is_the_table(tracks := read(tmp_path))
    assert dropped(tracks) == {"skipped": 1}
    assert_is_the_table(read([tmp_path / "1.csv", tmp_path / "2.csv", tmp_path / "1.csv"]))


@pytest.mark.parametrize("content", ["x,y\n0,0\n1,1\n2,2\n", "id,x,y\n1,0,0\n2,1,1\n3,2,2\n"])
def test_subfolders_are_labels_and_files_are_tracks(tmp_path, content):
    for name in ("bus/a.csv", "bus/b.csv", "car/a.csv"):
        save(tmp_path, content, name)
    tracks = read(tmp_path)
    assert list(tracks.ids) == ["bus/a", "b", "car/a"]
    assert list(tracks.labels) == ["bus", "bus", "car"]
    assert "subfolders as labels" in notices(tmp_path)


def test_files_must_agree_on_globe_or_plane(tmp_path):
    save(tmp_path, "x,y\n0,0\n", "a.csv")
    save(tmp_path, "lon,lat\n0,0\n", "b.csv")
    with pytest.raises(wp.InputError, match="differ in their coordinates"):
        read(tmp_path)


def test_like_repeats_columns_units_and_preparation(tmp_path):
    content = "k,kind,when,a,b\n1,bus,0,0,0\n1,bus,1,1,0\n1,bus,60,2,0\n2,car,0,5,5\n"
    options = {"id": "k", "label": "kind", "time": "when", "x": "a", "y": "b", "time_unit": "min"}
    path = save(tmp_path, content)
    tracks = read(path, split_gap="20min", min_points=2, **options)
    assert tracks.times.tolist() == read(path, like=tracks).times.tolist() == [0, 60]
    assert list(read(path, like=wp.EndpointFeatures().fit(tracks)).ids) == ["1", "1", "2"]
    assert read(path, like=tracks, time_unit="s").times.tolist() == [0, 1, 60]


def test_like_remembers_that_a_column_was_declined(tmp_path):
    path = save(tmp_path, "id,t,x,y\n1,9,0,0\n2,5,1,1\n")
    again = read(path, like=read(path, id="", time=""))
    assert (again.x.tolist(), len(again), again.times) == ([0, 1], 1, None)


def test_like_finds_dates_that_a_new_file_keeps_apart(tmp_path):
    like = read(save(tmp_path, text()))
    apart = text(header=["id", "label", "date", "time", "lon", "lat"], time="{0:%F},{0:%X}".format)
    assert_is_the_table(read(save(tmp_path, apart), like=like))


def test_the_first_file_settles_which_column_is_the_id(tmp_path):
    save(tmp_path, "id,user,x,y\n1,ann,0,0\n1,ann,1,1\n2,ann,0,0\n", "a.csv")
    save(tmp_path, "id,user,x,y\n3,bob,0,0\n4,bob,1,1\n5,bob,0,0\n", "b.csv")
    assert list(read(tmp_path).ids) == list("12345")


def test_split_on_label(tmp_path):
    path = save(tmp_path, "user,t,x,y,mode\nann,3,3,0,bus\nann,1,1,0,walk\nann,2,2,0,walk\n")
    tracks = read(path, split_on_label=True)
    assert (list(tracks.labels), tracks.lengths.tolist()) == (["walk", "bus"], [2, 1])


def test_labels_that_look_like_slips_are_kept_and_told(tmp_path):
    path = save(tmp_path, "id,label,x,y\n1,Bus,0,0\n2,bus,0,0\n3,,0,0\n4,\x1b[31m,0,0\n")
    assert list(read(path).labels) == ["Bus", "bus", None, "\x1b[31m"]
    assert "'Bus', 'bus' are separate classes" in notices(path)
