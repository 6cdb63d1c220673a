"""Join wrapped lines, using word counts to decide whether to keep each line-final hyphen."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from thes.languages import collect_words
from thes.languages.sentence_openers import SENTENCE_OPENERS
from thes.normalize import normalize_text

_HYPHENS = ("-", "\u2010", "\xad")
_EDGE_PUNCTUATION = "\"'“”‘’„«»()[]{}.,;:!?*_"
_TRAILING_CLITIC = re.compile(r"['’—–/].*|--.*")
_SPLIT_WORD = re.compile(r"- (?<=[^\W\d_]- )([^\W\d_]++)")
_LAST_WORD = re.compile(r"[^\W\d_]*+")  # matched on reversed text
_MAX_WORD_LENGTH = 40
_MAX_PROBES = 20
_PROBE_RADIUS = 20  # paragraphs
_CONJUNCTIONS = collect_words(lambda pack: pack.conjunctions)
_FUNCTION_WORDS = (
    _CONJUNCTIONS | SENTENCE_OPENERS | collect_words(lambda pack: pack.continuation_words)
)
_HYPHENATED_PREFIXES = collect_words(lambda pack: pack.hyphenated_prefixes)
_HYPHENATED_SUFFIXES = collect_words(lambda pack: pack.hyphenated_suffixes)
_UNHYPHENATED_PREFIXES = collect_words(lambda pack: pack.unhyphenated_prefixes)


def ends_with_hyphenated_word(line: str) -> bool:
    """Return whether `line` ends with a letter followed by a hyphen."""
    return line.endswith(_HYPHENS) and line[-2:-1].isalpha()


def join_split_words(paragraphs: list[str], indices: list[int]) -> list[str]:
    """Join words like "govern- ment", at `indices`, if `paragraphs` have some in one piece."""
    splits = [
        (index, match)
        for index in indices
        for match in _SPLIT_WORD.finditer(paragraphs[index])
        if match[1] not in _FUNCTION_WORDS
    ]
    if not splits:
        return paragraphs
    context = paragraphs
    if len(splits) <= _MAX_PROBES:  # a few substring searches cost much less than counting words
        context = []
        for index, match in splits:
            left = _get_preceding_word(match)[1:]
            text = "\n".join(paragraphs[max(index - _PROBE_RADIUS, 0) : index + _PROBE_RADIUS])
            context += filter(
                None, (_find_line(text, left + hyphen + match[1]) for hyphen in ("", "-"))
            )
        if not context:
            return paragraphs
        context = [*dict.fromkeys(context + [paragraphs[index] for index, _ in splits])]
    dehyphenator = Dehyphenator(_SPLIT_WORD.sub(r"-\n\1", "\n".join(context)).split("\n"))
    joined = paragraphs.copy()
    for index in {index for index, _ in splits}:
        joined[index] = _SPLIT_WORD.sub(dehyphenator.join_split_word, paragraphs[index])
    return joined


def _find_line(text: str, substring: str) -> str:
    """Return the first line of `text` that contains `substring`, or an empty string."""
    if (offset := text.find(substring)) < 0:
        return ""
    end = text.find("\n", offset)
    return text[text.rfind("\n", 0, offset) + 1 : end if end >= 0 else None]


def _get_preceding_word(match: re.Match[str]) -> str:
    text = match.string[max(match.start() - _MAX_WORD_LENGTH, 0) : match.start()]
    return _LAST_WORD.findall(text[::-1])[0][::-1]  # type: ignore[no-any-return]


class Dehyphenator:
    """Joins wrapped lines. Word counts over `lines` are computed at the first hyphenated word."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def join_lines(self, lines: Sequence[str]) -> str:
        """Join the stripped, non-empty `lines` of one paragraph."""
        text = "\n".join(lines)
        if "-\n" not in text and (
            text.isascii() or not any(f"{hyphen}\n" in text for hyphen in _HYPHENS)
        ):
            return text.replace("\n", " ")
        fragments = [
            self._format_line_end(line, next_line) if line.endswith(_HYPHENS) else line + " "
            for line, next_line in pairwise(lines)
        ]
        return "".join(fragments) + lines[-1]

    def is_closed_word(self, line: str, next_line: str) -> bool:
        """Return whether the word hyphenated across two lines is usually spelled without it."""
        return self._score_hyphenation(*_get_word_parts(line, next_line)) < 0

    def join_split_word(self, match: re.Match[str]) -> str:
        """Return the replacement for a match of _SPLIT_WORD."""
        left, right = _get_preceding_word(match), match[1]
        score = self._score_hyphenation(left.lower(), right.lower())
        if right in _FUNCTION_WORDS or (score <= 0 and not left[1:].islower()):
            return match[0]
        if score or (self._was_unwrapped and not self._word_counts[right]):
            return self._format_line_end(left + "-", right).removeprefix(left) + right
        return match[0]

    @cached_property
    def _was_unwrapped(self) -> bool:
        """True if enough split words occur in one piece to treat the others as split too."""
        pairs = self._hyphenated_line_pairs
        closed_count = sum(self._score_hyphenation(*_get_word_parts(*pair)) < 0 for pair in pairs)
        return closed_count >= max(2, len(pairs) / 3)

    def _format_line_end(self, line: str, next_line: str) -> str:
        if line[-1] == "\xad":
            return line[:-1]
        if not line[-2:-1].isalnum() or not next_line[0].isalnum():
            return line + " "  # a dash
        left, right = _get_word_parts(line, next_line)
        if score := self._score_hyphenation(left, right):
            return line if score > 0 else line[:-1]
        if right in _CONJUNCTIONS:
            return line + " "  # a suspended hyphen: "pre- and post-war"
        boundary = line[-2] + next_line[:2].rstrip()
        if not boundary[:2].isalpha() or not (boundary.islower() or boundary.isupper()):
            return line  # "anti-French", "3-way", "DNA-binding"
        return line if self._is_compound(left, right) else line[:-1]

    def _score_hyphenation(self, left: str, right: str) -> int:
        """Return the count of the hyphenated spelling minus the count of the closed spelling."""
        word_counts = self._word_counts
        for stem in (right, right + "s", right.removesuffix("s") or right):
            if score := word_counts[f"{left}-{stem}"] - word_counts[left + stem]:
                return score
        return 0

    def _is_compound(self, left: str, right: str) -> bool:
        left, right = left.rpartition("-")[2], right.partition("-")[0]
        if self._word_counts[left + right]:
            return False
        if len(left) == 1 or left in _HYPHENATED_PREFIXES or not self._has_discretionary_hyphens:
            return True
        if min(len(left), len(right)) < 3 or left in _UNHYPHENATED_PREFIXES:
            return False
        are_both_words = self._word_counts[left] > 0 and self._word_counts[right] > 0
        return right in _HYPHENATED_SUFFIXES or (are_both_words and len(left + right) > 7)

    @cached_property
    def _hyphenated_line_pairs(self) -> list[tuple[str, str]]:
        return [
            (line, next_line)
            for line, next_line in pairwise(self._lines)
            if ends_with_hyphenated_word(line) and next_line
        ]

    @cached_property
    def _has_discretionary_hyphens(self) -> bool:
        """False if the lines were wrapped only at hyphens that belong to the word."""
        scores = [
            self._score_hyphenation(*_get_word_parts(*pair)) for pair in self._hyphenated_line_pairs
        ]
        hyphenated_count = sum(score > 0 for score in scores)
        return hyphenated_count < 3 or hyphenated_count < 4 * sum(score < 0 for score in scores)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        """The frequency of each word, excluding the continuations of hyphenated words."""
        token_counts = Counter(" ".join(self._lines).lower().split())
        token_counts.subtract(
            next_line.split(None, 1)[0].lower() for _, next_line in self._hyphenated_line_pairs
        )
        word_counts: Counter[str] = Counter()
        for token, count in token_counts.items():
            word = token if token.isascii() and token.isalpha() else _normalize_word(token)
            word_counts[word] = word_counts.get(word, 0) + count
        return word_counts


def _get_word_parts(line: str, next_line: str) -> tuple[str, str]:
    return _normalize_word(line.rsplit(None, 1)[-1][:-1]), _normalize_word(
        next_line.split(None, 1)[0]
    )


def _normalize_word(token: str) -> str:
    return _TRAILING_CLITIC.sub("", normalize_text(token).lower().strip(_EDGE_PUNCTUATION))
