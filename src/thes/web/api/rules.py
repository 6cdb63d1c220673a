"""The search rules view."""

from thes.export.search.expansion import expand_query
from thes.web.api.context import ApiContext, JsonObject


def get_expansions(context: ApiContext, query: str = "", rules: str = "weighted") -> JsonObject:
    """An empty `query` has no rows, but fills the index's cache of rules."""
    rows = expand_query(query, context.thesaurus, rules=rules, decisions=context.decisions)
    return context.attach_decisions(rows)
