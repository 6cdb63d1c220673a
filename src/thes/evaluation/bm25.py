"""Lucene's ranking of a query that synonym rules have expanded.

BM25 libraries precompute a score for each term and document, so they cannot express Lucene's
SynonymQuery, which adds the weighted frequencies of its terms before it saturates them.
"""

import numpy as np

from thes.export.search.analysis import Analyzer, Stems
from thes.export.search.rules import Rule, RuleSet, get_token_weight
from thes.export.search.term_counts import TermCounts
from thes.export.search.topics import compute_idf

K1, B = 1.2, 0.75
_EXACT_LENGTH_LIMIT = 24
_LENGTH_PRECISION_BITS = 4

type WeightedStems = list[tuple[str, float]]


def quantize_lengths(lengths: np.ndarray) -> np.ndarray:
    """Round document lengths down as Lucene does to store each in one byte."""
    excess = np.maximum(lengths - _EXACT_LENGTH_LIMIT, 0)
    shift = np.maximum(np.frexp(excess)[1] - _LENGTH_PRECISION_BITS, 0)
    return np.asarray(lengths - excess + (excess >> shift << shift))


class Bm25Scorer:
    def __init__(self, terms: TermCounts, analyzer: Analyzer) -> None:
        self._analyzer, self._counts = analyzer, terms.counts
        self._id_by_stem = {stem: term_id for term_id, stem in enumerate(terms.stems)}
        lengths = terms.counts.sum(axis=0).astype(np.int64)
        document_count = max(int(np.count_nonzero(lengths)), 1)
        self._idf = compute_idf(np.diff(terms.counts.indptr), document_count)
        mean_length = max(lengths.sum(), 1) / document_count
        self._norms = K1 * (1 - B + B * quantize_lengths(lengths) / mean_length)

    def score_query(self, query: str, rules: RuleSet) -> np.ndarray:
        """Return the score of every document. It is 0 where no term matches."""
        scores = np.zeros(len(self._norms))
        for tokens, rule in rules.match_query(query):
            paths = self._list_paths(" ".join(tokens), rule)
            if len(paths) > 1 and all(len(path) == 1 for path in paths):
                scores += self._score_synonyms([path[0] for path in paths])
                continue
            # With a phrase in the rule, each alternative is a clause that needs all its terms.
            for path in paths:
                term_scores = np.array([w * self._score_synonyms([(stem, 1)]) for stem, w in path])
                scores += term_scores.sum(axis=0) * term_scores.all(axis=0)
        return scores

    def _list_paths(self, phrase: str, rule: Rule) -> list[WeightedStems]:
        own_stems = self._analyzer.analyze_text(phrase)
        paths: dict[Stems, WeightedStems] = {
            own_stems: list(zip(own_stems, rule.weights, strict=False))
        }
        for text, weight, _ in rule.alternatives:
            stems = self._analyzer.analyze_text(text)
            token_weight = get_token_weight(weight, len(stems))
            paths.setdefault(stems, [(stem, token_weight) for stem in stems])
        return [path for path in paths.values() if path]

    def _score_synonyms(self, stems: WeightedStems) -> np.ndarray:
        """Score the terms as one, with the idf of the most frequent."""
        frequencies, idf, counts = np.zeros(len(self._norms)), [], self._counts
        for stem, weight in stems:
            if (term_id := self._id_by_stem.get(stem)) is not None:
                row = slice(*counts.indptr[term_id : term_id + 2])
                frequencies[counts.indices[row]] += weight * counts.data[row]
                idf.append(self._idf[term_id])
        return np.asarray(min(idf, default=0) * frequencies / (frequencies + self._norms))
