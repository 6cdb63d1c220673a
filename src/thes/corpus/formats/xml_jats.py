"""Read the title, abstract and body of each article in a JATS file."""

from collections.abc import Iterator
from typing import Any

from thes.corpus.documents import Document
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

_EXCLUDED_NAMES = split_words(
    "label object-id table ref-list code preformat disp-formula graphic inline-graphic alt-text"
    " permissions element-citation mixed-citation"
)
_PART_PATHS = frozendict(
    title="{*}front//{*}title-group/{*}article-title",
    abstract="{*}front//{*}abstract",
    body="{*}body",
)


def _is_excluded(name: str, element: Any) -> bool:
    if name == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn"):
        # An author's name may be the subject of the sentence; a number is only a mark.
        text = get_text(element)
        return sum(map(str.isalpha, text)) < 2
    return name in _EXCLUDED_NAMES or (name == "sup" and element.find("{*}xref") is not None)


_VOCABULARY = Vocabulary(
    blocks=split_words("p title sec list list-item def-item disp-quote caption"),
    inline=split_words("italic bold sc sub sup xref ext-link named-content"),
    notes=split_words("fn fig fig-group table-wrap boxed-text media supplementary-material"),
    code=split_words("monospace"),
    formulas=split_words("inline-formula math"),
    is_excluded=_is_excluded,
)


def read_documents(stream: InputStream, elements: Iterator[Any]) -> Iterator[Document]:
    """Yield each article. `--field` selects among its parts, if it names only those."""
    names = (stream.text_field or "").lower().replace(" ", "").split(",")
    paths = [_PART_PATHS[name] for name in names] if _PART_PATHS.keys() >= set(names) else None
    for element in elements:
        if get_local_name(element) != "article":
            continue
        paragraphs = [
            paragraph
            for path in paths or _PART_PATHS.values()
            for part in element.iterfind(path)
            for paragraph in extract_xml_paragraphs(part, _VOCABULARY)
        ]
        yield create_document(stream, "line", paragraphs, _extract_metadata(element))
        release_element(element)


def _extract_metadata(article: Any) -> dict[str, object]:
    def find_all(path: str) -> list[Any]:
        return list(article.iterfind("{*}front//{*}" + path))

    identifiers = find_all("article-id[@pub-id-type='doi']") + find_all("article-id")
    dates = (
        [get_text(date.find("{*}" + name)) for name in ("year", "month", "day")]
        for date in find_all("pub-date")
    )
    date_parts = next(dates, [""])
    attributes = get_attributes(article)
    metadata = {
        "id": next(map(get_text, identifiers), ""),
        "title": get_text(article.find(_PART_PATHS["title"])),
        "author": [
            f"{get_text(name.find('{*}given-names'))} {get_text(name.find('{*}surname'))}".strip()
            for name in find_all("contrib[@contrib-type='author']/{*}name")
        ],
        "journal": next(map(get_text, find_all("journal-title")), ""),
        "year": date_parts[0],
        "date": "-".join(part.zfill(2) for part in date_parts if part.isdecimal()),
        "type": attributes.get("article-type"),
        "language": attributes.get("lang"),
        "subject": list(map(get_text, find_all("subject"))),
        "keywords": list(map(get_text, find_all("kwd"))),
    }
    return {name: value for name, value in metadata.items() if value}
