"""From labels of points or of time intervals to labelled pieces."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayprint.prepare.editing import cut, recorded, remark_on_points, remarked, times_for
from wayprint.runtime.errors import InputError, counted
from wayprint.runtime.kernels import kernel
from wayprint.trajectories import Aspect, Remark, Trajectories
from wayprint.trajectories.arrays import as_text


def split_on_label(tracks: Trajectories, point_labels: Aspect | ArrayLike) -> Trajectories:
    """Cut wherever the label changes, and give each piece its label.

    Pieces are named and grouped as by :func:`split_at_gaps`. A run of points without a label becomes a
    piece without one.

    Parameters
    ----------
    point_labels : nominal Aspect, or one label a point

    Examples
    --------
    >>> day = Trajectories.from_arrays([[(0, 0), (1, 0), (9, 0)]])
    >>> split_on_label(day, ["walk", "walk", "bus"]).labels.tolist()
    ['walk', 'bus']
    """
    if isinstance(point_labels, Aspect):
        if point_labels.kind != "nominal":
            raise InputError(
                f"Labels must be a nominal aspect; {point_labels.name!r} is {point_labels.kind}."
            )
        codes = np.nan_to_num(point_labels.values, nan=-1).astype(np.int64)
        names = as_text(point_labels.categories)
    else:
        seen: dict[str | None, int] = {}
        codes = np.array([seen.setdefault(label, len(seen)) for label in as_text(point_labels)], np.int64)
        names = as_text(seen)
    if len(codes) != tracks.n_points:
        raise InputError(
            f"There are {counted(tracks.n_points, 'point')}, but {counted(len(codes), 'label')}."
        )
    return recorded(_labelled_pieces(tracks, codes, names), "split_on_label")


def label_by_intervals(
    tracks: Trajectories, ids: ArrayLike, starts: ArrayLike, ends: ArrayLike, labels: ArrayLike
) -> Trajectories:
    """Cut out one labelled piece for each time interval, as from a travel diary.

    An interval includes both its ends. A point in several intervals goes to the one that started last, and
    the points between intervals become pieces without a label. Pieces are named and grouped as by
    :func:`split_at_gaps`.

    Parameters
    ----------
    ids, starts, ends, labels : one value an interval
        The track's id; the times, as datetimes or in seconds as ``tracks.times`` are; the label. A datetime
        without a zone is in ``tracks.timezone``, or else UTC.

    Examples
    --------
    >>> day = Trajectories.from_arrays([[(0, 0), (1, 0), (9, 0)]], times=[[0, 10, 20]], ids=["ann"])
    >>> label_by_intervals(day, ["ann"], [0], [15], ["walk"]).labels.tolist()
    ['walk', None]
    """
    tracks, times = times_for(tracks, "Labelling by interval")
    owners, names = as_text(ids), as_text(labels)
    first, last = (_seconds(tracks, name, given) for name, given in (("starts", starts), ("ends", ends)))
    if not len(owners) == len(names) == len(first) == len(last):
        raise InputError("ids, starts, ends and labels must each hold one value an interval.")

    numbers = {name: number for number, name in enumerate(dict.fromkeys(tracks.ids))}
    keys = np.array([numbers.get(owner, -1) for owner in owners], np.int64)
    usable = first <= last
    order = np.lexsort((-last, first, keys))
    order = order[usable[order]]
    wanted = np.array([numbers[name] for name in tracks.ids], np.int64)
    lows, highs = (np.searchsorted(keys[order], wanted + side) for side in (0, 1))
    codes, shared = _containing(times, tracks.offsets, lows, highs, first[order], last[order])

    idle = usable.copy()
    idle[order[np.bincount(codes + 1, minlength=len(order) + 1)[1:] > 0]] = False
    for which, what in ((~usable, "lack a time or end before they start"), (idle, "got no points")):
        if which.any():
            where = f"interval {which.argmax() + 1}, of {owners[which.argmax()]!r}"
            tracks = remarked(
                tracks, Remark("intervals", f"label intervals that {what}", int(which.sum()), where)
            )
    tracks = remark_on_points(tracks, shared, "overlap", "points in several intervals, given to the latest")
    return recorded(_labelled_pieces(tracks, codes, names[order]), "label_by_intervals")


def _seconds(tracks: Trajectories, name: str, given: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(given)
    if values.dtype.kind in "iuf":
        return values.astype(np.float64)
    if values.dtype.kind == "m":
        return values / np.timedelta64(1, "s")
    if not tracks.dated:
        raise InputError(f"{name} must be seconds, since the tracks' times are not dates.")
    import pandas as pd

    try:
        dates = pd.to_datetime(values, format="ISO8601", utc=tracks.timezone is None)
        dates = dates if dates.tz else dates.tz_localize(tracks.timezone)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be seconds, datetimes or ISO dates: {error}") from None
    return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(seconds=1)).to_numpy()


def _labelled_pieces(tracks: Trajectories, codes: NDArray[np.int64], names: NDArray[Any]) -> Trajectories:
    """Cut where the code changes. A code is a position in ``names``, or -1 for no label."""
    opens = np.zeros(len(codes), bool)
    np.not_equal(codes[1:], codes[:-1], out=opens[1:])
    pieces = cut(tracks, opens)
    return pieces.replace(labels=np.append(names, np.array(None))[codes[pieces.offsets[:-1]]])


@kernel
def _containing(times: Any, offsets: Any, lows: Any, highs: Any, starts: Any, ends: Any) -> Any:
    """For each point, the interval that holds it and started last, and whether another holds it too."""
    codes, shared = np.empty(len(times), np.int64), np.zeros(len(times), np.bool_)
    # A stack of the intervals that have started, and for each the latest end of those beneath it.
    stack, beneath = np.empty(len(starts), np.int64), np.empty(len(starts))
    for track in range(len(offsets) - 1):
        coming, top = lows[track], -1
        for i in range(offsets[track], offsets[track + 1]):
            while coming < highs[track] and starts[coming] <= times[i]:
                beneath[top + 1] = max(beneath[top], ends[stack[top]]) if top >= 0 else -np.inf
                stack[top + 1] = coming
                top, coming = top + 1, coming + 1
            while top >= 0 and ends[stack[top]] < times[i]:
                top -= 1
            codes[i] = stack[top] if top >= 0 else -1
            shared[i] = top >= 0 and beneath[top] >= times[i]
    return codes, shared
