"""Tables with one variable-length row of records per word, block-compressed for random access."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from thes.arrays import compute_offsets, copy_records
from thes.store.array_file import ArrayData, ArrayFile, parse_dtype, write_array_file
from thes.store.compression import compress_array, decompress_array
from thes.store.schema import RecordLayout, RowsKey

_RECORDS_PER_BLOCK = 8192


def write_part(
    path: Path, row_lengths: np.ndarray, records: np.ndarray, *, delta_encoded: bool
) -> Path:
    """Write consecutive rows of structured `records`, as input to `merge_parts`.

    `delta_encoded` stores the first field, an integer that ascends in each row, as differences.
    """
    blocks, record_counts = [], []
    for start in range(0, len(records), _RECORDS_PER_BLOCK):
        block = copy_records(records[start : start + _RECORDS_PER_BLOCK])
        if delta_encoded:
            first_field = _get_first_field(block)
            first_field[1:] = np.diff(first_field)
        blocks.append(compress_array(block))
        record_counts.append(len(block))
    arrays: dict[str, ArrayData] = {
        RowsKey.ROW_LENGTHS: np.asarray(row_lengths, np.uint32),
        RowsKey.BLOCK_RECORDS: np.array(record_counts, np.int64),
        RowsKey.BLOCK_BYTES: np.array([len(block) for block in blocks], np.int64),
        RowsKey.BLOCKS: np.frombuffer(b"".join(blocks), np.uint8),
    }
    metadata: dict[str, object] = {
        RowsKey.RECORD_DTYPE: records.dtype.descr,
        RowsKey.DELTA_ENCODED: delta_encoded,
    }
    return write_array_file(path, arrays, metadata)


def merge_parts(
    path: Path,
    part_paths: Sequence[Path],
    arrays: Mapping[str, np.ndarray] = frozendict(),
    metadata: Mapping[str, Any] = frozendict(),
) -> Path:
    """Write a table of `part_paths` (at least one), `arrays` and `metadata`. Delete the parts."""

    def read_offsets(name: str) -> np.ndarray:
        return compute_offsets(np.concatenate([ArrayFile(part)[name] for part in part_paths]))

    row_arrays: dict[str, ArrayData] = {
        RowsKey.ROW_STARTS: read_offsets(RowsKey.ROW_LENGTHS),
        RowsKey.BLOCK_RECORDS: read_offsets(RowsKey.BLOCK_RECORDS),
        RowsKey.BLOCK_BYTES: read_offsets(RowsKey.BLOCK_BYTES),
        RowsKey.BLOCKS: (ArrayFile(part)[RowsKey.BLOCKS] for part in part_paths),
    }
    write_array_file(
        path, {**row_arrays, **arrays}, {**ArrayFile(part_paths[0]).metadata, **metadata}
    )
    for part in part_paths:
        part.unlink()
    return path


class RowTable:
    def __init__(self, array_file: ArrayFile, layout: RecordLayout) -> None:
        self._file = array_file
        stored_dtype = parse_dtype(array_file.metadata[RowsKey.RECORD_DTYPE])
        self._dtype = array_file.decode_dtype(stored_dtype, layout)

    def __len__(self) -> int:
        return len(self.row_starts) - 1

    @property
    def row_starts(self) -> np.ndarray:
        """The index of each row's first record, then the record count."""
        return self._file[RowsKey.ROW_STARTS]

    def read_row(self, row_index: int) -> np.ndarray:
        return self.read_rows(row_index, row_index + 1)

    def read_rows(self, start_row: int, stop_row: int) -> np.ndarray:
        """Return the concatenated records of rows `start_row:stop_row`."""
        return self.read_records(int(self.row_starts[start_row]), int(self.row_starts[stop_row]))

    def read_records(self, start: int, stop: int) -> np.ndarray:
        """Return records `start:stop`, decompressing only the blocks that contain them."""
        if start >= stop:
            return np.empty(0, self._dtype)
        record_offsets = self._file[RowsKey.BLOCK_RECORDS]
        byte_offsets = self._file[RowsKey.BLOCK_BYTES]
        data = self._file.read_unchecked(RowsKey.BLOCKS)  # each block has its own checksum
        first_block, last_block = np.searchsorted(record_offsets, [start, stop - 1], "right") - 1
        base = record_offsets[first_block]
        records = np.empty(record_offsets[last_block + 1] - base, self._dtype)
        for index in range(first_block, last_block + 1):
            block = records[record_offsets[index] - base : record_offsets[index + 1] - base]
            try:
                decompress_array(data[byte_offsets[index] : byte_offsets[index + 1]], block)
            except ValueError as error:
                raise self._file.make_damage_error() from error
            if self._file.metadata[RowsKey.DELTA_ENCODED]:
                first_field = _get_first_field(block)
                first_field[:] = np.cumsum(first_field, dtype=first_field.dtype)
        return records[start - base : stop - base]

    def split_into_batches(self, batch_size: int) -> list[tuple[int, int]]:
        """Partition the rows into (start_row, stop_row) ranges of about `batch_size` records."""
        start_rows = np.searchsorted(self.row_starts, np.arange(0, self.row_starts[-1], batch_size))
        return list(pairwise(np.unique([0, *start_rows, len(self)]).tolist()))


def _get_first_field(records: np.ndarray) -> np.ndarray:
    assert records.dtype.names
    return records[records.dtype.names[0]]
