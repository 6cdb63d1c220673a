"""spaCy's convolutional encoder: layers of window, maxout, layer norm and residual.

The first layer is linear in three word vectors, so each word's products are cached.

In the other layers, Winograd's F(4, 3) convolution computes four tokens with six matrix products
instead of twelve. It evaluates six consecutive rows as a polynomial at 0, ±NEAR, ±FAR and infinity,
multiplies pointwise, and interpolates. All vectors are float32 rows of C-contiguous arrays.
"""

import math
from typing import NamedTuple

import numpy as np

from thes.llvm_ir import LANE_COUNT
from thes.syntax.matmul import (
    CONSECUTIVE_ROWS,
    ZERO,
    PackedMatrix,
    ScaledRows,
    allocate_scaled_rows,
    allocate_zeros,
    apply_linear,
    multiply_rows,
    pack_weights,
    raise_precision,
    scale_rows,
)
from thes.syntax.maxout import (
    Activation,
    add_normalized_row,
    apply_maxout,
    compute_moments,
    create_activation,
)
from thes.syntax.simd import (
    compile_kernel,
    compile_subroutine,
    load_vector,
    prefetch_vector,
    select_maximum,
    store_vector,
)
from thes.syntax.tables import IntegerIdMap
from thes.syntax.tiles import PANEL_WIDTH, TILE_ROWS
from thes.syntax.weights import Maxout

WINDOW_SIZE = 3
_CACHED_WORD_COUNT = 16_384
# Points on either side of 1 keep the transforms well conditioned.
NEAR, FAR = 0.625, 1.5
GROUP_SIZE = 4  # tokens
POINT_COUNT = 6
BATCH_SIZE = max(8, 2 * TILE_ROWS)  # groups
# The scratch rows of each point.
_POINT_ROWS = np.arange(BATCH_SIZE * POINT_COUNT).reshape(BATCH_SIZE, POINT_COUNT).T.copy()


class WinogradLayer(NamedTuple):
    matrix: PackedMatrix  # panels are ordered by (first output, piece, point)
    activation: Activation


class Scratch(NamedTuple):
    values: np.ndarray  # (point, input)
    scaled: ScaledRows  # (group * point, input)
    products: np.ndarray  # (group * point, PANEL_WIDTH)


def _split_taps(layer: Maxout) -> np.ndarray:
    """Return the weights of `layer` as (position in the window, piece * output, input)."""
    return layer.weights.reshape(layer.bias.size, WINDOW_SIZE, -1).swapaxes(0, 1)


def _transform_weights(layer: Maxout, precision: str) -> WinogradLayer:
    taps = _split_taps(layer).astype(np.float64)
    points = [0.0, NEAR, -NEAR, FAR, -FAR]
    values = [
        (taps[0] + taps[1] * point + taps[2] * point**2)
        / math.prod(point - other for other in points if other != point)
        for point in points
    ]
    piece_count, width = layer.bias.shape
    panels = np.stack([*values, taps[2]]).reshape(POINT_COUNT, piece_count, -1, PANEL_WIDTH, width)
    matrix = pack_weights(panels.swapaxes(0, 2).reshape(-1, width), precision)
    return WinogradLayer(matrix, create_activation(layer, BATCH_SIZE * GROUP_SIZE))


@compile_subroutine
def _transform_inputs(source: np.ndarray, row: int, values: np.ndarray) -> None:
    """Evaluate `source[row : row + 6]` into `values[point]`."""
    product, square_sum = (NEAR * FAR) ** 2, NEAR**2 + FAR**2
    for column in range(0, source.shape[1], LANE_COUNT):
        x0, x1 = load_vector(source, row, column), load_vector(source, row + 1, column)
        x2, x3 = load_vector(source, row + 2, column), load_vector(source, row + 3, column)
        x4, x5 = load_vector(source, row + 4, column), load_vector(source, row + 5, column)
        store_vector(values, 0, column, x0 * product - x2 * square_sum + x4)
        even, odd = x4 - x2 * (FAR * FAR), (x3 - x1 * (FAR * FAR)) * NEAR
        store_vector(values, 1, column, even + odd)
        store_vector(values, 2, column, even - odd)
        even, odd = x4 - x2 * (NEAR * NEAR), (x3 - x1 * (NEAR * NEAR)) * FAR
        store_vector(values, 3, column, even + odd)
        store_vector(values, 4, column, even - odd)
        store_vector(values, 5, column, x1 * product - x3 * square_sum + x5)


