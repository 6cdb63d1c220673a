"""Repair of elided words that a tokenized corpus has separated from the next word."""

import re

from thes.languages import get_language_pack


def join_elisions(texts: list[str], lang: str) -> list[str]:
    """Replace "d' urgence" and "d 'urgence" by "d'urgence", which the tokenizer recognizes."""
    if not (elided_words := get_language_pack(lang).elided_words):
        return texts
    pattern = re.compile(rf"(?i)\b({'|'.join(sorted(elided_words))})(?:' | ' ?)(?=[^\W\d_])")
    return [pattern.sub(r"\1'", text) if "' " in text or " '" in text else text for text in texts]
