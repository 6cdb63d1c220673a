"""The senses view: neighbours grouped by induced sense."""

from thes.web.api.context import ApiContext, JsonObject


def get_senses(context: ApiContext, word: str, pos: str, measure: str | None = None) -> JsonObject:
    senses: dict[int, JsonObject] = {}
    rows = context.thesaurus.senses(word, pos, None, measure)
    for row in rows:
        sense = senses.setdefault(
            row.sense, {"contexts": row.contexts, "broader": row.broader, "members": []}
        )
        sense["members"].append({**vars(row), "contexts": ()})
    return {"senses": list(senses.values()), "rows": rows}
