"""Directed links between words of the same meaning. Search engines match forms, not lemmas."""

from enum import StrEnum
from typing import NamedTuple

from thes.pos import HEADWORD_POS, NOUN, POS
from thes.store.index import Index

# A form shared with another headword is used only if that is this many times less frequent.
_MIN_FREQUENCY_RATIO = 20


class Reason(StrEnum):
    """The evidence for an added term, strongest first."""

    ACCEPTED = "accepted"
    VARIANT = "spelling variant"
    ABBREVIATION = "abbreviation"
    LONG_FORM = "long form"
    SYNONYM = "synonym"
    DERIVATION = "derivation"
    RELATED = "related"


class Link(NamedTuple):
    """A query with any of `forms` also searches for `neighbor_forms`."""

    word: str
    pos: str
    neighbor: str
    reason: str
    forms: list[str]
    neighbor_forms: list[str]


def get_all_forms(index: Index, lemma: str, word_id: int | None) -> list[str]:
    """Return `lemma` and its attested forms, which are in lower case if `lemma` is."""
    forms = {lemma.lower(): lemma}
    for form in () if word_id is None else index.vocabulary.get_forms(word_id):
        forms.setdefault(form.lower(), form.lower() if lemma.islower() else form)
    return list(forms.values())


def get_unambiguous_forms(index: Index, word_id: int) -> list[str]:
    """Return the lemma and the forms that no other headword shares (`build` omits `building`)."""
    vocabulary = index.vocabulary
    lemma, *forms = get_all_forms(index, vocabulary.lemmas[word_id], word_id)
    threshold = max(vocabulary.frequency[word_id] / _MIN_FREQUENCY_RATIO, index.manifest.min_count)

    def is_shared(form: str) -> bool:
        return any(
            vocabulary.frequency[other_id] >= threshold
            and vocabulary.lemmas[other_id].lower() != lemma.lower()
            for other_id in vocabulary.find_word_ids(form)
        )

    return [lemma, *(form for form in forms if not is_shared(form))]


def find_headword_pos(index: Index, form: str) -> str:
    """Return the most frequent part of speech of `form` that a decision can have, or `noun`."""
    names = (POS[index.vocabulary.pos[i]] for i in index.vocabulary.find_word_ids(form))
    return next((name for name in names if name in HEADWORD_POS), POS[NOUN])
