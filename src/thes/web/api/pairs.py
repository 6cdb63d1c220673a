"""The pairs view: reciprocal nearest neighbours."""

from thes.web.api.context import ApiContext, Count, JsonObject


def get_reciprocal_pairs(
    context: ApiContext,
    only: str | None = None,
    measure: str | None = None,
    top: Count = 100,
    min_frequency: Count = 0,
    max_frequency: Count | None = None,
) -> JsonObject:
    """Return reciprocal nearest neighbours; `only` selects one part of speech."""
    rows = context.thesaurus.rnn(
        only, top, measure, min_frequency=min_frequency, max_frequency=max_frequency
    )
    return context.attach_decisions(rows)
