"""The nearest neighbors under one measure, for each word with frequency >= `min_count`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from thes.store.array_file import ArrayFile
from thes.store.rows import RowTable, merge_parts, write_part
from thes.store.schema import MODEL_ARRAYS, NEIGHBOR_LAYOUT, NeighborsKey

# `shared_count` is the number of features that contribute to `score`.
NEIGHBOR_DTYPE = NEIGHBOR_LAYOUT.dtype


def write_neighbors_part(path: Path, row_lengths: np.ndarray, records: np.ndarray) -> Path:
    stored_records = NEIGHBOR_LAYOUT.encode_records(records)
    return write_part(path, row_lengths, stored_records, delta_encoded=False)


def write_neighbors(
    path: Path,
    part_paths: Sequence[Path],
    headwords: np.ndarray,
    best_records: np.ndarray,
    model_arrays: Mapping[str, np.ndarray],
) -> Path:
    """Write a table. `best_records` has each row's first record, with score 0 for an empty row."""
    arrays: dict[str, np.ndarray] = {
        NeighborsKey.HEADWORDS: headwords.astype(np.int32),
        NeighborsKey.BEST_NEIGHBOR: np.where(
            best_records["score"] > 0, best_records["neighbor"].astype(np.int32), np.int32(-1)
        ),
        NeighborsKey.BEST_SCORE: best_records["score"],
        NeighborsKey.BEST_IS_OPPOSITE: best_records["is_opposite"],
        **{MODEL_ARRAYS[name]: array for name, array in model_arrays.items()},
    }
    return merge_parts(path, part_paths, arrays)


class NeighborTable(RowTable):
    """One row of NEIGHBOR_DTYPE records per word, by descending score; empty for a non-headword."""

    def __init__(self, array_file: ArrayFile) -> None:
        super().__init__(array_file, NEIGHBOR_LAYOUT)

    def read_row(self, row_index: int) -> np.ndarray:
        return super().read_row(row_index) if row_index < len(self) else np.empty(0, NEIGHBOR_DTYPE)

    @property
    def headwords(self) -> np.ndarray:
        """The sorted ids of the scored words, including those that have no neighbor."""
        return self._file[NeighborsKey.HEADWORDS]

    @property
    def best_neighbor(self) -> np.ndarray:
        """By word id: the id of the nearest neighbor, or -1."""
        return self._file[NeighborsKey.BEST_NEIGHBOR]

    @property
    def best_score(self) -> np.ndarray:
        """By word id: the score of the nearest neighbor, or 0."""
        return self._file[NeighborsKey.BEST_SCORE]

    @property
    def best_is_opposite(self) -> np.ndarray:
        """By word id: whether the nearest neighbor is a likely antonym."""
        return self._file[NeighborsKey.BEST_IS_OPPOSITE]

    def get_model_array(self, name: str) -> np.ndarray:
        """Return an array that the measure stores to score pairs that are not in the table."""
        return self._file[MODEL_ARRAYS[name]]
