import csv
import json

import pytest

import wayprint as wp
from tests.explanation import planted


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("explain"), planted.speed(30, seed=0).to_frame()
    frame["label"] = frame["label"].map({"slow": "[bold]$slow$", "fast": "</script>"}).astype(str)
    frame["time"] = frame["time"].dt.total_seconds()
    frame.to_csv(folder / "trips.csv", index=False)
    tracks = wp.read(folder / "trips.csv")
    wp.save(wp.LandmarkClassifier(motion=True, random_state=0).fit(tracks), folder / "model.wayprint")
    return folder / "model.wayprint", folder / "trips.csv"


def test_one_track_as_text(command, files):
    result = command("explain", *files, "--trajectory", "4", "--training", files[1])
    assert result.status == 0
    assert result.out.startswith("Track 4: [bold]$slow$ (")
    assert result.out.count("Track ") == 1
    assert "km/h for </script>" in result.out
    assert "Most like the training tracks" in result.out


def test_json_is_the_library_s(command, files):
    model = wp.load(files[0])
    expected = wp.explain(model, wp.read(files[1], like=model)).to_dict()
    assert json.loads(command("explain", *files, "--json").out) == expected
    assert json.loads(command("explain", files[0], "--json").out) == wp.explain(model).to_dict()


def test_without_files_it_describes_the_classes(command, files):
    assert command("explain", files[0]).out.startswith("What marks </script>\n")


def test_rows_and_a_report(command, files, tmp_path):
    result = command("explain", *files, "-o", tmp_path / "why.csv", "--report", tmp_path / "why.html")
    assert (result.status, result.out) == (0, "")
    rows = list(csv.DictReader((tmp_path / "why.csv").read_text("utf-8").splitlines()))
    assert len({row["id"] for row in rows}) == 30
    assert "km/h" in rows[0]["text"]
    assert (tmp_path / "why.html").stat().st_size > 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--trajectory", "nobody"], "No usable track has the id 'nobody'. The ids are '0', "),
        (["--tiles", "x"], "Add --report"),
        (["--evidence", "0"], "--evidence must be"),
    ],
)
def test_bad_input(command, files, flags, message):
    result = command("explain", *files, *flags)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_trajectory_needs_a_file_and_an_input_is_never_written_over(command, files):
    assert "Name their file" in command("explain", files[0], "--trajectory", "4").err
    assert "it is an input" in command("explain", files[0], "--training", files[1], "-o", files[1]).err
