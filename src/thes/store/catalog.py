"""The segments of each corpus file, so that an update reads only the files that changed."""

import json
import struct
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from thes.arrays import compute_offsets
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import SEGMENT_LAYOUT, CatalogKey

SEGMENT_DTYPE = SEGMENT_LAYOUT.dtype
_SEGMENT_STRUCT = struct.Struct("<QQqII?")  # the same layout as SEGMENT_DTYPE


class Segment(NamedTuple):
    """A bounded run of one document's passages, with the fields of SEGMENT_DTYPE."""

    key: int  # content hash
    document_key: int  # the document's content hash in its last segment, otherwise 0
    source_position: int  # line, page, paragraph or row of the first passage
    source_index: int  # into FileRecord.sources
    word_count: int
    is_parsed: bool


class FileRecord(NamedTuple):
    path: str
    stat_signature: str  # changes when the file does
    sources: list[str]  # position unit and name of the file or of each member, joined by a tab
    skipped: list[tuple[str, str, str]]  # name, reason and detail of each skipped part
    segments: bytes  # SEGMENT_DTYPE records
    metadata: bytes = b""  # one row per document in `segments`, from `metadata.encode_rows`
    excluded_count: int = 0  # the number of documents that `--where` removed from both

    @property
    def has_text(self) -> bool:
        return bool(self.segments or self.excluded_count)


class Skipped(NamedTuple):
    name: str
    reason: str
    detail: str


def encode_segments(segments: Iterable[Sequence[int]]) -> bytes:
    """Return `FileRecord.segments` for rows with the fields of Segment."""
    return b"".join(starmap(_SEGMENT_STRUCT.pack, segments))


def write_catalog(
    path: Path, files: Sequence[FileRecord], skipped: Sequence[Skipped], table_hash: str = ""
) -> Path:
    """Write a catalog. `table_hash` identifies the metadata table that `files` include."""

    def encode_json(value: object) -> np.ndarray:
        return np.frombuffer(json.dumps(value).encode(), np.uint8)

    arrays: dict[str, np.ndarray] = {
        CatalogKey.FILES: encode_json(
            [(file.path, file.stat_signature, file.sources, file.skipped) for file in files]
        ),
        CatalogKey.SKIPPED: encode_json(
            [(skip.name, skip.reason, skip.detail) for skip in skipped]
        ),
        CatalogKey.SEGMENT_BYTES: np.array([len(file.segments) for file in files], np.int64),
        CatalogKey.SEGMENTS: np.frombuffer(
            b"".join(file.segments for file in files), SEGMENT_LAYOUT.stored_dtype
        ),
        CatalogKey.METADATA_BYTES: np.array([len(file.metadata) for file in files], np.int64),
        CatalogKey.METADATA: np.frombuffer(b"".join(file.metadata for file in files), np.uint8),
        CatalogKey.EXCLUDED_COUNTS: np.array([file.excluded_count for file in files], np.int64),
    }
    return write_array_file(path, arrays, {CatalogKey.TABLE_HASH: table_hash}, compress=True)


class Catalog:
    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(ArrayFile(path))

    @property
    def table_hash(self) -> str:
        return str(self._file.metadata.get(CatalogKey.TABLE_HASH, ""))

    def read_files(self) -> list[FileRecord]:
        segment_bytes = self._file.read_records(CatalogKey.SEGMENTS, SEGMENT_LAYOUT).tobytes()
        segments = self._split_bytes(segment_bytes, CatalogKey.SEGMENT_BYTES)
        rows = json.loads(self._file[CatalogKey.FILES].tobytes())
        metadata, excluded_counts = [b""] * len(rows), [0] * len(rows)
        if CatalogKey.METADATA in self._file:
            metadata_bytes = self._file[CatalogKey.METADATA].tobytes()
            metadata = self._split_bytes(metadata_bytes, CatalogKey.METADATA_BYTES)
            excluded_counts = self._file[CatalogKey.EXCLUDED_COUNTS].tolist()
        return [
            FileRecord(
                path=path,
                stat_signature=stat_signature,
                sources=sources,
                skipped=[tuple(skip) for skip in skipped],
                segments=segments[file_index],
                metadata=metadata[file_index],
                excluded_count=excluded_counts[file_index],
            )
            for file_index, (path, stat_signature, sources, skipped) in enumerate(rows)
        ]

    def _split_bytes(self, data: bytes, lengths_name: str) -> list[bytes]:
        offsets = compute_offsets(self._file[lengths_name]).tolist()
        return [data[start:stop] for start, stop in pairwise(offsets)]

    def read_skipped(self) -> list[Skipped]:
        """Return every file, archive member and record that the build skipped."""
        return [
            Skipped(name=name, reason=reason, detail=detail)
            for name, reason, detail in json.loads(self._file[CatalogKey.SKIPPED].tobytes())
        ]
