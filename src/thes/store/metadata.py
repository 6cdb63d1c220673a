"""Document metadata, as compressed rows in the catalog and as sparse columns for filters."""

import io
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from compression import zstd
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from thes.store.strings import decode_strings

ID_FIELD, TITLE_FIELD = "id", "title"
SOURCE_FIELD = ""  # holds the source name; no metadata field has an empty name
_FRAME_CHARACTERS = 1 << 20

# The (field, value) pairs of one document. A field with several values has several pairs.
# No string contains a tab, a line feed or NUL.
type MetadataRow = list[tuple[str, str]]


def encode_rows(rows: Iterable[MetadataRow]) -> bytes:
    """Return Zstandard frames with one line of tab-separated pairs per row."""
    frames: list[bytes] = []
    lines, character_count = [], 0
    for row in rows:
        lines.append("\t".join(chain.from_iterable(row)) + "\n")
        character_count += len(lines[-1])
        if character_count >= _FRAME_CHARACTERS:
            frames.append(zstd.compress("".join(lines).encode()))
            lines, character_count = [], 0
    if last_lines := "".join(lines).rstrip("\n"):  # `decode_rows` restores trailing empty rows
        frames.append(zstd.compress(last_lines.encode()))
    return b"".join(frames)


def decode_rows(data: bytes) -> Iterator[MetadataRow]:
    """Yield the rows of `encode_rows`, and then empty rows without end."""
    for line in chain(zstd.ZstdFile(io.BytesIO(data)) if data else (), repeat(b"")):
        cells = iter(line.decode().removesuffix("\n").split("\t"))
        yield list(zip(cells, cells, strict=False))


class Column(NamedTuple):
    """One field of all documents. A document has no entry, one, or several distinct ones."""

    document_indices: np.ndarray  # by entry, ascending
    value_ids: np.ndarray  # by entry: an index into `values`
    value_data: np.ndarray  # the distinct values in order of first use, as `encode_strings` does

    @property
    def values(self) -> list[str]:
        """The distinct values, decoded on each access."""
        return decode_strings(self.value_data)

    def sum_by_value(self, weights: np.ndarray) -> np.ndarray:
        """Return, for each of `values`, the sum of its documents' integer `weights`."""
        return np.bincount(self.value_ids, weights[self.document_indices]).astype(np.int64)


class _ColumnBuilder:
    """Buffers entries in arrays, since a dictionary of unique ids needs four times the memory."""

    __slots__ = ("data", "document_indices", "hashes")

    def __init__(self) -> None:
        self.document_indices, self.hashes, self.data = array("I"), array("q"), bytearray()

    def build_column(self) -> Column:
        _, first_indices, hash_ids = np.unique(self.hashes, return_index=True, return_inverse=True)
        is_first = np.zeros(len(hash_ids), bool)
        is_first[first_indices] = True
        value_ids = (np.cumsum(is_first, dtype=np.uint32) - 1)[first_indices][hash_ids]
        data = np.frombuffer(self.data, np.uint8)
        byte_counts = np.diff(np.flatnonzero(data == 0), prepend=-1)
        document_indices = np.asarray(self.document_indices, np.uint32)
        return Column(document_indices, value_ids, data[np.repeat(is_first, byte_counts)])


def build_columns(rows: Iterable[MetadataRow]) -> dict[str, Column]:
    """Return the column of each field of `rows`, in order of first use."""
    builders: defaultdict[str, _ColumnBuilder] = defaultdict(_ColumnBuilder)
    for document_index, row in enumerate(rows):
        for field, value in row:
            builder = builders[field]
            builder.document_indices.append(document_index)
            builder.hashes.append(hash(value))
            builder.data += value.encode(errors="surrogatepass") + b"\0"
    return {field: builders.pop(field).build_column() for field in list(builders)}
