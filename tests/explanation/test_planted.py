"""The top evidence names a cause that was planted."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline, make_union

import wayprint as wp
from tests.explanation import planted

SPOTS = [*planted.PLACES.values(), (1500, -1500), (-1500, 1500), (1800, 1800), (-1800, -1800), (0, 1900)]
LANDMARKS = planted.on_globe(SPOTS)


def pipeline(*features):
    return make_pipeline(make_union(*features), wp.make_estimator("forest", random_state=0))


def top_evidence(model, training, tracks):
    """The heaviest evidence of each track, with the class that it speaks for."""
    explanations = wp.explain(model.fit(training, training.labels), tracks)
    return [(one.predicted, one.supporting[0]) for one in explanations]


FINDS_PLACES = {
    "auto": wp.AutoClassifier(random_state=0),
    **{
        name: wp.LandmarkClassifier(name, LANDMARKS, random_state=0)
        for name in ("forest", "tree", "logistic", "gaussian_svm", "mlp")
    },
    "voters": wp.LandmarkClassifier("tree", LANDMARKS, "exp", voters=3, motion=True, random_state=0),
    "many landmarks": wp.LandmarkClassifier(landmarks=200, placement="tracks", random_state=0),
    "movelets": wp.MoveletClassifier(max_length=1, random_state=0),
    "pipeline": pipeline(wp.LandmarkFeatures(LANDMARKS), wp.MotionFeatures(), wp.EndpointFeatures()),
}


@pytest.mark.parametrize("name", FINDS_PLACES)
def test_a_place(name):
    top = top_evidence(FINDS_PLACES[name], planted.place(160, seed=0), planted.place(60, seed=1))

    def names_a_place(evidence):
        gaps = (planted.metres_between(evidence.place, spot) for spot in planted.PLACES.values())
        return min(gaps) < 250

    assert np.mean([evidence.place is not None and names_a_place(evidence) for _, evidence in top]) >= 0.9


@pytest.mark.parametrize("name", ["auto", "forest", "movelets"])
def test_a_place_that_only_one_class_visits(name):
    places = {"market": planted.PLACES["market"], "other": None}
    top = top_evidence(FINDS_PLACES[name], planted.place(160, 0, places), planted.place(60, 1, places))
    named = [one.place and planted.metres_between(one.place, places["market"]) < 250 for _, one in top]
    assert np.mean(list(map(bool, named))) >= 0.9


def test_neighbours_name_the_place_of_a_detour():
    top = top_evidence(wp.NeighborsClassifier(), planted.detour(40, seed=0), planted.detour(30, seed=1))
    assert all(planted.metres_between(one.place, planted.DETOURS[label]) < 250 for label, one in top)


FINDS_SPEEDS = {
    "auto": wp.AutoClassifier(random_state=0),
    "quick": wp.AutoClassifier("quick", random_state=0),
    "forest": wp.LandmarkClassifier(motion=True, random_state=0),
    "voters": wp.LandmarkClassifier("logistic", 5, voters=3, motion=True, random_state=0),
    "pipeline": pipeline(wp.MotionFeatures(), wp.ShapeFeatures(), wp.EndpointFeatures()),
}


@pytest.mark.parametrize("name", FINDS_SPEEDS)
def test_a_speed(name):
    top = top_evidence(FINDS_SPEEDS[name], planted.speed(120, seed=0), planted.speed(60, seed=1))
    assert (
        np.mean([one.kind == "motion" and "speed" in one.text and "km/h" in one.text for _, one in top])
        >= 0.9
    )


FINDS_ROUTINES = {
    "auto": wp.AutoClassifier(random_state=0),
    "movelets": wp.MoveletClassifier(max_length=2, random_state=0),
    "pipeline": pipeline(wp.AspectFeatures()),
    "movelets in a union": pipeline(wp.MoveletFeatures(max_length=2), wp.AspectFeatures(transitions=False)),
}


@pytest.mark.parametrize("name", FINDS_ROUTINES)
def test_a_routine_of_two_steps(name):
    (training, _), (tracks, starts) = planted.routine(120, seed=0), planted.routine(60, seed=1)
    top = top_evidence(FINDS_ROUTINES[name], training, tracks)

    def names_it(label, evidence, start):
        first, second = (evidence.text.find(f"poi {venue}") for venue in planted.ROUTINES[label])
        return 0 <= first < second and evidence.points == (start, start + 2)

    assert np.mean([names_it(*found, start) for found, start in zip(top, starts, strict=True)]) >= 0.9


@pytest.mark.parametrize("make", [wp.AutoClassifier, lambda **k: wp.MoveletClassifier(max_length=1, **k)])
def test_a_model_alone_names_the_place_of_each_class(make):
    for marks in wp.explain(make(random_state=0).fit(planted.place(120, seed=0))).marks:
        assert planted.metres_between(marks.evidence[0].place, planted.PLACES[marks.label]) < 250


def test_a_model_alone_names_the_speed_of_each_class():
    fast, slow = wp.explain(wp.AutoClassifier("quick", random_state=0).fit(planted.speed(80, seed=0))).marks
    assert (fast.rival, slow.rival) == ("slow", "fast")
    for marks, speed in ((fast, 18), (slow, 7.2)):
        quoted = float(marks.evidence[0].text.split(" km/h")[0].split()[-1])
        assert quoted == pytest.approx(speed, rel=0.15)
