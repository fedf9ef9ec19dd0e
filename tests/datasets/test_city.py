from collections import Counter

import numpy as np
import pytest

import wayprint as wp
from wayprint.prepare.resampling import distance_along


@pytest.fixture(scope="module")
def city():
    return wp.datasets.make_city(400)


def test_a_seed_gives_the_same_trips_and_another_seed_others():
    first, again, other = (wp.datasets.make_city(8, seed) for seed in (1, 1, 2))
    assert (first.x.tolist(), first.times.tolist()) == (again.x.tolist(), again.times.tolist())
    assert not set(first.fingerprints) & set(other.fingerprints)


def test_the_trips_are_sound(city):
    city.check_state()
    assert Counter(city.labels) == dict.fromkeys(["walk", "bike", "bus", "car"], 100)
    assert len(set(city.ids)) == len(set(city.fingerprints)) == 400
    assert all((np.diff(trip.times) > 0).all() for trip in city)


def test_speed_tells_the_modes_apart_but_the_recording_does_not(city):
    last = city.offsets[1:] - 1
    duration = city.times[last] - city.times[city.offsets[:-1]]
    speed = distance_along(city.axes, city.offsets)[last] / duration

    def by_mode(values):
        return np.array([values[city.labels == mode].mean() for mode in ("walk", "bike", "bus", "car")])

    assert (np.diff(by_mode(speed)) > 0).all()
    for values in (duration, duration / city.lengths, city.times[last] % 86400):
        assert np.ptp(by_mode(values)) < 0.5 * values.std()


@pytest.mark.parametrize("arguments", [(0,), (2.5,), (4, -1)])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(wp.InputError):
        wp.datasets.make_city(*arguments)
