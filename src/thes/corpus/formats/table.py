"""Read CSV and TSV files, detecting the delimiter and the header row."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from thes.corpus.documents import Document
from thes.corpus.formats.fields import count_words, has_text_field_name
from thes.corpus.formats.records import Record, convert_records
from thes.corpus.input_stream import InputStream
from thes.corpus.limits import MAX_RECORD_LENGTH
from thes.corpus.record_errors import RecordErrorLog

Row = tuple[int, list[str]]  # (1-based spreadsheet row number, cells)

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[\d.,/: -]+")
_SAMPLE_SIZE = 200  # lines or rows
_HEADER_SEARCH_ROWS = 20


def read_documents(stream: InputStream) -> Iterator[Document]:
    csv.field_size_limit(MAX_RECORD_LENGTH)
    error_log = RecordErrorLog(stream, "row")
    return convert_records(stream, "row", _read_records(stream, error_log), error_log)


def _read_records(stream: InputStream, error_log: RecordErrorLog) -> Iterator[Record]:
    lines = stream.iter_lines()
    sample_lines = list(islice(lines, _SAMPLE_SIZE))
    if hint := _EXCEL_HINT.fullmatch(sample_lines[0]):
        delimiter, sample_lines = hint[1], sample_lines[1:]
    else:
        delimiter = _detect_delimiter(sample_lines, stream)
    yield from convert_rows(
        _parse_rows(chain(sample_lines, lines), delimiter), stream.text_field, delimiter
    )


def convert_rows(rows: Iterator[Row], text_field: str | None, delimiter: str) -> Iterator[Record]:
    """Find the header among the non-blank `rows`, and yield a record for each later row."""
    sample = list(islice(rows, _SAMPLE_SIZE))
    if not sample:
        return
    header_index = _find_header_index([cells for _, cells in sample], text_field)
    if header_index is None:
        header: list[str] = []
        width = _compute_modal_width(cells for _, cells in sample)
        names = [str(column + 1) for column in range(width)]
    else:
        header, sample = sample[header_index][1], sample[header_index + 1 :]
        names = _make_column_names(header)
    word_counts = [
        sum(count_words(cells[column]) for _, cells in sample if column < len(cells))
        for column in range(len(names))
    ]
    text_column = word_counts.index(max(word_counts))
    for row_number, cells in chain(sample, rows):
        if cells == header:  # a repeated header in concatenated files
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            # Attribute extra cells to unquoted delimiters in the text column.
            end = text_column + len(cells) - len(names) + 1
            cells[text_column:end] = [delimiter.join(cells[text_column:end])]
        yield row_number, dict(zip(names, cells, strict=False))


def _parse_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Yield the non-blank rows. A quotation mark that does not enclose a cell is literal."""
    line_iterator = iter(lines)
    retry_lines: deque[str] = deque()
    consumed_lines: list[str] = []
    space_before_quote = re.compile(f'(?<={re.escape(delimiter)}) +(?=")')

    def feed_lines() -> Iterator[str]:
        while (
            line := retry_lines.popleft() if retry_lines else next(line_iterator, None)
        ) is not None:
            consumed_lines.append(line)
            yield line + "\n"

    row_number = 0
    width_counts: Counter[int] = Counter()
    width = 0
    reader = csv.reader(feed_lines(), delimiter=delimiter, strict=True)
    while True:
        row_number += 1
        consumed_lines.clear()
        try:
            cells = next(reader)
            may_be_merged = len(consumed_lines) > 1 or (len(cells) < width and delimiter == "\t")
            if may_be_merged and _are_complete_rows(consumed_lines, delimiter, width or len(cells)):
                raise csv.Error("unrelated quotation marks enclose several cells")
            if any(cell.startswith(' "') for cell in cells) and delimiter != "\t":
                cells = _parse_leniently(
                    space_before_quote.sub("", "\n".join(consumed_lines)), delimiter, cells
                )
        except StopIteration:
            return
        except csv.Error:
            cells = _parse_leniently(
                consumed_lines[0], delimiter, consumed_lines[0].split(delimiter)
            )
            retry_lines.extendleft(reversed(consumed_lines[1:]))
            reader = csv.reader(feed_lines(), delimiter=delimiter, strict=True)
        if "".join(cells).strip(" \t\n\x1a"):
            if row_number <= _SAMPLE_SIZE:
                width_counts[len(cells)] += 1
                width = _get_modal_width(width_counts)
            yield row_number, cells


