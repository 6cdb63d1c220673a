"""Serialize pre-parsed sentences as passage text, and deserialize them to a Parse.

Tokens are separated by spaces, so word counting is the same as for plain text.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from thes.corpus.limits import MAX_SENTENCE_TOKENS
from thes.normalize import normalize_text
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag, Token

_FIELD_SEPARATOR = "\x01"
_ESCAPED_SPACE = "\x02"


@lru_cache(maxsize=50_000)
def _encode_field(text: str) -> str:
    return normalize_text(text).replace(" ", _ESCAPED_SPACE)


class InvalidSentence(NamedTuple):
    """The Skip reason and detail for a sentence that cannot be used."""

    reason: str
    detail: str


def serialize_sentence(tokens: Sequence[Token]) -> str | InvalidSentence:
    """Return `tokens` as passage text, omitting whitespace tokens, or an InvalidSentence."""
    if len(tokens) > MAX_SENTENCE_TOKENS:
        return InvalidSentence("sentence too long", f"over {MAX_SENTENCE_TOKENS:,} tokens")
    if not any(token.label for token in tokens):
        return InvalidSentence("no dependency parse", "run a parser on it, or give the plain text")
    if not any(token.tag.upos for token in tokens):
        return InvalidSentence("no part-of-speech tags", "add UPOS tags, or give the plain text")
    heads = [index + token.head for index, token in enumerate(tokens)]
    if tree_error := _find_tree_error(heads):
        return InvalidSentence("broken sentence", tree_error)
    keep_indices = [index for index, token in enumerate(tokens) if _encode_field(token.form)]
    new_indices = {old_index: new_index for new_index, old_index in enumerate(keep_indices)}
    rows = []
    for old_index, new_index in new_indices.items():
        form, lemma, (upos, xpos, features), _, label, flags = tokens[old_index]
        head = heads[old_index]
        while head not in new_indices and heads[head] != head:
            head = heads[head]
        has_space_after = flags & SPACE_AFTER or old_index + 1 not in new_indices
        lemma = lemma if _encode_field(lemma) else form
        fields = map(_encode_field, (form, lemma, upos, xpos, features, label))
        head_offset = new_indices.get(head, new_index) - new_index
        space_flag = "1" if has_space_after else ""
        rows.append(_FIELD_SEPARATOR.join((*fields, str(head_offset), space_flag)))
    return " ".join(rows)


def deserialize_parse(passage_texts: list[str]) -> Parse:
    """Return the Parse of passages produced by `serialize_sentence`."""
    return Parse.from_tokens(map(_deserialize_sentence, passage_texts))


def _deserialize_sentence(text: str) -> list[Token]:
    tokens: list[Token] = []
    for row in text.split(" "):
        fields = row.replace(_ESCAPED_SPACE, " ").split(_FIELD_SEPARATOR)
        form, lemma, upos, xpos, features, label, head, space_flag = fields
        flags = (SPACE_AFTER if space_flag else 0) | (0 if tokens else SENTENCE_START)
        tokens.append(Token(form, lemma, Tag(upos, xpos, features), int(head), label, flags))
    return tokens


def _find_tree_error(heads: list[int]) -> str | None:
    if min(heads) < 0 or max(heads) >= len(heads):
        return "a head is outside the sentence"
    visited_from = [-1] * len(heads)
    for start in range(len(heads)):
        index = start
        while visited_from[index] < 0 and heads[index] != index:
            visited_from[index] = start
            index = heads[index]
        if visited_from[index] == start:
            return "the heads form a cycle"
    return None
