"""Cutting tracks by time."""

from typing import Any

import numpy as np

from wayprint.prepare.editing import cut, recorded, times_for
from wayprint.prepare.quantities import Quantity, measure
from wayprint.runtime.kernels import kernel
from wayprint.trajectories import Trajectories


def split_at_gaps(tracks: Trajectories, gap: Quantity) -> Trajectories:
    """Cut wherever more than ``gap`` passes between two points.

    Each piece keeps the id, label and group of its source, or takes the id as its group. ``columns`` gains
    ``piece``, counted from 0, and ``start`` and ``end``, in seconds as ``times`` are.

    Parameters
    ----------
    gap : duration
        Such as ``"20min"``; a number is seconds.

    Examples
    --------
    >>> day = Trajectories.from_arrays([[(0, 0), (1, 0), (2, 0)]], times=[[0, 10, 4000]])
    >>> split_at_gaps(day, "20min").lengths.tolist()
    [2, 1]
    """
    gap = measure("gap", gap, "duration")
    tracks, times = times_for(tracks, "Splitting")
    return recorded(cut(tracks, np.diff(times, prepend=np.nan) > gap), "split_at_gaps", gap=gap)


def split_into_windows(tracks: Trajectories, window: Quantity) -> Trajectories:
    """Cut into pieces that last less than ``window``, named and grouped as by :func:`split_at_gaps`.

    The first point that does not fit in a window opens the next, so no point is lost.

    Parameters
    ----------
    window : duration
        Such as ``"5min"``; a number is seconds.

    Examples
    --------
    >>> ride = Trajectories.from_arrays([[(0, 0), (1, 0), (2, 0)]], times=[[0, 30, 60]])
    >>> split_into_windows(ride, "1min").lengths.tolist()
    [2, 1]
    """
    window = measure("window", window, "duration")
    tracks, times = times_for(tracks, "Splitting")
    pieces = cut(tracks, _window_openings(times, tracks.offsets, window))
    return recorded(pieces, "split_into_windows", window=window)


@kernel
def _window_openings(times: Any, offsets: Any, window: float) -> Any:
    opens = np.zeros(len(times), np.bool_)
    for track in range(len(offsets) - 1):
        opened = offsets[track]
        for i in range(offsets[track] + 1, offsets[track + 1]):
            if times[i] - times[opened] >= window:
                opens[i], opened = True, i
    return opens
