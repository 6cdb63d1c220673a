"""The description of an index."""

from dataclasses import dataclass

from thes.notebook import HtmlRecord


@dataclass(frozen=True)
class SkippedFile:
    """An input that the last build skipped."""

    name: str
    reason: str
    detail: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


@dataclass(frozen=True)
class Field:
    """A metadata field of the documents."""

    name: str
    documents: int  # the number of documents that have it
    distinct_values: int
    top_values: tuple[tuple[str, int], ...]  # the commonest, each with its number of documents

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Info(HtmlRecord):
    """The statistics and options of an index."""

    index: str
    paths: tuple[str, ...]
    lang: str
    parser: str
    files: int
    documents: int
    duplicates: int
    words: int
    triples: int  # occurrences, each counted in both directions
    distinct_triples: int
    clauses: int  # Hindle's N
    headwords: int
    nouns: int
    verbs: int
    adjectives: int
    adverbs: int
    names: int
    terms: int  # the number of multi-word headwords
    min_count: int
    top: int
    measures: tuple[str, ...]
    bytes: int
    skipped: tuple[SkippedFile, ...]
    fields: tuple[Field, ...]
    where: tuple[str, ...]  # the conditions that selected the documents
    metadata: str | None  # the path of the metadata table
