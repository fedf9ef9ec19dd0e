"""Features as 16-bit ranks, column by column, which is all that growing a tree needs of them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, is_sparse
from wayprint.learners.layout import is_binary
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.offsets import offsets_of

MISSING = 2**16 - 1
_CELLS_A_BLOCK = 50_000


class Columns(NamedTuple):
    """Column ``c`` has the ranks ``ranks[starts[c]:starts[c + 1]]`` into ``values[value_starts[c]:]``.

    ``rows`` is empty for dense input. For sparse input it gives the row of each rank, and each column ends
    with one more entry, past the last row, that stands for all its zeros.
    """

    starts: NDArray[np.int64]
    ranks: NDArray[np.uint16]
    rows: NDArray[np.uint32]
    value_starts: NDArray[np.int64]
    values: Floats


def rank_columns(X: Any, n_jobs: int | None) -> Columns:
    """Rank a dense or sparse matrix."""
    if is_sparse(X):
        X = X.tocsc()
        sizes = np.diff(X.indptr) + 1
        rows = np.insert(X.indices.astype(np.uint32), X.indptr[1:], X.shape[0])
    else:
        sizes, rows = np.full(X.shape[1], X.shape[0]), np.empty(0, np.uint32)
    starts = offsets_of(sizes)
    ranks, counts, values = np.empty(starts[-1], np.uint16), [], []
    blocks = spans(sizes, _CELLS_A_BLOCK)
    parts = run_blocks(_rank_span, blocks, task="Sorting features", n_jobs=n_jobs, X=X)
    for part, (first, stop) in zip(parts, blocks, strict=True):
        ranks[starts[first] : starts[stop]] = part[0]
        counts.append(part[1])
        values.append(part[2])
    return Columns(starts, ranks, rows, offsets_of(np.concatenate(counts)), np.concatenate(values))


def _rank_span(span: tuple[int, int], X: Any) -> tuple[Any, Any, Floats]:
    """The ranks of some columns, how many distinct values each has, and those values."""
    part, width = X[:, slice(*span)], span[1] - span[0]
    if is_sparse(X):
        cells, sizes = np.insert(part.data, part.indptr[1:], 0), np.diff(part.indptr) + 1
    else:
        cells, sizes = part.T.flatten(), np.full(width, len(part))
    if is_sparse(X) and is_binary(cells):
        return cells, np.full(width, 2), np.tile([0.0, 1.0], width)
    cells, starts = cells.astype(np.float64, copy=False), offsets_of(sizes)
    for column in np.flatnonzero(sizes > MISSING):
        _coarsen(cells[starts[column] : starts[column + 1]])
    known = cells == cells
    cells[~known] = np.inf  # one NaN would make NumPy sort several times more slowly
    if is_sparse(X):
        order = np.lexsort((cells, np.repeat(np.arange(width), sizes)))
    else:
        order = (cells.reshape(width, -1).argsort(axis=1) + starts[:-1, None]).ravel()
    ordered = cells[order]
    fresh = np.empty(len(cells), bool)
    fresh[1:] = ordered[1:] != ordered[:-1]
    fresh[starts[:-1]] = True
    seen = offsets_of(fresh)
    ranks = np.empty(len(cells), np.uint16)
    ranks[order] = seen[1:] - np.repeat(seen[starts[:-1]] + 1, sizes)
    ranks[~known] = MISSING
    return ranks, np.diff(seen[starts]), ordered[fresh]


def _coarsen(column: Floats) -> None:
    """Where 16 bits cannot tell a column's values apart, round each to the nearest of as many as they can."""
    known = np.isfinite(column)
    distinct, positions = np.unique(column[known], return_inverse=True)
    if len(distinct) > MISSING - 2:  # two ranks are kept for the infinities
        kept = distinct[np.linspace(0, len(distinct) - 1, MISSING - 2).astype(np.int64)]
        column[known] = kept[np.searchsorted(kept[:-1] / 2 + kept[1:] / 2, distinct)][positions]
