"""Words, and the resolution of a query to words."""

from dataclasses import dataclass

from thes.notebook import HtmlRecord


@dataclass(frozen=True)
class Word:
    """A vocabulary entry."""

    word: str
    pos: str
    frequency: int
    headword: bool  # whether it is a content word with frequency >= min_count


@dataclass(frozen=True)
class Lookup(HtmlRecord):
    """The words that a query string resolves to."""

    query: str
    words: tuple[Word, ...]  # one per entry, in the order of the query results
    related: tuple[Word, ...]  # alternative matches, and the abbreviations or long forms of `words`
    notes: tuple[str, ...]  # messages that describe the resolution and its alternatives
    variants: tuple[Word, ...] = ()  # other spellings of `words`, most frequent first
