"""Compiled equivalents of `thes.scoring.pair_operations`, for the millions of pairs of a build.

They use no fused multiply-add and sum in a fixed order, so results are the same on every CPU.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from thes.arrays import view_read_only
from thes.llvm_ir import (
    INT8,
    INT16,
    INT32,
    INT64,
    LANE_COUNT,
    allocate_aligned,
    allocate_variable,
    broadcast_scalar,
    compile_kernel,
    emit_maximum,
    emit_prefetch,
    intrinsic,
    iterate_range,
    reduce_lanes,
    select_lanes,
    unpack_arguments,
)
from thes.scoring.pair_operations import PairOperations

_UNIT_GROUP_SIZE = 32  # hidden units whose sums stay in registers
_ROW_PREFETCH_DISTANCE, _INPUT_PREFETCH_DISTANCE = 4, 16  # in pairs


@intrinsic
def _multiply_rows(
    _: Any, factors: Any, factor_row: Any, rows: Any, row: Any, prefetched_row: Any
) -> Any:
    """Return the dot product of a row of int16 `factors` and one of 8-bit `rows`."""
    is_signed = rows.dtype.signed

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors, factor_row, rows, row, prefetched_row = unpack_arguments(
            context, builder, signature, arguments
        )
        bytes_type, factors_type, products_type = (
            ir.VectorType(element, LANE_COUNT) for element in (INT8, INT16, INT32)
        )
        sums = allocate_variable(builder, ir.VectorType(INT32, LANE_COUNT // 2)(None))
        with iterate_range(builder, rows.row_size, LANE_COUNT) as (column, _):
            emit_prefetch(builder, rows.get_pointer(INT8, prefetched_row, column))
            extend = builder.sext if is_signed else builder.zext
            products = builder.mul(
                extend(rows.load(bytes_type, row, column), products_type),
                builder.sext(factors.load(factors_type, factor_row, column), products_type),
            )
            # x86 has one instruction for a product followed by this sum of adjacent lanes.
            halves = (select_lanes(builder, products, range(i, LANE_COUNT, 2)) for i in (0, 1))
            builder.store(builder.add(builder.load(sums), builder.add(*halves)), sums)
        return reduce_lanes(builder, builder.load(sums), builder.add)

    return types.int32(factors, types.intp, rows, types.intp, types.intp), emit


@compile_kernel
def _fill_products(
    rows: Any, weights: Any, first_rows: Any, second_rows: Any, factors: Any, products: Any
) -> None:
    """`weights` and the scratch `factors` are int16, with a multiple of LANE_COUNT columns."""
    pair_count = len(first_rows)
    for pair in range(pair_count):
        later_row = second_rows[min(pair + _ROW_PREFETCH_DISTANCE, pair_count - 1)]
        for form in range(len(weights)):
            if pair == 0 or first_rows[pair - 1] != first_rows[pair]:
                for column in range(rows.shape[1]):
                    factors[form, column] = rows[first_rows[pair], column] * weights[form, column]
            products[form, pair] = _multiply_rows(factors, form, rows, second_rows[pair], later_row)


def multiply_row_pairs(
    rows: np.ndarray, weights: np.ndarray, first_rows: np.ndarray, second_rows: np.ndarray
) -> np.ndarray:
    """See `pair_operations.multiply_row_pairs`. Fastest if equal `first_rows` are adjacent."""
    if padding := -rows.shape[1] % LANE_COUNT:
        rows, weights = (np.pad(array, ((0, 0), (0, padding))) for array in (rows, weights))
    products, factors = np.empty((len(weights), len(first_rows))), np.empty(weights.shape, np.int16)
    rows, weights = view_read_only(rows), weights.astype(np.int16)
    _fill_products(rows, weights, first_rows, second_rows, factors, products)
    return products


@intrinsic
def _apply_unit_group(_: Any, addresses: Any, pair: Any, weights: Any, group: Any) -> Any:
    """Return what one group of hidden units adds to the two outputs; see `_fill_outputs`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        input_count = context.make_array(signature.args[0])(context, builder, arguments[0]).nitems
        addresses, pair, weights, group = unpack_arguments(context, builder, signature, arguments)
        float64 = ir.DoubleType()
        vector_type = ir.VectorType(float64, _UNIT_GROUP_SIZE)

        def load_weights(row: Any, row_offset: int = 0) -> Any:
            column = builder.mul(row, INT64(_UNIT_GROUP_SIZE))
            return weights.load(vector_type, group, column, row_offset * _UNIT_GROUP_SIZE)

        sums = allocate_variable(builder, load_weights(input_count))
        with iterate_range(builder, input_count, 1) as (index, _):
            values = builder.inttoptr(addresses.load(INT64, INT64(0), index), float64.as_pointer())
            emit_prefetch(
                builder, builder.gep(values, [builder.add(pair, INT64(_INPUT_PREFETCH_DISTANCE))])
            )
            value = builder.load(builder.gep(values, [pair]))
            with builder.if_then(builder.fcmp_unordered("!=", value, float64(0))):  # half are 0
                factor = broadcast_scalar(builder, value, _UNIT_GROUP_SIZE)
                terms = builder.fmul(factor, load_weights(index))
                builder.store(builder.fadd(builder.load(sums), terms), sums)
        hidden = emit_maximum(builder, builder.load(sums), vector_type(None))
        outputs = [
            reduce_lanes(
                builder, builder.fmul(hidden, load_weights(input_count, row)), builder.fadd
            )
            for row in (1, 2)
        ]
        return context.make_tuple(builder, signature.return_type, outputs)

    pair_type = types.UniTuple(types.float64, 2)  # type: ignore[no-untyped-call]
    return pair_type(addresses, types.intp, weights, types.intp), emit


@compile_kernel
def _fill_outputs(addresses: Any, weights: Any, outputs: Any) -> None:
    """Add the network's outputs to `outputs`, which is float64 (2, pairs).

    addresses: int64 (inputs,), the address of each input's contiguous float64 (pairs,) array.
    weights: float64 (groups, inputs + 3, _UNIT_GROUP_SIZE): each hidden unit's input weights, its
        bias, and its weight in each output.
    """
    for pair in range(outputs.shape[1]):
        for group in range(len(weights)):
            first, second = _apply_unit_group(addresses, pair, weights, group)
            outputs[0, pair] += first
            outputs[1, pair] += second


def apply_network(
    inputs: Sequence[np.ndarray], hidden_weights: np.ndarray, output_weights: np.ndarray
) -> np.ndarray:
    """See `pair_operations.apply_network`. Reads `inputs` by address, to avoid stacking them."""
    inputs = [np.ascontiguousarray(values, float) for values in inputs]
    if len({values.shape for values in inputs}) != 1 or len(inputs) + 1 != hidden_weights.shape[1]:
        raise ValueError(f"expected {hidden_weights.shape[1] - 1} inputs of equal length")
    units = np.hstack([hidden_weights, output_weights[:, :-1].T])
    group_count = -(-len(units) // _UNIT_GROUP_SIZE)
    weights = allocate_aligned((group_count, units.shape[1], _UNIT_GROUP_SIZE), float)
    weights.fill(0)
    weights[
        np.arange(len(units)) // _UNIT_GROUP_SIZE, :, np.arange(len(units)) % _UNIT_GROUP_SIZE
    ] = units
    outputs = np.repeat(output_weights[:, -1:], len(inputs[0]), axis=1)
    _fill_outputs(np.array([values.ctypes.data for values in inputs], np.int64), weights, outputs)
    return outputs


COMPILED_OPERATIONS = PairOperations(multiply_row_pairs, apply_network)
