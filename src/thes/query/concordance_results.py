"""The result classes of the concordance queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from thes.notebook import format_html_rows


@dataclass(frozen=True)
class ConcordanceLine:
    """A hit in its context. `left + match + right` is the text, with its spaces."""

    left: str
    match: str
    right: str
    document_id: str
    source: str
    unit: str  # as in Example
    place: int
    position: int  # of the first token of `match` in the corpus
    length: int  # the number of tokens in `match`


@dataclass(frozen=True)
class Concordance(Sequence[ConcordanceLine]):
    """One page of a concordance: a sequence of its `lines`."""

    lines: tuple[ConcordanceLine, ...]
    total: int  # the number of hits that pass the filters, before sampling and paging
    offset: int  # the number of lines before this page

    def _repr_html_(self) -> str | None:
        return format_html_rows(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> ConcordanceLine: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[ConcordanceLine]: ...
    def __getitem__(self, index: int | slice) -> ConcordanceLine | Sequence[ConcordanceLine]:
        return self.lines[index]


@dataclass(frozen=True)
class FieldFrequency:
    """The frequency of a query in the documents that have one value of a metadata field."""

    value: str
    count: int
    per_million: float  # `count` per million `words`
    words: int
