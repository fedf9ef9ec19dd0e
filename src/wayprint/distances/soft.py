"""Soft-DTW (Cuturi and Blondel, 2017), and its divergence (Blondel, Mensch and Vert, 2021).

The C library's ``exp`` and ``log`` take one number at a time, so both are written out here for vectors,
for just the ranges that a soft minimum needs.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import NDArray

from wayprint.distances.curves import LANES, Curves, square
from wayprint.distances.measure import Indices, Measure, Prepared
from wayprint.distances.sweep import room, sweep
from wayprint.distances.warping import as_it_is, no_skipping
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, full, maximum, minimum, multiply_add, view, where
from wayprint.trajectories import Trajectories

# Adding this rounds a small float to a whole number, which is then found in the lowest bits.
_ROUNDER = 1.5 * 2.0**52
# One plus a smaller power of two is one.
_NEGLIGIBLE = -55.0


def _shortened(series: list[float], terms: int, low: float, high: float) -> tuple[float, ...]:
    """A polynomial of fewer terms that is as good as a power series on an interval; highest power first."""
    chebyshev = Polynomial(series).convert(domain=[low, high], kind=Chebyshev)
    return tuple(chebyshev.truncate(terms).convert(kind=Polynomial).coef[::-1].tolist())


# (2^x - 1) / x, and log2((1 + s) / (1 - s)) / s as a polynomial in s².
_POWER = _shortened([math.log(2) ** k / math.factorial(k) for k in range(1, 16)], 10, -0.5, 0.5)
_LOGARITHM = _shortened([2 / math.log(2) / (2 * k + 1) for k in range(14)], 8, 0, 0.04)


@inline
def _polynomial(coefficients: Any, x: Any) -> Any:
    value = full(coefficients[0], LANES)
    for k in range(1, len(coefficients)):
        value = multiply_add(value, x, coefficients[k])
    return value


@inline
def _power_of_two(x: Any) -> Any:
    """2^x for x ≤ 0. NaN, which comes from two infinite cells, counts as negligible."""
    x = maximum(x, _NEGLIGIBLE)
    rounded = x + _ROUNDER
    fraction = x - (rounded - _ROUNDER)
    power = multiply_add(_polynomial(_POWER, fraction), fraction, 1.0)
    return view(view(power, np.int64) + (view(rounded, np.int64) << 52), np.float64)


@inline
def _logarithm(x: Any) -> Any:
    """log2(x) for x from 1 to 3."""
    halvings = where(x > 1.5, full(1.0, LANES), 0.0)
    centre = halvings + 1.0
    s = (x - centre) / (x + centre)
    return multiply_add(_polynomial(_LOGARITHM, s * s), s, halvings)


class SoftDtw(NamedTuple):
    """``unit`` is γ·ln 2, which turns the soft minimum into powers of two, and ``rate`` its inverse."""

    unit: float
    rate: float

    def step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        # Sorting the three makes the sum the same whichever curve comes first.
        low, high = minimum(corner, left), maximum(corner, left)
        least, other = minimum(low, above), maximum(low, above)
        second = (least - minimum(high, other)) * self.rate
        if not bits(second > _NEGLIGIBLE):
            return square(offset) + least
        third = (least - maximum(high, other)) * self.rate
        weight = 1.0 + _power_of_two(second)
        if bits(third > _NEGLIGIBLE):
            weight += _power_of_two(third)
        return multiply_add(_logarithm(weight), -self.unit, square(offset) + least)

    toll, finish = no_skipping, as_it_is


class _WithOwnValues(NamedTuple):
    curves: Curves
    own: NDArray[np.float64]


@dataclass(frozen=True)
class _Divergence(Measure):
    """s(a, b) - (s(a, a) + s(b, b)) / 2, which is zero between equal curves."""

    def prepare(self, tracks: Trajectories, n_jobs: int | None = None) -> Prepared:
        plain = super().prepare(tracks)
        blocks = spans(self.nanoseconds * self.weights(plain.lengths) ** 2.0)
        own = run_blocks(self._own_values, blocks, task="Debiasing", n_jobs=n_jobs, plain=plain)
        return Prepared(_WithOwnValues(plain.curves, np.concatenate(list(own))), plain.lengths)

    def _own_values(self, span: tuple[int, int], plain: Prepared) -> NDArray[np.float64]:
        return np.array([Measure.tile(self, plain, i, plain, i)[0, 0] for i in np.arange(*span)[:, None]])

    def tile(
        self,
        a: Prepared,
        rows: Indices,
        b: Prepared,
        columns: Indices,
        wanted: Indices | None = None,
        limit: float = np.inf,
    ) -> NDArray[np.float64]:
        plain_a, plain_b = (Prepared(side.curves.curves, side.lengths) for side in (a, b))
        raw = super().tile(plain_a, rows, plain_b, columns, wanted)
        return raw - (a.curves.own[rows, None] + b.curves.own[columns]) / 2


def soft_dtw(gamma: float, debias: bool) -> Measure:
    unit = max(gamma, 1e-300) * math.log(2)
    return (_Divergence if debias else Measure)(sweep, SoftDtw(unit, 1 / unit), room, 8.0)
