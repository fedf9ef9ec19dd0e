"""Each operation on vectors against NumPy's."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wayprint.runtime import vectors as v
from wayprint.runtime.vectors import view  # Numba takes any attribute of this name for the method of arrays

LANES = 16  # more than a register holds
RANDOM = np.random.default_rng(0)


@numba.njit(error_model="numpy")
def on_floats(xs, ys, out):
    x, y = v.load(xs, 1, LANES), v.load(ys, 0, LANES)
    results = (
        x + y,
        2 - x,
        x * 3,
        x / y,
        v.sqrt(abs(x)),
        v.rint(x),
        v.minimum(x, y),
        v.maximum(x, 0.0),
        v.where((x < y) & ~(x <= -1) | (x == 2), x, 7.0),
        v.shifted(x, ys[0]),
        v.full(xs[0], LANES),
        v.multiply_add(x, y, 1.0),
    )
    for row in range(len(results)):
        v.store(out, row * LANES, results[row])
    return v.smallest(y), v.largest(y), v.total(y), v.bits(x >= y), v.bits(x != x)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_floats(dtype):
    xs, y = (RANDOM.integers(-12, 13, LANES + 1) / 4).astype(dtype), RANDOM.normal(size=LANES).astype(dtype)
    xs[4], xs[5] = np.nan, 2
    x, out = xs[1:], np.empty((12, LANES), dtype)
    least, most, total, at_least, missing = on_floats(xs, y, out)
    exact = [x + y, 2 - x, x * 3, x / y, np.sqrt(abs(x)), np.rint(x), np.fmin(x, y), np.fmax(x, 0)]
    exact += [np.where((x < y) & (x > -1) | (x == 2), x, 7), np.r_[y[0], x[:-1]], np.full(LANES, xs[0])]
    assert_array_equal(out[:-1], exact)
    assert_allclose(out[-1], x * y + 1, atol=1e-6)
    assert (least, most, total) == (y.min(), y.max(), pytest.approx(y.sum(), abs=1e-5))
    assert (at_least, missing) == ((x >= y) @ 2 ** np.arange(LANES), 1 << 3)


@numba.njit
def on_integers(xs, out):
    x = v.load(xs, 0, LANES)
    v.store(out, 0, (x >> 2) ^ (x << 3) | (x & 5))
    x += 1
    v.store(out, LANES, v.minimum(~x, x * x - 9))
    return v.bits(x > 100)


@pytest.mark.parametrize("dtype", [np.int16, np.uint16])
def test_integers_keep_their_width_and_sign(dtype):
    x, out = RANDOM.integers(-30_000, 30_000, LANES).astype(dtype), np.empty((2, LANES), dtype)
    above, y = on_integers(x, out), x + 1
    assert_array_equal(out, [(x >> 2) ^ (x << 3) | (x & 5), np.minimum(~y, y * y - 9)])
    assert above == (y > 100) @ 2 ** np.arange(LANES)


def test_a_view_keeps_the_bits_and_plain_floats_work_too():
    @numba.njit
    def run(xs, out):
        v.store(out, 0, view(v.load(xs, 0, 4), np.int64))
        return (
            v.sqrt(xs[0]),
            v.minimum(xs[3], xs[1]),
            v.maximum(xs[0], xs[1]),
            v.multiply_add(xs[0], xs[1], 1.0),
        )

    xs, out = np.array([4, -2, 0.1, np.nan]), np.empty(4, np.int64)
    assert run(xs, out) == (2, -2, 4, -7)
    assert_array_equal(out, xs.view(np.int64))


def test_trailing_zeros():
    count = numba.njit(lambda word: v.trailing_zeros(word))
    assert [count(word) for word in (1, 12, -(2**63), 0)] == [0, 2, 63, 64]


def test_an_array_with_gaps_is_refused_by_the_compiler():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda xs: v.total(v.load(xs, 0, 4)))(np.zeros(8)[::2])
