"""Rules without weights: only the links that are safe at the weight of the query word."""

from collections.abc import Callable, Iterable
from itertools import filterfalse

from thes.export.search.analysis import tokenize_text
from thes.export.search.links import Link, Reason
from thes.export.search.rules import Alternative, Rule, RuleSet, RuleSummary, limit_clauses
from thes.export.search.statistics import TermStatistics
from thes.export.search.topics import MAX_FREQUENCY_RATIO, MIN_TOPICAL_WEIGHT

# At full weight, a more frequent synonym would replace the query word's idf with its own.
_MAX_SYNONYM_FREQUENCY_RATIO = 2


class PlainRules(RuleSet):
    """Maps each form to the other forms of its word and the forms of its direct neighbours."""

    def __init__(
        self,
        statistics: TermStatistics,
        links: Iterable[Link],
        is_unsupported: Callable[[str], bool],
        *,
        limits_clauses: bool = True,
    ) -> None:
        self.analyzer = statistics.analyzer
        links_by_form: dict[str, dict[str, Link]] = {}
        pairs, excluded_terms = set(), set()
        for link in links:
            if unsupported_terms := set(filter(is_unsupported, (link.word, link.neighbor))):
                excluded_terms |= unsupported_terms
                continue
            pairs.add(frozenset([(link.word, link.pos), (link.neighbor, link.pos)]))
            forms = list(filterfalse(is_unsupported, link.forms))
            # The forms of a derivation share one stem, so each finds the others.
            texts = [] if link.reason == Reason.DERIVATION else list(forms)
            texts += filterfalse(is_unsupported, link.neighbor_forms)
            for form in forms:
                for text in texts:
                    links_by_form.setdefault(form, {form: link}).setdefault(text, link)
        self.summary = RuleSummary(len(set().union(*pairs)), len(pairs), excluded_terms)
        self.alternatives_by_form: dict[str, list[Alternative]] = {}
        for form, links_by_text in sorted(links_by_form.items()):
            alternatives = [Alternative(text, 1.0, link) for text, link in links_by_text.items()][
                1:
            ]
            if (
                alternatives := limit_clauses(form, alternatives)
                if limits_clauses
                else alternatives
            ):
                self.alternatives_by_form[form] = alternatives
        self._alternatives_by_phrase: dict[str, list[Alternative]] = {}
        for form, alternatives in self.alternatives_by_form.items():
            phrase = self.analyzer.normalize_phrase(form)
            self._alternatives_by_phrase.setdefault(phrase, []).extend(alternatives)
        self.max_phrase_length = max(map(len, map(tokenize_text, links_by_form)), default=1) or 1

    def find_rule(self, phrase: str) -> Rule | None:
        if phrase not in self._alternatives_by_phrase:
            return None
        token_count = len(self.analyzer.analyze_text(phrase))
        return Rule((1.0,) * token_count, self._alternatives_by_phrase[phrase])


def select_safe_links(links: Iterable[Link], statistics: TermStatistics) -> list[Link]:
    """Drop the synonyms and derivations that would harm the ranking at full weight."""
    analyze_text = statistics.analyzer.analyze_text
    get_frequency = statistics.estimate_document_frequency

    def is_safe(link: Link) -> bool:
        stems = analyze_text(link.word)
        # A rule on a phrase requires all its words, which narrows the query and adds nothing.
        if len(stems) > 1 and stems == analyze_text(link.neighbor):
            return False
        frequency, neighbor_frequency = get_frequency(link.word), get_frequency(link.neighbor)
        if link.reason == Reason.DERIVATION:
            return neighbor_frequency <= MAX_FREQUENCY_RATIO * frequency
        # General synonyms often name different things in one field: `user` and `consumer`.
        if statistics.differ_in_topic(link.word, link.neighbor):
            return False
        # A synonym would give a general word more influence on the ranking.
        is_general = any(statistics.get_weight(stem) < MIN_TOPICAL_WEIGHT for stem in stems)
        if statistics.has_topics and is_general:
            return False
        return neighbor_frequency <= _MAX_SYNONYM_FREQUENCY_RATIO * frequency

    checked_reasons = Reason.SYNONYM, Reason.DERIVATION
    return [link for link in links if link.reason not in checked_reasons or is_safe(link)]
