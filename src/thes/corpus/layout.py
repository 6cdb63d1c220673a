"""Segment lines of text into paragraphs, detecting whether the lines are hard-wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from thes.corpus.dehyphenation import Dehyphenator, ends_with_hyphenated_word
from thes.languages import collect_words

_BULLET = re.compile(r"(?:[-*+–•·▪◦‣●■\uf0b7]|\(?(?:\d{1,3}|[a-z])\)|\d{1,2}\.)\s+(?=\S)")
_INNER_TERMINATOR = re.compile(r"[.!?] ")
_TERMINATORS = tuple(".!?:…。！？")
_CLOSING_PUNCTUATION = "\"'”’“»)]*_ "
_CONTINUATION_WORDS = collect_words(lambda pack: pack.continuation_words)
_MAX_WRAP_WIDTH = 200  # characters
_SAMPLE_LINES = 120  # lines used to detect a layout
_MIN_INDEPENDENT_LINES = 8  # a block of this many lines is classified on its own
_MAX_PARAGRAPH_LINES = 60  # beyond this, the next sentence end also ends the paragraph


def split_paragraphs(
    lines: Sequence[str],
    first_line_number: int = 1,
    is_wrapped: bool = False,
    dehyphenator: Dehyphenator | None = None,
) -> Iterator[tuple[str, int]]:
    """Yield (text, first line number) per paragraph. `is_wrapped` skips hard-wrap detection."""
    lines = [line.strip().lstrip("> ") for line in lines]  # e-mail quotation prefix
    line_numbers: Sequence[int] = range(first_line_number, first_line_number + len(lines))
    if "-" in lines:
        lines, line_numbers = _attach_isolated_hyphens(lines, line_numbers)
    if _is_double_spaced(lines):
        keep_indices = [index for index, line in enumerate(lines) if line or not lines[index - 1]]
        lines = [lines[index] for index in keep_indices]
        line_numbers = [line_numbers[index] for index in keep_indices]
    dehyphenator = dehyphenator or Dehyphenator(lines)
    sample = lines[:_SAMPLE_LINES]
    document_width = _estimate_wrap_width(sample) if is_wrapped or _is_hard_wrapped(sample) else 0
    start = 0
    for end in [*(index for index, line in enumerate(lines) if not line), len(lines)]:
        block = lines[start:end]
        if len(block) == 1:
            yield strip_bullet(block[0]), line_numbers[start]
        elif block:
            starts = _find_paragraph_starts(block, document_width, is_wrapped)
            for first, stop in pairwise([*starts, len(block)]):
                is_one_line = stop == first + 1
                text = block[first] if is_one_line else dehyphenator.join_lines(block[first:stop])
                yield strip_bullet(text), line_numbers[start + first]
        start = end + 1


def _attach_isolated_hyphens(
    lines: list[str], line_numbers: Sequence[int]
) -> tuple[list[str], list[int]]:
    """Merge each line that has only the hyphen of a word with the two lines around it."""
    dehyphenator = Dehyphenator(lines)
    merged_lines: list[str] = []
    merged_numbers: list[int] = []
    for line, line_number in zip(lines, line_numbers, strict=True):
        previous = merged_lines[-2] if merged_lines[-1:] == ["-"] and merged_lines[1:] else ""
        is_inside_word = previous[-1:].isalnum() and line[:1].isalnum()
        # Before a capital, the hyphen may instead be a bullet or a heading's underline.
        if is_inside_word and (not line[0].isupper() or previous.rpartition(" ")[2].islower()):
            hyphen = "" if dehyphenator.is_closed_word(previous + "-", line) else "-"
            merged_lines[-2:] = [previous + hyphen + line]
            merged_numbers.pop()
            continue
        merged_lines.append(line)
        merged_numbers.append(line_number)
    return merged_lines, merged_numbers


def strip_bullet(line: str) -> str:
    match = _BULLET.match(line)
    # A number with a period is not stripped: it may be an ordinal, as in "3. Mai".
    return line[match.end() :] if match and "." not in match[0] else line


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSING_PUNCTUATION).endswith(_TERMINATORS)


def _estimate_wrap_width(lines: Sequence[str]) -> int:
    lengths = sorted(filter(None, map(len, lines)))
    return lengths[len(lengths) * 4 // 5] if lengths else 0


def _is_line_full(line: str, next_line: str, width: int) -> bool:
    """Return whether the first word of `next_line` would fill `line` to 85% of `width`."""
    return len(line) + len(next_line.partition(" ")[0]) >= 0.85 * width


def _is_double_spaced(lines: Sequence[str]) -> bool:
    sample = lines[:_SAMPLE_LINES]
    if len(sample) < 5 or any(line and next_line for line, next_line in pairwise(sample)):
        return False
    return _is_hard_wrapped([line for line in sample if line])


def _continues_sentence(line: str, next_line: str) -> bool:
    return next_line[0].islower() or _requires_continuation(line)


def _requires_continuation(line: str) -> bool:
    return (
        line[-1] == ","
        or ends_with_hyphenated_word(line)
        or line.rpartition(" ")[2] in _CONTINUATION_WORDS
    )


def _is_hard_wrapped(lines: Sequence[str]) -> bool:
    """Return whether sentences continue across line breaks.

    In wrapped prose, a line starts in lowercase only after an unterminated line. In text with one
    record per line, case is independent of the previous line. For caseless text, uniform line
    length is the criterion.
    """
    width = _estimate_wrap_width(lines)
    if width > _MAX_WRAP_WIDTH:
        return False
    break_count = unterminated_count = continuation_count = full_line_count = 0
    sentence_start_count = lowercase_start_count = 0
    for line, next_line in pairwise(["", *lines]):
        if not next_line or _BULLET.match(next_line):
            continue
        break_count += bool(line)
        if line and not ends_sentence(line):
            unterminated_count += 1
            continuation_count += _continues_sentence(line, next_line)
            full_line_count += _is_line_full(line, next_line, width)
        else:
            sentence_start_count += 1
            lowercase_start_count += next_line[0].islower()
    if not unterminated_count or 3 * unterminated_count < break_count:
        return False
    text = " ".join(lines)
    terminated_count = sum(map(ends_sentence, lines))
    terminator_count = len(_INNER_TERMINATOR.findall(text + " "))
    is_cased = lowercase_start_count <= 0.15 * sentence_start_count
    has_sentences = 25 * max(terminator_count, terminated_count) >= len(lines)
    if is_cased and has_sentences and continuation_count >= 0.3 * unterminated_count:
        return True
    if width < 30 or full_line_count < 0.85 * unterminated_count:
        return False
    if is_cased and continuation_count >= 0.15 * unterminated_count:
        return True
    is_caseless = not is_cased or text == text.upper()
    return (
        is_caseless
        and terminated_count > 0
        and 2 * unterminated_count > break_count
        and 12 * terminator_count >= len(lines)
    )


def _find_paragraph_starts(
    block: Sequence[str], document_width: int, is_wrapped: bool
) -> Sequence[int]:
    """Return the indices of the lines that start a paragraph, heading, record or list item."""
    width = document_width
    if not width or len(block) >= _MIN_INDEPENDENT_LINES:
        width = _estimate_wrap_width(block)
    min_line_length = min(25, width // 2)
    candidate_starts = [
        index
        for index, (line, next_line) in enumerate(pairwise(block), 1)
        if not next_line[0].islower()
        or len(line) < min_line_length
        or line[-1] == "."
        or next_line[1:2] == ")"
    ]
    follows_document_layout = document_width and (
        len(block) < _MIN_INDEPENDENT_LINES
        or (block[0][0].isupper() and 2 * len(candidate_starts) < len(block))
    )
    if not (is_wrapped or follows_document_layout or _is_hard_wrapped(block[:_SAMPLE_LINES])):
        return range(len(block))
    starts = [0]
    for index in candidate_starts:
        line, next_line = block[index - 1], block[index]
        is_full = _is_line_full(line, next_line, width)
        if _BULLET.match(next_line):
            is_continuation = (
                is_full and not ends_sentence(line) and not _BULLET.match(block[starts[-1]])
            )
        elif is_full:
            is_continuation = index - starts[-1] < _MAX_PARAGRAPH_LINES or not ends_sentence(line)
        else:
            is_continuation = _requires_continuation(line)
        if not is_continuation:
            starts.append(index)
    return starts
