"""Read the Dublin Core properties of a DOCX or EPUB file."""

from typing import Any

_FIELDS_BY_TAG = frozendict(
    {name: name for name in ("title", "date", "language", "publisher", "subject", "keywords")}
    | {"creator": "author", "created": "date", "category": "category"}
)


def extract_dublin_core(root: Any) -> dict[str, object]:
    """Return the first value of each property under the XML element `root`, which may be None."""
    metadata: dict[str, object] = {}
    for element in root.iter("{*}*") if root is not None else ():
        field = _FIELDS_BY_TAG.get(element.tag.rpartition("}")[2])
        if field and (value := (element.text or "").strip()):
            metadata.setdefault(field, value)
    return metadata
