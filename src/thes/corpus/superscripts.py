"""Distinguish superscript citation marks from exponents, charges and mass numbers."""

import re

_MARK = re.compile(r"[\s\[(]*+(?:\d{1,3}|[*†‡§])(?:[\s,;–\-\[\]]*+(?:\d{1,3}|[*†‡§]))*+[\s,\])]*+")
# A unit or a variable has at most two letters: "cm", "x".
_WORD_END = re.compile(r"(?:[^\W\d_]{3}|[.,;:!?\"”’'\]]|[^\W\d_]{3}\w*\))\Z")


def is_citation_mark(preceding_text: str, superscript: str) -> bool:
    """Return whether `superscript`, which directly follows `preceding_text`, is a note number."""
    if not _MARK.fullmatch(superscript):
        return False
    return "[" in superscript or _WORD_END.search(preceding_text[-20:]) is not None
