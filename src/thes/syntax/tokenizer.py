"""spaCy's tokenization algorithm, using its patterns and special cases but returning strings.

spaCy's tokenizer adds every new string to its vocabulary, which is slow and never frees memory.
"""

import re
from collections.abc import Iterable
from itertools import pairwise, product
from typing import Any

lazy from spacy.attrs import NORM, ORTH, intify_attrs
lazy from spacy.tokenizer import Tokenizer as SpacyTokenizer

from thes.syntax.affixes import LETTERS, add_letter_guard, find_skipped_letters, is_anchored
from thes.syntax.weights import require_support

# A token's form, or its form and the norm that a special case gives it.
Lexeme = str | tuple[str, str]
SPACE = " "  # marks a space between two lexemes


def get_form(lexeme: Lexeme) -> str:
    return lexeme if isinstance(lexeme, str) else lexeme[0]


def _compile_inner_spaces(texts: Iterable[str]) -> re.Pattern[str] | None:
    """Return a pattern for the spaces inside `texts`, or None if there are none."""
    # Branching on the character before the space rejects most spaces at once.
    branches: dict[str, dict[str, list[str]]] = {}
    for text in texts:
        for left, right in pairwise(text.split()):
            tails = branches.setdefault(left[-1], {}).setdefault(right[0], [])
            tails.append(f"{re.escape(right[1:])}(?<={re.escape(f'{left} {right}')})")
    contexts = "|".join(
        f"{re.escape(last)} (?=(?:"
        + "|".join(f"{re.escape(first)}(?:{'|'.join(tails)})" for first, tails in by_first.items())
        + "))"
        for last, by_first in branches.items()
    )
    return re.compile(f" (?<={contexts})") if contexts else None


