"""The vocabulary. A word is a lemma with a part of speech; its id is its frequency rank."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import count_by_key, expand_ranges
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import POS_CODES, TERM_LAYOUT, VocabularyKey
from thes.store.strings import StringTable, hash_strings, make_string_table, transform_strings

WORD_ID_BITS = 26
# `head` is the word id of the term's syntactic head: "cell" for "stem cell".
TERM_DTYPE = TERM_LAYOUT.dtype
_POS_TO_CODE = np.array([POS_CODES[pos_id] for pos_id in range(len(POS_CODES))], np.uint8)
_CODE_TO_POS = np.argsort(_POS_TO_CODE).astype(np.uint8).tobytes().ljust(256, b"\0")


def _hash_form(form: str) -> int:
    return xxh3_64_intdigest(form.lower().encode(errors="replace"))


def write_vocabulary(
    path: Path,
    lemmas: np.ndarray,
    pos: np.ndarray,
    frequency: np.ndarray,
    forms: np.ndarray,
    form_counts: np.ndarray,
    terms: np.ndarray,
) -> Path:
    """Write the vocabulary. The strings are encoded, and all arguments are in order of word id.

    Each word has `form_counts` consecutive `forms`: at least one, and the most frequent first.
    """
    hashes = hash_strings(transform_strings(np.concatenate([lemmas, forms]), str.lower))
    word_ids = np.arange(len(pos))
    word_ids = np.concatenate([word_ids, np.repeat(word_ids, form_counts)])
    # Sorting the hashes' ranks with the word ids is several times faster than `lexsort`.
    hashes, ranks = np.unique(hashes, return_inverse=True)
    keys = count_by_key(ranks << WORD_ID_BITS | word_ids)[0]
    arrays = {
        **make_string_table(VocabularyKey.LEMMAS, lemmas),
        **make_string_table(VocabularyKey.FORMS, forms, form_counts),
        VocabularyKey.POS: _POS_TO_CODE[pos.astype(np.uint8)],
        VocabularyKey.FREQUENCY: frequency.astype(np.uint32),
        VocabularyKey.TERMS: TERM_LAYOUT.encode_records(terms),
        VocabularyKey.FORM_HASHES: hashes.take(keys >> WORD_ID_BITS),
        VocabularyKey.FORM_WORD_IDS: (keys & (1 << WORD_ID_BITS) - 1).astype(np.uint32),
    }
    return write_array_file(path, arrays)


class Vocabulary:
    """Word ids are sorted by descending frequency, then by lemma and part of speech."""

    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    def __len__(self) -> int:
        return len(self._file[VocabularyKey.POS])

    @cached_property
    def lemmas(self) -> StringTable:
        return StringTable(self._file, VocabularyKey.LEMMAS)

    @cached_property
    def pos(self) -> np.ndarray:
        """By word id: an index into `thes.pos.POS`."""
        codes = self._file[VocabularyKey.POS].tobytes()  # `take` would widen each code to 8 bytes
        return np.frombuffer(codes.translate(_CODE_TO_POS), np.uint8)

    @property
    def frequency(self) -> np.ndarray:
        return self._file[VocabularyKey.FREQUENCY]

    @property
    def terms(self) -> np.ndarray:
        """TERM_DTYPE records of the multi-word nouns and names, sorted by word id."""
        return self._file.read_records(VocabularyKey.TERMS, TERM_LAYOUT)

    def count_frequent_words(self, min_count: int) -> int:
        """Return the number of words with frequency >= `min_count`, which have the lowest ids."""
        return int(np.count_nonzero(self.frequency >= min_count))

    def get_forms(self, word_id: int) -> list[str]:
        """Return the attested forms of `word_id`, most frequent first."""
        return StringTable(self._file, VocabularyKey.FORMS)[word_id].split("\t")

    def find_word_ids(self, form: str) -> list[int]:
        """Return the sorted ids of the words with `form` as lemma or form, ignoring case."""
        hashes, form_hash = self._file[VocabularyKey.FORM_HASHES], np.uint64(_hash_form(form))
        start, stop = hashes.searchsorted(form_hash), hashes.searchsorted(form_hash, "right")
        word_ids: list[int] = self._file[VocabularyKey.FORM_WORD_IDS][start:stop].tolist()
        return word_ids

    def match_forms(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return `find_word_ids` of all `forms`, as parallel indices into `forms` and word ids."""
        hashes = self._file[VocabularyKey.FORM_HASHES]
        form_hashes = np.fromiter(map(_hash_form, forms), np.uint64, len(forms))
        order = np.argsort(form_hashes)  # sorted queries cause fewer CPU cache misses
        starts = hashes.searchsorted(form_hashes[order])
        lengths = hashes.searchsorted(form_hashes[order], "right") - starts
        word_ids = self._file[VocabularyKey.FORM_WORD_IDS][expand_ranges(starts, lengths)]
        return np.repeat(order, lengths), word_ids.astype(np.int64)
