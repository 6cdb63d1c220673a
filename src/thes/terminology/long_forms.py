"""The search for a long form, by a lowest-cost alignment of the short form's letters."""

import re
from math import inf

from thes.languages import LanguagePack

# A letter that matches the initial of a word, or of a part of a hyphenated word, is free.
_ADJACENT_LETTER_COST = 0.3
_INNER_LETTER_COST = 0.7
_INNER_START_COST = 1.2
_MISSING_DIGIT_COST = 1.2
_MISSING_LAST_LETTER_COST = 1.6  # "insulin-dependent diabetic (IDDM)"
_MIN_LETTERS_WITH_MISSING_LAST = 4
_SKIPPED_WORD_COST = 1.0
_SKIPPED_PART_COST = 0.4
_SKIPPED_FUNCTION_WORD_COST = 0.15
_BASE_COST_LIMIT, _COST_LIMIT_PER_LETTER = 0.9, 0.55
_SINGLE_LETTER_COST_LIMIT = 0.1

_PART = re.compile(r"[^\W\d_]+|\d+")
_QUALIFIED_SHORT_FORM = re.compile(r"(.*[A-Z\d])([- ].+|[a-z]+)")
_BROKEN_LONG_FORM = re.compile(r"^[(\[][^)\]]*[)\]](?!-)|\s\(.*\)|\), |[,.]$")
_ELIDED_WORD = re.compile(r"^([^\W\d_])'")


def find_long_form(
    short_form: str, context: str, language: LanguagePack, *, strict: bool = False
) -> str | None:
    """Return the suffix of `context` that `short_form` abbreviates at the lowest cost, if any.

    `strict` halves the cost limit, for patterns that are seldom definitions.
    """
    letters = _get_letters(short_form)
    limit = _BASE_COST_LIMIT + _COST_LIMIT_PER_LETTER * len(letters)
    if len(letters) == 1:
        limit = _SINGLE_LETTER_COST_LIMIT
    elif strict or short_form.islower() or (short_form.istitle() and short_form.isalpha()):
        limit /= 2
    long_form = _align_letters(letters, short_form, context, limit, language)
    # A trailing qualifier can come first in the long form: "corrected QT (QTc)".
    if not long_form and (match := _QUALIFIED_SHORT_FORM.fullmatch(short_form)):
        letters = _get_letters(match[2] + match[1])
        long_form = _align_letters(letters, short_form, context, limit / 2, language)
    return long_form


def _get_letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _align_letters(
    letters: str, short_form: str, context: str, limit: float, language: LanguagePack
) -> str | None:
    # Every skipped word costs, so the long form lies within the last few words.
    words = context.rsplit(" ", len(letters) + int(limit) + 3)[-(len(letters) + int(limit) + 3) :]
    context = " ".join(words)
    is_last_optional = len(letters) >= _MIN_LETTERS_WITH_MISSING_LAST and short_form[-1].isupper()
    if not _is_subsequence(letters[: len(letters) - is_last_optional], context.lower()):
        return None
    initial_words = words[-len(letters) :]
    if "".join([word[0] if word.isalpha() else " " for word in initial_words]).lower() == letters:
        long_form = " ".join(initial_words)
        if (
            initial_words[0].lower() not in language.abbreviation_function_words
            and language.clause_words.isdisjoint(long_form.lower().split())
            and _is_long_form(long_form, short_form)
        ):
            return long_form  # at no cost

    parts, word_indices, skip_costs = [], [], []
    for word_index, word in enumerate(words):
        word_parts = _PART.findall(word.lower())
        for part in word_parts:
            parts.append(part)
            word_indices.append(word_index)
            skip_costs.append(_get_skip_cost(part, len(word_parts) > 1, language))

    costs: dict[tuple[int, int], float] = {}  # creating a `functools.cache` would take longer

    def align_parts(letter_index: int, part_index: int) -> float:
        """Return the cost of matching `letters[letter_index:]` to `parts[part_index:]`."""
        if (letter_index, part_index) in costs:
            return costs[letter_index, part_index]
        if letter_index == len(letters):
            return sum(skip_costs[part_index:])
        cost = inf
        if letters[letter_index].isdigit():
            cost = _MISSING_DIGIT_COST + align_parts(letter_index + 1, part_index)
        elif is_last_optional and (letter_index + 1, part_index) == (len(letters), len(parts)):
            cost = _MISSING_LAST_LETTER_COST
        if part_index < len(parts) and skip_costs[part_index] < inf:
            cost = min(cost, skip_costs[part_index] + align_parts(letter_index, part_index + 1))
            if (offset := parts[part_index].find(letters[letter_index])) >= 0:
                start_cost = _INNER_START_COST if offset else 0
                cost = min(cost, start_cost + align_rest(letter_index + 1, part_index, offset + 1))
        costs[letter_index, part_index] = cost
        return cost

    def align_rest(letter_index: int, part_index: int, start: int) -> float:
        """As `align_parts`, where `parts[part_index]` is matched up to character `start`."""
        cost = align_parts(letter_index, part_index + 1)
        if letter_index < len(letters):
            offset = parts[part_index].find(letters[letter_index], start)
            if offset >= 0:
                step_cost = _ADJACENT_LETTER_COST if offset == start else _INNER_LETTER_COST
                cost = min(cost, step_cost + align_rest(letter_index + 1, part_index, offset + 1))
        return cost

    best_form = None
    for part_index in reversed(range(len(parts))):
        part, word_index = parts[part_index], word_indices[part_index]
        if skip_costs[part_index] == inf:
            break
        if part[0] != letters[0] or (
            part in language.abbreviation_function_words and word_indices.count(word_index) == 1
        ):
            continue
        if (cost := align_rest(1, part_index, 1)) < limit:
            long_form = _trim_long_form(" ".join(words[word_index:]), language)
            if _is_long_form(long_form, short_form):
                limit, best_form = cost, long_form
    return best_form


def _is_subsequence(letters: str, text: str) -> bool:
    """Return whether `text` has `letters` in order. Digits may be missing."""
    offset = 0
    for letter in letters:
        if not letter.isdigit() and not (offset := text.find(letter, offset) + 1):
            return False
    return True


def _get_skip_cost(part: str, is_in_compound: bool, language: LanguagePack) -> float:
    if part in language.clause_words:
        return inf
    if part in language.abbreviation_function_words:
        return _SKIPPED_FUNCTION_WORD_COST
    return _SKIPPED_PART_COST if is_in_compound else _SKIPPED_WORD_COST


def _trim_long_form(text: str, language: LanguagePack) -> str:
    """Remove quotes, an unclosed bracket and an elided article ("l'")."""
    text = text.strip("'«» ")
    if (match := _ELIDED_WORD.match(text)) and (
        match[1].lower() in language.abbreviation_function_words
    ):
        return text[match.end() :]
    return text[1:] if text.startswith(("(", "[")) and not _is_balanced(text) else text


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


def _is_long_form(long_form: str, short_form: str) -> bool:
    if len(long_form) <= len(short_form) + 2 or not _is_balanced(long_form):
        return False
    if _BROKEN_LONG_FORM.search(long_form):
        return False
    if len(short_form) > 4:
        long_form, short_form = long_form.lower(), short_form.lower()
    return short_form not in long_form or not re.search(
        rf"(?<![^\W_]){re.escape(short_form)}(?![^\W_])", long_form
    )
