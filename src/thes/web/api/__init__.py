"""The explorer's JSON API, with one module per view.

A handler takes an `ApiContext`; its other parameters are the URL's query parameters and
the keys of the JSON body. With `download=csv` or `xlsx`, the response is the result's `table`.
"""

from collections.abc import Callable

from starlette.responses import Response

from thes.web.api import (
    comparison,
    concordance,
    corpora,
    decisions,
    entry,
    examples,
    exports,
    home,
    neighbors,
    pairs,
    review,
    rules,
    senses,
    sketch,
    terms,
    tree,
)
from thes.web.api.context import JsonObject

type Handler = Callable[..., JsonObject | Response]

# Keyed by HTTP method and URL path.
HANDLERS: frozendict[tuple[str, str], Handler] = frozendict(
    {
        ("GET", "/api/info"): home.get_info,
        ("GET", "/api/complete"): entry.complete_prefix,
        ("GET", "/api/entry"): entry.get_entry,
        ("GET", "/api/neighbors"): neighbors.get_neighbors,
        ("GET", "/api/compare"): comparison.compare_words,
        ("GET", "/api/senses"): senses.get_senses,
        ("GET", "/api/tree"): tree.get_tree,
        ("GET", "/api/sketch"): sketch.get_sketch,
        ("GET", "/api/examples"): examples.get_examples,
        ("GET", "/api/pairs"): pairs.get_reciprocal_pairs,
        ("GET", "/api/terms"): terms.get_terms,
        ("GET", "/api/term"): terms.get_term,
        ("GET", "/api/hierarchy"): terms.get_hierarchy,
        ("GET", "/api/review"): review.get_candidates,
        ("GET", "/api/decisions"): decisions.search_decisions,
        ("POST", "/api/decide"): decisions.save_decision,
        ("POST", "/api/decide-all"): decisions.save_decisions,
        ("GET", "/api/concordance"): concordance.get_lines,
        ("GET", "/api/frequencies"): concordance.get_frequencies,
        ("GET", "/api/context"): concordance.get_context,
        ("GET", "/api/shifts"): corpora.get_usage_shifts,
        ("GET", "/api/usage"): corpora.get_word_usage,
        ("GET", "/api/rules"): rules.get_expansions,
        ("GET", "/api/formats"): exports.list_formats,
        ("GET", "/api/export-size"): exports.count_export,
        ("POST", "/api/export"): exports.download_export,
    }
)
