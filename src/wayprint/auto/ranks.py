"""Features as their place among the training values, which no unit and no outlier can distort."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, dense
from wayprint.runtime.kernels import kernel
from wayprint.runtime.state import expect, expect_array, stored

_MOST_ROWS = 4000
_LARGEST = 1e300


@stored("auto.Ranks")
@dataclass(frozen=True, eq=False)
class Ranks:
    """``knots[k, column]`` are evenly spaced quantiles. Between them, the rank rises in a straight line."""

    knots: Floats

    @classmethod
    def of(cls, table: NDArray[Any], steps: int) -> Ranks:
        ordered = np.sort(dense(table[:: -(-len(table) // _MOST_ROWS)]).clip(-_LARGEST, _LARGEST), axis=0)
        last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
        positions = np.rint(np.linspace(0, 1, steps + 1)[:, None] * last).astype(np.int64)
        return cls(np.nan_to_num(np.take_along_axis(ordered, positions, axis=0)))

    @cached_property
    def _slopes(self) -> Floats:
        # The floor keeps values together that differ by rounding alone.
        floor = 1e-11 * np.abs(self.knots[1:]) + 1e-7 * (self.knots[-2] - self.knots[1]) + 1e-300
        return 1 / np.maximum(np.diff(self.knots, axis=0), floor)

    def __call__(self, table: NDArray[Any], missing: float) -> NDArray[np.float32]:
        """Ranks from 0 to 1, with ``missing`` in place of NaN."""
        ranks = np.empty(table.shape, np.float32)
        _rank(dense(table), self.knots, self._slopes, missing, np.empty(table.shape[1]), ranks)
        return ranks

    def check_state(self) -> None:
        expect_array(self.knots, "ranks", np.float64, None, None, within=(-_LARGEST, 2 * _LARGEST))
        expect(len(self.knots) > 2 and self.knots.flags.c_contiguous, "ranks")


@kernel
def _rank(table: Any, knots: Any, slopes: Any, missing: float, passed: Any, ranks: Any) -> None:
    for row in range(len(table)):
        for column in range(len(passed)):
            passed[column] = 0.0
        for step in range(len(slopes)):
            for column in range(len(passed)):
                part = (table[row, column] - knots[step, column]) * slopes[step, column]
                part = part if part > 0 else 0.0
                passed[column] += part if part < 1 else 1.0
        for column in range(len(passed)):
            known = table[row, column] == table[row, column]
            ranks[row, column] = passed[column] / len(slopes) if known else missing
