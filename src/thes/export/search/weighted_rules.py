"""Rules with a weight on the query word and on each added term."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from thes.export.search.analysis import Stems
from thes.export.search.decisions import RuleDecisions
from thes.export.search.links import Link, Reason
from thes.export.search.rules import (
    MIN_WEIGHT,
    Alternative,
    Rule,
    RuleSet,
    RuleSummary,
    limit_clauses,
)
from thes.export.search.statistics import TermStatistics
from thes.export.search.topics import MAX_FREQUENCY_RATIO, MAX_RELATED_COUNT, MIN_SIMILARITY

# Relative to the weight of the query word, so that a document with that word ranks first.
_LINK_WEIGHTS = frozendict[str, float](
    {
        Reason.ACCEPTED: 0.8,
        Reason.VARIANT: 0.9,
        Reason.ABBREVIATION: 0.8,
        Reason.LONG_FORM: 0.8,
        Reason.SYNONYM: 0.4,
    }
)
_MAX_RELATED_WEIGHT = 0.36
_MIN_RELATED_WEIGHT = 0.02


class WeightedRules(RuleSet):
    """Each stem's weight and related terms, merged with the links of each form."""

    def __init__(
        self,
        statistics: TermStatistics,
        links: Iterable[Link],
        decisions: RuleDecisions,
        related_mask: list[bool] | None = None,
        max_related_count: int | None = None,
    ) -> None:
        """`related_mask` selects, by term id, the terms that may be related to each other."""
        self.statistics, self.analyzer = statistics, statistics.analyzer
        self._decisions, self._related_mask = decisions, related_mask
        self._max_related_count = max_related_count
        self._links_by_phrase: dict[str, list[Link]] = defaultdict(list)
        for link in links:
            if link.reason == Reason.DERIVATION:  # it is among the related terms, with a weight
                continue
            for phrase in dict.fromkeys(map(self.analyzer.normalize_phrase, link.forms)):
                self._links_by_phrase[phrase].append(link)
        self.max_phrase_length = 1 + max((p.count(" ") for p in self._links_by_phrase), default=0)
        self._pairs: set[tuple[str, str]] = set()
        self._excluded_terms: set[str] = set()

    def find_rule(self, phrase: str) -> Rule | None:
        stems = self.analyzer.analyze_text(phrase)
        links = self._links_by_phrase.get(phrase, [])
        if not stems:
            self._excluded_terms.update(link.word for link in links)
            return None
        term_id = None if " " in phrase else self.statistics.id_by_stem.get(stems[0])
        if not links and (term_id is None or phrase not in self.statistics.get_forms(term_id)):
            return None
        weights = tuple(map(self.statistics.get_weight, stems))
        alternatives = {stems: Alternative(phrase, 1)}
        for link in links:
            for link_stems, alternative in self._weigh_link(link, min(sum(weights), 1)):
                alternatives.setdefault(link_stems, alternative)
        for alternative in () if term_id is None else self._list_related(term_id):
            if len(alternatives) <= MAX_RELATED_COUNT:
                alternatives.setdefault(self.analyzer.analyze_text(alternative.text), alternative)
        added = limit_clauses(phrase, list(alternatives.values())[1:])
        return Rule(weights, added) if added or term_id is not None else None

    def iter_rules(self) -> Iterator[tuple[list[str], Rule]]:
        """Yield each rule with the phrases that share it."""
        for phrase in sorted(self._links_by_phrase):
            if rule := self.find_rule(phrase):
                self._record_pairs(phrase, rule)
                yield [phrase], rule
        for term_id, weight in enumerate(self.statistics.weights):
            forms = self.statistics.get_forms(term_id)
            if forms := [form for form in forms if form not in self._links_by_phrase]:
                rule = Rule((weight,), self._list_related(term_id))
                self._record_pairs(self.statistics.words[term_id], rule)
                yield forms, rule

    def summarize_rules(self) -> RuleSummary:
        """Count what `iter_rules` has yielded."""
        word_count = len({word for pair in self._pairs for word in pair})
        return RuleSummary(word_count, len(self._pairs), self._excluded_terms)

    def _record_pairs(self, word: str, rule: Rule) -> None:
        for text, _, link in rule.alternatives:
            first, second = (link.word, link.neighbor) if link else (word, text)
            self._pairs.add((first, second) if first < second else (second, first))

    def _weigh_link(self, link: Link, weight: float) -> Iterator[tuple[Stems, Alternative]]:
        get_frequency = self.statistics.estimate_document_frequency
        if link.reason == Reason.SYNONYM and (
            get_frequency(link.neighbor) > MAX_FREQUENCY_RATIO * get_frequency(link.word)
            or self.statistics.differ_in_topic(link.word, link.neighbor)
        ):
            return
        if not self.analyzer.analyze_text(link.neighbor):
            self._excluded_terms.add(link.neighbor)
            return
        weight = max(round(weight * _LINK_WEIGHTS[link.reason], 2), MIN_WEIGHT)
        # The word's own forms are included because the stemmer may separate them.
        for form in link.neighbor_forms + (link.forms if link.reason == Reason.ACCEPTED else []):
            if stems := self.analyzer.analyze_text(form):
                yield stems, Alternative(self.analyzer.normalize_phrase(form), weight, link)

    def _list_related(self, term_id: int) -> list[Alternative]:
        statistics, mask = self.statistics, self._related_mask
        weights, alternatives = statistics.weights, []
        refused_stems = self._decisions.get_refused_stems((statistics.stems[term_id],))
        for _, neighbor_id, similarity in statistics.get_related(term_id)[
            : self._max_related_count
        ]:
            share = (similarity - MIN_SIMILARITY) / (1 - MIN_SIMILARITY)
            weight = _MAX_RELATED_WEIGHT * share * min(weights[term_id], weights[neighbor_id])
            if (
                weight >= _MIN_RELATED_WEIGHT
                and (mask is None or (mask[term_id] and mask[neighbor_id]))
                and not (refused_stems and (statistics.stems[neighbor_id],) in refused_stems)
            ):
                alternatives.append(Alternative(statistics.words[neighbor_id], round(weight, 2)))
        return alternatives