class Tokenizer:
    def __init__(self, tokenizer: Any) -> None:
        require_support(type(tokenizer) is SpacyTokenizer, "it has a custom tokenizer")
        affix_methods = tokenizer.suffix_search, tokenizer.infix_finditer
        self._search_prefix = tokenizer.prefix_search
        require_support(
            self._search_prefix and all(affix_methods), "its tokenizer has no affix rules"
        )
        self._search_suffix, self._find_infixes = map(add_letter_guard, affix_methods)
        self._match_token, self._match_url = tokenizer.token_match, tokenizer.url_match
        # No text that starts with one of these letters has a prefix.
        self._unprefixed_letters = find_skipped_letters(
            self._search_prefix if is_anchored(self._search_prefix) else None
        )
        self._affixes_skip_letters = all(
            find_skipped_letters(method) == LETTERS for method in affix_methods
        )
        self._special_cases: dict[str, list[Lexeme]] = {}
        variants: dict[str, set[Lexeme]] = {}
        for text, tokens in tokenizer.rules.items():
            if not text.isspace():
                self._special_cases[text] = lexemes = list(map(self._make_lexeme, tokens))
                for lexeme in lexemes:
                    variants.setdefault(get_form(lexeme), set()).add(lexeme)
        # Special cases that the affix rules split, keyed by their first two lexemes.
        self._split_cases: dict[tuple[Lexeme, ...], set[tuple[Lexeme, ...]]] = {}
        for text in self._special_cases:
            forms = [
                get_form(lexeme)
                for chunk in text.split()
                for lexeme in self._split_affixes(chunk, {})
            ]
            if len(forms) > 1:
                for pair in product(*({form, *variants.get(form, ())} for form in forms[:2])):
                    self._split_cases.setdefault(pair, set()).add(tuple(forms))
        self._split_case_pairs = frozenset(self._split_cases)
        self._multiword_pattern = _compile_inner_spaces(self._special_cases)

    @staticmethod
    def _make_lexeme(token: dict[Any, Any]) -> Lexeme:
        attributes = intify_attrs(token, _do_deprecated=True)
        form: str = attributes[ORTH]
        return (form, attributes[NORM]) if attributes.get(NORM) else form

    def protect_special_cases(self, text: str) -> str:
        """Replace spaces inside special cases with tabs, so that each stays within one chunk."""
        if self._multiword_pattern is None:
            return text
        return self._multiword_pattern.sub("\t", text)

    def tokenize(self, chunk: str) -> list[Lexeme]:
        """Return the lexemes of the space-delimited `chunk`."""
        if self._is_plain_word(chunk):
            return [chunk]
        parts = chunk.split()
        if len(parts) == 1:
            lexemes = self._split_affixes(parts[0], self._special_cases)
            if len(lexemes) == 1 or self._split_case_pairs.isdisjoint(pairwise(lexemes)):
                return lexemes
        else:
            lexemes = [
                lexeme
                for part in parts
                for lexeme in (*self._split_affixes(part, self._special_cases), SPACE)
            ]
        return self._merge_special_cases(lexemes)

    def _is_plain_word(self, text: str) -> bool:
        """Return whether `text` is a run of ASCII letters that is evidently one token."""
        return (
            text.isalpha()
            and text.isascii()
            and self._affixes_skip_letters
            and text not in self._special_cases
            and (text[0] in self._unprefixed_letters or not self._search_prefix(text))
        )

    def _split_affixes(self, text: str, special_cases: dict[str, list[Lexeme]]) -> list[Lexeme]:
        """Strip prefixes and suffixes from `text`, then split the remainder at infixes."""
        prefixes: list[Lexeme] = []
        suffixes: list[Lexeme] = []
        while text not in special_cases:
            if not text:
                return prefixes + suffixes
            if self._is_plain_word(text) or (self._match_token and self._match_token(text)):
                return [*prefixes, text, *suffixes]
            remainder = text
            match = text[0] not in self._unprefixed_letters and self._search_prefix(text)
            if match and (prefix := match[0]):
                remainder = text[len(prefix) :]
                if remainder in special_cases:
                    return [*prefixes, prefix, *special_cases[remainder], *suffixes]
            match = self._search_suffix(remainder)
            suffix_length = len(match[0]) if match else 0
            if suffix_length:
                suffixes.insert(0, text[-suffix_length:])
                if text[:-suffix_length] in special_cases:
                    return prefixes + special_cases[text[:-suffix_length]] + suffixes
            if remainder is not text:
                prefixes.append(prefix)
            elif not suffix_length:
                return [*prefixes, *self._split_infixes(text), *suffixes]
            text = remainder[: len(remainder) - suffix_length]
        return prefixes + special_cases[text] + suffixes

    def _split_infixes(self, text: str) -> list[Lexeme]:
        matches = self._find_infixes(text)
        boundaries = [boundary for match in matches if match.start() for boundary in match.span()]
        if not boundaries or (self._match_url and self._match_url(text)):
            return [text]
        return [
            text[start:stop]
            for start, stop in pairwise([0, *boundaries, len(text)])
            if start < stop
        ]

    def _merge_special_cases(self, lexemes: list[Lexeme]) -> list[Lexeme]:
        """Merge the special cases that affix rules split, preferring the longest, then leftmost."""
        indices = [index for index, lexeme in enumerate(lexemes) if lexeme != SPACE]
        forms = tuple(get_form(lexemes[index]) for index in indices)
        matches = [
            range(start, start + len(pattern))
            for start, pair in enumerate(pairwise(forms))
            for pattern in self._split_cases.get(pair, ())
            if forms[start : start + len(pattern)] == pattern
        ]
        covered_indices: set[int] = set()
        spans = []
        for match in sorted(matches, key=lambda match: (-len(match), match[0])):
            if match[0] not in covered_indices and match[-1] not in covered_indices:
                spans.append((indices[match[0]], indices[match[-1]] + 1))
            covered_indices.update(match)
        for start, stop in sorted(spans, reverse=True):
            if special_case := self._special_cases.get("".join(map(get_form, lexemes[start:stop]))):
                lexemes[start:stop] = special_case
        return lexemes
