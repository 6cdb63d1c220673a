"""The table given with `--metadata`, whose rows add fields to documents."""

import csv
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from hashlib import file_digest
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple
lazy import zipfile

lazy import openpyxl

from thes.corpus.metadata import flatten_metadata
from thes.errors import CorpusError
from thes.files import open_text
from thes.normalize import normalize_text
lazy from thes.corpus.formats.table import Row
lazy from thes.corpus.formats.xlsx import iter_sheet_rows

# In order of preference. In a table that has none of these columns, the first has the ids.
_ID_COLUMNS = ("id", "document_id", "doc_id")
_FILE_COLUMNS = ("file", "filename", "file_name", "path")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_JSON_SEPARATORS = re.compile(r"[\s,\[\]]*")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_DELIMITERS = "\t,;|"

type Pairs = list[tuple[str, str]]


class _Rows(NamedTuple):
    by_key: dict[str, str]  # a row's fields and values, joined by tabs to save memory
    ids_by_file: dict[str, str]  # in a table that has both columns
    is_keyed_by_file: bool


class MetadataTable:
    """A CSV, TSV, XLSX or JSON file with one row per document id, file, archive or directory."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.matched_keys: set[str] = set()
        try:
            with open(path, "rb") as file:
                self.content_hash = file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise CorpusError(
                f"Cannot read the metadata table {path}: {error.strerror}. Correct --metadata, or "
                "pass `--reset metadata` to build without a table."
            ) from error

    @property
    def keys(self) -> Iterable[str]:
        return self._rows.by_key

    def find_pairs(self, document_id: str, source_path: str) -> Pairs:
        """Return the fields for a document. `document_id` is empty if its source is its id."""
        rows = self._rows
        if document_id and not rows.is_keyed_by_file:
            return self._read_row(_normalize_key(document_id))
        for key in _list_path_keys(source_path, rows.is_keyed_by_file):
            if key in rows.by_key:
                return self._read_row(key)
            if key in rows.ids_by_file:
                row_id = rows.ids_by_file[key]
                return [("id", row_id), *self._read_row(_normalize_key(row_id))]
        return []

    def _read_row(self, key: str) -> Pairs:
        if key not in self._rows.by_key:
            return []
        self.matched_keys.add(key)
        cells = iter(self._rows.by_key[key].split("\t"))
        return list(zip(cells, cells, strict=False))

    @cached_property
    def _rows(self) -> _Rows:
        by_key: dict[str, str] = {}
        ids_by_file, key_column = {}, None
        for record in self._read_records():
            if key_column is None:
                columns = list(map(_normalize_column, record))
                key_column = next(
                    name for name in (*_ID_COLUMNS, *_FILE_COLUMNS, columns[0]) if name in columns
                )
            # pandas and R leave the column of row names without a header.
            pairs = flatten_metadata({name or "row": value for name, value in record.items()})
            values = {_normalize_column(field): value for field, value in pairs}
            if key_column not in values:
                continue
            key = _normalize_key(values[key_column])
            pairs = [pair for pair in pairs if _normalize_column(pair[0]) != key_column]
            cells = "\t".join(chain.from_iterable(pairs))
            if by_key.setdefault(key, cells) != cells:
                raise CorpusError(
                    f"{self.path} has different rows whose {key_column!r} is {key!r}. Give each "
                    "document one row, and name the column that identifies it id or file."
                )
            for name in _FILE_COLUMNS if key_column in _ID_COLUMNS else ():
                if name in values:
                    ids_by_file[_normalize_key(values[name])] = values[key_column]
        if not any(by_key.values()):
            raise CorpusError(
                f"{self.path} has no metadata. It needs a header, a column of document ids or "
                "file names, and a column for each field."
            )
        return _Rows(by_key, ids_by_file, key_column in _FILE_COLUMNS)

    def _read_records(self) -> Iterator[Mapping[str, object]]:
        try:
            if zipfile.is_zipfile(self.path):
                yield from _convert_rows(_read_workbook(self.path))
                return
            with open_text(self.path, newline="") as file:
                text = file.read()
            is_json = _JSON_START.match(text)
            yield from filter(None, _read_json(text)) if is_json else _convert_rows(_read_csv(text))
        except (csv.Error, ValueError, KeyError, OSError, zipfile.BadZipFile) as error:
            raise CorpusError(
                f"Cannot read the metadata table {self.path}: {error}. Correct it, or save it as "
                "CSV, TSV, XLSX or JSON Lines."
            ) from error


@lru_cache(maxsize=1)  # the documents of one source are consecutive
def _list_path_keys(source_path: str, include_parents: bool) -> list[str]:
    """Return the names of a source, most specific first: /a/b.txt, a/b.txt, b.txt, b, then a."""
    source, keys = PurePosixPath(normalize_text(source_path)), []
    for path in (source, *source.parents[:-1]) if include_parents else (source,):
        keys += [str(PurePosixPath(*path.parts[start:])) for start in range(len(path.parts))]
        keys += [path.stem, PurePosixPath(path.stem).stem]
    return keys


def _normalize_column(name: str) -> str:
    return normalize_text(name or "row").casefold().lstrip("_").replace(" ", "_")


def _normalize_key(key: str) -> str:
    return os.path.normpath(key.replace("\\", "/")).replace(os.sep, "/")


def _read_json(text: str) -> Iterator[Mapping[str, object]]:
    decoder, offset = json.JSONDecoder(), 0
    while (match := _JSON_SEPARATORS.match(text, offset)) and match.end() < len(text):
        record, offset = decoder.raw_decode(text, match.end())
        if not isinstance(record, dict):
            raise ValueError(f"expected an object, got {record!r}")
        yield record


def _read_workbook(path: str) -> Iterator[Row]:
    """Return the rows of the first visible sheet."""
    with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        return iter(list(iter_sheet_rows(sheets[0])))


def _read_csv(text: str) -> Iterator[Row]:
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text.lstrip("\r\n"))
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        delimiter, lines = hint[1], lines[1:]
    else:
        delimiter = max(_DELIMITERS, key=lines[0].count)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
    return ((reader.line_num, cells) for cells in reader if any(cells))


def _convert_rows(rows: Iterator[Row]) -> Iterator[Mapping[str, object]]:
    _, header = next(rows, (0, []))
    for row_number, cells in rows:
        if any(cells[len(header) :]):
            raise ValueError(f"line {row_number} has more cells than the header")
        yield dict(zip(header, cells + [""] * len(header), strict=False))
