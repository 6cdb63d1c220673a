"""Errors raised when a word has no thesaurus entry."""

from collections.abc import Sequence

from thes.errors import ThesError
from thes.query.results import Word


class WordError(ThesError, LookupError):
    """A word lookup failed. `suggestions` contains alternative headwords."""

    def __init__(self, message: str, suggestions: Sequence[Word] = ()) -> None:
        super().__init__(message)
        self.suggestions = tuple(suggestions)


class AbsentWordError(WordError):
    """The word does not occur in the corpus."""


class RareWordError(WordError):
    """The word's frequency is below `min_count`."""


class WrongPosError(WordError):
    """The word occurs only with another part of speech."""
