"""Maxout and layer norm, for layers whose products are looked up in a table."""

import math
from typing import NamedTuple

import numpy as np

from thes.llvm_ir import CACHE_LINE_SIZE, LANE_COUNT
from thes.syntax.matmul import ROW_BATCH_SIZE, ScaledRows, allocate_zeros, pad_array
from thes.syntax.simd import (
    compile_kernel,
    compile_subroutine,
    fill_vector,
    load_vector,
    prefetch_vector,
    reduce_sum,
    select_maximum,
    store_vector,
)
from thes.syntax.weights import Maxout

_PREFETCH_DISTANCE = 4  # output rows


class Activation(NamedTuple):
    """The part of a maxout layer that follows its matrix product."""

    bias: np.ndarray  # (piece, output)
    norm: np.ndarray  # (2, output): gains, then offsets
    # Scratch space for a batch.
    maxima: np.ndarray  # (row, output)
    moments: np.ndarray  # (row, 2): the mean of `maxima`, and 1 / standard deviation


def create_activation(layer: Maxout, row_count: int = ROW_BATCH_SIZE) -> Activation:
    bias, norm = (pad_array(values, *values.shape) for values in (layer.bias, layer.norm))
    maxima = allocate_zeros(row_count, bias.shape[1])
    return Activation(bias, norm, maxima, allocate_zeros(row_count, 2))


@compile_subroutine
def compute_moments(activation: Activation, row_count: int) -> None:
    """Fill `activation.moments`. A separate pass lets the rows' long latencies overlap."""
    _, _, maxima, moments = activation
    inverse_width = np.float32(1 / maxima.shape[1])
    for row in range(row_count):
        sums = squares = fill_vector(0.0)
        for column in range(0, maxima.shape[1], LANE_COUNT):
            values = load_vector(maxima, row, column)
            sums = sums + values
            squares = squares + values * values
        moments[row, 0] = reduce_sum(sums) * inverse_width
        moments[row, 1] = reduce_sum(squares) * inverse_width
    for row in range(row_count):
        variance = abs(moments[row, 1] - moments[row, 0] * moments[row, 0])
        moments[row, 1] = np.float32(1) / math.sqrt(variance + np.float32(1e-8))


@compile_subroutine
def add_normalized_row(
    activation: Activation,
    row: int,
    residuals: np.ndarray,
    residual_row: int,
    output: np.ndarray,
    output_row: int,
) -> None:
    """Write the layer norm of `maxima[row]`, plus `residuals[residual_row]`, to `output`."""
    _, norm, maxima, moments = activation
    mean, factor = moments[row, 0], moments[row, 1]
    for column in range(0, maxima.shape[1], LANE_COUNT):
        values = (load_vector(maxima, row, column) - mean) * factor * load_vector(norm, 0, column)
        residual = load_vector(residuals, residual_row, column) + load_vector(norm, 1, column)
        store_vector(output, output_row, column, values + residual)


@compile_subroutine
def _compute_maxima(
    products: ScaledRows, keys: np.ndarray, activation: Activation, row: int
) -> None:
    """Write the maxout of the sum of `products[keys]` to `maxima[row]`, two vectors at a time."""
    rows, scales = products
    bias, _, maxima, _ = activation
    piece_count, width = bias.shape
    for column in range(0, width, 2 * LANE_COUNT):
        first = second = fill_vector(-np.inf)
        for piece in range(piece_count):
            first_sum = load_vector(bias, piece, column)
            second_sum = load_vector(bias, piece, column + LANE_COUNT)
            offset = piece * width + column
            for index in range(len(keys)):
                key = np.uint64(keys[index])
                first_sum = first_sum + load_vector(rows, key, offset) * scales[key]
                second_sum = second_sum + load_vector(rows, key, offset + LANE_COUNT) * scales[key]
            first, second = select_maximum(first, first_sum), select_maximum(second, second_sum)
        store_vector(maxima, row, column, first)
        store_vector(maxima, row, column + LANE_COUNT, second)


@compile_kernel
def apply_maxout(
    products: ScaledRows,
    keys: np.ndarray,
    activation: Activation,
    residuals: np.ndarray,
    residual_rows: np.ndarray,
    output: np.ndarray,
) -> None:
    """Write the layer-normalized maxout of the sum of `products[keys[i]]` to each `output[i]`.

    `residuals[residual_rows[i]]` is added to it. `products` is (row, piece * output), `keys` is
    int64 (row, key), and `residuals` and `output` are float32.
    """
    bias, _, maxima, _ = activation
    width = bias.shape[1]
    for start in range(0, len(keys), len(maxima)):
        row_count = min(len(maxima), len(keys) - start)
        for row in range(row_count):
            for column in range(0, width, LANE_COUNT):
                prefetch_vector(residuals, residual_rows[start + row], column)
                prefetch_vector(output, start + row, column)
            for key in keys[min(start + row + _PREFETCH_DISTANCE, len(keys) - 1)]:
                prefetch_vector(products.scales, 0, key)
                for column in range(0, bias.size, CACHE_LINE_SIZE // products.rows.itemsize):
                    prefetch_vector(products.rows, key, column)
            _compute_maxima(products, keys[start + row], activation, row)
        compute_moments(activation, row_count)
        for row in range(row_count):
            add_normalized_row(
                activation, row, residuals, residual_rows[start + row], output, start + row
            )
