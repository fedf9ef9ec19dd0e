"""Bad input: one message that names the place and the fix, exit 2, and no file half written."""

import pytest

import wayprint as wp
from wayprint.cli import COMMANDS

HEADER = "id,label,x,y\n"


def refused(done, *parts):
    assert (done.status, done.out) == (2, "")
    assert done.err.count("error: ") == 1
    for part in parts:
        assert part in done.err


@pytest.mark.parametrize(
    ("text", "flags", "parts"),
    [
        (None, [], ["bad.csv"]),
        ("", [], ["bad.csv", "empty"]),
        (HEADER + "1,a,0,0\n", ["--label", "mode"], ["'mode'", "'label'"]),
        (HEADER + "1,a,0,0\n1,a,north,1\n2,b,1,1\n", [], ["north", "3"]),
        (HEADER + "1,a,0,0\n2,a,1,1\n", [], ["'a'", "at least two"]),
        (HEADER + "1,a,0,0\n1,b,1,1\n2,b,1,1\n", [], ["'1'", "--split-on-label"]),
        ("id,x,y\n1,0,0\n2,1,1\n", [], ["--label"]),
    ],
)
def test_a_bad_table_leaves_the_earlier_model(command, tmp_path, text, flags, parts):
    if text is not None:
        (tmp_path / "bad.csv").write_text(text)
    (tmp_path / "model").write_text("earlier")
    refused(command("train", tmp_path / "bad.csv", "--output", tmp_path / "model", *flags), *parts)
    assert (tmp_path / "model").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} <= {"bad.csv", "model"}


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        (["--method", "neighbours"], "Did you mean 'neighbors'?"),
        (["--method", "landmarks:voter=3"], "Did you mean 'voters'?"),
        (["--method", "landmarks:voters"], "name:key=value"),
        (["--method", "landmarks:voters=0"], "voters must be"),
        (["--method", "neighbors:metric=dwt"], "'dtw'"),
        (["--folds", "1"], "folds"),
        (["--folds", "two"], "--folds"),
        (["--folds", "3", "--splits", "3"], "Choose one way"),
        (["--test-size", "1.5"], "1.5"),
        (["--jobs", "0"], "--jobs"),
        (["--tiles", "x"], "--report"),
        (["--checkpoint", "x"], "--method movelets"),
        (["--report", "nowhere/report.html"], "does not exist"),
        (["--flods", "3"], "--folds"),
    ],
)
def test_a_bad_flag_is_named(command, trips, flags, part):
    refused(command("evaluate", trips, *flags), part)


def test_an_unknown_command_gets_a_suggestion(command):
    refused(command("evalute"), "evaluate")


def test_no_command_writes_over_its_input(command, trips, model, tmp_path):
    (tmp_path / "link").symlink_to(trips)
    before = trips.read_bytes(), model.read_bytes()
    for arguments in (["train", trips], ["features", trips], ["predict", model, trips], ["evaluate", trips]):
        for output in (trips, tmp_path / "link", arguments[1]):
            refused(command(*arguments, "--output", output), "it is an input")
    assert (trips.read_bytes(), model.read_bytes()) == before


def test_predict_refuses_what_is_not_a_classifier(command, model, trips, city, tmp_path):
    (tmp_path / "cut").write_bytes(model.read_bytes()[:500])
    wp.save(wp.EndpointFeatures().fit(city), tmp_path / "features")
    refused(command("predict", tmp_path / "cut", trips), "cut short")
    refused(command("predict", tmp_path / "features", trips), "not a classifier")
    refused(command("predict", trips, model), "not a wayprint model")
    refused(command("predict", tmp_path / "absent", trips), "no model file")


def test_labels_cannot_steer_the_terminal(command, city, tmp_path):
    labels = {"bus": "[bold]bus", "car": "\x1b[2Jcar"}
    city.to_frame().replace({"label": labels}).to_parquet(tmp_path / "trips.parquet")
    printed = command("evaluate", tmp_path / "trips.parquet", "--method", "landmarks", "--folds", 2).out
    assert "[bold]bus" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(command, name):
    done = command(name, "--help")
    assert done.status == 0
    assert f"wayprint {name}" in done.out
    assert f"  {name} " in command("--help").out
