"""Unicode and whitespace normalization, shared by the corpus readers and the queries."""

import re
import unicodedata

_LIGATURE_EXPANSIONS = ("ff", "fi", "fl", "ffi", "ffl", "st", "st", "ij", "IJ", "s")
_REPLACEMENTS = frozendict(
    dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u2010\u2011\u2212\ufe63\uff0d", "-")
    | dict(zip("ﬀﬁﬂﬃﬄﬅﬆĳĲſ", _LIGATURE_EXPANSIONS, strict=True))
)
_INVISIBLE_RANGES = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"  # control characters, except whitespace
    "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"  # soft hyphen, zero-width
    "\ud800-\uf8ff"  # lone surrogates, and the private use area of symbol fonts
    "\ufe00-\ufe0f\ufeff\ufff9-\ufffc\ufffe\uffff"
)
_SPECIAL_CHARACTER_PATTERN = re.compile(f"[{_INVISIBLE_RANGES}{''.join(_REPLACEMENTS)}]")
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F))
_ANSI_ESCAPE_PATTERN = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def normalize_text(text: str) -> str:
    """Return `text` in NFC, with single spaces and no ligatures or invisible characters."""
    # Testing only the few other characters is much faster than searching `text`.
    if data := text.encode("utf-8", "surrogatepass").translate(None, _PRINTABLE_ASCII):
        characters = data.decode("utf-8", "surrogatepass")
        if _SPECIAL_CHARACTER_PATTERN.search(characters):
            if "\x1b" in text:
                text = _ANSI_ESCAPE_PATTERN.sub("", text)
            text = _SPECIAL_CHARACTER_PATTERN.sub(_get_replacement, text)
        text = unicodedata.normalize("NFC", text)
        if not characters.isprintable():
            return " ".join(text.split())
    return " ".join(text.split()) if "  " in text else text.strip()


def _get_replacement(match: re.Match[str]) -> str:
    return _REPLACEMENTS.get(match[0], "")
