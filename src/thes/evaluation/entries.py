"""Thesaurus entries as arrays, and their similarity by equation (4) of Lin (1998)."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

_MAX_BLOCK_CELLS = 4_000_000


class Entries(NamedTuple):
    """Arrays of shape (word_count, top), each row by descending score."""

    neighbors: np.ndarray  # row indices, padded with -1
    scores: np.ndarray  # padded with 0

    @classmethod
    def allocate(cls, word_count: int, top: int) -> Entries:
        shape = word_count, top
        return cls(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))

    def set_row(self, row: int, neighbors: np.ndarray, scores: np.ndarray) -> None:
        length = min(len(neighbors), self.neighbors.shape[1])
        self.neighbors[row, :length] = neighbors[:length]
        self.scores[row, :length] = scores[:length]


def split_row_blocks(word_count: int) -> list[slice]:
    """Split the rows of a square matrix into blocks of bounded size."""
    block_size = max(1, _MAX_BLOCK_CELLS // max(word_count, 1))
    return [slice(start, start + block_size) for start in range(0, word_count, block_size)]


def build_entries(score_rows: Iterable[np.ndarray], word_count: int, top: int) -> Entries:
    """Select the `top` positive off-diagonal scores of each row, breaking ties by index."""
    entries = Entries.allocate(word_count, top)
    for row, scores in enumerate(score_rows):
        neighbors = np.flatnonzero(scores > 0)
        neighbors = neighbors[neighbors != row]
        if len(neighbors) > top:
            neighbors = neighbors[scores[neighbors] >= np.partition(scores[neighbors], -top)[-top]]
        neighbors = neighbors[np.argsort(-scores[neighbors], kind="stable")]
        entries.set_row(row, neighbors, scores[neighbors])
    return entries


def compute_agreement(first: Entries, second: Entries) -> np.ndarray:
    """Return the cosine of each word's two entries, or 0 if either is empty."""
    dot_products = np.zeros(len(first.scores))
    dense_scores = np.zeros(len(dot_products) + 1)  # the last element is for the padding, -1
    for row in range(len(dot_products)):
        dense_scores[first.neighbors[row]] = first.scores[row]
        dot_products[row] = dense_scores[second.neighbors[row]] @ second.scores[row]
        dense_scores[first.neighbors[row]] = 0
    norms = np.linalg.norm(first.scores, axis=1) * np.linalg.norm(second.scores, axis=1)
    cosines = np.zeros_like(dot_products)
    np.divide(dot_products, norms, out=cosines, where=norms > 0)
    return cosines


def entry_similarity(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """Compare two thesaurus entries for one word by equation (4) of Lin (1998).

    Args:
        first: The score of each neighbour in one entry.
        second: The score of each neighbour in the other entry.

    Returns:
        The cosine of the two score vectors, or 0 if either entry is empty.
    """
    dot_product = sum(score * second.get(neighbor, 0) for neighbor, score in first.items())
    norm_product = math.hypot(*first.values()) * math.hypot(*second.values())
    return dot_product / norm_product if norm_product else 0.0
