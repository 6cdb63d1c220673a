"""Terminal text formatting. Click strips the styles when stdout is not a terminal."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from unicodedata import combining, east_asian_width
lazy import shutil

import click

from thes.query.escaping import escape_nonprintable

_COLUMN_SEPARATOR = "  "
_MAX_TERMINAL_WIDTH = 160
_MAX_BLOCKS_PER_ROW = 5
_MAX_FOOTNOTE_ITEMS = 20


class StyledText(str):
    """Escaped text whose only control sequences are the ANSI styles added by this module."""


def style_text(
    text: str, *, bold: bool = False, dim: bool = False, color: str | None = None
) -> StyledText:
    text = escape_nonprintable(text)
    if text and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=color, bold=bold or None, dim=dim or None)
    return StyledText(text)


def join_text(*parts: str) -> StyledText:
    """Concatenate `parts`, escaping those that are not StyledText."""
    escaped = (
        part if isinstance(part, StyledText) else escape_nonprintable(part) for part in parts
    )
    return StyledText("".join(escaped))


def format_heading(title: str, *details: str) -> StyledText:
    suffix = "".join(f"  {detail}" for detail in details)
    return join_text(style_text(title, bold=True), style_text(suffix, dim=True))


def format_word(word: str, pos: str) -> str:
    return f"{word} ({pos})"


def format_neighbor(neighbor: str, is_opposite: bool) -> StyledText:
    return join_text(neighbor, style_text(" (opposite)" if is_opposite else "", color="red"))


def format_bar(fraction: float, length: int = 12) -> StyledText:
    character = "▇" if is_unicode_stdout() else "#"
    return style_text(character * round(min(max(fraction, 0), 1) * length), color="cyan")


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_headword_counts(counts_by_pos: Mapping[str, int]) -> str:
    details = ", ".join(f"{count:,} {pos}" for pos, count in counts_by_pos.items() if count)
    return f"{sum(counts_by_pos.values()):,} ({details})" if details else "none"


def format_omitted_relations(relations: Sequence[str]) -> list[StyledText]:
    """Return a footnote that lists the `relations` omitted from a table, if any."""
    if not relations:
        return []
    items = ["Other relations, for --relation:", *add_commas(relations[:_MAX_FOOTNOTE_ITEMS])]
    if len(relations) > _MAX_FOOTNOTE_ITEMS:
        items.append(f"and {len(relations) - _MAX_FOOTNOTE_ITEMS:,} more")
    return [StyledText(), *wrap_items([style_text(item, dim=True) for item in items], indent=0)]


def format_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> list[StyledText]:
    """Return the lines of a table, omitting empty columns.

    A header that starts with `>` right-aligns its column. Integers get thousands separators and
    floats three decimals.
    """
    cells = [[_format_cell(value) for value in row] for row in rows]
    titles = [style_text(header.removeprefix(">"), dim=True) for header in headers]
    padded_columns = [
        _pad_cells((title, *column) if any(titles) else column, align_right=header.startswith(">"))
        for header, title, column in zip(headers, titles, zip(*cells, strict=True), strict=False)
        if any(column)
    ]
    padded_rows = zip(*padded_columns, strict=True)
    return [StyledText(_COLUMN_SEPARATOR.join(row).rstrip()) for row in padded_rows]


def tile_blocks(blocks: Sequence[Sequence[str]]) -> Iterator[str]:
    """Arrange `blocks` of lines in as many columns as fit, with a blank line before each row."""
    gap = 2 * len(_COLUMN_SEPARATOR)
    block_widths = [max(map(get_display_width, block)) + gap for block in blocks]
    for column_count in range(min(len(blocks), _MAX_BLOCKS_PER_ROW), 0, -1):
        column_widths = [max(block_widths[index::column_count]) for index in range(column_count)]
        if sum(column_widths) - gap <= get_terminal_width():
            break
    for start in range(0, len(blocks), column_count):
        yield ""
        for cells in zip_longest(*blocks[start : start + column_count], fillvalue=""):
            yield "".join(
                cell + " " * (width - get_display_width(cell))
                for cell, width in zip(cells, column_widths, strict=False)
            ).rstrip()


def wrap_items(items: Iterable[str], indent: int = 2) -> list[StyledText]:
    """Join `items` with spaces into indented lines that fit the terminal."""
    lines: list[StyledText] = []
    line_width, remaining_width = get_terminal_width() - indent, 0
    for item in map(join_text, items):
        item_width = get_display_width(item)
        if item_width < remaining_width:
            lines[-1] = join_text(lines[-1], " ", item)
            remaining_width -= item_width + 1
        else:
            lines.append(item)
            remaining_width = line_width - item_width
    return indent_lines(lines, indent)


def indent_lines(lines: Iterable[str], indent: int = 2) -> list[StyledText]:
    return [join_text(" " * indent, line) for line in lines]


def add_commas(items: Sequence[str]) -> list[StyledText]:
    """Append a comma to each of `items` but the last."""
    return [*(join_text(item, ",") for item in items[:-1]), *map(join_text, items[-1:])]


def get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    if "\x1b" in text:
        text = click.unstyle(text)
    if text.isascii():
        return len(text)
    # The wcwidth package is avoided because its import time would slow every query command.
    return sum(0 if combining(char) else 1 + (east_asian_width(char) in "WF") for char in text)


def get_terminal_width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, _MAX_TERMINAL_WIDTH)


def is_unicode_stdout() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return join_text(value if isinstance(value, str) else "" if value is None else str(value))


def _pad_cells(cells: Sequence[str], *, align_right: bool) -> list[str]:
    widths = [get_display_width(cell) for cell in cells]
    max_width = max(widths)
    paddings = (" " * (max_width - width) for width in widths)
    return [
        padding + cell if align_right else cell + padding
        for cell, padding in zip(cells, paddings, strict=True)
    ]
