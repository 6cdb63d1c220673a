"""The float32 operations of a transformer layer.

Arrays are C-contiguous, with one row per token. The texts of a batch are concatenated without
padding: text `i` has rows `offsets[i]:offsets[i + 1]`.

No encoder kernel uses fused multiply-add, reassociation or the C math library. Each operation
rounds once, in a fixed order, so results are bit-identical on every CPU.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import register_jitable
from numpy.typing import NDArray

from thes.llvm_ir import (
    FLOAT_VECTOR,
    INT64,
    LANE_COUNT,
    allocate_variable,
    broadcast_scalar,
    compile_kernel,
    intrinsic,
    iterate_range,
    reduce_lanes,
    unpack_arguments,
)

type FloatArray = NDArray[np.float32]


@intrinsic
def _compute_dot_product(
    _: Any, array: Any, row: Any, column: Any, other_row: Any, other_column: Any, length: Any
) -> Any:
    """Multiply two slices of `array`. `length` is a multiple of `LANE_COUNT`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, row, column, other_row, other_column, length = unpack_arguments(
            context, builder, signature, arguments
        )
        sums = allocate_variable(builder, FLOAT_VECTOR(None))
        with iterate_range(builder, length, LANE_COUNT) as (index, _):
            first = array.load(FLOAT_VECTOR, row, builder.add(column, index))
            second = array.load(FLOAT_VECTOR, other_row, builder.add(other_column, index))
            builder.store(builder.fadd(builder.load(sums), builder.fmul(first, second)), sums)
        return reduce_lanes(builder, builder.load(sums), builder.fadd)

    return types.float32(array, *[types.intp] * 5), emit


@intrinsic
def _compute_row_sum(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, row = unpack_arguments(context, builder, signature, arguments)
        sums = allocate_variable(builder, FLOAT_VECTOR(None))
        with iterate_range(builder, array.row_size, LANE_COUNT) as (column, _):
            values = array.load(FLOAT_VECTOR, row, column)
            builder.store(builder.fadd(builder.load(sums), values), sums)
        return reduce_lanes(builder, builder.load(sums), builder.fadd)

    return types.float32(array, types.intp), emit


@intrinsic
def _add_scaled_slice(
    _: Any, output: Any, row: Any, column: Any, source: Any, source_index: Any, weight: Any
) -> Any:
    """Add `weight * source.flat[source_index:]` to `LANE_COUNT` elements of `output[row]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        output, row, column, source, source_index, weight = unpack_arguments(
            context, builder, signature, arguments
        )
        values = source.load(FLOAT_VECTOR, INT64(0), source_index)
        scaled = builder.fmul(values, broadcast_scalar(builder, weight))
        output.store(builder.fadd(output.load(FLOAT_VECTOR, row, column), scaled), row, column)

    return types.void(output, types.intp, types.intp, source, types.intp, types.float32), emit


@register_jitable(error_model="numpy")
def _compute_decay(value: Any) -> Any:
    """Return exp(-value) for `value >= 0`, as a Taylor polynomial raised to the power -64."""
    x = min(np.float64(value), 40.0) * (1 / 64)
    power = 1.0 + x * (1.0 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120)))))
    power *= power
    power *= power
    power *= power
    power *= power
    power *= power
    return np.float32(1.0 / (power * power))


@compile_kernel
def add_and_normalize(
    states: FloatArray, update: FloatArray, gain: FloatArray, bias: FloatArray, epsilon: float
) -> None:
    """Set `states` (token_count, size) to the layer normalization of `states + update`."""
    size = states.shape[1]
    for row in range(states.shape[0]):
        for column in range(size):
            states[row, column] += update[row, column]
        mean = _compute_row_sum(states, row) / np.float32(size)
        for column in range(size):
            states[row, column] -= mean
        variance = _compute_dot_product(states, row, 0, row, 0, size) / size
        factor = np.float32(1.0 / np.sqrt(variance + epsilon))
        for column in range(size):
            states[row, column] = states[row, column] * factor * gain[column] + bias[column]


@compile_kernel
def apply_gelu(values: FloatArray) -> None:
    """Apply GELU in place to `values` (count,), with erf from Abramowitz and Stegun, 7.1.28."""
    for index in range(values.shape[0]):
        half = values[index] * np.float32(0.5)
        x = abs(half) * np.float32(2**0.5)
        power = np.float32(0.0002765672) + x * np.float32(0.0000430638)
        power = np.float32(0.0092705272) + x * (np.float32(0.0001520143) + x * power)
        power = np.float32(0.0705230784) + x * (np.float32(0.0422820123) + x * power)
        power = np.float32(1) + x * power
        power *= power
        power *= power
        power *= power
        values[index] = half + abs(half) - abs(half) / (power * power)


@compile_kernel
def apply_tanh(values: FloatArray) -> None:
    """Apply tanh in place to `values` (count,)."""
    for index in range(values.shape[0]):
        decay = _compute_decay(2 * abs(values[index]))
        values[index] = np.copysign((1 - decay) / (1 + decay), values[index])


@compile_kernel
def compute_attention(
    projections: FloatArray,
    offsets: NDArray[np.int64],
    position_bias: FloatArray,
    scores: FloatArray,
    output: FloatArray,
) -> None:
    """Compute multi-head self-attention within each text.

    Args:
        projections: (token_count, 3 * size): queries, keys and values.
        offsets: (text_count + 1,), ascending.
        position_bias: (2 * max_length + 1, head_count), by `max_length + key - query`.
        scores: (max_length * head_count,), scratch space.
        output: (token_count, size), zero on entry.
    """
    size = output.shape[1]
    max_length, head_count = position_bias.shape[0] // 2, position_bias.shape[1]
    head_size = size // head_count
    scale = np.float32(1 / np.sqrt(head_size))
    for text in range(offsets.shape[0] - 1):
        start = offsets[text]
        length = offsets[text + 1] - start
        for query in range(start, start + length):
            for head in range(head_count):
                column = head * head_size
                maximum = np.float32(-np.inf)
                for key in range(length):
                    score = scale * _compute_dot_product(
                        projections, query, column, start + key, size + column, head_size
                    )
                    score += position_bias[max_length + start + key - query, head]
                    scores[head * length + key] = score
                    maximum = max(maximum, score)
                for key in range(length):
                    scores[head * length + key] -= maximum
            for index in range(head_count * length):
                scores[index] = _compute_decay(-scores[index])
            for head in range(head_count):
                total = np.float32(0)
                for key in range(length):
                    total += scores[head * length + key]
                for key in range(length):
                    weight = scores[head * length + key] / total
                    value_start = (3 * (start + key) + 2) * size
                    for column in range(head * head_size, (head + 1) * head_size, LANE_COUNT):
                        _add_scaled_slice(
                            output, query, column, projections, value_start + column, weight
                        )
