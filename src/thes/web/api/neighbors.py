"""The neighbours view: a ranked list and a graph coloured by sense."""

from thes.web.api.context import ApiContext, Count, JsonObject
from thes.web.api.senses import get_senses

_MAX_GRAPH_NODES = 40


def get_neighbors(
    context: ApiContext, word: str, pos: str, measure: str | None = None, top: Count = 40
) -> JsonObject:
    rows = context.thesaurus.neighbors(word, pos, top, measure)
    links = context.thesaurus.links(word, pos, min(top, _MAX_GRAPH_NODES), measure)
    senses = get_senses(context, word, pos, measure)["senses"]
    return {**context.attach_decisions(rows), "senses": senses, "links": links}
