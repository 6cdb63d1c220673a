"""The rows of a thesaurus entry."""

from dataclasses import dataclass

from thes.query.results.contexts import Context


@dataclass(frozen=True)
class Neighbor:
    """A row of a thesaurus entry."""

    word: str
    pos: str
    neighbor: str
    score: float
    rank: int  # 1-based
    frequency: int  # of the neighbour
    shared: int  # the number of shared contexts
    opposite: bool  # whether the words are likely antonyms
    abbreviation: bool  # whether the corpus defines one as an abbreviation of the other
    contexts: tuple[Context, ...]  # the top shared contexts, if requested
