"""What goes into a page, and what is left out."""

from dataclasses import replace

import numpy as np
import pytest

import wayprint as wp
from tests.report.pages import ByName, data_of, evaluated, explained, lanes
from wayprint.explanation import Similar
from wayprint.report import exhibit, held_out, timeline
from wayprint.trajectories.aspects import Aspect


@pytest.fixture
def write(tmp_path):
    def written(result, **options):
        wp.report.write(result, tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text(encoding="utf-8"), data_of(tmp_path / "report.html")

    return written


def test_five_million_points_fit_in_ten_megabytes(write):
    random = np.random.default_rng(0)
    x, y = random.uniform(-80, 80, (2, 10_000, 1)) + random.normal(0, 0.01, (2, 10_000, 500)).cumsum(axis=2)
    tracks = wp.Trajectories.from_arrays(list(np.stack([2 * x, y], axis=2)), geographic=True)
    text, data = write(explained(tracks, ["a", "b"] * 5000))
    assert len(text.encode()) < 10**7
    assert len(data["cases"]) == len(data["map"]["offsets"]) - 1 == 10_000
    assert f"thinned to {len(data['map']['x']):,} of 5,000,000 points" in text


def test_a_small_page_leaves_nothing_out(write, evaluation):
    text, data = write(evaluation)
    assert "About this page" not in text
    assert len(data["map"]["x"]) == evaluation.tracks.n_points
    assert all(case["reasons"] and len(case["similar"]) == 3 for case in data["cases"])


def test_too_many_tracks_are_sampled_with_the_mistakes_first(write, monkeypatch):
    monkeypatch.setattr(exhibit, "MOST_CASES", 10)
    text, data = write(explained(lanes(["a"] * 40), ["a"] * 37 + ["b"] * 3))
    assert [case["predicted"] for case in data["cases"]] == [1] * 3 + [0] * 7
    assert len(data["map"]["offsets"]) == 11
    assert "Of 40 predictions, the list shows the surest 3 mistakes and an even sample of 7" in text


def test_when_time_is_short_the_surest_mistakes_get_the_evidence(write, evaluation, monkeypatch):
    monkeypatch.setattr(held_out, "MODEST_POINTS", 0)
    monkeypatch.setattr(held_out, "SECONDS", 0)
    text, data = write(evaluation)
    assert [bool(case["reasons"]) for case in data["cases"]] == [True] * 10 + [False] * 70
    assert data["cases"][0]["label"] != data["cases"][0]["predicted"]
    assert "Evidence is given for 10 of 80 predictions" in text


def test_models_that_are_missing_or_cannot_be_explained_leave_a_note(write, evaluation):
    assert "kept no models" in write(replace(evaluation, results=[replace(evaluation.best, models={})]))[0]
    text, data = write(evaluated(list("aabb"), list("abbb")))
    assert "There is no evidence for the predictions" in text
    assert len(data["cases"]) == 4


def test_repeated_splits_list_each_prediction_once(write, city):
    evaluation = wp.evaluate(city, wp.LandmarkClassifier("logistic"), splits=4, n_jobs=1)
    made, cases = evaluation.best.predictions, write(evaluation)[1]["cases"]
    tested = [(case["track"], case["predicted"]) for case in cases if case["predicted"] is not None]
    assert sorted(tested) == sorted(set(zip(made.track, made.predicted, strict=True)))
    assert len(cases) - len(tested) == len(city) - len(set(made.track))
    assert any("1 of its 2 tests" in (case["note"] or "") for case in cases)


def test_a_class_that_is_never_tested_has_no_scores(write):
    test = lanes(["a", "a"], ["0:a", "1:a"])
    text, _ = write(wp.evaluate(lanes(list("aabb")), ByName(), test=test, n_jobs=1))
    assert "<td>–</td>" in text
    assert "nan%" not in text


def test_only_the_cited_training_tracks_are_on_the_page(write, city):
    model = wp.LandmarkClassifier("logistic", random_state=0).fit(city[2:])
    explanations = wp.explain(model, city[:2], city[2:])
    cases = write(explanations)[1]["cases"]
    cited = {why.id: [other.id for other in why.similar] for why in explanations}
    assert {case["id"]: [cases[k]["id"] for k in case["similar"]] for case in cases[:2]} == cited
    assert {case["id"] for case in cases[2:]} == set().union(*cited.values())


@pytest.mark.parametrize("position", [True, False])
def test_training_tracks_may_lack_what_the_explained_ones_have(write, position):
    aspects, pieces = (Aspect("depth", "numeric", np.zeros(11)),), {"piece": np.array([2])}
    one = explained(lanes(["a"], ["x"]).replace(aspects=aspects, columns=pieces), ["b"])
    training = lanes(["b"], ["y"]) if position else lanes(["b"], ["y"]).replace(x=None, y=None)
    items = (replace(one[0], similar=(Similar("y", "b", 1.0, 0),)),)
    text, data = write(replace(one, items=items, training=training))
    assert [case["id"] for case in data["cases"]] == ["x, piece 2", "y"][: 1 + position]
    assert ("Similar training tracks are left out" in text) != position


def test_a_long_timeline_is_thinned_evenly(write, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_VALUES", 14)
    aspects = (Aspect("depth", "numeric", np.arange(103)),)
    tracks = wp.Trajectories(
        [0, 101, 103], ids=["x", "y"], labels=["a", "b"], groups=[None] * 2, aspects=aspects
    )
    text, data = write(explained(tracks, ["a", "b"]))
    assert data["timeline"]["aspects"][0]["words"] == ["0", "25", "50", "75", "100", "101", "102"]
    assert "thinned to 7 of 103 points, at most 5 a track" in text


@pytest.mark.parametrize(
    "tiles",
    [
        "",
        "tiles/{z}/{x}/{y}",
        "https://a.example/{z}/{x}",
        "https://{s}.example/{z}/{x}/{y}",
        "https://a b/{z}{x}{y}",
        5,
    ],
)
def test_an_unusable_tile_address_is_refused(tmp_path, evaluation, tiles):
    with pytest.raises(wp.InputError, match="tiles must be"):
        wp.report.write(evaluation, tmp_path / "report.html", tiles=tiles)
    assert list(tmp_path.iterdir()) == []


def test_tiles_are_not_used_on_a_plane(write):
    with pytest.warns(wp.Notice, match="no tiles"):
        text, data = write(explained(lanes(["a", "b"]), ["a", "b"]), tiles="https://a.example/{z}/{x}/{y}")
    assert "a.example" not in text
    assert data["map"]["tiles"] is None


def test_a_refused_result_leaves_the_old_file(tmp_path, city):
    (tmp_path / "report.html").write_text("old")
    with pytest.raises(wp.InputError, match="got Trajectories"):
        wp.report.write(city, tmp_path / "report.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_no_tracks_make_an_empty_page(tmp_path):
    wp.report.write(
        explained(lanes(["a", "b"]), ["a", "b"])[:0], tmp_path / "report.html", title="caf\udce9.csv"
    )
    assert "0 tracks" in (tmp_path / "report.html").read_text(encoding="utf-8")
