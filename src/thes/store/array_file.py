"""Named arrays and JSON metadata in one checksummed, memory-mapped file."""

import json
import mmap
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64, xxh3_64_intdigest

from thes.errors import DamagedIndexError, StoreError
from thes.store.compression import compress_array, decompress_array
from thes.store.schema import RecordLayout
lazy from thes.files import write_atomically

_MAGIC = b"thespack"
_TRAILER = struct.Struct("<QQ8s")  # length and checksum of the JSON footer, and _MAGIC
_ALIGNMENT = 64

# An array, or the chunks of one that does not fit in memory.
type ArrayData = np.ndarray | Iterable[np.ndarray]


def write_array_file(
    path: Path,
    arrays: Mapping[str, ArrayData],
    metadata: Mapping[str, Any] | None = None,
    *,
    compress: bool = False,
) -> Path:
    """Write `arrays` and `metadata` to `path` atomically. `compress` requires 1-D arrays."""
    entries = {}
    # No fsync: IndexWriter.commit syncs the files that become part of the index.
    with write_atomically(path, fsync=False, preserve_target=False) as file:
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            start, length, checksum = file.tell(), 0, xxh3_64()
            for chunk in [array] if isinstance(array, np.ndarray) else array:
                raw_bytes = np.ascontiguousarray(chunk).reshape(-1).view(np.uint8).data
                data = compress_array(chunk) if compress else raw_bytes
                file.write(data)
                checksum.update(data)
                length += len(chunk)
            entries[name] = {
                "dtype": chunk.dtype.descr if chunk.dtype.names else chunk.dtype.str,
                "shape": [length, *chunk.shape[1:]],
                "start": start,
                "end": file.tell(),
                "checksum": checksum.intdigest(),
            }
        footer = json.dumps({"arrays": entries, "compressed": compress, "meta": metadata or {}})
        footer_bytes = footer.encode()
        file.write(
            footer_bytes + _TRAILER.pack(len(footer_bytes), xxh3_64_intdigest(footer_bytes), _MAGIC)
        )
    return path


def parse_dtype(description: str | list[list[str]]) -> np.dtype:
    """Return the dtype for a JSON `description`: a type code, or (name, code) pairs."""
    if isinstance(description, str):
        return np.dtype(description)
    return np.dtype([(name, code) for name, code in description])


def map_file(path: Path | str) -> mmap.mmap:
    """Map a file read-only. The mapping survives the file's deletion and uses no descriptor."""
    with open(path, "rb", buffering=0) as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ, trackfd=False)


class ArrayFile:
    """A read-only array file. Each array's checksum is verified on first access."""

    def __init__(
        self, path: Path, mapping: mmap.mmap | None = None, command: str = "thes build CORPUS"
    ) -> None:
        """`mapping` is an existing mapping of `path`. Errors name `command` as the remedy."""
        self.path, self._command = path, command
        try:
            self._mapping = map_file(path) if mapping is None else mapping
            length, checksum, magic = _TRAILER.unpack(self._mapping[-_TRAILER.size :])
        except (FileNotFoundError, ValueError, struct.error) as error:
            raise self.make_damage_error() from error
        footer_bytes = (
            self._mapping[-_TRAILER.size - length : -_TRAILER.size] if magic == _MAGIC else b""
        )
        if magic != _MAGIC or xxh3_64_intdigest(footer_bytes) != checksum:
            raise self.make_damage_error()
        footer = json.loads(footer_bytes)
        self.metadata: dict[str, Any] = footer["meta"]
        self._entries: dict[str, dict[str, Any]] = footer["arrays"]
        self._is_compressed: bool = footer["compressed"]
        self._verified_arrays: dict[str, np.ndarray] = {}

    @property
    def array_names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._verified_arrays:
            self._verify_checksum(name)
            self._verified_arrays[name] = self.read_unchecked(name)
        return self._verified_arrays[name]

    def read_unchecked(self, name: str) -> np.ndarray:
        """Return the array `name` without verifying its checksum, which would read all of it."""
        entry = self._get_entry(name)
        dtype = parse_dtype(entry["dtype"])
        if self._is_compressed:
            return decompress_array(self._get_bytes(name), np.empty(entry["shape"], dtype))
        return self._get_bytes(name).view(dtype).reshape(entry["shape"])

    def read_records(self, name: str, layout: RecordLayout) -> np.ndarray:
        """Return a structured array with the Python field names of `layout`."""
        return self[name].view(self.decode_dtype(self[name].dtype, layout))

    def decode_dtype(self, stored_dtype: np.dtype, layout: RecordLayout) -> np.dtype:
        if stored_dtype != layout.stored_dtype:
            raise self._make_version_error(f"records of type {layout.stored_dtype}")
        return layout.dtype

    def _get_entry(self, name: str) -> dict[str, Any]:
        if name not in self._entries:
            raise self._make_version_error(f"array '{name}'")
        return self._entries[name]

    def _make_version_error(self, missing: str) -> StoreError:
        return StoreError(
            f"{self.path} has no {missing}: another version of thes wrote it. "
            f"Run `{self._command}` to update it."
        )

    def verify(self) -> None:
        for name in self._entries:
            self._verify_checksum(name)

    def make_damage_error(self) -> DamagedIndexError:
        return DamagedIndexError(
            f"The index is damaged: {self.path} is missing or fails its checksum. "
            "Run `thes build` on the same corpus to repair it."
        )

    def _get_bytes(self, name: str) -> np.ndarray:
        entry = self._get_entry(name)
        return np.frombuffer(self._mapping, np.uint8, entry["end"] - entry["start"], entry["start"])

    def _verify_checksum(self, name: str) -> None:
        if xxh3_64_intdigest(self._get_bytes(name).data) != self._entries[name]["checksum"]:
            raise self.make_damage_error()
