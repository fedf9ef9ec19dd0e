"""Fixed-width vectors for kernels whose loops the compiler does not vectorise well by itself.

LLVM splits a vector into whatever registers the processor has, so a kernel written for 32 lanes
runs anywhere. Arithmetic and comparisons work lane by lane, and a scalar operand is spread over the
lanes, in the vector's type. Comparisons give masks, for ``where``, ``bits``, ``&``, ``|`` and ``~``.
Lane counts must be compile-time constants. Nothing checks bounds: pad arrays to whole vectors.
``sqrt``, ``multiply_add``, ``minimum`` and ``maximum`` also take plain floats, and round them alike.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

# Numba's annotations would have callers pass the typing context too.
intrinsic: Any = extending.intrinsic

_LANE_INDEX = ir.IntType(32)


class Vector(types.Type):
    """Numba's type for ``lanes`` values of type ``dtype``."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _spread(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, vector.dtype), _LANE_INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_LANE_INDEX, vector.lanes), None))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, vector: Vector) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), context.get_value_type(vector).as_pointer())


def _call(builder: Any, name: str, *values: Any) -> Any:
    vector = values[0].type
    lanes = isinstance(vector, ir.VectorType)
    suffix = f"v{vector.count}{vector.element.intrinsic_name}" if lanes else vector.intrinsic_name
    signature = ir.FunctionType(vector, [vector] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"{name}.{suffix}"), values)


def _common(*operands: Any) -> Vector | None:
    """The one vector type among the operands, if the rest are numbers."""
    vectors = {operand for operand in operands if not isinstance(operand, types.Number)}
    vector = vectors.pop() if len(vectors) == 1 else None
    return vector if isinstance(vector, Vector) else None


def _operands(context: Any, builder: Any, given: Any, values: Any) -> tuple[Any, list[Any]]:
    vector: Any = _common(*given)
    return vector.dtype, [_spread(context, builder, v, t, vector) for v, t in zip(values, given, strict=True)]


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Read ``lanes`` values from a C-contiguous array, starting at a flat index."""
    if not isinstance(lanes, types.IntegerLiteral) or array.layout != "C":
        return None
    vector = Vector(array.dtype, lanes.literal_value)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values[0], values[1], vector), align=1)

    return vector(array, types.intp, lanes), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector into a C-contiguous array, starting at a flat index."""
    if array.layout != "C" or array.dtype != vector.dtype:
        return None

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, values[0], values[1], vector), align=1)
        return context.get_dummy_value()

    return types.none(array, types.intp, vector), generate


@intrinsic(prefer_literal=True)
def full(_: Any, value: Any, lanes: Any) -> Any:
    """A vector with the value in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = Vector(types.unliteral(value), lanes.literal_value)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], vector.dtype, vector)

    return vector(vector.dtype, lanes), generate


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """``chosen`` in the lanes where the mask is set, ``other`` in the rest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], *_operands(context, builder, signature.args[1:], values[1:])[1])

    vector = _common(chosen, other)
    return vector and (vector(mask, chosen, other), generate)


@intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A mask of up to 64 lanes as an unsigned integer, with lane 0 in the lowest bit."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.lanes)), ir.IntType(64))

    return types.uint64(mask), generate


@intrinsic
def count_lanes(_: Any, flags: Any) -> Any:
    """How many lanes are set in the ``bits`` of a mask."""
    return types.int64(flags), lambda context, builder, _, values: builder.ctpop(values[0])


@intrinsic
def trailing_zeros(_: Any, word: Any) -> Any:
    """The position of the lowest bit that is set in an integer; its width if none is."""
    return word(word), lambda context, builder, _, values: builder.cttz(values[0], cgutils.false_bit)


@intrinsic
def shifted(_: Any, vector: Any, first: Any) -> Any:
    """Each lane moved up by one: ``first`` enters lane 0, and the last lane drops out."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        order = ir.Constant(ir.VectorType(_LANE_INDEX, vector.lanes), [0, *range(vector.lanes - 1)])
        moved = builder.shuffle_vector(values[0], values[0], order)
        return builder.insert_element(moved, values[1], _LANE_INDEX(0))

    return vector(vector, vector.dtype), generate


@intrinsic
def view(_: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as another type of the same width, such as ``np.int64``."""
    if dtype.instance_type.bitwidth != vector.dtype.bitwidth:
        return None
    viewed = Vector(dtype.instance_type, vector.lanes)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(viewed))

    return viewed(vector, dtype), generate


@intrinsic
def sqrt(_: Any, vector: Any) -> Any:
    """The square root of each lane."""
    return vector(vector), lambda context, builder, _, values: _call(builder, "llvm.sqrt", *values)


