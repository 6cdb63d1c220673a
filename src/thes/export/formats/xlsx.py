"""A glossary, or any other table, as an Excel workbook."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from thes.corpus.generated import GLOSSARY_COLUMNS, compute_archive_checksum
from thes.export.xml_text import replace_invalid_characters
from thes.query.escaping import escape_formula
lazy from thes.export.glossary import build_glossary
lazy from thes.export.selection import Selection

_ESCAPE_SEQUENCE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as "A"
_MIN_COLUMN_WIDTH, _MAX_COLUMN_WIDTH = 10, 60
_ALIGNMENT = Alignment(wrap_text=True, vertical="top")


def write_glossary(selection: Selection, stream: BinaryIO) -> None:
    rows = [
        [
            entry.term,
            entry.pos,
            "; ".join(entry.variants),
            "; ".join(entry.abbreviations),
            "; ".join(entry.long_forms),
            *entry.definition,
            *entry.example,
            entry.frequency,
            "; ".join(entry.synonyms),
            "; ".join(entry.broader_terms),
            entry.suggested_broader_term,
            "accepted" if entry.is_accepted else "unreviewed",
        ]
        for entry in build_glossary(selection)
    ]
    write_workbook(stream, GLOSSARY_COLUMNS, rows, "Glossary")


def write_workbook(
    stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "Sheet"
) -> None:
    """Write one sheet. A string is stored as text, never as a formula, a number or a date."""
    workbook, table = Workbook(write_only=True), [header, *rows]
    workbook.properties.creator = "thes"
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(table)}"
    for number, values in enumerate(zip(*table, strict=False), 1):
        width = max(_MIN_COLUMN_WIDTH, *(len(str(value)) + 3 for value in values))
        sheet.column_dimensions[get_column_letter(number)].width = min(width, _MAX_COLUMN_WIDTH)
    for row_index, row in enumerate(table):
        sheet.append([_make_cell(sheet, value, is_header=not row_index) for value in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    # A spreadsheet application drops the comment on saving, so it marks an unedited file.
    with ZipFile(buffer, "a") as archive:
        archive.comment = compute_archive_checksum(archive)
    stream.write(buffer.getvalue())


def _make_cell(sheet: Any, value: Any, *, is_header: bool) -> Any:
    if isinstance(value, str) and value:
        cell = WriteOnlyCell(
            sheet, _ESCAPE_SEQUENCE.sub("_x005F_", replace_invalid_characters(value))
        )
        cell.data_type, cell.number_format = "s", "@"
        cell.quotePrefix = escape_formula(value) != value  # still text after an edit
    else:
        cell = WriteOnlyCell(sheet, None if value == "" else value)
    cell.alignment = _ALIGNMENT
    if is_header:
        cell.font = Font(bold=True)
    return cell
