"""Convert JSON or table records to documents, one per record."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat

from thes.corpus.documents import Document
from thes.corpus.embedded_markup import strip_embedded_markup
from thes.corpus.formats.fields import FieldStatistics, select_text_fields
from thes.corpus.formats.html_field import convert_to_html
from thes.corpus.formats.text import split_text, split_text_chunks
from thes.corpus.input_stream import BLOCK_SIZE, InputStream, normalize_newlines
from thes.corpus.passages import create_document
from thes.corpus.record_errors import RecordErrorLog
lazy from thes.corpus.formats.html import extract_html_paragraphs

# The source position, the text values by field name, and optionally the record with its original
# types and nesting. The metadata comes from the last item.
type Record = tuple[int, dict[str, str]] | tuple[int, dict[str, str], dict[str, object]]

_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 1_000_000
_MAX_BUFFER_BYTES = 1 << 23  # a larger buffer spills to a temporary file


def convert_records(
    stream: InputStream, position_unit: str, records: Iterator[Record], error_log: RecordErrorLog
) -> Iterator[Document]:
    statistics, batch_sizes = FieldStatistics(), []
    # The choice of field depends on all records, and a stream can be read only once.
    with tempfile.SpooledTemporaryFile(_MAX_BUFFER_BYTES) as buffer:
        while batch := _read_batch(records):
            statistics.add_records(record[:2] for record in batch)
            batch_sizes.append(buffer.write(marshal.dumps(batch)))
            if stream.text_field is not None and statistics.has_fields(stream.text_field):
                break
        if not batch_sizes:
            error_log.report(has_text=False)
            raise stream.make_read_error("empty")
        fields = select_text_fields(stream, statistics)
        buffer.seek(0)
        buffered_records = chain.from_iterable(
            marshal.loads(buffer.read(size)) for size in batch_sizes
        )
        yield from _extract_documents(
            stream, position_unit, chain(buffered_records, records), fields, error_log
        )


def _read_batch(records: Iterator[Record]) -> list[Record]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += sum(map(len, record[1].values()))
        if len(batch) >= _BATCH_RECORDS or size > _BATCH_CHARACTERS:
            break
    return batch


def _extract_documents(
    stream: InputStream,
    position_unit: str,
    records: Iterable[Record],
    fields: list[str],
    error_log: RecordErrorLog,
) -> Iterator[Document]:
    for record in records:
        source_position, values = record[:2]
        texts = [values[name] for name in fields if name in values]
        if not texts:
            error_log.add(
                source_position, "record without the text field", f"no {' or '.join(fields)!r}"
            )
        elif text := "\n\n".join(texts).strip():
            paragraphs = zip(_split_field_value(stream, text), repeat(source_position))
            metadata = _omit_fields(record[-1], fields)
            yield create_document(stream, position_unit, paragraphs)._replace(metadata=metadata)
    error_log.report(has_text=True)


def _omit_fields(record: Mapping[str, object], fields: list[str]) -> dict[str, object]:
    """Return `record` without the text `fields`, which may be dotted paths. A title is kept."""
    metadata: dict[str, object] = {}
    for name, value in record.items():
        if name in fields and name.lower() != "title":
            continue
        if isinstance(value, dict | list):
            prefix = f"{name}."
            if paths := [path.removeprefix(prefix) for path in fields if path.startswith(prefix)]:
                items = value if isinstance(value, list) else [value]
                value = [_omit_fields(item, paths) for item in items if isinstance(item, dict)]
        metadata[name] = value
    return metadata


def _split_field_value(stream: InputStream, text: str) -> Iterable[str]:
    if "<" in text and (markup := convert_to_html(text)):
        return extract_html_paragraphs(stream, markup)
    text = normalize_newlines(text)
    if len(text) <= BLOCK_SIZE:
        paragraphs = split_text(text)
    else:
        starts = range(0, len(text), BLOCK_SIZE)
        paragraphs = split_text_chunks(text[start : start + BLOCK_SIZE] for start in starts)
    return (paragraph for paragraph, _ in strip_embedded_markup(stream, paragraphs))
