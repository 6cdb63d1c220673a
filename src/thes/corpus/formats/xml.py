"""Stream an XML file, and dispatch on its root element: TEI, JATS, MediaWiki or any other."""

import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from typing import Any

from lxml import etree

from thes.corpus.documents import Document, Skip
from thes.corpus.formats.xml_text import get_local_name
from thes.corpus.input_stream import InputStream
lazy from thes.corpus.formats import xml_jats, xml_mediawiki, xml_records, xml_tei

# The parser never receives a DTD, so it cannot load or expand an entity.
_DECLARATION = re.compile(
    r"<\?xml\s[^<>]*+>|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>", re.DOTALL | re.IGNORECASE
)
_AMPERSAND = re.compile(
    r"(?P<literal><!\[CDATA\[.*?(?:\]\]>|\Z))"
    r"|&(?!(?:amp|lt|gt|quot|apos|#\d++|#x[\da-fA-F]++);)(?:(?P<name>[A-Za-z][\w.-]*+);)?",
    re.DOTALL,
)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def read_documents(stream: InputStream) -> Iterator[Document]:
    elements = _iter_elements(stream)
    if (first_element := next(elements, None)) is None:
        return
    lineage = [first_element, *first_element.iterancestors()][:-1]
    names = set(map(get_local_name, lineage))
    elements = chain((first_element,), elements)
    if names & {"TEI", "TEI.2", "teiCorpus"}:
        yield from xml_tei.read_documents(stream, elements)
    elif "mediawiki" in names:
        yield from xml_mediawiki.read_documents(stream, elements)
    elif "article" in names and names & {"front", "processing-meta"}:
        yield from xml_jats.read_documents(stream, elements)
    else:
        yield from xml_records.read_documents(stream, elements)


def _iter_elements(stream: InputStream) -> Iterator[Any]:
    """Yield each element at its end tag. The last is a wrapper, which permits several roots."""
    parser = etree.XMLPullParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        for chunk in chain(("<wrapper>",), _iter_sanitized_chunks(stream), ("</wrapper>",)):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())
        parser.close()
    except etree.XMLSyntaxError as error:
        detail = f"{error.msg[:200]}; correct the XML, or copy the file again"
        raise stream.make_read_error("damaged", detail, is_failure=True) from error


def _iter_sanitized_chunks(stream: InputStream) -> Iterator[str]:
    """Yield the text without declarations, and with HTML's named entities as references."""
    unknown_names: dict[str, None] = {}

    def replace_ampersand(match: re.Match[str]) -> str:
        if not match["name"]:
            return match["literal"] or "&amp;"
        if not (characters := html5.get(match["name"] + ";", "")):
            unknown_names[match["name"]] = None
        return "".join(f"&#{ord(character)};" for character in characters)

    pending_text = ""
    for chunk in chain(stream.iter_chunks(), (None,)):
        text = pending_text + (chunk or "")
        stream.validate_size(len(text))
        end = len(text) if chunk is None else text.rfind(">") + 1
        if chunk is not None and (cdata_start := text.rfind("<![CDATA[")) > text.rfind("]]>"):
            end = cdata_start
        text, pending_text = text[:end], text[end:]
        text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
        yield _CONTROL_CHARACTER.sub(" ", _AMPERSAND.sub(replace_ampersand, text))
    if unknown_names:
        detail = f"{', '.join([*unknown_names][:5])[:200]}; expand them with `xmllint --noent`"
        stream.on_skip(Skip(stream.name, "XML entities left out", detail))