@compile_subroutine
def _transform_outputs(
    products: np.ndarray, group_count: int, activation: Activation, piece: int, start_column: int
) -> None:
    """Interpolate one panel of `products`, and merge it into `activation.maxima`."""
    bias, _, maxima, _ = activation
    for offset in range(0, PANEL_WIDTH, LANE_COUNT):
        column = start_column + offset
        # The maxima are kept relative to the next piece's bias. Storing a maximum itself would
        # compile to a masked store, which is slow on AMD CPUs.
        shift = load_vector(bias, piece, column)
        if piece + 1 < len(bias):
            shift = shift - load_vector(bias, piece + 1, column)
        for group in range(group_count):
            row = group * POINT_COUNT
            plus = load_vector(products, row, offset + PANEL_WIDTH)
            minus = load_vector(products, row, offset + 2 * PANEL_WIDTH)
            near_even, near_odd = plus + minus, (plus - minus) * NEAR
            plus = load_vector(products, row, offset + 3 * PANEL_WIDTH)
            minus = load_vector(products, row, offset + 4 * PANEL_WIDTH)
            far_even, far_odd = plus + minus, (plus - minus) * FAR
            first = load_vector(products, row, offset)
            last = load_vector(products, row, offset + 5 * PANEL_WIDTH)
            outputs = (
                first + near_even + far_even,
                near_odd + far_odd,
                near_even * (NEAR * NEAR) + far_even * (FAR * FAR),
                last + near_odd * (NEAR * NEAR) + far_odd * (FAR * FAR),
            )
            for token in range(GROUP_SIZE):
                values, output_row = outputs[token], group * GROUP_SIZE + token
                if piece:
                    values = select_maximum(values, load_vector(maxima, output_row, column))
                store_vector(maxima, output_row, column, values + shift)


