"""The form in which trees read a matrix fastest. It depends on the values, not on how they came."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wayprint.learners.base import dense, is_sparse

_WIDE = 500
_SPARSE_SHARE = 0.02
_MOST_SPREAD_CELLS = 2**25


def is_binary(values: NDArray[Any]) -> bool:
    return values.dtype == bool or all(((part == 0) | (part == 1)).all() for part in (values[:1], values))


def laid_out(X: Any) -> Any:
    """Wide matrices are CSR if nearly all zeros, or else bytes if binary. Others are dense floats."""
    cells, wide = X.shape[0] * X.shape[1], X.shape[1] >= _WIDE
    if is_sparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    values = X.data if is_sparse(X) else X
    if wide and np.count_nonzero(values) < _SPARSE_SHARE * cells:
        return X if is_sparse(X) else _compressed(X)
    if wide and is_binary(values):
        return X.astype(np.uint8).toarray() if is_sparse(X) else np.require(X, np.uint8, ["C", "W"])
    return X if is_sparse(X) and cells > _MOST_SPREAD_CELLS else dense(X)


def _compressed(X: NDArray[Any]) -> Any:
    """Several times faster than SciPy's conversion."""
    filled = np.flatnonzero(X.astype(bool, copy=False))
    rows, columns = np.divmod(filled, X.shape[1])
    bounds = np.searchsorted(rows, np.arange(len(X) + 1))
    return sparse.csr_array((X[rows, columns].astype(np.float64), columns, bounds), shape=X.shape)
