"""Interpret the cells that a spreadsheet saved in a legacy code page instead of UTF-8.

Statistical detection fails on a few accented bytes, so the index's vocabulary decides.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from thes.languages import get_language_pack
from thes.normalize import normalize_text
from thes.store.index import Index

# In order of preference, when the vocabulary and the language do not decide.
_CODE_PAGES = (
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1257",
    "cp932",
    "cp949",
    "gbk",
    "mac-roman",
    "cp850",
)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# Sequences typical of another code page's letters when decoded as Windows-1252.
_MOJIBAKE = re.compile(r"[À-ÿ]{4}|[^\W\d_][£¥¹¼-¿¡¦¨¯¸¤¬ˆ˜‚„†‡‰‹›]|[£¥³¹¼-¿¦¨¯¸¤¬ˆ˜‚†‡‰][^\W\d_]")


def decode_legacy_cells(cells: Iterable[str], index: Index | None) -> dict[str, str | None]:
    """Map each of `cells` that has surrogate-escaped bytes to its text, or None if ambiguous."""
    decodings = {cell: _decode_cell(cell) for cell in cells if _ESCAPED_BYTE.search(cell)}
    if not decodings:
        return {}
    language = get_language_pack(index.manifest.lang if index else "en")
    attested = {
        cell: [
            name for name, text in texts.items() if index and index.vocabulary.find_word_ids(text)
        ]
        for cell, texts in decodings.items()
    }
    code_pages = sorted(
        _CODE_PAGES,
        key=lambda name: (
            -sum(name in names for names in attested.values()),
            name != language.code_page,
        ),
    )
    decoded_cells = {}
    for cell, texts in decodings.items():
        code_page = min(attested[cell] or code_pages, key=code_pages.index)
        text = texts.get(code_page)
        decoded_cells[cell] = (
            None if text and not attested[cell] and _MOJIBAKE.search(text) else text
        )
    return decoded_cells


def _decode_cell(cell: str) -> dict[str, str]:
    """Return the text of `cell` in each code page that defines all of its bytes."""
    data, texts = cell.encode(errors="surrogateescape"), {}
    for code_page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            texts[code_page] = normalize_text(data.decode(code_page))
    return texts
