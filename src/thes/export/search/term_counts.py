"""The term-document matrix of the stored text, as a search engine would index it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from thes.arrays import compute_offsets
from thes.export.search.analysis import Analyzer
from thes.id_map import IdMap
from thes.parse import SENTENCE_START, SPACE_AFTER
from thes.store.index import Index

MAX_SAMPLE_TOKENS = 8_000_000
_SAMPLE_RANGE_COUNT = 64
_MAX_PASSAGE_WORDS = 500

type _SegmentWords = tuple[int, list[str]]


class TermCounts(NamedTuple):
    stems: list[str]
    forms: list[list[str]]  # by stem, most frequent first
    counts: csr_array  # float32 of shape (stem_count, document_count)


def read_words(index: Index, start: int = 0, stop: int | None = None) -> Iterator[_SegmentWords]:
    """Yield the position and the whitespace-separated words of each segment in `start:stop`."""
    forms, pieces = None, np.empty(0, object)
    for span in index.tokens.read_range(start, stop):
        if span.forms is not forms:
            forms = span.forms
            pieces = np.array([*forms, *(f"{form} " for form in forms)], object)
        has_space = (span.flags & SPACE_AFTER).astype(bool)
        # The last token of a passage has no SPACE_AFTER flag.
        has_space[:-1] |= (span.flags[1:] & SENTENCE_START).astype(bool)
        text = "".join(pieces[span.type_ids + has_space * len(forms)].tolist())
        yield span.position, text.split()


def sample_passages(index: Index) -> Iterator[list[str]]:
    """Yield each short document, and equal parts of each long one.

    A corpus of more than MAX_SAMPLE_TOKENS is sampled in evenly spaced ranges.
    """
    token_count = index.tokens.token_count if index.manifest.file_count else 0
    ranges = [(0, token_count)] if token_count else []
    if token_count > MAX_SAMPLE_TOKENS:
        starts = (token_count * i // _SAMPLE_RANGE_COUNT for i in range(_SAMPLE_RANGE_COUNT))
        ranges = [(start, start + MAX_SAMPLE_TOKENS // _SAMPLE_RANGE_COUNT) for start in starts]
    for start, stop in ranges:
        for _, words in read_words(index, start, stop):
            part_count = -(-len(words) // _MAX_PASSAGE_WORDS)
            for part in range(part_count):
                yield words[len(words) * part // part_count : len(words) * (part + 1) // part_count]


def count_terms(documents: Iterable[list[str]], analyzer: Analyzer) -> TermCounts:
    """Count the stems in `documents`, each a list of whitespace-separated words."""
    word_ids, form_ids, stem_ids = IdMap[str](), IdMap[str](), IdMap[str]()
    word_counts = _count_ids([word_ids.get_ids(words) for words in documents], word_ids)
    # Each distinct word is tokenized once, and each distinct token is stemmed once.
    tokens = [analyzer.remove_stop_words(analyzer.tokenize_text(word)) for word in word_ids]
    token_ids = form_ids.get_ids(chain.from_iterable(tokens))
    word_forms = _make_matrix(token_ids, list(map(len, tokens)), len(form_ids))
    form_stem_ids = stem_ids.get_ids(analyzer.stem_tokens(form_ids.keys_by_id))
    form_stems = _make_matrix(form_stem_ids, [1] * len(form_ids), len(stem_ids))

    forms: list[list[str]] = [[] for _ in stem_ids]
    order = np.argsort(-(word_counts.sum(axis=0) @ word_forms), kind="stable")
    all_forms = form_ids.keys_by_id
    for form_id, stem_id in zip(order.tolist(), form_stem_ids[order].tolist(), strict=True):
        forms[stem_id].append(all_forms[form_id])
    counts = (word_counts @ (word_forms @ form_stems)).T.tocsr()
    return TermCounts(stem_ids.keys_by_id, forms, counts)


def _count_ids(rows: list[np.ndarray], ids: IdMap[str]) -> csr_array:
    columns = np.concatenate([np.empty(0, np.int64), *rows])
    return _make_matrix(columns, list(map(len, rows)), len(ids))


def _make_matrix(columns: np.ndarray, row_lengths: list[int], column_count: int) -> csr_array:
    """Return a matrix with a 1 for each of `columns`. Products sum the repeated entries."""
    data = np.ones(len(columns), np.float32), columns, compute_offsets(row_lengths)
    return csr_array(data, shape=(len(row_lengths), column_count))
