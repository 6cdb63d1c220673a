"""Conversion of a treebank's or lemmatizer's notation for lemmas to dictionary forms."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from thes.extraction.string_column import BOUNDARY_MARKS, CharacterClass, StringColumn
from thes.id_map import IdMap
from thes.languages import LanguagePack
from thes.parse import Parse, Tag

# Treebanks mark morpheme boundaries inside lemmas: "kirja#kauppa", "raud_tee", "el+megy".
_BOUNDARY_MARK = re.compile(rf"(?<=[^\W_])(?:-?[{BOUNDARY_MARKS}]+-?)(?=[^\W_])")


def normalize_parse(parse: Parse, pack: LanguagePack) -> Parse:
    """Return `parse` with normalized lemmas and tags. Tokens and type ids do not change."""
    lemmas = list(parse.lemmas)
    if normalize_word := pack.normalize_word:
        tag_ids = IdMap[Tag]()
        type_tags = parse.type_tags.tolist()
        for type_id, form in enumerate(parse.forms):
            tag = parse.tags[type_tags[type_id]]
            lemmas[type_id], tag = normalize_word(form, lemmas[type_id], tag)
            type_tags[type_id] = tag_ids[tag]
        parse = replace(parse, type_tags=np.array(type_tags, np.uint32), tags=list(tag_ids))
    if pack.function_word_lemmas:
        is_function_tag = np.array([tag.upos in ("DET", "PRON") for tag in parse.tags], bool)
        for type_id in np.flatnonzero(is_function_tag[parse.type_tags]).tolist():
            form = parse.forms[type_id].lower()
            lemmas[type_id] = pack.function_word_lemmas.get(form, lemmas[type_id])
    has_mark = StringColumn.from_strings(lemmas).has_class(CharacterClass.BOUNDARY_MARK)
    for type_id in np.flatnonzero(has_mark).tolist():
        lemmas[type_id] = _remove_boundary_marks(parse.forms[type_id], lemmas[type_id])
    return replace(parse, lemmas=lemmas)


def _remove_boundary_marks(form: str, lemma: str) -> str:
    """Remove the marks of `lemma`, unless `form` has one too, as in "C#" or "max_size"."""
    if any(mark in form for mark in BOUNDARY_MARKS):
        return lemma
    joined, *parts = _BOUNDARY_MARK.split(lemma)
    for part in parts:
        # The form shows whether the parts are written with a hyphen, a space or nothing.
        separator = form[len(joined) : len(joined) + 1]
        joined += separator + part if separator in ("-", " ") else part
    return joined


def replace_words(
    parse: Parse, tokens: np.ndarray, word_indices: np.ndarray, words: Sequence[tuple[str, str]]
) -> Parse:
    """Give each of `tokens` the (form, lemma) in `words` at its element of `word_indices`."""
    types, type_tags = parse.types.copy(), np.zeros(len(words), np.uint32)
    type_tags[word_indices] = parse.type_tags[types[tokens]]
    types[tokens] = len(parse.forms) + word_indices
    return replace(
        parse,
        forms=parse.forms + [form for form, _ in words],
        lemmas=parse.lemmas + [lemma for _, lemma in words],
        type_tags=np.concatenate([parse.type_tags, type_tags]),
        types=types,
    )
