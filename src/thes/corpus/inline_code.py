"""Render inline code as one token, so that the sentence around it parses."""

import re

# Parsed as a name, and never a headword because of its underscore.
PLACEHOLDER = "Code_span"

_IDENTIFIER = re.compile(r"[^\W\d_]\w*+(?:[-.]\w++)*+")
_MAX_IDENTIFIER_LENGTH = 80
_LETTER = re.compile(r"[^\W\d_]")


def render_code(code: str) -> str:
    """Return `code` if it is an identifier or a number, otherwise PLACEHOLDER."""
    code = code.strip().removesuffix("()")
    is_token = _IDENTIFIER.fullmatch(code) or code.isdecimal()
    return code if is_token and len(code) <= _MAX_IDENTIFIER_LENGTH else PLACEHOLDER


def has_only_placeholders(text: str) -> bool:
    return PLACEHOLDER in text and not _LETTER.search(text.replace(PLACEHOLDER, ""))
