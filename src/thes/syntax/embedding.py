"""Context-independent word vectors: spaCy's hash embedding.

Its mixing layer is linear in the rows of the hash tables, so their products are computed once.
"""

from collections.abc import Callable

import numpy as np

from thes.arrays import compute_offsets
from thes.llvm_ir import LANE_COUNT
from thes.syntax.hashing import hash_ids
from thes.syntax.matmul import (
    allocate_scaled_rows,
    allocate_zeros,
    apply_linear,
    pack_weights,
    pad_array,
    raise_precision,
    round_up,
)
from thes.syntax.maxout import apply_maxout, create_activation
from thes.syntax.weights import Weights

_BATCH_SIZE = 1024  # words


class Embedding:
    def __init__(
        self,
        weights: Weights,
        get_static_vectors: Callable[[list[str]], np.ndarray] | None,
        precision: str,
    ) -> None:
        self._get_static_vectors = get_static_vectors
        self._tables = weights.tables
        self._table_offsets = compute_offsets([len(table.rows) for table in self._tables]).tolist()
        self._activation = create_activation(weights.mixer)
        self.width = weights.mixer.bias.shape[1]
        self.attribute_count = len(self._tables)
        precision = raise_precision(precision)
        # (input block, piece * output, input): a block per table, then one for static vectors.
        mixers = weights.mixer.weights.reshape(weights.mixer.bias.size, -1, self.width)
        mixers = mixers.swapaxes(0, 1)
        # The last _BATCH_SIZE rows are for the static vectors of a batch.
        self._products = allocate_scaled_rows(
            self._table_offsets[-1] + _BATCH_SIZE, mixers.shape[1], precision
        )
        for table, mixer, offset in zip(self._tables, mixers, self._table_offsets, strict=False):
            rows = pad_array(table.rows, *table.rows.shape)
            apply_linear(rows, pack_weights(mixer, precision), self._products.slice_rows(offset))
        if weights.vector_projection is not None:
            # BLAS would round differently on each CPU.
            terms = zip(mixers[-1].T, weights.vector_projection.astype(np.float64), strict=True)
            static_mixer = sum(np.outer(column, row) for column, row in terms)
            self._static_mixer = pack_weights(np.asarray(static_mixer), precision)

    def embed(
        self, features: np.ndarray, space_flags: np.ndarray, forms: list[str], output: np.ndarray
    ) -> None:
        """Write each word's vector to a row of `output`, given its row of `features`."""
        key_columns = []
        for index, (attribute, seed, rows) in enumerate(self._tables):
            hashes = hash_ids(space_flags if attribute == "SPACY" else features[:, index], seed)
            key_columns.append(hashes % len(rows) + self._table_offsets[index])
        static_offset = self._table_offsets[-1]
        if self._get_static_vectors:
            key_columns.append(np.arange(len(forms))[:, None] % _BATCH_SIZE + static_offset)
        keys = np.hstack(key_columns, dtype=np.int64)
        residual = allocate_zeros(1, self.width), np.zeros(_BATCH_SIZE, np.int64)
        for start in range(0, len(keys), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            if self._get_static_vectors:
                vectors = self._get_static_vectors(forms[batch])
                vectors = pad_array(vectors, len(vectors), round_up(vectors.shape[1], LANE_COUNT))
                apply_linear(vectors, self._static_mixer, self._products.slice_rows(static_offset))
            apply_maxout(self._products, keys[batch], self._activation, *residual, output[batch])
