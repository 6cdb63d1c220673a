"""Result classes of the terminology queries, other than `results.Term`."""

from dataclasses import dataclass

from thes.query.results import Term


@dataclass(frozen=True)
class Abbreviation:
    """A short form and one long form that the corpus defines for it."""

    short_form: str
    long_form: str
    frequency: int  # the number of definitions


@dataclass(frozen=True)
class TermVariant:
    """A spelling or an inflection of a term, as it occurs in the corpus."""

    form: str
    frequency: int


@dataclass(frozen=True)
class TermEntry:
    """A term with its variants."""

    term: Term
    variants: tuple[TermVariant, ...]  # most frequent first
    long_forms: tuple[str, ...]  # if the term is an abbreviation
