"""Read the last revision of each article in a MediaWiki dump or export."""

import re
from collections.abc import Iterator
from typing import Any

from thes.corpus.documents import Document
from thes.corpus.formats.wikitext import extract_wiki_paragraphs
from thes.corpus.formats.xml_text import get_local_name, release_element
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document

_CATEGORY = re.compile(r"\[\[\s*Category\s*:\s*([^\[\]|]+)", re.IGNORECASE)


def read_documents(stream: InputStream, elements: Iterator[Any]) -> Iterator[Document]:
    source = timestamp = ""
    for element in elements:
        name = get_local_name(element)
        if name == "revision":
            is_wikitext = element.findtext("{*}model", "wikitext") == "wikitext"
            source = element.findtext("{*}text", "") if is_wikitext else ""
            timestamp = element.findtext("{*}timestamp", "")
            release_element(element)
        elif name == "page":
            is_redirect = (
                element.find("{*}redirect") is not None or source[:9].upper() == "#REDIRECT"
            )
            if element.findtext("{*}ns", "0").strip() == "0" and not is_redirect:
                metadata = {
                    "id": element.findtext("{*}id"),
                    "title": element.findtext("{*}title"),
                    "date": timestamp[:10],
                    "category": [category.strip() for category in _CATEGORY.findall(source)],
                }
                line_number = element.sourceline
                paragraphs = [(text, line_number) for text, _ in extract_wiki_paragraphs(source)]
                yield create_document(stream, "line", paragraphs, metadata)
            source = timestamp = ""
            release_element(element)
