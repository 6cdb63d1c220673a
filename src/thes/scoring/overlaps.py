"""Overlaps of a few weight rows in pure numpy, so that queries need not import numba."""

import numpy as np

from thes.scoring.measures import Combine
from thes.scoring.weights import WeightRows

_COLUMN_BATCH_SIZE = 4096


def count_shared_columns(query: WeightRows, candidates: WeightRows) -> np.ndarray:
    """Return the number of columns that each row of `candidates` shares with the `query` row."""
    shared_entries = np.flatnonzero(np.isin(candidates.columns, query.columns, kind="table"))
    return np.diff(np.searchsorted(shared_entries, candidates.starts))


def compute_overlap_matrices(rows: WeightRows, combine: Combine) -> tuple[np.ndarray, np.ndarray]:
    """Return two square matrices: the overlaps of `rows`, and their shared column counts."""
    row_count, weights = len(rows.starts) - 1, np.abs(rows.weights)
    row_indices = np.repeat(np.arange(row_count), np.diff(rows.starts))
    columns = rows.columns if (rows.weights < 0).any() else rows.features
    self_overlaps = np.bincount(row_indices, combine(weights, weights), row_count)

    is_shared = np.bincount(columns) > 1
    entries = np.flatnonzero(is_shared.take(columns))
    columns = (np.cumsum(is_shared, dtype=np.int32) - 1).take(columns.take(entries))
    order = np.argsort((columns // _COLUMN_BATCH_SIZE).astype(np.uint16), kind="stable")
    entries, columns = entries.take(order), columns.take(order)
    cells = columns % _COLUMN_BATCH_SIZE * row_count + row_indices.take(entries)
    boundaries = np.flatnonzero(np.diff(columns // _COLUMN_BATCH_SIZE)) + 1
    batches = zip(np.split(cells, boundaries), np.split(weights[entries], boundaries), strict=True)

    overlaps, shared_counts = np.zeros((2, row_count, row_count))
    for batch_cells, batch_weights in batches:
        dense = np.zeros((_COLUMN_BATCH_SIZE, row_count))
        dense.reshape(-1)[batch_cells] = batch_weights
        indicator = (dense > 0).astype(np.float32)
        overlaps += _compute_dense_overlaps(dense, indicator, combine)
        shared_counts += indicator.T @ indicator
    np.fill_diagonal(overlaps, self_overlaps)
    np.fill_diagonal(shared_counts, np.diff(rows.starts))
    return overlaps, shared_counts


def _compute_dense_overlaps(
    dense: np.ndarray, indicator: np.ndarray, combine: Combine
) -> np.ndarray:
    if combine is Combine.PRODUCT:
        return np.asarray(dense.T @ dense)
    if combine is Combine.SUM:
        one_sided_sums: np.ndarray = dense.T @ indicator
        return np.asarray(one_sided_sums + one_sided_sums.T)
    overlaps = np.zeros((dense.shape[1],) * 2)
    for row, weights in enumerate(dense.T):
        features = np.flatnonzero(weights)
        overlaps[row] = np.minimum(dense[features], weights[features, None]).sum(axis=0)
    return overlaps
