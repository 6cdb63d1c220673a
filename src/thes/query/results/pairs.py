"""The scores of word pairs, and their evidence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReciprocalPair:
    """Two words that are each other's nearest neighbour. `word` is the more frequent."""

    word: str
    pos: str
    neighbor: str
    score: float
    frequency: int
    neighbor_frequency: int
    opposite: bool


@dataclass(frozen=True)
class Similarity:
    """The score of a word pair in one part of speech."""

    word: str
    pos: str
    neighbor: str
    score: float
    shared: int
    opposite: bool


@dataclass(frozen=True)
class Evidence:
    """A row of a score's decomposition. The `share` values of a pair's rows sum to `score`.

    `kind` is `context` for a shared context, `rest` for the sum of the contexts beyond `top`,
    `adjustment` for a `factor` that the shares already include, `opposite` for evidence of
    antonymy, or `hint` if that evidence is below the threshold. Under `hybrid`, the `contribution`
    values of the `source` rows also sum to `score`. Rows of any kind but `context` have a
    `note`, and None in the context fields.
    """

    word: str
    pos: str
    neighbor: str
    score: float
    kind: str
    share: float
    relation: str | None = None
    other: str | None = None
    other_pos: str | None = None
    count: int | None = None
    neighbor_count: int | None = None
    weight: float | None = None
    neighbor_weight: float | None = None
    factor: float | None = None
    note: str | None = None
    contribution: float | None = None
