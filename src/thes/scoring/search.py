"""Exact top-k similarity search that never materializes the full score matrix.

A feature shared by n words contributes to n squared pairs, so the few common features are compared
with vector instructions, for 64 query words at a time. Rare features are traversed as posting
lists, and features of a single word are dropped. Scores are symmetric, so a row is compared only
with the later rows, which are shorter if rows are in order of word id.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, view_read_only
from thes.llvm_ir import allocate_aligned
from thes.scoring import kernels
from thes.scoring.kernels import LANE_COUNT, POSTING_DTYPE, ROW_GROUP_SIZE
from thes.scoring.measures import Combine, Measure
from thes.scoring.selection import NeighborSelector
from thes.scoring.triangle import NO_PAIRS, WHOLE_SEARCH, RowPairs, SearchPart, SearchRows
from thes.scoring.weights import WeightBlock
from thes.store.neighbors import NEIGHBOR_DTYPE

# A feature is common if it occurs in at least row_count / _COMMON_ROW_DIVISOR rows.
_COMMON_ROW_DIVISOR = 20
_MAX_COMMON_FEATURES = 16384


class WeightMatrix(NamedTuple):
    """Rows of weights, split into common and rare features, each with new column numbers."""

    measure: Measure
    norms: np.ndarray
    common: WeightBlock
    common_bits: np.ndarray  # uint64 (rows, blocks), the bit set of each row's common columns
    rare: WeightBlock
    list_starts: np.ndarray  # the offset of each rare column's posting list, and of the end


def build_matrix(
    read_blocks: Callable[[], Iterable[WeightBlock]], column_count: int, measure: Measure
) -> WeightMatrix:
    """Return the input of `search_neighbors`. `read_blocks` is called twice for all rows."""
    posting_counts, norms = np.zeros(column_count, np.int32), [np.empty(0)]
    for block in read_blocks():
        np.add.at(posting_counts, block.columns, np.int32(1))
        norms.append(measure.normalizer.compute_norms(block.starts, block.weights))
    row_count = sum(map(len, norms))

    shared_columns = np.flatnonzero(posting_counts > 1)
    posting_counts = posting_counts[shared_columns]
    common_indices = np.flatnonzero(posting_counts >= row_count / _COMMON_ROW_DIVISOR)
    count_order = np.argsort(-posting_counts[common_indices], kind="stable")
    common_indices = common_indices[np.sort(count_order[:_MAX_COMMON_FEATURES])]
    column_codes = np.zeros(column_count, np.int32)  # as in kernels.split_entries
    rare_columns = np.delete(shared_columns, common_indices)
    column_codes[rare_columns] = 1 + np.arange(len(rare_columns))
    column_codes[shared_columns[common_indices]] = -1 - np.arange(len(common_indices))

    list_starts = compute_offsets(np.delete(posting_counts, common_indices))
    common_bits = np.zeros((row_count, -(-len(common_indices) // 64)), np.uint64)
    common = _allocate_block(row_count, int(posting_counts[common_indices].sum()), np.uint16)
    rare = _allocate_block(row_count, list_starts[-1], np.uint32)
    first_row = 0
    for block in read_blocks():
        starts, weights = view_read_only(block.starts), view_read_only(block.weights)
        codes = column_codes.take(block.columns)
        kernels.split_entries(first_row, starts, codes, weights, (*common,), (*rare,), common_bits)
        first_row += len(starts) - 1
    return WeightMatrix(measure, np.concatenate(norms), common, common_bits, rare, list_starts)


def _allocate_block(row_count: int, entry_count: int, column_dtype: type) -> WeightBlock:
    columns: np.ndarray = np.empty(entry_count + 1, column_dtype)
    weights = np.empty(entry_count + 1, np.float32)
    return WeightBlock(np.zeros(row_count + 1, np.int64), columns, weights)


def search_neighbors(
    matrix: WeightMatrix,
    rows: SearchRows,
    top: int,
    requested_pairs: RowPairs = NO_PAIRS,
    part: SearchPart = WHOLE_SEARCH,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the neighbour records of each row's `top` best rows, and of `requested_pairs`.

    The first array has a row per row, padded with score 0. Both cover only the pairs of `part`;
    a requested pair outside it has a zero score and count.
    """
    selector = NeighborSelector(rows.order, top)
    scorer = _BatchScorer(matrix)
    query_rows = part.select_rows(matrix.common.starts + matrix.rare.starts)
    requested = np.zeros(len(requested_pairs.first_rows), NEIGHBOR_DTYPE)
    requested["neighbor"] = requested_pairs.second_rows
    scorer.skip_rows(query_rows.stop)
    for first_row in reversed(query_rows[::LANE_COUNT]):
        batch_rows = range(first_row, min(first_row + LANE_COUNT, query_rows.stop))
        scores, counts = scorer.score_rows(batch_rows)
        indices, cells = requested_pairs.find_cells(batch_rows)
        requested["score"][indices] = scores[cells]
        requested["shared_count"][indices] = counts[cells]
        scores[rows.excluded_pairs.find_cells(batch_rows)[1]] = 0
        selector.add_scores(first_row, scores, counts)
    del scorer
    records = selector.build_records()
    for first_rows, table in (
        (np.arange(len(records)), records),
        (requested_pairs.first_rows, requested[:, None]),
    ):
        neighbors, counts = table["neighbor"].copy(), table["shared_count"].copy()
        kernels.count_common_features(matrix.common_bits, first_rows, neighbors, counts)
        table["shared_count"] = counts * (table["score"] > 0)
    return records, requested


