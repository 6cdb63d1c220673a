"""The results of the queries for definitions and for broader and narrower terms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TermDefinition:
    """A corpus sentence that defines the term `word`."""

    word: str
    sentence: str
    source: str
    start: int  # sentence[start:end] is the term
    end: int
    pattern: str
    score: float  # orders the definitions of one term


@dataclass(frozen=True)
class HierarchyLink:
    """A term, `neighbor`, that is broader or narrower than the term `word`."""

    word: str
    pos: str
    neighbor: str
    score: float  # from 0 to 1
    evidence: tuple[str, ...]  # any of "head", "pattern" and "inclusion"
    pattern_count: int
    sentence: str  # with a match of the most reliable pattern; empty if `pattern_count` is 0
    source: str
