"""Read the body of each text in a TEI file, with the metadata in its header."""

from collections.abc import Iterator
from typing import Any

from thes.corpus.detokenization import detokenize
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
    "teiHeader front back fw del surplus rdg speaker figDesc bibl listBibl biblStruct castList"
    " index desc label egXML eg"
)
_ORIGINAL_READINGS = split_words("sic orig abbr")


def _is_excluded(name: str, element: Any) -> bool:
    if name in _ORIGINAL_READINGS:
        return get_local_name(element.getparent()) == "choice"
    if name == "ref" and element.get("type") in ("bibr", "foot", "footnote", "noteAnchor"):
        return not any(map(str.isalpha, get_text(element)))
    return name in _EXCLUDED_NAMES


_VOCABULARY = Vocabulary(
    blocks=split_words("p ab head item cell lg sp u div list table row"),
    inline=split_words("w pc c s l hi seg name persName placeName choice app term foreign emph"),
    notes=split_words("note stage figure"),
    code=split_words("code ident gi att"),
    formulas=split_words("formula"),
    spaced=split_words("w s l"),
    is_excluded=_is_excluded,
)


def read_documents(stream: InputStream, elements: Iterator[Any]) -> Iterator[Document]:
    for element in elements:
        if get_local_name(element) not in ("TEI", "TEI.2"):
            continue
        paragraphs = [
            paragraph
            for text in element.iterchildren("{*}text")
            for paragraph in extract_xml_paragraphs(text, _VOCABULARY)
        ]
        if element.find(".//{*}w") is not None:
            paragraphs = [(detokenize(text), line_number) for text, line_number in paragraphs]
        yield create_document(stream, "line", paragraphs, _extract_metadata(element))
        release_element(element)


def _extract_metadata(root: Any) -> dict[str, object]:
    def find_all(path: str) -> list[Any]:
        steps = (f"{{*}}{name}" for name in f"teiHeader {path}".split())
        return list(root.iterfind("//".join(steps)))

    # The date of the work takes precedence over that of its electronic edition.
    dates = find_all("creation date") + find_all("sourceDesc date")
    dates += find_all("publicationStmt date")
    attributes = get_attributes(root)
    languages = (element.get("ident") for element in find_all("language"))
    metadata = {
        "id": attributes.get("id"),
        "title": next(map(get_text, find_all("titleStmt title")), ""),
        "author": list(map(_get_person_name, find_all("titleStmt author"))),
        "date": next(filter(None, (date.get("when") or get_text(date) for date in dates)), ""),
        "publisher": next(map(get_text, find_all("publicationStmt publisher")), ""),
        "language": attributes.get("lang") or next(languages, ""),
        "keywords": list(map(get_text, find_all("keywords term"))),
    }
    return {name: value for name, value in metadata.items() if value}


def _get_person_name(author: Any) -> str:
    return " ".join(" ".join(author.itertext()).split()).replace(" ,", ",")
