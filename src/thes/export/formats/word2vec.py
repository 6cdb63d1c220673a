"""The word2vec text format, with vectors from a truncated SVD of the feature weights."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
lazy from scipy.sparse import csc_array, csr_array

from thes.errors import UsageError
from thes.export.selection import Selection
from thes.scoring.pair_scorer import PairScorer

DEFAULT_DIMENSIONS = 100
MAX_DIMENSIONS = 2000
_UPOS_TAGS = frozendict(noun="NOUN", verb="VERB", adj="ADJ", adv="ADV", name="PROPN")
_OVERSAMPLE_COUNT = 20
_ITERATION_COUNT = 3
_COLUMN_BATCH_SIZE = 32


def generate_vectors(selection: Selection, dimensions: int = DEFAULT_DIMENSIONS) -> Iterator[str]:
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise UsageError(f"dimensions must be from 1 to {MAX_DIMENSIONS}, got {dimensions}.")
    words = selection.words
    indices_by_key: dict[str, int] = {}
    for word_index in selection.select_words():
        key = f"{words.lemmas[word_index].replace(' ', '_')}|{_UPOS_TAGS[words.pos[word_index]]}"
        if indices_by_key.setdefault(key, word_index) != word_index:  # `a_b` collides with `a b`
            selection.excluded_indices.add(word_index)
    word_ids = np.array([words.word_ids[index] for index in indices_by_key.values()], np.int64)
    vectors = compute_embeddings(
        PairScorer(selection.index, selection.measure).build_weight_matrix(word_ids), dimensions
    )
    norms = np.linalg.norm(vectors, axis=1)
    # A word without features has a zero vector, for which cosine similarity is undefined.
    nonzero_mask = norms > 1e-6
    selection.word_count = int(nonzero_mask.sum())
    line_template = "%s" + " %.5f" * dimensions + "\n"
    yield f"{selection.word_count} {dimensions}\n"
    for key, vector, norm, is_nonzero in zip(
        indices_by_key, vectors, norms, nonzero_mask, strict=True
    ):
        if is_nonzero:
            yield line_template % (key, *(vector / norm).tolist())


def compute_embeddings(weights: csr_array, dimensions: int) -> np.ndarray:
    """Return U Σ from a truncated SVD of W, the L2-normalized rows of `weights`.

    `weights` is float32 of shape (word_count, feature_count) and is overwritten. The result has
    shape (word_count, dimensions), with columns in descending order of singular value. Seeded
    subspace iteration on W Wᵀ avoids a dense array with a column per feature.
    """
    word_count = weights.shape[0]
    if not word_count:
        return np.zeros((0, dimensions), np.float32)
    shared_weights, diagonal = _normalize_and_split(weights)
    del weights

    def multiply_by_gram(basis: np.ndarray) -> np.ndarray:
        blocks = np.array_split(basis, -(-basis.shape[1] // _COLUMN_BATCH_SIZE), axis=1)
        product: np.ndarray = np.hstack(
            [shared_weights @ (shared_weights.T @ np.ascontiguousarray(block)) for block in blocks]
        )
        product += diagonal[:, None] * basis
        return product

    shape = word_count, min(dimensions + _OVERSAMPLE_COUNT, word_count)
    product = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_ITERATION_COUNT):
        basis = np.linalg.qr(product).Q
        product = multiply_by_gram(basis)
    # The Nyström approximation W Wᵀ ≈ P (Bᵀ P)⁺ Pᵀ (P = product, B = basis) saves one iteration.
    eigenvalues, eigenvectors = np.linalg.eigh((basis.T @ product).astype(float))
    is_significant = eigenvalues > eigenvalues[-1] * 1e-6
    factor = product @ (eigenvectors[:, is_significant] / np.sqrt(eigenvalues[is_significant]))
    rotation = np.linalg.eigh(factor.T @ factor).eigenvectors[:, ::-1][:, :dimensions]
    return np.pad(factor @ rotation, ((0, 0), (0, dimensions - rotation.shape[1])))


def _normalize_and_split(weights: csr_array) -> tuple[csc_array, np.ndarray]:
    """L2-normalize the rows of `weights` in place, and split W Wᵀ into S Sᵀ + diag(d).

    Returns S, the columns with two or more entries, and d, each row's sum of squares over the
    other columns. Most features occur with one word only, so S is much narrower than W.
    """
    row_slices = [slice(*bounds) for bounds in pairwise(weights.indptr.tolist())]
    is_seen, is_shared = np.zeros((2, weights.shape[1]), bool)
    for row_slice in row_slices:
        columns = weights.indices[row_slice]
        is_shared[columns] = is_seen[columns]
        is_seen[columns] = True
    shared_column_indices = np.cumsum(is_shared) - 1
    diagonal = np.zeros(len(row_slices), np.float32)
    for row_index, row_slice in enumerate(row_slices):
        values, is_unique = weights.data[row_slice], ~is_shared[weights.indices[row_slice]]
        values /= np.linalg.norm(values)
        diagonal[row_index] = values[is_unique] @ values[is_unique]
        values[is_unique] = 0
        weights.indices[row_slice] = shared_column_indices[weights.indices[row_slice]]
    weights.eliminate_zeros()
    shape = len(row_slices), int(is_shared.sum())
    # CSC order confines random access to the word vectors, which fit in the CPU cache.
    shared_weights = csr_array((weights.data, weights.indices, weights.indptr), shape=shape).tocsc()
    return shared_weights, diagonal
