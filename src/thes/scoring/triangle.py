"""The upper triangle of a symmetric score matrix: its rows, its cells, and its parts for tasks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thes.arrays import find_indices, sort_rows, view_as_bytes
from thes.scoring.spelling import argsort_lemmas
from thes.store.index import Index

_MERGE_BATCH_SIZE = 256  # rows


class RowPairs:
    """Pairs of distinct rows, in any order and either direction."""

    def __init__(self, first_rows: np.ndarray, second_rows: np.ndarray) -> None:
        self.first_rows, self.second_rows = first_rows, second_rows
        lower_rows = np.minimum(first_rows, second_rows)
        self._order = np.argsort(lower_rows)
        self._lower_rows = lower_rows[self._order]
        self._higher_rows = np.maximum(first_rows, second_rows)[self._order]

    def find_cells(self, rows: range) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
        """Return the indices of the pairs whose lower row is in `rows`, and their cells.

        Both coordinates of a cell are relative to `rows.start`.
        """
        selection = slice(*np.searchsorted(self._lower_rows, [rows.start, rows.stop]))
        cells = self._lower_rows[selection] - rows.start, self._higher_rows[selection] - rows.start
        return self._order[selection], cells


NO_PAIRS = RowPairs(np.empty(0, np.int64), np.empty(0, np.int64))


class SearchRows(NamedTuple):
    order: np.ndarray  # all rows, in tie-breaking order
    excluded_pairs: RowPairs = NO_PAIRS  # never listed as neighbours


def describe_rows(index: Index, word_ids: np.ndarray) -> SearchRows:
    """Order the ascending `word_ids` alphabetically, and exclude each term's heads.

    The heads of `red blood cell` are `cell` and `blood cell`, which share its occurrences.
    """
    vocabulary = index.vocabulary
    lemmas = vocabulary.lemmas.get_strings(word_ids)
    terms = vocabulary.terms[np.isin(vocabulary.terms["word"], word_ids)]
    term_rows = find_indices(word_ids, terms["word"]).tolist()
    row_by_term = {lemmas[row]: row for row in term_rows}
    pairs = list(zip(term_rows, find_indices(word_ids, terms["head"]).tolist(), strict=True))
    for row in term_rows:
        suffix = lemmas[row]
        while suffix := suffix.partition(" ")[2]:
            pairs.append((row, row_by_term.get(suffix, -1)))
    rows = np.array(pairs, np.int64).reshape(-1, 2)
    return SearchRows(argsort_lemmas(lemmas), RowPairs(*rows[rows[:, 1] >= 0].T))


class SearchPart(NamedTuple):
    """One of `part_count` ranges of rows. It has the pairs whose lower row is in the range."""

    part_index: int
    part_count: int

    def select_rows(self, offsets: np.ndarray) -> range:
        """Return the part's rows, given the offsets of all rows' entries. Parts cost the same."""
        work_shares = (self.part_index + np.arange(2)) / self.part_count
        start, stop = np.searchsorted(offsets[:-1], offsets[-1] * (1 - np.sqrt(1 - work_shares)))
        return range(start, len(offsets) - 1 if work_shares[1] == 1 else stop)


WHOLE_SEARCH = SearchPart(0, 1)


def encode_sort_keys(records: np.ndarray, tie_ranks: np.ndarray) -> np.ndarray:
    """Return keys that sort `records` by descending score, then by `tie_ranks[neighbor]`."""
    keys = records["score"].view(np.int32).astype(np.int64) << 32
    return np.asarray(tie_ranks.take(records["neighbor"]) - keys)


def merge_neighbors(parts: Sequence[np.ndarray], tie_order: np.ndarray) -> np.ndarray:
    """Return each row's best neighbour records in all `parts`. `tie_order` lists all neighbours."""
    tie_ranks = np.zeros(tie_order.max() + 1, np.int64)
    tie_ranks[tie_order] = np.arange(len(tie_order))
    merged = np.empty_like(parts[0])
    for start in range(0, len(merged), _MERGE_BATCH_SIZE):
        rows = slice(start, start + _MERGE_BATCH_SIZE)
        records = np.hstack([view_as_bytes(part[rows]) for part in parts]).view(merged.dtype)
        records = sort_rows(records, encode_sort_keys(records, tie_ranks))
        view_as_bytes(merged)[rows] = view_as_bytes(records)[:, : merged.shape[1]]
    return merged
