"""The structure of a word's neighbours."""

from dataclasses import dataclass

from thes.query.results.contexts import Context


@dataclass(frozen=True)
class Branch:
    """A non-root node of the similarity tree of `word`. Nodes are listed in depth-first order."""

    word: str
    pos: str
    neighbor: str
    parent: str
    depth: int  # 1 for the root's children
    parent_score: float
    score: float  # the similarity to the root
    opposite: bool


@dataclass(frozen=True)
class Link:
    """The similarity between two neighbours of the queried word."""

    word: str
    pos: str
    neighbor: str
    score: float


@dataclass(frozen=True)
class SenseMember:
    """A neighbour of `word`, assigned to an induced sense."""

    word: str
    pos: str
    sense: int  # 1-based
    neighbor: str
    score: float
    opposite: bool
    contexts: tuple[Context, ...]  # the sense's label, the same for all its members
    broader: str = ""  # a broader term that labels the sense, if one is found
