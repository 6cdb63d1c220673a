"""Selection of each row's best neighbours from the upper triangle of a symmetric score matrix.

A key has the bits of a positive float32 score, which sort as the score does, above the precedence
of the neighbour. Each row collects the keys that reach its threshold. When its buffer is full,
the worst keys are dropped and the threshold rises.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros

from thes.llvm_ir import INT32, INT64, broadcast_scalar, compile_kernel, intrinsic, unpack_arguments
from thes.store.neighbors import NEIGHBOR_DTYPE

_SORT_BATCH_SIZE = 128  # rows whose keys fit in the cache
_MASK_SIZE = 64


@intrinsic
def _compare_scores(_: Any, bits: Any, thresholds: Any, start: Any, threshold: Any) -> Any:
    """Return a mask of the _MASK_SIZE `bits` from `start` that reach either threshold."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, thresholds, start, threshold = unpack_arguments(
            context, builder, signature, arguments
        )
        vector_type = ir.VectorType(INT32, _MASK_SIZE)
        values, limits = (array.load(vector_type, INT64(0), start) for array in (bits, thresholds))
        masks = [
            builder.icmp_signed(">=", values, vector)
            for vector in (limits, broadcast_scalar(builder, threshold, _MASK_SIZE))
        ]
        return builder.bitcast(builder.or_(*masks), INT64)

    return types.int64(bits, thresholds, types.intp, types.int32), emit


@compile_kernel
def _prune_keys(keys: np.ndarray, counts: np.ndarray, top: int, max_size: int) -> tuple[int, int]:
    """Move the best `top` to `max_size` of the distinct `keys`, with their `counts`, to the start.

    Returns their number, and a lower bound of their score bits.
    """
    low, high, size = keys[0], keys[0], len(keys)
    for slot in range(len(keys)):
        low, high = min(low, keys[slot]), max(high, keys[slot] + 1)
    while size > max_size:
        middle, middle_size = low + (high - low >> 1), 0
        for slot in range(len(keys)):
            middle_size += keys[slot] >= middle
        if middle_size >= top:
            low, size = middle, middle_size
        else:
            high = middle
    target = np.uint64(0)
    for slot in range(len(keys)):
        key = keys[slot]
        keys[target], counts[target] = key, counts[slot]
        target += np.uint64(key >= low)
    return size, low >> 32


@compile_kernel
def _prune_rows(keys: np.ndarray, counts: np.ndarray, sizes: np.ndarray, top: int) -> None:
    """Leave each row's best keys in its first `top` slots. Unused slots are already 0."""
    for row in range(len(sizes)):
        size = sizes[row]
        if size > top:
            _prune_keys(keys[row, :size], counts[row, :size], top, top)


@compile_kernel
def _estimate_threshold(score_bits: np.ndarray, top: int, maxima: np.ndarray) -> int:
    """Return a value that at least `top` of `score_bits` reach, or else 0.

    score_bits: int32 view of float32 scores. maxima: int32 scratch, longer than `top`.
    """
    width = len(maxima)
    for column in range(width):
        maxima[column] = 0
    for start in range(0, len(score_bits), width):
        chunk = score_bits[start : start + width]
        for column in range(len(chunk)):
            maxima[column] = max(maxima[column], chunk[column])
    threshold = 0
    for bit in range(30, 15, -1):
        trial_threshold, count = np.int32(threshold | 1 << bit), np.int32(0)
        for column in range(width):
            count = np.int32(count + (maxima[column] >= trial_threshold))
        if count >= top:
            threshold |= 1 << bit
    return threshold


