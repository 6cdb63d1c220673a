"""Read each visible sheet of an Excel workbook as a table."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import chain, islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from thes.corpus.documents import Document, ReadError, TextFieldError
from thes.corpus.formats.records import convert_records
from thes.corpus.formats.table import Row, convert_rows
from thes.corpus.generated import detect_generated_text
from thes.corpus.input_stream import InputStream
from thes.corpus.record_errors import RecordErrorLog

_SAMPLE_ROWS = 30


def read_documents(stream: InputStream, archive: ZipFile) -> Iterator[Document]:
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        workbook = openpyxl.load_workbook(archive.fp, read_only=True, data_only=True)
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    errors, has_documents = [], False
    for sheet in sheets:
        name = f"{stream.name}/{sheet.title}" if len(sheets) > 1 else stream.name
        try:
            for document in _read_sheet(replace(stream, name=name), sheet):
                has_documents = True
                yield document
        except ReadError as error:
            errors.append(error)
    if errors and not has_documents:
        raise max(errors, key=lambda error: isinstance(error, TextFieldError))
    for read_error in errors:
        if read_error.skip.reason != "empty":
            stream.on_skip(read_error.skip._replace(is_failure=False))


def _read_sheet(stream: InputStream, sheet: Any) -> Iterator[Document]:
    rows = iter_sheet_rows(sheet)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if reason := detect_generated_text("".join("\t".join(cells) + "\n" for _, cells in sample)):
        raise stream.make_read_error(reason)
    # A row omits its trailing empty cells, and header detection compares row lengths.
    width = max((len(cells) for _, cells in sample), default=0)
    padded_rows = (
        (row_number, cells + [""] * (width - len(cells)))
        for row_number, cells in chain(sample, rows)
    )
    records = convert_rows(padded_rows, stream.text_field, " ")
    return convert_records(stream, "row", records, RecordErrorLog(stream, "row"))


def iter_sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    for row_number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = list(map(_format_cell, values))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield row_number, cells


def _format_cell(value: object) -> str:
    if isinstance(value, datetime):
        return (value.date() if value.time() == time.min else value).isoformat()
    return "" if value is None else str(unescape(str(value)))
