"""Normalize a document's id, title and metadata to (field, value) pairs of text."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from os import PathLike
from uuid import UUID

import numpy as np

from thes.corpus.documents import Document
from thes.normalize import normalize_text

# Beyond these limits a field is content, such as an abstract or a vector, and is not stored.
MAX_VALUE_LENGTH = 1000
MAX_VALUE_COUNT = 100
_MAX_DEPTH = 6
_SCALAR_TYPES = (int, Real, Decimal, date, np.datetime64, PathLike, UUID)


def extract_metadata(document: Document) -> list[tuple[str, str]]:
    """Return the pairs of `document`, with at most one `id` and one `title`."""
    if not (document.id or document.title or document.metadata):
        return []
    return flatten_metadata(document.metadata, document.id, document.title)


def flatten_metadata(
    metadata: Mapping[str, object], document_id: str = "", title: str = ""
) -> list[tuple[str, str]]:
    """Return distinct pairs. Nested fields have dotted names, and a list gives a pair per item.

    The id is `document_id`, else the field `_id`, else `id`; the title is `title`, else that field.
    """
    fields: dict[str, list[str]] = {}
    _collect_values(metadata, "", fields, _MAX_DEPTH)
    ids = [*_format_value(document_id), *fields.pop("_id", ()), *fields.pop("id", ())]
    titles = [*_format_value(title), *fields.pop("title", ())]
    pairs = [("id", ids[0])] if ids else []
    if titles:
        pairs.append(("title", titles[0][:MAX_VALUE_LENGTH]))
    for name, values in fields.items():
        if name and len(values) <= MAX_VALUE_COUNT:
            pairs += [(name, v) for v in dict.fromkeys(values) if len(v) <= MAX_VALUE_LENGTH]
    return pairs


def _collect_values(value: object, name: str, fields: dict[str, list[str]], depth: int) -> None:
    if isinstance(value, str) or not isinstance(value, Mapping | list | tuple | set | np.ndarray):
        fields.setdefault(name, []).extend(_format_value(value))
    elif depth and isinstance(value, Mapping):
        for key, item in value.items():
            _collect_values(item, _make_field_name(name, str(key)), fields, depth - 1)
    elif depth:
        items = np.ravel(value) if isinstance(value, np.ndarray) else value
        for item in sorted(items, key=str) if isinstance(items, set) else items:
            _collect_values(item, name, fields, depth - 1)


@lru_cache(maxsize=4096)
def _make_field_name(parent_name: str, key: str) -> str:
    name = normalize_text(f"{parent_name}.{key}" if parent_name else key)
    if name == "_id.$oid":  # MongoDB's extended JSON
        return "_id"
    return name.lower() if name.lower() in ("_id", "id", "title") else name


def _format_value(value: object) -> list[str]:
    """Return the text of a scalar, or nothing if it is blank, missing or of another type."""
    if isinstance(value, str):
        text = value[: 4 * MAX_VALUE_LENGTH]
    elif isinstance(value, bool | np.bool_):
        text = str(value).lower()
    elif not isinstance(value, _SCALAR_TYPES) or value != value:  # NaN and NaT are missing values
        return []
    elif isinstance(value, date):
        text = value.isoformat().removesuffix("T00:00:00")
    else:
        text = str(value).removesuffix(".0") if isinstance(value, Real) else str(value)
    text = normalize_text(text)
    return [text] if text else []
