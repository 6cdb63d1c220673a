"""Example sentences for a word, sampled evenly from the corpus and ranked by readability.

Examples are selected in rounds whose sizes do not depend on `top`, so a longer list extends a
shorter one.
"""

import math
import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from thes.query.lookup import resolve_word
from thes.query.occurrences import read_arc_occurrences
from thes.query.results import Example
from thes.query.snapshot import IndexSnapshot, argsort_by_count
from thes.query.term_lookup import find_phrase_term
from thes.store.index import Index
from thes.store.occurrences import OCCURRENCE_DTYPE
from thes.store.rows import RowTable
from thes.store.tokens import Sentence
lazy from thes.query.phrase_search import Hits

# Occurrence records: one for the word and, optionally, one for its collocate.
type Match = tuple[np.void, ...]

_FIRST_ROUND_SIZE = 10  # examples
# Candidates are drawn in windows of consecutive matches, which mostly share a shard.
_WINDOW_SIZE = 4
_REGION_TOKENS = 1 << 16
_REGIONS_PER_EXAMPLE = 2  # limits the shards to decompress for a rare word
_SAME_REGION_PENALTY = 4
_CHUNK_SIZE, _CACHED_CHUNKS = 1 << 12, 256
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_MIN_PREFERRED_TOKENS = 10
_MAX_PREFERRED_TOKENS = 28
_SYMBOL_OR_NUMBER = re.compile(r"""[^\w\s,.'-]|\d+""")


class _Candidate(NamedTuple):
    penalty: float
    sentence: Sentence
    match: Match


class _CachedRowTable(RowTable):
    """Decompresses a range once, although each collocate reads the word's row again."""

    def __init__(self, table: RowTable) -> None:
        vars(self).update(vars(table), read_records=lru_cache(_CACHED_CHUNKS)(table.read_records))


def find_examples(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    relation: str | None,
    other: str | None,
    other_pos: str | None,
    *,
    top: int | None,
) -> list[Example]:
    relation_id = snapshot.get_relation_id(relation)
    collocate_ids = None
    if other is not None:
        collocate_ids = resolve_word(snapshot, other, other_pos, include_rare=True)
    table, rows = _CachedRowTable(snapshot.index.occurrences), []
    if (
        relation_id is None
        and collocate_ids is None
        and (match := find_phrase_term(snapshot, query, pos))
    ):
        term, hits = match
        candidates = list(islice(_select_candidates(snapshot.index, _sample_hits(hits)), top))
        return _make_examples(snapshot, (term.word, term.pos), candidates)
    for word_id in resolve_word(snapshot, query, pos, include_rare=True):
        if relation_id is None and collocate_ids is None:
            windows = _sample_word(table, word_id)
        else:
            windows = _sample_contexts(snapshot, table, word_id, relation_id, collocate_ids)
        candidates = list(islice(_select_candidates(snapshot.index, windows), top))
        rows += _make_examples(snapshot, snapshot.get_lemma_and_pos(word_id), candidates)
    return rows


def _iterate_windows(match_count: int, first_fraction: float = 0.5) -> Iterator[range]:
    """Partition the match indices into windows, such that every prefix is spread evenly."""
    window_count = math.ceil(match_count / _WINDOW_SIZE)
    stride = round(window_count / _GOLDEN_RATIO)
    while math.gcd(stride, window_count) > 1:  # a coprime stride visits each window once
        stride += 1
    for step in range(window_count):
        start = (int(first_fraction * window_count) + step * stride) % window_count * _WINDOW_SIZE
        yield range(start, min(start + _WINDOW_SIZE, match_count))


def _sample_word(table: RowTable, word_id: int) -> Iterator[list[Match]]:
    """Yield all occurrences of a word in windows, reading its row only as far as necessary."""
    row_start, row_stop = table.row_starts[word_id : word_id + 2].tolist()
    for window in _iterate_windows(row_stop - row_start):
        offset = window.start % _CHUNK_SIZE
        chunk_start = row_start + window.start - offset
        chunk = table.read_records(chunk_start, min(chunk_start + _CHUNK_SIZE, row_stop))
        yield [(record,) for record in chunk[offset : offset + len(window)].copy()]


def _sample_hits(hits: Hits) -> Iterator[list[Match]]:
    records = np.zeros(len(hits.starts), OCCURRENCE_DTYPE)
    records["position"], records["last_offset"] = hits.starts, hits.lengths - 1
    for window in _iterate_windows(len(records)):
        yield [(records[index],) for index in window]


