"""Growable arrays and hash tables for the fast parser's caches."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from thes.syntax.simd import compile_kernel

_FIBONACCI_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class MemoDict[Key: Hashable, Value](dict[Key, Value]):
    """A dict that computes and stores the value of a missing key."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._compute(key)
        return value


class GrowableArray:
    """An appendable array. Unused capacity is never written, so it uses no physical memory."""

    def __init__(self, dtype: type, *row_shape: int, capacity: int = 1024) -> None:
        self._buffer: np.ndarray = np.empty((capacity, *row_shape), dtype)
        self.values = self._buffer[:0]

    def __len__(self) -> int:
        return len(self.values)

    def grow(self, row_count: int) -> np.ndarray:
        """Append `row_count` uninitialized rows and return a view of them."""
        start = len(self.values)
        if start + row_count > len(self._buffer):
            shape = 2 * (start + row_count), *self._buffer.shape[1:]
            self._buffer = np.empty(shape, self._buffer.dtype)
            self._buffer[:start] = self.values
        self.values = self._buffer[: start + row_count]
        return self.values[start:]

    def extend(self, values: Sequence[object] | np.ndarray) -> None:
        self.grow(len(values))[:] = np.asarray(values, self._buffer.dtype)


@compile_kernel
def _insert_keys(keys: np.ndarray, slots: np.ndarray, key_count: int, ids: np.ndarray) -> int:
    """Insert `keys` by linear probing, write their ids to `ids`, and return the new `key_count`.

    All arrays are int64. `slots` is (a power of two, 2); a row is (key, id + 1), or zeros if empty.
    """
    mask = len(slots) - 1
    for index in range(len(keys)):
        key = keys[index]
        key_hash = np.uint64(key ^ key >> 29) * _FIBONACCI_MULTIPLIER
        slot = np.int64(key_hash >> np.uint64(36)) & mask
        while slots[slot, 1] and slots[slot, 0] != key:
            slot = (slot + 1) & mask
        if not slots[slot, 1]:
            key_count += 1
            slots[slot, 0], slots[slot, 1] = key, key_count
        ids[index] = slots[slot, 1] - 1
    return key_count


class IntegerIdMap:
    """Maps int64 keys to consecutive ids in order of first use, one array at a time."""

    def __init__(self) -> None:
        self._slots = np.zeros((1, 2), np.int64)
        self._keys = GrowableArray(np.int64)

    def __len__(self) -> int:
        return len(self._keys)

    def assign_ids(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the id of each of `keys`, and the index of each new key's first occurrence."""
        old_count = len(self._keys)
        min_slot_count = old_count * 3 // 2 + len(keys)
        if min_slot_count >= len(self._slots):
            self._slots = np.zeros((1 << min_slot_count.bit_length(), 2), np.int64)
            _insert_keys(self._keys.values, self._slots, 0, np.empty(old_count, np.int64))
        ids = np.empty(len(keys), np.int64)
        key_count = _insert_keys(keys, self._slots, old_count, ids)
        new_indices = np.flatnonzero(ids >= old_count)
        first_indices = np.searchsorted(
            np.maximum.accumulate(ids[new_indices]), np.arange(old_count, key_count)
        )
        self._keys.extend(keys[new_indices[first_indices]])
        return ids, new_indices[first_indices]


def renumber_by_first_use(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct `ids` in order of first use, and each element's index among them."""
    first_indices = np.full(ids.max(initial=0) + 1, len(ids), np.int32)
    np.minimum.at(first_indices, ids, np.arange(len(ids), dtype=np.int32))
    distinct_ids = ids[np.sort(first_indices[first_indices < len(ids)])]
    first_indices[distinct_ids] = np.arange(len(distinct_ids))
    return distinct_ids, first_indices[ids]
