"""Soft-DTW (Cuturi and Blondel, 2017), and its divergence (Blondel, Mensch and Vert, 2021).

As it is usually written, each cell takes three exponentials and a logarithm. But exp(-cell / γ) obeys plain
arithmetic: it is the sum of its three neighbours, times exp(-cost / γ). That takes one exponential, which
waits for no other cell. Such numbers soon leave the range of a float, so each is held in two parts, as
``weight * 2**-value`` with a weight from 1 to 2 and a whole value.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import NDArray

from wayprint.distances.curves import Curves, square
from wayprint.distances.measure import Indices, Measure, Prepared, Swept
from wayprint.distances.sweep import room
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import maximum, minimum, multiply_add, rint, view
from wayprint.trajectories import Trajectories

_FRACTION_BITS = 52
_ONE = 1023 << _FRACTION_BITS
# A small whole number that is added to this is found in the lowest bits of the sum, and the other way round.
_CARRIER = 1.5 * 2.0**_FRACTION_BITS
_CARRIER_BITS = int(np.float64(_CARRIER).view(np.int64))
_NEGLIGIBLE = -64.0
# Below this, cost / γ could overflow. The value then differs from the hard minimum by less than 1e-90.
_LEAST_GAMMA = 1e-100

# (2**x - 1) / x from -1/2 to 1/2, to within rounding: its power series, shortened by way of Chebyshev's.
_SERIES = Polynomial([math.log(2) ** k / math.factorial(k) for k in range(1, 16)])
_TERMS = tuple(_SERIES.convert([-0.5, 0.5], Chebyshev).truncate(11).convert(kind=Polynomial).coef.tolist())


@inline
def _power_of_two(x: Any) -> Any:
    """2**x for x from -1/2 to 1/2, in Estrin's order, whose products need not wait for one another."""
    c, x2 = _TERMS, x * x
    x4 = x2 * x2
    low = multiply_add(multiply_add(x, c[2], c[1]), x2, multiply_add(x, c[0], 1.0))
    middle = multiply_add(multiply_add(x, c[6], c[5]), x2, multiply_add(x, c[4], c[3]))
    high = multiply_add(multiply_add(x, c[10], c[9]), x2, multiply_add(x, c[8], c[7]))
    return multiply_add(multiply_add(high, x4, middle), x4, low)


@inline
def _weight_at(value: Any, cell: Any) -> Any:
    """The weight of a cell, rewritten for a lower value. NaN, from two infinite values, is negligible."""
    doublings = view(maximum(value - cell[0], _NEGLIGIBLE) + _CARRIER, np.int64)
    return view(view(cell[1], np.int64) + (doublings << _FRACTION_BITS), np.float64)


class SoftDtw(NamedTuple):
    """``unit`` is γ·ln 2, the cost that halves a path's weight, and ``rate`` is its inverse."""

    unit: float
    rate: float

    def weighted_step(self, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
        halvings = square(offset) * self.rate
        whole = rint(halvings)
        factor = _power_of_two(maximum(whole - halvings, -0.5))
        least = minimum(minimum(corner[0], left[0]), above[0])
        # Adding in this order gives the same sum whichever curve comes first.
        paths = _weight_at(least, left) + _weight_at(least, above) + _weight_at(least, corner)
        weight = view(paths * factor, np.uint64)
        excess = view((weight >> _FRACTION_BITS) + _CARRIER_BITS, np.float64) - (_CARRIER + 1023)
        return least + whole - excess, view(weight & ((1 << _FRACTION_BITS) - 1) | _ONE, np.float64)

    def finish(self, cell: float) -> float:
        return cell * self.unit


class _WithOwnValues(NamedTuple):
    curves: Curves
    own: NDArray[np.float64]


class _Divergence(Swept):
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
    unit = max(gamma, _LEAST_GAMMA) * math.log(2)
    return (_Divergence if debias else Swept)(SoftDtw(unit, 1 / unit), room, 4.0)
