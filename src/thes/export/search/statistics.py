"""The stems of a corpus with their weights and related stems. Decisions do not affect them."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from thes.export.search.analysis import Analyzer
from thes.store.derived_cache import load_cached_arrays
from thes.store.index import Index
from thes.store.strings import decode_strings
lazy from thes.export.search.estimation import estimate_statistics

# Increment it when the same index would give other statistics or links.
RULES_VERSION = 4


class TermStatistics:
    """Parallel sequences by term id, which is the rank of a stem by document frequency."""

    def __init__(self, arrays: Mapping[str, np.ndarray], analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.stems = decode_strings(arrays["stems"])
        self.words = decode_strings(arrays["words"])  # the most frequent form of each stem
        self.id_by_stem = {stem: term_id for term_id, stem in enumerate(self.stems)}
        self.weights: list[float] = arrays["weights"].tolist()
        self.idf = arrays["idf"]
        self.frequency = arrays["frequency"]
        self.document_frequency = arrays["document_frequency"]
        self.derivations = arrays["derivations"]  # pairs of term ids, in both orders
        self._forms = decode_strings(arrays["forms"])
        self._related = arrays["related"]
        self.has_topics = len(self._related) > 0  # False for a corpus with few passages
        self._related_starts: list[int] = np.searchsorted(
            self._related["term"], np.arange(len(self.stems) + 1)
        ).tolist()

    def get_forms(self, term_id: int) -> list[str]:
        """Return the forms of a stem in the corpus, then those in the general language."""
        return self._forms[term_id].split()

    def get_related(self, term_id: int) -> list[tuple[int, int, float]]:
        """Return (term id, neighbour id, similarity) by descending similarity."""
        start, stop = self._related_starts[term_id : term_id + 2]
        records: list[tuple[int, int, float]] = self._related[start:stop].tolist()
        return records

    def differ_in_topic(self, first: str, second: str) -> bool:
        """Return whether neither word is related to the other. False without topic evidence.

        A phrase has no topic vector, so it is related to nothing.
        """
        if not self.has_topics:
            return False
        stems = self.analyzer.stem_tokens(self.analyzer.tokenize_text(f"{first} {second}"))
        if len(stems) != 2:
            return True
        if not self.id_by_stem.keys() >= set(stems):
            return False
        term_ids = {self.id_by_stem[stem] for stem in stems}
        return not any(j in term_ids for i in term_ids for _, j, _ in self.get_related(i))

    def get_weight(self, stem: str) -> float:
        """Return the query weight of `stem`, which is 1 if it has no statistics."""
        return self.weights[self.id_by_stem[stem]] if stem in self.id_by_stem else 1.0

    def estimate_document_frequency(self, text: str) -> int:
        """Return the document frequency of the rarest stem of `text`, or 0 if one is unknown."""
        term_ids = [self.id_by_stem.get(stem) for stem in self.analyzer.analyze_text(text)]
        return min(
            (0 if i is None else int(self.document_frequency[i]) for i in term_ids), default=0
        )

    def estimate_idf(self, text: str) -> float:
        """Return the idf of the rarest stem of `text`. An unknown stem counts as the rarest."""
        term_ids = (self.id_by_stem.get(stem, -1) for stem in self.analyzer.analyze_text(text))
        return float(max(self.idf[i] for i in term_ids)) if self.stems else 1.0


@lru_cache(maxsize=1)
def load_statistics(index: Index) -> TermStatistics:
    analyzer = Analyzer(index.manifest.lang)
    arrays = load_cached_arrays(
        index, "search-terms", RULES_VERSION, lambda: estimate_statistics(index, analyzer)
    )
    return TermStatistics(arrays, analyzer)
