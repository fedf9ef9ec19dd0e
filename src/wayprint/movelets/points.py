"""Points as the kernels read them, and the distance between two points in each aspect."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.lanes import LANES
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, full, load, minimum, sqrt, where
from wayprint.trajectories import Aspect, Trajectories, geometry
from wayprint.trajectories.aspects import MINUTES_A_DAY, WEEKDAYS

NUMERIC, NOMINAL, CLOCK, PLANE, GLOBE = range(5)
SATURDAY = WEEKDAYS.index("Saturday")
# A factor that is beyond any rounding error of a sum.
SLACK = 1 + 1e-9

_KINDS = {"numeric": NUMERIC, "nominal": NOMINAL, "weekday": NOMINAL, "clock": CLOCK}


class Points(NamedTuple):
    """Aspect ``k`` is of ``kinds[k]`` and has the ``values[rows[k]:rows[k + 1]]``: one row, or the axes.

    A missing value is infinite, and so is its distance to anything. Padding is NaN, which matches nothing.
    """

    values: NDArray[np.float64]
    kinds: NDArray[np.int64]
    rows: NDArray[np.int64]


def encode(axes: geometry.Axes, aspects: Sequence[Aspect]) -> Points:
    """Position, unless there are no axes, and then the aspects."""
    kinds, rows, columns = [_KINDS[aspect.kind] for aspect in aspects], [], list(axes)
    if axes:
        kinds, rows = [PLANE if len(axes) == 2 else GLOBE, *kinds], [0]
    for aspect in aspects:
        known = np.isfinite(aspect.values)
        values = np.where(known, aspect.values, 0)
        if aspect.kind == "weekday":
            values = values >= SATURDAY
        elif aspect.kind == "clock":
            values = values % MINUTES_A_DAY
        rows.append(len(columns))
        columns.append(np.where(known, values, np.inf))
    return Points(np.array(columns), np.array(kinds, np.int64), np.array([*rows, len(columns)], np.int64))


def encode_tracks(tracks: Trajectories, position: bool, like: Sequence[Aspect]) -> Points:
    """The points of tracks in these aspects, with nominal values coded as they are there."""
    aspects = []
    for model in like:
        aspect = tracks.aspect(model.name)
        if aspect.kind != model.kind:
            raise InputError(
                f"The aspect {model.name!r} was {model.kind} in training, and is {aspect.kind} in these "
                "tracks. Read them with like=model."
            )
        aspects.append(Aspect(model.name, model.kind, aspect.coded_as(model.categories)))
    return encode(tracks.axes if position else (), aspects)


@inline
def _squares(source: Points, aspect: int, point: int, targets: Any, at: int) -> Any:
    """Squared distances from a point to the points ``at:at + LANES`` of ``targets``, which has its rows."""
    kind, row, width = source.kinds[aspect], source.rows[aspect], targets.shape[1]
    own = source.values[row, point]
    gap = load(targets, row * width + at, LANES) - (-own if own == np.inf else own)
    if kind == CLOCK:
        gap = minimum(MINUTES_A_DAY - abs(gap), abs(gap))
    square = gap * gap
    if kind == NOMINAL:
        square = where(square < np.inf, minimum(square, 1.0), square)
    if kind >= PLANE:
        gap = load(targets, width + at, LANES) - source.values[1, point]
        square = square + gap * gap
    if kind == GLOBE:
        gap = load(targets, 2 * width + at, LANES) - source.values[2, point]
        square = square + gap * gap
    return square


@inline
def window_sums(
    source: Points, aspect: int, point: int, length: int, targets: Any, at: int, stride: int
) -> Any:
    """The sum of squared distances to each of the windows that start in ``at:at + LANES``.

    Ties depend on the last bit, so terms are added in order, and each distance is rounded before its square.
    """
    total = full(0.0, LANES)
    for step in range(length):
        square = _squares(source, aspect, point + step, targets, at + step * stride)
        if source.kinds[aspect] >= PLANE:
            square = sqrt(square) * sqrt(square)
        total = total + square
    return total


@inline
def maybe_within(
    source: Points, aspect: int, point: int, length: int, targets: Any, at: int, stride: int, limit: Any
) -> Any:
    """The bits of the lanes whose sum is at most the limit, but for rounding. It stops once none is."""
    total, near = full(0.0, LANES), np.uint64(0)
    for step in range(length):
        total = total + _squares(source, aspect, point + step, targets, at + step * stride)
        near = bits(total <= limit)
        if not near:
            break
    return near
