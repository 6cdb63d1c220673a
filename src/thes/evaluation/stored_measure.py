"""A similarity measure stored in the index, as an evaluated system."""

import numpy as np

from thes.evaluation.entries import Entries
from thes.evaluation.systems import EvaluatedSystem, Headwords, filter_neighbors
from thes.scoring.pair_scorer import PairScorer
from thes.scoring.subset_search import search_subset
from thes.store.index import Index

_RECORD_BATCH_SIZE = 1 << 20


class StoredMeasure(EvaluatedSystem):
    def __init__(self, name: str, index: Index, headwords: Headwords) -> None:
        self.name, self._index = name, index
        self._table = index.get_neighbor_table(name)
        self._scorer = PairScorer(index, name)
        self.has_word = np.zeros(headwords.id_count, bool)
        self.has_word[self._table.headwords] = True

    def score_pair(self, word_id_a: int, word_id_b: int) -> float:
        return self._scorer.score_pair(word_id_a, word_id_b)

    def search_neighbors(self, word_ids: np.ndarray, top: int) -> Entries:
        # The stored lists are too short once the words outside `word_ids` are removed.
        return Entries(*search_subset(self._index, self.name, word_ids, top))

    def list_neighbors(self, word_ids: np.ndarray, top: int) -> tuple[Entries, np.ndarray]:
        entries = Entries.allocate(len(word_ids), top)
        is_flagged = np.zeros((len(word_ids), top), bool)
        row_starts = self._table.row_starts
        for start_id, stop_id in self._table.split_into_batches(_RECORD_BATCH_SIZE):
            rows = np.flatnonzero((word_ids >= start_id) & (word_ids < stop_id))
            boundaries = row_starts[start_id + 1 : stop_id] - row_starts[start_id]
            batch = np.split(self._table.read_rows(start_id, stop_id), boundaries)
            neighbor_lists = (batch[word_id - start_id] for word_id in word_ids[rows].tolist())
            filtered_lists = filter_neighbors(neighbor_lists, word_ids, len(self.has_word))
            for row, (records, indices) in zip(rows.tolist(), filtered_lists, strict=True):
                entries.set_row(row, indices, records["score"])
                is_flagged[row, : len(records)] = records["is_opposite"][:top]
        return entries, is_flagged
