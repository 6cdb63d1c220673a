"""The index statistics and defaults that every view needs."""

from thes.languages.contexts import get_context_templates
from thes.query.snapshot import get_measure
from thes.review.candidates import resolve_review_measure
from thes.web.api.context import ApiContext, JsonObject

_CHART_FIELDS = ("year", "date")  # in order of preference


def get_info(context: ApiContext) -> JsonObject:
    index, other_thesaurus = context.thesaurus.index, context.other_thesaurus
    fields = (
        [*dict.fromkeys([*index.documents.field_names, "source"])] if index.has_documents else []
    )
    return {
        **vars(context.thesaurus.info()),
        "decisions": str(context.decisions.path),
        "default_measure": get_measure(None).name,
        "review_measure": resolve_review_measure(index, None),
        "context_templates": dict(get_context_templates(index.manifest.lang)),
        "fields": fields,
        "chart_field": next((name for name in _CHART_FIELDS if name in fields), None),
        "corpus_names": other_thesaurus
        and [each.folder.resolve().name for each in (index, other_thesaurus.index)],
    }
