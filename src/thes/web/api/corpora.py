"""The view that compares two corpora."""

from thes.web.api.context import ApiContext, Count, JsonObject


def get_usage_shifts(context: ApiContext, only: str | None = None, top: Count = 50) -> JsonObject:
    """Return the words whose use differs most; `only` selects one part of speech."""
    return {"rows": context.thesaurus.compare(context.get_other_thesaurus(), only, top)}


def get_word_usage(
    context: ApiContext, word: str, pos: str | None = None, measure: str | None = None
) -> JsonObject:
    other_thesaurus = context.get_other_thesaurus()
    return {"rows": context.thesaurus.compare_word(other_thesaurus, word, pos, measure=measure)}
