"""From a file of points to a score, a model, predictions and features."""

import io
import json
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

import wayprint as wp
from wayprint.trajectories import estimators

QUICK = ("--method", "landmarks:motion=true")


def rows(done):
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out), dtype={"id": str, "label": str})


def test_evaluate_prints_the_scores_of_the_library(command, trips, tmp_path):
    done = command(
        "evaluate", trips, *QUICK, "--method", "neighbors:metric=dtw", "--json", "-o", tmp_path / "s.csv"
    )
    printed = json.loads(done.out)
    methods = [wp.LandmarkClassifier(motion=True), wp.NeighborsClassifier(metric="dtw")]
    expected = [result.accuracy for result in wp.evaluate(wp.read(trips), methods).results]
    assert [result["accuracy"] for result in printed["results"]] == expected
    assert {"method", "accuracy_std", "balanced_accuracy", "macro_f1", "top5_accuracy", "seconds"} < set(
        printed["results"][0]
    )
    assert pd.read_csv(tmp_path / "s.csv").accuracy.tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("flags", "heading"),
    [
        (["--folds", 2], "2 stratified folds"),
        (["--splits", 2, "--test-size", 0.25], "2 random splits with 25%"),
        (["--fold-column", "part"], "the 2 folds of the column 'part'"),
        (["--group", "person", "--folds", 2], "groups kept together"),
        (["--keep-together", "none", "--folds", 2], "nothing kept together"),
    ],
)
def test_every_way_of_splitting(command, city, tmp_path, flags, heading):
    numbers = city.per_point(np.arange(len(city)))
    city.to_frame().assign(part=numbers % 2, person=numbers % 8).to_parquet(tmp_path / "trips.parquet")
    assert heading in command("evaluate", tmp_path / "trips.parquet", *QUICK, *flags).out


def test_a_test_file_that_repeats_the_training_file_is_called_a_leak(command, trips):
    done = command("evaluate", trips, "--test", trips, *QUICK, "--json")
    assert "leak" in [warning["code"] for warning in json.loads(done.out)["warnings"]]


def test_predict_gives_the_rows_of_the_library_whatever_the_jobs(command, model, trips):
    loaded = wp.load(model)
    tracks = wp.read(trips, like=loaded)
    for jobs in (1, 2):
        table = rows(command("predict", model, trips, "--jobs", jobs))
        assert list(table) == ["id", "label", "confidence"]
        assert (table.id.tolist(), table.label.tolist()) == (
            tracks.ids.tolist(),
            loaded.predict(tracks).tolist(),
        )
        np.testing.assert_array_equal(table.confidence, loaded.predict_proba(tracks).max(axis=1))


@pytest.mark.parametrize("ending", ["csv", "parquet", "json", "geojson"])
def test_a_track_without_a_usable_point_keeps_its_row(command, model, trips, tmp_path, ending):
    (tmp_path / "new.csv").write_text(trips.read_text() + "lost,,2024-05-06 10:00:00,,\n")
    output = tmp_path / f"rows.{ending}"
    assert command("predict", model, tmp_path / "new.csv", "--probabilities", "-o", output).status == 0
    if ending == "geojson":
        table = pd.DataFrame(
            [feature["properties"] for feature in json.loads(output.read_text())["features"]]
        )
    else:
        table = getattr(pd, f"read_{ending}")(output)
    assert len(table) == 81
    assert table.iloc[-1].dropna().to_dict() == {"id": "lost"}
    np.testing.assert_allclose(table[["p_bike", "p_bus", "p_car", "p_walk"]][:-1].sum(axis=1), 1)


def test_a_model_repeats_its_preparation_but_not_its_filters(command, trips, city, tmp_path):
    preparation = ("--split-window", "5min", "--min-points", 25)
    trained = json.loads(command("train", trips, *QUICK, *preparation, "-o", tmp_path / "m", "--json").out)
    table = rows(command("predict", tmp_path / "m", trips))
    assert list(table) == ["id", "piece", "start", "end", "label", "confidence"]
    assert len(table) == len(wp.prepare.split_into_windows(city, "5min")) > trained["trajectories"]
    assert (pd.to_datetime(table.end) - pd.to_datetime(table.start)).max() < pd.Timedelta("5min")


@pytest.mark.parametrize(("method", "holds"), [("neighbors", True), ("landmarks", False)])
def test_train_says_when_a_model_holds_training_points(command, trips, tmp_path, method, holds):
    done = command("train", trips, "--method", method, "-o", tmp_path / "m")
    assert ("from the training tracks" in done.err) is holds


def test_features_are_those_of_the_library_side_by_side(command, trips):
    table = rows(command("features", trips, "--features", "motion", "--features", "landmarks:landmarks=3"))
    families = wp.MotionFeatures(), wp.LandmarkFeatures(3, random_state=0)
    np.testing.assert_array_equal(
        table.iloc[:, 1:], np.hstack([f.fit_transform(wp.read(trips)) for f in families])
    )
    assert list(table) == ["id", *(name for family in families for name in family.get_feature_names_out())]


def test_features_of_the_same_name_are_told_apart(command, trips):
    header = command("features", trips, "--features", "landmarks", "--features", "landmarks:landmarks=1").out
    names = header.splitlines()[0].split(",")
    assert len(set(names)) == len(names) == 22


@pytest.mark.parametrize("job", ["predict", "motion", "landmarks:kind=exp", "shape"])
def test_streaming_scattered_rows_gives_the_rows_of_reading_whole(
    command, model, city, tmp_path, monkeypatch, job
):
    frame = city.to_frame().sample(frac=1, random_state=0)
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    frame[:4000].to_csv(files[0], index=False)
    frame[4000:].to_csv(files[1], index=False)
    arguments = ["predict", model, *files] if job == "predict" else ["features", *files, "--features", job]
    monkeypatch.setattr(estimators, "_POINTS_TO_LEARN_FROM", 3000)
    whole = rows(command(*arguments))
    monkeypatch.setattr("wayprint.io.read_batches", partial(wp.read_batches, batch_points=1500))
    pd.testing.assert_frame_equal(rows(command(*arguments)), whole, rtol=1e-12)
    assert len(whole) == 80


def test_the_demo_runs_the_whole_job(command, tmp_path):
    printed = json.loads(command("demo", "--output", tmp_path, "--json").out)
    assert 0.8 < printed["results"][0]["accuracy"] < 1
    assert printed["warnings"] == []
    assert "made-up" in (tmp_path / "made-up-report.html").read_text()
    assert len(rows(command("predict", printed["files"]["model"], printed["files"]["new"]))) == 20


def test_the_publishers_car_bus_files_run_as_they_stand(command, data, tmp_path):
    points, labels = (data / "raw/car_bus" / f"go_track_{name}.csv" for name in ("trackspoints", "tracks"))
    given = (points, "--labels", labels, "--label", "car_or_bus")
    printed = json.loads(command("evaluate", *given, "--json").out)
    assert printed["trajectories"] == 163
    assert {"sampling_interval", "duplicates"} <= {warning["code"] for warning in printed["warnings"]}
    assert command("train", *given, "--output", tmp_path / "m").status == 0
    here = command("predict", tmp_path / "m", points)
    assert len(rows(here)) == 163
    new_process = [sys.executable, "-m", "wayprint", "predict", tmp_path / "m", points]
    assert subprocess.check_output(new_process, text=True) == here.out
