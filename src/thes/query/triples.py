"""Dependency triple counts, for one word or for the whole corpus."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from thes.arrays import count_by_key
from thes.pos import POS
from thes.query.lookup import get_pos_codes, resolve_word
from thes.query.results import Triple
from thes.query.snapshot import IndexSnapshot, argsort_by_count

# Aligned arrays of word ids, feature ids and counts.
type TripleBatch = tuple[np.ndarray, np.ndarray, np.ndarray]

_READ_BATCH_SIZE = 1 << 17
_DECODE_BATCH_SIZE = 1024
_FORMAT_BATCH_SIZE = 1 << 13  # a pager shows the first rows while the rest is formatted


def list_triples(
    snapshot: IndexSnapshot,
    query: str | None,
    pos: str | None,
    relation: str | None,
    *,
    top: int | None,
) -> list[Triple] | Iterator[Triple]:
    rows = _decode_batches(snapshot, _read_batches(snapshot, query, pos, relation, top))
    return islice(rows, top) if query is None else list(rows)


def format_triples(
    snapshot: IndexSnapshot,
    format_field: Callable[[str, str | int], str],
    query: str | None,
    pos: str | None,
    relation: str | None,
) -> Iterator[str]:
    """Yield the triples as chunks of text, caching the `format_field` result of each value."""
    batches = _read_batches(snapshot, query, pos, relation, None)
    table, vocabulary = snapshot.index.counts, snapshot.vocabulary

    def format_column(name: str, values: Iterable[str | int]) -> np.ndarray:
        return np.array([format_field(name, value) for value in values], object)

    relation_fields = format_column("relation", table.relations)
    pos_fields, other_pos_fields = format_column("pos", POS), format_column("other_pos", POS)
    other_fields = np.empty(len(vocabulary), object)
    is_formatted = np.zeros(len(vocabulary), bool)

    def format_batch(word_ids: np.ndarray, feature_ids: np.ndarray, counts: np.ndarray) -> str:
        other_ids = table.feature_word[feature_ids]
        new_ids, _ = count_by_key(other_ids[~is_formatted[other_ids]])
        other_fields[new_ids] = format_column("other", vocabulary.lemmas.get_strings(new_ids))
        is_formatted[new_ids] = True
        unique_word_ids, word_indices = np.unique(word_ids, return_inverse=True)
        word_fields = format_column("word", vocabulary.lemmas.get_strings(unique_word_ids))
        unique_counts, count_indices = np.unique(counts, return_inverse=True)
        columns = [
            (word_fields + pos_fields[vocabulary.pos[unique_word_ids]])[word_indices],
            relation_fields[table.feature_relation[feature_ids]],
            other_fields[other_ids],
            other_pos_fields[vocabulary.pos[other_ids]],
            format_column("count", unique_counts.tolist())[count_indices],
        ]
        return "".join(np.stack(columns, axis=1).ravel().tolist())

    return (format_batch(*chunk) for chunk in _split_batches(batches, _FORMAT_BATCH_SIZE))


def _split_batches(batches: Iterator[TripleBatch], size: int) -> Iterator[TripleBatch]:
    for word_ids, feature_ids, counts in batches:
        for start in range(0, len(word_ids), size):
            rows = slice(start, start + size)
            yield word_ids[rows], feature_ids[rows], counts[rows]


def _decode_batches(snapshot: IndexSnapshot, batches: Iterator[TripleBatch]) -> Iterator[Triple]:
    for word_ids, feature_ids, counts in _split_batches(batches, _DECODE_BATCH_SIZE):
        for word_id, context, count in zip(
            word_ids.tolist(), snapshot.decode_features(feature_ids), counts.tolist(), strict=True
        ):
            yield Triple(*snapshot.get_lemma_and_pos(word_id), *context, count)


def _read_batches(
    snapshot: IndexSnapshot,
    query: str | None,
    pos: str | None,
    relation: str | None,
    top: int | None,
) -> Iterator[TripleBatch]:
    """Validate the arguments eagerly and return a lazy iterator over the batches."""
    relation_id = snapshot.get_relation_id(relation)
    if query is None:
        return _read_all_triples(snapshot, get_pos_codes(pos), relation_id)
    word_ids = resolve_word(snapshot, query, pos, include_rare=True)
    return (_read_word_triples(snapshot, word_id, relation_id, top) for word_id in word_ids)


def _read_word_triples(
    snapshot: IndexSnapshot, word_id: int, relation_id: int | None, top: int | None
) -> TripleBatch:
    records = snapshot.read_context_counts(word_id, relation_id)
    order = argsort_by_count(records)[:top]
    return np.full(len(order), word_id), records["feature"][order], records["count"][order]


def _read_all_triples(
    snapshot: IndexSnapshot, pos_codes: range, relation_id: int | None
) -> Iterator[TripleBatch]:
    table = snapshot.index.counts
    record_count = int(table.row_starts[-1])
    for start in range(0, record_count, _READ_BATCH_SIZE):
        stop = min(start + _READ_BATCH_SIZE, record_count)
        records = table.read_records(start, stop)
        word_ids = np.searchsorted(table.row_starts, np.arange(start, stop), side="right") - 1
        keep_mask = np.isin(snapshot.vocabulary.pos[word_ids], pos_codes)
        if relation_id is not None:
            keep_mask &= table.feature_relation[records["feature"]] == relation_id
        if keep_mask.any():
            yield word_ids[keep_mask], records["feature"][keep_mask], records["count"][keep_mask]
