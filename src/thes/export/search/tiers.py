"""Weighted rules as boosted tiers without weights, for OpenSearch and Elasticsearch."""

from typing import NamedTuple

from thes.export.search.analysis import Analyzer
from thes.export.search.rules import Alternative, Rule, RuleSet
from thes.export.search.topics import MIN_TOPICAL_WEIGHT
from thes.export.search.weighted_rules import WeightedRules


class TierRules(RuleSet):
    """The rules of one query clause. Its stop words stand in for low weights."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer, self.max_phrase_length = analyzer, 1
        self.texts_by_phrase: dict[str, list[str]] = {}
        self.stop_words: set[str] = set()

    def add_rule(self, phrases: list[str], texts: list[str]) -> None:
        for phrase in phrases if texts else ():
            self.texts_by_phrase[phrase] = texts
            self.max_phrase_length = max(self.max_phrase_length, phrase.count(" ") + 1)

    def find_rule(self, phrase: str) -> Rule | None:
        if phrase in self.stop_words:
            return Rule((), [])
        if phrase not in self.texts_by_phrase:
            return None
        texts = [text for text in self.texts_by_phrase[phrase] if text not in self.stop_words]
        weights = (1.0,) * len(self.analyzer.analyze_text(phrase))
        return Rule(weights, [Alternative(text, 1.0) for text in texts])


class Tier(NamedTuple):
    name: str
    boost: float
    rules: TierRules


def build_tiers(weighted_rules: WeightedRules) -> list[Tier]:
    """Return the clauses of a query: its own words, their synonyms, and its topical words."""
    exact, synonyms, related = (TierRules(weighted_rules.analyzer) for _ in range(3))
    for phrases, rule in weighted_rules.iter_rules():
        synonyms.add_rule(phrases, [text for text, _, link in rule.alternatives if link])
        if " " in phrases[0]:
            continue
        if rule.weights[0] < MIN_TOPICAL_WEIGHT:
            related.stop_words.update(phrases)
        else:  # without phrases, each word is one clause
            related.add_rule(phrases, [text for text, *_ in rule.alternatives if " " not in text])
    return [Tier("exact", 0.5, exact), Tier("synonyms", 0.5, synonyms), Tier("related", 1, related)]
