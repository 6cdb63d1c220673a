"""The unpruned count of every triple, as a sparse word-by-feature matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
lazy from scipy.sparse import csr_array

from thes.store.array_file import ArrayFile
from thes.store.rows import RowTable, merge_parts, write_part
from thes.store.schema import COUNT_LAYOUT, CountsKey

COUNT_DTYPE = COUNT_LAYOUT.dtype
# A feature is a pair (r, w') of a relation and a context word; `total` is ||*, r, w'||.
FEATURE_DTYPE = np.dtype([("word", "<u4"), ("relation", "<u2"), ("total", "<u4")])


def write_counts_part(path: Path, row_lengths: np.ndarray, records: np.ndarray) -> Path:
    return write_part(path, row_lengths, COUNT_LAYOUT.encode_records(records), delta_encoded=True)


def write_counts(
    path: Path,
    part_paths: Sequence[Path],
    features: np.ndarray,
    relations: Sequence[str],
    clause_count: int,
    coverage: float | None = None,
) -> Path:
    relation_totals = np.bincount(features["relation"], features["total"], len(relations))
    arrays: dict[str, np.ndarray] = {
        CountsKey.FEATURE_WORD: features["word"],
        CountsKey.FEATURE_RELATION: features["relation"],
        CountsKey.FEATURE_TOTAL: features["total"],
        CountsKey.RELATION_TOTAL: relation_totals.astype(np.int64),
    }
    metadata: dict[str, object] = {
        CountsKey.RELATIONS: list(relations),
        CountsKey.CLAUSE_COUNT: clause_count,
        CountsKey.COVERAGE: coverage,
    }
    return merge_parts(path, part_paths, arrays, metadata)


class CountTable(RowTable):
    """One row of COUNT_DTYPE records per word, sorted by feature id.

    Features are sorted by (word, relation). Every triple is stored in both directions.
    """

    def __init__(self, array_file: ArrayFile) -> None:
        super().__init__(array_file, COUNT_LAYOUT)
        # Even ids are head-to-dependent relations, and `id ^ 1` is the inverse of `id`.
        self.relations: list[str] = array_file.metadata[CountsKey.RELATIONS]
        # The number of verbs with a subject or an object: Hindle's N.
        self.clause_count: int = array_file.metadata[CountsKey.CLAUSE_COUNT]
        # The share of content words that are in a triple. None in an index that did not store it.
        self.coverage: float | None = array_file.metadata.get(CountsKey.COVERAGE)

    @property
    def feature_word(self) -> np.ndarray:
        return self._file[CountsKey.FEATURE_WORD]

    @property
    def feature_relation(self) -> np.ndarray:
        return self._file[CountsKey.FEATURE_RELATION]

    @property
    def feature_total(self) -> np.ndarray:
        """By feature id: ||*, r, w'||."""
        return self._file[CountsKey.FEATURE_TOTAL]

    @property
    def relation_total(self) -> np.ndarray:
        """By relation id: ||*, r, *||."""
        return self._file[CountsKey.RELATION_TOTAL]

    def read_matrix(self, start_row: int = 0, stop_row: int | None = None) -> csr_array:
        """Return rows `start_row:stop_row` as a CSR matrix."""
        stop_row = len(self) if stop_row is None else stop_row
        records = self.read_rows(start_row, stop_row)
        indptr = self.row_starts[start_row : stop_row + 1] - self.row_starts[start_row]
        return csr_array(
            (records["count"].copy(), records["feature"].astype(np.int64), indptr),
            shape=(stop_row - start_row, len(self.feature_word)),
        )
