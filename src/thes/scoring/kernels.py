"""Numba kernels of the neighbour search. thes.scoring.search prepares their arrays.

Every sum runs in a fixed order without fastmath, so results do not depend on the worker.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from thes.llvm_ir import compile_kernel, emit_prefetch

LANE_COUNT = 64  # query rows per batch
ROW_GROUP_SIZE = 16  # candidate rows whose float32 overlaps fill a cache line
POSTING_DTYPE = np.dtype([("row", np.uint32), ("weight", np.float32)], align=True)
_SUM, _MIN, _PRODUCT = range(3)  # the values of measures.Combine
_FLOAT32_RUN_LENGTH = 64  # terms summed in float32 before the sum is added in float64
_PREFETCH_DISTANCE = 4  # in posting lists
_PREFETCH_LENGTH = 64  # in postings


@intrinsic
def _accumulate_lanes(
    typing_context: Any,
    combine: Any,
    query_weights: Any,
    columns: Any,
    weights: Any,
    start: Any,
    stop: Any,
    sums: Any,
    row: Any,
) -> Any:
    """sums[row, :] += combine(query_weights[columns[i], :], weights[i]) for i in [start, stop).

    Written in vector IR, because the compiler would not keep the running sums in registers.
    """

    def generate_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def get_pointer(argument_index: int, offset: Any, element_type: Any = None) -> Any:
            array = context.make_array(signature.args[argument_index])
            data = array(context, builder, arguments[argument_index]).data
            if element_type:
                data = builder.bitcast(data, element_type.as_pointer())
            return builder.gep(data, [offset])

        float_vector = ir.VectorType(ir.FloatType(), LANE_COUNT)
        double_vector = ir.VectorType(ir.DoubleType(), LANE_COUNT)
        zero, broadcast_mask = float_vector(None), ir.VectorType(ir.IntType(32), LANE_COUNT)(None)
        start, stop, row = arguments[4], arguments[5], arguments[7]
        accumulator = cgutils.alloca_once_value(builder, zero)  # type: ignore[no-untyped-call]
        for combine in (_SUM, _MIN, _PRODUCT):
            with (
                builder.if_then(builder.icmp_signed("==", arguments[0], start.type(combine))),
                cgutils.for_range_slice(builder, start, stop, start.type(1)) as (entry, _),
            ):
                column = builder.zext(builder.load(get_pointer(2, entry)), start.type)
                query = builder.load(get_pointer(1, column, float_vector), align=4)
                weight = builder.load(get_pointer(3, entry))
                candidate = builder.insert_element(zero, weight, row.type(0))
                candidate = builder.shuffle_vector(candidate, zero, broadcast_mask)
                previous = builder.load(accumulator)
                if combine == _SUM:
                    term = builder.fadd(query, candidate)
                    is_shared = builder.fcmp_ordered(">", term, zero)
                    total = builder.fadd(previous, builder.select(is_shared, term, zero))
                elif combine == _MIN:
                    is_less = builder.fcmp_ordered("<", query, candidate)
                    total = builder.fadd(previous, builder.select(is_less, query, candidate))
                else:
                    total = builder.fadd(previous, builder.fmul(query, candidate))
                builder.store(total, accumulator)
        target = get_pointer(6, row, double_vector)
        widened = builder.fpext(builder.load(accumulator), double_vector)
        builder.store(builder.fadd(builder.load(target, align=8), widened), target, align=8)

    int64 = types.int64
    signature = types.void(int64, query_weights, columns, weights, int64, int64, sums, int64)
    return signature, generate_ir


@intrinsic
def _count_bits(typing_context: Any, bits: Any) -> Any:
    return types.int64(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def _prefetch_element(typing_context: Any, array: Any, index: Any) -> Any:
    def generate_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        emit_prefetch(builder, builder.gep(data, [arguments[1]]))

    return types.void(array, types.int64), generate_ir


@compile_kernel
def split_entries(
    first_row: int,
    starts: np.ndarray,
    codes: np.ndarray,
    weights: np.ndarray,
    common: tuple[np.ndarray, np.ndarray, np.ndarray],
    rare: tuple[np.ndarray, np.ndarray, np.ndarray],
    common_bits: np.ndarray,
) -> None:
    """Append a CSR block, whose rows are numbered from `first_row`, to two CSR matrices.

    starts, codes, weights: int64 (rows + 1,), int32 (entries,) and float32 (entries,). A rare
        feature's code is 1 + its column, a common one's -1 - its column, and a dropped one's 0.
    common, rare: (starts, columns, weights) outputs, with one spare entry.
    common_bits: uint64 (all rows, blocks), zero on entry: the bit set of each row's common columns.
    """
    common_starts, common_columns, common_weights = common
    rare_starts, rare_columns, rare_weights = rare
    for block_row in range(len(starts) - 1):
        row = first_row + block_row
        common_stop, rare_stop = np.uint64(common_starts[row]), np.uint64(rare_starts[row])
        for entry in range(np.uint64(starts[block_row]), np.uint64(starts[block_row + 1])):
            code, weight = codes[entry], weights[entry]
            common_columns[common_stop], common_weights[common_stop] = -1 - code, weight
            rare_columns[rare_stop], rare_weights[rare_stop] = code - 1, weight
            common_stop += np.uint64(code < 0)
            rare_stop += np.uint64(code > 0)
        common_starts[row + 1], rare_starts[row + 1] = common_stop, rare_stop
        for entry in range(common_starts[row], common_starts[row + 1]):
            column = common_columns[entry]
            common_bits[row, column >> 6] |= np.uint64(1) << np.uint64(column & 63)


@compile_kernel
def compute_common_overlaps(
    combine: int,
    query_weights: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    overlaps: np.ndarray,
) -> None:
    """Set overlaps[lane, row] to the overlap of CSR row `row` with query_weights[:, lane].

    query_weights: float32 (common features, LANE_COUNT). Where a query lacks the feature, it is
        -inf for SUM, and otherwise 0.
    starts, columns, weights: int64 (rows + 1,), uint16 (entries,) and float32 (entries,).
    sums: float64 (ROW_GROUP_SIZE, LANE_COUNT) scratch, zero on entry and on return.
    overlaps: float32 (LANE_COUNT, at least rows rounded up to ROW_GROUP_SIZE) output.
    """
    row_count = len(starts) - 1
    for first_row in range(0, row_count, ROW_GROUP_SIZE):
        for row in range(first_row, min(first_row + ROW_GROUP_SIZE, row_count)):
            row_stop = starts[row + 1]
            for start in range(starts[row], row_stop, _FLOAT32_RUN_LENGTH):
                stop = min(start + _FLOAT32_RUN_LENGTH, row_stop)
                _accumulate_lanes(  # type: ignore
                    combine, query_weights, columns, weights, start, stop, sums, row - first_row
                )
        for lane in range(LANE_COUNT):
            # There are too many streams for the hardware prefetcher.
            _prefetch_element(overlaps[lane], first_row + 2 * ROW_GROUP_SIZE)  # type: ignore
            for offset in range(ROW_GROUP_SIZE):
                overlaps[lane, np.uint64(first_row + offset)] = sums[offset, lane]
        for offset in range(ROW_GROUP_SIZE):
            for lane in range(LANE_COUNT):
                sums[offset, lane] = 0.0


@compile_kernel
def add_rare_overlaps(
    combine: int,
    normalizer: tuple[float, float, float, float],
    count_unit: float,
    first_row: int,
    stop_row: int,
    rare: tuple[np.ndarray, np.ndarray, np.ndarray],
    list_ranges: np.ndarray,
    postings: np.ndarray,
    norms: np.ndarray,
    sums: np.ndarray,
    overlaps: np.ndarray,
    shared_counts: np.ndarray,
) -> None:
    """Add the rare features to `overlaps`, and normalize them in place into scores.

    Each row, from `stop_row - 1` down to `first_row`, is compared with the posting lists, which
    hold all later rows, and is then appended to them. A row without a lane is only appended.

    normalizer: the value of a measures.Normalizer.
    count_unit: a power of two above any overlap. Each term adds it, so one sum also counts them.
    rare: (starts, list ids, weights) of all rows, as int64, uint32 and float32.
    list_ranges: uint32 (lists, 2), the start and the current stop of each list in `postings`.
    postings: POSTING_DTYPE records. norms: float64 (rows,).
    sums: float64 (rows,) scratch, zero on entry and on return.
    overlaps: float32 (lanes, at least rows - first_row), from `compute_common_overlaps`. Element
        [i, j] is for rows first_row + i and first_row + j, and is updated only for j > i.
    shared_counts: int32 output of the same shape, the number of shared rare features.
    """
    x, y, z, w = normalizer
    starts, list_ids, weights = rare
    max_score = np.inf if w else 1.0  # rounding must not exceed the bound
    for query_row in range(stop_row - 1, first_row - 1, -1):
        lane, last_entry = query_row - first_row, starts[query_row + 1] - 1
        for entry in range(starts[query_row], last_entry + 1):
            # The lists are short and scattered, so memory latency dominates without prefetching.
            later_list_id = list_ids[min(entry + 2 * _PREFETCH_DISTANCE, last_entry)]
            _prefetch_element(list_ranges, 2 * later_list_id)  # type: ignore
            next_list_id = list_ids[min(entry + _PREFETCH_DISTANCE, last_entry)]
            next_start, next_stop = list_ranges[next_list_id, 0], list_ranges[next_list_id, 1]
            for offset in range(0, _PREFETCH_LENGTH, 8):
                _prefetch_element(postings, min(next_start + offset, next_stop))
            list_id, query_weight = list_ids[entry], np.float64(weights[entry])
            start, stop = list_ranges[list_id, 0], list_ranges[list_id, 1]
            postings[stop].row, postings[stop].weight = query_row, weights[entry]
            list_ranges[list_id, 1] = stop + 1
            if lane >= len(overlaps):
                continue
            if combine == _SUM:
                bias = query_weight + count_unit
                for index in range(np.uint64(start), np.uint64(stop)):
                    sums[postings[index].row] += postings[index].weight + bias
            else:
                scale, limit = (
                    (query_weight, np.inf) if combine == _PRODUCT else (1.0, query_weight)
                )
                for index in range(np.uint64(start), np.uint64(stop)):
                    term = postings[index].weight * scale
                    sums[postings[index].row] += (term if term < limit else limit) + count_unit
        if lane >= len(overlaps):
            continue
        scores, counts = overlaps[lane, lane + 1 :], shared_counts[lane, lane + 1 :]
        later_sums, later_norms = sums[query_row + 1 :], norms[query_row + 1 :]
        norm, inverse_unit = norms[query_row], 1 / count_unit
        for column in range(len(later_sums)):
            count = np.int32(later_sums[column] * inverse_unit)
            overlap = later_sums[column] - count * count_unit + scores[column]
            other_norm = later_norms[column]
            divisor = x * (norm + other_norm) + y * (norm * other_norm) + z * overlap + w
            scores[column] = min(overlap / max(divisor, 1e-300), max_score)
            counts[column], later_sums[column] = count, 0.0


@compile_kernel
def count_common_features(
    common_bits: np.ndarray, first_rows: np.ndarray, second_rows: np.ndarray, counts: np.ndarray
) -> None:
    """Add to counts[i, j] the number of bits that first_rows[i] and second_rows[i, j] share."""
    for index in range(len(first_rows)):
        first_bits = common_bits[first_rows[index]]
        for slot in range(second_rows.shape[1]):
            second_row, count = second_rows[index, slot], 0
            for block in range(len(first_bits)):
                count += _count_bits(first_bits[block] & common_bits[second_row, block])  # type: ignore
            counts[index, slot] += count
