"""Pairs of stems that share a root and a topic, and that the stemmer leaves apart."""

from collections import defaultdict

import numpy as np
from rapidfuzz.distance import Prefix

from thes.export.search.topics import MIN_SIMILARITY

_MIN_ROOT_LENGTH, _MIN_ROOT_SHARE, _MAX_SUFFIX_LENGTH = 5, 0.7, 4
_MIN_ROOT_COUNT = 3
_MIN_IRREGULAR_SIMILARITY = 0.6


def find_derivations(stems: list[str], vectors: np.ndarray) -> np.ndarray:
    """Return the pairs of rows with similar `vectors` whose stems differ only in a suffix.

    The suffixes are regular if they amount to one letter, or alternate after _MIN_ROOT_COUNT roots.
    Others, as in `context` and `content`, are often chance, and need a higher similarity.
    """
    rows_by_prefix = defaultdict(list)
    for row, stem in enumerate(stems):
        # With digits, a suffix names another thing: `cyp1a1` and `cyp1a2`.
        if len(stem) >= _MIN_ROOT_LENGTH and stem.isalpha():
            rows_by_prefix[stem[:_MIN_ROOT_LENGTH]].append(row)
    pairs_by_suffixes = defaultdict(list)
    for rows in (rows for rows in rows_by_prefix.values() if len(rows) > 1):
        similarities = vectors[rows] @ vectors[rows].T
        for i, j in np.argwhere(similarities > MIN_SIMILARITY).tolist():
            if i != j and (suffixes := _find_suffixes(stems[rows[i]], stems[rows[j]])):
                pairs_by_suffixes[suffixes].append((rows[i], rows[j], similarities[i, j]))
    derivations = [
        (first, second)
        for suffixes, pairs in pairs_by_suffixes.items()
        for first, second, similarity in pairs
        if len("".join(suffixes)) == 1
        or len(pairs) >= _MIN_ROOT_COUNT
        or similarity > _MIN_IRREGULAR_SIMILARITY
    ]
    return np.array(sorted(derivations), np.int64).reshape(-1, 2)


def _find_suffixes(first: str, second: str) -> tuple[str, str] | None:
    """Return what follows the common prefix in each stem, or None if it is too short for a root."""
    shorter, longer = sorted((len(first), len(second)))
    length = Prefix.similarity(first, second)
    if length < max(_MIN_ROOT_SHARE * shorter, longer - _MAX_SUFFIX_LENGTH):
        return None
    return first[length:], second[length:]
