"""``distance`` and ``pairwise_distances``."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.curves import LANES, Curves
from wayprint.distances.matrix import check_matrix_fits, matrix
from wayprint.distances.measure import Measure
from wayprint.distances.table import make_measure
from wayprint.runtime.errors import InputError, counted
from wayprint.trajectories import Trajectories, as_trajectories
from wayprint.trajectories.arrays import as_points
from wayprint.trajectories.geometry import LARGEST_COORDINATE

_FIRST, _SECOND = np.array([0]), np.array([1])
_PADDING = np.zeros((2, LANES))


def distance(a: Any, b: Any, metric: str | Callable[..., float] = "dtw", **parameters: Any) -> float:
    """The distance between two curves.

    Parameters
    ----------
    a, b : (n, 2) array, or Trajectories of one track
        Arrays lie on a plane. Between tracks on the globe, lengths are in metres.
    metric : str or callable
        A name in ``wayprint.distances.METRICS``, or a function of two (n, 2) arrays.
    **parameters
        Those of the metric, such as ``eps`` for ``"lcss"``.

    Examples
    --------
    >>> a, b = [(0, 0), (8, 0)], [(0, 3), (4, 3), (8, 3)]
    >>> distance(a, b, "frechet"), distance(a, b, "discrete_frechet"), distance(a, b, "dtw", cost="euclidean")
    (3.0, 5.0, 11.0)
    """
    if not isinstance(a, Trajectories) and not isinstance(b, Trajectories):
        measure = make_measure(metric, parameters, geographic=False)
        # Building Trajectories would take longer than most pairs.
        if type(measure).prepare is Measure.prepare:
            both = measure.prepare_curves(_two_curves(a, b))
            return float(measure.tile(both, _FIRST, both, _SECOND)[0, 0])
    a, b = _one_track(a, "a"), _one_track(b, "b")
    measure = make_measure(metric, parameters, _on_globe(a, b))
    return float(measure.tile(measure.prepare(a), _FIRST, measure.prepare(b), _FIRST)[0, 0])


def pairwise_distances(
    X: Any,
    Y: Any = None,
    metric: str | Callable[..., float] = "dtw",
    n_jobs: int | None = None,
    **parameters: Any,
) -> NDArray[np.float64]:
    """The distance from each track of ``X`` to each of ``Y``, exactly as :func:`distance` gives it.

    Parameters
    ----------
    X, Y : Trajectories, or list of (n, 2) arrays
        Without ``Y``, the matrix is the square one among ``X``.
    metric : str or callable
        A name in ``wayprint.distances.METRICS``, or a function of two (n, 2) arrays.
    n_jobs : int, optional
        Threads; all cores by default.
    **parameters
        Those of the metric.

    Returns
    -------
    (len(X), len(Y)) float64

    Examples
    --------
    >>> pairwise_distances([[(0, 0), (8, 0)], [(0, 3), (4, 5), (8, 3)]], metric="hausdorff")
    array([[0., 5.],
           [5., 0.]])
    """
    if isinstance(Y, str):
        raise InputError(f"The second argument is Y, a second set of tracks. Write metric={Y!r}.")
    rows = as_trajectories(X)
    columns = rows if Y is None or Y is X else as_trajectories(Y)
    empty = len(rows) == 0 or len(columns) == 0
    measure = make_measure(metric, parameters, rows.geographic if empty else _on_globe(rows, columns))
    if empty:
        return np.empty((len(rows), len(columns)))
    check_matrix_fits(len(rows), len(columns))
    others = None if columns is rows else measure.prepare(columns, n_jobs)
    return matrix(measure, measure.prepare(rows, n_jobs), others, n_jobs)


def _two_curves(a: Any, b: Any) -> Curves:
    a, b = as_points(a, "a", check=False), as_points(b, "b", check=False)
    n, m = len(a), len(b)
    axes = np.concatenate((a.T, b.T, _PADDING), axis=1, out=np.empty((2, n + m + LANES)))
    if not np.abs(axes).max() <= LARGEST_COORDINATE:
        as_points(a, "a"), as_points(b, "b")
    return Curves((axes[0], axes[1]), np.array([0, n, n + m]))


def _one_track(curve: Any, name: str) -> Trajectories:
    if not isinstance(curve, Trajectories):
        return Trajectories.from_arrays([as_points(curve, name)])
    if len(curve) != 1:
        raise InputError(
            f"{name} holds {counted(len(curve), 'track')}, and distance takes one, such as tracks[0]. "
            "For many, use pairwise_distances."
        )
    return curve


def _on_globe(a: Trajectories, b: Trajectories) -> bool:
    if a.has_position and b.has_position and a.geographic != b.geographic:
        raise InputError(
            "One side lies on the globe (lon, lat) and the other on a plane (x, y), as plain arrays do. "
            "Use Trajectories.from_arrays(..., geographic=True) for arrays of (lon, lat)."
        )
    return a.geographic
