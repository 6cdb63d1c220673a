"""Construction of one lexicon partition from the forms that share a first letter."""

from collections import Counter
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from thes.arrays import find_distinct
from thes.extraction.forms import PREPARSED, FormAnalysis, get_partitions
from thes.extraction.lemma_resolver import LemmaResolver, Word
from thes.extraction.string_column import StringColumn
from thes.extraction.tags import PREPOSITION
from thes.id_map import IdMap
from thes.store.strings import encode_strings, hash_strings

_MAX_PREPOSITIONS = 200
# A preposition below this fraction of all preposition tokens is a tagging error.
_MIN_PREPOSITION_FRACTION = 2e-5

# `key` is equal across partitions. `is_external` marks a word whose lemma belongs to another
# partition than its form, as "go" for "went".
_WORD_DTYPE = np.dtype([("key", "u8"), ("lemma_hash", "u8"), ("pos", "u1"), ("is_external", "?")])
_VARIANT_DTYPE = np.dtype([("word_id", "i8"), ("form_hash", "u8"), ("count", "i8")])


class LexiconPartition(NamedTuple):
    """Part of a Lexicon, with word ids and variant ids that are local to the partition."""

    lemmas: np.ndarray  # encoded, by word id
    words: np.ndarray
    forms: np.ndarray  # encoded, by variant id
    variants: np.ndarray
    analysis_variant_ids: np.ndarray  # -1 for a preposition
    prepositions: list[str]  # their form is empty, so all are in one partition
    analysis_preposition_ids: np.ndarray  # indices into `prepositions`, or -1


def build_partition(
    partition_index: int, analyses: list[FormAnalysis], counts: list[int], lang: str
) -> LexiconPartition:
    """Resolve `analyses` to words."""
    is_preposition = np.fromiter(map(itemgetter(2), analyses), np.uint8) == PREPOSITION
    is_preparsed = np.fromiter(map(itemgetter(3), analyses), np.uint8) >= PREPARSED
    word_ids: IdMap[Word] = IdMap()
    analysis_word_ids, lemmas = np.full(len(analyses), -1), list[str]()
    # Separate resolvers keep pre-parsed and plain text from altering each other's words.
    for repairs_lemmas, mask in ((True, ~is_preparsed), (False, is_preparsed)):
        indices = np.flatnonzero(mask & ~is_preposition).tolist()
        group, group_counts = [analyses[i] for i in indices], [counts[i] for i in indices]
        if not repairs_lemmas:
            group = [(*analysis[:3], analysis[3] - PREPARSED) for analysis in group]
        resolver = LemmaResolver(zip(group, group_counts, strict=True), lang, repairs_lemmas)
        resolved_words = map(resolver.resolve_word, group, group_counts, strict=True)
        ids = list(map(word_ids.__getitem__, resolved_words))
        analysis_word_ids[indices] = ids
        words_by_id = word_ids.keys_by_id
        lemmas += [""] * (len(words_by_id) - len(lemmas))
        for word_id in set(ids):  # the case in pre-parsed text takes precedence
            lemmas[word_id] = resolver.restore_case(words_by_id[word_id])

    lemma_column, words, merged_ids = _merge_words(list(word_ids), lemmas, partition_index)

    rows = np.flatnonzero(~is_preposition)
    row_word_ids = merged_ids[analysis_word_ids[rows]]
    forms = StringColumn.from_strings(list(map(itemgetter(0), analyses))).take(rows)
    first_rows, variant_ids = find_distinct(forms.hashes + words["key"][row_word_ids])
    analysis_variant_ids = np.full(len(analyses), -1)
    analysis_variant_ids[rows] = variant_ids
    variant_forms = forms.take_encoded(first_rows)
    variants = np.empty(len(first_rows), _VARIANT_DTYPE)
    variants["word_id"] = row_word_ids[first_rows]
    variants["form_hash"] = hash_strings(variant_forms)
    variants["count"] = np.bincount(analysis_variant_ids + 1, counts, len(variants) + 1)[1:]
    preposition_counts = {
        index: (analyses[index][1], counts[index])
        for index in np.flatnonzero(is_preposition).tolist()
    }
    prepositions, preposition_ids = _select_prepositions(preposition_counts, len(analyses))
    return LexiconPartition(
        lemma_column.data,
        words,
        variant_forms,
        variants,
        analysis_variant_ids,
        prepositions,
        preposition_ids,
    )


def _merge_words(
    resolved_words: list[Word], lemmas: list[str], partition_index: int
) -> tuple[StringColumn, np.ndarray, np.ndarray]:
    """Return the lemmas and records of the distinct words, and the id of each resolved word.

    With its case restored, a common noun can equal a symbol: "f-16" from "F-16s", and "F-16".
    """
    lemma_column = StringColumn.from_strings(lemmas)
    pos = np.fromiter(map(itemgetter(1), resolved_words), np.uint8)
    keys = hash_strings(encode_strings(list(map(itemgetter(0), resolved_words)))) + pos
    first_ids, merged_ids = find_distinct(lemma_column.hashes + pos)
    lemma_column, words = lemma_column.take(first_ids), np.zeros(len(first_ids), _WORD_DTYPE)
    np.maximum.at(words["key"], merged_ids, keys)
    words["pos"], words["lemma_hash"] = pos[first_ids], hash_strings(lemma_column.data)
    words["is_external"] = get_partitions(lemma_column) != partition_index
    return lemma_column, words, merged_ids


def _select_prepositions(
    counts_by_analysis: dict[int, tuple[str, int]], analysis_count: int
) -> tuple[list[str], np.ndarray]:
    """Return the frequent prepositions, sorted, and each analysis's index into them or -1."""
    totals: Counter[str] = Counter()
    for lemma, count in counts_by_analysis.values():
        totals[lemma] += count
    min_count = _MIN_PREPOSITION_FRACTION * totals.total()
    ranking = sorted((-count, lemma) for lemma, count in totals.items() if count >= min_count)
    prepositions = sorted(lemma for _, lemma in ranking[:_MAX_PREPOSITIONS])
    ids_by_lemma = {lemma: index for index, lemma in enumerate(prepositions)}
    preposition_ids = np.full(analysis_count, -1, np.int16)
    for index, (lemma, _) in counts_by_analysis.items():
        preposition_ids[index] = ids_by_lemma.get(lemma, -1)
    return prepositions, preposition_ids
