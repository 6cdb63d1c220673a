"""Static analysis of tokenizer patterns, so that searches can skip runs of letters."""

import re
from re import _parser  # type: ignore[attr-defined]
from typing import Any

# Latin letters, up to the end of the Latin Extended-B block.
_LETTER_RANGES = [(0x41, 0x5A), (0x61, 0x7A), (0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0x24F)]
LETTERS = frozenset(chr(code) for low, high in _LETTER_RANGES for code in range(low, high + 1))
_NO_LETTERS: frozenset[str] = frozenset()


def find_skipped_letters(method: Any) -> frozenset[str]:
    """Return the letters at which the pattern of `method` cannot match, except after a non-letter.

    A smaller set is always safe, and is returned for any unrecognized construct.
    """
    pattern = getattr(method, "__self__", None)
    if not isinstance(pattern, re.Pattern) or pattern.flags != re.UNICODE:
        return _NO_LETTERS
    return LETTERS - _find_first_letters(_parser.parse(pattern.pattern))


def is_anchored(method: Any) -> bool:
    """Return whether the pattern of `method` can match only at the start of a line."""
    pattern = getattr(method, "__self__", None)
    anchor = _parser.AT, _parser.AT_BEGINNING
    return isinstance(pattern, re.Pattern) and _parser.parse(pattern.pattern).data[:1] == [anchor]


def add_letter_guard(method: Any) -> Any:
    """Return an equivalent of `method` that rejects most positions in a word with one test."""
    if find_skipped_letters(method) != LETTERS:
        return method
    letter = "[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in _LETTER_RANGES) + "]"
    pattern = re.compile(f"(?!(?<={letter}){letter}|\\A{letter})(?:{method.__self__.pattern})")
    return getattr(pattern, method.__name__)


def _find_first_letters(sequence: Any) -> frozenset[str]:
    """Return the letters at which `sequence` may match, after a letter or at the start."""
    letters = LETTERS
    for operation, argument in sequence:
        if operation.name == "ASSERT":
            direction, subpattern = argument
            if direction > 0:
                letters &= _find_first_letters(subpattern)
            elif subpattern and not _find_matched_letters(*subpattern[-1]):
                return _NO_LETTERS
        elif operation.name not in ("AT", "ASSERT_NOT"):
            return letters & _find_item_letters(operation, argument)
    return letters


def _find_item_letters(operation: Any, argument: Any) -> frozenset[str]:
    match operation.name:
        case "BRANCH":
            return _NO_LETTERS.union(*map(_find_first_letters, argument[1]))
        case "SUBPATTERN" if not argument[1]:
            return _find_first_letters(argument[3])
        case "MAX_REPEAT" | "MIN_REPEAT" if argument[0] > 0:
            return _find_first_letters(argument[2])
    return _find_matched_letters(operation, argument)


def _find_matched_letters(operation: Any, argument: Any) -> frozenset[str]:
    """Return the letters that a single-character item matches, or all for any other item."""
    match operation.name:
        case "LITERAL":
            return LETTERS & {chr(argument)}
        case "RANGE":
            return frozenset(
                letter for letter in LETTERS if argument[0] <= ord(letter) <= argument[1]
            )
        case "IN":
            return _NO_LETTERS.union(*(_find_matched_letters(*member) for member in argument))
    return LETTERS
