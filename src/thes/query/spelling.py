"""Matching of spelling variants and inflections, and spelling suggestions."""

import re
import unicodedata

lazy from rapidfuzz.distance import OSA
lazy from rapidfuzz.process import extract

from thes.query.snapshot import IndexSnapshot
lazy from thes.languages import get_language_pack
lazy from thes.spelling import make_spelling_key

_MAX_SUGGESTIONS = 5
_MAX_PHRASE_TOKENS = 12
_MAX_ACCENT_COUNT = 3
_MIN_MISSPELLING_LENGTH = 6
_MIN_STEM_LENGTH = 3


def find_candidate_ids(snapshot: IndexSnapshot, text: str) -> list[int]:
    """Return the ids of the words that have the form `text`, most frequent first."""
    vocabulary = snapshot.vocabulary
    tokens = re.split(r"[-_ ]", text)
    for variant in (text, " ".join(tokens), "-".join(tokens), "".join(tokens)):
        if word_ids := vocabulary.find_word_ids(variant):
            return word_ids
    if re.fullmatch(r"[\d.,]*\d", text):  # all numbers share one vocabulary entry
        return vocabulary.find_word_ids("<number>")
    if word_ids := find_respelled_ids(snapshot, text):
        return word_ids
    # Fall back to regular inflections that are not attested in the corpus.
    stem_ids = set()
    language_pack = get_language_pack(snapshot.index.manifest.lang)
    for pattern, replacement, pos_names in language_pack.inflection_rules:
        stem, substitution_count = re.subn(pattern, replacement, text.lower())
        if substitution_count and len(stem) >= _MIN_STEM_LENGTH:
            lemma_ids = [
                word_id
                for word_id in vocabulary.find_word_ids(stem)
                if snapshot.get_lemma(word_id).lower() == stem
            ]
            for word_id in lemma_ids or _find_ids_by_key(snapshot, stem):
                if snapshot.get_pos(word_id) in pos_names:
                    stem_ids.add(word_id)
    return sorted(stem_ids)


def find_respelled_ids(snapshot: IndexSnapshot, text: str) -> list[int]:
    """Return the sorted ids of the words with the spelling key of `text`: "colour" for "color"."""
    key = make_spelling_key(text, snapshot.index.manifest.lang)
    return sorted({*snapshot.vocabulary.find_word_ids(key), *_find_ids_by_key(snapshot, text)})


def _find_ids_by_key(snapshot: IndexSnapshot, text: str) -> list[int]:
    key = make_spelling_key(text, snapshot.index.manifest.lang)
    return snapshot.spellings.find_word_ids(key) if snapshot.spellings else []


def suggest_spellings(snapshot: IndexSnapshot, text: str, pos_codes: range) -> list[int]:
    """Return the headword ids nearest to `text` by edit distance, and those of its subphrases."""
    matches = [
        (distance, word_id)
        for distance, word_id in _find_near_headwords(snapshot, text, 1 if len(text) < 5 else 2)
        if snapshot.has_pos(word_id, pos_codes)
    ]
    word_ids = sorted(word_id for distance, word_id in matches if distance == matches[0][0])
    tokens = text.split()[:_MAX_PHRASE_TOKENS]
    for length in range(len(tokens) - 1, 1 if word_ids else 0, -1):  # longest first
        for start in range(len(tokens) - length, -1, -1):
            word_ids += find_candidate_ids(snapshot, " ".join(tokens[start : start + length]))[:1]
    return _select_suggestions(
        snapshot, [word_id for word_id in word_ids if snapshot.has_pos(word_id, pos_codes)]
    )


def suggest_corrections(snapshot: IndexSnapshot, text: str) -> list[int]:
    """Return the headword ids of which the attested `text` may be a misspelling.

    A rare word is usually correct, so the difference must be accents alone or, in a longer word,
    one edit. The part of speech is ignored, as a misspelling is often tagged as a name.
    """
    matches = _find_near_headwords(snapshot, text, _MAX_ACCENT_COUNT)
    word_ids = [
        word_id
        for _, word_id in matches
        if _strip_accents(snapshot.lowercase_headwords[word_id]) == _strip_accents(text.lower())
    ]
    if not word_ids and len(text) >= _MIN_MISSPELLING_LENGTH:
        word_ids = [word_id for distance, word_id in matches if distance == 1]
    return _select_suggestions(snapshot, sorted(word_ids))


def _strip_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _find_near_headwords(
    snapshot: IndexSnapshot, text: str, max_distance: int
) -> list[tuple[float, int]]:
    """Return (edit distance, headword id) pairs by ascending distance, ignoring case."""
    matches = extract(
        text.lower(),
        snapshot.lowercase_headwords,
        scorer=OSA.distance,
        score_cutoff=max_distance,
        limit=None,
    )
    return [(distance, word_id) for _, distance, word_id in matches]


def _select_suggestions(snapshot: IndexSnapshot, word_ids: list[int]) -> list[int]:
    """Return the first headwords of `word_ids`, one per lowercase spelling."""
    id_by_lemma: dict[str, int] = {}
    for word_id in filter(snapshot.is_headword, word_ids):
        id_by_lemma.setdefault(snapshot.get_lemma(word_id).lower(), word_id)
    return list(id_by_lemma.values())[:_MAX_SUGGESTIONS]
