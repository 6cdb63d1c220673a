"""The comparison panel: the score of a pair, with shared and distinctive contexts."""

from thes.query.snapshot import get_measure
from thes.review.pairs import describe_pair
from thes.web.api.context import ApiContext, Count, JsonObject


def compare_words(
    context: ApiContext,
    word: str,
    neighbor: str,
    pos: str,
    measure: str | None = None,
    top: Count = 10,
    sort: str = "attested",
) -> JsonObject:
    """Return the pair and its evidence or, if it has no score, a `note` that says why."""
    thesaurus = context.thesaurus
    pair = describe_pair(thesaurus, context.decisions, word, pos, neighbor, measure)
    body = {**context.attach_decisions([pair]), "note": pair.note}
    if pair.score is None:
        return {**body, "evidence": [], "differences": []}
    words = pair.word, pair.neighbor, pair.pos
    return {
        **body,
        "measure": get_measure(measure).name,
        "evidence": thesaurus.explain(*words, top, measure, sort=sort),
        "differences": thesaurus.diff(*words, measure=measure),
    }
