"""Comparison of the encoder's word vectors.

Vectors are quantized to int8, so that dot products are exact in any order of summation.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from thes.scoring.pair_operations import NUMPY_OPERATIONS, PairOperations
lazy from thes.scoring.pair_kernels import COMPILED_OPERATIONS

PROFILE_WIDTH = 16  # the number of similarities stored for each word
_MARGIN_NEIGHBOR_COUNT = 10
_MAX_DOMAIN_WEIGHT = 0.85
# A domain weight falls to 0 over this range of agreement, and rises from 0 over that of frequency.
_AGREEMENT_RANGE = (0.25, 0.55)
_LOG_FREQUENCY_RANGE = (1.7, 2.7)


class VectorComparison(NamedTuple):
    """One element per pair. Each list has the value for the lower word id, then the higher."""

    similarities: np.ndarray
    polarities: np.ndarray  # high for opposites, low for synonyms
    ranks: list[np.ndarray]  # the number of the word's profile entries above the similarity
    best_margins: list[np.ndarray]
    mean_margins: list[np.ndarray]


@dataclass(frozen=True)
class WordVectors:
    """Arrays by word id. The last row is zero, and serves all words below `min_count`.

    Attributes:
        vectors: int8, (word count, dimension).
        norms: float64, the length of each vector; 1 for a zero vector.
        polarity_weights: int8, (dimension,): the diagonal of a bilinear form.
        profiles: float32, (word count, PROFILE_WIDTH): the highest similarities, descending.
        domain_weights: float32, from 0 to 1: how far the corpus uses the word in another sense
            than the encoder knows.
    """

    vectors: np.ndarray
    norms: np.ndarray
    polarity_weights: np.ndarray
    profiles: np.ndarray
    domain_weights: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> WordVectors:
        return cls(*(arrays[name] for name in cls.__dataclass_fields__))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _profile_summaries(self) -> np.ndarray:
        """Each word's highest, mean and lowest profile entry, with shape (3, word count)."""
        means = self.profiles[:, :_MARGIN_NEIGHBOR_COUNT].mean(axis=1, dtype=float)
        return np.array([self.profiles[:, 0], means, self.profiles[:, -1]])

    def compare_words(
        self,
        first_ids: np.ndarray,
        second_ids: np.ndarray,
        operations: PairOperations = NUMPY_OPERATIONS,
    ) -> VectorComparison:
        word_ids = [np.minimum(ids, len(self.norms) - 1) for ids in (first_ids, second_ids)]
        norm_products = self.norms.take(word_ids[0]) * self.norms.take(word_ids[1])
        forms = np.array([np.ones_like(self.polarity_weights), self.polarity_weights])
        products = operations.multiply_row_pairs(self.vectors, forms, word_ids[0], word_ids[1])
        similarities, polarities = products / norm_products
        # The tolerance keeps a pair's own float32 profile entry from outranking it.
        thresholds = (similarities + 1e-5).astype(np.float32)
        comparison = VectorComparison(similarities, polarities, [], [], [])
        for side_ids in np.minimum(*word_ids), np.maximum(*word_ids):
            highest, mean, lowest = (values.take(side_ids) for values in self._profile_summaries)
            ranks, indices = (
                np.full(len(side_ids), PROFILE_WIDTH),
                np.flatnonzero(lowest <= thresholds),
            )
            profiles = self.profiles.take(side_ids.take(indices), axis=0)
            ranks[indices] = (profiles > thresholds.take(indices)[:, None]).sum(axis=1)
            comparison.ranks.append(ranks)
            comparison.best_margins.append(similarities - highest)
            comparison.mean_margins.append(similarities - mean)
        return comparison


def quantize_vectors(raw_vectors: np.ndarray, pos_codes: np.ndarray) -> dict[str, np.ndarray]:
    """Return the "vectors" and "norms" of `WordVectors`, centered within each part of speech."""
    vectors = np.zeros(raw_vectors.shape, np.int8)
    for pos_code in np.unique(pos_codes):
        group = raw_vectors[pos_codes == pos_code].astype(np.float32)
        group -= group.mean(axis=0, dtype=float)
        group *= 127 / np.abs(group).max(axis=1, keepdims=True).clip(min=1e-20)
        vectors[pos_codes == pos_code] = np.rint(group)
    vectors = np.pad(vectors, ((0, 1), (0, 0)))
    squared_norms = np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)
    return {"vectors": vectors, "norms": np.sqrt(squared_norms.clip(min=1))}


def build_word_vectors(
    arrays: Mapping[str, np.ndarray],
    searches: Iterable[tuple[np.ndarray, np.ndarray]],
    corpus_pairs: tuple[np.ndarray, np.ndarray],
    frequency: np.ndarray,
) -> WordVectors:
    """Combine the result of `quantize_vectors`, with "polarity_weights", and the `searches`.

    A search has the word ids of a part of speech, and their result of `search_vectors`.
    `corpus_pairs` has each word id with its nearest words by context. A frequent word has a domain
    sense if the encoder finds those much less similar to it than its own nearest words.
    """
    word_ids, row_count = corpus_pairs[0], len(arrays["vectors"])
    profiles = np.zeros((row_count, PROFILE_WIDTH), np.float32)
    for search_ids, neighbors in searches:
        profiles[search_ids, : neighbors.shape[1]] = neighbors["score"][:, :PROFILE_WIDTH]
    vectors = WordVectors(**arrays, profiles=profiles, domain_weights=np.empty(0))
    similarities = vectors.compare_words(*corpus_pairs, COMPILED_OPERATIONS).similarities
    counts = np.bincount(word_ids, minlength=row_count)
    expected = counts * profiles[:, :_MARGIN_NEIGHBOR_COUNT].mean(axis=1, dtype=float)
    agreement = np.bincount(word_ids, similarities, row_count) / expected.clip(min=1e-9)
    weights = np.interp(agreement, _AGREEMENT_RANGE, (_MAX_DOMAIN_WEIGHT, 0)) * (expected > 0)
    weights[:-1] *= np.interp(np.log10(frequency[: row_count - 1]), _LOG_FREQUENCY_RANGE, (0, 1))
    return replace(vectors, domain_weights=weights.astype(np.float32))
