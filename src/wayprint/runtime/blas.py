"""One thread for linear algebra.

BLAS rounds differently with different numbers of threads, and a result must not depend on the machine's
cores. The block driver is what runs in parallel.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@cache
def _controller(with_scipy: bool) -> ThreadpoolController:
    """Finding the libraries is slow, so it is done again only once SciPy has loaded its own."""
    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """The limit belongs to the whole process, so the first thread in sets it and the last out lifts it."""
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_controller("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()
