"""Read the rows of a Parquet file as records."""

import json
from collections.abc import Iterator
from typing import Any

from thes.corpus.documents import Document
from thes.corpus.formats.json import flatten_strings
from thes.corpus.formats.records import Record, convert_records
from thes.corpus.input_stream import InputStream
from thes.corpus.record_errors import RecordErrorLog

_BATCH_ROWS = 256


def read_documents(stream: InputStream) -> Iterator[Document]:
    return convert_records(stream, "row", _read_records(stream), RecordErrorLog(stream, "row"))


def _read_records(stream: InputStream) -> Iterator[Record]:
    try:
        from pyarrow import parquet
    except ImportError as error:
        detail = "Parquet needs the extra `parquet`; run: pip install 'thes[parquet]'"
        raise stream.make_read_error("missing library", detail, is_failure=True) from error
    with stream.open_seekable() as file, parquet.ParquetFile(file) as table:
        row_number = 0
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            stream.validate_size(batch.nbytes // _BATCH_ROWS)
            # Records must have JSON's types, whereas rows may have dates, decimals and bytes.
            for row in json.loads(json.dumps(batch.to_pylist(), default=_format_value)):
                row_number += 1
                yield row_number, flatten_strings(row), row


def _format_value(value: Any) -> str | None:
    if not isinstance(value, bytes):
        return str(value)
    try:
        return value.decode()  # some writers do not mark their strings as UTF-8
    except UnicodeDecodeError:
        return None
