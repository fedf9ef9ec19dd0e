import numpy as np
import pytest

import wayprint as wp
from tests.evaluation.helpers import codes_of, plain_method, walks
from wayprint.trajectories import Aspect, concatenate


def warned(tracks, **options):
    return codes_of(wp.evaluate(tracks, plain_method(), **options))


def test_honest_data_raises_nothing(city):
    assert warned(walks()) == warned(city) == set()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"intervals": (1, 5)}, "sampling_interval"),
        ({"extra_points": 20}, "point_count"),
        ({}, "no_better_than_majority"),
    ],
)
def test_a_planted_shortcut_is_named(options, code):
    assert warned(walks(apart=0, **options)) == {code}


@pytest.mark.parametrize("kind", ["numeric", "nominal"])
def test_a_column_that_gives_the_label_away_is_named(kind):
    tracks = walks()
    noise = np.random.default_rng(0).integers(2, size=tracks.n_points)
    columns = {"noise": noise, "sticker": tracks.per_point(tracks.labels == "a")}
    aspects = tuple(Aspect(name, kind, values, ("no", "yes")) for name, values in columns.items())
    (warning,) = wp.evaluate(tracks.replace(aspects=aspects), plain_method()).warnings
    assert (warning.code, "'sticker'" in warning.message) == ("single_aspect", True)


def test_copies_are_counted_with_their_conflicts():
    tracks = walks()
    copies = tracks[:3].replace(ids=np.array(["x", "y", "z"]), labels=np.array(["a", "b", "b"]))
    (warning,) = wp.evaluate(concatenate([tracks, copies]), plain_method()).warnings
    assert warning.code == "duplicates"
    assert "3 tracks are copies" in warning.message
    assert "conflict in 1, such as '2' (a) and 'z' (b)" in warning.message


def test_near_copies_warn_until_they_are_grouped():
    tracks = walks(groups=range(60))
    both = concatenate([tracks, tracks.replace(x=tracks.x + np.sin(tracks.y * 99) / 20)])
    assert warned(both, keep_together="duplicates") == {"near_duplicates"}
    assert warned(both) == set()


def test_repeated_trips_on_one_route_are_not_copies():
    random = np.random.default_rng(0)
    along = random.normal(1, 0.1, (60, 200)).cumsum(axis=1) / 100
    routes = [np.c_[np.cos(a), np.sin(a)] + 9 * (number % 12) for number, a in enumerate(along)]
    assert warned(wp.Trajectories.from_arrays(routes, labels=np.arange(60) % 12 // 6)) == set()


@pytest.mark.parametrize(
    ("name", "options", "raised", "absent"),
    [
        ("car_bus", {}, {"sampling_interval", "duplicates"}, set()),
        ("car_bus_simulated", {}, {"near_duplicates"}, set()),
        ("hurricanes", {"aspects": {"windspeed": "numeric"}}, {"single_aspect"}, {"near_duplicates"}),
        ("vehicles", {}, set(), {"sampling_interval", "point_count", "near_duplicates"}),
        ("characters", {}, {"point_count"}, {"near_duplicates"}),  # each letter is padded to its own length
    ],
)
def test_public_sets(data, name, options, raised, absent):
    tracks = wp.read(data / f"{name}.parquet", **options)
    found = codes_of(wp.evaluate(tracks, wp.AutoClassifier(effort="quick")))
    assert raised <= found
    assert not absent & found
