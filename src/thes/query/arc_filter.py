"""The positions at which a word has a given relation or collocate."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import contains_keys, find_indices
from thes.query.lookup import resolve_word
from thes.query.phrase_search import Hits
from thes.query.snapshot import IndexSnapshot
from thes.store.derived_cache import load_cached_arrays
from thes.store.index import Index
from thes.store.rows import RowTable
from thes.threads import map_in_threads

# Rows that are closer than this many records are read together, since they share blocks.
_MAX_GAP, _MAX_READ_SIZE = 1 << 13, 1 << 17
# A frequent word's collocates fill much of the table, so one scan of it all serves such words.
_MAX_UNCACHED_RECORDS = 1 << 21
_CACHE_VERSION = 1


def filter_by_arc(
    snapshot: IndexSnapshot,
    hits: Hits,
    query: str,
    pos: str | None,
    relation: str | None,
    other: str | None,
    other_pos: str | None,
) -> Hits:
    """Return the `hits` in which the word `query` has `relation` and the collocate `other`."""
    relation_id = snapshot.get_relation_id(relation)
    other_ids = None
    if other is not None:
        other_ids = resolve_word(snapshot, other, other_pos, include_rare=True)
    is_match = np.zeros(len(hits.starts), bool)
    if len(is_match):
        for word_id in resolve_word(snapshot, query, pos, include_rare=True):
            for positions in _find_arc_positions(snapshot, word_id, relation_id, other_ids):
                indices = hits.starts.searchsorted(positions, "right") - 1
                is_inside = positions < hits.starts[indices] + hits.lengths[indices]
                is_match[indices[is_inside & (indices >= 0)]] = True
    return hits.select(is_match)


def _find_arc_positions(
    snapshot: IndexSnapshot, word_id: int, relation_id: int | None, other_ids: list[int] | None
) -> Iterator[np.ndarray]:
    counts, table = snapshot.index.counts, snapshot.index.occurrences
    records = table.read_row(word_id)
    if other_ids is None and relation_id is not None and relation_id & 1:
        yield records["position"][records["relation"] == relation_id ^ 1]
        return
    feature_ids = snapshot.read_context_counts(word_id, relation_id)["feature"]
    if other_ids is not None:
        feature_ids = feature_ids[np.isin(counts.feature_word[feature_ids], other_ids)]
    # Only a dependent's record has the arc. Odd relation ids make the word the dependent.
    collocate_ids = counts.feature_word[feature_ids]
    is_dependent = counts.feature_relation[feature_ids] & 1 == 1
    if is_dependent.any():
        arcs = records if relation_id is None else records[records["relation"] == relation_id ^ 1]
        head_positions = arcs["position"] + arcs["head_offset"]
        for head_id in set(collocate_ids[is_dependent].tolist()):
            positions = table.read_row(head_id)["position"].copy()
            is_arc = (find_indices(positions, head_positions) >= 0) & (arcs["head_offset"] != 0)
            yield arcs["position"][is_arc]
    ranges = _merge_rows(table, collocate_ids[~is_dependent], other_ids is None)
    positions = records["position"].copy()
    record_count = sum(stop - start for start, stop in ranges)
    if relation_id is not None and other_ids is None and record_count > _MAX_UNCACHED_RECORDS:
        head_positions = _load_head_positions(snapshot.index, relation_id)
    elif ranges:
        head_positions = _read_head_positions(table, ranges, relation_id)
    else:
        return
    yield positions.compress(contains_keys(head_positions, positions))


def _load_head_positions(index: Index, relation_id: int) -> np.ndarray:
    """Return the sorted head positions of all arcs with `relation_id`, cached on first use."""

    def compute_arrays() -> dict[str, np.ndarray]:
        table = index.occurrences
        row_ranges = table.split_into_batches(_MAX_READ_SIZE)
        positions = _read_head_positions(table, table.row_starts[row_ranges].tolist(), relation_id)
        return {"positions": positions.astype(np.min_scalar_type(index.tokens.token_count))}

    name = f"head-positions-{relation_id}"
    return load_cached_arrays(index, name, _CACHE_VERSION, compute_arrays)["positions"]


def _read_head_positions(
    table: RowTable, ranges: list[list[int]], relation_id: int | None
) -> np.ndarray:
    """Return the sorted head positions of the arcs with `relation_id` in the record `ranges`."""

    def read_range(record_range: list[int]) -> np.ndarray:
        arcs = table.read_records(*record_range)
        is_arc = arcs["head_offset"] != 0
        if relation_id is not None:
            is_arc &= arcs["relation"] == relation_id
        indices = np.flatnonzero(is_arc)
        return np.asarray(arcs["position"][indices] + arcs["head_offset"][indices])

    return np.sort(np.concatenate(map_in_threads(read_range, ranges)))


def _merge_rows(table: RowTable, word_ids: np.ndarray, allow_gaps: bool) -> list[list[int]]:
    """Return the record ranges of the sorted `word_ids`, with `allow_gaps` also of rows between."""
    ranges: list[list[int]] = []
    starts, stops = table.row_starts[word_ids].tolist(), table.row_starts[word_ids + 1].tolist()
    for start, stop in dict.fromkeys(zip(starts, stops, strict=True)):
        is_near = allow_gaps and ranges and start - ranges[-1][1] < _MAX_GAP
        if is_near and stop - ranges[-1][0] < _MAX_READ_SIZE:
            ranges[-1][1] = stop
        else:
            ranges.append([start, stop])
    return ranges
