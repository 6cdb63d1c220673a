"""A numba type for vectors of 16 floats, which LLVM maps to the CPU's SIMD registers.

Each operation rounds once and sums are evaluated in a fixed order, so the result for a row does not
depend on other rows. Arrays must be C-contiguous. Nothing here checks bounds.
"""

import operator
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from thes import llvm_ir
from thes.llvm_ir import (
    FLOAT_VECTOR,
    INT8,
    INT16,
    INT32,
    KERNEL_OPTIONS,
    LANE_COUNT,
    broadcast_scalar,
    call_intrinsic,
    emit_maximum,
    intrinsic,
    reduce_lanes,
    select_lanes,
    unpack_arguments,
)

ZERO_POINT = 128  # the byte that stores an int8 input of 0, since x86 multiplies uint8 by int8
_ROUNDING_CONSTANT = 1.5 * 2**23  # adding it leaves the nearest integer in the low mantissa bits

# Emits a binary operation, given an IR builder and two operands.
type _Emitter = Callable[[Any, Any, Any], Any]

# numba invalidates a cached kernel only when its own file changes, not when its callees do.
_CALLEE_MODULES = ("simd", "tiles", "matmul", "maxout")
_CALLEE_DIGEST = zlib.crc32(
    b"".join(Path(__file__).with_stem(name).read_bytes() for name in _CALLEE_MODULES)
)


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, under a cache name that changes with `_CALLEE_MODULES`."""
    function.__qualname__ += f"_{_CALLEE_DIGEST:08x}"
    return llvm_ir.compile_kernel(function)


def compile_subroutine[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that only kernels can call."""
    options: dict[str, Any] = {**KERNEL_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    subroutine: Callable[P, R] = njit(**options)(function)
    return subroutine


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("thes.vector")


VECTOR = VectorType()


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, FLOAT_VECTOR)  # type: ignore[no-untyped-call]


def _convert_to_vector(context: Any, builder: Any, value_type: Any, value: Any) -> Any:
    if value_type == VECTOR:
        return value
    return broadcast_scalar(builder, context.cast(builder, value, value_type, types.float32))


@intrinsic
def load_vector(_: Any, array: Any, row: Any, column: Any) -> Any:
    """Read the vector at `array[row, column]`. `array` is float32 or int16."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source, row, column = unpack_arguments(context, builder, signature, arguments)
        if array.dtype == types.float32:
            return source.load(FLOAT_VECTOR, row, column)
        integers = source.load(ir.VectorType(INT16, LANE_COUNT), row, column)
        return builder.sitofp(integers, FLOAT_VECTOR)

    return VECTOR(array, types.intp, types.intp), emit


@intrinsic
def store_vector(_: Any, array: Any, row: Any, column: Any, vector: Any) -> Any:
    """Write `vector` at `array[row, column]`, rounding it if `array` is int16 or int8."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, row, column, value = unpack_arguments(context, builder, signature, arguments)
        if array.dtype != types.float32:
            offset = _ROUNDING_CONSTANT + ZERO_POINT * (array.dtype == types.int8)
            value = builder.fadd(value, FLOAT_VECTOR([offset] * LANE_COUNT))
            value = builder.bitcast(value, ir.VectorType(INT32, LANE_COUNT))
            element_type = ir.IntType(array.dtype.bitwidth)
            value = builder.trunc(value, ir.VectorType(element_type, LANE_COUNT))
        target.store(value, row, column)

    return types.void(array, types.intp, types.intp, VECTOR), emit


@intrinsic
def prefetch_vector(_: Any, array: Any, row: Any, column: Any) -> Any:
    """Prefetch `array[row, column]` into the CPU caches. The indices may be out of bounds."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, row, column = unpack_arguments(context, builder, signature, arguments)
        pointer = source.get_pointer(INT8, row, column)
        flags = INT32(0), INT32(3), INT32(1)  # read access, locality 3, data cache
        call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, *flags)

    return types.void(array, types.intp, types.intp), emit


@intrinsic
def fill_vector(_: Any, scalar: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _convert_to_vector(context, builder, scalar, arguments[0])

    return VECTOR(scalar), emit


@intrinsic
def find_first_lane(_: Any, vector: Any, scalar: Any) -> Any:
    """Return the first lane of `vector` that equals `scalar`, or LANE_COUNT if none does."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_equal = builder.fcmp_ordered("==", arguments[0], broadcast_scalar(builder, arguments[1]))
        lane = builder.cttz(builder.bitcast(is_equal, ir.IntType(LANE_COUNT)), cgutils.false_bit)
        return builder.zext(lane, context.get_value_type(types.intp))

    return types.intp(VECTOR, types.float32), emit


@intrinsic
def reduce_residue_classes(_: Any, vector: Any) -> Any:
    """Sum the lanes whose indices are equal modulo 4, and return the largest of the four sums."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (sums,) = arguments
        while (half := sums.type.count // 2) >= 4:
            halves = (
                select_lanes(builder, sums, range(start, start + half)) for start in (0, half)
            )
            sums = builder.fadd(*halves)
        return reduce_lanes(builder, sums, partial(emit_maximum, builder))

    return types.float32(VECTOR), emit


def _define_lanewise(combine: _Emitter) -> Callable[..., Any]:
    @intrinsic
    def apply_lanewise(_: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operand = _convert_to_vector(context, builder, second, arguments[1])
            return combine(builder, arguments[0], operand)

        return VECTOR(first, second), emit

    return apply_lanewise


def _define_reduction(combine: _Emitter) -> Callable[..., Any]:
    @intrinsic
    def apply_reduction(_: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return reduce_lanes(builder, arguments[0], partial(combine, builder))

        return types.float32(VECTOR), emit

    return apply_reduction


def _overload_operator(function: Callable[[Any, Any], Any], combine: _Emitter) -> None:
    """Define the operator `function` for (vector, vector) and (vector, scalar) operands."""
    apply_lanewise = _define_lanewise(combine)

    @overload(function)
    def select_implementation(first, second):  # type: ignore[no-untyped-def]
        return (lambda first, second: apply_lanewise(first, second)) if first == VECTOR else None


_overload_operator(operator.add, ir.IRBuilder.fadd)
_overload_operator(operator.sub, ir.IRBuilder.fsub)
_overload_operator(operator.mul, ir.IRBuilder.fmul)
select_maximum = _define_lanewise(emit_maximum)
reduce_sum = _define_reduction(ir.IRBuilder.fadd)
reduce_max = _define_reduction(emit_maximum)
