"""The documents of an index: their token ranges, ids, sources and metadata."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from thes.arrays import compute_offsets
from thes.store.array_file import ArrayData, ArrayFile, write_array_file
from thes.store.metadata import ID_FIELD, SOURCE_FIELD, TITLE_FIELD, Column
from thes.store.schema import STRING_OFFSETS_SUFFIX, DocumentsKey
from thes.store.strings import StringTable, decode_strings, encode_strings
lazy from thes.store.conditions import Where, evaluate_condition, parse_conditions, resolve_field

type Indices = Sequence[int] | np.ndarray


def write_documents(
    path: Path, token_starts: np.ndarray, word_counts: np.ndarray, columns: Mapping[str, Column]
) -> Path:
    """Write the table of `len(word_counts)` documents. `columns` has at least the id column."""
    value_lengths = [
        np.diff(np.flatnonzero(column.value_data == 0), prepend=-1) for column in columns.values()
    ]
    entry_counts = [len(column.value_ids) for column in columns.values()]
    arrays: dict[str, ArrayData] = {
        DocumentsKey.TOKEN_STARTS: token_starts.astype(np.int64),
        DocumentsKey.WORD_COUNTS: word_counts.astype(np.int64),
        DocumentsKey.FIELDS: encode_strings(list(columns)),
        DocumentsKey.FIELD_ENTRY_STARTS: compute_offsets(entry_counts),
        DocumentsKey.FIELD_VALUE_STARTS: compute_offsets(list(map(len, value_lengths))),
        DocumentsKey.ENTRY_DOCUMENTS: (column.document_indices for column in columns.values()),
        DocumentsKey.ENTRY_VALUES: (column.value_ids for column in columns.values()),
        DocumentsKey.VALUES: (column.value_data for column in columns.values()),
        DocumentsKey.VALUES + STRING_OFFSETS_SUFFIX: compute_offsets(np.concatenate(value_lengths)),
    }
    return write_array_file(path, arrays)


def write_document_frequencies(path: Path, frequencies: np.ndarray) -> Path:
    arrays: dict[str, ArrayData] = {DocumentsKey.FREQUENCIES: frequencies.astype(np.uint32)}
    return write_array_file(path, arrays)


class DocumentTable:
    """The documents in corpus order, without duplicates."""

    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file

    def __len__(self) -> int:
        return len(self.token_starts) - 1

    @property
    def token_starts(self) -> np.ndarray:
        """The position of each document's first token, then the token count."""
        return self._file[DocumentsKey.TOKEN_STARTS]

    @property
    def word_counts(self) -> np.ndarray:
        return self._file[DocumentsKey.WORD_COUNTS]

    @property
    def field_names(self) -> list[str]:
        """The metadata fields in order of first use, without the id and the source."""
        return [name for name in self._field_indices if name not in (ID_FIELD, SOURCE_FIELD)]

    def find_documents(self, positions: Indices) -> np.ndarray:
        """Return the index of the document that contains each of the token `positions`."""
        return np.searchsorted(self.token_starts, positions, "right") - 1

    def get_ids(self, document_indices: Indices) -> list[str]:
        return self._get_first_values(ID_FIELD, document_indices)

    def get_sources(self, document_indices: Indices) -> list[str]:
        return self._get_first_values(SOURCE_FIELD, document_indices)

    def get_titles(self, document_indices: Indices) -> list[str]:
        """Return each document's title, or an empty string if it has none."""
        return self._get_first_values(TITLE_FIELD, document_indices)

    def get_column(self, field: str) -> Column:
        """Return the column of `field`, or raise a UsageError that lists the known fields."""
        return self._read_column(resolve_field(field, list(self._field_indices)))

    def select_documents(self, where: Where) -> np.ndarray:
        """Return a mask of the documents that satisfy all `FIELD OP VALUE` conditions."""
        mask = np.ones(len(self), bool)
        for condition in parse_conditions(where):
            mask &= evaluate_condition(condition, self.get_column(condition.field), len(self))
        return mask

    def count_top_values(self, field: str, count: int) -> tuple[int, int, list[tuple[str, int]]]:
        """Return the number of documents with `field`, that of its values, and the commonest."""
        column = self._read_column(field)
        document_counts = np.bincount(column.value_ids)
        value_ids = np.argsort(-document_counts, kind="stable")[:count]
        values = self._decode_values(field, value_ids)
        return (
            int(np.count_nonzero(np.diff(column.document_indices))) + 1,
            len(document_counts),
            list(zip(values, document_counts[value_ids].tolist(), strict=True)),
        )

    @cached_property
    def _field_indices(self) -> dict[str, int]:
        names = decode_strings(self._file[DocumentsKey.FIELDS])
        return {name: field_index for field_index, name in enumerate(names)}

    def _get_range(self, starts_name: str, field: str) -> slice:
        field_index = self._field_indices[field]
        return slice(*self._file[starts_name][field_index : field_index + 2].tolist())

    def _read_column(self, field: str) -> Column:
        entries = self._get_range(DocumentsKey.FIELD_ENTRY_STARTS, field)
        values = self._get_range(DocumentsKey.FIELD_VALUE_STARTS, field)
        offsets = self._file[DocumentsKey.VALUES + STRING_OFFSETS_SUFFIX]
        return Column(
            self._file[DocumentsKey.ENTRY_DOCUMENTS][entries],
            self._file[DocumentsKey.ENTRY_VALUES][entries],
            self._file[DocumentsKey.VALUES][offsets[values.start] : offsets[values.stop]],
        )

    def _decode_values(self, field: str, value_ids: np.ndarray) -> list[str]:
        first_id = self._get_range(DocumentsKey.FIELD_VALUE_STARTS, field).start
        table = StringTable(self._file, DocumentsKey.VALUES)
        return table.get_strings(value_ids.astype(np.int64) + first_id)

    def _get_first_values(self, field: str, document_indices: Indices) -> list[str]:
        if field not in self._field_indices:
            return [""] * len(document_indices)
        column, indices = self._read_column(field), np.asarray(document_indices, np.uint32)
        entries = np.minimum(column.document_indices.searchsorted(indices), len(column[0]) - 1)
        values = self._decode_values(field, column.value_ids[entries])
        has_value = (column.document_indices[entries] == indices).tolist()
        return [value * is_present for value, is_present in zip(values, has_value, strict=True)]
