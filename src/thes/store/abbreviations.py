"""The abbreviations that the corpus defines, sorted by descending number of definitions."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import contains_keys
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import AbbreviationsKey
from thes.store.strings import StringTable, encode_string_table

type AbbreviationRow = tuple[str, str, int]  # short form, long form, number of definitions


_PLURAL_SUFFIX = re.compile(r"(?<=[A-Z\d])'?s$")


def get_short_form_key(short_form: str) -> str:
    """Return a key that is equal for the variants of `short_form` in case, number and hyphens."""
    return re.sub(r"[-. ]", "", _PLURAL_SUFFIX.sub("", short_form)).casefold()


def get_long_form_key(long_form: str) -> str:
    """Return a key that is equal for the variants of `long_form` in case, number and hyphens."""
    return re.sub(r"[-–' ]", "", long_form).casefold().removesuffix("s")


def _hash_key(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace"))


def write_abbreviations(path: Path, rows: Sequence[AbbreviationRow]) -> Path:
    short_keys = (get_short_form_key(row[0]) for row in rows)
    long_keys = (get_long_form_key(row[1]) for row in rows)
    arrays = {
        **encode_string_table(AbbreviationsKey.SHORT_FORMS, [row[0] for row in rows]),
        **encode_string_table(AbbreviationsKey.LONG_FORMS, [row[1] for row in rows]),
        AbbreviationsKey.COUNTS: np.array([row[2] for row in rows], np.uint32),
        AbbreviationsKey.SHORT_HASHES: np.fromiter(map(_hash_key, short_keys), np.uint64),
        AbbreviationsKey.LONG_HASHES: np.fromiter(map(_hash_key, long_keys), np.uint64),
    }
    return write_array_file(path, arrays)


class AbbreviationTable:
    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    def __len__(self) -> int:
        return len(self._file[AbbreviationsKey.COUNTS])

    def count_frequent_rows(self, min_count: int) -> int:
        return int(np.count_nonzero(self._file[AbbreviationsKey.COUNTS] >= min_count))

    def read_rows(self, indices: np.ndarray) -> list[AbbreviationRow]:
        return list(
            zip(
                StringTable(self._file, AbbreviationsKey.SHORT_FORMS).get_strings(indices),
                StringTable(self._file, AbbreviationsKey.LONG_FORMS).get_strings(indices),
                self._file[AbbreviationsKey.COUNTS][indices].tolist(),
                strict=True,
            )
        )

    def find_rows(self, short_keys: Sequence[str], long_keys: Sequence[str]) -> np.ndarray:
        """Return the sorted indices of the rows with one of `short_keys` or of `long_keys`."""
        is_match = self._match_keys(AbbreviationsKey.SHORT_HASHES, short_keys)
        return np.flatnonzero(is_match | self._match_keys(AbbreviationsKey.LONG_HASHES, long_keys))

    def _match_keys(self, array_name: str, keys: Sequence[str]) -> np.ndarray:
        hashes = np.sort(np.fromiter(map(_hash_key, keys), np.uint64))
        return contains_keys(hashes, self._file[array_name])
