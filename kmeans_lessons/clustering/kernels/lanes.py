"""Teach Numba one new type: 32 numbers, worked on side by side in vector registers.

Each lane holds one point's value, so a kernel reads as if it handled one point and runs as if
it handled 32. ``+ - * / < > ==`` and the functions below act lane by lane, and a plain number
stands for itself in every lane. LLVM maps this on to whatever the processor has.

This uses Numba's low-level extension API, which is not promised to be stable. So ``pyproject.toml``
caps its version: raise the cap once ``tests/clustering`` passes on a new release.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 32
_INDEX = ir.IntType(32)
intrinsic: Any = extending.intrinsic  # Callers leave out the first argument, which Numba fills in.


class Lanes(types.Type):
    """The Numba type of ``LANES`` values of one ``dtype``."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(order))(order))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return value
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(context.get_value_type(lanes)(None), number, _INDEX(0))
    return _shuffle(builder, first, [0] * LANES)


def _float_lanes(kinds: Any) -> Any:
    floats = (kind for kind in kinds if isinstance(kind, Lanes) and kind.dtype != types.boolean)
    return next(floats, None)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn ``emit(builder, *vectors)`` into a code generator that also takes plain numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _float_lanes(signature.args)
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair, lanes) for pair in pairs))

    return generate


def _define(operation: Any, emit: Callable[..., Any], result: Lanes | None = None) -> None:
    def infer(a: Any, b: Any) -> Any:
        lanes = _float_lanes((a, b))
        return lanes and (result or lanes)

    type_callable(operation)(lambda context: infer)
    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(operation, *kinds)(_lanewise(emit))


def _compare(sign: str) -> Callable[..., Any]:
    return lambda ops, a, b: ops.fcmp_ordered(sign, a, b)


def minimum(a: Any, b: Any) -> Any:
    """Take the smaller value in each lane, or ``b`` if either is NaN."""


def maximum(a: Any, b: Any) -> Any:
    """Take the larger value in each lane, or ``b`` if either is NaN."""


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.lt, _compare("<"), Lanes(types.boolean))
_define(operator.gt, _compare(">"), Lanes(types.boolean))
_define(operator.eq, _compare("=="), Lanes(types.boolean))
_define(minimum, lambda ops, a, b: ops.select(ops.fcmp_ordered("<", a, b), a, b))
_define(maximum, lambda ops, a, b: ops.select(ops.fcmp_ordered(">", a, b), a, b))


def _call(builder: Any, name: str, result: Any, arguments: Any) -> Any:
    """Call one of LLVM's own functions, declaring it first if need be."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
    return builder.call(function, arguments)


def _llvm_function(name: str, lanes: Lanes) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        full_name = f"llvm.{name}.v{LANES}f{lanes.dtype.bitwidth}"
        return _call(builder, full_name, vectors[0].type, vectors)

    return emit


@intrinsic
def sqrt(typing: Any, a: Any) -> Any:
    """Take the square root of each lane."""
    return a(a), _lanewise(_llvm_function("sqrt", a))


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """Compute ``a * b + c``, in one instruction where the processor can."""
    return a(a, b, c), _lanewise(_llvm_function("fmuladd", a))


@intrinsic
def where(typing: Any, condition: Any, a: Any, b: Any) -> Any:
    """Take ``a`` in the lanes where the condition holds, and ``b`` in the others."""
    return _float_lanes((a, b))(condition, a, b), _lanewise(ir.IRBuilder.select)


@intrinsic
def repeat(typing: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_lanes(context, builder, values[0], number, signature.return_type)

    return Lanes(number)(number), generate


@intrinsic
def astype(typing: Any, a: Any, dtype: Any) -> Any:
    """Round float64 to float32, or convert between floats and whole numbers that are in range."""
    result = Lanes(dtype.instance_type)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, kind = values[0], context.get_value_type(result)
        if isinstance(a.dtype, types.Integer):
            return builder.sitofp(vector, kind)
        if isinstance(result.dtype, types.Integer):
            return builder.fptosi(_llvm_function("rint", a)(builder, vector), kind)
        return builder.fptrunc(vector, kind)

    return result(a, dtype), generate


@intrinsic
def as_bits(typing: Any, condition: Any) -> Any:
    """Pack a comparison's results into an integer, with lane 0 as its lowest bit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(condition), generate


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """Return the position of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return bits(bits), generate


@intrinsic
def total(typing: Any, a: Any) -> Any:
    """Add the lanes up by halves, in the same order on every processor."""

    def emit(builder: Any, vector: Any) -> Any:
        while half := vector.type.count // 2:
            low, high = (_shuffle(builder, vector, [*range(i, i + half)]) for i in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, _INDEX(0))

    return a.dtype(a), _lanewise(emit)


def _row_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = signature.args[0]
    data = context.make_array(table)(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    address = builder.gep(data, [builder.mul(row, row.type(LANES))])
    return builder.bitcast(address, context.get_value_type(Lanes(table.dtype)).as_pointer())


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    """Read ``table[row]``, from an array that is ``LANES`` wide."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_row_address(context, builder, signature, values), align=2, typ=kind)

    return Lanes(table.dtype)(table, row), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, a: Any) -> Any:
    """Write ``table[row]``, in an array that is ``LANES`` wide."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row_address(context, builder, signature, values), align=2)

    return types.void(table, row, Lanes(table.dtype)), generate


@intrinsic
def gather(typing: Any, X: Any, rows: Any, column: Any) -> Any:
    """Read ``X[rows, column]``, for an array of ``LANES`` row numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        table = context.make_array(X)(context, builder, values[0])
        numbers = context.make_array(rows)(context, builder, values[1]).data
        width = builder.extract_value(table.shape, 1)
        top = builder.gep(table.data, [values[2]])
        vector = context.get_value_type(signature.return_type)(None)
        for lane in map(_INDEX, range(LANES)):
            number = builder.load(builder.gep(numbers, [lane]))
            row = context.cast(builder, number, rows.dtype, types.intp)
            value = builder.load(builder.gep(top, [builder.mul(row, width)]))
            vector = builder.insert_element(vector, value, lane)
        return vector

    return Lanes(X.dtype)(X, rows, types.intp), generate


@intrinsic
def prefetch(typing: Any, X: Any, position: Any) -> Any:
    """Start fetching ``X.flat[position]`` into the cache. Any position is harmless."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.gep(context.make_array(X)(context, builder, values[0]).data, values[1:])
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *map(_INDEX, (0, 3, 1))])

    return types.void(X, types.intp), generate
