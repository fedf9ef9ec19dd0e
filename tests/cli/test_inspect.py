import io
import json
import sys
from types import SimpleNamespace

import pytest

from tests.io.samples import save, text

DIRTY = text() + "c,01,2024-03-16 19:00:00,10,400\nd,\x1b[2J,2024-03-16 19:00:00,10,60\n"


def test_it_shows_columns_units_classes_and_what_was_dropped(tmp_path, command):
    result = command("inspect", save(tmp_path, DIRTY))
    assert (result.status, result.err) == (0, "") or "Compiling" in result.err
    for words in ("4 tracks, 13 points", "lon = 'lon'", "in metres", "sampling interval", "vélo", r"\x1b[2J"):
        assert words in result.out
    assert "out of range, dropped: 1 (first at " in result.out
    assert "tracks.csv, line 14)" in result.out


def test_json(monkeypatch, command):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(DIRTY.encode())))
    summary = json.loads(command("inspect", "-", "--json").out)
    assert (summary["trajectories"], summary["points"], summary["unit"]) == (4, 13, "m")
    assert summary["classes"] == {"walk": 1, "vélo": 1, "01": 1, "\x1b[2J": 1}
    assert summary["time_span"] == ["2024-03-14T08:10:30Z", "2024-03-16T19:00:00Z"]
    assert set(summary["spread"]["interval"].values()) == {37}
    assert summary["dropped"][0]["first"] == "standard input, line 14"


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("id,t,x,y\n1,1700000000000,0,0\n", [], "--time-unit ms"),
        ("id,t,x,y\n1,2,0,0\n", ["--time-unit", "min"], "120 s to 120 s"),
        ("id,t,x,y\n1,,0,0\n", [], "Time:      none"),
        ("id,poi\n1,a\n", ["--aspect", "poi:nominal"], "poi (nominal)"),
        ("a,b,c\n1,5,6\n", ["--id", "a", "--x", "b", "--y", "c", "--group", "a"], "x 5 to 5, y 6 to 6"),
    ],
)
def test_flags_and_units(tmp_path, command, content, flags, words):
    assert words in command("inspect", save(tmp_path, content), *flags).out


def test_bad_input_gives_one_message(tmp_path, command):
    result = command("inspect", save(tmp_path, "id,x,y\n1,west,0\n"), "--quiet")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert "line 2: 'west'" in result.err
