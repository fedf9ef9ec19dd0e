"""Products and distances between rows. Unlike BLAS, these give a row the same bits in any batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wayprint.learners.base import Floats
from wayprint.runtime.blocks import run_blocks
from wayprint.runtime.kernels import kernel

_CELLS_A_BLOCK = 2**20
_COLUMNS_A_TILE = 512


def product(X: Floats, columns: Floats) -> Floats:
    """``X @ columns``."""
    return _pairs(np.ascontiguousarray(X), np.ascontiguousarray(columns), False)


def squared_distances(X: Floats, columns: Floats) -> Floats:
    """From each row of ``X`` to each column of ``columns``."""
    return _pairs(np.ascontiguousarray(X), np.ascontiguousarray(columns), True)


def by_rows(function: Callable[[Floats], Floats], X: Floats, cells: int, n_jobs: int | None) -> Floats:
    """Apply a function that needs about so many cells of memory for each row, in blocks of rows."""
    size = max(1, _CELLS_A_BLOCK // max(cells, 1))
    blocks = [X[first : first + size] for first in range(0, max(len(X), 1), size)]
    return np.vstack(list(run_blocks(function, blocks, task="Classifying", n_jobs=n_jobs)))


@kernel
def _pairs(X: Any, columns: Any, distances: bool) -> Any:
    result = np.zeros((len(X), columns.shape[1]))
    for first in range(0, columns.shape[1], _COLUMNS_A_TILE):
        stop = first + _COLUMNS_A_TILE
        for row in range(len(X)):
            sums = result[row, first:stop]
            for feature in range(len(columns)):
                value, others = X[row, feature], columns[feature, first:stop]
                if distances:
                    for i in range(len(sums)):
                        sums[i] += (value - others[i]) * (value - others[i])
                elif value != 0:
                    for i in range(len(sums)):
                        sums[i] += value * others[i]
    return result
