"""Stream JSON records from JSON Lines, concatenated objects or a top-level array."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from thes.corpus.documents import Document
from thes.corpus.formats.fields import has_text_field_name
from thes.corpus.formats.records import Record, convert_records
from thes.corpus.input_stream import InputStream
from thes.corpus.limits import MAX_RECORD_LENGTH
from thes.corpus.record_errors import RecordErrorLog

_DECODER = json.JSONDecoder(strict=False)  # real files have raw tabs inside their strings
_SEPARATORS = re.compile(r"[\s,\]\x1a\x1e\0]*")
_ARRAY_START = re.compile(r'\[\s*(?=[{"\]])')
_RECORD_LINE_START = re.compile(r"\n(?=[ \t]{0,4}\{|\")")
_TRAILING_COMMA = re.compile(r",\s*[}\]]")
_MAX_REPAIR_LENGTH = 1_000_000  # characters; each repair copies the buffer
_MAX_FIELD_DEPTH = 6


def read_documents(stream: InputStream) -> Iterator[Document]:
    error_log = RecordErrorLog(stream)
    return convert_records(stream, "line", _read_records(stream, error_log), error_log)


def _read_records(stream: InputStream, error_log: RecordErrorLog) -> Iterator[Record]:
    values = _decode_values(stream, error_log)
    first_values = [value for _, value in zip(range(2), values, strict=False)]
    if len(first_values) == 1 and (
        nested_records := _unwrap_records(first_values[0][1], stream.text_field)
    ):
        first_values = [(first_values[0][0], value) for value in nested_records]
    for line_number, value in chain(first_values, values):
        yield line_number, flatten_strings(value), value if isinstance(value, dict) else {}


def flatten_strings(value: object) -> dict[str, str]:
    """Return the text in each field of a decoded JSON value, by dotted path."""
    fields: dict[str, list[str]] = {}
    _flatten_value(value, "", fields, _MAX_FIELD_DEPTH)
    return {name: "\n\n".join(texts) for name, texts in fields.items()}


def _unwrap_records(value: Any, text_field: str | None) -> list[Any] | None:
    """Return the records of an envelope such as {"count": 2, "items": [{...}, {...}]}, or None."""
    if not isinstance(value, dict) or (text_field and text_field.partition(".")[0] in value):
        return None
    if has_text_field_name(
        (key for key, item in value.items() if isinstance(item, str)), text_field
    ):
        return None
    lists = [item for item in value.values() if isinstance(item, list) and item]
    record_lists = [items for items in lists if isinstance(items[0], dict)]
    has_prose = any(isinstance(item, str) and len(item) > 500 for item in value.values())
    return record_lists[0] if len(record_lists) == 1 and not has_prose else None


def _flatten_value(
    value: Any, name: str, fields: dict[str, list[str]], remaining_depth: int
) -> None:
    """Add the strings in `value` to `fields` by dotted path. List items share the list's path."""
    if isinstance(value, str):
        fields.setdefault(name or "text", []).append(value)
    elif isinstance(value, dict) and remaining_depth:
        for key, item in value.items():
            _flatten_value(item, f"{name}.{key}" if name else key, fields, remaining_depth - 1)
    elif isinstance(value, list) and value and remaining_depth:
        for item in value:
            _flatten_value(item, name, fields, remaining_depth - 1)
    elif name:
        fields.setdefault(name, [])


def _decode_values(stream: InputStream, error_log: RecordErrorLog) -> Iterator[tuple[int, Any]]:
    """Yield (line number, value) for each top-level value or item of a top-level array."""
    chunks = stream.iter_chunks()
    text, offset, line_number, counted_offset = "", 0, 1, 0
    is_exhausted = is_recovering = False
    while True:
        if is_recovering and (record_start := _RECORD_LINE_START.search(text, offset)):
            offset, is_recovering = record_start.end(), False
        elif is_recovering:
            offset = max(offset, len(text) - 6)
        if not is_recovering:
            offset = _SEPARATORS.match(text, offset).end()  # type: ignore[union-attr]
            if array_start := _ARRAY_START.match(text, offset):
                offset = array_start.end()
                continue
        line_number += text.count("\n", counted_offset, offset)
        counted_offset = offset
        if not is_recovering and offset < len(text):
            try:
                value, end = _DECODER.raw_decode(text, offset)
            except (ValueError, RecursionError) as error:
                is_repairable = len(text) - offset < _MAX_REPAIR_LENGTH
                if is_repairable and (repaired_text := _remove_trailing_comma(error, text)):
                    text = repaired_text
                    continue
                if len(text) - offset > MAX_RECORD_LENGTH:
                    detail = f"over {MAX_RECORD_LENGTH:,} characters"
                    error_log.add(line_number, "record too large", detail)
                    is_recovering = True
                elif is_exhausted or not _is_truncated(error, text):
                    error_log.add(line_number, "broken record", getattr(error, "msg", "not JSON"))
                    is_recovering = True
                if is_recovering:
                    continue
            else:
                if isinstance(value, dict | str):
                    yield line_number, value
                    offset = end
                else:
                    detail = "not an object or a string"
                    error_log.add(line_number, "record without the text field", detail)
                    is_recovering = True
                continue
        if is_exhausted:
            return
        text, is_exhausted = _extend_buffer(text[offset:], chunks)
        offset = counted_offset = 0


def _remove_trailing_comma(error: Exception, text: str) -> str | None:
    """Return `text` without the trailing comma that caused `error`, or None for another cause."""
    offset = getattr(error, "pos", 0)
    comma_offset = text.rfind(",", 0, offset + 1)
    match = _TRAILING_COMMA.match(text, comma_offset) if comma_offset >= 0 else None
    if match and match.end() > offset:
        return f"{text[:comma_offset]} {text[comma_offset + 1 :]}"
    return None


def _is_truncated(error: Exception, text: str) -> bool:
    """Return whether `error` may be due to `text` ending inside a valid value."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or error.pos > len(text) - 12


def _extend_buffer(text: str, chunks: Iterator[str]) -> tuple[str, bool]:
    """Return (extended text, is_exhausted). Doubling bounds the decode attempts per record."""
    fragments, added_length = [text], 0
    for chunk in chunks:
        fragments.append(chunk)
        added_length += len(chunk)
        if added_length > len(text) or added_length + len(text) > MAX_RECORD_LENGTH:
            return "".join(fragments), False
    return "".join(fragments), True
