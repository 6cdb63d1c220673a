"""The `expand_query` function: what a query becomes under the search rules, and why."""

import os
from dataclasses import dataclass

from thes.export.search.links import Reason, find_headword_pos
from thes.export.search.loading import (
    load_decisions,
    make_plain_rules,
    make_weighted_rules,
    validate_rules_name,
)
from thes.export.search.query_links import find_query_links
from thes.normalize import normalize_text
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decisions
from thes.store.index import DEFAULT_INDEX

_RULE_FACTORIES = frozendict(weighted=make_weighted_rules, plain=make_plain_rules)


@dataclass(frozen=True)
class Expansion:
    """One term of an expanded query.

    Attributes:
        term: A word or phrase of the query, as the analyser splits it.
        expansion: What the engine searches for. The first row of a term is the term itself.
        weight: Its weight, from 0 to 1.
        reason: "query term", "stop word", "accepted", "spelling variant", "abbreviation",
            "long form", "synonym", "derivation" or "related".
        word, pos, neighbor: The arguments of `Decisions.decide` that reject or accept this row.
            They are empty for the term itself.
    """

    term: str
    expansion: str
    weight: float
    reason: str
    word: str = ""
    pos: str = ""
    neighbor: str = ""


def expand_query(
    query: str,
    index: str | os.PathLike[str] | Thesaurus = DEFAULT_INDEX,
    *,
    rules: str = "weighted",
    decisions: str | os.PathLike[str] | Decisions | None = None,
) -> list[Expansion]:
    """Apply the rules of a search export to a query.

    Args:
        query: The text of the query.
        index: An index directory or an open `Thesaurus`.
        rules: "weighted" for `thes export solr --weighted`, or "plain" for `thes export solr`.
        decisions: A decisions file or its path. By default the index's own.

    Returns:
        For each term in query order, the term itself and then the terms that its rule adds.

    Raises:
        UsageError: `rules` is unknown.
        DecisionsError: The decisions file is invalid.
    """
    validate_rules_name(rules, _RULE_FACTORIES)
    open_index = (index if isinstance(index, Thesaurus) else Thesaurus.open(index)).index
    query = normalize_text(query)
    links, entries = find_query_links(open_index, load_decisions(open_index, decisions), query)
    rule_set = _RULE_FACTORIES[rules](open_index, links, entries)
    rows = []
    for tokens, rule in rule_set.match_query(query):
        term, reason = " ".join(tokens), "query term" if rule.weights else "stop word"
        rows.append(Expansion(term, term, max(rule.weights, default=0.0), reason))
        for text, weight, link in rule.alternatives:
            if link is None:
                pos = find_headword_pos(open_index, term)
                rows.append(Expansion(term, text, weight, str(Reason.RELATED), term, pos, text))
            else:
                pair = link.word, link.pos, link.neighbor
                rows.append(Expansion(term, text, weight, str(link.reason), *pair))
    return rows
