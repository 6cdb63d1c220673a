"""Compute the arrays of `TermStatistics` from the stored text."""

import numpy as np
from scipy.sparse import csr_array

from thes.export.search.analysis import Analyzer
from thes.export.search.derivations import find_derivations
from thes.export.search.general_words import load_general_words
from thes.export.search.term_counts import count_terms, sample_passages
from thes.export.search.topics import (
    RELATED_DTYPE,
    compute_idf,
    compute_term_weights,
    compute_topic_vectors,
    find_related_terms,
)
from thes.languages import get_language_pack
from thes.scoring.spelling import find_affix_opposites
from thes.store.index import Index
from thes.store.strings import encode_strings

_MAX_TERM_COUNT = 60_000
_MAX_TOPIC_TERM_COUNT = 25_000  # the similarity search is quadratic in it
_MIN_PASSAGE_COUNT = 100  # with fewer, co-occurrence is chance
_MAX_EXPANDED_DOCUMENT_SHARE = 0.1
_MIN_DERIVATION_DOCUMENT_FREQUENCY = 3


def estimate_statistics(index: Index, analyzer: Analyzer) -> dict[str, np.ndarray]:
    terms = count_terms(sample_passages(index), analyzer)
    order = np.argsort(-np.diff(terms.counts.indptr), kind="stable")[:_MAX_TERM_COUNT]
    counts, general_words = terms.counts[order], load_general_words(index.manifest.lang)
    stems = [terms.stems[i] for i in order.tolist()]
    corpus_forms = [terms.forms[i] for i in order.tolist()]
    words = [forms[0] for forms in corpus_forms]
    # Rules match before stemming, so they need the forms that only queries have.
    query_forms = [
        " ".join(dict.fromkeys(forms + general_words.forms_by_stem.get(stem, [])))
        for stem, forms in zip(stems, corpus_forms, strict=True)
    ]
    frequency, document_frequency = counts.sum(axis=1), np.diff(counts.indptr)
    zipf = np.array(list(map(general_words.get_zipf, words)))
    return {
        "stems": encode_strings(stems),
        "words": encode_strings(words),
        "forms": encode_strings(query_forms),
        "weights": compute_term_weights(frequency, document_frequency, zipf).round(2).clip(0.01),
        "idf": compute_idf(document_frequency, counts.shape[1]),
        "frequency": frequency,
        "document_frequency": document_frequency,
        **_relate_terms(index.manifest.lang, counts, stems, words),
    }


def _relate_terms(
    lang: str, counts: csr_array, stems: list[str], words: list[str]
) -> dict[str, np.ndarray]:
    passage_count = counts.shape[1]
    is_word = [word.isalnum() and not word.isdigit() for word in words]
    term_ids = np.flatnonzero(is_word)[:_MAX_TOPIC_TERM_COUNT]
    records, derivations = np.empty(0, RELATED_DTYPE), np.empty((0, 2), np.int64)
    if passage_count >= _MIN_PASSAGE_COUNT and len(term_ids):
        counts = counts[term_ids]
        vectors, document_frequency = compute_topic_vectors(counts), np.diff(counts.indptr)
        start = int(np.sum(document_frequency > _MAX_EXPANDED_DOCUMENT_SHARE * passage_count))
        records = find_related_terms(vectors, document_frequency, start, len(vectors))
        for field in ("term", "neighbor"):
            records[field] = term_ids[records[field]]
        if get_language_pack(lang).has_leading_stems:
            common_ids = term_ids[document_frequency >= _MIN_DERIVATION_DOCUMENT_FREQUENCY]
            derivations = term_ids[find_derivations([stems[i] for i in common_ids], vectors)]
    opposites = find_affix_opposites(words, np.zeros(len(words), np.uint8), lang)
    keys = [a << 32 | b for pair in opposites for a, b in (pair, pair[::-1])]
    record_keys = records["term"].astype(np.int64) << 32 | records["neighbor"]
    return {
        "related": records[~np.isin(record_keys, keys)],
        "derivations": derivations[~np.isin(derivations[:, 0] << 32 | derivations[:, 1], keys)],
    }
