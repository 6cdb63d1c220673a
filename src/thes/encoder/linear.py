"""Linear layers with int8 weights and activations, and exact int32 accumulation.

Each row of activations or weights has its own scale, so an output row depends on its input row
alone. Before rounding, both are multiplied by a block-diagonal Hadamard matrix. That preserves dot
products and spreads outlier dimensions over a block, with no calibration data.

Without VNNI, x86 is faster with int16 sums. Each run of 32 inputs has two: one over the inputs
whose index modulo 4 is 0 or 1, and one over the rest. A row's scale limits the norm of each such
half, so by the Cauchy-Schwarz inequality both sums fit, and every CPU gives the same result.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from thes.llvm_ir import (
    FLOAT_VECTOR,
    INT8,
    INT16,
    INT32,
    INT64,
    IS_X86,
    LANE_COUNT,
    allocate_aligned,
    allocate_variable,
    broadcast_scalar,
    call_intrinsic,
    compile_kernel,
    emit_maximum,
    emit_prefetch,
    get_cpu_features,
    intrinsic,
    iterate_range,
    reduce_lanes,
    select_lanes,
    unpack_arguments,
)

BLOCK_SIZE = 64  # divides every input size and output size
MAX_HADAMARD_ORDER = 256  # the order is the largest power of two that divides the input size
PANEL_WIDTH = 16  # outputs whose weights are interleaved
STEP_SIZE = 4  # inputs in one 32-bit lane
RUN_SIZE = 32  # inputs that are summed in int16
# Of half a run. Rounding adds at most 2 to each, and 195 * 168 < 2 ** 15.
MAX_INPUT_NORM, MAX_WEIGHT_NORM = 193, 166
_ROUNDING_CONSTANT = 1.5 * 2**23  # adding it leaves the nearest integer in the low mantissa bits


def _select_instruction_set() -> str:
    features = get_cpu_features()
    supported = (name for name in ("avx512vnni", "avxvnni", "avx2") if f"+{name}" in features)
    return next(supported, "generic") if IS_X86 else "generic"


INSTRUCTION_SET = _select_instruction_set()
# A tile has as many accumulators as fit in the vector registers.
_TILE_HEIGHT, _TILE_WIDTH, _ACCUMULATOR_LANES = {
    "avx512vnni": (6, 64, 16),
    "avxvnni": (6, 16, 8),
    "avx2": (6, 16, 8),
    "generic": (2, 16, 4),
}[INSTRUCTION_SET]
_ZERO_POINT = 128  # x86 instructions take unsigned activations


class QuantizedMatrix(NamedTuple):
    """Rotated and rounded weights. The layout is the same on every CPU."""

    values: NDArray[np.int8]  # (output_size / PANEL_WIDTH, step_count, PANEL_WIDTH, STEP_SIZE)
    scales: NDArray[np.float32]  # (output_size,)
    sums: NDArray[np.int32]  # (output_size,), the sum of each output's values
    half_sums: NDArray[np.int16]  # (output_size / PANEL_WIDTH, run_count, PANEL_WIDTH, 2)
    bias: NDArray[np.float32]  # (output_size,)


def _emit_hadamard_transform(builder: Any, vectors: list[Any]) -> list[Any]:
    """Emit the unnormalized Walsh-Hadamard transform of the concatenated `vectors`."""
    lanes = range(LANE_COUNT)
    for bit in range(LANE_COUNT.bit_length() - 1):
        signs = FLOAT_VECTOR([-1.0 if lane >> bit & 1 else 1.0 for lane in lanes])
        partners = [lane ^ 1 << bit for lane in lanes]
        vectors = [
            builder.fadd(builder.fmul(vector, signs), select_lanes(builder, vector, partners))
            for vector in vectors
        ]
    for _ in range(len(vectors).bit_length() - 1):
        pairs = list(zip(vectors[::2], vectors[1::2], strict=True))
        vectors = [combine(*pair) for combine in (builder.fadd, builder.fsub) for pair in pairs]
    return vectors


@intrinsic
def _rotate_blocks(_: Any, source: Any, row: Any, rotated: Any) -> Any:
    """Set `rotated[0]` to the transform of each block of `source[row]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, row, rotated = unpack_arguments(context, builder, signature, arguments)
        offsets = range(0, BLOCK_SIZE, LANE_COUNT)
        with iterate_range(builder, source.row_size, BLOCK_SIZE) as (column, _):
            block = [source.load(FLOAT_VECTOR, row, column, offset) for offset in offsets]
            for offset, vector in zip(
                offsets, _emit_hadamard_transform(builder, block), strict=True
            ):
                rotated.store(vector, INT64(0), column, offset)

    return types.void(source, types.intp, rotated), emit


@intrinsic
def _find_maxima(_: Any, rotated: Any) -> Any:
    """Return the highest magnitude, magnitude of a pair's sum, and squared norm of half a run."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (rotated,) = unpack_arguments(context, builder, signature, arguments)
        maxima = [allocate_variable(builder, FLOAT_VECTOR(None)) for _ in range(3)]

        def add_partner_lanes(vector: Any, bit_mask: int) -> Any:
            partners = [lane ^ bit_mask for lane in range(LANE_COUNT)]
            return builder.fadd(vector, select_lanes(builder, vector, partners))

        def update_maximum(variable: Any, vector: Any) -> None:
            magnitudes = call_intrinsic(builder, "llvm.fabs.v16f32", FLOAT_VECTOR, vector)
            builder.store(emit_maximum(builder, magnitudes, builder.load(variable)), variable)

        offsets = range(0, RUN_SIZE, LANE_COUNT)
        with iterate_range(builder, rotated.row_size, RUN_SIZE) as (column, _):
            run = [rotated.load(FLOAT_VECTOR, INT64(0), column, offset) for offset in offsets]
            for vector in run:
                update_maximum(maxima[0], vector)
                update_maximum(maxima[1], add_partner_lanes(vector, 1))
            squares = reduce(builder.fadd, [builder.fmul(vector, vector) for vector in run])
            update_maximum(maxima[2], reduce(add_partner_lanes, (8, 4, 1), squares))
        results = [
            reduce_lanes(builder, builder.load(variable), partial(emit_maximum, builder))
            for variable in maxima
        ]
        return context.make_tuple(builder, signature.return_type, results)

    return types.UniTuple(types.float32, 3)(rotated), emit  # type: ignore[no-untyped-call]


@intrinsic
def _round_row(_: Any, rotated: Any, factor: Any, values: Any, row: Any) -> Any:
    """Set `values[row]` to `rotated[0] * factor`, rounded and offset by _ZERO_POINT."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rotated, factor, values, row = unpack_arguments(context, builder, signature, arguments)
        factors = broadcast_scalar(builder, factor)
        rounding = FLOAT_VECTOR([_ROUNDING_CONSTANT + _ZERO_POINT] * LANE_COUNT)
        with iterate_range(builder, rotated.row_size, LANE_COUNT) as (column, _):
            scaled = builder.fmul(rotated.load(FLOAT_VECTOR, INT64(0), column), factors)
            rounded = builder.bitcast(
                builder.fadd(scaled, rounding), ir.VectorType(INT32, LANE_COUNT)
            )
            values.store(builder.trunc(rounded, ir.VectorType(INT8, LANE_COUNT)), row, column)

    return types.void(rotated, types.float32, values, types.intp), emit


def _emit_dot_products(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """Add to each lane of `sums` the dot product of the bytes in that lane of each.

    The lanes are int16 under AVX2, where they may wrap around, and otherwise int32.
    """
    lane_count = inputs.type.count
    if INSTRUCTION_SET.endswith("vnni"):
        name = f"llvm.x86.avx512.vpdpbusd.{32 * lane_count}"
        return call_intrinsic(builder, name, sums.type, sums, inputs, weights)
    byte_vector = ir.VectorType(INT8, 4 * lane_count)
    inputs, weights = builder.bitcast(inputs, byte_vector), builder.bitcast(weights, byte_vector)
    if INSTRUCTION_SET == "avx2":
        name = "llvm.x86.avx2.pmadd.ub.sw"
        return builder.add(sums, call_intrinsic(builder, name, sums.type, inputs, weights))

    def add_adjacent_lanes(vector: Any) -> Any:
        halves = (range(start, vector.type.count, 2) for start in (0, 1))
        return builder.add(*(select_lanes(builder, vector, lanes) for lanes in halves))

    product_vector = ir.VectorType(INT32, 4 * lane_count)
    products = builder.mul(
        builder.zext(inputs, product_vector), builder.sext(weights, product_vector)
    )
    return builder.add(sums, add_adjacent_lanes(add_adjacent_lanes(products)))


@intrinsic
def _multiply_tile(
    _: Any,
    inputs: Any,
    input_scales: Any,
    weights: Any,
    scales: Any,
    sums: Any,
    half_sums: Any,
    bias: Any,
    output: Any,
    first_row: Any,
    first_column: Any,
) -> Any:
    """Fill the tile of `output` that starts at `(first_row, first_column)`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, input_scales, weights, scales, sums, half_sums, bias, output, *origin = (
            unpack_arguments(context, builder, signature, arguments)
        )
        first_row, first_column = origin
        lane_count = _ACCUMULATOR_LANES
        integer_vector = ir.VectorType(INT32, lane_count)
        float_vector = ir.VectorType(FLOAT_VECTOR.element, lane_count)
        zero = INT64(0)
        rows = [builder.add(first_row, INT64(index)) for index in range(_TILE_HEIGHT)]
        offsets = range(0, _TILE_WIDTH, lane_count)
        first_panel = builder.udiv(first_column, INT64(PANEL_WIDTH))
        panel_count = _TILE_WIDTH // PANEL_WIDTH
        # Successive tiles take turns to prefetch the panels of the next column of tiles.
        turn = builder.urem(builder.udiv(first_row, INT64(_TILE_HEIGHT)), INT64(panel_count))
        next_panel = builder.add(first_panel, builder.add(turn, INT64(panel_count)))

        def allocate_accumulators(load_weight_sums: Callable[[int], Any]) -> dict[Any, Any]:
            """Start each with the value that cancels _ZERO_POINT."""
            accumulators: dict[Any, Any] = {}
            for offset in offsets:
                weight_sums = load_weight_sums(offset)
                factors = weight_sums.type([-_ZERO_POINT] * weight_sums.type.count)
                correction = builder.mul(weight_sums, factors)
                accumulators |= {
                    (row, offset): allocate_variable(builder, correction) for row in rows
                }
            return accumulators

        def emit_step(accumulators: dict[Any, Any], input_index: Any) -> None:
            step_start = builder.mul(input_index, INT64(PANEL_WIDTH))
            emit_prefetch(builder, weights.get_pointer(INT8, next_panel, step_start), cache_level=2)
            weight_vectors = {
                offset: weights.load(
                    integer_vector,
                    builder.add(first_panel, INT64(offset // PANEL_WIDTH)),
                    step_start,
                    offset % PANEL_WIDTH * STEP_SIZE,
                )
                for offset in offsets
            }
            for row in rows:
                step = broadcast_scalar(builder, inputs.load(INT32, row, input_index), lane_count)
                for offset, weight_vector in weight_vectors.items():
                    accumulator = accumulators[row, offset]
                    previous = builder.load(accumulator)
                    updated = _emit_dot_products(builder, previous, step, weight_vector)
                    builder.store(updated, accumulator)

        if INSTRUCTION_SET == "avx2":
            half_vector = ir.VectorType(INT16, 2 * lane_count)
            ones = half_vector([1] * half_vector.count)
            accumulators = allocate_accumulators(lambda offset: integer_vector(None))
            with iterate_range(builder, inputs.row_size, RUN_SIZE) as (run_start, run):
                first_sum = builder.mul(run, INT64(2 * PANEL_WIDTH))
                halves = allocate_accumulators(
                    lambda offset: half_sums.load(half_vector, first_panel, first_sum, 2 * offset)
                )
                with iterate_range(builder, INT64(RUN_SIZE), STEP_SIZE) as (index, _):
                    emit_step(halves, builder.add(run_start, index))
                for cell, accumulator in accumulators.items():
                    name = "llvm.x86.avx2.pmadd.wd"
                    total = call_intrinsic(
                        builder, name, integer_vector, builder.load(halves[cell]), ones
                    )
                    builder.store(builder.add(builder.load(accumulator), total), accumulator)
        else:
            accumulators = allocate_accumulators(
                partial(sums.load, integer_vector, zero, first_column)
            )
            with iterate_range(builder, inputs.row_size, STEP_SIZE) as (index, _):
                emit_step(accumulators, index)

        for row in rows:
            row_scale = input_scales.load(float_vector.element, zero, row)
            for offset in offsets:
                value = builder.sitofp(builder.load(accumulators[row, offset]), float_vector)
                value = builder.fmul(value, broadcast_scalar(builder, row_scale, lane_count))
                value = builder.fmul(value, scales.load(float_vector, zero, first_column, offset))
                value = builder.fadd(value, bias.load(float_vector, zero, first_column, offset))
                output.store(value, row, first_column, offset)

    array_types = inputs, input_scales, weights, scales, sums, half_sums, bias, output
    return types.void(*array_types, types.intp, types.intp), emit


@compile_kernel
def _quantize_rows(source: Any, is_weights: bool, rotated: Any, values: Any, scales: Any) -> None:
    """Fill the rows of `values` and `scales`. `rotated` is float32 (1, input size) scratch."""
    size = source.shape[1]
    order = min(size & -size, MAX_HADAMARD_ORDER)
    for row in range(source.shape[0]):
        _rotate_blocks(source, row, rotated)
        stride = BLOCK_SIZE
        while stride < order:
            for start in range(0, size, 2 * stride):
                first, second = rotated[0, start:], rotated[0, start + stride :]
                for i in range(stride):
                    first[i], second[i] = first[i] + second[i], first[i] - second[i]
            stride *= 2
        magnitude, pair_sum, squared_norm = _find_maxima(rotated)
        # The products of two weights saturate an int16 unless their rounded sum is at most 128.
        magnitude = max(magnitude, pair_sum) if is_weights else magnitude
        max_norm = MAX_WEIGHT_NORM if is_weights else MAX_INPUT_NORM
        scale = max(magnitude / 127, math.sqrt(squared_norm) / max_norm, 1e-20)
        _round_row(rotated, np.float32(1 / scale), values, row)
        scales[row] = scale / math.sqrt(order)


@compile_kernel
def _multiply_tiles(
    inputs: Any,
    input_scales: Any,
    weights: Any,
    scales: Any,
    sums: Any,
    half_sums: Any,
    bias: Any,
    output: Any,
) -> None:
    for column in range(0, output.shape[1], _TILE_WIDTH):
        for row in range(0, output.shape[0], _TILE_HEIGHT):
            _multiply_tile(
                inputs, input_scales, weights, scales, sums, half_sums, bias, output, row, column
            )


def _quantize(
    source: NDArray[np.float32], *, is_weights: bool
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return each row's bytes, offset by `_ZERO_POINT`, and its scale, padded to whole tiles."""
    row_count, column_count = source.shape
    padded_row_count = row_count + -row_count % _TILE_HEIGHT
    values = allocate_aligned((padded_row_count, column_count), np.uint8)
    scales = np.zeros(padded_row_count, np.float32)
    _quantize_rows(
        source, is_weights, allocate_aligned((1, column_count), np.float32), values, scales
    )
    return values, scales


def quantize_matrix(weights: NDArray[np.float32], bias: NDArray[np.float32]) -> QuantizedMatrix:
    """Quantize `weights` (output_size, input_size), with `bias` (output_size,)."""
    output_size, input_size = weights.shape
    if output_size % BLOCK_SIZE or input_size % BLOCK_SIZE or bias.shape != (output_size,):
        raise ValueError(
            f"weights of shape {weights.shape} with bias of shape {bias.shape}: "
            f"sizes must match and be multiples of {BLOCK_SIZE}"
        )
    offset_values, scales = _quantize(
        np.require(weights, np.float32, ["C", "A", "W"]), is_weights=True
    )
    values = (offset_values[:output_size] - np.uint8(_ZERO_POINT)).view(np.int8)
    steps = values.view(np.int32).reshape(-1, PANEL_WIDTH, input_size // STEP_SIZE)
    runs = values.reshape(-1, PANEL_WIDTH, input_size // RUN_SIZE, RUN_SIZE // STEP_SIZE, 2, 2)
    return QuantizedMatrix(
        steps.swapaxes(1, 2).copy()[..., np.newaxis].view(np.int8),
        scales[:output_size],
        values.sum(axis=1, dtype=np.int32),
        runs.sum(axis=(3, 5), dtype=np.int16).swapaxes(1, 2).copy(),
        np.array(bias, np.float32),
    )


def apply_linear(inputs: NDArray[np.float32], matrix: QuantizedMatrix) -> NDArray[np.float32]:
    """Return `inputs @ weights.T + bias`, for C-contiguous `inputs` (row_count, input_size)."""
    input_size = matrix.values.shape[1] * STEP_SIZE
    if inputs.shape[1] != input_size:
        raise ValueError(f"inputs have {inputs.shape[1]} columns, expected {input_size}")
    values, scales = _quantize(inputs, is_weights=False)
    output = allocate_aligned((len(values), len(matrix.bias)), np.float32)
    _multiply_tiles(values, scales, *matrix, output)
    return output[: len(inputs)]
