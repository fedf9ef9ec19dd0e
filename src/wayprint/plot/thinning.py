"""Choosing the points that matter most to the look of lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.plot.projection import Floats
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.kernels import kernel
from wayprint.trajectories.aspects import frozen

# Longer pieces are cut in the middle, which spares the method its quadratic worst case.
LONGEST_PIECE = 1024
_NANOSECONDS_A_POINT = 100


def thin(x: Floats, y: Floats, offsets: NDArray[np.int64], most: int) -> tuple[NDArray[np.int64], float]:
    """The points to keep, by the method of Douglas and Peucker, and how far the rest may lie from the lines.

    All tracks share the smallest tolerance that leaves at most ``most`` points. Their ends always stay.
    """
    if len(x) <= most:
        return np.arange(len(x)), 0.0
    shared: dict[str, Any] = {"x": frozen(x, np.float64), "y": frozen(y, np.float64), "offsets": offsets}
    blocks = spans(np.diff(offsets) * _NANOSECONDS_A_POINT)
    weights = np.concatenate(list(run_blocks(_weigh, blocks, task="Thinning tracks", **shared)))
    inner = weights[np.isfinite(weights)]
    dropped = min(len(x) - most, len(inner))
    tolerance = np.partition(inner, dropped - 1)[dropped - 1] if dropped else 0.0
    return np.flatnonzero(weights > tolerance), float(np.sqrt(tolerance))


def _weigh(span: tuple[int, int], x: Floats, y: Floats, offsets: NDArray[np.int64]) -> Floats:
    ends = offsets[span[0] : span[1] + 1]
    points = slice(ends[0], ends[-1])
    weights = np.full(ends[-1] - ends[0], np.inf)
    _fill_weights(x[points], y[points], ends - ends[0], weights, np.empty(len(weights), np.int64))
    return weights


@kernel
def _fill_weights(x: Any, y: Any, offsets: Any, weights: Any, stack: Any) -> None:
    """For each inner point, the squared tolerance at which it goes."""
    for track in range(len(offsets) - 1):
        first, top = offsets[track], 0
        stack[0] = offsets[track + 1] - 1
        while top >= 0:
            last = stack[top]
            if last - first < 2:
                first, top = last, top - 1
                continue
            dx, dy = x[last] - x[first], y[last] - y[first]
            inverse = 1 / (dx * dx + dy * dy) if dx * dx + dy * dy > 1e-300 else 0.0
            worst, cut = 0.0, (first + last) // 2
            for i in range(first + 1, last):
                px, py = x[i] - x[first], y[i] - y[first]
                share = min(1.0, max(0.0, (px * dx + py * dy) * inverse))
                square = (px - share * dx) ** 2 + (py - share * dy) ** 2
                if square > worst:
                    worst = square
                    cut = i if last - first <= LONGEST_PIECE else cut
            # A point cannot outlast the ends of its piece.
            weights[cut] = min(worst, weights[first], weights[last])
            top += 1
            stack[top] = cut
