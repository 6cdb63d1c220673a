"""Association measures that separate terms from free combinations of words."""

import numpy as np

from thes.arrays import find_indices
from thes.extraction.lexicon import Lexicon
from thes.languages import LanguagePack
from thes.pos import ADJ, NAME
from thes.terminology.phrase_keys import pack_keys, unpack_keys

# Pointwise mutual information, in bits, between the two constituents of a term.
_MIN_PMI = 4.0
# Most phrases with a preposition or a gradable adjective are free combinations.
_MIN_LOG_DICE, _MIN_LINKED_LOG_DICE, _MIN_GRADABLE_LOG_DICE = 6.0, 9.0, 10.5
# An adjective is gradable if this fraction of its occurrences are superlative.
_MIN_SUPERLATIVE_FRACTION = 0.01
# A bigram is not a term if this fraction of its occurrences are inside one longer term.
_MAX_NESTED_FRACTION = 0.8
_HEAD_FINAL_STRUCTURE = 2 << 1


def score_term_candidates(
    keys: np.ndarray, counts: np.ndarray, lexicon: Lexicon, language: LanguagePack
) -> tuple[np.ndarray, np.ndarray]:
    """Return the logDice of each phrase in the sorted `keys`, and whether it is a term."""
    slots, structures = unpack_keys(keys)
    has_word, is_linked = slots > 0, structures & 1 > 0
    word_ids = lexicon.variant_word_ids[slots - 1]
    word_counts, corpus_size = lexicon.frequency[word_ids] * has_word, lexicon.frequency.sum()
    log_dice = 14 + np.log2(has_word.sum(axis=1) * counts / word_counts.sum(axis=1))

    def find_bigrams(first_slot: int) -> np.ndarray:
        """Return the index in `keys` of the bigram at `first_slot` of each trigram, or -1."""
        bigram_slots = slots[:, [first_slot, 0, first_slot + 1]] * [1, 0, 1]
        indices = find_indices(keys, pack_keys(bigram_slots, _HEAD_FINAL_STRUCTURE))
        return np.where(has_word[:, 1], indices, -1)

    # A trigram is scored as a combination of a bigram and the remaining word.
    prefixes, suffixes = find_bigrams(0), find_bigrams(1)
    count_products = word_counts[:, 0] * word_counts[:, 2].astype(float)
    for bigrams, other_slot in ((suffixes, 0), (prefixes, 2)):
        rows = np.flatnonzero(bigrams >= 0)
        count_products[rows] = counts[bigrams[rows]] * word_counts[rows, other_slot]
    pmi = np.log2(counts * corpus_size / count_products)
    min_pmi = min(_MIN_PMI, np.log2(corpus_size + 1) / 4)  # a tiny corpus cannot reach _MIN_PMI

    is_gradable = _find_gradable_adjectives(lexicon, language.superlative_suffixes)
    head_word_ids = word_ids[np.arange(len(keys)), structures >> 1]
    min_log_dice = np.where(is_linked, _MIN_LINKED_LOG_DICE, _MIN_LOG_DICE)
    min_log_dice[(is_gradable[word_ids] & has_word).any(axis=1)] = _MIN_GRADABLE_LOG_DICE
    min_log_dice[lexicon.pos[head_word_ids] == NAME] = 0
    is_term = (pmi >= min_pmi) & (log_dice >= min_log_dice)

    rows = np.flatnonzero(is_term & (suffixes >= 0))
    is_nested = counts[rows] >= _MAX_NESTED_FRACTION * counts[suffixes[rows]]
    is_term[suffixes[rows[is_nested]]] = False
    return log_dice, is_term


def find_letter_fragments(
    keys: np.ndarray, counts: np.ndarray, is_letter_slot: np.ndarray
) -> np.ndarray:
    """Return which of the sorted `keys` end in a letter that belongs to the next noun: "helper T".

    `is_letter_slot` is indexed by variant id plus one.
    """
    slots, _ = unpack_keys(keys)
    rows = np.flatnonzero(is_letter_slot[slots[:, 1]])
    prefixes = find_indices(keys, pack_keys(slots[rows][:, [0, 2, 1]] * [1, 0, 1], 0))
    suffixes = find_indices(
        keys, pack_keys(slots[rows][:, [1, 0, 2]] * [1, 0, 1], _HEAD_FINAL_STRUCTURE)
    )
    # "T cell" mostly occurs without "helper", but "D deficiency" never without "vitamin".
    is_independent = (suffixes >= 0) & (counts[suffixes] >= 2 * counts[rows])
    nested_counts = np.bincount(prefixes + 1, counts[rows] * is_independent, len(keys) + 1)[1:]
    return np.asarray(2 * nested_counts > counts)


def _find_gradable_adjectives(lexicon: Lexicon, suffixes: tuple[str, ...]) -> np.ndarray:
    """Return a mask by word id, from the counts of forms with the superlative `suffixes`."""
    word_ids = lexicon.variant_word_ids
    variant_ids = np.flatnonzero(lexicon.pos[word_ids] == ADJ)
    forms = lexicon.forms.get_strings(variant_ids)
    superlative_ids = [
        variant_id
        for variant_id, form in zip(variant_ids.tolist(), forms, strict=True)
        if form.endswith(suffixes) and not lexicon.lemmas[word_ids[variant_id]].endswith(suffixes)
    ]
    superlative_counts = np.bincount(
        word_ids[superlative_ids], lexicon.variant_counts[superlative_ids], len(lexicon.lemmas)
    )
    return np.asarray(superlative_counts >= _MIN_SUPERLATIVE_FRACTION * lexicon.frequency)
