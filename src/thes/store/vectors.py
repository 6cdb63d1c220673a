"""The encoder's vector of each headword. It is also the cache for the next update."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import VectorsKey


class VectorTable(NamedTuple):
    """One row for each word id with frequency >= `min_count`; zero for a non-headword."""

    keys: np.ndarray  # uint64 hashes of the model, the template and the lemma
    vectors: np.ndarray  # float16
    polarity_weights: np.ndarray  # int8, one per dimension
    encoder_name: str
    profile_name: str

    @classmethod
    def read(cls, array_file: ArrayFile) -> Self:
        return cls(
            array_file[VectorsKey.KEYS],
            array_file[VectorsKey.VECTORS],
            array_file[VectorsKey.POLARITY_WEIGHTS],
            array_file.metadata[VectorsKey.ENCODER],
            array_file.metadata[VectorsKey.PROFILE],
        )

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls.read(ArrayFile(path))

    def write(self, path: Path) -> Path:
        arrays: dict[str, np.ndarray] = {
            VectorsKey.KEYS: self.keys,
            VectorsKey.VECTORS: self.vectors,
            VectorsKey.POLARITY_WEIGHTS: self.polarity_weights,
        }
        names = {VectorsKey.ENCODER: self.encoder_name, VectorsKey.PROFILE: self.profile_name}
        return write_array_file(path, arrays, {str(key): name for key, name in names.items()})
