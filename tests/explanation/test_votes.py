"""The words for the automatic classifier's neighbours and movelets, whether or not training keeps them."""

from dataclasses import replace

import numpy as np
import pytest

import wayprint as wp
from tests.explanation import planted
from wayprint.auto.committee import Expert, Source
from wayprint.auto.movelets import Movelets
from wayprint.auto.neighbors import Neighbors
from wayprint.auto.trial import Trial

TRAINING, TRACKS = planted.detour(24, seed=0), planted.detour(6, seed=1)
CODES = (TRAINING.labels == "south").astype(np.int64)


def explained_by(reader, family, training=TRAINING, tracks=TRACKS):
    model = wp.AutoClassifier("quick", random_state=0).fit(training)
    alone = {"sources": [Source(family, reader)], "experts": [Expert((0,))], "bias": np.zeros(2)}
    model.committee_ = replace(model.committee_, **alone)
    explanations = wp.explain(model, tracks, training)
    assert [one.predicted for one in explanations] == list(tracks.labels)
    return [(one.predicted, one.evidence[0]) for one in explanations]


def neighbors(likeness, training):
    rows = np.arange(len(training))
    return Neighbors.fit(likeness, training, Trial.of(training, CODES, 3, 1000, 0), rows, rows, 1)[0]


def ending_at_the_detour(tracks):
    points = (tracks.offsets[:-1, None] + np.arange(15)).ravel()
    return tracks.gather(np.arange(len(tracks)), points, np.arange(len(tracks) + 1) * 15)


def test_the_end_that_tells_is_named():
    training, tracks = ending_at_the_detour(TRAINING), ending_at_the_detour(TRACKS)
    for label, one in explained_by(neighbors("ends", training), "neighbors", training, tracks):
        assert one.text.startswith("ends at")
        assert one.points == (14, 15)
        assert planted.metres_between(one.place, planted.DETOURS[label]) < 150
    for label, one in explained_by(neighbors("trip", training), "neighbors", training, tracks):
        assert one.text.startswith("runs from")
        assert f"% for {label} and" in one.text


def test_a_course():
    for label, one in explained_by(neighbors("course", TRAINING), "neighbors"):
        assert one.text.startswith(f"takes the same turns as {label} tracks")


def test_a_movelet():
    reader = Movelets(wp.MoveletClassifier(max_length=1, random_state=0).fit(TRAINING, CODES))
    for label, one in explained_by(reader, "movelets"):
        assert one.kind == "movelet"
        assert one.points[0] == pytest.approx(14, abs=3)
        assert f"100% of {label}" in one.text
