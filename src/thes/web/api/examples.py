"""The example sentences view."""

from thes.web.api.context import ApiContext, Count, JsonObject


def get_examples(
    context: ApiContext,
    word: str,
    pos: str | None = None,
    relation: str | None = None,
    other: str | None = None,
    other_pos: str | None = None,
    top: Count = 10,
) -> JsonObject:
    rows = context.thesaurus.examples(
        word, pos, top, relation=relation, other=other, other_pos=other_pos
    )
    return {"rows": rows}
