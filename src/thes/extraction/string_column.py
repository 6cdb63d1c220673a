"""Encoded strings with their hashes and character classes, for tests that need no Python loop."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntFlag, auto
from functools import cache, cached_property, lru_cache

import numpy as np

from thes.arrays import compute_offsets, view_read_only
from thes.jit import compile_cached
from thes.store.strings import ERROR_HANDLER, decode_strings, encode_strings, transform_strings

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TABLE_SIZE = 0x20000  # no later code point has case, and the last one before it is no letter
BOUNDARY_MARKS = "#_=+|"


class CharacterClass(IntFlag):
    LOWERCASE = auto()
    UPPERCASE = auto()  # or title case
    NON_LETTER = auto()
    OPEN_BRACKET = auto()
    BOUNDARY_MARK = auto()
    INNER_UPPERCASE = auto()  # after the first character


_INITIAL_CLASSES = ~CharacterClass.INNER_UPPERCASE.value


@cache
def _build_class_table() -> np.ndarray:
    characters = np.arange(_TABLE_SIZE, dtype=np.uint32).view("U1")
    masks: dict[CharacterClass, np.ndarray | list[int]] = {
        CharacterClass.LOWERCASE: np.strings.islower(characters),
        CharacterClass.UPPERCASE | CharacterClass.INNER_UPPERCASE: np.strings.istitle(characters),
        CharacterClass.NON_LETTER: ~np.strings.isalpha(characters),
        CharacterClass.OPEN_BRACKET: list(map(ord, "([")),
        CharacterClass.BOUNDARY_MARK: list(map(ord, BOUNDARY_MARKS)),
    }
    table = np.zeros(_TABLE_SIZE, np.uint8)
    for character_class, mask in masks.items():
        table[mask] |= character_class.value
    return table


@compile_cached()
def _scan_strings(
    data: np.ndarray, class_table: np.ndarray, hashes: np.ndarray, features: np.ndarray
) -> None:
    """Decode the NUL-terminated UTF-8 in `data`, and write one element or column per string.

    The rows of `features` are: size in bytes, length, first code point and character classes.
    """
    value = _HASH_MULTIPLIER
    index = size = length = initial = classes = code_point = pending_count = 0
    for byte in data:
        size += 1
        if byte >= 0xC0:
            pending_count = 1 + (byte >= 0xE0) + (byte >= 0xF0)
            code_point = byte & 0x3F >> pending_count
        elif byte >= 0x80:
            pending_count -= 1
            code_point = code_point << 6 | byte & 0x3F
        else:
            code_point = int(byte)
        if pending_count:
            continue
        value = (value ^ np.uint64(code_point)) * _HASH_MULTIPLIER
        value ^= value >> np.uint64(32)
        if code_point:
            initial = initial if length else code_point
            mask = -1 if length else _INITIAL_CLASSES
            classes |= class_table[min(code_point, _TABLE_SIZE - 1)] & mask
            length += 1
        else:
            hashes[index], value = value, _HASH_MULTIPLIER
            features[0, index], features[1, index] = size, length
            features[2, index], features[3, index] = initial, classes
            index += 1
            size = length = initial = classes = 0


@compile_cached()
def _copy_ranges(
    source: np.ndarray, starts: np.ndarray, sizes: np.ndarray, target: np.ndarray
) -> None:
    offset = 0
    for index in range(len(starts)):
        for position in range(starts[index], starts[index] + sizes[index]):
            target[offset] = source[position]
            offset += 1


@dataclass(frozen=True)
class StringColumn:
    """All arrays but `data` have one element per string."""

    data: np.ndarray  # as from `encode_strings`
    hashes: np.ndarray  # uint64, equal in all processes
    sizes: np.ndarray  # in bytes, with the terminator
    lengths: np.ndarray
    initials: np.ndarray  # the first code point, or 0
    classes: np.ndarray  # the union of the characters' classes

    @classmethod
    def from_encoded(cls, data: np.ndarray) -> StringColumn:
        string_count = len(data) - np.count_nonzero(data)
        hashes, features = np.empty(string_count, np.uint64), np.empty((4, string_count), np.int32)
        _scan_strings(view_read_only(data), _build_class_table(), hashes, features)
        return cls(data, hashes, *features)

    @classmethod
    def from_strings(cls, strings: Sequence[str]) -> StringColumn:
        return cls.from_encoded(encode_strings(strings))

    @classmethod
    def concatenate(cls, columns: Sequence[StringColumn]) -> StringColumn:
        return cls(
            *(
                np.concatenate([getattr(column, field.name) for column in columns])
                for field in fields(cls)
            )
        )

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, index: int) -> str:
        start, stop = self._offsets.item(index), self._offsets.item(index + 1)
        return str(self.data.data[start : stop - 1], errors=ERROR_HANDLER)

    @cached_property
    def _offsets(self) -> np.ndarray:
        return compute_offsets(self.sizes)

    def has_class(self, character_class: CharacterClass) -> np.ndarray:
        return np.asarray(self.classes & character_class.value > 0)

    def is_lowercase(self) -> np.ndarray:
        """Return `str.islower` of each string."""
        cases = self.classes & (CharacterClass.LOWERCASE | CharacterClass.UPPERCASE).value
        return np.asarray(cases == CharacterClass.LOWERCASE.value)

    def is_capitalized(self) -> np.ndarray:
        classes = _build_class_table().take(self.initials, mode="clip")
        return np.asarray(classes & CharacterClass.UPPERCASE.value > 0)

    def to_lowercase(self) -> StringColumn:
        return self.from_encoded(transform_strings(self.data, str.lower))

    def take(self, indices: np.ndarray) -> StringColumn:
        columns = (getattr(self, field.name) for field in fields(self)[1:])
        return StringColumn(
            self.take_encoded(indices), *(column.take(indices) for column in columns)
        )

    def take_encoded(self, indices: np.ndarray) -> np.ndarray:
        starts, sizes = self._offsets.take(indices), self.sizes.take(indices)
        data = np.empty(sizes.sum(), np.uint8)
        _copy_ranges(view_read_only(self.data), starts, sizes, data)
        return data

    def get_strings(self, indices: np.ndarray) -> list[str]:
        return decode_strings(self.take_encoded(indices))

    def find_strings(self, known_strings: tuple[str, ...]) -> np.ndarray:
        """Return each string's index in the few, distinct `known_strings`, or -1."""
        sorted_hashes, order, is_known_prefix = _index_strings(known_strings)
        rows = np.flatnonzero(is_known_prefix.take((self.hashes >> 48).view(np.int64)))
        ranks = sorted_hashes[:-1].searchsorted(self.hashes[rows])
        indices = np.full(len(self), -1)
        indices[rows] = np.where(sorted_hashes[ranks] == self.hashes[rows], order[ranks], -1)
        return indices


@lru_cache(32)
def _index_strings(strings: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted hashes, their order, and a mask of their 16-bit prefixes."""
    hashes = StringColumn.from_strings(strings).hashes
    order, is_known_prefix = np.argsort(hashes), np.zeros(1 << 16, bool)
    is_known_prefix[hashes >> 48] = True
    return hashes[order], order, is_known_prefix


def combine_hashes(
    form_hashes: np.ndarray, lemma_hashes: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    """Return a uint64 hash of each form, lemma and unsigned code."""
    return np.asarray((form_hashes + codes) * _HASH_MULTIPLIER ^ lemma_hashes)
