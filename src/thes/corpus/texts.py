"""Convert the items of `thes.build(texts=...)` to documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from thes.corpus.documents import Document, Skip
from thes.corpus.formats.json import flatten_strings
from thes.corpus.formats.records import Record, convert_records
from thes.corpus.input_stream import InputStream
from thes.corpus.lemma_coverage import LemmaCoverage
from thes.corpus.limits import ExpansionGuard
from thes.corpus.metadata import flatten_metadata
from thes.corpus.record_errors import RecordErrorLog
from thes.errors import CorpusError, UsageError
from thes.parse import Token
lazy from thes.corpus.formats.docbin import convert_sentences
lazy from thes.syntax.docbin import get_doc_metadata, get_doc_sentences, is_doc

SOURCE_NAME = "texts"


class _Item(NamedTuple):
    record: Record
    sentences: list[list[Token]] | None = None  # only for a parsed Doc


def convert_texts(
    texts: Iterable[object], text_field: str | None, on_skip: Callable[[Skip], None]
) -> Iterator[Document]:
    """Stream strings, mappings, spaCy Docs and (text, mapping) pairs as documents."""
    guard = ExpansionGuard(SOURCE_NAME, lambda: 0)
    stream = InputStream(SOURCE_NAME, "", b"", None, text_field, on_skip, guard)
    error_log, coverage = RecordErrorLog(stream, "row"), LemmaCoverage()
    items = _iterate_items(texts, (text_field or "text").split(",")[0])
    for is_plain, group in groupby(items, lambda item: item.sentences is None):
        if is_plain:
            records = (item.record for item in group)
            yield from convert_records(stream, "row", records, RecordErrorLog(stream, "row"))
            continue
        for record, sentences in group:
            passages = convert_sentences(sentences or [], record[0], error_log, coverage)
            yield Document(SOURCE_NAME, "row", True, iter(passages), metadata=record[-1])
    error_log.report(has_text=True)
    coverage.report_missing(stream)


def _iterate_items(texts: Iterable[object], text_field: str) -> Iterator[_Item]:
    try:
        for row_number, item in enumerate(texts, 1):
            if item is not None and (not isinstance(item, float) or item == item):  # NaN is missing
                yield _convert_item(item, row_number, text_field)
    except OSError as error:  # otherwise reported as a failure to write the index
        raise CorpusError(f"Iterating over `texts` failed: {error}") from error


def _convert_item(item: Any, row_number: int, text_field: str) -> _Item:
    metadata: Mapping[str, object] = {}
    if isinstance(item, Mapping):
        record = {str(name): value for name, value in item.items()}
        return _Item((row_number, flatten_strings(record), _simplify_values(record)))
    if isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Mapping):
        item, metadata = item
    if not isinstance(item, str):
        if not is_doc(item):
            raise UsageError(
                f"Item {row_number:,} of `texts` has type {type(item).__name__}. Pass strings, "
                "mappings, spaCy Docs or (text, mapping) pairs."
            )
        metadata = {**get_doc_metadata(item), **metadata}
        if item.has_annotation("DEP"):
            return _Item((row_number, {}, _simplify_values(metadata)), get_doc_sentences(item))
        item = item.text
    return _Item((row_number, {text_field: str(item)}, _simplify_values(metadata)))


def _simplify_values(metadata: Mapping[str, object]) -> dict[str, object]:
    """Return `metadata` as lists of strings, since records are buffered with `marshal`."""
    values: dict[str, list[str]] = {}
    for field, value in flatten_metadata(metadata) if metadata else ():
        values.setdefault(field, []).append(value)
    return dict(values)
