import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from tests.io.damage import damage
from wayprint import InputError
from wayprint.io import r2

FILES = {
    "10 s7 cAnn Lee.r2": "40.5 -73.25,600,Sunday,Food\r\n41 -73,?,Monday,01\r\n",
    "2 s009 c01.r2": "95 0,5,Friday,Food\n39 -74,61,saturday,\n",
    "3 s1 c01.r2": "",
}


def descriptor(compared=("space", "time", "day", "poi")):
    types = {"space": "space2d", "time": "numeric", "day": "nominal", "poi": "gowallacheckin"}
    distances = {"space": "euclidean", "time": "difference", "day": "weekdaydist", "poi": "equals"}
    reads = [{"order": k, "type": kind, "text": name} for k, (name, kind) in enumerate(types.items())]
    comparisons = [{"distance": distances[name], "text": name} for name in compared]
    return json.dumps(
        {"readsDesc": reads[::-1], "pointComparisonDesc": {"featureComparisonDesc": comparisons}}
    )


def pack(path, files=FILES, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, text in files.items():
            archive.writestr(f"part/{name}", text)
    return path


@pytest.fixture
def run(tmp_path):
    """The authors' layout, with a zip for one part and a folder for the other."""
    (tmp_path / "descriptions").mkdir()
    (tmp_path / "descriptions/toy.json").write_text(descriptor())
    folder = tmp_path / "toy/run1"
    (folder / "test").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / "test" / name).write_text(text, newline="")
    pack(folder / "train.zip", FILES | {"._2 s009 c01.r2": "\0\5"})
    return folder


@pytest.mark.parametrize("part", ["train.zip", "test"])
def test_the_descriptor_says_what_is_read(run, part):
    assert r2.recognises(run / part)
    tracks = r2.read(run / part)
    assert (tracks.ids.tolist(), tracks.labels.tolist()) == (["009", "7"], ["01", "Ann Lee"])
    assert (tracks.x.tolist(), tracks.y.tolist()) == ([-74, -73.25, -73], [39, 40.5, 41])
    assert [(a.name, a.kind, list(map(a.spell, a.values))) for a in tracks.aspects] == [
        ("time", "numeric", ["61", "600", "missing"]),
        ("day", "weekday", ["Saturday", "Sunday", "Monday"]),
        ("poi", "nominal", ["missing", "Food", "01"]),
    ]
    assert {remark.code: remark.count for remark in tracks.remarks} == {"empty-file": 1, "bad-position": 1}


def test_a_run_has_both_parts_and_a_set_has_the_test_part_of_each_run(run):
    assert r2.read(run).columns["split"].tolist() == ["train", "train", "test", "test"]
    (run.parent / "run2").mkdir()
    pack(run.parent / "run2/test.zip", {"1 s5 c01.r2": "1 1,1,Monday,a"})
    assert r2.read(run.parent).columns["fold"].tolist() == ["1", "1", "2"]
    assert [r2.recognises(folder) for folder in run.parents[:2]] == [True, False]
    assert not r2.recognises(pack(run / "tables.zip", {"a.csv": "x,y"}))


def test_keywords_override_the_descriptor(run):
    (run / "nearer.json").write_text(descriptor(["poi"]))
    assert not r2.read(run / "test").has_position
    tracks = r2.read(run / "test", aspects={"time": "clock"}, position=True, planar=True)
    assert (tracks.unit, tracks.n_points, [a.kind for a in tracks.aspects]) == ("units", 4, ["clock"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"1 s1 c1.r2": "1 1,1,Monday,a\n1 1,1,Mondy,a"}, r"(?i)row 2 of '1 s1 c1.r2'"),
        ({"1 s1 c1.r2": "1 1,1,Monday"}, "has 3 fields, but the descriptor names 4"),
        ({"1 s1 c1.r2": "4e6 5e5,1,Monday,a"}, "For a plane"),
        ({"walk.r2": "1 1,1,Monday,a"}, "must be named"),
        ({"1 s1 c1.r2": "\n"}, "no .r2 file with a point"),
    ],
)
def test_faults_are_named(run, files, message):
    with pytest.raises(InputError, match=message):
        r2.read(pack(run / "bad.zip", files))


def test_a_descriptor_is_needed(tmp_path):
    with pytest.raises(InputError, match="none was found"):
        r2.read(pack(tmp_path / "a.zip"))
    (tmp_path / "a.json").write_text("[" * 100_000)
    with pytest.raises(InputError, match="not a MasterMovelets descriptor"):
        r2.read(tmp_path / "a.zip")


def test_what_would_unpack_past_the_limit_is_refused(run, monkeypatch):
    with pytest.raises(InputError, match="only plain and deflated"):
        r2.read(pack(run / "other.zip", compression=zipfile.ZIP_BZIP2))
    monkeypatch.setattr(r2, "MOST_BYTES", 50)
    for part in ("train.zip", "test"):
        with pytest.raises(InputError, match="the limit is"):
            r2.read(run / part)


def test_damaged_files_never_crash(run):
    read = 0
    for _ in damage([run / "train.zip", *run.glob("test/*"), *run.parents[1].glob("descriptions/*")]):
        r2.recognises(run)
        with suppress(InputError):
            r2.read(run).check_state()
            read += 1
    assert read > 0


def test_the_authors_first_run_is_gowallas_first_fold(data):
    import pandas as pd

    tracks = r2.read(data / "raw/mastermovelets/gowalla/run1")
    table = pd.read_parquet(data / "gowalla.parquet")
    assert len(tracks) == table["tid"].nunique()
    tested = tracks[tracks.columns["split"] == "test"]
    np.testing.assert_array_equal(tested.y, table.loc[table["fold"] == 1, "lat"])
