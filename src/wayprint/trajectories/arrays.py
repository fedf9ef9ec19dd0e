"""Tracks from plain arrays, and the coercion that every estimator applies to its input."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import InputError, counted
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import geometry
from wayprint.trajectories.container import Trajectories


def as_trajectories(tracks: Any) -> Trajectories:
    """Take ``Trajectories`` as they are, and a list of (n, 2) arrays as tracks on a plane."""
    if isinstance(tracks, Trajectories):
        return tracks
    if isinstance(tracks, list | tuple) and tracks and all(isinstance(t, Trajectories) for t in tracks):
        from wayprint.trajectories.joining import concatenate

        return concatenate(tracks)
    return tracks_from_arrays(tracks)


def tracks_from_arrays(
    arrays: Any,
    times: Any = None,
    ids: Any = None,
    labels: Any = None,
    groups: Any = None,
    geographic: bool = False,
) -> Trajectories:
    if isinstance(arrays, str | dict) or hasattr(arrays, "columns") or not isinstance(arrays, Iterable):
        raise InputError(
            f"Expected Trajectories or a list of (n, 2) arrays; got {type(arrays).__name__}. "
            "Use wayprint.read for a file, or Trajectories.from_frame for a table."
        )
    curves = [as_points(array, f"Track {track}", check=False) for track, array in enumerate(arrays)]
    offsets = offsets_of([len(curve) for curve in curves])
    x, y = (np.concatenate([curve[:, axis] for curve in curves] or [np.empty(0)]) for axis in (0, 1))
    valid = geometry.valid(x, y, geographic)
    if not valid.all():
        track = int(np.searchsorted(offsets, valid.argmin(), side="right")) - 1
        as_points(curves[track], f"Track {track}", geographic=geographic)
    seconds, dated = (None, False) if times is None else _seconds(times, offsets)
    count = len(curves)
    tracks = Trajectories(
        offsets,
        ids=as_text(range(count) if ids is None else ids),
        labels=np.full(count, None) if labels is None else as_text(labels),
        groups=np.full(count, None) if groups is None else as_text(groups),
        x=x,
        y=y,
        geographic=bool(geographic),
        times=seconds,
        dated=dated,
    )
    if seconds is not None and (np.diff(seconds) < 0).sum() > (np.diff(seconds)[offsets[1:-1] - 1] < 0).sum():
        return tracks.gather(slice(None), np.lexsort((seconds, tracks.per_point(np.arange(count)))), offsets)
    return tracks


def as_points(array: Any, name: str, *, geographic: bool = False, check: bool = True) -> NDArray[np.float64]:
    """Return an (n, 2) float64 array of at least one valid position, or say what is wrong with ``name``."""
    try:
        if np.iscomplexobj(array):
            raise TypeError("it holds complex numbers")
        masked = isinstance(array, np.ma.MaskedArray)
        points = np.asarray(array.astype(float).filled(np.nan) if masked else array, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an (n, 2) array of numbers: {error}") from None
    if points.size == 0:
        raise InputError(f"{name} is empty. It needs at least one point.")
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(f"{name} must have shape (n, 2), one row a point; got {points.shape}.")
    if check and not (valid := geometry.valid(points[:, 0], points[:, 1], geographic)).all():
        row = int(valid.argmin())
        rule = "(lon, lat), with latitude from -90 to 90" if geographic else "finite numbers, not NaN"
        raise InputError(f"{name}, point {row} is {tuple(points[row].tolist())}. Points must be {rule}.")
    return points


def is_missing(value: Any) -> bool:
    """Whether a label or group is absent: ``None``, blank, NaN or pandas' NA."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_text(values: Any) -> NDArray[Any]:
    """Ids, labels or groups as an object array of text, with ``None`` where one is missing."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "iub":
        distinct, codes = np.unique(values, return_inverse=True)
        return distinct.astype(str).astype(object)[codes]
    return np.array([None if is_missing(value) else str(value) for value in values], dtype=object)


def _seconds(times: Any, offsets: NDArray[np.int64]) -> tuple[NDArray[np.float64], bool]:
    if len(times) != len(offsets) - 1:
        raise InputError(f"times must hold one array for each of {counted(len(offsets) - 1, 'track')}.")
    seconds, kinds = np.full(offsets[-1], np.nan), set()
    for track, given in enumerate(times):
        if given is None:
            continue
        values, dated = _track_seconds(np.asarray(given), track)
        target = seconds[offsets[track] : offsets[track + 1]]
        if values.shape != target.shape:
            raise InputError(f"Track {track} has {len(target)} points, but times of shape {values.shape}.")
        if not np.isfinite(values).all() and not np.isnan(values).all():
            raise InputError(f"Track {track} lacks some of its times. Drop those points, or give it None.")
        target[:] = values
        kinds.add(dated)
    if len(kinds) > 1:
        raise InputError("times mixes dates with plain numbers. Use one of them for all tracks.")
    return seconds, True in kinds


def _track_seconds(values: NDArray[Any], track: int) -> tuple[NDArray[np.float64], bool]:
    if values.dtype.kind in "OU":
        import pandas as pd

        try:
            index = pd.Index(values.tolist())
            if index.dtype.kind == "M" or values.dtype.kind == "U" or index.dtype.kind == "O":
                index = pd.to_datetime(index, utc=True, format="ISO8601").tz_localize(None)
        except TypeError, ValueError:
            raise InputError(f"The times of track {track} must be seconds, datetimes or ISO dates.") from None
        values = index.to_numpy()
    if values.dtype.kind in "Mm":
        dated = values.dtype.kind == "M"
        return (values - np.datetime64(0, "s") if dated else values) / np.timedelta64(1, "s"), dated
    return values.astype(np.float64), False
