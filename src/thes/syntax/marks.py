"""Marks that are outside a sentence's syntax: citations, trademark signs and emoji.

The parser sees the text without them. They are then restored as punctuation tokens, so the
stored parse still spells the whole text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets
from thes.id_map import IdMap
from thes.parse import SPACE_AFTER, Parse, Tag

_MARK_TAG, _MARK_LABEL = Tag("PUNCT", "", ""), "punct"
_MARK_TOKEN = re.compile(r"(\w+|\S)( ?)")

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_NAME = r"(?:(?:van|von|der?|den|del|di|da|le|la) ){0,2}[^\W\d_a-z][\w'.-]{0,40}+"
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_AUTHOR_YEAR = (
    r"(?:(?:see|also|e\.g\.|cf\.|reviewed|in|by|but|for|example|review),? ){0,4}"
    rf"(?!(?:{_MONTH}) \d){_NAME}(?:(?:,? (?:and|&|und|et|y)|,)? {_NAME}){{0,5}}(?: et al\.?)?"
    rf",? {_YEAR}(?:[,;] ?(?:{_YEAR}|[a-z](?![\w.])))*+"
    r"(?:(?:, pp?\.|[,:]) ?\d+(?:[-–]\d+)?)?"
)
_AUTHOR_YEAR_LIST = rf"{_AUTHOR_YEAR}(?:[;,] {_AUTHOR_YEAR}){{0,30}}+"
_NOTE_LABEL = (
    r"\^?\d{1,3}(?:[-–,;] ?\d{1,3}){0,30}|[a-z]|(?:note|nb|n) \d+"
    r"|[a-z ]{3,30}(?:needed|\?)|sic|edit|update|dead link|failed verification"
)
# Each pattern starts with a literal or a character class, which `re` scans for quickly.
_ASCII_PATTERNS = (
    re.compile(rf"\((?:{_AUTHOR_YEAR_LIST}|(?<=\w\w\()(?:R|TM|tm))\)"),
    # A bracket inside a word ("benzo[a]pyrene") or after a preposition ("in [3]") is no mark.
    re.compile(
        r"\[(?<!\b(?:[Ii]n|by|of|to) \[)"
        rf"(?:{_NOTE_LABEL}|{_AUTHOR_YEAR_LIST})\](?![a-z])(?:[-–,](?=\[\d))?"
    ),
    re.compile(rf"et al(?<= et al)\.?(?:,? \({_YEAR}\)|(?<=\.)(?= [a-z]))"),
)
_SUPERSCRIPTS = "⁰¹²³⁴-⁹"
_SYMBOLS = "®™℠†‡\u2600-\u266c\u2670-\u27bf\u2b50\U0001f1e6-\U0001faff"
# Exponents and charges ("m²", "10⁵", "Ca²⁺", "¹⁴C") follow no word or punctuation.
_UNICODE_PATTERN = re.compile(
    rf"[{_SUPERSCRIPTS}{_SYMBOLS}](?:(?<=[{_SYMBOLS}])[{_SYMBOLS}]*"
    rf"|(?:(?<=[^\W\d{_SUPERSCRIPTS}₀-₉]{{3}}.)|(?<=[.,;:!?)\"”].)|(?<=[A-Za-z]\d.)"
    rf"|(?<=[A-Za-z]\d\d.))(?:[⁻˒,–-]?[{_SUPERSCRIPTS}])*+(?![\w⁺⁻]))"
)


class _Mark(NamedTuple):
    text: str  # with the spaces that precede and follow it
    passage_index: int
    offset: int  # the number of visible characters before it in the passage, without spaces


def parse_without_marks(parse_texts: Callable[[list[str]], Parse], texts: list[str]) -> Parse:
    """Return the parse of `texts`, in which `parse_texts` has not seen the marks."""
    marks: list[_Mark] = []
    parse = parse_texts([_remove_marks(text, index, marks) for index, text in enumerate(texts)])
    return _insert_marks(parse, marks) if marks else parse


def _find_mark_spans(text: str) -> list[list[int]]:
    """Return the sorted [start, stop] of each run of marks that follows other text."""
    patterns = _ASCII_PATTERNS if text.isascii() else (*_ASCII_PATTERNS, _UNICODE_PATTERN)
    spans: list[list[int]] = []
    matches = [match.span() for pattern in patterns for match in pattern.finditer(text)]
    for start, stop in sorted(matches):
        start -= text[start - 1 : start] == " "
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], stop)
        elif start > 0:
            spans.append([start, stop])
    return spans


def _remove_marks(text: str, passage_index: int, marks: list[_Mark]) -> str:
    """Return `text` without its marks, and append them to `marks`."""
    parts, position, offset = [], 0, 0
    for start, stop in _find_mark_spans(text):
        parts.append(part := text[position:start])
        offset += len(part) - part.count(" ")
        position = stop + text.startswith(" ", stop)
        marks.append(_Mark(text[start:position], passage_index, offset))
    # A space replaces each mark, which guarantees a token boundary there.
    return " ".join(filter(None, [*parts, text[position:]])) if parts else text


def _insert_marks(parse: Parse, marks: list[_Mark]) -> Parse:
    """Add the tokens of `marks` to `parse`, as dependents of the token before each mark."""
    form_lengths = np.array([len(form) - form.count(" ") for form in parse.forms])
    token_offsets = compute_offsets(form_lengths[parse.types])
    texts, passage_indices, offsets = zip(*marks, strict=True)
    passage_offsets = token_offsets[parse.passage_starts[list(passage_indices)]]
    anchors = np.searchsorted(token_offsets, passage_offsets + offsets) - 1
    flags = parse.flags.copy()
    flags[anchors] &= ~np.uint8(SPACE_AFTER)
    flags[anchors] |= np.array([SPACE_AFTER * (text[0] == " ") for text in texts], np.uint8)

    mark_tokens = list(map(_MARK_TOKEN.findall, texts))
    forms, spaces = zip(*(token for tokens in mark_tokens for token in tokens), strict=True)
    form_ids: IdMap[str] = IdMap()
    type_ids = form_ids.get_ids(forms) + len(parse.forms)
    anchors = np.repeat(anchors, list(map(len, mark_tokens)))
    indices = np.arange(len(flags) + 1)
    new_indices = indices + compute_offsets(np.bincount(anchors, minlength=len(flags)))
    heads = new_indices[indices[:-1] + parse.heads] - new_indices[:-1]
    mark_heads = new_indices[anchors] - (anchors + 1 + np.arange(len(anchors)))
    label_names = list(dict.fromkeys([*parse.label_names, _MARK_LABEL]))
    return Parse(
        forms=[*parse.forms, *form_ids],
        lemmas=[*parse.lemmas, *form_ids],
        type_tags=np.append(parse.type_tags, np.full(len(form_ids), len(parse.tags), np.uint32)),
        tags=[*parse.tags, _MARK_TAG],
        label_names=label_names,
        types=np.insert(parse.types, anchors + 1, type_ids),
        heads=np.insert(heads, anchors + 1, mark_heads).astype(np.int16),
        labels=np.insert(parse.labels, anchors + 1, label_names.index(_MARK_LABEL)),
        flags=np.insert(flags, anchors + 1, [SPACE_AFTER * len(space) for space in spaces]),
        passage_starts=new_indices[parse.passage_starts],
    )