class _BatchScorer:
    """Compares batches of rows, from the last row to the first, with all later rows."""

    def __init__(self, matrix: WeightMatrix) -> None:
        self._matrix, row_count = matrix, len(matrix.norms)
        list_starts = matrix.list_starts.astype(np.uint32)
        self._list_ranges = np.column_stack([list_starts, list_starts])
        self._postings = np.empty(list_starts[-1], POSTING_DTYPE)
        self._sums = np.zeros(row_count)
        self._count_unit = 2.0 ** np.frexp(2 * _compute_max_overlap(matrix))[1]
        shape = 64 * matrix.common_bits.shape[1], LANE_COUNT
        self._query_weights = allocate_aligned(shape, np.float32)
        self._absent_weight = -np.inf if matrix.measure.combine is Combine.SUM else 0
        self._query_weights.fill(self._absent_weight)
        self._group_sums = np.zeros((ROW_GROUP_SIZE, LANE_COUNT))
        # An odd number of cache lines per lane keeps the lanes out of each other's cache sets.
        shape = LANE_COUNT, (row_count // ROW_GROUP_SIZE + 1 | 1) * ROW_GROUP_SIZE
        self._scores = allocate_aligned(shape, np.float32)
        self._counts = np.empty(shape, np.int32)

    def skip_rows(self, first_row: int) -> None:
        """Add the rows from `first_row` to the posting lists, without scoring them."""
        self._add_rare_overlaps(range(first_row, len(self._sums)), 0)

    def score_rows(self, rows: range) -> tuple[np.ndarray, np.ndarray]:
        """Return the scores and rare feature counts of `rows`, as `NeighborSelector` takes them."""
        starts, columns, weights = self._matrix.common
        starts = starts[rows.start :]
        entries = slice(starts[0], starts[len(rows)])
        cells = columns[entries] * np.intp(LANE_COUNT)
        cells += np.repeat(np.arange(len(rows)), np.diff(starts[: len(rows) + 1]))
        self._query_weights.reshape(-1)[cells] = weights[entries]
        combine = int(self._matrix.measure.combine)
        kernels.compute_common_overlaps(
            combine, self._query_weights, starts, columns, weights, self._group_sums, self._scores
        )
        self._query_weights.reshape(-1)[cells] = self._absent_weight
        return self._add_rare_overlaps(rows, len(rows))

    def _add_rare_overlaps(self, rows: range, lane_count: int) -> tuple[np.ndarray, np.ndarray]:
        matrix, outputs = self._matrix, (self._scores[:lane_count], self._counts[:lane_count])
        kernels.add_rare_overlaps(
            int(matrix.measure.combine),
            matrix.measure.normalizer.value,
            self._count_unit,
            rows.start,
            rows.stop,
            (*matrix.rare,),
            self._list_ranges,
            self._postings,
            matrix.norms,
            self._sums,
            *outputs,
        )
        return outputs


def _compute_max_overlap(matrix: WeightMatrix) -> float:
    """Return an upper bound of the overlap of any two rows."""
    max_norm = float(matrix.norms.max(initial=1))
    return max_norm**2 if matrix.measure.combine is Combine.PRODUCT else 2 * max_norm
