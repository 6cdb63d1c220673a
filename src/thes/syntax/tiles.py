"""The inner loop of the parser's matrix products, emitted as LLVM IR for the target CPU.

A tile is TILE_ROWS rows by a panel of PANEL_WIDTH columns, accumulated in registers. Each step
multiplies 32 bits of each row (one float32, two int16 or four int8 values) by the weights of every
column. Integer sums are exact, so they are equal on every instruction set.
"""

from typing import Any

from llvmlite import ir
from numba import types

from thes.llvm_ir import (
    INT8,
    INT16,
    INT32,
    INT64,
    IS_X86,
    allocate_variable,
    broadcast_scalar,
    call_intrinsic,
    get_cpu_features,
    intrinsic,
    iterate_range,
    unpack_arguments,
)

PANEL_WIDTH = 32
_CPU_FEATURES = get_cpu_features()
_HAS_AVX512 = "+avx512bw" in _CPU_FEATURES
HAS_VNNI = ("+avx512vnni" if _HAS_AVX512 else "+avxvnni") in _CPU_FEATURES
# A tile has as many accumulators as fit in the vector registers.
TILE_ROWS = 8 if _HAS_AVX512 else 2

if _HAS_AVX512:
    _LANE_COUNT, _PMADDWD, _PMADDUBSW = 16, "avx512.pmaddw.d.512", "avx512.pmaddubs.w.512"
elif "+avx2" in _CPU_FEATURES:
    _LANE_COUNT, _PMADDWD, _PMADDUBSW = 8, "avx2.pmadd.wd", "avx2.pmadd.ub.sw"
else:
    _LANE_COUNT, _PMADDWD, _PMADDUBSW = 4, "sse2.pmadd.wd", ""
_FLOAT32_VECTOR = ir.VectorType(ir.FloatType(), _LANE_COUNT)
_INT32_VECTOR = ir.VectorType(INT32, _LANE_COUNT)
_INT16_VECTOR = ir.VectorType(INT16, 2 * _LANE_COUNT)
_INT8_VECTOR = ir.VectorType(INT8, 4 * _LANE_COUNT)


def _emit_pair_products(builder: Any, inputs: Any, weights: Any, is_int8: bool) -> Any:
    """Emit sums of adjacent products: uint8 by int8 into int16, or int16 by int16 into int32."""
    operand_type, result_type, instruction = (
        (_INT8_VECTOR, _INT16_VECTOR, _PMADDUBSW)
        if is_int8
        else (_INT16_VECTOR, _INT32_VECTOR, _PMADDWD)
    )
    if IS_X86 and instruction:
        operands = (builder.bitcast(vector, operand_type) for vector in (inputs, weights))
        return call_intrinsic(builder, f"llvm.x86.{instruction}", result_type, *operands)
    shift = result_type([operand_type.element.width] * result_type.count)

    def split_halves(vector: Any, shift_right: Any) -> tuple[Any, Any]:
        vector = builder.bitcast(vector, result_type)
        return shift_right(builder.shl(vector, shift), shift), shift_right(vector, shift)

    input_halves = split_halves(inputs, builder.lshr if is_int8 else builder.ashr)
    weight_halves = split_halves(weights, builder.ashr)
    return builder.add(*map(builder.mul, input_halves, weight_halves, strict=True))


def _emit_multiply_add(builder: Any, sums: Any, inputs: Any, weights: Any, is_int8: bool) -> Any:
    if sums.type == _FLOAT32_VECTOR:
        if IS_X86 and "+fma" not in _CPU_FEATURES:
            return builder.fadd(sums, builder.fmul(inputs, weights))
        name = f"llvm.fma.v{_LANE_COUNT}f32"
        return call_intrinsic(builder, name, sums.type, inputs, weights, sums)
    if HAS_VNNI:
        name = f"llvm.x86.avx512.{'vpdpbusd' if is_int8 else 'vpdpwssd'}.{32 * _LANE_COUNT}"
        return call_intrinsic(builder, name, sums.type, sums, inputs, weights)
    return builder.add(sums, _emit_pair_products(builder, inputs, weights, is_int8))


def _convert_to_float(builder: Any, sums: Any) -> Any:
    if sums.type == _INT16_VECTOR:
        ones = _INT16_VECTOR([1] * _INT16_VECTOR.count)
        sums = _emit_pair_products(builder, sums, ones, is_int8=False)
    return builder.sitofp(sums, _FLOAT32_VECTOR) if sums.type == _INT32_VECTOR else sums


@intrinsic
def multiply_tile(
    _: Any,
    scaled: Any,
    scales: Any,
    weights: Any,
    initial_sums: Any,
    column_scales: Any,
    output: Any,
    rows: Any,
    output_rows: Any,
    start: Any,
    panel: Any,
    output_column: Any,
) -> Any:
    """Multiply TILE_ROWS rows of `scaled` by `weights[panel]`, `scales` and `column_scales`.

    `rows[start:]` are their indices. Their products are written to `output_rows[start:]` of
    `output` (float32), from `output_column`. The first five arrays are the fields of
    `matmul.ScaledRows` and `matmul.PackedMatrix`.
    """
    step_size = 32 // weights.dtype.bitwidth
    is_int8 = weights.dtype == types.int8
    operand_type = _FLOAT32_VECTOR if weights.dtype == types.float32 else _INT32_VECTOR
    sum_type = _INT16_VECTOR if is_int8 and not HAS_VNNI else operand_type
    offsets = range(0, PANEL_WIDTH, _LANE_COUNT)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        scaled, scales, weights, initial_sums, column_scales, output, *indices = unpack_arguments(
            context, builder, signature, arguments
        )
        row_indices, output_rows, start, panel, output_column = indices
        zero, panel_width = INT64(0), INT64(PANEL_WIDTH)
        first_column = builder.mul(panel, panel_width)
        rows = [row_indices.load(INT64, zero, start, index) for index in range(TILE_ROWS)]
        sums = {}
        for offset in offsets:
            initial_sum = initial_sums.load(sum_type, zero, first_column, offset)
            for row in rows:
                sums[row, offset] = allocate_variable(builder, initial_sum)
        with iterate_range(builder, scaled.row_size, step_size) as (input_index, _):
            step_start = builder.mul(input_index, panel_width)
            factors = [
                weights.load(operand_type, panel, step_start, offset * step_size)
                for offset in offsets
            ]
            for row in rows:
                step = scaled.load(operand_type.element, row, input_index)
                inputs = broadcast_scalar(builder, step, _LANE_COUNT)
                for offset, factor in zip(offsets, factors, strict=True):
                    previous = builder.load(sums[row, offset])
                    updated = _emit_multiply_add(builder, previous, inputs, factor, is_int8)
                    builder.store(updated, sums[row, offset])

        column_factors = [
            column_scales.load(_FLOAT32_VECTOR, zero, first_column, offset) for offset in offsets
        ]
        for index, row in enumerate(rows):
            row_scale = scales.load(_FLOAT32_VECTOR.element, zero, row)
            row_factor = broadcast_scalar(builder, row_scale, _LANE_COUNT)
            target_row = output_rows.load(INT64, zero, start, index)
            for offset, column_factor in zip(offsets, column_factors, strict=True):
                value = _convert_to_float(builder, builder.load(sums[row, offset]))
                value = builder.fmul(builder.fmul(value, row_factor), column_factor)
                output.store(value, target_row, output_column, offset)

    array_types = scaled, scales, weights, initial_sums, column_scales, output, rows, output_rows
    return types.void(*array_types, *[types.intp] * 3), emit
