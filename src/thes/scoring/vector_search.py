"""Exact search for each word's nearest words by encoder."""

import numpy as np

from thes.scoring.selection import NeighborSelector
from thes.scoring.triangle import WHOLE_SEARCH, SearchPart

_BATCH_SIZE = 256


def search_vectors(
    vectors: np.ndarray, norms: np.ndarray, top: int, part: SearchPart = WHOLE_SEARCH
) -> np.ndarray:
    """Return neighbour records of each row's `top` nearest rows by cosine, padded with score 0.

    `vectors` and `norms` are rows of the result of `quantize_vectors`. A lower row wins a tie.
    """
    row_count = len(vectors)
    vectors, scales = vectors.astype(np.float32), (1 / norms).astype(np.float32)
    selector = NeighborSelector(np.arange(row_count), top)
    shared_counts = np.zeros((_BATCH_SIZE, row_count), np.int32)
    query_rows = part.select_rows(np.arange(row_count + 1))
    for first_row in reversed(query_rows[::_BATCH_SIZE]):
        batch_rows = slice(first_row, min(first_row + _BATCH_SIZE, query_rows.stop))
        cosines = vectors[batch_rows] @ vectors[first_row:].T
        cosines *= scales[first_row:]
        cosines *= scales[batch_rows, None]
        selector.add_scores(first_row, cosines, shared_counts)
    return selector.build_records()
