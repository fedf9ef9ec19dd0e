"""The one block driver: threads or a cluster through joblib, progress, and Ctrl-C.

Work is cut into blocks of about 50 ms, because Python sees Ctrl-C only between kernel calls. A block
may itself call the driver, as a fold does; the inner run then stays on its thread and stops when the
outer one is interrupted.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing import current_process
from typing import Any

import joblib
import numpy as np
from joblib.parallel import get_active_backend
from numpy.typing import ArrayLike

from wayprint.runtime import cluster
from wayprint.runtime.blas import serial_blas
from wayprint.runtime.errors import InputError

ProgressCallback = Callable[[str, int, int], None]

BLOCK_NANOSECONDS = 5e7

_callback: ContextVar[ProgressCallback | None] = ContextVar("progress", default=None)
_enclosing: ContextVar[_Run | None] = ContextVar("run", default=None)


class _Abandoned(BaseException):
    """Ends a block whose run was interrupted or has failed."""


class _Run:
    """What the blocks of one run share. A copy in another process starts afresh."""

    def __init__(self) -> None:
        self.stopped = threading.Event()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Run, ()


@contextmanager
def progress(callback: ProgressCallback | None) -> Iterator[None]:
    """Call ``callback(task, done, total)`` as the blocks of long computations finish.

    >>> with progress(lambda task, done, total: print(f"{task}: {done}/{total}")):
    ...     squares = list(run_blocks(pow, [2, 3], task="Squaring", exp=2, n_jobs=1))
    Squaring: 0/2
    Squaring: 1/2
    Squaring: 2/2
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def report_progress(task: str, done: int, total: int) -> None:
    """Report a step of work that is sequential by nature, and stop if the enclosing run has."""
    run, callback = _enclosing.get(), _callback.get()
    if run is not None:
        if run.stopped.is_set():
            raise _Abandoned
    elif callback is not None:
        callback(task, done, total)


def on_cluster() -> bool:
    """Whether joblib has been told to send work to Dask."""
    return hasattr(get_active_backend()[0], "client")


def worker_count(n_jobs: int | None) -> int:
    """How many blocks run at once. ``None`` follows ``joblib.parallel_config``, or else takes every core."""
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of threads, or None or -1 for all cores; got {n_jobs!r}.")
    if n_jobs == 1 or _enclosing.get() is not None:
        return 1
    backend, configured = get_active_backend()
    if n_jobs is None and (backend.nesting_level or current_process().daemon):  # in someone else's pool
        return 1
    return get_active_backend(prefer="threads")[0].effective_n_jobs(int(n_jobs or configured or -1))


def spans(costs: ArrayLike, budget: float = BLOCK_NANOSECONDS) -> list[tuple[int, int]]:
    """Cut items into consecutive ``(start, stop)`` spans whose costs add up to about the budget.

    Costs are rough nanoseconds, estimated from sizes and never timed, so the cut is the same everywhere.
    """
    totals = np.cumsum(costs, dtype=np.float64)
    if len(totals) == 0 or totals[-1] <= budget:
        return [(0, len(totals))]
    stops = [*(np.flatnonzero(np.diff(totals // budget)) + 1).tolist(), len(totals)]
    return list(zip([0, *stops[:-1]], stops, strict=True))


def run_blocks[Result](
    function: Callable[..., Result],
    blocks: Sequence[Any],
    *,
    task: str,
    n_jobs: int | None = None,
    **shared: Any,
) -> Iterator[Result]:
    """Yield ``function(block, **shared)`` for each block, in order.

    The function may run in another process: it must be importable, leave its arguments alone and return
    its result. Blocks should be small, such as spans; what is large goes in ``shared``.
    """
    total, workers = len(blocks), worker_count(n_jobs)
    # A cluster gets its work even while it has a single worker, since others may join.
    remote = n_jobs != 1 and _enclosing.get() is None and on_cluster()
    if total > 1 and (workers > 1 or remote):
        results = _in_parallel(function, blocks, cluster.Shared(shared), max(workers, 2))
    else:
        results = (function(block, **shared) for block in blocks)
    try:
        report_progress(task, 0, total)
        for done, result in enumerate(results, start=1):
            report_progress(task, done, total)
            yield result
    finally:
        results.close()


def _in_parallel(function: Any, blocks: Sequence[Any], shared: cluster.Shared, workers: int) -> Any:
    if not on_cluster():
        yield from _dispatch(function, blocks, shared, workers)
        return
    backend = cluster.reporting_failures(get_active_backend()[0])
    with cluster.sent(backend.client, shared) as future:
        yield from _dispatch(function, blocks, future, workers, backend)


def _dispatch(function: Any, blocks: Sequence[Any], shared: Any, workers: int, backend: Any = None) -> Any:
    run = _Run()
    # A cluster spends milliseconds on a task, so blocks share one while every worker still gets many.
    size = 1 if backend is None else int(np.clip(len(blocks) // (16 * workers), 1, 8))
    ahead = 4 * workers * size
    parallel = joblib.Parallel(
        workers, backend, prefer="threads", return_as="generator", batch_size=size, pre_dispatch=ahead
    )
    results = parallel(joblib.delayed(_run_block)(function, block, shared, run) for block in blocks)
    try:
        for result in results:  # noqa: UP028, since `yield from` would close the generator
            yield result
    except CancelledError as error:
        raise cluster.lost(error) from None
    finally:
        run.stopped.set()
        with suppress(_Abandoned):  # closing the generator would make joblib warn of unused results
            results.throw(_Abandoned)


def _run_block(function: Any, block: Any, shared: cluster.Shared, run: _Run) -> Any:
    token = _enclosing.set(run)
    try:
        with serial_blas():
            return function(block, **shared.values)
    except _Abandoned:
        return None
    finally:
        _enclosing.reset(token)
