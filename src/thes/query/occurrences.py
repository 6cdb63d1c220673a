"""Corpus positions of a dependency arc, read incrementally from the occurrence table."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import find_indices
from thes.store.rows import RowTable

_CHUNK_SIZE = 1 << 15
# Head positions are only approximately sorted by dependent position, so head chunks overlap.
_CHUNK_OVERLAP = 1 << 9


def read_arc_occurrences(
    table: RowTable, head_id: int, relation_id: int, dependent_id: int, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return aligned head and dependent records, stopping at the chunk that reaches `limit`."""
    head_chunks = _read_chunks(table, head_id)
    heads = next(head_chunks)
    matched_heads, matched_dependents, match_count = [heads[:0]], [heads[:0]], 0
    for chunk in _read_chunks(table, dependent_id):
        pending = chunk[chunk["relation"] == relation_id]
        while len(pending) and match_count < limit:
            head_positions = pending["position"] + pending["head_offset"]
            head_indices = find_indices(np.ascontiguousarray(heads["position"]), head_positions)
            matched_heads.append(heads[head_indices[head_indices >= 0]])
            matched_dependents.append(pending[head_indices >= 0])
            match_count += len(matched_heads[-1])
            pending = pending[head_positions > heads["position"][-1]]
            if not len(pending) or (next_heads := next(head_chunks, None)) is None:
                break
            heads = np.concatenate([heads[-_CHUNK_OVERLAP:], next_heads])
        if match_count >= limit:
            break
    return np.concatenate(matched_heads), np.concatenate(matched_dependents)


def _read_chunks(table: RowTable, word_id: int) -> Iterator[np.ndarray]:
    row_start, row_stop = table.row_starts[word_id : word_id + 2].tolist()
    for start in range(row_start, row_stop, _CHUNK_SIZE):
        yield table.read_records(start, min(start + _CHUNK_SIZE, row_stop))
