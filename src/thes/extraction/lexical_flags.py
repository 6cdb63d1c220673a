"""Token flags that depend only on the word form and the language pack."""

from collections import defaultdict
from enum import IntFlag, auto
from functools import cache
from string import ascii_lowercase

import numpy as np

from thes.extraction.string_column import StringColumn
from thes.languages import get_language_pack

ROMAN_NUMERALS = frozenset(
    ["ii", "iii", "iv", "vi", "vii", "viii", "ix", "xi", "xii", "xiii", "xiv", "xv", "xvi"]
)
LETTERS = frozenset(ascii_lowercase + "αβγδεζηθικλνξπρστυφχψω") | ROMAN_NUMERALS


class LexicalFlag(IntFlag):
    """A token property that is derived from its form. See LanguagePack for the word lists."""

    HYPHEN = auto()
    OPEN_PARENTHESIS = auto()
    CLOSE_PARENTHESIS = auto()
    TERM_PREPOSITION = auto()
    TERM_STOP_WORD = auto()
    DISJUNCTION = auto()
    CONTRAST = auto()
    RANGE_START = auto()
    RANGE_END = auto()
    NAMING_PARTICIPLE = auto()
    LOAN_PHRASE = auto()
    LETTER = auto()  # or Roman numeral
    INITIAL = auto()  # a letter with a period
    CAPITALIZED = auto()
    LOWERCASE = auto()


def compute_lexical_flags(forms: StringColumn, lang: str) -> np.ndarray:
    """Return the LexicalFlag bits of each of `forms`, as uint16."""
    flags_by_form = _build_flag_table(lang)
    flags = np.array([*flags_by_form.values(), 0], np.uint16)
    flags = flags[forms.to_lowercase().find_strings(tuple(flags_by_form))]
    flags |= forms.is_lowercase() * np.uint16(LexicalFlag.LOWERCASE)
    flags |= forms.is_capitalized() * np.uint16(LexicalFlag.CAPITALIZED)
    return np.asarray(flags)


@cache
def _build_flag_table(lang: str) -> dict[str, int]:
    pack = get_language_pack(lang)
    forms_by_flag = {
        LexicalFlag.HYPHEN: ["-"],
        LexicalFlag.OPEN_PARENTHESIS: ["("],
        LexicalFlag.CLOSE_PARENTHESIS: [")"],
        LexicalFlag.TERM_PREPOSITION: pack.term_preposition.split(),
        LexicalFlag.LOAN_PHRASE: pack.loan_phrases,
        LexicalFlag.LETTER: LETTERS,
        LexicalFlag.INITIAL: [f"{letter}." for letter in ascii_lowercase],
        LexicalFlag.TERM_STOP_WORD: pack.term_stop_words,
        LexicalFlag.DISJUNCTION: pack.disjunction_words,
        LexicalFlag.CONTRAST: pack.contrast_words,
        LexicalFlag.RANGE_START: pack.range_start_words,
        LexicalFlag.RANGE_END: pack.range_end_words,
        LexicalFlag.NAMING_PARTICIPLE: pack.naming_participles,
    }
    flags_by_form: dict[str, int] = defaultdict(int)
    for flag, forms in forms_by_flag.items():
        for form in forms:
            flags_by_form[form] |= flag.value
    return flags_by_form
