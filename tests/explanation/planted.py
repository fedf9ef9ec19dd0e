"""Made-up tracks whose classes differ in one known thing, and in nothing else."""

import numpy as np

import wayprint as wp
from wayprint.trajectories import Aspect

CENTRE, METRES_A_DEGREE = np.array([-37.06, -10.94]), 110_000
PLACES = {"market": np.array([600.0, 400.0]), "harbour": np.array([-500.0, -600.0])}
DETOURS = {"north": np.array([-600.0, 400.0]), "south": np.array([-600.0, -400.0])}
VENUES = ("gym", "cafe", "office", "park", "shop", "school", "bank", "pier")
ROUTINES = {"early": ("gym", "cafe"), "late": ("cafe", "gym")}


def on_globe(metres):
    return CENTRE + np.asarray(metres) / METRES_A_DEGREE


def metres_between(place, metres):
    return float(np.linalg.norm((np.array(place) - on_globe(metres)) * METRES_A_DEGREE))


def _tracks(curves, times, labels):
    return wp.Trajectories.from_arrays([on_globe(c) for c in curves], times, labels=labels, geographic=True)


def place(count, seed, places=PLACES):
    """Zigzags across a town. One corner, which may be any but the ends, is at the class's place."""
    random, curves = np.random.default_rng(seed), []
    labels = np.resize(list(places), count)
    for label in labels:
        corners = random.uniform(-2000, 2000, (5, 2))
        if places[label] is not None:
            corners[random.integers(1, 4)] = places[label]
        way = np.column_stack([np.interp(np.linspace(0, 4, 33), range(5), axis) for axis in corners.T])
        curves.append(way + random.normal(0, 10, way.shape))
    return _tracks(curves, [np.arange(33) * random.uniform(20, 60) for _ in curves], labels)


def detour(count, seed):
    """One road from west to east, which each class leaves for a while to call at its place."""
    random, labels = np.random.default_rng(seed), np.resize(list(DETOURS), count)
    x = np.linspace(-2000, 2000, 41)
    bends = {label: y * np.exp(-np.square((x - at) / 200)) for label, (at, y) in DETOURS.items()}
    curves = [np.column_stack([x, bends[label]]) + random.normal(0, 30, (41, 2)) for label in labels]
    return _tracks(curves, None, labels)


def speed(count, seed):
    """Random walks of any length and sampling interval, at about 2 or 5 m/s."""
    random, curves, times = np.random.default_rng(seed), [], []
    labels = np.resize(["slow", "fast"], count)
    for label in labels:
        size, interval = random.integers(15, 60), random.uniform(4, 30)
        speeds = {"slow": 2, "fast": 5}[label] * random.lognormal(0, 0.15) + random.normal(0, 0.4, size)
        headings = random.uniform(0, 7) + random.normal(0, 0.4, size).cumsum()
        steps = interval * speeds[:, None] * np.column_stack([np.cos(headings), np.sin(headings)])
        curves.append(random.uniform(-2000, 2000, 2) + steps.cumsum(axis=0))
        times.append(np.arange(size) * interval)
    return _tracks(curves, times, labels)


def routine(count, seed):
    """Check-ins without positions. All visit the gym and the cafe in a row, but in their class's order.

    It also returns where in each track the routine starts.
    """
    random, visits, starts = np.random.default_rng(seed), [], []
    labels = np.resize(list(ROUTINES), count)
    for label in labels:
        venues = random.integers(2, len(VENUES), random.integers(8, 15))
        starts.append(int(random.integers(len(venues) - 1)))
        venues[starts[-1] : starts[-1] + 2] = [VENUES.index(venue) for venue in ROUTINES[label]]
        visits.append(venues)
    tracks = wp.Trajectories.from_arrays([np.zeros((len(v), 2)) for v in visits], labels=labels)
    aspects = (
        Aspect("poi", "nominal", np.concatenate(visits), VENUES),
        Aspect("hour", "clock", random.integers(1440, size=tracks.n_points)),
    )
    return tracks.replace(x=None, y=None, aspects=aspects), starts
