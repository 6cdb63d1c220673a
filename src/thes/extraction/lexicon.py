"""The words, forms and prepositions of a corpus, merged from the lexicon partitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thes.arrays import compute_offsets, concatenate_records, find_run_starts
from thes.extraction.partitions import LexiconPartition
from thes.extraction.string_column import StringColumn


@dataclass
class Lexicon:
    """Words and their variants. A variant is a (form, word) pair; ids are by descending count."""

    lemmas: StringColumn  # by word id
    pos: np.ndarray  # by word id
    forms: StringColumn  # by variant id
    variant_word_ids: np.ndarray
    variant_counts: np.ndarray
    analysis_variant_ids: np.ndarray  # concatenated over partitions; -1 for a preposition
    prepositions: list[str]
    analysis_preposition_ids: np.ndarray  # indices into `prepositions`, or -1

    @cached_property
    def frequency(self) -> np.ndarray:
        """The corpus count of each word."""
        counts = np.bincount(self.variant_word_ids, self.variant_counts, len(self.lemmas))
        return counts.astype(np.int64)


def merge_partitions(partitions: Sequence[LexiconPartition]) -> Lexicon:
    """Merge `partitions`. Word ids and variant ids do not depend on the order of the analyses."""
    words = concatenate_records([partition.words for partition in partitions])
    word_order = np.lexsort((words["is_external"], words["key"]))
    run_starts = find_run_starts(words["key"][word_order])
    unique_indices, merged_ids = word_order[run_starts], np.empty(len(words), np.int64)
    run_lengths = np.diff(run_starts, append=len(words))
    merged_ids[word_order] = np.repeat(np.arange(len(run_starts)), run_lengths)
    pos, lemma_hashes = words["pos"][unique_indices], words["lemma_hash"][unique_indices]

    variants = concatenate_records([partition.variants for partition in partitions])
    partition_sizes = [len(partition.variants) for partition in partitions]
    word_offsets = compute_offsets([len(partition.words) for partition in partitions])[:-1]
    word_ids = merged_ids[variants["word_id"] + np.repeat(word_offsets, partition_sizes)]
    # Hashes are the fastest tie-breakers that are independent of the sharding.
    tie_breakers = pos[word_ids], lemma_hashes[word_ids], variants["form_hash"]
    variant_order = np.lexsort((*tie_breakers, -variants["count"]))
    ids_by_partition = np.split(np.argsort(variant_order), compute_offsets(partition_sizes)[1:-1])
    return Lexicon(
        lemmas=_take_strings([partition.lemmas for partition in partitions], unique_indices),
        pos=pos,
        forms=_take_strings([partition.forms for partition in partitions], variant_order),
        variant_word_ids=word_ids[variant_order],
        variant_counts=variants["count"][variant_order],
        analysis_variant_ids=np.concatenate(
            [
                np.append(variant_ids, -1)[partition.analysis_variant_ids]
                for partition, variant_ids in zip(partitions, ids_by_partition, strict=True)
            ]
        ),
        prepositions=[lemma for partition in partitions for lemma in partition.prepositions],
        analysis_preposition_ids=np.concatenate(
            [partition.analysis_preposition_ids for partition in partitions]
        ),
    )


def _take_strings(encoded_parts: list[np.ndarray], indices: np.ndarray) -> StringColumn:
    return StringColumn.from_encoded(np.concatenate(encoded_parts)).take(indices)
