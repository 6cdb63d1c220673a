"""Selection of terms from the counted noun phrases, and of each term's lemma."""

from dataclasses import dataclass

import numpy as np

from thes.arrays import count_by_key, find_indices, find_run_starts
from thes.extraction.lexical_flags import LETTERS, ROMAN_NUMERALS
from thes.extraction.lexicon import Lexicon
from thes.extraction.string_column import CharacterClass
from thes.extraction.tags import LETTER
from thes.languages import LanguagePack, get_language_pack
from thes.pos import ADJ, NAME
from thes.terminology.association import find_letter_fragments, score_term_candidates
from thes.terminology.phrase_keys import pack_keys, unpack_keys

_KEY_BATCH_SIZE = 1 << 16
# The minimum count of a term grows by one for every _TOKENS_PER_MIN_COUNT tokens.
_MIN_COUNT = 3
_TOKENS_PER_MIN_COUNT = 3_000_000
# A term's lemma is its most frequent form ("human rights") from this fraction and this count.
_FIXED_FORM_MIN_FRACTION, _FIXED_FORM_MIN_COUNT = 0.95, 100


@dataclass
class Terms:
    """Terms by term id, and the mapping from phrase keys to term ids."""

    lemmas: list[str]
    forms: list[list[str]]  # by descending count
    head_word_ids: np.ndarray  # into the lexicon
    counts: np.ndarray
    strengths: np.ndarray  # logDice
    phrase_keys: np.ndarray  # sorted
    phrase_term_ids: np.ndarray  # parallel to `phrase_keys`


def select_terms(
    keys: np.ndarray, counts: np.ndarray, abbreviated_keys: np.ndarray, lexicon: Lexicon, lang: str
) -> Terms:
    """Select the terms among the phrases with the sorted, distinct `keys` and these `counts`.

    A phrase in `abbreviated_keys`, for which the text defines an abbreviation, is always a term.
    """
    language = get_language_pack(lang)
    lemma_keys = _lemmatize_keys(keys, lexicon)
    key_indices = find_indices(keys, abbreviated_keys)
    phrases, totals, log_dice = _filter_phrases(
        *count_by_key(lemma_keys, counts),
        lemma_keys[key_indices[key_indices >= 0]],
        lexicon,
        language,
    )

    # Group the keys by lemmatized phrase, the most frequent form first.
    phrase_indices = find_indices(phrases, lemma_keys)
    rows = np.flatnonzero(phrase_indices >= 0)
    rows = rows[np.lexsort((keys[rows], -counts[rows], phrase_indices[rows]))]
    group_starts = [*find_run_starts(phrase_indices[rows]).tolist(), len(rows)]
    slots, structures = unpack_keys(keys[rows])
    row_variant_ids, row_structures = (slots - 1).tolist(), structures.tolist()
    min_fixed_counts = np.maximum(_FIXED_FORM_MIN_COUNT, _FIXED_FORM_MIN_FRACTION * totals)
    has_fixed_form = counts[rows[group_starts[:-1]]] >= min_fixed_counts

    word_ids = np.flatnonzero(lexicon.lemmas.has_class(CharacterClass.NON_LETTER))
    lexemes = zip(lexicon.lemmas.get_strings(word_ids), lexicon.pos[word_ids].tolist(), strict=True)
    multiword_lexemes = {(lemma, pos) for lemma, pos in lexemes if " " in lemma}
    # Phrases that differ only in case or in their modifiers' tags are one term.
    ids_by_term: dict[tuple[str, int], int] = {}
    ids_by_phrase = np.full(len(phrases) + 1, -1)  # the last entry is for the index -1
    lemmas: list[str] = []
    head_word_ids, strengths = [], []
    term_forms: list[dict[str, None]] = []
    for phrase_index in np.lexsort((phrases, -totals)).tolist():
        start, stop = group_starts[phrase_index : phrase_index + 2]
        top_variant_ids = row_variant_ids[start]
        head_slot, is_linked = divmod(row_structures[start], 2)
        link = language.term_preposition if is_linked else ""
        phrase_forms = [
            [lexicon.forms[variant_id] if variant_id >= 0 else link for variant_id in variant_ids]
            for variant_ids in row_variant_ids[start:stop]
        ]
        head_word_id = lexicon.variant_word_ids.item(top_variant_ids[head_slot])
        pos = lexicon.pos.item(head_word_id)
        # An inflected adjective agrees with the noun, which must then keep its form too.
        is_fixed = has_fixed_form.item(phrase_index) or (
            language.has_adjective_agreement and _has_inflected_adjective(top_variant_ids, lexicon)
        )
        lemma = _build_lemma(phrase_forms[0], top_variant_ids, head_slot, is_fixed, lexicon)
        if not lemma or (lemma, pos) in multiword_lexemes:
            continue
        term_id = ids_by_term.setdefault((lemma.lower(), pos), len(ids_by_term))
        ids_by_phrase[phrase_index] = term_id
        if term_id == len(lemmas):
            lemmas.append(lemma)
            head_word_ids.append(head_word_id)
            strengths.append(log_dice[phrase_index])
            term_forms.append({})
        term_forms[term_id] |= dict.fromkeys(map(_join_words, phrase_forms))

    term_ids = ids_by_phrase[phrase_indices]
    is_term = term_ids >= 0
    return Terms(
        lemmas=lemmas,
        forms=[list(forms) for forms in term_forms],
        head_word_ids=np.array(head_word_ids, np.int64),
        counts=np.bincount(term_ids[is_term], counts[is_term], len(lemmas)).astype(np.int64),
        strengths=np.array(strengths),
        phrase_keys=keys[is_term],
        phrase_term_ids=term_ids[is_term],
    )


