"""Groups of words that are spelling variants, and word ids by spelling key."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import SpellingsKey
from thes.store.strings import hash_strings


def _hash_key(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace"))


def write_spellings(
    path: Path,
    group_word_ids: np.ndarray,
    group_starts: np.ndarray,
    keys: np.ndarray,
    key_word_ids: np.ndarray,
) -> Path:
    """Write groups of sorted word ids, and the encoded `keys` that differ from their lemmas."""
    hashes = hash_strings(keys)
    order = np.argsort(hashes, kind="stable")
    arrays: dict[str, np.ndarray] = {
        SpellingsKey.GROUP_WORD_IDS: group_word_ids.astype(np.uint32),
        SpellingsKey.GROUP_STARTS: group_starts,
        SpellingsKey.KEY_HASHES: hashes[order],
        SpellingsKey.KEY_WORD_IDS: key_word_ids[order].astype(np.uint32),
    }
    return write_array_file(path, arrays)


class Spellings:
    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    def read_groups(self) -> list[list[int]]:
        word_ids = self._file[SpellingsKey.GROUP_WORD_IDS].tolist()
        starts = self._file[SpellingsKey.GROUP_STARTS].tolist()
        return [word_ids[start:stop] for start, stop in pairwise(starts)]

    def find_group(self, word_id: int) -> list[int]:
        """Return the sorted ids of the group that contains `word_id`, or an empty list."""
        word_ids = self._file[SpellingsKey.GROUP_WORD_IDS]
        starts = self._file[SpellingsKey.GROUP_STARTS]
        indices = np.flatnonzero(word_ids == word_id)
        if not len(indices):
            return []
        group_index = starts.searchsorted(indices[0], "right") - 1
        group: list[int] = word_ids[starts[group_index] : starts[group_index + 1]].tolist()
        return group

    def find_word_ids(self, key: str) -> list[int]:
        """Return the ids of the words with the spelling `key`, except those spelled as `key`."""
        hashes, key_hash = self._file[SpellingsKey.KEY_HASHES], np.uint64(_hash_key(key))
        rows = slice(hashes.searchsorted(key_hash), hashes.searchsorted(key_hash, "right"))
        word_ids: list[int] = self._file[SpellingsKey.KEY_WORD_IDS][rows].tolist()
        return word_ids
