"""Where landmarks go when nothing but the training tracks says so."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import evenly_sampled, typical
from wayprint.learners.base import generator
from wayprint.runtime.errors import check_choice, check_count
from wayprint.trajectories import Trajectories, geometry

PLACEMENTS = ("wide", "extents", "tracks")
MOST_LANDMARKS = 100_000

_DEVIATIONS = 4.0
_LEAST_SHARE_OF_SPREAD = 0.1


def random_landmarks(
    tracks: Trajectories, count: int = 20, random_state: Any = None, placement: str = "wide"
) -> NDArray[np.float64]:
    """Draw a (count, 2) array of landmarks, of (lon, lat) on the globe; see :class:`LandmarkFeatures`."""
    count, random = check_count("landmarks", count, most=MOST_LANDMARKS), generator(random_state)
    if check_choice("placement", placement, PLACEMENTS) == "tracks":
        chosen = random.integers(len(tracks), size=count)
        return near_tracks(tracks, chosen, _LEAST_SHARE_OF_SPREAD * spread(tracks), random)
    centre = _centre(tracks)
    local = _around(centre, tracks)
    if placement == "wide":
        deviations = np.array([axis.std() for axis in local])
    else:
        offsets = [axis - tracks.per_point(_means(tracks, axis)) for axis in local]
        deviations = np.array([np.sqrt(_means(tracks, axis * axis)).std() for axis in offsets])
    # Tracks along one line, or in one spot, still need landmarks beside them.
    negligible = deviations <= 1e-9 * max(axis.std() for axis in local)
    if negligible.any():
        deviations[negligible] = spread(tracks) if negligible.all() else deviations.max()
    return geometry.displaced(
        centre, random.normal(size=(count, 2)) * _DEVIATIONS * deviations, tracks.geographic
    )


def near_tracks(tracks: Trajectories, chosen: Any, noise: float, random: np.random.Generator) -> Any:
    """For each chosen track, one of its points, moved by normal noise."""
    points = tracks.offsets[chosen] + random.integers(tracks.lengths[chosen])
    places = np.column_stack([values[points] for values in tracks.coordinates])
    return geometry.displaced(places, random.normal(size=places.shape) * noise, tracks.geographic)


def spread(tracks: Trajectories) -> float:
    """The median distance of the points from their median, which a few remote tracks do not sway."""
    axes = evenly_sampled(tracks, 200_000).axes
    return typical(np.sqrt(sum(np.square(axis - np.median(axis)) for axis in axes)))


def class_separation(tracks: Trajectories, codes: NDArray[np.int64]) -> float:
    """The paper's η: the distance between the centres of two classes, or its root mean square over pairs.

    Where the centres nearly coincide, a tenth of the spread of the points takes its place.
    """
    sizes = np.bincount(codes)
    centres = [np.bincount(codes, _means(tracks, axis)) / sizes for axis in tracks.axes]
    separation = float(np.sqrt(2 * np.var(centres, axis=1, ddof=1).sum()))
    return max(separation, _LEAST_SHARE_OF_SPREAD * spread(tracks))


def _means(tracks: Trajectories, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.add.reduceat(values, tracks.offsets[:-1]) / tracks.lengths


def _centre(tracks: Trajectories) -> NDArray[np.float64]:
    """The mean of the tracks' mean points, as a (1, 2) array."""
    return np.column_stack(
        geometry.from_space(tuple(_means(tracks, a).mean(keepdims=True) for a in tracks.axes))
    )


def _around(centre: NDArray[np.float64], tracks: Trajectories) -> geometry.Axes:
    """The points on two level axes: east and north at the centre, on the globe."""
    if not tracks.geographic:
        return tracks.axes
    x, y, z = (axis - axis[0] for axis in tracks.axes)
    return tuple(x * a + y * b + z * c for a, b, c in geometry.east_north(*centre[0]))
