from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp
from tests.explanation import planted
from tests.models import NEW, TRAINING, fitted
from wayprint.auto import effort
from wayprint.trajectories import Aspect
from wayprint.validation.scores import calibration_error

tracks_of = wp.Trajectories.from_arrays


def fit(tracks, labels=None, effort="normal"):
    return wp.AutoClassifier(effort, random_state=0, n_jobs=1).fit(tracks, labels)


def accuracy(model, tracks):
    return model.score(tracks, tracks.labels)


@pytest.fixture(scope="module")
def trips():
    return wp.datasets.make_city(300)


@pytest.fixture(scope="module")
def model(trips):
    return fit(trips[:150])


def test_it_learns_the_city(model, trips):
    assert accuracy(model, trips[150:]) > 0.88
    assert accuracy(fit(trips[:150], effort="quick"), trips[150:]) > 0.85
    assert sum(model.families_.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("make", "family"),
    [(planted.place, "places"), (planted.speed, "motion"), (lambda *a: planted.routine(*a)[0], "aspects")],
)
def test_it_finds_a_planted_cause_and_names_its_family(make, family):
    model = fit(make(120, 0))
    assert accuracy(model, make(100, 1)) >= 0.95
    assert next(iter(model.families_)) == family


def test_it_finds_a_home_at_either_end_of_a_track():
    random, labels = np.random.default_rng(0), np.arange(240) % 12
    homes = random.uniform(0, 1000, (12, 2))
    curves = [np.vstack([homes[k] + random.normal(size=2), random.uniform(0, 1000, (20, 2))]) for k in labels]
    curves = [curve[:: random.choice([1, -1])] for curve in curves]
    assert fit(curves[:48], labels[:48]).score(curves[48:], labels[48:]) > 0.95


def test_shuffled_labels_give_chance_and_no_confidence():
    tracks, labels = planted.speed(900, 0), np.random.default_rng(1).permutation(900) % 3
    probabilities = fit(tracks[:510], labels[:510]).predict_proba(tracks[510:])
    assert np.mean(probabilities.argmax(axis=1) == labels[510:]) == pytest.approx(1 / 3, abs=0.07)
    assert probabilities.max(axis=1).mean() < 0.42


def test_confidence_is_the_chance_of_being_right_with_unequal_classes():
    tracks, random = planted.speed(1900, 0), np.random.default_rng(0)
    labels = random.random(1900) < np.where(tracks.labels == "fast", 0.3, 0.03)
    probabilities = fit(tracks[:400], labels[:400]).predict_proba(tracks[400:])
    assert calibration_error(probabilities.max(axis=1), probabilities.argmax(axis=1) == labels[400:]) < 0.05
    assert probabilities[tracks.labels[400:] == "fast", 1].mean() == pytest.approx(0.3, abs=0.07)


def test_near_copies_within_a_group_make_it_no_surer():
    random, sources = np.random.default_rng(0), planted.speed(160, 0).to_arrays()
    copies = [curve + random.normal(0, 0.1, curve.shape) / 1e5 for curve in sources[:60] for _ in range(4)]
    groups = np.arange(240) // 4
    tracks = tracks_of(copies, labels=random.permutation(60)[groups] % 2, groups=groups)
    assert fit(tracks).predict_proba(sources[60:]).max(axis=1).mean() < 0.7


@pytest.mark.parametrize("effort", ["quick", "normal"])
@pytest.mark.parametrize("sizes", [(3, 3), (1, 1), (5, 1)])
def test_a_few_tracks_are_enough(sizes, effort):
    def lines(count, slope, shift=0.0):
        return [[(k + shift, 0), (k + 5, 5 * slope), (k + 9 + shift, 9 * slope)] for k in range(count)]

    model = fit(lines(sizes[0], 1) + lines(sizes[1], -1), np.repeat(["up", "down"], sizes), effort)
    assert model.predict(lines(1, 1, 0.1) + lines(1, -1, 0.1)).tolist() == ["up", "down"]


