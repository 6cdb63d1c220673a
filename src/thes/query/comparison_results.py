"""The result classes of the comparison of two indexes."""

from dataclasses import dataclass

from thes.query.results import Context


@dataclass(frozen=True)
class UsageShift:
    """A word of two corpora, with the difference between its contexts in them."""

    word: str
    pos: str
    score: float  # 0 for the same use, and up to 1 if no context is shared
    frequency: int
    other_frequency: int
    contexts: tuple[Context, ...]  # those most typical of this corpus
    other_contexts: tuple[Context, ...]


@dataclass(frozen=True)
class UsageDifference:
    """A neighbour or a context of `word`, with the corpus that it belongs to."""

    word: str
    pos: str
    score: float  # the difference between the corpora; for `both`, the strength in the weaker one
    kind: str  # neighbor or context
    side: str  # this, both or other
    relation: str | None  # None for a neighbour
    item: str  # the neighbour or the collocate
    item_pos: str
    value: float | None  # a context's count, or a neighbour's similarity if the table lists it
    other_value: float | None
