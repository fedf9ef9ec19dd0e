"""Flat arrays that are cut into runs: run ``i`` is ``values[offsets[i]:offsets[i + 1]]``."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """The offsets of runs of these lengths."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def run_offsets(values: NDArray[Any]) -> NDArray[np.int64]:
    """The offsets of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def positions_in(offsets: NDArray[np.int64], firsts: Any = 0) -> NDArray[np.int64]:
    """Count through each run, from 0 or from its own first number.

    >>> positions_in(np.array([0, 2, 5]), firsts=np.array([10, 20])).tolist()
    [10, 11, 20, 21, 22]
    """
    positions = np.repeat(firsts - offsets[:-1], np.diff(offsets))
    positions += np.arange(len(positions))
    return positions
