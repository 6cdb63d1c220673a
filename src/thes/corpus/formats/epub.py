"""Read the chapters of an EPUB file in spine order."""

import posixpath
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from thes.corpus.documents import Document, Skip
from thes.corpus.formats.dublin_core import extract_dublin_core
from thes.corpus.formats.html import escape_cdata, extract_html_paragraphs
from thes.corpus.input_stream import InputStream, read_blocks
from thes.corpus.passages import create_document
from thes.files import detect_encoding

_ENCRYPTION_PATH = "META-INF/encryption.xml"


def read_documents(stream: InputStream, archive: ZipFile) -> Iterator[Document]:
    metadata = extract_dublin_core(_parse_xml(archive, _find_package_path(archive)))
    paragraphs = zip(_extract_paragraphs(stream, archive), count(1))
    yield create_document(stream, "paragraph", paragraphs, metadata)


def _extract_paragraphs(stream: InputStream, archive: ZipFile) -> Iterator[str]:
    names = set(archive.namelist())
    chapter_paths = _list_chapter_paths(archive)
    if _ENCRYPTION_PATH in names:
        cipher_references = _parse_xml(archive, _ENCRYPTION_PATH).iter("{*}CipherReference")
        if any(
            unquote(reference.get("URI", "")) in chapter_paths for reference in cipher_references
        ):
            raise stream.make_read_error("encrypted", "the book is under DRM")
    for path in chapter_paths:
        if path not in names:
            stream.on_skip(Skip(stream.name, "missing chapter", path))
            continue
        with archive.open(path) as file:
            chapter = stream.create_child(stream.name, path, read_blocks(file))
            encoding = detect_encoding(chapter.head, is_complete=chapter.remaining_blocks is None)
            chapter.encoding = encoding or chapter.encoding
            yield from extract_html_paragraphs(stream, escape_cdata(chapter.read_text()))


def _find_package_path(archive: ZipFile) -> str:
    container = _parse_xml(archive, "META-INF/container.xml")
    return str(container.find(".//{*}rootfile").get("full-path"))


def _list_chapter_paths(archive: ZipFile) -> list[str]:
    path = _find_package_path(archive)
    package = _parse_xml(archive, path)
    paths_by_id = {
        item.get("id"): posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
        for item in package.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine_ids = dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref"))
    return [
        posixpath.normpath(paths_by_id[item_id]) for item_id in spine_ids if item_id in paths_by_id
    ]


def _parse_xml(archive: ZipFile, path: str) -> Any:
    with archive.open(path) as file:
        return etree.parse(file, etree.XMLParser(resolve_entities=False, recover=True)).getroot()
