"""The pair model's predictions, with the inputs that score any other pair at query time."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import PAIR_LAYOUT, WORD_VECTOR_ARRAYS, PairsKey

# `first` < `second`. `confidence` is the probability of synonym. `corpus_similarity` is the cosine
# of the contexts over the local density, and `encoder_similarity` is 0 without an encoder.
PAIR_DTYPE = PAIR_LAYOUT.dtype


def write_pairs(
    path: Path,
    records: np.ndarray,
    models: Mapping[str, Mapping[str, Any]],
    vector_arrays: Mapping[str, np.ndarray],
) -> Path:
    """Write sorted PAIR_DTYPE `records`, each measure's model as JSON, and any word vectors."""
    opposites = records[records["is_opposite"]]
    arrays: dict[str, np.ndarray] = {
        PairsKey.RECORDS: PAIR_LAYOUT.encode_records(records),
        PairsKey.OPPOSITE_KEYS: opposites["first"].astype(np.int64) << 32 | opposites["second"],
        PairsKey.MODELS: np.frombuffer(json.dumps(models).encode(), np.uint8),
        **{WORD_VECTOR_ARRAYS[name]: array for name, array in vector_arrays.items()},
    }
    return write_array_file(path, arrays)


class PairTable:
    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    @classmethod
    def open(cls, path: Path) -> PairTable:
        return cls(ArrayFile(path))

    @property
    def records(self) -> np.ndarray:
        """PAIR_DTYPE records in order of (first, second)."""
        return self._file.read_records(PairsKey.RECORDS, PAIR_LAYOUT)

    @property
    def opposite_keys(self) -> np.ndarray:
        """`first << 32 | second` for each pair of likely opposites, ascending."""
        return self._file[PairsKey.OPPOSITE_KEYS]

    @cached_property
    def models(self) -> dict[str, dict[str, Any]]:
        """The parameters of the pair model that scored each measure."""
        models: dict[str, dict[str, Any]] = json.loads(self._file[PairsKey.MODELS].tobytes())
        return models

    @property
    def vector_arrays(self) -> dict[str, np.ndarray]:
        """The arrays of the word vectors by name; empty if the index has no encoder."""
        names = WORD_VECTOR_ARRAYS.items()
        return {name: self._file[stored] for name, stored in names if stored in self._file}
