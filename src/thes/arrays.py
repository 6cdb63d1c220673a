"""NumPy helpers for ranges, sorted keys and structured arrays."""

from collections.abc import Sequence

import numpy as np


def expand_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Concatenate `arange(start, start + length)` for each of `starts` and `lengths`."""
    lengths = np.asarray(lengths, np.int64)
    offsets = np.cumsum(lengths) - lengths
    shifts = np.asarray(starts, np.int64) - offsets
    indices: np.ndarray = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    return indices


def compute_offsets(lengths: np.ndarray | list[int]) -> np.ndarray:
    """Return the int64 cumulative sum of `lengths` with a leading 0, like a CSR `indptr`."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def find_run_starts(keys: np.ndarray) -> np.ndarray:
    """Return the first index of each run of equal `keys`."""
    is_run_start = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_run_start[1:])
    return np.flatnonzero(is_run_start)


def find_distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted index of each distinct key's first occurrence, and each key's rank there.

    `keys[first_indices][ranks]` equals `keys`. `np.unique` would need a slower, stable sort.
    """
    order = np.argsort(keys)
    starts = find_run_starts(keys.take(order))
    first_indices = np.minimum.reduceat(order, starts)
    is_first = np.zeros(len(keys), bool)
    is_first[first_indices] = True
    run_ranks, ranks = np.cumsum(is_first).take(first_indices) - 1, np.empty(len(keys), np.int64)
    ranks[order] = np.repeat(run_ranks, np.diff(starts, append=len(keys)))
    return np.flatnonzero(is_first), ranks


def renumber_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `np.unique(ids, return_inverse=True)` for small non-negative `ids`, without a sort."""
    is_used = np.zeros(ids.max(initial=0) + 1, bool)
    is_used[ids] = True
    distinct_ids, ranks = np.flatnonzero(is_used), np.empty(len(is_used), np.intp)
    ranks[distinct_ids] = np.arange(len(distinct_ids))
    return distinct_ids, ranks.take(ids)


def sort_pairs(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort `keys`, and `values` with them. Equal keys are in no specific order."""
    if keys.dtype == np.int64 and values.dtype.kind in "iu" and len(keys) and values.min() >= 0:
        min_key, value_bits = int(keys.min()), int(values.max()).bit_length()
        # Sorting one packed array is several times faster than `argsort`.
        if (int(keys.max()) - min_key).bit_length() + value_bits < 64:
            packed = keys - min_key
            packed <<= value_bits
            packed |= values.astype(np.int64, copy=False)
            packed.sort()
            values = packed & (1 << value_bits) - 1
            packed >>= value_bits
            packed += min_key
            return packed, values
    order = np.argsort(keys)
    return keys.take(order), values.take(order)


def join_keys(left_keys: np.ndarray, right_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the left and right index of each pair of equal keys, in order of those indices."""
    order = np.argsort(right_keys, kind="stable")
    sorted_keys = right_keys.take(order)
    starts = sorted_keys.searchsorted(left_keys)
    lengths = sorted_keys.searchsorted(left_keys, "right") - starts
    return np.repeat(np.arange(len(starts)), lengths), order.take(expand_ranges(starts, lengths))


def count_by_key(
    keys: np.ndarray, counts: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted unique `keys` and the sum of `counts` (default: ones) for each."""
    if counts is None:
        keys = np.sort(keys)
        starts = find_run_starts(keys)
        return keys[starts], np.diff(starts, append=len(keys))
    keys, counts = sort_pairs(keys, counts)
    starts = find_run_starts(keys)
    return keys.take(starts), np.add.reduceat(counts, starts, dtype=np.int64)


def find_indices(sorted_keys: np.ndarray, query_keys: np.ndarray) -> np.ndarray:
    """Return the index of each of `query_keys` in `sorted_keys`, or -1 if absent."""
    if not len(sorted_keys):
        return np.full(len(query_keys), -1)
    # Sorted queries cause fewer CPU cache misses.
    query_keys, order = sort_pairs(query_keys, np.arange(len(query_keys)))
    indices = np.empty(len(query_keys), np.int64)
    candidates = np.minimum(np.searchsorted(sorted_keys, query_keys), len(sorted_keys) - 1)
    indices[order] = np.where(sorted_keys[candidates] == query_keys, candidates, -1)
    return indices


def contains_keys(sorted_keys: np.ndarray, query_keys: np.ndarray) -> np.ndarray:
    """Return `find_indices(...) >= 0`, faster if `query_keys` are sorted or `sorted_keys` few."""
    if not len(sorted_keys):
        return np.zeros(len(query_keys), bool)
    indices = sorted_keys.searchsorted(query_keys.astype(sorted_keys.dtype, copy=False))
    return np.asarray(sorted_keys.take(indices, mode="clip") == query_keys)


def view_read_only(array: np.ndarray) -> np.ndarray:
    """Match the type of memory-mapped arrays, so that numba compiles only one signature."""
    view = array.view()
    view.flags.writeable = False
    return view


def view_as_bytes(records: np.ndarray) -> np.ndarray:
    """View each record as one void scalar, which NumPy copies faster than field by field."""
    return records.view(f"V{records.itemsize}")


def concatenate_records(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Concatenate structured `arrays` of one dtype into a new array."""
    return np.concatenate([view_as_bytes(array) for array in arrays]).view(arrays[0].dtype)


def copy_records(records: np.ndarray) -> np.ndarray:
    return view_as_bytes(records).copy().view(records.dtype)


def sort_rows(records: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Sort each row of the 2-D `records` by the same row of `keys`, ascending."""
    row_count, column_count = keys.shape
    flat_order: np.ndarray = np.argsort(keys) + column_count * np.arange(row_count)[:, None]
    return records.take(flat_order)


def split_rows(row_count: int, batch_size: int) -> list[range]:
    """Return at least one range, so that an empty table needs no special case."""
    starts = range(0, max(row_count, 1), batch_size)
    return [range(start, min(start + batch_size, row_count)) for start in starts]
