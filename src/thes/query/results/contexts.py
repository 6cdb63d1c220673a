"""A word's context."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Context:
    """A dependency relation and the word at its other end."""

    relation: str
    other: str
    other_pos: str

    def __str__(self) -> str:
        return f"{self.relation} {self.other}"
