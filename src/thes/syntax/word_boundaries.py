"""Corrections to a spaCy tokenizer whose rules, written for news text, split technical words."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

lazy from spacy.attrs import NORM, ORTH, PREFIX, SHAPE, SUFFIX
lazy from spacy.tokenizer import Tokenizer

from thes.languages import get_language_pack

# Digits that follow a letter are part of a symbol, not a quantity with a unit: "A20T", "Ca2+".
_AFTER_SYMBOL_DIGITS = "|".join(rf"(?<=[^\W\d_x]\d{{{count}}})" for count in range(1, 5))
_PROTECTED_SUFFIX = rf"(?<=\d)(?=[\w+])(?:{_AFTER_SYMBOL_DIGITS})|#(?<=\b[A-Za-z]#)"
# A capital letter that ends a longer word is not an initial: "R&D.", "EIF2A.", "HLA-B."
_FINAL_PERIOD = r"(?<=[\w&/][A-Z])\.$|(?<=\w-[A-Z])\.$|(?<=[₀-₉⁺⁻])\.$"
# A slash between acronyms: "TCP/IP", "I/O".
_PROTECTED_INFIX = r"/(?:(?<=\b[A-Z]/)|(?<=[A-Z]{2}/))[A-Z]+s?(?![\w+#])"
# The parser has not seen loan phrases as tokens, so they take the embedding of this adjective.
_LOAN_PHRASE_NORM = "direct"
# Nor has it seen symbols such as "CI/CD", "F#" and "Na+", which it would take for punctuation.
_UNSEEN_SYMBOL = re.compile(r"[A-Z]+(?:/[A-Z]+)+s?|[A-Z][^\W_]*[+#]")
_SYMBOL_STAND_IN = "IBM"


def adapt_tokenizer(tokenizer: Any, lang: str) -> None:
    """Change the patterns and special cases of `tokenizer`, if it is spaCy's rule-based one."""
    if type(tokenizer) is not Tokenizer:
        return
    pack = get_language_pack(lang)
    rules = {
        text: tokens
        for text, tokens in (tokenizer.rules or {}).items()
        if text not in pack.unsplit_words
    }
    for phrase in sorted(pack.loan_phrases):
        for text in (phrase, phrase.capitalize(), phrase.title()):
            rules[text] = [{ORTH: text, NORM: _LOAN_PHRASE_NORM}]
    tokenizer.rules = {}  # each assignment below tokenizes all special cases again
    if suffixes := _get_pattern(tokenizer.suffix_search):
        pattern = f"(?!{_PROTECTED_SUFFIX})(?:{suffixes}|{_FINAL_PERIOD})"
        tokenizer.suffix_search = re.compile(pattern).search
    if infixes := _get_pattern(tokenizer.infix_finditer):
        protected = "|".join(filter(None, [_PROTECTED_INFIX, pack.inclusive_suffix_pattern]))
        tokenizer.infix_finditer = re.compile(f"(?!{protected})(?:{infixes})").finditer
    tokenizer.rules = rules
    getters = tokenizer.vocab.lex_attr_getters
    for attribute in (NORM, PREFIX, SUFFIX, SHAPE):
        getters[attribute] = partial(get_stand_in_attribute, getters[attribute])


def get_stand_in(form: str) -> str:
    """Return the form whose lexical attributes the network receives for `form`."""
    return _SYMBOL_STAND_IN if not form.isalpha() and _UNSEEN_SYMBOL.fullmatch(form) else form


def get_stand_in_attribute(getter: Callable[[str], str], form: str) -> str:
    return getter(get_stand_in(form))


def _get_pattern(method: Any) -> str | None:
    """Return the source of the pattern that `method` is bound to, unless it has global flags."""
    pattern = getattr(method, "__self__", None)
    is_plain = isinstance(pattern, re.Pattern) and pattern.flags == re.UNICODE
    return str(pattern.pattern) if pattern and is_plain else None
