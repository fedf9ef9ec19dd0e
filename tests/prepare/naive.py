"""Slow, obvious twins of the steps, on one track of a plane, and random tracks to try them on."""

import math

import numpy as np

from wayprint import Trajectories
from wayprint.trajectories import Aspect


def moving(points, within):
    kept = [len(points) - 1]
    for i in reversed(range(len(points) - 1)):
        if math.dist(points[i], points[kept[0]]) > within:
            kept.insert(0, i)
    return kept


def windows(times, window):
    pieces = []
    for time in times:
        if not pieces or time - pieces[-1][0] >= window:
            pieces.append([])
        pieces[-1].append(time)
    return pieces


def resampled(along, values, step):
    return np.interp([*np.arange(along[0], along[-1] - 1e-9, step), along[-1]], along, values)


def holding(time, starts, ends):
    """The intervals that hold a time, the winner last."""
    inside = [k for k in range(len(starts)) if starts[k] <= time <= ends[k]]
    return sorted(inside, key=lambda k: (starts[k], -ends[k]))


def random_tracks(seed, geographic=False, dirty=False):
    """Short walks on a lattice, so that they often stand still. Dirty ones pause, or have no times."""
    random = np.random.default_rng(seed)
    lengths = [1, 2, *random.integers(1, 40, 10)]
    arrays = [random.integers(-1, 2, (n, 2)).cumsum(axis=0) * (1e-5 if geographic else 1) for n in lengths]
    times = [random.integers(0 if dirty else 1, 9, n).cumsum() for n in lengths]
    if not dirty:
        return Trajectories.from_arrays(arrays, times, geographic=geographic)
    times[5] = None
    tracks = Trajectories.from_arrays(arrays, times, geographic=geographic)
    breaks = random.random(tracks.n_points) < 0.1
    breaks[tracks.offsets[:-1]] = False
    return tracks.replace(breaks=breaks, aspects=(Aspect("load", "numeric", random.random(tracks.n_points)),))
