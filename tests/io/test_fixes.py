from datetime import UTC, datetime

import numpy as np
import pytest

from tests.io.damage import damage
from wayprint import InputError
from wayprint.io import fixes, tdrive

LAYOUT = fixes.Layout(b",-- ::,,", other=0, year=1, lon=7, lat=8)


def naive_fix(line):
    try:
        other, time, lon, lat = line.split(",")
        seconds = datetime.strptime(time, "%Y-%m-%d %H:%M:%S").replace(tzinfo=UTC).timestamp()
        return [seconds, float(lon), float(lat), float(other)]
    except ValueError:
        return None


def test_the_parser_equals_its_twin(tmp_path):
    random, lines = np.random.default_rng(0), []
    for _ in range(3000):
        year = random.choice([1900, 1969, 2000, 2008, 2009, 2100])
        time = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(year, *random.integers([14, 33, 25, 61, 60]))
        other = random.choice(["-777", "1.5E-05", "2e3", ".5", "7.", "", "-", ".", "1.2.3", "x", "1" * 30])
        lon, lat = (f"{random.uniform(-90, 90):.{random.integers(14)}f}" for _ in range(2))
        lines.append(f"{other},{time},{lon},{lat}")
    (tmp_path / "log").write_text("\ufeff" + " \r\n\n".join(lines), "utf-8")
    tracks, other = fixes.read_logs([tmp_path / "log"], LAYOUT)
    expected = np.array(sorted(filter(None, map(naive_fix, lines)), key=lambda fix: fix[0]))
    np.testing.assert_array_equal(np.column_stack([tracks.times, tracks.x, tracks.y]), expected[:, :3])
    np.testing.assert_allclose(other, expected[:, 3], rtol=3e-16)
    assert {r.code: r.count for r in tracks.remarks} == {"bad-row": 3000 - len(expected), "reordered": 1}


def test_a_file_past_the_limit_or_gone_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(fixes.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="over 1 GB"):
        fixes.read_logs([tmp_path / "huge"], LAYOUT)
    with pytest.raises(InputError, match="Could not read"):
        fixes.read_logs([tmp_path / "gone"], LAYOUT)


@pytest.fixture
def taxis(tmp_path):
    folder = tmp_path / "release" / "taxi_log_2008_by_id"
    folder.mkdir(parents=True)
    (folder / "1.txt").write_text("")
    (folder / "10.txt").write_text("10,2008-02-02 15:36:08,116.5,39.9\n11,2008-02-02 15:37:08,116.5,39.9\n")
    (folder / "2.txt").write_text("2,2008-02-02 00:00:00,116.25,40\n" * 2 + "2,2008-02-02 00:01:00,0.0,0.0\n")
    return folder


def test_a_taxi_is_a_track_with_its_number_for_label_and_group(taxis, tmp_path):
    assert all(map(tdrive.recognises, [tmp_path, taxis.parent, taxis, taxis / "2.txt"]))
    tracks = tdrive.read(tmp_path)
    assert tracks.ids.tolist() == tracks.labels.tolist() == tracks.groups.tolist() == ["2", "10"]
    assert (tracks.x.tolist(), tracks.y[0]) == ([116.25, 116.25, 0, 116.5], 40)
    assert {r.code: r.count for r in tracks.remarks} == {
        "empty-file": 1,
        "bad-row": 1,
        "same-time": 1,
        "far": 1,
    }


def test_taxis_can_be_chosen(taxis):
    assert tdrive.read(taxis, taxis=[10]).ids.tolist() == ["10"]
    with pytest.raises(InputError, match="no log of the taxis '7'"):
        tdrive.read(taxis, taxis=[2, 7])
    with pytest.raises(InputError, match="holds no point"):
        tdrive.read(taxis, taxis=[1])


def test_other_numbered_text_files_are_not_taken_for_taxis(tmp_path):
    (tmp_path / "1.txt").write_text("id,time,lat,lon\n1,2008-02-02 15:36:08,39.9,16.5\n")
    (tmp_path / "2.txt").write_text("7,2008-02-02 15:36:08,39.9,16.5\n")
    assert not tdrive.recognises(tmp_path)


def test_damaged_logs_never_crash(taxis):
    for _ in damage(list(taxis.iterdir())):
        tdrive.recognises(taxis)
        tdrive.read(taxis, n_jobs=1).check_state()
