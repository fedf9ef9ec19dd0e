"""Tallies and neighbours against plain twins."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

import wayprint as wp
from tests.models import NEW, TRAINING
from wayprint.auto import census, neighbors
from wayprint.auto.census import Census, Question
from wayprint.auto.movelets import Movelets
from wayprint.auto.neighbors import Neighbors
from wayprint.auto.trial import Trial
from wayprint.features.ranges import aspect_traits
from wayprint.features.traits import Visits

CODES, EVERYONE = np.arange(len(TRAINING)) % 3, np.arange(len(TRAINING))
TRIAL = Trial.of(TRAINING, CODES, n_folds=4, most_scores=1000, seed=0)
TRAITS = aspect_traits(TRAINING)


def bags(tracks, view):
    keys = np.split(Visits(tracks, TRAITS, 99).keys(view), tracks.offsets[1:-1])
    return [{key: np.sqrt(count) for key, count in Counter(part.tolist()).items()} for part in keys]


def naive_tally(learned, codes, asked, common):
    members = [[bag for bag, c in zip(learned, codes, strict=True) if c == code] for code in range(3)]
    totals = np.array([sum(sum(bag.values()) for bag in own) for own in members])
    scores = np.zeros((len(asked), 3))
    for row, bag in enumerate(asked):
        for key, amount in bag.items():
            rates = np.array([sum(other.get(key, 0) for other in own) for own in members])
            rates = rates / (totals + census.PADDING * totals.mean())
            lifts = np.log1p(rates / (census.BACKGROUND * (rates.mean() + 1 / totals.sum())))
            shares = [np.mean([key in other for other in own]) for own in members] if common else 1
            scores[row] += lifts * shares * amount / np.sqrt(sum(bag.values()))
    return scores - scores.mean(axis=1, keepdims=True)


@pytest.mark.parametrize("common", [False, True])
@pytest.mark.parametrize("view", [((0, 0),), ((0, 0), (0, 1), (4, 0))])
def test_a_tally_equals_its_twin_on_new_and_on_held_out_tracks(view, common):
    counted = Census(Visits(TRAINING, TRAITS, 99), Question(view, common), TRIAL)
    held, visits, tally = bags(TRAINING, view), Visits(NEW, TRAITS, 99), counted.tally()
    expected = naive_tally(held, CODES, bags(NEW, view), common)
    assert_allclose(tally.scores(visits, 3), expected, atol=5e-3)
    assert_allclose(np.add.reduceat(tally.scores_by_visit(visits, 3), NEW.offsets[:-1]), expected, atol=5e-3)
    for train, test in TRIAL.splits:
        expected = naive_tally([held[k] for k in train], CODES[train], [held[k] for k in test], common)
        assert_allclose(counted.held_out_scores(test), expected, atol=1e-5)


def naive_distances(likeness, points, voters):
    """For each part of a track, its distance to each voter and that voter's place among the tracks."""
    if likeness == "course":
        return [[(wp.distance(points, v, "dtw", cost="euclidean"), k) for k, v in enumerate(voters)]]
    if likeness == "trip":
        return [[(np.linalg.norm(points - v[::way]), k) for k, v in enumerate(voters) for way in (1, -1)]]
    return [[(np.linalg.norm(end - e), k) for k, v in enumerate(voters) for e in v] for end in points]


@pytest.mark.parametrize(("likeness", "power"), [("ends", 2), ("trip", 4), ("course", 8)])
@pytest.mark.parametrize("voters", [EVERYONE, EVERYONE[:5]], ids=["many", "few"])
def test_neighbours_equal_their_twin_and_never_vote_in_their_own_fold(likeness, power, voters):
    model, held_out = Neighbors.fit(likeness, TRAINING, TRIAL, voters, EVERYONE, n_jobs=1)
    points = neighbors._points(likeness, TRAINING)

    def shares(asked, voting):
        parts = naive_distances(likeness, asked, points[voting])
        votes = np.zeros((len(parts), 3))
        for part, found in enumerate(parts):
            for distance, k in sorted(found)[: neighbors.VOTERS]:
                votes[part, CODES[voting[k]]] += np.hypot(distance, model.scale) ** -power
        return votes / votes.sum(axis=1, keepdims=True)

    assert_allclose(model.shares(NEW, 3), [shares(p, voters) for p in neighbors._points(likeness, NEW)])
    others = [shares(points[k], voters[TRIAL.fold[voters] != TRIAL.fold[k]]) for k in EVERYONE]
    assert_allclose(held_out, neighbors._as_scores(np.array(others)), atol=1e-5)


def test_a_depot_that_all_tracks_leave_is_searched_as_a_few_places():
    points = np.random.default_rng(0).normal(size=(500, 2, 2)) * [[0], [1]]
    assert Neighbors("ends", points, np.arange(500) % 2, 1.0)._tree[0].n == 500 + neighbors.VOTERS


def test_movelets_are_scored_only_on_tracks_that_they_were_not_found_on():
    shuffled = Trial.of(TRAINING, np.random.default_rng(0).permutation(CODES), 4, 1000, seed=0)
    model, held_out = Movelets.fit(TRAINING, shuffled, budget=0.2, seed=0, n_jobs=1)
    assert np.mean(model.scores(TRAINING, 3).argmax(axis=1) == shuffled.codes) > 0.75
    assert np.mean(held_out.argmax(axis=1) == shuffled.truth) < 0.5
