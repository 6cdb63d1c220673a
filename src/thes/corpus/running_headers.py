"""Find the running headers and page numbers among the lines of pages."""

import re
from collections import Counter

_MARGIN_LINES = 2  # lines at the top and bottom of a page that may be running headers
_PAGE_NUMBER = re.compile(r"\d+|^[ivxl]+\b|\b[ivxl]+$")


def find_running_headers(pages: dict[int, list[str]]) -> set[tuple[int, int]]:
    """Return (page number, line index) for each recurring margin line. No line may be blank."""
    header_counts: Counter[str] = Counter()
    offset_counts: Counter[int] = Counter()  # printed minus physical page number
    for page_number, page in pages.items():
        header_counts.update(
            set(map(_strip_page_number, page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]))
        )
        offset_counts.update(
            {
                offset
                for line in page[:1] + page[-1:]
                for offset in _find_page_number_offsets(line, page_number)
            }
        )
    common_offsets = {
        offset for offset, count in offset_counts.items() if count >= max(3, len(pages) / 3)
    }
    min_header_count = min(3, max(2, len(pages)))
    headers = set()
    for page_number, page in pages.items():
        for index, line in enumerate(page):
            if (
                index in (0, len(page) - 1)
                and len(page) > 1
                and common_offsets & _find_page_number_offsets(line, page_number)
            ):
                headers.add((page_number, index))
            elif index < _MARGIN_LINES or index >= len(page) - _MARGIN_LINES:
                header = _strip_page_number(line)
                is_sentence = line.endswith(".") and len(page) <= 2 * _MARGIN_LINES
                if not header or (header_counts[header] >= min_header_count and not is_sentence):
                    headers.add((page_number, index))
    return headers


def _find_page_number_offsets(line: str, page_number: int) -> set[int]:
    words = line.split()
    return {
        int(word) - page_number
        for word in (words[0], words[-1])
        if word.isdecimal() and len(word) < 6
    }


def _strip_page_number(line: str) -> str:
    return _PAGE_NUMBER.sub("", line).strip(" -–—/")
