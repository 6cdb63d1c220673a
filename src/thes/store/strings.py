"""Lists of strings, stored as NUL-terminated UTF-8 in a byte array."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import expand_ranges
from thes.store.array_file import ArrayFile
from thes.store.schema import STRING_OFFSETS_SUFFIX

# File names need not be valid Unicode.
ERROR_HANDLER = "surrogatepass"
_CHUNK_SIZE = 1 << 16  # bytes; bounds the memory of decoded strings


def encode_strings(strings: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\0".join([*strings, ""]).encode(errors=ERROR_HANDLER), np.uint8)


def decode_strings(data: np.ndarray, transform: Callable[[str], str] = str) -> list[str]:
    """`transform` is applied once, to the NUL-separated text of all strings."""
    return transform(data.tobytes().decode(errors=ERROR_HANDLER)).split("\0")[:-1]


def transform_strings(data: np.ndarray, transform: Callable[[str], str]) -> np.ndarray:
    """Apply `transform` to the NUL-separated text of many strings at a time."""
    texts = (transform(chunk.decode(errors=ERROR_HANDLER)) for chunk in _split_chunks(data))
    return np.frombuffer(b"".join(text.encode(errors=ERROR_HANDLER) for text in texts), np.uint8)


def iterate_strings(data: np.ndarray) -> Iterator[bytes]:
    """Yield each string's bytes, without holding all of them in memory."""
    return chain.from_iterable(chunk.split(b"\0")[:-1] for chunk in _split_chunks(data))


def hash_strings(data: np.ndarray) -> np.ndarray:
    """Return the 64-bit XXH3 hash of each encoded string."""
    return np.fromiter(map(xxh3_64_intdigest, iterate_strings(data)), np.uint64)


def _split_chunks(data: np.ndarray) -> Iterator[bytes]:
    content, start = data.tobytes(), 0
    while start < len(content):
        stop = content.find(0, start + _CHUNK_SIZE) + 1 or len(content)
        yield content[start:stop]
        start = stop


def encode_string_table(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
    return make_string_table(name, encode_strings(strings))


def make_string_table(
    name: str, data: np.ndarray, group_sizes: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """Return the arrays of a StringTable, joining each run of `group_sizes` strings with tabs."""
    if group_sizes is not None:
        data = data.copy()
        data[np.delete(np.flatnonzero(data == 0), np.cumsum(group_sizes) - 1)] = ord("\t")
    offsets = find_string_offsets(data).astype(np.min_scalar_type(len(data)))
    return {name: data, name + STRING_OFFSETS_SUFFIX: offsets}


def find_string_offsets(data: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.flatnonzero(data == 0) + 1])


class StringTable:
    """A list of strings that are decoded on access."""

    def __init__(self, array_file: ArrayFile, name: str, *, verify: bool = True) -> None:
        read_array = array_file.__getitem__ if verify else array_file.read_unchecked
        self._data = read_array(name)
        if (offsets_name := name + STRING_OFFSETS_SUFFIX) in array_file:
            self._offsets = read_array(offsets_name)
        else:
            self._offsets = find_string_offsets(self._data)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, stop = self._offsets[index : index + 2].tolist()
        return self._data[start : stop - 1].tobytes().decode(errors=ERROR_HANDLER)

    def get_strings(self, ids: np.ndarray, transform: Callable[[str], str] = str) -> list[str]:
        starts = self._offsets[ids].astype(np.int64)
        data = self._data[expand_ranges(starts, self._offsets[ids + 1] - starts)]
        return decode_strings(data, transform)

    @property
    def encoded(self) -> np.ndarray:
        return self._data

    def get_first(self, count: int) -> list[str]:
        return decode_strings(self._data[: self._offsets[count]])