@intrinsic
def rint(_: Any, vector: Any) -> Any:
    """The whole number nearest to each lane, as a float."""
    return vector(vector), lambda context, builder, _, values: _call(builder, "llvm.rint", *values)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, rounded once on processors that can, so the last bit may depend on the machine."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.fmuladd", *_operands(context, builder, signature.args, values)[1])

    if a == b == c and isinstance(a, types.Float):
        return a(a, b, c), lambda context, builder, _, values: _call(builder, "llvm.fmuladd", *values)
    vector = _common(a, b, c)
    return vector and (vector(a, b, c), generate)


def _compare(builder: Any, dtype: Any, symbol: str, a: Any, b: Any) -> Any:
    if isinstance(dtype, types.Float):
        return (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered)(symbol, a, b)
    return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(symbol, a, b)


def _binary(function: Any, emit: Callable[..., Any], *, mask: bool = False) -> None:
    """Teach Numba ``function(a, b)`` on vectors; ``emit(builder, dtype, a, b)`` writes the instruction."""

    def typer(a: Any, b: Any) -> Vector | None:
        vector = _common(a, b)
        return Vector(types.boolean, vector.lanes) if vector and mask else vector

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        dtype, operands = _operands(context, builder, signature.args, values)
        return emit(builder, dtype, *operands)

    type_callable(function)(lambda _: typer)
    for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *operands)(generate)


def _unary(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a: _common(a))
    lower_builtin(function, Vector)(lambda context, builder, _, values: emit(builder, *values))


def _arithmetic(real: str, whole: str) -> Callable[..., Any]:
    return lambda builder, dtype, a, b: getattr(builder, real if dtype in types.real_domain else whole)(a, b)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, dtype, a, b: _compare(builder, dtype, symbol, a, b)


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, dtype, a, b: builder.select(_compare(builder, dtype, symbol, a, b), a, b)


def _on_floats(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: a if a == b and isinstance(a, types.Float) else None)
    lower_builtin(function, types.Float, types.Float)(
        lambda context, builder, signature, values: emit(builder, signature.return_type, *values)
    )


def _reduction(emit: Callable[..., Any]) -> Any:
    """A function that folds a vector of 2, 4, 8, ... lanes into one value, half onto half."""

    @intrinsic
    def fold(_: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            rest = values[0]
            while half := rest.type.count // 2:
                orders = (ir.VectorType(_LANE_INDEX, half)([*range(at, at + half)]) for at in (0, half))
                rest = emit(builder, vector.dtype, *(builder.shuffle_vector(rest, rest, o) for o in orders))
            return builder.extract_element(rest, _LANE_INDEX(0))

        return (vector.dtype(vector), generate) if vector.lanes.bit_count() == 1 else None

    return fold


def _shift_right(builder: Any, dtype: Any, a: Any, b: Any) -> Any:
    return builder.ashr(a, b) if dtype.signed else builder.lshr(a, b)


smallest = _reduction(_choice("<"))
largest = _reduction(_choice(">"))
total = _reduction(_arithmetic("fadd", "add"))


def minimum(a: Any, b: Any) -> Any:
    """``a`` where ``a < b``, otherwise ``b``: a NaN in ``a`` loses."""
    raise TypeError("minimum works only inside kernels")


def maximum(a: Any, b: Any) -> Any:
    """``a`` where ``a > b``, otherwise ``b``: a NaN in ``a`` loses."""
    raise TypeError("maximum works only inside kernels")


for _name, _real, _whole in [
    ("add", "fadd", "add"),
    ("sub", "fsub", "sub"),
    ("mul", "fmul", "mul"),
    ("truediv", "fdiv", ""),
    ("and", "", "and_"),
    ("or", "", "or_"),
    ("xor", "", "xor"),
    ("lshift", "", "shl"),
]:
    _binary(getattr(operator, f"__{_name}__"), _arithmetic(_real, _whole))
    _binary(getattr(operator, f"__i{_name}__"), _arithmetic(_real, _whole))
for _name, _symbol in [("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">="), ("eq", "=="), ("ne", "!=")]:
    _binary(getattr(operator, _name), _comparison(_symbol), mask=True)
for _function, _symbol in [(minimum, "<"), (maximum, ">")]:
    _binary(_function, _choice(_symbol))
    _on_floats(_function, _choice(_symbol))
_binary(operator.rshift, _shift_right)
_unary(operator.invert, lambda builder, a: builder.not_(a))
_unary(abs, lambda builder, a: _call(builder, "llvm.fabs", a))
