"""Summation of key counts that arrive in batches."""

import numpy as np

from thes.arrays import count_by_key


class KeyCounter:
    """Sums counts by key, in at most about three times the memory of the result."""

    def __init__(self) -> None:
        self._parts = [(np.empty(0, np.int64), np.empty(0, np.int64))]

    def add_counts(self, keys: np.ndarray, counts: np.ndarray) -> None:
        self._parts.append((keys, counts))
        if sum(len(part_keys) for part_keys, _ in self._parts[1:]) > 2 * len(self._parts[0][0]):
            self._parts = [self.compute_totals()]

    def compute_totals(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the sorted distinct keys and their counts."""
        return count_by_key(*map(np.concatenate, zip(*self._parts, strict=True)))
