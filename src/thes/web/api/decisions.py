"""The decisions view, and the requests that change decisions."""

from thes.review.decisions import DecisionChange
from thes.web.api.context import ApiContext, Count, JsonObject


def search_decisions(
    context: ApiContext,
    search: str = "",
    only: str | None = None,
    decision: str | None = None,
    kind: str = "pair",
    offset: Count = 0,
    top: Count = 100,
) -> JsonObject:
    """Return a page of decisions, newest first; `only` selects one part of speech."""
    entries = context.decisions.search(search, pos=only, decision=decision, kind=kind)
    return {**context.attach_decisions(entries[offset : offset + top], kind), "total": len(entries)}


def save_decision(
    context: ApiContext,
    word: str,
    pos: str,
    neighbor: str = "",
    decision: str | None = None,
    previous: str | None = None,
    kind: str = "pair",
) -> JsonObject:
    """Change a pair's decision from `previous` to `decision`, where None means undecided."""
    change = DecisionChange(word, pos, neighbor, decision, previous, kind=kind)
    result = context.decisions.apply_changes([change])
    saved_decision = result.conflicts[0].previous if result.conflicts else decision
    return {**vars(change), **vars(result), "decision": saved_decision}


def save_decisions(context: ApiContext, changes: list[DecisionChange]) -> JsonObject:
    return vars(context.decisions.apply_changes(changes))