def _are_complete_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Return whether `lines` are rows of `width` cells when their quotation marks are literal."""
    # A comma or semicolon before a space is punctuation.
    separator = re.compile("\t" if delimiter == "\t" else f"{re.escape(delimiter)}(?! |$)")
    if len(separator.findall(lines[0])) < max(width - 1, 1):
        return False
    rows = [separator.split(line) for line in lines if line.strip()]
    has_numeric_id = bool(_NUMBER.fullmatch(rows[0][0]))
    is_complete = [
        len(cells) >= max(width, 2)
        and (width > 2 or bool(cells[0].strip()))  # not an indented line
        and (width > 2 or not has_numeric_id or bool(_NUMBER.fullmatch(cells[0])))
        for cells in rows
    ]
    return is_complete[-1] and sum(is_complete) > 0.7 * len(rows)


def _parse_leniently(line: str, delimiter: str, fallback_cells: list[str]) -> list[str]:
    """Parse a `line` with spaces around quoted cells or with backslash-escaped quotes."""
    escaped_delimiter = re.escape(delimiter)
    line = re.sub(f'" +(?={escaped_delimiter}|$)', '"', line)
    try:
        return next(csv.reader([line], delimiter=delimiter, escapechar="\\", strict=True))
    except csv.Error:
        return fallback_cells


def _detect_delimiter(lines: list[str], stream: InputStream) -> str:
    """Return the delimiter that gives rows of uniform width. csv.Sniffer fails on prose."""

    def score_delimiter(delimiter: str) -> tuple[float, int]:
        rows = [cells for _, cells in _parse_rows((line[:20_000] for line in lines), delimiter)]
        width = _compute_modal_width(rows)
        header_index = _find_header_index(rows, stream.text_field)
        if header_index is not None and len(rows[header_index]) > 1:
            width, body = len(rows[header_index]), rows[header_index + 1 :]
            complete_ratio = (
                sum(len(cells) >= width for cells in body) / len(body) if body else not header_index
            )
            return 0.1 + has_text_field_name(
                rows[header_index], stream.text_field
            ) + complete_ratio, width
        if width < 2 or header_index is not None:
            return 0, 0
        # A comma in prose is followed by a space; a delimiter is not.
        regular_rows = [
            cells
            for cells in rows
            if len(cells) == width and not all(cell[:1] == " " for cell in cells[1:])
        ]
        return len(regular_rows) / len(rows), width

    best_delimiter = max(_DELIMITERS, key=score_delimiter)
    return best_delimiter if score_delimiter(best_delimiter)[0] > 0.6 else _NO_DELIMITER


def _compute_modal_width(rows: Iterable[list[str]]) -> int:
    return _get_modal_width(Counter(map(len, rows)))


def _get_modal_width(width_counts: Counter[int]) -> int:
    return max(width_counts, key=lambda width: (width_counts[width], width), default=0)


def _find_header_index(rows: list[list[str]], text_field: str | None) -> int | None:
    """Return the index of the header row, which may follow title rows, or None."""
    if text_field is not None and text_field.isdecimal():
        text_field = None  # a column number could also match a data cell
    nonblank_rows = [[cell.strip() for cell in cells if cell.strip()] for cells in rows]
    width = _compute_modal_width(nonblank_rows)
    for index, cells in enumerate(nonblank_rows[:_HEADER_SEARCH_ROWS]):
        are_labels = all(map(_is_label, cells))
        if has_text_field_name(cells, text_field) and (
            are_labels or (len(cells) > 1 and index == 0)
        ):
            return index
        if len(cells) >= min(width, 2) and len(rows[index]) >= width and cells[0][0] != "#":
            # A column name does not recur in its column, unlike a value such as "positive".
            other_rows = [row for row in rows[index + 1 :] if row != rows[index]]
            has_repeated_cell = any(
                cell == other_cell != ""
                for row in other_rows
                for cell, other_cell in zip(rows[index], row, strict=False)
            )
            if (
                are_labels or _is_numeric_column_header(rows[index], other_rows)
            ) and not has_repeated_cell:
                next_cells = nonblank_rows[index + 1] if index + 1 < len(nonblank_rows) else []
                # Column group labels repeat or leave gaps; the header is the next row.
                is_group_header = len(set(cells)) < len(set(next_cells)) and all(
                    map(_is_label, next_cells)
                )
                has_gaps = len(set(rows[index][1:width]) - {""}) < width - 1
                if not (
                    is_group_header and (has_gaps or has_text_field_name(next_cells, text_field))
                ):
                    return index
            elif len(cells) >= width > 1:
                return None
    return None


def _is_numeric_column_header(cells: list[str], rows: list[list[str]]) -> bool:
    """Return whether `cells` has no number while some column of `rows` is entirely numeric."""
    columns = zip(*(row for row in rows if len(row) == len(cells)), strict=True)
    has_numeric_column = any(all(map(_NUMBER.fullmatch, column)) for column in columns)
    return has_numeric_column and not any(map(_NUMBER.fullmatch, cells))


def _is_label(cell: str) -> bool:
    if cell[-1] == "?":  # survey exports use questions as column names
        return True
    return count_words(cell) <= (1 if cell[-1] in ".!" else 4) and not _NUMBER.fullmatch(cell)


def _make_column_names(header: list[str]) -> list[str]:
    names: list[str] = []
    for column, cell in enumerate(header, 1):
        name = " ".join(cell.split())
        names.append(name if name and name not in names else str(column))
    return names
