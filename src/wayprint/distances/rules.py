"""How one kernel serves many metrics.

A *rule* is a named tuple of a metric's parameters, whose methods are written for Numba. A kernel that
takes a rule is compiled once for each class of rule, with the methods inside it. Unlike a function
passed as an argument, this can be cached on disk, and only the metric in use is ever compiled.

Nothing below a kernel allocates, so reference counting is off there. Memory comes in a ``Desk``.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from wayprint.distances.curves import extent
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.vectors import intrinsic, minimum

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED: Any = _OPTIONS | {"forceinline": True}

# For a helper that is too large to inline.
routine = register_jitable(**_OPTIONS)


class Desk(NamedTuple):
    """What a kernel works with besides its input.

    ``signals[0]`` is set by another thread to stop the kernel, and ``signals[1]`` counts cells done.
    """

    reals: NDArray[np.float64]
    wholes: NDArray[np.int64]
    signals: NDArray[np.int64]


@intrinsic
def _first_afresh(_: Any, array: Any) -> Any:
    """``array[0]``, read in a way that the compiler may not move out of a loop."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load_atomic(
            context.make_array(array)(context, builder, values[0]).data, "monotonic", 8
        )

    return array.dtype(array), generate


@inline
def halted(desk: Desk, cells: int) -> bool:
    """Count some cells as done, and say whether the kernel should give up."""
    desk.signals[1] += cells
    return _first_afresh(desk.signals) != 0


def _method(find: Any) -> Any:
    """Make a call in a kernel run the method that ``find`` picks from the type of the rule."""
    overload(find, jit_options=_INLINED, strict=False)(find)
    return find


@_method
def measure(self: Any, a: Any, i: Any, b: Any, j: Any, limit: Any, desk: Any) -> Any:
    """The distance from curve ``i`` of ``a`` to curve ``j`` of ``b``; above the limit, maybe infinity."""
    return self.instance_class.measure


@_method
def cost(self: Any, offset: Any) -> Any:
    """The price of coupling two points that lie this far apart."""
    return self.instance_class.cost


@_method
def toll(self: Any, p: Any) -> Any:
    """The price of skipping a point, infinite by default. Its running sums are the borders of the table."""
    return getattr(self.instance_class, "toll", _no_skipping)


@_method
def step(self: Any, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
    """A cell of the table, from its three neighbours and the tolls of its row and column.

    A cell is a value and a weight, and stands for ``value - log2(weight)``. A rule that has no
    ``weighted_step`` sees the values alone, and its weights stay at one. The default step is that of DTW.
    """
    if hasattr(self.instance_class, "weighted_step"):
        return self.instance_class.weighted_step
    plain = inline(getattr(self.instance_class, "step", _add_to_least))
    return lambda self, offset, corner, above, left, tolls: (
        plain(self, offset, corner[0], above[0], left[0], tolls),
        above[1],
    )


@_method
def weighted(self: Any) -> Any:
    """Whether the weights of the cells have to be kept."""
    answer = hasattr(self.instance_class, "weighted_step")
    return lambda self: answer


@_method
def finish(self: Any, cell: Any) -> Any:
    """The distance, from the last cell of the table; by default, that cell."""
    return getattr(self.instance_class, "finish", _as_it_is)


def _no_skipping(self: Any, p: Any) -> float:
    return np.inf


def _add_to_least(self: Any, offset: Any, corner: Any, above: Any, left: Any, tolls: Any) -> Any:
    return cost(self, offset) + minimum(minimum(corner, left), above)


def _as_it_is(self: Any, cell: float) -> float:
    return cell


@uncounted_kernel
def pair_by_pair(
    rule: Any, a: Any, rows: Any, b: Any, columns: Any, wanted: Any, limit: float, desk: Desk, out: Any
) -> None:
    """Fill ``out[r, :wanted[r]]`` by the rule's ``measure``."""
    for r in range(len(rows)):
        for c in range(wanted[r]):
            out[r, c] = measure(rule, a, rows[r], b, columns[c], limit, desk)
        if halted(desk, 0):
            return


@inline
def comes_first(a: Any, i: int, b: Any, j: int) -> bool:
    """An order of curves, longer ones first. Measuring pairs in this order makes symmetry exact."""
    (a_start, n), (b_start, m) = extent(a, i), extent(b, j)
    if n != m:
        return n > m
    for k in range(n):
        for axis in range(len(a.axes)):
            if a.axes[axis][a_start + k] != b.axes[axis][b_start + k]:
                return a.axes[axis][a_start + k] < b.axes[axis][b_start + k]
    return True
