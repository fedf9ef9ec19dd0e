"""What the kernels that scan text share: one byte, or eight at a time as a number."""

from typing import Any

import numpy as np

from wayprint.runtime.kernels import inline

_ONES, _TOPS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_PLACES = np.uint64(0x0001020304050607)


@inline
def byte_at(data: Any, at: int) -> int:
    return data[np.uint64(at)]  # an unsigned index needs no test for wrapping round


@inline
def octet(data: Any, at: int, end: int) -> Any:
    """Up to eight bytes from ``at`` to ``end``, the first lowest. There must be at least one."""
    word = np.uint64(0)
    if at + 8 <= len(data):
        for place in range(8):  # the compiler makes this one load
            word |= np.uint64(byte_at(data, at + place)) << np.uint64(8 * place)
        return word & (~np.uint64(0) >> np.uint64(8 * max(0, at + 8 - end)))
    for place in range(end - at):
        word |= np.uint64(byte_at(data, at + place)) << np.uint64(8 * place)
    return word


@inline
def skip(data: Any, at: int, mark: int) -> Any:
    """The next place that holds ``mark``, or a byte no higher than a return. There must be one."""
    while True:
        word = octet(data, at, len(data))
        other = word ^ (_ONES * np.uint64(mark))
        # A byte's top bit is set by the borrow where it is below what is subtracted.
        hits = (((other - _ONES) & ~other) | ((word - _ONES * np.uint64(14)) & ~word)) & _TOPS
        if hits:
            return at + np.int64((((hits & -hits) >> np.uint64(7)) * _PLACES) >> np.uint64(56))
        at += 8
