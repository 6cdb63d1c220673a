"""The data types and exceptions of corpus reading."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from thes.errors import CorpusError

# Increment when the same bytes produce different passages, so that indexes reread their files.
READER_VERSION = 3


class SourceFile(NamedTuple):
    """A file of the corpus."""

    root_index: int  # index into the corpus paths
    path: str  # absolute path
    name: str  # display name
    size: int
    stat_signature: str  # size, mtime and ctime


class Skip(NamedTuple):
    """Input that was not read. `is_failure` is true if a later attempt may succeed."""

    name: str
    reason: str  # a short category, by which reports group skips
    detail: str = ""
    is_failure: bool = False


class Passage(NamedTuple):
    """A normalized paragraph or a serialized sentence, with its 1-based start position."""

    text: str
    source_position: int


class Document(NamedTuple):
    """A file, archive member or record. Consume `passages` before requesting the next document.

    `metadata` is read after `passages` is exhausted, so a streaming reader may fill it meanwhile.
    Its keys `id` and `title` are used where the attributes of those names are empty.
    """

    name: str
    position_unit: str  # of Passage.source_position: "line", "page", "paragraph" or "row"
    is_parsed: bool
    passages: Iterator[Passage]
    id: str = ""  # the id that the source gives; if empty, the index derives one from `name`
    title: str = ""
    metadata: Mapping[str, object] = frozendict()  # scalars, dates, lists or nested mappings


class ReadError(CorpusError):
    """A file cannot be read completely. `skip` gives its name and the reason."""

    def __init__(self, skip: Skip) -> None:
        super().__init__(skip)
        self.skip = skip

    def __str__(self) -> str:
        name, reason, detail, _ = self.skip
        return f"{name}: {reason}: {detail}" if detail else f"{name}: {reason}"


class TextFieldError(ReadError):
    """The records' text field is ambiguous, or `--field` matches no field."""
