"""A mapping from keys to consecutive integer ids."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count, islice

import numpy as np


class IdMap[Key: Hashable](defaultdict[Key, int]):
    """Assigns the next id to each missing key. Lookups run entirely in C."""

    def __init__(self) -> None:
        super().__init__(count().__next__)
        self._keys_by_id: list[Key] = []

    @property
    def keys_by_id(self) -> list[Key]:
        if new_key_count := len(self) - len(self._keys_by_id):
            self._keys_by_id += reversed(list(islice(reversed(self), new_key_count)))
        return self._keys_by_id

    def get_ids(self, keys: Iterable[Key]) -> np.ndarray:
        """Return the int64 id of each of `keys`, adding the missing ones."""
        return np.fromiter(map(self.__getitem__, keys), np.int64)
