"""The tracks that one class's candidates are compared with, one in each vector lane.

The class's own tracks fill the first blocks of lanes. The others follow by rising length, so that little is
padding. Row ``j`` of a block holds point ``j`` of each of its tracks.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.lanes import LANES, aligned, padded, resized
from wayprint.movelets.points import NOMINAL, NUMERIC, Points
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import full, maximum, minimum, view, where
from wayprint.trajectories.container import offsets_of

# A key is a sum of squared distances cut to 16 bits. Keys never fall as sums rise, only a zero has the key
# 0, whole numbers up to LARGEST_EXACT have keys of their own, and a key is FAR or more if not finite.
FAR = 32_000
LARGEST_EXACT = 256
_DROPPED_BITS = 45
_FIRST_CODE = (1023 << 7) - FAR // 2
_INFINITE_CODE = 2047 << 7


class Arena(NamedTuple):
    """The tracks, and what is known of them for the current window. All of that is computed on demand.

    Attributes
    ----------
    values : (rows of the aspects, cells)
    cells : (blocks + 1,)
        Where each block starts.
    positives : int
        How many tracks are of the class.
    steps : (aspects,)
        The largest squared distance between two points, if all are whole numbers, and otherwise infinite.
    sums, keys, ranks : (aspects, cells)
        For the window that starts in a cell: the squared distances' sum, its key, and its rank in its track.
    least : (aspects, lanes)
        Each track's least sum.
    summed, ranked : (aspects, blocks)
        For which length of window a block's sums and ranks are.
    """

    values: NDArray[np.float64]
    cells: NDArray[np.int64]
    positives: int
    steps: NDArray[np.float64]
    sums: NDArray[np.float64]
    keys: NDArray[np.int16]
    ranks: NDArray[np.int16]
    least: NDArray[np.float64]
    summed: NDArray[np.int64]
    ranked: NDArray[np.int64]


def largest_steps(points: Points) -> NDArray[np.float64]:
    steps = np.where(points.kinds == NOMINAL, 1, np.inf)
    for aspect in np.flatnonzero(points.kinds == NUMERIC):
        values = points.values[points.rows[aspect]]
        values = values[values < np.inf]
        if len(values) and np.abs(values).max() < 2**52 and (values == np.rint(values)).all():
            steps[aspect] = np.ptp(values) ** 2
    return steps


def make_arena(points: Points, offsets: Any, steps: Any, own: Any, others: Any) -> Arena:
    """An arena of these tracks, each list in order of rising length."""
    tracks = np.full(padded(len(own)) + padded(len(others)), -1)
    tracks[: len(own)], tracks[padded(len(own)) :][: len(others)] = own, others
    firsts, lengths = offsets[tracks], np.where(tracks < 0, 0, offsets[tracks + 1] - offsets[tracks])
    cells = offsets_of(lengths.reshape(-1, LANES).max(axis=1) * LANES)
    aspects, size = len(points.kinds), int(cells[-1])
    values = aligned(np.float64, len(points.values), size)
    _interleave(points.values, firsts, lengths, cells, values)
    sums, keys, ranks = (aligned(dtype, aspects, size) for dtype in (np.float64, np.int16, np.int16))
    summed, ranked = np.zeros((2, aspects, len(cells) - 1), np.int64)
    least = aligned(np.float64, aspects, len(tracks))
    return Arena(values, cells, len(own), steps, sums, keys, ranks, least, summed, ranked)


@uncounted_kernel
def _interleave(points: Any, firsts: Any, lengths: Any, cells: Any, values: Any) -> None:
    for row in range(len(points)):
        for track in range(len(firsts)):
            block, lane = divmod(track, LANES)
            for point in range((cells[block + 1] - cells[block]) // LANES):
                value = points[row, firsts[track] + point] if point < lengths[track] else np.nan
                values[row, cells[block] + point * LANES + lane] = value


@inline
def keys_of(sums: Any) -> Any:
    codes = resized(view(sums, np.int64) >> _DROPPED_BITS, np.int32)
    finite = minimum(maximum(codes - _FIRST_CODE, 1), FAR - 1)
    keys = resized(where(codes < _INFINITE_CODE, finite, codes - (_INFINITE_CODE - FAR)), np.int16)
    return where(sums == 0.0, 0, keys)


@inline
def exact_keys(arena: Arena, aspect: int, length: int) -> bool:
    """Whether equal keys mean equal sums."""
    return arena.steps[aspect] * length <= LARGEST_EXACT


@inline
def zeros() -> Any:
    return full(np.int16(0), LANES)
