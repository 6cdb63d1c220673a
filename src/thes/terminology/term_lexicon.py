"""The words of which term candidates consist.

Unlike a vocabulary word, a term word ignores case and part of speech, so that tagging errors do
not split a term's count.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from thes.arrays import find_distinct, find_indices
from thes.extraction.lexicon import Lexicon
from thes.extraction.string_column import CharacterClass, StringColumn
from thes.languages import LanguagePack
from thes.languages.frequencies import load_general_frequencies
from thes.pos import ADJ, NAME, NOUN, NUM, OTHER
from thes.store.strings import encode_strings, iterate_strings, transform_strings
from thes.store.terms import SYMBOL_COUNT, TERM_WORD_DTYPE
from thes.terminology.token_codes import WordClass, get_symbol_forms

# An inflected spelling names a term only if it is this much commoner than the lemma.
_INFLECTED_FORM_RATIO = 10
# The same for the head of a common noun: "yeast cell", but "data" despite a stray "datum".
_INFLECTED_HEAD_RATIO = 250
# A hyphenated form is much rarer than its rarest part.
_HYPHENATED_FREQUENCY_FACTOR = 0.01
_MAX_SYMBOL_LENGTH = 2  # most such nouns are variables or units


@dataclass(frozen=True)
class TermLexicon:
    """Arrays are by entry (see `kernels`) unless stated otherwise."""

    forms: np.ndarray  # encoded; in lower case, unless the lemma has capitals
    pos: np.ndarray
    word_ids: np.ndarray
    spellings: np.ndarray  # the first entry with the same value in `forms` and the same word
    weights: np.ndarray  # the preference for a spelling in a term's name: as a modifier, as head
    classes: np.ndarray  # a WordClass that overrides the token's, or 0
    is_capitalized: np.ndarray
    lowercase_forms: np.ndarray  # encoded and distinct
    lowercase_word_ids: np.ndarray  # parallel to `lowercase_forms`
    words: np.ndarray  # TERM_WORD_DTYPE by word id, without the shares that depend on context


def build_term_lexicon(lexicon: Lexicon, language: LanguagePack) -> TermLexicon:
    forms, lemmas, variant_words = lexicon.forms, lexicon.lemmas, lexicon.variant_word_ids
    counts, pos = lexicon.variant_counts, lexicon.pos[variant_words]
    lowercase_forms = forms.to_lowercase()
    first_ids, form_ids = find_distinct(lowercase_forms.hashes)
    distinct_forms = lowercase_forms.take(first_ids)

    is_lowercase, is_acronym = forms.hashes == lowercase_forms.hashes, _find_acronyms(forms)
    is_capitalized = forms.is_capitalized() & ~is_acronym & ~is_lowercase
    if language.capitalizes_nouns:
        is_capitalized &= pos == NAME
    is_lowercase |= lemmas.is_lowercase()[variant_words]
    spellings, first_variants = np.arange(len(forms)), np.zeros(len(first_ids), np.int64)
    spelled_forms = StringColumn.concatenate([forms, lowercase_forms]).take(
        spellings + len(forms) * is_lowercase
    )
    lowercase_ids = np.flatnonzero(is_lowercase)
    first_variants[form_ids[lowercase_ids[::-1]]] = lowercase_ids[::-1]
    spellings[lowercase_ids] = first_variants[form_ids[lowercase_ids]]

    # A form's word is its commonest noun lemma. Variants are sorted by descending count.
    names = StringColumn.concatenate([distinct_forms, lemmas.to_lowercase()])
    name_ids = np.arange(len(first_ids))  # by form id
    is_inflected = (pos == NOUN) | ((pos == ADJ) & language.has_adjective_agreement)
    inflected = np.flatnonzero(is_inflected)[::-1]
    name_ids[form_ids[inflected]] = len(first_ids) + variant_words[inflected]
    # A lemmatizer keeps the plural of an acronym or an identifier: "CPUs", "ConfigMaps".
    acronym_ids = first_ids[is_acronym[first_ids]]
    singulars = [form.removesuffix("s").lower() for form in forms.get_strings(acronym_ids)]
    order = np.argsort(distinct_forms.hashes)
    indices = find_indices(
        distinct_forms.hashes[order], StringColumn.from_strings(singulars).hashes
    )
    name_ids[form_ids[acronym_ids[indices >= 0]]] = name_ids[order[indices[indices >= 0]]]
    name_hashes = names.hashes[name_ids]
    first_form_ids, form_word_ids = find_distinct(name_hashes)
    word_name_ids = name_ids[first_form_ids]
    form_word_ids += SYMBOL_COUNT
    word_ids, word_count = form_word_ids[form_ids], SYMBOL_COUNT + len(word_name_ids)

    words = np.zeros(word_count, TERM_WORD_DTYPE)
    words["count"] = np.bincount(word_ids, counts, word_count)
    lower_counts = np.bincount(word_ids, counts * ~(is_acronym | is_capitalized), word_count)
    words["lower_share"] = lower_counts / np.maximum(words["count"], 1)
    words["is_acronym"] = (
        2 * np.bincount(word_ids, counts * is_acronym, word_count) > words["count"]
    )
    frequencies = _get_frequencies(distinct_forms, load_general_frequencies(language.code))
    words["general_frequency"] = np.bincount(form_word_ids, frequencies, word_count)
    lengths = names.lengths[word_name_ids]
    if language.min_compound_length:
        words["is_compound"][word_ids[pos == NOUN]] = True
        words["is_compound"][SYMBOL_COUNT:] &= lengths >= language.min_compound_length

    is_letter = (pos == OTHER) & ((forms.lengths == 1) | is_acronym)
    # In a script without case, a short word is an ordinary word.
    is_short = lengths <= _MAX_SYMBOL_LENGTH
    words["is_symbol"][SYMBOL_COUNT:] = is_short & names.is_lowercase()[word_name_ids]
    words["is_symbol"][word_ids[is_letter]] = False
    classes = np.select(
        [pos == NUM, (pos > NAME) & ~is_letter], [WordClass.NUMBER, WordClass.OTHER]
    )
    stop_words = language.lemma_rules.citation_words | language.term_stop_words
    classes[lowercase_forms.find_strings(tuple(stop_words)) >= 0] = WordClass.OTHER
    is_lemma = spelled_forms.hashes == lemmas.hashes[variant_words]
    is_lemma &= lowercase_forms.hashes == name_hashes[form_ids]
    is_common_noun = is_lowercase | (pos == NOUN)
    symbols = np.arange(SYMBOL_COUNT)

    def prepend_symbols(values: np.ndarray, symbol_values: object, dtype: type) -> np.ndarray:
        return np.concatenate([np.full(SYMBOL_COUNT, symbol_values), values]).astype(dtype)

    weights = np.ones((SYMBOL_COUNT + len(forms), 2), np.uint8)
    weights[SYMBOL_COUNT:][is_lemma] = _INFLECTED_FORM_RATIO
    weights[SYMBOL_COUNT:, 1][is_lemma & is_common_noun] = _INFLECTED_HEAD_RATIO
    links = sorted(language.term_links)
    return TermLexicon(
        forms=np.append(encode_strings(get_symbol_forms(language)), spelled_forms.data),
        pos=prepend_symbols(pos, OTHER, np.uint8),
        word_ids=prepend_symbols(word_ids, symbols, np.int32),
        spellings=prepend_symbols(spellings + SYMBOL_COUNT, symbols, np.int32),
        weights=weights,
        classes=prepend_symbols(classes, 0, np.uint8),
        is_capitalized=prepend_symbols(is_capitalized, False, bool),
        lowercase_forms=np.append(encode_strings(links), distinct_forms.data),
        lowercase_word_ids=np.concatenate([symbols[1 : len(links) + 1], form_word_ids]),
        words=words,
    )


def _find_acronyms(forms: StringColumn) -> np.ndarray:
    """Return a mask of the forms with an inner capital before any hyphen."""
    is_acronym = forms.has_class(CharacterClass.INNER_UPPERCASE)
    candidates = forms.get_strings(np.flatnonzero(is_acronym))
    tails = [form[1:].partition("-")[0] for form in candidates]
    is_acronym[is_acronym] = [tail != tail.lower() for tail in tails]
    return is_acronym


def _get_frequencies(forms: StringColumn, frequencies: Mapping[str, float]) -> np.ndarray:
    keys = map(bytes.decode, iterate_strings(transform_strings(forms.data, str.casefold)))
    values = np.fromiter(map(frequencies.get, keys, repeat(0.0)), float, len(forms))
    indices = np.flatnonzero(forms.has_class(CharacterClass.NON_LETTER))
    for index, form in zip(indices.tolist(), forms.get_strings(indices), strict=True):
        if len(parts := form.casefold().replace("-", " ").split(" ")) > 1:
            min_frequency = min(map(frequencies.get, parts, repeat(0.0)))
            values[index] = _HYPHENATED_FREQUENCY_FACTOR * min_frequency
    return values
