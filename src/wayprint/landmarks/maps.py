"""Tracks as vectors: the three feature maps, and the nearest points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import typical
from wayprint.landmarks import nearest
from wayprint.landmarks.sides import sign
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.errors import check_choice, check_number
from wayprint.trajectories import Trajectories, geometry
from wayprint.trajectories.arrays import as_points

KINDS = ("distance", "exp", "signed")

_CACHED_CELLS = 10_000


def feature_map(
    tracks: Trajectories,
    landmarks: Any,
    kind: str = "distance",
    scale: float | None = None,
    n_jobs: int | None = None,
) -> NDArray[np.float64]:
    """One row a track and one column a landmark; see :class:`LandmarkFeatures` for the kinds.

    ``landmarks`` is an (n, 2) array, of (lon, lat) on the globe. Only ``"distance"`` needs no scale.
    """
    if check_choice("kind", kind, KINDS) != "distance":
        scale = check_number("scale", scale)
    return measure(tracks, lay_out(landmarks, tracks.geographic), kind, scale, n_jobs)


def nearest_points(tracks: Trajectories, landmarks: Any, n_jobs: int | None = None) -> NDArray[np.float64]:
    """Where each track comes nearest to each landmark, the earliest place on ties.

    The shape is (tracks, landmarks, axes), in the space of ``tracks.axes``.
    """
    return measure(tracks, lay_out(landmarks, tracks.geographic), "points", None, n_jobs)


def default_scale(tracks: Trajectories, landmarks: Any, n_jobs: int | None = None) -> float:
    """The median distance from the tracks to the landmarks, leaving out distances of 0."""
    return typical(feature_map(tracks, landmarks, n_jobs=n_jobs))


def lay_out(landmarks: Any, geographic: bool) -> Any:
    """Landmarks in the form that ``measure`` takes."""
    points = as_points(landmarks, "landmarks", geographic=geographic)
    return nearest.in_lanes(geometry.to_space(points[:, 0], points[:, 1], geographic))


def measure(tracks: Trajectories, layout: Any, kind: str, scale: float | None, n_jobs: int | None) -> Any:
    """One of the ``KINDS`` of map, or the nearest ``"points"``."""
    columns, offsets = layout[1], tracks.offsets
    blocks = spans((offsets[1:] - offsets[:-1] + 50) * (len(columns) + 8.0))
    shared = {"tracks": tracks, "layout": layout, "kind": kind, "scale": scale}
    parts = list(run_blocks(_block, blocks, task="Measuring to landmarks", n_jobs=n_jobs, **shared))
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _block(span: tuple[int, int], tracks: Trajectories, layout: Any, kind: str, scale: float) -> Any:
    (lanes, columns), offsets = layout, tracks.offsets[span[0] : span[1] + 1]
    result = np.empty((len(offsets) - 1, len(columns), *([len(tracks.axes)] if kind == "points" else [])))
    size = 1 + _CACHED_CELLS // len(columns)
    for first in range(0, len(result), size):
        values = _values(tracks.axes, offsets[first : first + size + 1], lanes, kind, scale)
        values.take(columns, axis=1, out=result[first : first + size], mode="clip")  # "raise" would copy
    return result


def _values(axes: geometry.Axes, offsets: NDArray[np.int64], lanes: Any, kind: str, scale: float) -> Any:
    squares, segments = nearest.search(axes, offsets, lanes)
    if kind == "points":
        return nearest.feet(axes, offsets, lanes, segments)
    distances = np.sqrt(squares, out=squares)
    if kind == "distance":
        return distances
    relative = np.minimum(distances, 30 * scale) / scale  # by 30 the weight is 0, and nothing overflows
    values = np.exp(-relative * relative)
    if kind == "signed":
        values *= relative
        sign(axes, offsets, lanes, segments, values)
    return values
