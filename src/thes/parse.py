"""The columnar representation of dependency-parsed text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, expand_ranges
from thes.id_map import IdMap

# Bits of Parse.flags.
SPACE_AFTER = 1
SENTENCE_START = 2


class Tag(NamedTuple):
    """A universal part of speech, a treebank-specific tag, and features as `Key=Value|...`."""

    upos: str
    xpos: str
    features: str


class Token(NamedTuple):
    """The row representation of one token of a Parse."""

    form: str
    lemma: str
    tag: Tag
    head: int  # the head's index minus this token's index; 0 for a root
    label: str
    flags: int


@dataclass(frozen=True)
class Parse:
    """Passages of parsed text. A type is a distinct (form, lemma, tag).

    No string contains a tab or a line break. A passage begins with a SENTENCE_START token.
    """

    forms: list[str]  # by type
    lemmas: list[str]  # by type
    type_tags: np.ndarray  # by type: uint32 index into `tags`
    tags: list[Tag]
    label_names: list[str]
    types: np.ndarray  # by token: uint32 type id
    heads: np.ndarray  # by token: int16, as in Token.head
    labels: np.ndarray  # by token: uint16 index into `label_names`
    flags: np.ndarray  # by token: uint8
    passage_starts: np.ndarray  # int64: each passage's first token, then the number of tokens

    @classmethod
    def from_tokens(cls, passages: Iterable[Sequence[Token]]) -> Parse:
        types: IdMap[tuple[str, str, int]] = IdMap()
        tags: IdMap[Tag] = IdMap()
        labels: IdMap[str] = IdMap()
        rows, passage_starts = [], [0]
        for passage in passages:
            for form, lemma, tag, head, label, flags in passage:
                rows.append((types[form, lemma, tags[tag]], head, labels[label], flags))
            passage_starts.append(len(rows))
        columns = np.array(rows, np.int64).reshape(-1, 4).T
        return cls(
            forms=[form for form, _, _ in types],
            lemmas=[lemma for _, lemma, _ in types],
            type_tags=np.array([tag_id for _, _, tag_id in types], np.uint32),
            tags=list(tags),
            label_names=list(labels),
            types=columns[0].astype(np.uint32),
            heads=columns[1].astype(np.int16),
            labels=columns[2].astype(np.uint16),
            flags=columns[3].astype(np.uint8),
            passage_starts=np.array(passage_starts, np.int64),
        )

    def get_token(self, token_index: int) -> Token:
        type_id = self.types[token_index]
        return Token(
            self.forms[type_id],
            self.lemmas[type_id],
            self.tags[self.type_tags[type_id]],
            int(self.heads[token_index]),
            self.label_names[self.labels[token_index]],
            int(self.flags[token_index]),
        )

    def mask_passages(self, passage_indices: Sequence[int]) -> Parse:
        """Return a copy in which each token of the given passages is unattached punctuation."""
        if not passage_indices:
            return self
        indices = np.array(passage_indices)
        lengths = np.diff(self.passage_starts)[indices]
        token_indices = expand_ranges(self.passage_starts[indices], lengths)
        types, heads, labels = self.types.copy(), self.heads.copy(), self.labels.copy()
        types[token_indices], heads[token_indices] = len(self.forms), 0
        label_names = [*dict.fromkeys([*self.label_names, "punct"])]
        labels[token_indices] = label_names.index("punct")
        return replace(
            self,
            forms=[*self.forms, "."],
            lemmas=[*self.lemmas, "."],
            type_tags=np.append(self.type_tags, np.uint32(len(self.tags))),
            tags=[*self.tags, Tag("PUNCT", "", "")],
            label_names=label_names,
            types=types,
            heads=heads,
            labels=labels,
        )

    def select_passages(self, passage_indices: np.ndarray) -> Parse:
        """Return the passages at `passage_indices`, dropping the types that they do not use."""
        lengths = np.diff(self.passage_starts)[passage_indices]
        token_indices = expand_ranges(self.passage_starts[passage_indices], lengths)
        used_type_ids, types = np.unique(self.types[token_indices], return_inverse=True)
        return replace(
            self,
            forms=[self.forms[type_id] for type_id in used_type_ids.tolist()],
            lemmas=[self.lemmas[type_id] for type_id in used_type_ids.tolist()],
            type_tags=self.type_tags[used_type_ids],
            types=types.astype(np.uint32),
            heads=self.heads[token_indices],
            labels=self.labels[token_indices],
            flags=self.flags[token_indices],
            passage_starts=compute_offsets(lengths),
        )
