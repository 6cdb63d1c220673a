"""The search box and the entry heading that all word views share."""

from thes.query.errors import AbsentWordError, WordError
from thes.web.api.context import ApiContext, Count, JsonObject


def complete_prefix(
    context: ApiContext, prefix: str = "", pos: str | None = None, top: Count = 10
) -> JsonObject:
    return {"rows": context.thesaurus.complete(prefix, pos, top)}


def get_entry(context: ApiContext, word: str, pos: str | None = None) -> JsonObject:
    """Return the best match for `word`, with the alternative matches in `readings`."""
    thesaurus = context.thesaurus
    try:
        lookup = thesaurus.lookup(word, pos)
    except AbsentWordError:
        raise  # its suggestions are more useful than a match among the term candidates
    except WordError:
        # A word below the minimum count has no neighbours, but it has a sketch.
        lookup = thesaurus.lookup(word, pos, rare=True)
        if lookup.words[0].pos == "num" and lookup.words[0].word != word:
            raise  # the sketch of <number> is not that of this number
    best_match = lookup.words[0]
    any_pos_lookup = thesaurus.lookup(best_match.word, rare=True)
    matches = (*lookup.words, *lookup.related, *any_pos_lookup.words, *any_pos_lookup.related)
    unique_matches = dict.fromkeys([best_match, *(match for match in matches if match.headword)])
    return {
        **vars(best_match),
        "readings": sorted(unique_matches, key=lambda match: -match.frequency),
        "note": lookup.notes[0] if best_match.word != word and lookup.notes else None,
    }
