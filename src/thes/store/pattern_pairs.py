"""Counts of the word pairs that match lexico-syntactic patterns such as "X or Y"."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import PATTERN_ARRAYS, PATTERN_PAIR_LAYOUT, PatternPairsKey

PATTERN_PAIR_DTYPE = PATTERN_PAIR_LAYOUT.dtype
# The pattern whose pairs are (long form, short form), as in "endoplasmic reticulum (ER)".
ABBREVIATION = "abbreviation"


def write_pattern_pairs(path: Path, pairs_by_pattern: Mapping[str, np.ndarray]) -> Path:
    arrays = {
        PATTERN_ARRAYS[pattern]: PATTERN_PAIR_LAYOUT.encode_records(pairs)
        for pattern, pairs in pairs_by_pattern.items()
    }
    return write_array_file(path, arrays, {PatternPairsKey.PATTERNS: list(arrays)}, compress=True)


class PatternPairs:
    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    def __getitem__(self, pattern: str) -> np.ndarray:
        """Return PATTERN_PAIR_DTYPE records, sorted. `first` precedes `second` in the text."""
        array_name = PATTERN_ARRAYS[pattern]
        if array_name not in self._file:
            return np.empty(0, PATTERN_PAIR_DTYPE)
        return self._file.read_records(array_name, PATTERN_PAIR_LAYOUT)