@compile_kernel
def _convolve(
    vectors: np.ndarray, group_rows: np.ndarray, layer: WinogradLayer, scratch: Scratch
) -> None:
    """Apply `layer` to GROUP_SIZE windows of `vectors` from each of the ascending `group_rows`.

    `vectors` is (row, width). The result for a window replaces the window's first row.
    """
    matrix, activation = layer
    values, scaled, products = scratch
    piece_count, width = activation.bias.shape
    for batch_start in range(0, len(group_rows), BATCH_SIZE):
        group_count = min(BATCH_SIZE, len(group_rows) - batch_start)
        for group in range(group_count):
            _transform_inputs(vectors, group_rows[batch_start + group], values)
            scale_rows(values, CONSECUTIVE_ROWS, len(values), scaled, group * POINT_COUNT)
        # One panel at a time, so that its products stay in the L1 cache.
        panel = ZERO
        for column in range(0, width, PANEL_WIDTH):
            for piece in range(piece_count):
                for point in range(POINT_COUNT):
                    rows = _POINT_ROWS[point]
                    multiply_rows(scaled, rows, group_count, matrix, panel, products, rows)
                    panel += 1
                _transform_outputs(products, group_count, activation, piece, column)
        compute_moments(activation, group_count * GROUP_SIZE)
        for index in range(group_count * GROUP_SIZE):
            row = group_rows[batch_start + index // GROUP_SIZE] + index % GROUP_SIZE
            add_normalized_row(activation, index, vectors, row + 1, vectors, row)
            for column in range(0, width, LANE_COUNT):
                prefetch_vector(vectors, row + GROUP_SIZE * BATCH_SIZE, column)


@compile_kernel
def _list_rows(
    passage_starts: np.ndarray, padding: int, margin: int, step: int, output: np.ndarray
) -> int:
    """Write every `step`-th buffer row of each passage, extended by `2 * margin`, to `output`.

    `output` is int64 and ascending. Return the number of rows written.
    """
    row_count = 0
    for passage in range(len(passage_starts) - 1):
        for token in range(passage_starts[passage], passage_starts[passage + 1] + 2 * margin, step):
            output[row_count] = token + passage * padding
            row_count += 1
    return row_count


class _CachedLayer:
    """The first layer, with the products of recent words for each position in the window."""

    def __init__(self, layer: Maxout, precision: str) -> None:
        self._matrix = pack_weights(np.concatenate(_split_taps(layer)), precision)
        self._activation = create_activation(layer)
        self._precision = raise_precision(precision)
        self._allocate_cache(_CACHED_WORD_COUNT)

    def _allocate_cache(self, word_count: int) -> None:
        bias = self._activation.bias
        self._vectors = allocate_zeros(word_count, bias.shape[1])
        self._products = allocate_scaled_rows(WINDOW_SIZE * word_count, bias.size, self._precision)
        self.clear_cache()

    def clear_cache(self) -> None:
        self._cache_rows = IntegerIdMap()
        self._cache_rows.assign_ids(np.array([-1]))  # row 0 stays zero, for padding

    def apply(self, table: np.ndarray, table_rows: np.ndarray, output: np.ndarray) -> None:
        """Write the result for each window of `table[table_rows]`. The row -1 is a zero vector."""
        if len(table_rows) >= len(self._vectors):
            self._allocate_cache(len(table_rows) + 1)
        elif len(self._cache_rows) + len(table_rows) > len(self._vectors):
            self.clear_cache()
        start = len(self._cache_rows)
        rows, new_indices = self._cache_rows.assign_ids(table_rows)
        new_vectors = self._vectors[start : len(self._cache_rows)]
        table.take(table_rows[new_indices], axis=0, out=new_vectors, mode="clip")
        apply_linear(new_vectors, self._matrix, self._products.slice_rows(WINDOW_SIZE * start))
        keys = WINDOW_SIZE * rows
        keys = np.stack([keys[:-2], keys[1:-1] + 1, keys[2:] + 2], axis=1)
        apply_maxout(self._products, keys, self._activation, self._vectors, rows[1:], output)


class Encoder:
    def __init__(self, layers: list[Maxout], precision: str) -> None:
        self._first_layer = _CachedLayer(layers[0], precision)
        self._layers = [_transform_weights(layer, precision) for layer in layers[1:]]
        self._width = layers[0].bias.shape[1]
        self._scratch = Scratch(
            allocate_zeros(POINT_COUNT, self._width),
            allocate_scaled_rows(_POINT_ROWS.size, self._width, precision),
            allocate_zeros(_POINT_ROWS.size, PANEL_WIDTH),
        )
        self._buffer = allocate_zeros(0, self._width)

    def clear_cache(self) -> None:
        """Must be called when a row of the `table` of `encode` changes."""
        self._first_layer.clear_cache()

    def encode(
        self, table: np.ndarray, table_rows: np.ndarray, passage_starts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Encode `table[table_rows]`. Return a buffer that the next call reuses, and their rows.

        spaCy pads each passage with zero rows, which its layers update like tokens. Here a layer
        updates only the rows that a later layer reads. No group includes another passage's rows,
        because that would change its rounding.
        """
        depth = 1 + len(self._layers)
        # The receptive field of the later layers, and a partial last group.
        padding = 2 * len(self._layers) + GROUP_SIZE - 1
        row_count = len(table_rows) + padding * (len(passage_starts) - 1)
        token_rows, group_rows = np.empty(len(table_rows), np.int64), np.empty(row_count, np.int64)
        _list_rows(passage_starts, padding, 0, 1, token_rows)
        padded_rows = np.full(row_count + WINDOW_SIZE - 1, -1)
        padded_rows[token_rows + depth] = table_rows
        if row_count > len(self._buffer):
            self._buffer = allocate_zeros(row_count, self._width)
        self._first_layer.apply(table, padded_rows, self._buffer[:row_count])
        for margin, layer in zip(reversed(range(depth - 1)), self._layers, strict=True):
            group_count = _list_rows(passage_starts, padding, margin, GROUP_SIZE, group_rows)
            _convolve(self._buffer, group_rows[:group_count], layer, self._scratch)
        return self._buffer, token_rows
