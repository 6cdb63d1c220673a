"""Term weights, and related terms by latent semantic analysis of a term-document matrix."""

import numpy as np
lazy from scipy.sparse import csr_array

RELATED_DTYPE = np.dtype([("term", "<i4"), ("neighbor", "<i4"), ("similarity", "<f4")])
MAX_RELATED_COUNT = 10
# Lucene scores a word and its synonyms with the idf of the most frequent one.
MAX_FREQUENCY_RATIO = 4
MIN_SIMILARITY = 0.375
MIN_TOPICAL_WEIGHT = 0.5  # where rules have no weights, a lighter word gets no related terms
_TOPIC_DIMENSIONS = (16, 64, 256)
_ITERATION_COUNT = 2
_BLOCK_SIZE = 256
_GROUP_COUNT = 64


def compute_idf(document_frequency: np.ndarray, document_count: int) -> np.ndarray:
    """Return the inverse document frequency of Lucene's BM25."""
    odds = (document_count - document_frequency + 0.5) / (document_frequency + 0.5)
    return np.asarray(np.log1p(odds))


def compute_term_weights(
    frequency: np.ndarray, document_frequency: np.ndarray, zipf: np.ndarray
) -> np.ndarray:
    """Return a query weight in (0, 1] per term. `zipf` is its frequency in the general language.

    A topical word is repeated within the documents that use it, and is rare in general text.
    """
    burstiness = (frequency + 4.5) / (document_frequency + 3)
    return np.asarray(np.minimum(burstiness / 2.5, 1) ** 0.7 * np.clip((6.5 - zipf) / 2.5, 0.1, 1))


def compute_topic_vectors(counts: csr_array) -> np.ndarray:
    """Return a unit vector per row of `counts`, which has shape (term_count, document_count).

    The dot product of two vectors is the mean of the terms' cosines in the first 16, 64 and 256
    dimensions of a truncated SVD of the log tf-idf matrix.
    """
    document_frequency, document_count = np.diff(counts.indptr), counts.shape[1]
    matrix = counts.log1p()
    matrix.data *= np.repeat(compute_idf(document_frequency, document_count), document_frequency)
    matrix.data /= np.sqrt(matrix.power(2).sum(axis=0))[matrix.indices]
    shape = document_count, min(max(_TOPIC_DIMENSIONS), *counts.shape)
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_ITERATION_COUNT):
        basis = _orthonormalize_columns(matrix.T @ (matrix @ basis))
    projection = matrix @ basis
    vectors = projection @ np.linalg.eigh(projection.T @ projection).eigenvectors[:, ::-1]
    parts = [normalize_rows(vectors[:, :dimension]) for dimension in _TOPIC_DIMENSIONS]
    return np.asarray(np.hstack(parts) / np.float32(len(parts) ** 0.5))


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def find_related_terms(
    vectors: np.ndarray, document_frequency: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Return RELATED_DTYPE records for the rows `start:stop`, by row and descending similarity.

    The rows of `vectors` are in descending order of `document_frequency`. Each has at most
    MAX_RELATED_COUNT neighbours, with at most MAX_FREQUENCY_RATIO times its document frequency.
    """
    first_columns = np.searchsorted(-document_frequency, -MAX_FREQUENCY_RATIO * document_frequency)
    blocks = [np.empty(0, RELATED_DTYPE)]
    for block_start in range(start, stop, _BLOCK_SIZE):
        rows = np.arange(block_start, min(block_start + _BLOCK_SIZE, stop))
        offset = first_columns[block_start]
        similarities = vectors[rows] @ vectors[offset:].T
        similarities[rows - block_start, rows - offset] = 0
        for row, first_column in zip(similarities, first_columns[rows] - offset, strict=True):
            row[:first_column] = 0
        is_candidate = similarities >= _find_lower_bounds(similarities)[:, None]
        row_indices, columns = np.divmod(np.flatnonzero(is_candidate), is_candidate.shape[1])
        records = np.empty(len(columns), RELATED_DTYPE)
        records["term"], records["neighbor"] = rows[row_indices], columns + offset
        records["similarity"] = similarities[row_indices, columns]
        records = records[np.lexsort((-records["similarity"], row_indices))]
        ranks = np.arange(len(records)) - np.searchsorted(row_indices, row_indices)
        blocks.append(records[ranks < MAX_RELATED_COUNT])
    return np.concatenate(blocks)


def _find_lower_bounds(similarities: np.ndarray) -> np.ndarray:
    """Bound each row's lowest selected value by the maxima of column groups, without sorting it."""
    row_count, column_count = similarities.shape
    groups = similarities[:, : column_count - column_count % _GROUP_COUNT]
    maxima = groups.reshape(row_count, -1, _GROUP_COUNT).max(axis=1, initial=MIN_SIMILARITY)
    return np.sort(maxima, axis=1)[:, -MAX_RELATED_COUNT]


def _orthonormalize_columns(matrix: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of the columns. The Gram matrix is much faster than QR."""
    matrix = matrix.astype(float)
    eigenvalues, eigenvectors = np.linalg.eigh(matrix.T @ matrix)
    is_significant = eigenvalues > eigenvalues[-1] * 1e-12
    transform = eigenvectors[:, is_significant] / np.sqrt(eigenvalues[is_significant])
    return np.asarray(matrix @ transform, np.float32)
