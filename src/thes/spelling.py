"""Keys that are equal for the spelling variants of a word or phrase."""

import re
import unicodedata

from thes.languages import get_language_pack

# A separator between digits is significant: "IL-1-2" is not "IL-12".
_SEPARATOR = re.compile(r"[- ](?:(?<!\d.)|(?!\d))")


def make_spelling_key(text: str, lang: str) -> str:
    """Return `text` in lower case and one regional spelling, without hyphens and spaces.

    "tumour-cell" and "tumor cell" both give "tumorcell". Texts that are joined by NUL characters
    give their joined keys, much faster than a call for each.
    """
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in get_language_pack(lang).spelling_rules:
        text = re.sub(pattern, replacement, text)
    return _SEPARATOR.sub("", text)
