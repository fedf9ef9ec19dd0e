"""What the steps share: keeping points, cutting pieces, and leaving a record."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayprint.runtime.errors import InputError, counted
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import Remark, Trajectories
from wayprint.trajectories.aspects import frozen
from wayprint.trajectories.joining import merge_remarks


def keep_points(tracks: Trajectories, keep: ArrayLike) -> Trajectories:
    """Keep the points where a mask of your own is true. A track that loses all its points goes.

    A mask cannot be applied to other data, so this is the one function here that a model does not repeat.

    >>> tracks = Trajectories.from_arrays([[(0, 0), (1, 0), (9, 9)]])
    >>> keep_points(tracks, tracks.y == 0).n_points
    2
    """
    mask = np.asarray(keep)
    if mask.dtype != bool or mask.shape != (tracks.n_points,):
        raise InputError(f"keep must hold True or False for each of {counted(tracks.n_points, 'point')}.")
    if mask.all():
        return tracks
    points = np.flatnonzero(mask)
    lengths = np.diff(np.searchsorted(points, tracks.offsets))
    kept = tracks.gather(lengths > 0, points, offsets_of(lengths[lengths > 0]))
    if tracks.breaks is None:
        return kept
    # A pause before a dropped point now lies before the next one that stays.
    return _with_breaks(kept, np.diff(np.cumsum(tracks.breaks)[points], prepend=0) > 0)


def cut(tracks: Trajectories, opens: NDArray[np.bool_]) -> Trajectories:
    """Start a new piece at each of these points. Pieces share the id and the group of their source."""
    opens = opens.copy()
    opens[tracks.offsets[:-1]] = True
    offsets = np.append(np.flatnonzero(opens), tracks.n_points)
    sources = np.searchsorted(tracks.offsets, offsets[:-1], side="right") - 1
    pieces = with_source_groups(tracks).gather(sources, slice(None), offsets)

    # Pieces that are cut again are numbered afresh through their whole source.
    follows = np.diff(sources, prepend=-1) == 0
    if "piece" in tracks.columns:
        follows[1:] |= pieces.ids[1:] == pieces.ids[:-1]
    positions = np.arange(len(pieces))
    number = positions - np.maximum.accumulate(np.where(follows, 0, positions))
    start, end = (
        np.full(len(pieces), np.nan) if tracks.times is None else tracks.times[points]
        for points in (offsets[:-1], offsets[1:] - 1)
    )
    pieces = pieces.replace(columns={**pieces.columns, "piece": number, "start": start, "end": end})
    return pieces if tracks.breaks is None else _with_breaks(pieces, tracks.breaks.copy())


def _with_breaks(tracks: Trajectories, breaks: NDArray[np.bool_]) -> Trajectories:
    breaks[tracks.offsets[:-1]] = False
    return tracks.replace(breaks=breaks)


def with_source_groups(tracks: Trajectories) -> Trajectories:
    """Make each track without a group a group of its own, so that what comes from it stays together."""
    return tracks.replace(groups=np.where(np.equal(tracks.groups, np.array(None)), tracks.ids, tracks.groups))


def stretches(tracks: Trajectories) -> NDArray[np.int64]:
    """The offsets of the runs of points that were recorded without a pause."""
    if tracks.breaks is None:
        return tracks.offsets
    return frozen(np.union1d(tracks.offsets, np.flatnonzero(tracks.breaks)), np.int64)


def times_for(tracks: Trajectories, purpose: str) -> tuple[Trajectories, NDArray[np.float64]]:
    """The times that a step needs, and the tracks with a remark on those that have none."""
    if tracks.times is None:
        raise InputError(f"{purpose} needs times, and the tracks have none. Name their column with --time.")
    what = f"untimed tracks left out of {purpose.lower()}"
    return remark_on_tracks(tracks, ~tracks.timed, "untimed", what), tracks.times


def remark_on_tracks(tracks: Trajectories, which: NDArray[np.bool_], code: str, what: str) -> Trajectories:
    """Count these tracks in the remarks."""
    if not which.any():
        return tracks
    return remarked(tracks, Remark(code, what, int(which.sum()), f"track {tracks.ids[which.argmax()]!r}"))


def remark_on_points(tracks: Trajectories, which: NDArray[np.bool_], code: str, what: str) -> Trajectories:
    """Count these points in the remarks."""
    if not which.any():
        return tracks
    point = int(which.argmax())
    track = np.searchsorted(tracks.offsets, point, side="right") - 1
    first = f"point {point - tracks.offsets[track] + 1} of track {tracks.ids[track]!r}"
    return remarked(tracks, Remark(code, what, int(np.count_nonzero(which)), first))


def remarked(tracks: Trajectories, *remarks: Remark) -> Trajectories:
    return tracks.replace(remarks=merge_remarks([*tracks.remarks, *remarks]))


def recorded(tracks: Trajectories, step: str, **arguments: Any) -> Trajectories:
    """Add a step to the recipe, which a model saves and repeats on new data."""
    steps = (*tracks.recipe.steps, {"step": step, **arguments})
    return tracks.replace(recipe=replace(tracks.recipe, steps=steps))
