import numpy as np
import pytest

from tests.io.damage import damage
from wayprint import InputError
from wayprint.io import geolife

HEADER = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n"
START = np.datetime64("2008-04-02T11:00:00")


def moment(second):
    return str(START + np.timedelta64(second, "s"))


def fix(second, lat=40, feet=100):
    return f"{lat},{116 + second / 1e4:.4f},0,{feet},39540.4,{moment(second).replace('T', ',')}"


def interval(start, end, mode):
    times = (moment(second).replace("-", "/").replace("T", " ") for second in (start, end))
    return "\t".join([*times, mode])


def write_user(folder, logs, labels=None):
    (folder / "Trajectory").mkdir(parents=True)
    for name, lines in logs.items():
        (folder / "Trajectory" / f"{name}.plt").write_text(HEADER + "\n".join(lines), newline="\r\n")
    if labels is not None:
        lines = ["Start Time  \tEnd Time\tTransportation Mode", *labels, ""]
        (folder / "labels.txt").write_text("\n".join(lines), newline="\r\n")


def counts(tracks):
    found = {}
    for remark in tracks.remarks:
        found.setdefault(remark.code, []).append(remark.count)
    return found


@pytest.fixture
def folder(tmp_path):
    data = tmp_path / "Geolife Trajectories 1.3" / "Data"
    write_user(data / "000", {"a": [fix(0, lat=39), fix(1, lat=39, feet=-777)]})
    write_user(
        data / "010",
        {
            "b": [fix(0), fix(10), fix(10, lat=41), fix(15, lat=400.17), "39.9,116", fix(20)],
            "a": [fix(30), fix(99)],
        },
        [interval(0, 10, "walk"), interval(10, 30, "subway"), interval(200, 300, "bus"), "2008/13/01 soon"],
    )
    write_user(data / "020", {"a": [fix(0), fix(5)], "empty": []}, [interval(0, 5, "taxi")])
    return data


def test_each_interval_is_a_trip_in_geolifes_words_and_grouped_by_user(folder):
    trips = geolife.read(folder)
    assert trips.ids.tolist() == ["010/20080402110000", "010/20080402110010", "020/20080402110000"]
    assert trips.labels.tolist() == ["walk", "subway", "taxi"]
    assert trips.groups.tolist() == ["010", "010", "020"]
    assert (trips.times - START.astype(float)).tolist() == [0, 10, 10, 20, 30, 0, 5]
    assert (trips.x[1], trips.y[1], trips.geographic, trips.dated) == (116.001, 40, True, True)
    assert trips.recipe.steps == ()


def test_all_the_dirt_is_counted(folder):
    trips = geolife.read(folder)
    once = ("bad-row", "bad-position", "bad-label", "intervals", "joined", "empty-file", "same-time")
    assert counts(trips) == {code: [1] for code in (*once, "shared-points")} | {
        "overlap": [2],
        "unlabelled": [1, 1],
    }
    assert any(remark.first.startswith("line 10 of") for remark in trips.remarks)


def test_every_level_of_the_folder_is_recognised(folder, tmp_path, monkeypatch):
    levels = [tmp_path, folder.parent, folder, folder / "010", folder / "010/Trajectory"]
    assert all(map(geolife.recognises, levels))
    assert [len(geolife.read(level)) for level in levels] == [3, 3, 3, 2, 2]
    assert not geolife.recognises(folder / "010/labels.txt")
    monkeypatch.chdir(folder / "010/Trajectory")
    assert set(geolife.read("..").groups) == {"010"}


def test_recordings_come_whole_when_asked_for_or_without_labels(folder):
    assert geolife.read(folder, recordings=True).ids.tolist() == ["000/a", "010/a", "010/b", "020/a"]
    assert geolife.read(folder / "000").labels.tolist() == [None]
    assert geolife.read(folder / "010/Trajectory/b.plt").lengths.tolist() == [4]


def test_altitude_is_in_metres_and_only_on_request(folder):
    assert geolife.read(folder).aspects == ()
    tracks = geolife.read(folder / "000", aspects={"altitude": "numeric"})
    np.testing.assert_allclose(tracks.aspect("altitude").values, [30.48, np.nan])
    with pytest.raises(InputError, match="one aspect"):
        geolife.read(folder, aspects={"speed": "numeric"})


def test_threads_change_nothing(folder):
    one, two = (geolife.read(folder, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert (one.ids.tolist(), one.x.tolist(), one.remarks) == (two.ids.tolist(), two.x.tolist(), two.remarks)


def test_nothing_to_read_is_an_error_that_says_why(tmp_path):
    with pytest.raises(InputError, match="Expected Data"):
        geolife.read(tmp_path)
    write_user(tmp_path / "001", {"a": [fix(0)]}, [])
    write_user(tmp_path / "002", {}, [interval(0, 9, "bus")])
    with pytest.raises(InputError, match="no point within a labelled interval"):
        geolife.read(tmp_path)


def test_damaged_files_never_crash(folder):
    for _ in damage([*folder.glob("0[12]0/*/*.plt"), *folder.glob("*/labels.txt")]):
        geolife.read(folder, n_jobs=1).check_state()
