"""Broader and narrower terms, from heads, patterns and context inclusion."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from thes.pos import POS
from thes.query.hierarchy_results import HierarchyLink
from thes.query.link_scoring import STRONG_PATTERNS, LinkScorer, ScoredLink
from thes.query.lookup import get_pos_codes
from thes.query.snapshot import IndexSnapshot
from thes.query.term_graph import TermGraph, TermKey, TermNode, contains_key
from thes.store.terms import SYMBOL_COUNT, get_entries
from thes.terminology.ranking import TermScorer
lazy from thes.languages import get_language_pack

MIN_SCORE = 0.3
_MIN_SCORED_FREQUENCY = 10  # a rarer term has too few contexts to reach MIN_SCORE
_MIN_NEIGHBOR_SUPPORT = 0.1  # for a link that has only inclusion as evidence
_HEAD_SCORE, _HEAD_SCORE_DECAY = 0.8, 0.9  # per removed word after the first
_MIN_INCLUSION = 0.15
_MIN_PHRASE_FREQUENCY = 3  # a rarer broader phrase is a description, not a term
_MAX_MODIFIER_FREQUENCY, _MIN_PHRASE_STRENGTH = 1e-4, 8
_MIN_COMPOUND_PART_LENGTH = 4
# The number of candidates to score, by origin.
_PATTERN_CANDIDATES, _MODIFIED_CANDIDATES, _NEIGHBOR_CANDIDATES = 12, 3, 3
_MIN_NARROWER_CANDIDATES = 30


def find_broader_terms(
    snapshot: IndexSnapshot, query: str, pos: str | None, *, top: int | None
) -> list[HierarchyLink]:
    hierarchy = Hierarchy(TermGraph(snapshot))
    node = hierarchy.graph.require_term(query)
    links = hierarchy.rank_broader(node) if _has_pos(node, pos) else []
    return [hierarchy.describe_link(link, node, link.broader) for link in links[:top]]


def find_narrower_terms(
    snapshot: IndexSnapshot, query: str, pos: str | None, *, top: int | None
) -> list[HierarchyLink]:
    hierarchy = Hierarchy(TermGraph(snapshot))
    node = hierarchy.graph.require_term(query)
    links = hierarchy.rank_narrower(node, top) if _has_pos(node, pos) else []
    return [hierarchy.describe_link(link, node, link.narrower) for link in links[:top]]


def _has_pos(node: TermNode, pos: str | None) -> bool:
    return POS.index(node.pos) in get_pos_codes(pos)


def _is_same_term(first: TermNode, second: TermNode) -> bool:
    keys = {item.key for item in (first, *first.aliases)}
    return any(item.key in keys for item in (second, *second.aliases))


class Hierarchy:
    def __init__(self, graph: TermGraph) -> None:
        self.graph, self._scorer = graph, LinkScorer(graph)

    def rank_broader(self, node: TermNode) -> list[ScoredLink]:
        return self._rank_links(self.score_broader_candidates(node))

    def score_broader_candidates(self, node: TermNode) -> list[ScoredLink]:
        """Return every candidate, with the model's score."""
        graph, links = self.graph, []
        for key in dict.fromkeys(self._iterate_broader_keys(node)):
            other = graph.get_node(key) if key else None
            if (
                other
                and other.pos != "adj"
                and (len(key) == 1 or other.frequency >= _MIN_PHRASE_FREQUENCY)
                and not _is_same_term(node, other)
                and not self.is_head(node, other)
            ):
                links.append(self._score_broader(node, other))
        return links

    def rank_narrower(self, node: TermNode, top: int | None) -> list[ScoredLink]:
        graph = self.graph
        limit = top and max(top + top // 2, _MIN_NARROWER_CANDIDATES)
        matches = graph.select_member_matches(node)
        weights = 1 + sum(matches["pattern"] == pattern for pattern in STRONG_PATTERNS)
        phrase_weights = np.bincount(matches["narrower"], weights)
        members: Counter[TermKey] = Counter()
        ranked_ids = np.flatnonzero(phrase_weights)
        ranked_ids = ranked_ids[np.argsort(-phrase_weights[ranked_ids], kind="stable")]
        rows = graph.terms.words.entry_word_ids[graph.table.phrases[ranked_ids]].tolist()
        for row, weight in zip(rows, phrase_weights[ranked_ids].tolist(), strict=True):
            members[tuple(filter(None, row))] += weight
        others = {key: graph.get_node(key) for key, _ in members.most_common(limit)}
        others |= {other.key: other for other in self._find_extensions(node, top)}
        return self._rank_links(
            [
                self._scorer.score_link(other, node, members.__contains__)
                for other in others.values()
                if other and not _is_same_term(node, other) and not self.is_head(other, node)
            ]
        )

    def is_head(self, broader: TermNode, narrower: TermNode) -> bool:
        """Return whether `narrower` is `broader` with modifiers."""
        return broader.key in self._list_head_keys(narrower)

    def describe_link(self, link: ScoredLink, node: TermNode, other: TermNode) -> HierarchyLink:
        sentence = source = ""
        if patterns := link.matches["pattern"].tolist():
            best = next((item for item in STRONG_PATTERNS if item in patterns), patterns[0])
            position = link.matches["position"][patterns.index(best)]
            [match] = self.graph.snapshot.index.tokens.read_sentences([position])
            sentence, source = match.text, match.source
        evidence = self._list_evidence(link)
        return HierarchyLink(
            node.text, node.pos, other.text, link.score, evidence, len(patterns), sentence, source
        )

    def _list_evidence(self, link: ScoredLink) -> tuple[str, ...]:
        features = link.features
        conditions = {
            "head": self.is_head(link.broader, link.narrower),
            "pattern": len(link.matches) > 0,
            "inclusion": features.inclusion >= max(_MIN_INCLUSION, features.reverse_inclusion),
        }
        return tuple(name for name, is_met in conditions.items() if is_met)

    def _rank_links(self, links: list[ScoredLink]) -> list[ScoredLink]:
        for index, link in enumerate(links):
            if self.is_head(link.broader, link.narrower):
                distance = max(len(link.narrower.key) - len(link.broader.key) - 1, 0)
                score = max(link.score, _HEAD_SCORE * _HEAD_SCORE_DECAY**distance)
                links[index] = link._replace(score=score)
        return sorted(filter(self._is_listed, links), key=lambda link: -link.score)

    def _is_listed(self, link: ScoredLink) -> bool:
        narrower, broader, features = link.narrower, link.broader, link.features
        evidence = self._list_evidence(link)
        if "head" in evidence:
            return True
        if narrower.head == broader.head and len(narrower.key) == len(broader.key):
            return False  # siblings: "B cell" and "T cell"
        if narrower.frequency < _MIN_SCORED_FREQUENCY and features.strong_matches:
            return True
        is_supported = (
            "inclusion" in evidence and features.neighbor_support >= _MIN_NEIGHBOR_SUPPORT
        )
        return link.score >= MIN_SCORE and ("pattern" in evidence or is_supported)

    def _score_broader(self, node: TermNode, other: TermNode) -> ScoredLink:
        return self._scorer.score_link(
            node, other, lambda key: other.head in self.graph.get_classes(key)
        )

    def _iterate_broader_keys(self, node: TermNode) -> Iterator[TermKey]:
        graph = self.graph
        yield from self._list_head_keys(node)
        for is_modified, limit in ((False, _PATTERN_CANDIDATES), (True, _MODIFIED_CANDIDATES)):
            counts = graph.count_broader_keys(graph.select_matches(node, is_modified=is_modified))
            yield from sorted(counts, key=lambda key: (-counts[key], len(key)))[:limit]
        neighbor_keys = self._scorer.list_neighbor_keys(node)
        yield from neighbor_keys[:_NEIGHBOR_CANDIDATES]
        votes = Counter(head for key in neighbor_keys for head in graph.get_classes(key))
        yield from ((head,) for head, _ in votes.most_common(_NEIGHBOR_CANDIDATES))

    def _list_head_keys(self, node: TermNode) -> list[TermKey]:
        if node.pos != "noun":  # "Palo Alto" is no kind of "Alto"
            return []
        if len(node.key) > 1:
            return self.graph.list_head_phrases(node.key, node.head)[1:]
        return self._find_compound_heads(node)

    def _find_compound_heads(self, node: TermNode) -> list[TermKey]:
        """Return the longest noun that ends a closed compound, in a language that has them."""
        graph, length = self.graph, _MIN_COMPOUND_PART_LENGTH
        if not get_language_pack(graph.snapshot.index.manifest.lang).min_compound_length:
            return []
        for start in range(length - 1, len(node.text) - length + 1):
            suffix = node.text[start:].lower()
            word_id = graph.terms.find_word_id(suffix)
            head = graph.get_node((word_id,)) if word_id else None
            if head and head.pos == "noun" and head.text.lower() == suffix:
                return [head.key]
        return []

    def _find_extensions(self, node: TermNode, limit: int | None) -> list[TermNode]:
        """Return the ranked terms that add modifiers to `node`, by descending termhood."""
        graph = self.graph
        words, ranking = graph.terms.words, graph.terms.ranking
        candidates = ranking.compress(words.entry_word_ids[words.get_heads(ranking)] == node.head)
        rows = words.entry_word_ids[get_entries(candidates).T]
        # A common word that is not bound to the term, as in "new organelle", makes no kind of it.
        is_modifier = (rows >= SYMBOL_COUNT) & ~np.isin(rows, node.key)
        is_specific = words.records["general_frequency"][rows] < _MAX_MODIFIER_FREQUENCY
        is_kind = (is_modifier & is_specific).any(axis=1)
        is_kind |= TermScorer(words).compute_strength(candidates) >= _MIN_PHRASE_STRENGTH
        candidates = candidates.compress(is_kind & contains_key(rows, node.key))
        nodes = graph.make_nodes(candidates[: limit and limit + 1])
        return [other for other in nodes if self.is_head(node, other)]