@pytest.mark.parametrize("curves", [[[(1, 1)]] * 8, [[(k, k % 2)] for k in range(8)], [[(0, 0), (1, 1)]] * 8])
def test_tracks_with_next_to_nothing_in_them_still_give_a_model(curves, tmp_path):
    wp.save(fit(curves, [0, 1] * 4), tmp_path / "model")
    assert_allclose(wp.load(tmp_path / "model").predict_proba(curves).sum(axis=1), 1)


def test_300_classes_without_positions_or_times():
    random, codes = np.random.default_rng(0), np.arange(1200) % 300
    venues = np.where(random.random((1200, 8)) < 0.5, codes[:, None], random.integers(300, size=(1200, 8)))
    points = pd.DataFrame({"id": np.arange(9600) // 8, "label": codes.repeat(8), "poi": venues.ravel()})
    tracks = wp.Trajectories.from_frame(points, aspects={"poi": "nominal"})
    assert accuracy(fit(tracks[:900]), tracks[900:]) > 0.9


def test_the_unit_does_not_matter(trips):
    plane = trips.replace(geographic=False)
    scaled = plane.replace(x=plane.x * 1000, y=plane.y * 1000)
    assert_array_equal(*(fit(tracks[:80]).predict(tracks[200:]) for tracks in (plane, scaled)))


def test_threads_do_not_matter_where_it_boosts():
    tracks = planted.speed(520, 0)
    one, two = (wp.AutoClassifier("quick", 0, n_jobs).fit(tracks) for n_jobs in (1, 2))
    assert_array_equal(one.predict_proba(tracks[:50]), two.predict_proba(tracks[:50]))


def test_thorough_asks_movelets_and_can_be_saved(tmp_path, monkeypatch):
    monkeypatch.setitem(effort.EFFORTS, "thorough", replace(effort.EFFORTS["thorough"], movelets=0.2))
    model = fit(TRAINING, effort="thorough")
    wp.save(model, tmp_path / "model")
    assert "movelets" in model.families_
    assert_array_equal(wp.load(tmp_path / "model").predict_proba(NEW), model.predict_proba(NEW))


def test_a_set_past_the_limit_is_sampled_with_a_notice(trips, monkeypatch):
    monkeypatch.setitem(effort.EFFORTS, "quick", replace(effort.EFFORTS["quick"], most_tracks=100))
    with pytest.warns(wp.Notice, match="Learning from 100 of the 300 tracks"):
        assert accuracy(fit(trips, effort="quick"), trips) > 0.85


def test_tracks_without_times_are_judged_without_and_the_user_is_told(model, trips):
    with pytest.warns(wp.Notice, match="No times in 150 tracks"):
        assert accuracy(model, trips[150:].replace(times=None)) > 0.6


@pytest.mark.filterwarnings("error")
def test_only_tracks_far_away_are_pointed_out(model, trips):
    model.predict(trips[150:])
    with pytest.warns(wp.Notice, match="from the training area: 3 tracks"):
        model.predict(trips[:3].replace(x=trips[:3].x + 5))


def test_a_missing_column_is_told():
    with pytest.warns(wp.Notice, match="lack the aspect 'poi'"):
        assert len(fitted("auto").predict(NEW.replace(aspects=NEW.aspects[1:]))) == len(NEW)
    with pytest.raises(wp.InputError, match="needs positions"):
        fitted("auto").predict(NEW.replace(x=None, y=None))
    with pytest.raises(wp.InputError, match="'poi' as nominal"):
        fitted("auto").predict(NEW.replace(aspects=(Aspect("poi", "numeric", NEW.x), *NEW.aspects[1:])))


def test_it_says_that_it_holds_places(model):
    assert model.holds_training_points


def test_unusable_input_is_refused(city):
    with pytest.raises(wp.InputError, match="Did you mean 'quick'"):
        fit(city, effort="quik")
    with pytest.raises(wp.InputError, match="neither positions nor aspects"):
        fit(city.replace(x=None, y=None))


def test_accuracy_on_animals(data):
    tracks = wp.read(data / "animals.parquet")
    assert wp.evaluate(tracks, [wp.AutoClassifier()], n_jobs=1).results[0].accuracy >= 0.902
