"""The table of terms, and the page of one term."""

from dataclasses import replace
from typing import Any, Literal

from thes.web.api.context import ApiContext, Count, JsonObject


def get_terms(
    context: ApiContext,
    only: str | None = None,
    search: str | None = None,
    length: Literal["single", "multiple"] | None = None,
    min_frequency: Count | None = None,
    sort: Any = "termhood",
    offset: Count = 0,
    top: Count = 100,
) -> JsonObject:
    """Return a page of terms; `only` selects one part of speech."""
    filters: JsonObject = {
        "search": search,
        "min_frequency": min_frequency,
        "min_words": 2 if length == "multiple" else 1,
        "max_words": 1 if length == "single" else None,
    }
    rows = context.thesaurus.terms(only, top, sort=sort, offset=offset, **filters)
    return {
        **context.attach_decisions(rows, "term"),
        "total": context.thesaurus.count_terms(only, **filters),
    }


def get_term(context: ApiContext, term: str) -> JsonObject:
    entry = context.thesaurus.term(term)
    return {**vars(entry), **context.attach_decisions([entry.term], "term")}


def get_hierarchy(context: ApiContext, term: str) -> JsonObject:
    """Return definitions, and links that each lead from `word` to the broader `neighbor`."""
    thesaurus = context.thesaurus
    narrower_links = [
        replace(link, word=link.neighbor, neighbor=link.word) for link in thesaurus.narrower(term)
    ]
    broader_links = thesaurus.broader(term)
    return {
        **context.attach_decisions([*broader_links, *narrower_links], "broader"),
        "broader_count": len(broader_links),
        "definitions": thesaurus.definitions(term, 3),
    }
