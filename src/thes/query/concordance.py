"""Concordance lines, their wider context, and the frequency of a query by metadata field."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary
lazy from random import Random

import numpy as np

from thes.errors import UsageError
from thes.parse import SPACE_AFTER
from thes.query.concordance_results import Concordance, ConcordanceLine, FieldFrequency
from thes.query.phrase_search import (
    Hits,
    PhraseQuery,
    find_first_hits,
    find_phrase,
    open_token_index,
)
from thes.query.snapshot import IndexSnapshot
from thes.store.index import Index
from thes.store.token_index import PASSAGE_START
lazy from thes.query.arc_filter import filter_by_arc
lazy from thes.query.context_sort import sort_hits
lazy from thes.store.conditions import get_sort_key

_latest_hits: WeakKeyDictionary[Index, tuple[tuple[object, ...], Hits]] = WeakKeyDictionary()


@dataclass(frozen=True)
class HitQuery:
    """The arguments of `Thesaurus.concordance` that select the hits."""

    text: str
    pos: str | None
    exact: bool
    relation: str | None
    other: str | None
    other_pos: str | None
    where: str | Iterable[str]


def build_concordance(
    snapshot: IndexSnapshot,
    query: HitQuery,
    *,
    sort: str | None,
    sample: int | None,
    seed: int,
    offset: int,
    width: int,
    top: int | None,
) -> Concordance:
    if sort not in (None, "left", "right"):
        raise UsageError(f"sort must be left, right or None, got {sort!r}.")
    _require_minimum(0, offset=offset, width=width)
    _require_minimum(1, sample=sample)
    index = snapshot.index
    hits, total = _select_hits(snapshot, query, None if sort or sample or not top else offset + top)
    if sample is not None and sample < total:
        hits = hits.select(np.sort(Random(seed).sample(range(total), sample)))
    start, stop = min(offset, total), total if top is None else min(offset + top, total)
    if sort:
        hits = sort_hits(open_token_index(index), hits, sort, start, stop)
    else:
        hits = hits.select(slice(start, stop))
    return Concordance(_read_lines(index, hits, width), total, offset)


def count_by_field(
    snapshot: IndexSnapshot, query: HitQuery, field: str, *, top: int | None
) -> list[FieldFrequency]:
    documents = snapshot.index.documents
    column, is_selected = documents.get_column(field), documents.select_documents(query.where)
    hit_counts = _count_by_document(snapshot.index, _find_hits(snapshot, query))
    counts = column.sum_by_value(hit_counts * is_selected).astype(np.int64)
    word_counts = column.sum_by_value(documents.word_counts * is_selected).astype(np.int64)
    value_ids = np.flatnonzero(word_counts)
    value_ids = value_ids[np.argsort(-counts[value_ids], kind="stable")[:top]]
    rows = [
        FieldFrequency(column.values[value_id], count, 1e6 * count / word_count, word_count)
        for value_id, count, word_count in zip(
            *(array.tolist() for array in (value_ids, counts[value_ids], word_counts[value_ids])),
            strict=True,
        )
    ]
    return sorted(rows, key=lambda row: get_sort_key(row.value))


def read_wider_context(
    snapshot: IndexSnapshot, position: int, length: int, width: int
) -> ConcordanceLine:
    index = snapshot.index
    _require_minimum(0, position=position, width=width)
    _require_minimum(1, length=length)
    codes = open_token_index(index).codes
    stop = position + length
    if stop > len(codes) or (codes[position + 1 : stop] >= PASSAGE_START).any():
        raise UsageError(
            f"position {position} and length {length} are not within one passage of the corpus. "
            "Use the values of a concordance line from the current index."
        )
    [line] = _read_lines(index, Hits(np.array([position]), np.array([length])), 0)
    [document_index] = index.documents.find_documents(np.array([position]))
    first, last = index.documents.token_starts[document_index : document_index + 2].tolist()
    first, last = max(first, position - width), min(last, stop + width)
    forms, separators = [], []
    for span in index.tokens.read_range(first, last):
        forms += [span.forms[type_id] for type_id in span.type_ids.tolist()]
        separators += [" " * (flags & SPACE_AFTER) for flags in span.flags.tolist()]
    for token_index in np.flatnonzero(codes[first + 1 : last] >= PASSAGE_START):
        separators[token_index] = "\n"
    parts = [part for pair in zip(forms, separators, strict=True) for part in pair][:-1]
    left, right = parts[: 2 * (position - first)], parts[2 * (stop - first) - 1 :]
    return replace(line, left="".join(left), right="".join(right))


def _require_minimum(minimum: int, **arguments: int | None) -> None:
    for name, value in arguments.items():
        if value is not None and value < minimum:
            raise UsageError(f"{name} must be an integer >= {minimum}, got {value}.")


def _select_hits(snapshot: IndexSnapshot, query: HitQuery, limit: int | None) -> tuple[Hits, int]:
    """Return at least the first `limit` hits that pass `query.where`, and their total."""
    index = snapshot.index
    if query.where:
        is_selected = index.documents.select_documents(query.where)
        hits = _find_hits(snapshot, query)
        hits = hits.select(np.repeat(is_selected, _count_by_document(index, hits)))
        return hits, len(hits.starts)
    if limit and query.relation is query.other is query.other_pos is None:
        entry_ids = PhraseQuery(index, query.text, query.exact, query.pos).entry_ids
        if entry_ids is not None:
            return find_first_hits(open_token_index(index), entry_ids, limit)
    hits = _find_hits(snapshot, query)
    return hits, len(hits.starts)


def _find_hits(snapshot: IndexSnapshot, query: HitQuery) -> Hits:
    """Return the hits before `query.where`. Paging, sorting and counting reuse the latest."""
    key = query.text, query.pos, query.exact, query.relation, query.other, query.other_pos
    latest = _latest_hits.get(snapshot.index)
    if latest is None or latest[0] != key:
        latest = _latest_hits[snapshot.index] = key, _search_hits(snapshot, query)
    return latest[1]


def _search_hits(snapshot: IndexSnapshot, query: HitQuery) -> Hits:
    if query.other_pos is not None and query.other is None:
        raise UsageError("other_pos requires other, the collocate that it applies to.")
    hits = find_phrase(snapshot.index, query.text, exact=query.exact, pos=query.pos)
    if query.relation is None and query.other is None:
        return hits
    return filter_by_arc(
        snapshot, hits, query.text, query.pos, query.relation, query.other, query.other_pos
    )


def _count_by_document(index: Index, hits: Hits) -> np.ndarray:
    return np.diff(hits.starts.searchsorted(index.documents.token_starts))


def _read_lines(index: Index, hits: Hits, width: int) -> tuple[ConcordanceLine, ...]:
    order = np.argsort(hits.starts)  # corpus order decompresses each shard once
    hits = hits.select(order)
    excerpts = index.tokens.read_excerpts(hits.starts, hits.lengths, width)
    document_ids = index.documents.get_ids(index.documents.find_documents(hits.starts))
    lines = [
        ConcordanceLine(*excerpt[:3], document_id, *excerpt[3:], position, length)
        for excerpt, document_id, position, length in zip(
            excerpts, document_ids, hits.starts.tolist(), hits.lengths.tolist(), strict=True
        )
    ]
    return tuple(lines[line_index] for line_index in np.argsort(order).tolist())
