"""Precision and recall of nearest neighbours against WordNet's synonyms and opposites."""

import zlib
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from thes.arrays import find_indices
from thes.evaluation.wordnet import WordNet

RECALL_DEPTH = 10
SPLITS = ("dev", "test")


def get_split(word: str) -> str:
    """Return "dev" or "test" from a hash of `word`, so that all corpora have the same split."""
    return SPLITS[zlib.crc32(word.lower().encode(errors="replace")) >> 16 & 1]


class GoldStandard:
    """WordNet's synonym and opposite labels for pairs of `words` of one part of speech.

    In each method, `neighbors` has shape (len(words), k): indices into `words` by descending
    score, padded with -1.
    """

    def __init__(self, wordnet: WordNet, words: Sequence[str], pos: str) -> None:
        self._word_count = word_count = len(words)
        self._splits = np.array([get_split(word) for word in words], str)
        self._synonym_keys = _encode_pairs(words, partial(wordnet.get_synonyms, pos=pos))
        self._opposite_keys = _encode_pairs(words, partial(wordnet.get_opposites, pos=pos))
        self.synonym_counts = np.bincount(self._synonym_keys // word_count, minlength=word_count)
        self.opposite_counts = np.bincount(self._opposite_keys // word_count, minlength=word_count)

    def get_split_mask(self, split: str | None) -> np.ndarray:
        """Return whether each word is in `split`; None selects all words."""
        return self._splits == split if split else np.ones(self._word_count, bool)

    def is_synonym(self, neighbors: np.ndarray) -> np.ndarray:
        return self._contains_pairs(self._synonym_keys, neighbors)

    def is_opposite(self, neighbors: np.ndarray) -> np.ndarray:
        return self._contains_pairs(self._opposite_keys, neighbors)

    def score_neighbors(self, neighbors: np.ndarray) -> dict[str, np.ndarray]:
        """Return each metric's value for each word, or NaN where the metric is undefined."""
        is_synonym = self.is_synonym(neighbors[:, :RECALL_DEPTH])
        has_synonym, has_opposite = self.synonym_counts > 0, self.opposite_counts > 0
        recall = is_synonym.sum(axis=1) / np.maximum(self.synonym_counts, 1)
        is_top_opposite = self.is_opposite(neighbors[:, :1])[:, 0]
        return {
            "p@1": np.where(has_synonym, is_synonym[:, 0], np.nan),
            "recall@10": np.where(has_synonym, recall, np.nan),
            "opposite@1": np.where(has_synonym & has_opposite, is_top_opposite, np.nan),
        }

    def score_opposite_flags(
        self, neighbors: np.ndarray, is_flagged: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return values for each top-10 neighbour that is either a synonym or an opposite."""
        neighbors, is_flagged = neighbors[:, :RECALL_DEPTH], is_flagged[:, :RECALL_DEPTH]
        is_opposite = self.is_opposite(neighbors)
        is_labeled = is_opposite != self.is_synonym(neighbors)
        return {
            "mark-precision": np.where(is_labeled & is_flagged, is_opposite, np.nan),
            "mark-recall": np.where(is_labeled & is_opposite, is_flagged, np.nan),
        }

    def _contains_pairs(self, pair_keys: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
        keys = np.arange(self._word_count)[:, None] * self._word_count + neighbors.astype(np.int64)
        return (find_indices(pair_keys, keys.ravel()).reshape(keys.shape) >= 0) & (neighbors >= 0)


def _encode_pairs(words: Sequence[str], get_related: Callable[[str], set[str]]) -> np.ndarray:
    """Return the sorted keys `index * len(words) + related_index` of all related pairs."""
    indices_by_word: dict[str, list[int]] = {}
    for index, word in enumerate(words):
        indices_by_word.setdefault(word.lower(), []).append(index)
    keys = [
        index * len(words) + related_index
        for index, word in enumerate(words)
        for related_word in get_related(word)
        for related_index in indices_by_word.get(related_word, ())
    ]
    return np.sort(np.array(keys, np.int64))
