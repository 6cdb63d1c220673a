"""The order of concordance hits by their left or right context."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import find_run_starts
from thes.query.phrase_search import Hits
from thes.store.token_index import BUCKET_MASK, PASSAGE_START, TokenIndex

_MAX_DEPTH = 5  # context tokens; hits that agree on these stay in corpus order
_SAMPLE_SIZE = 4096
_CHUNK_SIZE = 1 << 14  # hits; keeps the temporary arrays in the CPU cache


def sort_hits(tokens: TokenIndex, hits: Hits, side: str, start: int, stop: int) -> Hits:
    """Return `start:stop` of `hits`, sorted by the lower-case tokens on `side`, nearest first.

    This is a most-significant-digit radix sort that skips the groups outside `start:stop`.
    """
    if start >= min(stop, len(hits.starts)):
        return hits.select(slice(0))
    return hits.select(_argsort_hits(tokens, hits, side == "left", 1, start, stop))


def _argsort_hits(
    tokens: TokenIndex, hits: Hits, is_left: bool, depth: int, start: int, stop: int
) -> np.ndarray:
    if depth > _MAX_DEPTH or len(hits.starts) == 1:
        return np.arange(start, min(stop, len(hits.starts)))
    index_arrays = []
    chunks = (slice(i, i + _CHUNK_SIZE) for i in range(0, len(hits.starts), _CHUNK_SIZE))
    keys = np.concatenate([_read_keys(tokens, hits.select(c), depth, is_left) for c in chunks])
    for key, indices, group_start, group_stop in _split_groups(keys, start, stop):
        if key == 0 or len(indices) == 1:
            index_arrays.append(indices[group_start:group_stop])
            continue
        offsets = -depth if is_left else hits.lengths[indices] + (depth - 1)
        form_ids = tokens.read_form_ids(hits.starts[indices] + offsets, key - 1)
        for _, ties, tie_start, tie_stop in _split_groups(form_ids, group_start, group_stop):
            tied_hits = hits.select(indices[ties])
            order = _argsort_hits(tokens, tied_hits, is_left, depth + 1, tie_start, tie_stop)
            index_arrays.append(indices[ties[order]])
    return np.concatenate(index_arrays)


def _read_keys(tokens: TokenIndex, hits: Hits, depth: int, is_left: bool) -> np.ndarray:
    """Return 1 + the bucket of each hit's context token at `depth`, or 0 outside the passage."""
    if is_left:
        boundary_codes = tokens.codes.take(hits.starts - (depth - 1) if depth > 1 else hits.starts)
        codes = tokens.codes.take(hits.starts - depth)
    else:
        positions = hits.starts + (hits.lengths + (depth - 1))
        # The position after the corpus wraps to the first token, which starts a passage.
        boundary_codes = codes = tokens.codes.take(positions, mode="wrap")
    keys: np.ndarray = ((codes & BUCKET_MASK) + 1) * (boundary_codes < PASSAGE_START)
    return keys


def _split_groups(
    keys: np.ndarray, start: int, stop: int
) -> Iterator[tuple[int, np.ndarray, int, int]]:
    """Yield (key, indices, start, stop) for each group of equal keys in sorted `keys[start:stop]`.

    The yielded `start` and `stop` are relative to the group.
    """
    candidates = None
    if len(keys) > 4 * _SAMPLE_SIZE:  # a sample's quantile bounds the keys that need sorting
        sample = np.sort(keys[:: len(keys) // _SAMPLE_SIZE])
        quantile = min(stop * len(sample) // len(keys) * 2 + 4, len(sample) - 1)
        candidates = np.flatnonzero(keys <= sample[quantile])
    if candidates is None or len(candidates) < stop:
        candidates = np.arange(len(keys))
    order = candidates[np.argsort(keys[candidates], kind="stable")]
    bounds = np.append(find_run_starts(keys[order]), len(order))
    for group_index in range(int(bounds.searchsorted(start, "right")) - 1, len(bounds) - 1):
        low, high = bounds[group_index : group_index + 2].tolist()
        if low >= stop:
            break
        yield int(keys[order[low]]), order[low:high], max(start - low, 0), min(stop, high) - low
