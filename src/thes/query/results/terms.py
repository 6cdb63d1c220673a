"""A row of the term list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    """A word or phrase of the corpus's field. A format-1 index has None in the optional fields."""

    word: str
    pos: str
    strength: float  # logDice; 0 for a single word
    frequency: int
    head: str  # the syntactic head
    abbreviations: tuple[str, ...]
    termhood: float | None = None
    keyness: float | None = None  # the mean log10 ratio of its words' frequencies to the reference
    document_frequency: int | None = None
    headword: bool = True  # whether it has a thesaurus entry
