"""Points inside kernels: ``(x, y, z)``, where each part is a float or a vector of them.

On a plane ``z`` is the constant zero, which the compiler folds away.
"""

from typing import Any

import numpy as np

from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import maximum, minimum
from wayprint.trajectories.geometry import Axes


@inline
def point(axes: Axes, i: int) -> Any:
    at = np.uint64(i)  # spares the test for a negative index
    return axes[0][at], axes[1][at], axes[-1][at] if len(axes) == 3 else 0.0


@inline
def minus(p: Any, q: Any) -> Any:
    return p[0] - q[0], p[1] - q[1], p[2] - q[2]


@inline
def clamped(share: Any) -> Any:
    """A share of the way along a segment, from 0 to 1."""
    return minimum(maximum(share, 0.0), 1.0)  # a segment of no length gives NaN, which loses


@inline
def into_box(p: Any, low: Any, high: Any) -> Any:
    """The nearest point of the box between two corners."""
    x, y = minimum(maximum(p[0], low[0]), high[0]), minimum(maximum(p[1], low[1]), high[1])
    return x, y, minimum(maximum(p[2], low[2]), high[2])
