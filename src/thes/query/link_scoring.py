"""The score of a link from a narrower to a broader term: a logistic model of its evidence."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from thes.arrays import find_indices
from thes.query.term_graph import TermGraph, TermKey, TermNode
from thes.scoring.weights import ContextCounts
from thes.store.schema import ComponentName, HierarchyPattern

# Most reliable first.
STRONG_PATTERNS = (
    HierarchyPattern.COPULA,
    HierarchyPattern.EXAMPLE,
    HierarchyPattern.REMAINDER,
    HierarchyPattern.APPOSITION,
    HierarchyPattern.NAMING,
)
_NEIGHBOR_COUNT = 15


class LinkFeatures(NamedTuple):
    """The counts of pattern matches are stored as log(1 + count)."""

    bias: float
    strong_matches: float
    list_matches: float  # "metals, including iron"
    weak_matches: float
    modified_matches: float  # in which the narrower term has modifiers
    reverse_matches: float
    pattern_variety: float
    match_share: float  # of the narrower term's matches
    neighbor_support: float  # the share of its neighbors that have the same broader term
    class_rate: float  # log of the broader head's matches per use
    class_matches: float
    inclusion: float  # the share of the narrower term's information in shared contexts
    reverse_inclusion: float  # the share of the broader term's contexts that are shared
    log_frequency: float  # of the broader term
    is_phrase: float
    similarity: float  # of the encoder's vectors; 0 unless both terms have one
    has_similarity: float


# Printed by `scripts/benchmark_hierarchy.py --fit`.
WEIGHTS = LinkFeatures(
    bias=-2.26,
    strong_matches=0.52,
    list_matches=0.0,
    weak_matches=-0.13,
    modified_matches=0.42,
    reverse_matches=-0.48,
    pattern_variety=0.35,
    match_share=1.65,
    neighbor_support=3.13,
    class_rate=0.34,
    class_matches=-0.11,
    inclusion=4.85,
    reverse_inclusion=-0.47,
    log_frequency=0.04,
    is_phrase=0.22,
    similarity=3.44,
    has_similarity=-1.48,
)


class ScoredLink(NamedTuple):
    narrower: TermNode
    broader: TermNode
    features: LinkFeatures
    matches: np.ndarray
    score: float


class LinkScorer:
    def __init__(self, graph: TermGraph) -> None:
        self._graph, self._index = graph, graph.snapshot.index
        self._get_vocabulary_id = cache(graph.find_vocabulary_id)
        self._get_matches = cache(graph.select_matches)
        self._get_information = cache(self._compute_information)
        self._get_features = cache(lambda i: self._index.counts.read_row(i)["feature"].copy())
        self._has_vectors = ComponentName.VECTORS in self._index.manifest.components

    def list_neighbor_keys(self, node: TermNode) -> list[TermKey]:
        word_id = self._get_vocabulary_id(node)
        if word_id is None or "lin" not in self._index.measures:
            return []
        neighbor_ids = self._index.get_neighbor_table("lin").read_row(word_id)["neighbor"]
        return list(map(self._graph.get_word_key, neighbor_ids[:_NEIGHBOR_COUNT].tolist()))

    def score_link(
        self, narrower: TermNode, broader: TermNode, is_member: Callable[[TermKey], bool]
    ) -> ScoredLink:
        """`is_member` tells whether a pattern puts a term under the head of `broader`."""
        graph, all_matches = self._graph, self._get_matches(narrower)
        matches = graph.filter_by_broader(all_matches, broader)
        modified = graph.filter_by_broader(self._get_matches(narrower, is_modified=True), broader)
        patterns = matches["pattern"].tolist()
        strong_count = sum(map(STRONG_PATTERNS.__contains__, patterns))
        list_count = patterns.count(HierarchyPattern.INCLUSION)
        class_count = graph.table.count_broader_uses(broader.head)
        head_frequency = int(graph.terms.words.records["count"][broader.head])
        word_ids = self._get_vocabulary_id(narrower), self._get_vocabulary_id(broader)
        similarity = self._compute_similarity(*word_ids)
        inclusion, reverse_inclusion = self._compute_inclusion(*word_ids)
        features = LinkFeatures(
            bias=1,
            strong_matches=math.log1p(strong_count),
            list_matches=math.log1p(list_count),
            weak_matches=math.log1p(len(matches) - strong_count - list_count),
            modified_matches=math.log1p(len(modified)),
            reverse_matches=math.log1p(
                len(graph.filter_by_broader(self._get_matches(broader), narrower))
            ),
            pattern_variety=math.log1p(len(set(patterns))),
            match_share=len(matches) / (len(all_matches) + 1),
            neighbor_support=sum(map(is_member, self.list_neighbor_keys(narrower)))
            / _NEIGHBOR_COUNT,
            class_rate=math.log((class_count + 0.1) / (head_frequency + 20)),
            class_matches=math.log1p(class_count),
            inclusion=inclusion,
            reverse_inclusion=reverse_inclusion,
            log_frequency=math.log1p(broader.frequency),
            is_phrase=len(broader.key) > 1,
            similarity=similarity or 0.0,
            has_similarity=similarity is not None,
        )
        score = 1 / (1 + math.exp(-math.sumprod(features, WEIGHTS)))
        return ScoredLink(narrower, broader, features, matches if patterns else modified, score)

    def _compute_similarity(self, first_id: int | None, second_id: int | None) -> float | None:
        if first_id is None or second_id is None or not self._has_vectors:
            return None
        vectors = self._index.vectors.vectors
        if max(first_id, second_id) >= len(vectors):
            return None
        first, second = vectors[[first_id, second_id]].astype(float)
        norm = math.sqrt((first @ first) * (second @ second))
        return float(first @ second / norm) if norm else None

    def _compute_information(self, word_id: int) -> tuple[np.ndarray, np.ndarray]:
        contexts = ContextCounts(self._index, [word_id])
        return contexts.features.astype(np.uint32), contexts.information.clip(min=0)

    def _compute_inclusion(
        self, narrower_id: int | None, broader_id: int | None
    ) -> tuple[float, float]:
        if narrower_id is None or broader_id is None:
            return 0.0, 0.0
        features, information = self._get_information(narrower_id)
        broader_features = self._get_features(broader_id)
        is_shared = find_indices(broader_features, features) >= 0
        return (
            float(information @ is_shared / (information.sum() + 1)),
            int(is_shared.sum()) / (len(broader_features) + 1),
        )
