"""The similarity tree view."""

from thes.web.api.context import ApiContext, Count, JsonObject


def get_tree(
    context: ApiContext, word: str, pos: str, measure: str | None = None, top: Count = 40
) -> JsonObject:
    return context.attach_decisions(context.thesaurus.tree(word, pos, top, measure))
