"""The taggers, computed as one matrix product, and the parser's input projection."""

from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets
from thes.llvm_ir import LANE_COUNT
from thes.syntax.matmul import (
    CONSECUTIVE_ROWS,
    ROW_BATCH_SIZE,
    ZERO,
    PackedMatrix,
    ScaledRows,
    allocate_inputs,
    allocate_zeros,
    find_argmax,
    multiply_rows,
    pack_weights,
    pad_array,
    raise_precision,
    round_up,
    scale_rows,
)
from thes.syntax.simd import (
    compile_kernel,
    compile_subroutine,
    load_vector,
    prefetch_vector,
    store_vector,
)
from thes.syntax.weights import Linear


class Layer(NamedTuple):
    matrix: PackedMatrix
    bias: np.ndarray  # (1, output)
    # Scratch space for a batch.
    scaled: ScaledRows
    products: np.ndarray


def _concatenate_layers(layers: list[Linear], precision: str) -> tuple[Layer, np.ndarray]:
    """Return one layer with the outputs of all `layers`, and the column offset of each."""
    offsets = compute_offsets([round_up(len(layer.bias), LANE_COUNT) for layer in layers])
    weights = np.zeros((offsets[-1], layers[0].weights.shape[1]), np.float32)
    bias = np.full((1, offsets[-1]), -np.inf, np.float32)
    for layer, offset in zip(layers, offsets, strict=False):
        outputs = slice(offset, offset + len(layer.bias))
        weights[outputs], bias[0, outputs] = layer
    matrix = pack_weights(weights, precision)
    products = allocate_zeros(ROW_BATCH_SIZE, len(matrix.column_scales))
    return Layer(matrix, pad_array(bias, *bias.shape), allocate_inputs(matrix), products), offsets


@compile_subroutine
def _multiply_batch(vectors: np.ndarray, rows: np.ndarray, layer: Layer) -> None:
    matrix, _, scaled, products = layer
    scale_rows(vectors, rows, len(rows), scaled, ZERO)
    multiply_rows(scaled, CONSECUTIVE_ROWS, len(rows), matrix, ZERO, products, CONSECUTIVE_ROWS)


@compile_kernel
def _classify(
    vectors: np.ndarray,
    vector_rows: np.ndarray,
    projection: Layer,
    taggers: Layer,
    column_offsets: np.ndarray,
    projected: ScaledRows,
    predictions: np.ndarray,
) -> None:
    """Apply `projection` and `taggers` to the float32 `vectors[vector_rows]`.

    The argmax of each range of `column_offsets` is written to `predictions`, int32 (range, token).
    """
    for start in range(0, len(vector_rows), ROW_BATCH_SIZE):
        rows = vector_rows[start : start + ROW_BATCH_SIZE]
        _multiply_batch(vectors, rows, projection)
        _multiply_batch(vectors, rows, taggers)
        for row in range(len(rows)):
            for column in range(0, vectors.shape[1], LANE_COUNT):
                prefetch_vector(vectors, rows[row] + ROW_BATCH_SIZE, column)
            for column in range(0, projection.bias.shape[1], LANE_COUNT):
                bias = load_vector(projection.bias, 0, column)
                values = load_vector(projection.products, row, column) + bias
                store_vector(projection.products, row, column, values)
            for index in range(len(predictions)):
                first, stop = column_offsets[index], column_offsets[index + 1]
                predictions[index, start + row] = find_argmax(
                    taggers.products, row, taggers.bias, ZERO, first, stop
                )
        scale_rows(projection.products, CONSECUTIVE_ROWS, len(rows), projected, start)


class Classifiers:
    def __init__(self, projection: Linear, classifiers: list[Linear], precision: str) -> None:
        self._projection, _ = _concatenate_layers([projection], raise_precision(precision))
        # A pipeline may have no classifier, but a layer needs a shape.
        self._taggers, self._offsets = _concatenate_layers(classifiers or [projection], precision)
        self._classifier_count = len(classifiers)

    def classify(
        self, vectors: np.ndarray, vector_rows: np.ndarray, projected: ScaledRows
    ) -> np.ndarray:
        """Project `vectors[vector_rows]`, and return their classes as (classifier, token)."""
        predictions = np.empty((self._classifier_count, len(vector_rows)), np.int32)
        layers = self._projection, self._taggers
        _classify(vectors, vector_rows, *layers, self._offsets, projected, predictions)
        return predictions
