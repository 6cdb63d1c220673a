"""Assemble a rule set from an index and its decisions, for an export or for a query."""

import os
import re
from collections.abc import Callable, Collection

from thes.errors import UsageError
from thes.export.search.decisions import RuleDecisions, require_decisions_file
from thes.export.search.link_sources import collect_links
from thes.export.search.links import Link, find_headword_pos
from thes.export.search.plain_rules import PlainRules, select_safe_links
from thes.export.search.statistics import load_statistics
from thes.export.search.weighted_rules import WeightedRules
from thes.export.selection import Selection
from thes.review.decisions import Decision, Decisions, PairKey
from thes.store.index import Index

_TOKEN_PATTERN = re.compile(r"\w+(?:['.]\w+)*")


def select_plain_rules(
    selection: Selection, is_unsupported: Callable[[str], bool], *, affects_ranking: bool = True
) -> PlainRules:
    """Return the plain rules that pass the filters of an export, and are safe for its use."""
    statistics, links = load_statistics(selection.index), collect_links(selection)
    has_safety_checks = affects_ranking and selection.filters.min_confidence > 0
    if has_safety_checks:
        links = select_safe_links(links, statistics)
    decisions = RuleDecisions(selection.index, selection.decisions, selection.filters.pos)
    links = decisions.apply_to_links(links)
    return PlainRules(statistics, links, is_unsupported, limits_clauses=has_safety_checks)


def select_weighted_rules(selection: Selection) -> WeightedRules:
    """Return the weighted rules that pass the filters of an export."""
    index, filters = selection.index, selection.filters
    statistics = load_statistics(index)
    related_mask = [
        filters.allows_unscored_pairs
        and filters.allows_word(find_headword_pos(index, word) if filters.pos else "", frequency)
        for word, frequency in zip(statistics.words, statistics.frequency.tolist(), strict=True)
    ]
    decisions = RuleDecisions(index, selection.decisions, filters.pos)
    links = decisions.apply_to_links(collect_links(selection))
    return WeightedRules(statistics, links, decisions, related_mask, filters.top)


def make_weighted_rules(
    index: Index, links: list[Link], entries: Collection[Decision]
) -> WeightedRules:
    """Return the rules that `thes export solr --weighted` makes of `links` and `entries`."""
    decisions = RuleDecisions(index, entries)
    return WeightedRules(load_statistics(index), decisions.apply_to_links(links), decisions)


def make_plain_rules(index: Index, links: list[Link], entries: Collection[Decision]) -> PlainRules:
    """Return the rules that `thes export solr` makes of `links` and `entries`."""
    statistics, decisions = load_statistics(index), RuleDecisions(index, entries)
    links = select_safe_links(links, statistics)
    return PlainRules(
        statistics,
        decisions.apply_to_links(links),
        lambda term: is_erased_by_analyzer(term, statistics.analyzer.stop_words),
    )


def is_erased_by_analyzer(term: str, stop_words: frozenset[str]) -> bool:
    """Lucene rejects a whole rule file if its analyser removes all or part of one term."""
    tokens = _TOKEN_PATTERN.findall(term.lower())
    tokens_without_clitics = [token.removesuffix("'s").rpartition("'")[2] for token in tokens]
    has_word = any(character.isalpha() or character.isdecimal() for character in term)
    return not has_word or not stop_words.isdisjoint(tokens + tokens_without_clitics)


def load_decisions(
    index: Index, source: str | os.PathLike[str] | Decisions | None
) -> dict[PairKey, Decision]:
    """Return the pairs of a decisions file, by default of the index's own."""
    decisions = source if isinstance(source, Decisions) else Decisions.of(index.folder, source)
    if source is not decisions and source is not None:
        require_decisions_file(decisions)
    return decisions.load(index)


def validate_rules_name(name: str, names: Collection[str]) -> None:
    if name not in names:
        raise UsageError(f"rules must be one of {', '.join(names)}, got {name!r}.")
