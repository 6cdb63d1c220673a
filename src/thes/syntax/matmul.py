"""Matrix products in float32, int16 or int8, in which an output row depends only on its input row.

Rows and weight columns are scaled by L2 norms, so the Cauchy-Schwarz inequality bounds every sum.

In int16, a row has the norm ROW_NORM and a column at most twice that, so sums fit in int32.

In int8, a CPU without VNNI accumulates two int16 sums per column: one over the inputs whose index
modulo 4 is 0 or 1, and one over the rest. Each of the four residue classes of a row has a norm of
at most INT8_ROW_NORM, and the weights are scaled so that both sums fit in int16. Intermediate sums
may wrap around. That takes half the instructions of int16, and gives the same result as VNNI.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from thes.llvm_ir import LANE_COUNT, allocate_aligned
from thes.syntax.simd import (
    ZERO_POINT,
    compile_kernel,
    compile_subroutine,
    fill_vector,
    find_first_lane,
    load_vector,
    reduce_max,
    reduce_residue_classes,
    reduce_sum,
    select_maximum,
    store_vector,
)
from thes.syntax.tiles import HAS_VNNI, PANEL_WIDTH, TILE_ROWS, multiply_tile

ROW_NORM = 32_700.0
INT8_ROW_NORM = 127.0
ROW_BATCH_SIZE = 16
# A literal argument would make numba compile another specialization of a subroutine.
ZERO: Any = np.intp(0)
CONSECUTIVE_ROWS = np.arange(4 * ROW_BATCH_SIZE)


class PackedMatrix(NamedTuple):
    """Weights in the order in which tiles read them."""

    weights: np.ndarray  # (panel, step, column, input within the step)
    initial_sums: np.ndarray  # (column,), 32 bits that cancel the ZERO_POINT of int8 inputs
    column_scales: np.ndarray  # (column,), the value of a stored weight of 1


class ScaledRows(NamedTuple):
    """Scaled input rows."""

    rows: np.ndarray
    scales: np.ndarray  # (row,), the value of a stored input of 1

    def slice_rows(self, start: int, stop: int | None = None) -> ScaledRows:
        return ScaledRows(self.rows[start:stop], self.scales[start:stop])


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def allocate_zeros(*shape: int, dtype: DTypeLike = np.float32) -> np.ndarray:
    """Return zeros that start on a cache line, so that no vector spans two lines."""
    array = allocate_aligned(shape, dtype)
    array.fill(0)
    return array


def pad_array(values: np.ndarray, *shape: int, fill_value: float = 0.0) -> np.ndarray:
    """Return an aligned float32 copy of `values`, padded to `shape` with `fill_value`."""
    copy = allocate_aligned(shape, np.float32)
    copy[:] = fill_value
    copy[tuple(map(slice, values.shape))] = values
    return copy


def _compute_column_scales(weights: np.ndarray, precision: str) -> np.ndarray:
    if precision != "int8":
        norms = np.sqrt((weights * weights).sum(axis=1))
        return np.asarray(np.maximum(norms / 2, np.abs(weights).max(axis=1)) / ROW_NORM)
    pairs = np.abs(weights).reshape(len(weights), -1, 2, 2)  # (output, step, int16 sum, input)
    rounding_norm = math.sqrt(2 * pairs.shape[1]) / 2  # of an error of 1/2 in each term of a sum
    max_norm = np.iinfo(np.int16).max / (math.sqrt(2) * INT8_ROW_NORM + rounding_norm)
    norms = np.sqrt((pairs * pairs).sum(axis=(1, 3)).max(axis=1))
    # pmaddubsw saturates unless the magnitudes of a rounded pair of weights sum to at most 128.
    pair_scales = pairs.sum(axis=3).max(axis=(1, 2)) / 127
    return np.asarray(np.maximum(norms / (max_norm - rounding_norm), pair_scales))


def pack_weights(weights: np.ndarray, precision: str) -> PackedMatrix:
    """Pack `weights` (output, input), padded with zeros to whole panels and vectors."""
    output_size = round_up(len(weights), PANEL_WIDTH)
    input_size = round_up(weights.shape[1], LANE_COUNT)
    values = pad_array(weights, output_size, input_size).astype(np.float64)
    column_scales = _compute_column_scales(values, precision) + 1e-20
    values /= column_scales[:, None]
    values = values if precision == "float32" else np.rint(values)
    step_size = 4 // np.dtype(precision).itemsize
    steps = values.reshape(-1, PANEL_WIDTH, input_size // step_size, step_size).swapaxes(1, 2)
    packed = allocate_aligned(steps.shape, precision)
    packed[:] = steps
    initial_sums = allocate_zeros(output_size, dtype=np.int32)
    if precision == "int8":
        sums = -ZERO_POINT * values.reshape(output_size, -1, 2, 2).sum(axis=(1, 3)).astype(int)
        initial_sums[:] = (
            sums.sum(axis=1) if HAS_VNNI else sums.astype(np.int16).view(np.int32).ravel()
        )
    return PackedMatrix(packed, initial_sums, pad_array(column_scales, output_size))


def raise_precision(precision: str) -> str:
    """Return the precision for products that are too small for int8 to save much time."""
    return "int16" if precision == "int8" else precision


def allocate_scaled_rows(row_count: int, width: int, precision: DTypeLike) -> ScaledRows:
    return ScaledRows(allocate_zeros(row_count, width, dtype=precision), allocate_zeros(row_count))


def allocate_inputs(matrix: PackedMatrix, row_count: int = ROW_BATCH_SIZE) -> ScaledRows:
    _, step_count, _, step_size = matrix.weights.shape
    return allocate_scaled_rows(row_count, step_count * step_size, matrix.weights.dtype)


@compile_subroutine
def scale_rows(
    source: np.ndarray, row_indices: np.ndarray, row_count: int, scaled: ScaledRows, scaled_row: int
) -> None:
    """Scale the float32 `source[row_indices[:row_count]]` into `scaled[scaled_row:]`."""
    rows, scales = scaled
    for row in range(row_count):
        squares, source_row = fill_vector(0.0), row_indices[row]
        for column in range(0, rows.shape[1], LANE_COUNT):
            values = load_vector(source, source_row, column)
            squares = squares + values * values
        if rows.itemsize == 1:
            scale = math.sqrt(reduce_residue_classes(squares)) * np.float32(1 / INT8_ROW_NORM)
        else:
            scale = math.sqrt(reduce_sum(squares)) * np.float32(1 / ROW_NORM)
        scales[scaled_row + row] = scale + np.float32(1e-20)
    for row in range(row_count):
        factor, source_row = np.float32(1) / scales[scaled_row + row], row_indices[row]
        for column in range(0, rows.shape[1], LANE_COUNT):
            values = load_vector(source, source_row, column) * factor
            store_vector(rows, scaled_row + row, column, values)


@compile_subroutine
def multiply_rows(
    scaled: ScaledRows,
    row_indices: np.ndarray,
    row_count: int,
    matrix: PackedMatrix,
    panel: int,
    output: np.ndarray,
    output_rows: np.ndarray,
) -> None:
    """Multiply `scaled[row_indices]` by `matrix` from `panel`, into `output[output_rows]`.

    All columns of `output` (float32) are written. Both index arrays are int64, and are read up to
    `row_count` rounded up to TILE_ROWS.
    """
    rows, scales = scaled
    weights, initial_sums, column_scales = matrix
    for column in range(0, output.shape[1], PANEL_WIDTH):
        for start in range(0, row_count, TILE_ROWS):
            multiply_tile(
                rows,
                scales,
                weights,
                initial_sums,
                column_scales,
                output,
                row_indices,
                output_rows,
                start,
                panel,
                column,
            )
        panel += 1


@compile_subroutine
def find_argmax(
    scores: np.ndarray, row: int, biases: np.ndarray, bias_row: int, start: int, stop: int
) -> int:
    """Add `biases[bias_row]` to `scores[row]` in `start:stop`, and return that range's argmax."""
    maxima = fill_vector(-np.inf)
    for column in range(start, stop, LANE_COUNT):
        values = load_vector(scores, row, column) + load_vector(biases, bias_row, column)
        store_vector(scores, row, column, values)
        maxima = select_maximum(maxima, values)
    maximum = reduce_max(maxima)
    argmax = 0
    for column in range(stop - LANE_COUNT, start - LANE_COUNT, -LANE_COUNT):
        lane = find_first_lane(load_vector(scores, row, column), maximum)
        argmax = column - start + lane if lane < LANE_COUNT else argmax
    return argmax


