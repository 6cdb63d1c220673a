"""The review view: candidate pairs."""

from thes.review.candidates import candidates
from thes.web.api.context import ApiContext, Count, JsonObject


def get_candidates(
    context: ApiContext, only: str | None = None, measure: str | None = None, top: Count = 50
) -> JsonObject:
    """Return undecided pairs; `only` selects one part of speech."""
    index = context.thesaurus.index
    return {"rows": candidates(index, context.decisions, measure=measure, pos=only, top=top)}
