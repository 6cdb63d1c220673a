"""The word sketch view."""

from thes.web.api.context import ApiContext, Count, JsonObject


def get_sketch(
    context: ApiContext,
    word: str,
    pos: str,
    only: str | None = None,
    sort: str = "typical",
    top: Count = 10,
) -> JsonObject:
    """Return the collocates of `word`; `only` selects one relation."""
    return {"rows": context.thesaurus.sketch(word, pos, top, relation=only, sort=sort)}
