"""Query result classes. Each field is a TSV column and a JSON key of the matching command.

Creating a dataclass takes about a millisecond, so a query loads only the modules that it uses.
"""

lazy from thes.query.results.collocates import Difference, Example, Partner, Triple
lazy from thes.query.results.contexts import Context
lazy from thes.query.results.entries import Neighbor
lazy from thes.query.results.info import Field, Info, SkippedFile
lazy from thes.query.results.pairs import Evidence, ReciprocalPair, Similarity
lazy from thes.query.results.structure import Branch, Link, SenseMember
lazy from thes.query.results.terms import Term
lazy from thes.query.results.words import Lookup, Word

__all__ = [
    "Branch",
    "Context",
    "Difference",
    "Evidence",
    "Example",
    "Field",
    "Info",
    "Link",
    "Lookup",
    "Neighbor",
    "Partner",
    "ReciprocalPair",
    "SenseMember",
    "Similarity",
    "SkippedFile",
    "Term",
    "Triple",
    "Word",
]
