"""Tracks as the kernels see them, and the distances between their points."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import full, load, maximum, multiply_add
from wayprint.trajectories.geometry import Axes
from wayprint.trajectories.points import minus

LANES = 8
ALL_LANES = (1 << LANES) - 1
_PADDING = np.zeros(LANES)


class Curves(NamedTuple):
    """Curve ``i`` owns ``offsets[i]:offsets[i + 1]`` of each axis. A vector can be read at any point."""

    axes: Axes
    offsets: NDArray[np.int64]


def padded(axes: Any, offsets: Any) -> Curves:
    """Curves from axes that end at their last point."""
    return Curves(tuple(np.concatenate([axis, _PADDING]) for axis in axes), np.array(offsets, np.int64))


@inline
def extent(curves: Any, curve: int) -> tuple[int, int]:
    """Where a curve starts, and how many points it has."""
    start = curves.offsets[curve]
    return start, curves.offsets[curve + 1] - start


@inline
def points(axes: Axes, i: int) -> Any:
    """Point ``i`` and those after it, one in each lane."""
    z = load(axes[-1], i, LANES) if len(axes) == 3 else full(0.0, LANES)
    return load(axes[0], i, LANES), load(axes[1], i, LANES), z


@inline
def dot(p: Any, q: Any) -> Any:
    return multiply_add(p[0], q[0], multiply_add(p[1], q[1], p[2] * q[2]))


@inline
def square(p: Any) -> Any:
    return dot(p, p)


@inline
def apart(p: Any, q: Any) -> Any:
    """The squared distance between two points. All kernels use this one, so that they round alike."""
    return square(minus(p, q))


@inline
def outside(below: Any, above: Any) -> Any:
    """The squared distance to a box, from how far something lies below and above it on each axis."""
    x = maximum(maximum(below[0], above[0]), 0.0)
    y = maximum(maximum(below[1], above[1]), 0.0)
    return square((x, y, maximum(maximum(below[2], above[2]), 0.0)))
