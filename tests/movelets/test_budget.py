import re

import numpy as np
import pytest

import wayprint as wp
from tests.movelets import naive
from wayprint.movelets.arena import Problem
from wayprint.movelets.plan import Plan
from wayprint.movelets.points import encode_tracks
from wayprint.movelets.work import choose_plan, total_work


def problem_of(tracks):
    classes = np.unique(tracks.labels, return_inverse=True)[1]
    return Problem(encode_tracks(tracks, tracks.has_position, tracks.aspects), tracks.offsets, classes, 10)


@pytest.fixture(scope="module")
def many_aspects():
    return naive.tied_tracks(0, ("nominal", "real") * 10, [12] * 90)


@pytest.fixture(scope="module")
def million():
    return naive.tied_tracks(0, ("plane",), [1000] * 1000)


def test_too_many_aspects_are_refused_with_settings_that_fit(many_aspects):
    with pytest.raises(wp.InputError, match=r"20 aspects would take about \d+ (hours|days)") as refusal:
        wp.MoveletFeatures(search="exact").fit(many_aspects)
    size, length = map(
        int, re.search(r"max_aspects=(\d+) with max_length=(\d+)", str(refusal.value)).groups()
    )
    assert choose_plan(
        problem_of(many_aspects), Plan(tuple(range(1, length + 1)), size), "exact", None, 0
    ).exact


def test_too_many_points_are_refused_with_a_budget_that_allows_them(million):
    with pytest.raises(wp.InputError, match="1,000,000 points") as refusal:
        wp.MoveletFeatures(search="exact").fit(million)
    budget = float(re.search(r"budget=(\S+)", str(refusal.value))[1])
    assert choose_plan(problem_of(million), Plan(tuple(range(1, 11)), 1), "exact", budget, 0).exact


@pytest.mark.parametrize("budget", [0.5, 30])
def test_a_bounded_plan_uses_its_budget_and_no_more(many_aspects, million, budget):
    for problem in map(problem_of, (many_aspects, million)):
        plan = choose_plan(problem, Plan(tuple(range(1, 11)), problem.aspects), "bounded", budget, 0)
        assert min(budget / 10, 0.1) < total_work(problem, plan) <= budget


def test_auto_is_exact_within_the_budget_and_otherwise_says_so(many_aspects):
    assert wp.MoveletFeatures(max_length=1, max_aspects=1).fit(many_aspects).exact_
    with pytest.warns(wp.Notice, match="a bounded one"):
        model = wp.MoveletClassifier(budget=0.2).fit(many_aspects[:60])
    assert not model.features_.exact_
    assert model.score(many_aspects[60:], many_aspects.labels[60:]) > 0.8


def test_a_bounded_search_repeats_on_any_threads_and_follows_its_seed(monkeypatch):
    monkeypatch.setattr("wayprint.movelets.search._BLOCK_SECONDS", 0.002)
    tracks = naive.tied_tracks(0, ("plane", "real"), [6] * 900, classes=30)
    one, two, reseeded = (
        wp.MoveletFeatures(search="bounded", budget=0.02, **settings).fit(tracks).pieces_.thresholds.tobytes()
        for settings in ({"n_jobs": 1}, {"n_jobs": 2}, {"random_state": 1})
    )
    assert one == two != reseeded


def test_a_bounded_search_finds_a_planted_piece_in_long_tracks():
    random = np.random.default_rng(0)
    walks = [random.normal(size=(size, 2)).cumsum(axis=0) for size in random.integers(1500, 3000, 24)]
    for walk in walks[::2]:
        walk[700:1400] = random.normal(500, 1, (700, 2))
    labels = np.arange(24) % 2
    features = wp.MoveletFeatures(search="bounded", budget=0.1).fit(walks, labels)
    planted = [m for m in range(len(features.pieces_)) if features.place(m)[0] > 400]
    assert not features.exact_
    assert len(planted) > 2
    assert (features.transform(walks)[:, planted].toarray()[::2] == 1).all()
    assert (features.pieces_.quality[planted] == 1).all()


def test_few_large_classes_get_no_long_exact_search_by_default():
    def plan(classes):
        tracks = wp.Trajectories.from_arrays([np.zeros((60, 2))] * 3000, labels=np.arange(3000) % classes)
        problem, exact = problem_of(tracks), Plan(tuple(range(1, 11)), 1)
        return total_work(problem, exact), choose_plan(problem, exact, "auto", None, 0)

    with pytest.warns(wp.Notice, match="bounded"):
        work, few = plan(3)
    assert 75 < work < 300
    assert not few.exact
    assert plan(300)[1].exact
