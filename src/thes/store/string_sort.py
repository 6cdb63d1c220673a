"""Sorting of encoded strings, several times faster than `sorted(set(strings))` for millions."""

import numpy as np

from thes.arrays import expand_ranges
from thes.store.strings import decode_strings, find_string_offsets

# By length: the mask of that many leading bytes of a big-endian integer.
_PREFIX_MASKS = np.array([(1 << 64) - (1 << 64 - 8 * length) for length in range(9)], np.uint64)


def sort_unique_strings(data: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the sorted distinct strings of the encoded `data`, and each string's index in them."""
    offsets, ranks = find_string_offsets(data), rank_strings(data)
    representatives = np.full(len(ranks), -1)
    representatives[ranks] = np.arange(len(ranks))
    is_used = representatives >= 0
    ids = representatives[is_used]
    strings = data.take(expand_ranges(offsets[ids], offsets[ids + 1] - offsets[ids]))
    return decode_strings(strings), (np.cumsum(is_used) - 1).take(ranks)


def rank_strings(data: np.ndarray) -> np.ndarray:
    """Return, for each string of the encoded `data`, the number of smaller strings.

    A radix sort with 8-byte digits. The order of UTF-8 bytes is the order of code points.
    """
    offsets = find_string_offsets(data)
    words = np.ndarray(len(data), ">u8", np.pad(data, (0, 8)), strides=(1,))  # at every offset
    ranks = np.zeros(len(offsets) - 1, np.int64)
    tied, depth = np.arange(len(ranks)), 0
    while len(tied):
        starts = offsets.take(tied) + depth
        masks = _PREFIX_MASKS.take(offsets.take(tied + 1) - starts, mode="clip")
        digits = words[starts] & masks
        order = np.argsort(digits)
        if depth:
            order = order.take(np.argsort(ranks.take(tied.take(order)), kind="stable"))
        tied, digits = tied.take(order), digits.take(order)
        indices, tied_ranks = np.arange(len(tied)), ranks.take(tied)
        is_group_start = np.diff(tied_ranks, prepend=-1) != 0
        is_run_start = is_group_start.copy()
        is_run_start[1:] |= digits[1:] != digits[:-1]
        tied_ranks += np.maximum.accumulate(indices * is_run_start)
        ranks[tied] = tied_ranks - np.maximum.accumulate(indices * is_group_start)
        is_unique = is_run_start & np.append(is_run_start[1:], True)
        tied, depth = tied[~is_unique & (digits & 0xFF != 0)], depth + 8
    return ranks
