"""Read the elements or attributes that `--field` names from XML of any vocabulary."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from thes.corpus.documents import Document, ReadError, Skip, TextFieldError
from thes.corpus.embedded_markup import strip_embedded_markup
from thes.corpus.formats.fields import count_words
from thes.corpus.formats.text import split_text
from thes.corpus.formats.xml_text import (
    Vocabulary,
    extract_xml_paragraphs,
    get_attributes,
    get_local_name,
    get_text,
    release_element,
)
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document
from thes.languages.pack import split_words

_SAMPLE_ELEMENTS = 20_000  # from which the record element is chosen
_MAX_METADATA_LENGTH = 300
_PARAGRAPH_NAMES = split_words("p para simpara")
_VOCABULARY = Vocabulary(
    blocks=_PARAGRAPH_NAMES | split_words("li item listitem div title td entry"),
    notes=split_words("footnote"),
    code=split_words("code literal codeph"),
    is_excluded=lambda name, _: name in ("script", "style", "programlisting", "codeblock"),
)


def read_documents(stream: InputStream, elements: Iterator[Any]) -> Iterator[Document]:
    sample: list[Any] = []
    if stream.text_field is None:
        with suppress(ReadError):  # a file that is not read need not be well-formed
            sample += islice(elements, _SAMPLE_ELEMENTS)
        raise stream.make_read_error("XML without --field", _format_field_hint(sample))
    sample += islice(elements, _SAMPLE_ELEMENTS)
    paths = [name.strip().lower().replace("/", ".") for name in stream.text_field.split(",")]
    record_tag = _find_record_tag(sample, paths)
    hint, found_paths = _format_field_hint(sample), set()
    for element in chain(sample, elements):
        # The root comes last, and contains the fields that are outside all records.
        is_root = element.getparent() is None
        if not is_root and (element.tag != record_tag or _has_ancestor(element, element.tag)):
            continue
        record = element[0] if is_root and len(element) == 1 else element
        paragraphs: list[tuple[str, int]] = []
        metadata: dict[str, list[str]] = {}
        found_paths |= _collect_fields(record, paths, paragraphs, metadata, is_record=True)
        if paragraphs:
            paragraphs = [
                (part, line_number)
                for text, line_number in paragraphs
                for part, _ in split_text(text)
            ]
            fields = {
                name: items[0] if len(items) == 1 else items for name, items in metadata.items()
            }
            yield create_document(stream, "line", strip_embedded_markup(stream, paragraphs), fields)
        release_element(element)
    if not found_paths:
        detail = f"{stream.text_field!r}; {hint}"
        raise TextFieldError(Skip(stream.name, "no such field", detail, is_failure=True))
    for path in paths:
        if path not in found_paths:
            stream.on_skip(Skip(stream.name, "no such field", f"{path!r}; {hint}"))


def _has_ancestor(element: Any, tag: str) -> bool:
    return next(element.iterancestors(tag), None) is not None


def _match_path(element: Any, paths: list[str], attribute: str = "") -> str | None:
    """Return the first of the dotted `paths` that ends at `element`, or at its `attribute`."""
    name = (attribute or get_local_name(element)).lower()
    for path in paths:
        if path == name:
            return path
        if path.endswith("." + name):
            names = [*map(get_local_name, [element, *element.iterancestors()][::-1]), attribute]
            if ".".join(names).rstrip(".").lower().endswith("." + path):
                return path
    return None


def _find_record_tag(sample: list[Any], paths: list[str]) -> str | None:
    """Return the tag of the outermost repeated element that contains a field, if there is one."""
    child_counts = Counter((element.getparent(), element.tag) for element in sample)
    for element in sample:
        if _match_path(element, paths):
            is_paragraph = get_local_name(element).lower() in _PARAGRAPH_NAMES
            candidates = [element] * (not is_paragraph) + [*element.iterancestors()]
        elif any(_match_path(element, paths, name) for name in get_attributes(element)):
            candidates = [element, *element.iterancestors()]
        else:
            continue
        for candidate in reversed(candidates):
            if child_counts[candidate.getparent(), candidate.tag] > 1:
                return str(candidate.tag)
    return None


def _collect_fields(
    element: Any,
    paths: list[str],
    paragraphs: list[tuple[str, int]],
    metadata: dict[str, list[str]],
    is_record: bool = False,
) -> set[str]:
    """Add the text and the other short values in `element`. Return the `paths` that matched."""
    found_paths = set()
    for name, value in get_attributes(element).items():
        if path := _match_path(element, paths, name):
            found_paths.add(path)
            paragraphs.append((value, element.sourceline))
        elif is_record and len(value) <= _MAX_METADATA_LENGTH:
            metadata.setdefault(name.lower(), []).append(value)
    if path := _match_path(element, paths):
        if get_local_name(element).lower() == "title":
            metadata.setdefault("title", [get_text(element)])
        for text, line_number in extract_xml_paragraphs(element, _VOCABULARY):
            is_formatted = len(element) or get_local_name(element).lower() in _PARAGRAPH_NAMES
            paragraphs.append((" ".join(text.split()) if is_formatted else text, line_number))
        return found_paths | {path}
    if not len(element) and 0 < len(value := get_text(element)) <= _MAX_METADATA_LENGTH:
        values = metadata.setdefault(name := get_local_name(element).lower(), [])
        if not (values and name in ("id", "title")):
            values.append(value)
    for child in element:
        found_paths |= _collect_fields(child, paths, paragraphs, metadata)
    return found_paths


def _format_field_hint(sample: list[Any]) -> str:
    word_counts: Counter[str] = Counter()
    for element in sample:
        for name, text in [
            (get_local_name(element), element.text),
            *get_attributes(element).items(),
        ]:
            word_counts[name] += count_words(text or "")
    names = [name[:40] for name, count in word_counts.most_common(10) if count]
    return f"name the text with --field, from: {', '.join(names)}" if names else "it has no words"
