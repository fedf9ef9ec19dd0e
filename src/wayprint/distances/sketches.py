"""Distances through landmarks: each track becomes one value or place a landmark, and those are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.curves import Curves, apart, extent, padded
from wayprint.distances.measure import Measure, Prepared, no_room
from wayprint.distances.rules import Desk
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import sqrt
from wayprint.trajectories import Trajectories
from wayprint.trajectories.points import point


@inline
def _sum_of_squares(a: Curves, i: int, b: Curves, j: int) -> float:
    (a_start, n), (b_start, _) = extent(a, i), extent(b, j)
    squares = 0.0
    for k in range(n):
        squares += (a.axes[0][a_start + k] - b.axes[0][b_start + k]) ** 2
    return squares


class RootMeanSquare(NamedTuple):
    def measure(self, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk) -> float:
        return sqrt(_sum_of_squares(a, i, b, j) / extent(a, i)[1])


class Hamming(NamedTuple):
    def measure(self, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk) -> float:
        return _sum_of_squares(a, i, b, j)


class MeanDistance(NamedTuple):
    def measure(self, a: Curves, i: int, b: Curves, j: int, limit: float, desk: Desk) -> float:
        (a_start, n), (b_start, _) = extent(a, i), extent(b, j)
        lengths = 0.0
        for k in range(n):
            lengths += sqrt(apart(point(a.axes, a_start + k), point(b.axes, b_start + k)))
        return lengths / n


@dataclass(frozen=True, kw_only=True)
class Sketched(Measure):
    """``feature_map(tracks, n_jobs=)`` gives a value or a place for each track and landmark."""

    feature_map: Callable[..., Any]

    def sketch(self, tracks: Trajectories, n_jobs: int | None) -> NDArray[np.float64]:
        """All that the metric needs to know of the tracks, as (tracks, landmarks, one or more values)."""
        return np.atleast_3d(self.feature_map(tracks, n_jobs=n_jobs)).astype(np.float64)

    def prepare(self, tracks: Trajectories, n_jobs: int | None = None) -> Prepared:
        return self.prepare_sketches(self.sketch(tracks, n_jobs))

    def prepare_sketches(self, sketches: NDArray[np.float64]) -> Prepared:
        count, size, axes = sketches.shape
        return self.prepare_curves(padded(sketches.reshape(-1, axes).T, np.arange(count + 1) * size))

    def weights(self, lengths: Any) -> Any:
        return np.sqrt(lengths + 10)


def _measure(rule: Any, feature_map: Callable[..., Any], **settings: Any) -> Measure:
    return Sketched(rule, no_room, 2.0, feature_map=partial(feature_map, **settings))


def _within(tracks: Trajectories, landmarks: Any, radius: float, n_jobs: int | None) -> Any:
    from wayprint.landmarks import feature_map

    return feature_map(tracks, landmarks, n_jobs=n_jobs) < radius


def landmark(landmarks: Any, kind: str, scale: float | None) -> Measure:
    from wayprint.landmarks import feature_map

    return _measure(RootMeanSquare(), feature_map, landmarks=landmarks, kind=kind, scale=scale)


def nearest_point(landmarks: Any) -> Measure:
    from wayprint.landmarks import nearest_points

    return _measure(MeanDistance(), nearest_points, landmarks=landmarks)


def lsh(landmarks: Any, radius: float) -> Measure:
    return _measure(Hamming(), _within, landmarks=landmarks, radius=radius)
