"""What the movelet kernels need beyond ``runtime.vectors``."""

import math
import threading
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import Vector, intrinsic, trailing_zeros

LANES = 32


def aligned(dtype: Any, *shape: int) -> NDArray[Any]:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


class Shelf(threading.local):
    """Large arrays that each thread takes again, since clearing fresh pages can cost a tenth of a search."""

    def __init__(self) -> None:
        self._memory: dict[str, NDArray[Any]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Shelf, ()

    def take(self, name: str, dtype: Any, *shape: int) -> NDArray[Any]:
        """An aligned array, which takes the place of this thread's last one of that name."""
        size = math.prod(shape)
        if name not in self._memory or len(self._memory[name]) < size:
            self._memory[name] = aligned(dtype, size + size // 8)
        return self._memory[name][:size].reshape(shape)


def padded(count: int) -> int:
    """The count rounded up to whole vectors."""
    return -(-count // LANES) * LANES


@intrinsic
def converted(_: Any, vector: Any, dtype: Any) -> Any:
    """Whole numbers as another type, in which they must fit."""
    result = Vector(dtype.instance_type, vector.lanes)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        resize = builder.sext if result.dtype.bitwidth > vector.dtype.bitwidth else builder.trunc
        change = builder.sitofp if isinstance(result.dtype, types.Float) else resize
        return change(values[0], context.get_value_type(result))

    return result(vector, dtype), generate


@inline
def first_lane(flags: Any) -> Any:
    """The lowest lane that is set in the ``bits`` of a mask."""
    return np.int64(trailing_zeros(flags))


@intrinsic
def gather(_: Any, array: Any, start: Any, rows: Any) -> Any:
    """From a block of rows that begins at ``start``, each lane's value in the row given for that lane."""
    result = Vector(array.dtype, rows.lanes)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        vector, number = context.get_value_type(result)(None), values[2].type.element
        for lane in map(number, range(rows.lanes)):
            row = builder.extract_element(values[2], lane)
            cell = builder.add(builder.mul(row, number(rows.lanes)), lane)
            vector = builder.insert_element(vector, builder.load(builder.gep(data, [cell])), lane)
        return vector

    return result(array, types.intp, rows), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for the cache line at a flat index, which may lie outside the array."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        cell = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        hints = map(cgutils.int32_t, (0, 2, 1))  # read, L2, data
        arguments = [builder.bitcast(cell, cgutils.voidptr_t), *hints]
        signature = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0"), arguments)
        return context.get_dummy_value()

    return types.none(array, types.intp), generate
