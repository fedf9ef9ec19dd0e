"""A user's own function of two (n, 2) arrays as a metric."""

import math
from collections.abc import Callable
from typing import Any

from wayprint.distances.measure import Measure, Prepared, no_room
from wayprint.runtime.errors import InputError
from wayprint.trajectories import Trajectories
from wayprint.trajectories.aspects import frozen


def _call_on_pairs(function: Any, a: Any, rows: Any, b: Any, columns: Any, wanted: Any, *rest: Any) -> None:
    _, desk, out = rest
    for r, row in enumerate(rows):
        for c, column in enumerate(columns[: wanted[r]]):
            if desk.signals[0]:
                return
            value = function(a[row], b[column])
            try:
                out[r, c] = float(value)
            except TypeError, ValueError:
                out[r, c] = math.nan
            if math.isnan(out[r, c]):
                raise InputError(
                    f"The metric must return a number; for tracks {row} and {column} it gave {value!r}."
                )


class _Custom(Measure):
    kernel = staticmethod(_call_on_pairs)

    def prepare(self, tracks: Trajectories, n_jobs: int | None = None) -> Prepared:
        return Prepared([frozen(array, float) for array in tracks.to_arrays()], tracks.lengths)


def custom(function: Callable[..., Any]) -> Measure:
    """Nothing is assumed of the function, not even symmetry."""
    return _Custom(function, no_room, 100.0, symmetric=False)
