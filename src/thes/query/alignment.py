"""The words and contexts of two indexes, in one id space."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from thes.arrays import count_by_key, find_indices, find_run_starts, sort_pairs
from thes.id_map import IdMap
from thes.query.results import Context
from thes.query.snapshot import IndexSnapshot
from thes.scoring.weights import ContextCounts

type SnapshotPair = tuple[IndexSnapshot, IndexSnapshot]


class AlignedCounts(NamedTuple):
    """One element per distinct (word, context), sorted by word."""

    word_indices: np.ndarray
    context_ids: np.ndarray
    counts: np.ndarray  # shape (2, n)


def find_shared_words(snapshots: SnapshotPair, pos_codes: range, min_frequency: int) -> np.ndarray:
    """Return the (2, n) word ids of the words that have `min_frequency` in both indexes."""
    first, second = (snapshot.vocabulary for snapshot in snapshots)
    pos = second.pos[: second.count_frequent_words(min_frequency)]
    other_ids = np.flatnonzero((pos >= pos_codes.start) & (pos < pos_codes.stop))
    word_ids = np.array([_translate_ids(snapshots, other_ids), other_ids])
    is_shared = (word_ids[0] >= 0) & (word_ids[0] < first.count_frequent_words(min_frequency))
    word_ids = word_ids[:, is_shared]
    return word_ids[:, np.argsort(word_ids[0])]


def _translate_ids(snapshots: SnapshotPair, other_ids: np.ndarray) -> np.ndarray:
    """Return the first index's id of each of the second index's `other_ids`, or -1."""
    first, second = (snapshot.vocabulary for snapshot in snapshots)
    lemmas = second.lemmas.get_strings(other_ids)
    indices, word_ids = first.match_forms(lemmas)
    is_match = first.pos[word_ids] == second.pos[other_ids[indices]]
    pairs = zip(
        indices[is_match].tolist(), first.lemmas.get_strings(word_ids[is_match]), strict=True
    )
    is_match[is_match] = [lemmas[index] == lemma for index, lemma in pairs]
    translated_ids = np.full(len(other_ids), -1)
    translated_ids[indices[is_match]] = word_ids[is_match]
    return translated_ids


class ContextAligner:
    """Gives equal contexts of two indexes the same id. It is thread-safe.

    A multi-word collocate counts as its head, since the set of terms depends on the corpus.
    """

    def __init__(self, snapshots: SnapshotPair) -> None:
        self._snapshots = snapshots
        self._relation_ids: IdMap[str] = IdMap()
        self._relation_maps = [
            self._relation_ids.get_ids(snapshot.index.counts.relations) for snapshot in snapshots
        ]
        # A collocate's id is its word id in the first index, or else this plus that in the second.
        self._other_start = len(snapshots[0].vocabulary)
        # By word id: 1 + its collocate id, or 0 until the word is first seen.
        self._collocate_maps = [np.zeros(len(s.vocabulary), np.uint32) for s in snapshots]

    def read_counts(self, word_ids: np.ndarray) -> AlignedCounts:
        """Align the rows of the (2, n) `word_ids`. An id of -1 stands for an empty row."""
        sides = [self._read_side(side, word_ids[side]) for side in range(2)]
        word_indices, context_ids, counts = map(np.concatenate, zip(*sides, strict=True))
        keys = word_indices * (int(context_ids.max(initial=0)) + 1) + context_ids
        keys, order = sort_pairs(keys, np.arange(len(keys)))
        starts = find_run_starts(keys)
        ranks = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
        ranks += len(starts) * (order >= len(sides[0][0]))
        aligned = np.bincount(ranks, counts.take(order), 2 * len(starts)).astype(np.int64)
        rows = order.take(starts)
        return AlignedCounts(
            word_indices.take(rows), context_ids.take(rows), aligned.reshape(2, -1)
        )

    def get_relation_ids(self, context_ids: np.ndarray) -> np.ndarray:
        relation_ids: np.ndarray = context_ids % len(self._relation_ids)
        return relation_ids

    def get_collocate_pos(self, context_ids: np.ndarray) -> np.ndarray:
        return np.asarray(self._collocate_pos.take(context_ids // len(self._relation_ids)))

    def get_context(self, context_id: int) -> Context:
        word_id, relation_id = divmod(context_id, len(self._relation_ids))
        side = int(word_id >= self._other_start)
        word = self._snapshots[side].get_lemma_and_pos(word_id - side * self._other_start)
        return Context(self._relation_ids.keys_by_id[relation_id], *word)

    @cached_property
    def _collocate_pos(self) -> np.ndarray:
        return np.concatenate([snapshot.vocabulary.pos for snapshot in self._snapshots])

    def _read_side(self, side: int, word_ids: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the index into `word_ids`, the context id and the count of each record."""
        index, order = self._snapshots[side].index, np.argsort(word_ids)
        order = order[word_ids[order] >= 0]
        contexts = ContextCounts(index, word_ids[order])
        collocate_ids = self._get_collocate_ids(
            side, index.counts.feature_word.take(contexts.features)
        )
        relation_ids = self._relation_maps[side].take(contexts.relations)
        context_ids = collocate_ids * len(self._relation_ids) + relation_ids
        return np.repeat(order, contexts.row_lengths), context_ids, contexts.counts

    def _get_collocate_ids(self, side: int, word_ids: np.ndarray) -> np.ndarray:
        collocate_map, terms = self._collocate_maps[side], self._snapshots[side].vocabulary.terms
        new_ids, _ = count_by_key(word_ids[collocate_map.take(word_ids) == 0])
        term_indices = find_indices(np.ascontiguousarray(terms["word"]), new_ids)
        head_ids = new_ids.astype(np.int64)
        head_ids[term_indices >= 0] = terms["head"][term_indices[term_indices >= 0]]
        if side:
            translated_ids = _translate_ids(self._snapshots, head_ids)
            head_ids = np.where(translated_ids < 0, self._other_start + head_ids, translated_ids)
        collocate_map[new_ids] = head_ids + 1
        return np.asarray(collocate_map.take(word_ids) - np.int64(1))
