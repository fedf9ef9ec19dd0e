"""Points as the kernels read them, and the distance between two points in each aspect."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.lanes import LANES
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import load, minimum, sqrt, where
from wayprint.trajectories import Aspect, Trajectories, geometry
from wayprint.trajectories.aspects import MINUTES_A_DAY, WEEKDAYS

NUMERIC, NOMINAL, CLOCK, PLANE, GLOBE = range(5)
SATURDAY = WEEKDAYS.index("Saturday")

_KINDS = {"numeric": NUMERIC, "nominal": NOMINAL, "weekday": NOMINAL, "clock": CLOCK}


class Points(NamedTuple):
    """Aspect ``k`` is of ``kinds[k]`` and starts in row ``rows[k]`` of ``values``; position has one an axis.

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
    return Points(np.array(columns), np.array(kinds, np.int64), np.array(rows, np.int64))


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
def squared_distances(source: Points, aspect: int, point: int, targets: Any, at: int) -> Any:
    """From a point of the source to the points ``at:at + LANES`` of ``targets``, which is like its values."""
    kind, row = source.kinds[aspect], source.rows[aspect]
    own, stride = source.values[row, point], targets.shape[1]
    gap = load(targets, row * stride + at, LANES) - (-own if own == np.inf else own)
    if kind == CLOCK:
        gap = minimum(MINUTES_A_DAY - abs(gap), abs(gap))
    square = gap * gap
    if kind == NOMINAL:
        square = where((square > 1.0) & (square < np.inf), 1.0, square)
    elif kind >= PLANE:
        for axis in range(1, 2 if kind == PLANE else 3):
            gap = load(targets, axis * stride + at, LANES) - source.values[axis, point]
            square = square + gap * gap
        distance = sqrt(square)  # squaring it again rounds as the definition does, and ties depend on that
        square = distance * distance
    return square