def _lemmatize_keys(keys: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Replace each variant in `keys` by the most frequent variant of the same word."""
    word_ids = lexicon.variant_word_ids
    top_variant_ids = np.zeros(len(lexicon.lemmas), np.int64)
    top_variant_ids[word_ids[::-1]] = np.arange(len(word_ids))[::-1]
    lemma_slots, lemma_keys = np.append(0, top_variant_ids[word_ids] + 1), np.empty_like(keys)
    for start in range(0, len(keys), _KEY_BATCH_SIZE):
        slots, structures = unpack_keys(keys[start : start + _KEY_BATCH_SIZE])
        lemma_keys[start : start + _KEY_BATCH_SIZE] = pack_keys(lemma_slots[slots], structures)
    return lemma_keys


def _filter_phrases(
    keys: np.ndarray,
    counts: np.ndarray,
    abbreviated_keys: np.ndarray,
    lexicon: Lexicon,
    language: LanguagePack,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the keys, counts and logDice of the lemmatized phrases that qualify as terms."""
    is_abbreviated = np.zeros(len(keys), bool)
    is_abbreviated[find_indices(keys, abbreviated_keys)] = True
    min_count = max(_MIN_COUNT, lexicon.variant_counts.sum() // _TOKENS_PER_MIN_COUNT)
    is_candidate = (counts >= min_count) | is_abbreviated
    is_letter = lexicon.pos == LETTER
    is_letter[is_letter] = [
        lexicon.lemmas[word_id].lower() in LETTERS for word_id in np.flatnonzero(is_letter).tolist()
    ]
    is_letter_slot = np.append(False, is_letter[lexicon.variant_word_ids])
    is_candidate &= ~find_letter_fragments(keys, counts, is_letter_slot)
    keys, counts = keys[is_candidate], counts[is_candidate]
    log_dice, is_term = score_term_candidates(keys, counts, lexicon, language)
    is_term |= is_abbreviated[is_candidate]
    is_content_slot = np.append(True, lexicon.pos[lexicon.variant_word_ids] <= NAME)
    is_term &= (is_content_slot | is_letter_slot)[unpack_keys(keys)[0]].all(axis=1)
    return keys[is_term], counts[is_term], log_dice[is_term]


def _has_inflected_adjective(variant_ids: list[int], lexicon: Lexicon) -> bool:
    word_ids = lexicon.variant_word_ids
    return any(
        lexicon.pos[word_ids[variant_id]] == ADJ
        and lexicon.forms[variant_id] != lexicon.lemmas[word_ids[variant_id]]
        for variant_id in variant_ids
        if variant_id >= 0
    )


def _build_lemma(
    forms: list[str], variant_ids: list[int], head_slot: int, is_fixed: bool, lexicon: Lexicon
) -> str | None:
    """Return the lemma of a phrase, or None if the phrase is not a valid term.

    A name keeps its `forms`. The head of a noun term is lemmatized unless `is_fixed`.
    """
    if forms[-1][0].isdigit() or forms[0].lower() in ROMAN_NUMERALS:  # "Figure 3D", "II cell"
        return None
    word_ids = {
        slot: lexicon.variant_word_ids.item(variant_id)
        for slot, variant_id in enumerate(variant_ids)
        if variant_id >= 0
    }
    if lexicon.pos.item(word_ids[head_slot]) == NAME:
        return None if any(forms[slot].islower() for slot in word_ids) else _join_words(forms)
    words = list(forms)
    for slot, word_id in word_ids.items():
        lemma = lexicon.lemmas[word_id]
        if slot == head_slot and not is_fixed:
            words[slot] = lemma
        elif lemma.islower():
            words[slot] = forms[slot].lower()
    return _join_words(words)


def _join_words(words: list[str]) -> str:
    return " ".join(filter(None, words))
