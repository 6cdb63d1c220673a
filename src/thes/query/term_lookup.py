"""The fallback from the vocabulary to the term table, for phrases that are not headwords."""

from thes.normalize import normalize_text
from thes.pos import POS
from thes.query.abbreviations import describe_abbreviations
from thes.query.lookup import describe_lookup, get_pos_codes
from thes.query.results import Lookup, Term, Word
from thes.query.snapshot import IndexSnapshot
from thes.query.spelling import find_candidate_ids
from thes.store.schema import ComponentName
lazy from thes.query.phrase_search import Hits
lazy from thes.query.term_entry import find_term


def find_phrase_term(
    snapshot: IndexSnapshot, query: str, pos: str | None
) -> tuple[Term, Hits] | None:
    """Return the term for a `query` that is not in the vocabulary, with its occurrences."""
    text = normalize_text(query)
    if ComponentName.TERMS not in snapshot.index.manifest.components:
        return None
    if not text or find_candidate_ids(snapshot, text):
        return None
    match = find_term(snapshot, text)
    return match if match and POS.index(match[0].pos) in get_pos_codes(pos) else None


def describe_word_or_term(snapshot: IndexSnapshot, query: str, pos: str | None) -> Lookup:
    if not (match := find_phrase_term(snapshot, query, pos)):
        return describe_lookup(snapshot, query, pos, include_rare=True)
    term = match[0]
    notes = [f"Reading {query!r} as {term.word} ({term.pos})."] if query != term.word else []
    notes += describe_abbreviations(snapshot, term.word)
    return Lookup(query, (Word(term.word, term.pos, term.frequency, False),), (), tuple(notes))