@compile_kernel
def _collect_keys(
    first_row: int,
    score_bits: np.ndarray,
    pair_counts: np.ndarray,
    top: int,
    precedence: np.ndarray,
    keys: np.ndarray,
    counts: np.ndarray,
    sizes: np.ndarray,
    thresholds: np.ndarray,
    matches: np.ndarray,
    maxima: np.ndarray,
) -> None:
    """Add each pair of `NeighborSelector.add_scores` to the buffers of both of its rows.

    keys, counts: int64 and int32 (rows, capacity), with `sizes` (rows,) slots in use.
    thresholds: int32 (rows,), the lowest score bits that can enter a row.
    matches: uint32 (2, rows) scratch. maxima: int32 scratch, a few times `top`.
    """
    row_count, capacity = keys.shape
    for lane in range(len(score_bits) - 1, -1, -1):
        query_row = first_row + lane
        bits = score_bits[lane, lane + 1 : row_count - first_row]
        lane_counts, later_thresholds = pair_counts[lane, lane + 1 :], thresholds[query_row + 1 :]
        threshold = max(thresholds[query_row], _estimate_threshold(bits, top, maxima))
        thresholds[query_row] = threshold
        forward_count = reverse_count = np.uint64(0)
        for start in range(0, len(bits), _MASK_SIZE):
            if start + _MASK_SIZE <= len(bits):
                mask = _compare_scores(bits, later_thresholds, start, threshold)
            else:
                mask = (1 << len(bits) - start) - 1
            while mask:
                column = np.uint64(start + trailing_zeros(mask))  # type: ignore[call-arg]
                mask &= mask - 1
                matches[0, forward_count] = matches[1, reverse_count] = column
                forward_count += np.uint64(bits[column] >= threshold)
                reverse_count += np.uint64(bits[column] >= later_thresholds[column])
        for is_reverse in range(2):
            for match in range(reverse_count if is_reverse else forward_count):
                column = np.uint64(matches[is_reverse, match])
                row, neighbor = np.uint64(query_row), np.uint64(query_row + 1) + column
                if is_reverse:
                    row, neighbor = neighbor, row
                slot = np.uint64(sizes[row])
                keys[row, slot] = np.int64(bits[column]) << 32 | precedence[neighbor]
                counts[row, slot] = lane_counts[column]
                sizes[row] += 1
                if sizes[row] == capacity:
                    sizes[row], bound = _prune_keys(keys[row], counts[row], top, top + top // 8)
                    thresholds[row] = max(thresholds[row], bound)


class NeighborSelector:
    """Collects each row's `top` positive scores. `order` lists the rows in tie-breaking order."""

    def __init__(self, order: np.ndarray, top: int) -> None:
        row_count = len(order)
        self._top = top = max(min(top, row_count), 1)
        self._row_by_precedence = order[::-1].copy()
        self._precedence = np.argsort(self._row_by_precedence)
        self._keys = np.zeros((row_count, 2 * top), np.int64)
        self._counts = np.zeros(self._keys.shape, np.int32)
        self._sizes = np.zeros(row_count, np.int64)
        self._thresholds = np.ones(row_count, np.int32)
        self._scratch = np.empty((2, row_count), np.uint32), np.empty(max(4 * top, 256), np.int32)

    def add_scores(self, first_row: int, scores: np.ndarray, shared_counts: np.ndarray) -> None:
        """Add the pairs (first_row + i, first_row + j) for j > i, from element [i, j] of each.

        `scores` is float32 and `shared_counts` int32; both may have extra columns. Descending
        `first_row` is fastest, since each row then starts with a high threshold.
        """
        state = self._keys, self._counts, self._sizes, self._thresholds, *self._scratch
        bits = scores.view(np.int32)
        _collect_keys(first_row, bits, shared_counts, self._top, self._precedence, *state)

    def build_records(self) -> np.ndarray:
        """Return a row of neighbour records per row, by descending score, padded with score 0."""
        _prune_rows(self._keys, self._counts, self._sizes, self._top)
        records = np.zeros((len(self._keys), self._top), NEIGHBOR_DTYPE)
        for start in range(0, len(records), _SORT_BATCH_SIZE):
            rows = slice(start, start + _SORT_BATCH_SIZE)
            order = np.argsort(self._keys[rows, : self._top])[:, ::-1]
            order = order + self._keys.shape[1] * np.arange(len(order))[:, None]
            keys = self._keys[rows].take(order)
            records["neighbor"][rows] = self._row_by_precedence.take(keys & 0xFFFFFFFF)
            records["score"][rows] = (keys >> 32).astype(np.int32).view(np.float32)
            records["shared_count"][rows] = self._counts[rows].take(order)
        return records