def _sample_contexts(
    snapshot: IndexSnapshot,
    table: RowTable,
    word_id: int,
    relation_id: int | None,
    collocate_ids: list[int] | None,
) -> Iterator[list[Match]]:
    """Yield a window of each context that passes the filters in turn, most frequent first."""
    counts = snapshot.index.counts
    records = snapshot.read_context_counts(word_id, relation_id)
    if collocate_ids is not None:
        records = records[np.isin(counts.feature_word[records["feature"]], collocate_ids)]

    def sample_context(rank: int, feature_id: int, count: int) -> Iterator[list[Match]]:
        other_id = int(counts.feature_word[feature_id])
        relation_id = int(counts.feature_relation[feature_id])
        if relation_id & 1:  # odd ids are inverse relations, in which the word is the dependent
            others, words = read_arc_occurrences(table, other_id, relation_id ^ 1, word_id, count)
        else:
            words, others = read_arc_occurrences(table, word_id, relation_id, other_id, count)
        for window in _iterate_windows(len(words), (0.5 + rank * _GOLDEN_RATIO) % 1):
            yield [(words[index], others[index]) for index in window]

    contexts = records[argsort_by_count(records)].tolist()
    samplers = deque(sample_context(rank, *context) for rank, context in enumerate(contexts))
    while samplers:
        if window := next(sampler := samplers.popleft(), None):
            samplers.append(sampler)
            yield window


def _select_candidates(index: Index, windows: Iterator[list[Match]]) -> Iterator[_Candidate]:
    """Yield every distinct sentence. Each round yields the best of those read and not yielded."""
    pending: list[_Candidate] = []
    seen_texts: set[str] = set()
    while True:
        # Doubling keeps the number of passes over the shards logarithmic.
        round_size = max(_FIRST_ROUND_SIZE, len(seen_texts) - len(pending))
        while matches := _take_matches(windows, round_size):
            sentences = index.tokens.read_sentences([match[0]["position"] for match in matches])
            for sentence, match in zip(sentences, matches, strict=True):
                if sentence.text not in seen_texts:
                    seen_texts.add(sentence.text)
                    pending.append(_Candidate(_compute_penalty(sentence), sentence, match))
            if len(pending) >= round_size:  # duplicates can require more matches
                break
        pending = _rank_candidates(pending)
        if not matches:
            yield from pending
            return
        yield from pending[:round_size]
        del pending[:round_size]


def _take_matches(windows: Iterator[list[Match]], example_count: int) -> list[Match]:
    """Return enough matches to choose `example_count` examples from, sorted by position."""
    matches: list[Match] = []
    regions: set[int] = set()
    for window in windows:
        matches += window
        regions.update(int(match[0]["position"]) // _REGION_TOKENS for match in window)
        if (
            len(matches) >= _WINDOW_SIZE * example_count
            or len(regions) >= _REGIONS_PER_EXAMPLE * example_count
        ):
            break
    return sorted(matches, key=lambda match: match[0]["position"])


def _rank_candidates(candidates: list[_Candidate]) -> list[_Candidate]:
    """Sort by penalty, which rises for each better candidate from the same corpus region."""
    region_counts: Counter[int] = Counter()

    def compute_key(candidate: _Candidate) -> tuple[float, float]:
        region = candidate.sentence.position // _REGION_TOKENS
        region_counts[region] += 1
        penalty = candidate.penalty + _SAME_REGION_PENALTY * region_counts[region]
        return penalty, region * _GOLDEN_RATIO % 1  # ties must not favour the first regions

    return sorted(sorted(candidates, key=lambda candidate: candidate.penalty), key=compute_key)


def _make_examples(
    snapshot: IndexSnapshot, lemma_and_pos: tuple[str, str], candidates: list[_Candidate]
) -> list[Example]:
    sentences = [candidate.sentence for candidate in candidates]
    ids, titles = [sentence.source for sentence in sentences], [""] * len(sentences)
    if snapshot.index.has_documents:
        documents = snapshot.index.documents
        indices = documents.find_documents([sentence.position for sentence in sentences])
        ids, titles = documents.get_ids(indices), documents.get_titles(indices)
    return [
        Example(
            *lemma_and_pos,
            sentence.text,
            _compute_highlight_spans(sentence, match),
            sentence.source,
            sentence.unit,
            sentence.source_position,
            document_id,
            title,
        )
        for (_, sentence, match), document_id, title in zip(candidates, ids, titles, strict=True)
    ]


def _compute_penalty(sentence: Sentence) -> float:
    """Return 0 for a complete sentence of the preferred length without numbers or symbols."""
    text, token_count = sentence.text, len(sentence.spans)
    length_penalty = max(
        2 * (_MIN_PREFERRED_TOKENS - token_count), (token_count - _MAX_PREFERRED_TOKENS) / 2, 0
    )
    is_terminated = text.rstrip("\"'”»)").endswith((".", "?", "!", "。"))
    fragment_penalty = 6 * (text[:1].islower() + (not is_terminated))
    return length_penalty + fragment_penalty + 1.5 * len(_SYMBOL_OR_NUMBER.findall(text))


def _compute_highlight_spans(sentence: Sentence, records: Match) -> tuple[tuple[int, int], ...]:
    """Return the sorted, disjoint character spans of the occurrences in `records`."""
    spans = []
    for record in records:
        token_index = int(record["position"]) - sentence.position
        for fields in (("first_offset", "last_offset"), ("particle_offset", "particle_offset")):
            first, last = (token_index + int(record[field]) for field in fields)
            if 0 <= first <= last < len(sentence.spans):
                spans.append((sentence.spans[first][0], sentence.spans[last][1]))
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return tuple(merged)
