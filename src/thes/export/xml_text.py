"""Text that XML 1.0 can represent."""

import re

_INVALID_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def replace_invalid_characters(text: str) -> str:
    return _INVALID_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)
