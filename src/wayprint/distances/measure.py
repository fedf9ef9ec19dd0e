"""A metric with its parameters set, ready to fill tiles of a matrix."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.curves import Curves, padded
from wayprint.distances.rules import Desk, pair_by_pair
from wayprint.distances.sweep import sweep
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, report_progress
from wayprint.trajectories import Trajectories

Indices = NDArray[np.int64]

# Setting a pair up costs about as much as this many more points in each curve.
OVERHEAD = 6


class Prepared(NamedTuple):
    """Tracks in the form that a measure's kernel reads, and the number of points that it sees in each."""

    curves: Any
    lengths: Indices


@dataclass(frozen=True)
class Measure:
    """What the drivers need to know of a metric.

    Attributes
    ----------
    rule
        What the kernel follows: here a rule with ``measure``, and in ``Swept`` one with ``step``.
    room : callable
        The numbers of floats and of integers that the kernel needs, from the two greatest lengths.
    nanoseconds : float
        The rough cost of one pair of points.
    arrange : callable, optional
        Adds to the curves whatever else the rule reads.
    bound : callable, optional
        Lower bounds on the distance, from ``bounds.Gaps``.
    abandons : bool
        Whether a limit saves work.
    symmetric : bool
        Whether half of a square matrix is enough.
    """

    # A kernel in a field would be pickled by value, and each worker of a cluster would compile it anew.
    kernel: ClassVar[Any] = staticmethod(pair_by_pair)

    rule: Any
    room: Callable[[int, int], tuple[int, int]]
    nanoseconds: float
    arrange: Callable[[Curves], Any] | None = None
    bound: Callable[[Any], NDArray[np.float64]] | None = None
    abandons: bool = False
    symmetric: bool = True

    def prepare(self, tracks: Trajectories, n_jobs: int | None = None) -> Prepared:
        return self.prepare_curves(padded(tracks.axes, tracks.offsets))

    def prepare_curves(self, curves: Curves) -> Prepared:
        arranged = self.arrange(curves) if self.arrange else curves
        return Prepared(arranged, arranged.offsets[1:] - arranged.offsets[:-1])

    def weights(self, lengths: Any) -> Any:
        """A weight for each track. A pair costs ``nanoseconds`` times the product of its two weights."""
        return lengths + OVERHEAD

    def tile(
        self,
        a: Prepared,
        rows: Indices,
        b: Prepared,
        columns: Indices,
        wanted: Indices | None = None,
        limit: float = np.inf,
    ) -> NDArray[np.float64]:
        """The distances from some tracks of ``a`` to some of ``b``.

        Only the first ``wanted[r]`` values of row ``r`` are worked out, and one above the limit may come
        out as infinity.
        """
        n, m = a.lengths[rows].tolist(), b.lengths[columns].tolist()
        reals, wholes = self.room(max(n), max(m))
        desk = Desk(np.empty(reals), np.empty(wholes, np.int64), np.zeros(2, np.int64))
        out = np.zeros((len(rows), len(columns)))
        wanted = np.array([len(columns)] * len(rows), np.int64) if wanted is None else wanted
        work = partial(self.kernel, self.rule, a.curves, rows, b.curves, columns, wanted, limit, desk, out)
        if self.weights(max(n)) * self.weights(max(m)) * self.nanoseconds > BLOCK_NANOSECONDS:
            self.kernel(self.rule, a.curves, rows[:0], b.curves, columns[:0], wanted, limit, desk, out)
            _watch(work, desk, sum(n) * sum(m))
        else:
            work()
        return out


class Swept(Measure):
    """A measure whose rule fills a table, cell by cell."""

    kernel = staticmethod(sweep)


def _watch(work: Callable[[], None], desk: Desk, cells: int) -> None:
    """Run a kernel, already compiled, on a thread of its own, since one pair is too long for a block.

    This thread stays free to report progress and to hear Ctrl-C, which it passes on to the kernel.
    """
    with ThreadPoolExecutor(1) as pool:
        try:
            future, shown = pool.submit(work), False
            while not wait([future], timeout=0.2).done:
                shown = True
                report_progress("Measuring long tracks", min(99, 100 * int(desk.signals[1]) // cells), 100)
        finally:
            desk.signals[0] = 1
    future.result()
    if shown:
        report_progress("Measuring long tracks", 100, 100)


def no_room(n: int, m: int) -> tuple[int, int]:
    return 0, 0
