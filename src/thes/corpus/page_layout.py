"""Restore the reading order of text laid out in pages, in columns or with line numbers."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from thes.corpus.layout import ends_sentence
from thes.corpus.running_headers import find_running_headers

_MARGIN_NUMBERS = (
    re.compile(r"^\s*+(\d{1,6})(?:\s|$)"),
    re.compile(r"(?<=\s\s)(\d{1,6})\s*+$|(?<=\t)(\d{1,6})\s*+$"),
)
_YEARS = range(1500, 2100)
_COLUMN_START = re.compile(r"(?<=\s\s)\S")
_SAMPLE_LINES = 60
_MIN_LINES = 3
_MIN_COLUMN_WIDTH = 20
_MAX_LINE_LENGTH = 250  # a longer line is an unwrapped paragraph


class Line(NamedTuple):
    text: str
    line_index: int  # in the source


def linearize_lines(lines: list[str], has_pages: bool) -> list[Line] | None:
    """Return `lines` in reading order, or None if they have no page layout.

    `has_pages` is whether `lines` contain a form feed.
    """
    if not (has_pages or _may_have_layout(lines[:_SAMPLE_LINES])):
        return None
    pages: list[list[Line]] = [[]]
    for line_index, line in enumerate(lines):
        first_part, *other_parts = line.split("\f")
        pages[-1].append(Line(first_part.rstrip(), line_index))
        pages += [[Line(part.rstrip(), line_index)] for part in other_parts]
    pages = [_strip_page_line_numbers(page) for page in pages]
    if not has_pages:
        return _split_columns(pages[0])
    result: list[Line] = []
    for page in _remove_running_headers(pages):
        page = _trim_blank_lines(_split_columns(page))
        last_text = result[-1].text if result else ""
        if page and len(last_text) > _MAX_LINE_LENGTH and not ends_sentence(last_text):
            result[-1] = result[-1]._replace(text=f"{last_text} {page.pop(0).text}")
        result += page
    return result


def strip_line_numbers(lines: list[str]) -> list[str]:
    """Replace with spaces the numbers in a margin, if they count every line or every fifth."""
    for pattern in _MARGIN_NUMBERS:
        numbers = []  # (line index, index among non-blank lines, value)
        nonblank_count = 0
        for index, line in enumerate(lines):
            nonblank_count += bool(line.strip())
            has_digit = line.lstrip()[:1].isdecimal() or line[-1:].isdecimal()
            if has_digit and (match := pattern.search(line)):
                numbers.append((index, nonblank_count, int(match[0])))
        indices = set()
        for (index, rank, value), (next_index, next_rank, next_value) in pairwise(numbers):
            step = next_value - value
            if step in (1, 5, 10) and step in (next_index - index, next_rank - rank):
                indices |= {index, next_index}
        if not indices or numbers[0][2] in _YEARS and numbers[-1][2] in _YEARS:
            continue
        is_sparse = all(value % 5 == 0 for index, _, value in numbers if index in indices)
        coverage = len(indices) * (10 if is_sparse else 1) / nonblank_count
        if len(indices) >= _MIN_LINES and coverage >= 0.7:
            return [
                pattern.sub(lambda match: " " * len(match[0]), line) if index in indices else line
                for index, line in enumerate(lines)
            ]
    return lines


def _may_have_layout(sample: list[str]) -> bool:
    if len(sample) < _MIN_LINES:
        return False
    numbered_count = gap_count = 0
    for line in sample:
        if len(line) < _MAX_LINE_LENGTH and (line := line.strip()):
            numbered_count += line[0].isdecimal() or line[-1].isdecimal()
            gap_count += "   " in line
    return max(numbered_count, gap_count) >= _MIN_LINES


def _strip_page_line_numbers(page: list[Line]) -> list[Line]:
    texts = strip_line_numbers([line.text for line in page])
    return [Line(text.rstrip(), line.line_index) for text, line in zip(texts, page, strict=True)]


def _remove_running_headers(pages: list[list[Line]]) -> list[list[Line]]:
    nonblank_pages = dict(enumerate(([line for line in page if line.text] for page in pages), 1))
    headers = {
        nonblank_pages[page_number][index]
        for page_number, index in find_running_headers(
            {
                page_number: [" ".join(line.text.split()) for line in page]
                for page_number, page in nonblank_pages.items()
                if page
            }
        )
    }
    return [[line for line in page if line not in headers] for page in pages]


def _trim_blank_lines(lines: list[Line]) -> list[Line]:
    indices = [index for index, line in enumerate(lines) if line.text.strip()]
    return lines[indices[0] : indices[-1] + 1] if indices else []


def _split_columns(lines: list[Line]) -> list[Line]:
    """Put the right column of each run of two-column prose after its left column."""
    start_counts = Counter(
        match.start()
        for line in lines
        if "  " in line.text and len(line.text) < _MAX_LINE_LENGTH
        for match in _COLUMN_START.finditer(line.text, _MIN_COLUMN_WIDTH)
    )
    max_count = max(start_counts.values(), default=0)
    if max_count < _MIN_LINES:
        return lines
    offset = min(start for start, count in start_counts.items() if 2 * count > max_count)
    result: list[Line] = []
    for has_gutter, group in groupby(
        lines, lambda line: not line.text[offset - 1 : offset].strip()
    ):
        run = list(group)
        left = [Line(text[:offset].rstrip(), line_index) for text, line_index in run]
        right = [Line(text[offset:], line_index) for text, line_index in run]
        if has_gutter and _is_prose_column(left) and _is_prose_column(right):
            right = _split_columns(right)
            result += _trim_blank_lines(left) + _trim_blank_lines(right)
            result += [line for line in run[-1:] if not line.text]
        else:
            result += run
    return result


def _is_prose_column(lines: list[Line]) -> bool:
    """Return whether `lines` are wrapped sentences, as opposed to the cells of a table."""
    texts = [text for line in lines if (text := line.text.strip())]
    word_count = sum(len(text.split()) for text in texts)
    lowercase_count = sum(text[0].islower() for text in texts)
    return (
        len(texts) >= _MIN_LINES
        and word_count >= 3 * len(texts)
        and 4 * lowercase_count >= len(texts)
        and any(". " in text or ends_sentence(text) for text in texts)
    )