@compile_kernel
def _multiply_batches(
    source: np.ndarray,
    matrix: PackedMatrix,
    scaled: ScaledRows,
    products: np.ndarray,
    parts: np.ndarray,
    output: ScaledRows,
) -> None:
    """`scaled` and `products` are scratch space. `parts` is `products` in rows like `output`'s."""
    part_count = len(parts) // len(products)
    for start in range(0, len(source), ROW_BATCH_SIZE):
        row_count = min(ROW_BATCH_SIZE, len(source) - start)
        scale_rows(source[start:], CONSECUTIVE_ROWS, row_count, scaled, ZERO)
        multiply_rows(scaled, CONSECUTIVE_ROWS, row_count, matrix, ZERO, products, CONSECUTIVE_ROWS)
        scale_rows(parts, CONSECUTIVE_ROWS, row_count * part_count, output, start * part_count)


def apply_linear(source: np.ndarray, matrix: PackedMatrix, output: ScaledRows) -> None:
    """Write `source @ weights.T` to `output`. `source` is float32 (row, padded input size).

    A product may be up to four times as wide as `output`, and then fills consecutive rows.
    """
    products = allocate_aligned((ROW_BATCH_SIZE, len(matrix.column_scales)), np.float32)
    parts = products.reshape(-1, output.rows.shape[1])
    _multiply_batches(source, matrix, allocate_inputs(matrix), products, parts, output)
