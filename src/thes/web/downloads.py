"""Responses that a browser saves as files."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from starlette.responses import Response

from thes.errors import UsageError
from thes.query.escaping import escape_formula, escape_nonprintable
lazy from thes.export.formats.xlsx import write_workbook


def make_file_response(content: bytes, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")


def make_table_response(rows: Sequence[Any], name: str, file_format: str) -> Response:
    """Return `rows`, which are result objects or dictionaries, as a "csv" or "xlsx" file."""
    records = [row if isinstance(row, dict) else vars(row) for row in rows]
    header = list(records[0]) if records else []
    cells = [[_convert_value(record[field]) for field in header] for record in records]
    if file_format == "csv":
        return make_file_response(_encode_csv(header, cells), f"{name}.csv")
    if file_format == "xlsx":
        return make_file_response(_encode_xlsx(header, cells), f"{name}.xlsx")
    raise UsageError(f"Unknown download format {file_format!r}. Use csv or xlsx.")


def _convert_value(value: object) -> object:
    if isinstance(value, tuple):
        value = "; ".join(map(str, value))
    return escape_nonprintable(value.strip()) if isinstance(value, str) else value


def _encode_csv(header: list[str], rows: list[list[object]]) -> bytes:
    buffer = io.StringIO()
    table: list[Sequence[object]] = [header, *rows]
    csv.writer(buffer).writerows(
        [escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in table
    )
    # Excel needs the byte-order mark to recognise UTF-8.
    return buffer.getvalue().encode("utf-8-sig")


def _encode_xlsx(header: list[str], rows: list[list[object]]) -> bytes:
    buffer = io.BytesIO()
    write_workbook(buffer, header, rows)
    return buffer.getvalue()
