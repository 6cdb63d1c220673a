"""Extraction of the abbreviations that a text defines."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, expand_ranges, renumber_ids
from thes.extraction.string_column import CharacterClass
from thes.extraction.tags import NO_WORD
from thes.extraction.tree import DependencyTree
from thes.languages import LanguagePack
from thes.parse import SENTENCE_START, SPACE_AFTER
from thes.store.abbreviations import get_long_form_key, get_short_form_key
from thes.store.strings import ERROR_HANDLER
from thes.terminology.long_forms import find_long_form

_MAX_SHORT_FORM_LENGTH = 15
_MAX_SHORT_FORM_WORDS = 3
_MAX_SHORT_FORM_TOKENS = 4
_MAX_CLIPPED_FORM_LENGTH = 4  # of a short form with at most an initial capital: "Dex", "bpm"
_MAX_CONTEXT_LENGTH = 200  # in characters

_BRACKET = re.compile(r"[(\[]((?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])++)[)\]]")
_APPOSITION = re.compile(r", (\w+) ([^\s,;()]+?)(?=[,;]|\.?$)")
_REMARK = re.compile(r"[;,:] ")
_CLAUSE_BOUNDARY = re.compile(r"[;:!?=]\s|\.(?<=\w\w\.)\s|--|[—“”\"]")
_NON_SHORT_FORM = re.compile(r"[ivx]+|I[IVX]|III|VI+|\d+[a-zA-Z]?|.*[=<>%].*")
_LABEL = re.compile(r"\d+[A-Z]\d?")  # of a figure's panel


class Definition(NamedTuple):
    short_form: str
    long_form: str


def extract_definitions(
    tree: DependencyTree, language: LanguagePack
) -> tuple[list[Definition], np.ndarray]:
    """Return the definitions, and token indices of shape (count, 3) for those made of whole words.

    The columns are the first and last words of the long form, and the short form, an acronym.
    """
    definitions, spans = [], []
    for start, text, offsets in _spell_sentences(tree, _select_sentences(tree, language)):
        for definition in find_definitions(text, language):
            definitions.append(definition)
            if _is_acronym(definition.short_form):
                spans += _locate_definition(
                    definition, text, (offsets - offsets[0]).tolist(), start
                )
    # A multi-token word is represented by one of its tokens.
    words = np.flatnonzero(tree.pos != NO_WORD)
    long_first, long_last, short_first, short_last = np.array(spans, np.int64).reshape(-1, 4).T
    start_indices = np.searchsorted(words, [long_first, short_first])
    stop_indices = np.searchsorted(words, [long_last, short_last], "right")
    is_valid = (start_indices[0] < stop_indices[0]) & (start_indices[1] + 1 == stop_indices[1])
    indices = np.column_stack([start_indices[0], stop_indices[0] - 1, start_indices[1]])
    return definitions, words[indices[is_valid]]


def _locate_definition(
    definition: Definition, text: str, offsets: list[int], start: int
) -> list[int]:
    """Return the first and last tokens of the long form and the short form, or an empty list."""
    tokens = []
    for form in reversed(definition):
        offset = text.find(form)
        while offset >= 0 and offset not in offsets:
            offset = text.find(form, offset + 1)
        if offset < 0:
            return []
        tokens += [offsets.index(offset), bisect_left(offsets, offset + len(form)) - 1]
    return [start + token for token in tokens]


def _spell_sentences(
    tree: DependencyTree, token_ranges: np.ndarray
) -> Iterator[tuple[int, str, np.ndarray]]:
    """Yield each range's first token, its text, and the character offsets of its tokens and end.

    The offsets are from an arbitrary origin.
    """
    starts, stops = token_ranges.T
    tokens = expand_ranges(starts, stops - starts)
    type_ids, has_space = tree.type_id.take(tokens), tree.parse.flags.take(tokens) & SPACE_AFTER
    data = tree.forms.take_encoded(type_ids)
    data[np.cumsum(tree.forms.sizes.take(type_ids)) - 1] = has_space * ord(" ")
    text = data.tobytes().replace(b"\0", b"").decode(errors=ERROR_HANDLER)
    offsets = compute_offsets(tree.forms.lengths.take(type_ids) + has_space)
    index_ranges = pairwise(compute_offsets(stops - starts).tolist())
    for start, (first, last) in zip(starts.tolist(), index_ranges, strict=True):
        yield start, text[offsets[first] : offsets[last]].rstrip(), offsets[first : last + 1]


def _select_sentences(tree: DependencyTree, language: LanguagePack) -> np.ndarray:
    """Return the (start, stop) token range of each sentence that can contain a definition."""
    parse, disjunctions = tree.parse, language.disjunction_words
    is_trigger = tree.forms.has_class(CharacterClass.OPEN_BRACKET)
    is_trigger |= tree.forms.find_strings(tuple(disjunctions)) >= 0
    triggers = np.flatnonzero(is_trigger.take(parse.types))
    offsets = np.arange(-1, _MAX_SHORT_FORM_TOKENS + 2)
    # One row per offset from the trigger. Only the forms in these windows are classified.
    windows = parse.types.take(triggers + offsets[:, None], mode="clip")
    type_ids, form_indices = renumber_ids(windows)
    properties = [_classify_form(form, disjunctions) for form in tree.forms.get_strings(type_ids)]
    is_acronym, is_clipped, is_capitalized, is_closing, is_comma, is_disjunction = (
        np.frombuffer(b"".join(properties), bool).reshape(-1, 6).T[:, form_indices]
    )
    is_inside = ~np.logical_or.accumulate(is_closing[2:], axis=0)
    is_bracket = is_acronym[0] | is_acronym[1] | (is_clipped[2] & is_closing[3])
    is_bracket |= (is_acronym[2:] & is_inside).any(axis=0)
    is_bracket |= is_capitalized[2] & is_clipped[2] & ~is_inside[-1]
    is_selected = np.where(is_disjunction[1], is_comma[0] & is_acronym[2], is_bracket)

    # A sentence that starts with a bracket is a segmentation error, unless it starts a passage.
    starts = np.flatnonzero(parse.flags & SENTENCE_START > 0)
    starts = starts[~is_trigger[parse.types[starts]]]
    boundaries = np.sort(np.concatenate([starts, parse.passage_starts]))
    stop_indices = np.unique(boundaries.searchsorted(triggers[is_selected], "right"))
    return np.column_stack([boundaries[stop_indices - 1], boundaries[stop_indices]])


@lru_cache(1 << 16)
def _classify_form(form: str, disjunctions: frozenset[str]) -> bytes:
    """Return six booleans as bytes, which NumPy converts faster than tuples."""
    if form.islower():
        is_clipped = len(form) <= _MAX_CLIPPED_FORM_LENGTH and form.isalpha()
        return bytes([False, is_clipped, False, False, False, form in disjunctions])
    is_capitalized = form[:1].isupper()
    is_acronym = form[1:] != form[1:].lower() and not _LABEL.match(form)
    is_acronym = is_acronym or (is_capitalized and form[-1].isdigit())
    is_clipped = is_capitalized and len(form) <= _MAX_CLIPPED_FORM_LENGTH
    return bytes([is_acronym, is_clipped, is_capitalized, form[:1] in ")];,:", form == ",", False])


def find_definitions(sentence: str, language: LanguagePack) -> Iterator[Definition]:
    """Match `long (SHORT)`, `long [SHORT; remark]`, `SHORT (long)` and `long, or SHORT,`."""
    for match in _BRACKET.finditer(sentence):
        content = _REMARK.split(match[1], maxsplit=1)[0].strip(" \"'“”«»")
        if not content or not (context := _get_context(sentence, match.start())).strip():
            continue
        # An attached bracket is mostly notation: "poly(A)", "protein(s)".
        is_attached = not context[-1].isspace()
        if (_is_acronym(content) if is_attached else _is_short_form(content)) and (
            long_form := find_long_form(content, context.rstrip(), language)
        ):
            yield Definition(content, long_form)
            continue
        previous_word = context.rsplit(maxsplit=1)[-1]
        if (
            not is_attached
            and _is_acronym(previous_word)
            and find_long_form(previous_word, content, language, strict=True) == content
        ):
            yield Definition(previous_word, content)
        yield from find_definitions(match[1], language)
    for match in _APPOSITION.finditer(sentence):
        if match[1] in language.disjunction_words and _is_acronym(match[2]):
            context = _get_context(sentence, match.start())
            if long_form := find_long_form(match[2], context, language, strict=True):
                yield Definition(match[2], long_form)


def _get_context(sentence: str, stop: int) -> str:
    return _CLAUSE_BOUNDARY.split(sentence[max(0, stop - _MAX_CONTEXT_LENGTH) : stop])[-1]


@lru_cache(1 << 12)
def _is_acronym(text: str) -> bool:
    return not text.islower() and _is_short_form(text) and sum(map(str.isupper, text)) >= 2


@lru_cache(1 << 12)
def _is_short_form(text: str) -> bool:
    if len(text) > _MAX_SHORT_FORM_LENGTH or text.count(" ") >= _MAX_SHORT_FORM_WORDS:
        return False
    if not text[0].isalnum() or _NON_SHORT_FORM.fullmatch(text):
        return False
    if text == text.lower():
        return text.isalpha() and 2 <= len(text) <= _MAX_CLIPPED_FORM_LENGTH
    return True


def merge_variants(counts: Mapping[Definition, int]) -> list[tuple[Definition, int]]:
    """Return the commonest variant and the total count of each definition, highest count first."""
    groups: dict[tuple[str, str], Counter[Definition]] = defaultdict(Counter)
    # Among equally common variants, prefer the singular and then the lower case.
    for definition in sorted(counts, key=lambda pair: (len(pair[0]), pair[1].swapcase(), pair[0])):
        key = get_short_form_key(definition.short_form), get_long_form_key(definition.long_form)
        groups[key][definition] = counts[definition]
    totals = [(group.most_common(1)[0][0], group.total()) for group in groups.values()]
    return sorted(totals, key=lambda total: (-total[1], total[0]))
