"""Trips through a made-up city, for the demo, the docs and benchmarks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.datasets.streets import BLOCK, Streets, streets
from wayprint.runtime.errors import check_count
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import Trajectories, geometry

# Open sea, so that nobody takes the city for a real one.
CENTRE = (-12.0, 46.0)
FIRST_DAY = np.datetime64("2024-05-06", "s").astype(np.float64)

# The median cruising speed in m/s, and the spread of its logarithm between trips.
_SPEEDS = {"walk": (1.5, 0.24), "bike": (4.2, 0.21), "bus": (8.6, 0.12), "car": (11.0, 0.18)}
_WAIT_AT_LIGHTS = {"walk": 0.3, "bike": 0.3, "bus": 0.35, "car": 0.4}
_INTERVALS = (3, 4, 5, 6, 8, 10)
_DRIFT = 0.85 ** np.arange(20) * np.sqrt(1 - 0.85**2)
_EASING = np.array([1, 2, 3, 4, 3, 2, 1]) / 16


def make_city(n_tracks: int = 300, seed: int = 0) -> Trajectories:
    """Make up GPS tracks of walkers, bikes, buses and cars in a city that does not exist.

    Buses keep to five lines and call at stops; everyone waits at lights; rush hours slow the motors.
    A trip's duration, sampling interval, time of day and noise are drawn without regard to its label.
    The streets are the same for every seed.

    Parameters
    ----------
    n_tracks : int
        The number of trips, a quarter of each mode. A trip has about 125 points.
    seed : int
        The same seed gives the same trips.

    Examples
    --------
    >>> trips = make_city(n_tracks=40)
    >>> len(trips), sorted(set(trips.labels))
    (40, ['bike', 'bus', 'car', 'walk'])
    """
    n_tracks = check_count("n_tracks", n_tracks)
    random = np.random.default_rng(check_count("seed", seed, least=0))
    city = streets()
    labels = random.permutation(np.resize(np.array(list(_SPEEDS), dtype=object), n_tracks))
    hours = np.clip(random.normal(random.choice([8.2, 13.0, 17.5], n_tracks), 1.5), 5, 23)
    starts = FIRST_DAY + 86400 * random.integers(14, size=n_tracks) + np.rint(3600 * hours)
    places, times = [], []
    for mode, hour, start in zip(labels, hours, starts, strict=True):
        seconds = np.arange(0, random.integers(360, 960), _INTERVALS[random.integers(len(_INTERVALS))])
        seconds = seconds[(random.random(len(seconds)) > 0.03) | (seconds == 0)]  # some fixes are lost
        rush = max(np.exp(-((hour - 8.2) ** 2)), np.exp(-((hour - 17.5) ** 2)))
        places.append(_travel(city, mode, rush, seconds, random) + _noise(len(seconds), random))
        times.append(start + seconds)
    lon, lat = _on_globe(np.concatenate(places))
    width = len(str(n_tracks))
    return Trajectories(
        offsets_of([len(seconds) for seconds in times]),
        ids=np.array([f"trip-{number:0{width}}" for number in range(1, n_tracks + 1)], dtype=object),
        labels=labels,
        groups=np.full(n_tracks, None),
        x=lon.round(6),
        y=lat.round(6),
        geographic=True,
        times=np.concatenate(times),
        dated=True,
    )


def _travel(
    city: Streets, mode: str, rush: float, seconds: NDArray[np.int64], random: np.random.Generator
) -> NDArray[np.complex128]:
    """Where a traveller is at these seconds of the trip."""
    median, spread = _SPEEDS[mode]
    speed = median * random.lognormal(0, spread) * (1 - 0.25 * rush * (mode in ("bus", "car")))
    way = _way(city, mode, 2 + int(1.3 * speed * seconds[-1] / BLOCK), random)
    corners = city.places[way]
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(corners)))])

    held = city.lights[way] & (random.random(len(way)) < _WAIT_AT_LIGHTS[mode])
    waits = held * random.uniform(5, 40, len(way))
    if mode == "bus":
        calls = (np.arange(len(way)) % 2 == 0) & (random.random(len(way)) < random.uniform(0.55, 1.0))
        waits += calls * random.uniform(12, 30, len(way))
    else:
        waits += (random.random(len(way)) < 0.03 + 0.1 * rush) * random.uniform(5, 25, len(way))
    moving = np.diff(along, prepend=0) / (speed * random.lognormal(0, 0.13, len(way)))
    leaving = np.cumsum(moving + waits)

    clock = np.arange(seconds[-1] + len(_EASING)) + waits[0] + random.uniform(0, moving[1])
    covered = np.interp(clock, np.column_stack([leaving - waits, leaving]).ravel(), along.repeat(2))
    return np.interp(np.convolve(covered, _EASING, "valid")[seconds], along, corners)


def _way(city: Streets, mode: str, blocks: int, random: np.random.Generator) -> list[int]:
    """The crossings of a trip of this many blocks."""
    if mode == "bus" or (mode != "walk" and random.random() < 0.08):  # others use the bus corridors too
        line = city.bus_lines[random.integers(len(city.bus_lines))][:: 1 if random.random() < 0.5 else -1]
        there_and_back = line + line[-2:0:-1]
        start = random.integers(max(1, len(line) - blocks))
        return [there_and_back[(start + block) % len(there_and_back)] for block in range(blocks + 1)]
    traveller = "motor" if mode == "car" else mode
    crossings = random.choice(len(city.places), 24, p=city.popularity)
    crossings = crossings[city.for_motors[crossings]] if mode == "car" else crossings
    way = [int(crossings[0])]
    while len(way) <= blocks:
        farthest = crossings[np.abs(city.places[crossings] - city.places[way[-1]]).argsort()[-6:]]
        way += city.route(traveller, way[-1], int(farthest[random.integers(len(farthest))]))[1:]
    return way[: blocks + 1]


def _noise(count: int, random: np.random.Generator) -> NDArray[Any]:
    """A receiver's error: a slow drift, a little jitter and a rare jump, all worse in some phones."""
    shocks = random.normal(size=(2 * count + len(_DRIFT) - 1, 2)) @ [1, 1j]
    jitter = shocks[:count] * np.where(random.random(count) < 0.01, 6, 0.4)
    return random.uniform(2, 8) * (np.convolve(shocks[count:], _DRIFT, "valid") + jitter)


def _on_globe(places: NDArray[np.complex128]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    centre = geometry.to_space(CENTRE[:1], CENTRE[1:], geographic=True)
    east, north = geometry.east_north(*CENTRE)
    return geometry.from_space(
        tuple(centre[k] + east[k] * places.real + north[k] * places.imag for k in range(3))
    )
