"""The uses of a word."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Triple:
    """A dependency triple and its corpus count."""

    word: str
    pos: str
    relation: str
    other: str
    other_pos: str
    count: int


@dataclass(frozen=True)
class Partner:
    """A collocate in a word sketch."""

    word: str
    pos: str
    relation: str
    other: str
    other_pos: str
    count: int
    score: float  # the context's weight under the measure; 0 if the measure excludes it
    log_dice: float  # 14 + log2 of the Dice coefficient
    relation_count: int  # the count of `word` in this relation, over all collocates


@dataclass(frozen=True)
class Difference:
    """A context of two words. `side` is the one it is typical of: `word`, `neighbor` or `both`."""

    word: str
    pos: str
    neighbor: str
    relation: str
    side: str
    other: str
    other_pos: str
    count: int
    neighbor_count: int
    score: float
    neighbor_score: float
    log_dice: float | None  # None where the count is 0
    neighbor_log_dice: float | None


@dataclass(frozen=True)
class Example:
    """A corpus sentence that contains `word`."""

    word: str
    pos: str
    sentence: str
    spans: tuple[tuple[int, int], ...]  # sentence[start:stop] is the word or its collocate
    source: str  # the file, with the member for an archive
    unit: str  # the unit of `place`: line, page, paragraph or row
    place: int  # the position in `source` at which the sentence's passage starts
    document_id: str  # the id that the corpus gives, else derived from `source`
    title: str  # of the document; empty if it has none
