"""Read the body, tables, text boxes and notes of a DOCX file, with tracked changes accepted."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from zipfile import ZipFile

from lxml import etree

from thes.corpus.documents import Document, Skip
from thes.corpus.formats.docx_visibility import Visibility, get_attribute
from thes.corpus.formats.dublin_core import extract_dublin_core
from thes.corpus.formats.text import split_text
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document
from thes.corpus.superscripts import is_citation_mark

_NOTE_PARTS = ("word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES_PART = "docProps/core.xml"
_STYLES_PART = "word/styles.xml"
_NOTE_REFERENCES = ("{*}footnoteReference", "{*}endnoteReference")
_CHARACTERS_BY_TAG = frozendict(tab=" ", ptab=" ", br="\n", cr="\n", noBreakHyphen="-")
# Text boxes and moved text are stored twice. Deleted text is not in a `t` element.
_EXCLUDED_TAGS = ("{*}Fallback", "{*}moveFrom", "{*}del", "{*}oMath", "{*}rt")


def read_documents(stream: InputStream, archive: ZipFile) -> Iterator[Document]:
    yield create_document(
        stream, "paragraph", _extract_paragraphs(stream, archive), _extract_metadata(archive)
    )


def _extract_metadata(archive: ZipFile) -> dict[str, object]:
    if _PROPERTIES_PART not in archive.namelist():
        return {}
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    with archive.open(_PROPERTIES_PART) as part:
        return extract_dublin_core(etree.parse(part, parser).getroot())


def _extract_paragraphs(stream: InputStream, archive: ZipFile) -> Iterator[tuple[str, int]]:
    part_names = archive.namelist()
    body_parts = [
        name for name in part_names if name.startswith("word/document") and name.endswith(".xml")
    ]
    if not body_parts:
        raise stream.make_read_error("damaged", "word/document.xml is missing", is_failure=True)
    parser = etree.XMLParser(resolve_entities=False)
    styles = (
        etree.fromstring(archive.read(_STYLES_PART), parser) if _STYLES_PART in part_names else None
    )
    visibility = Visibility(styles)
    hidden_notes: set[tuple[str, str | None]] = set()
    visible_notes: set[tuple[str, str | None]] = set()
    paragraph_numbers = count(1)
    for name in body_parts[:1] + [name for name in _NOTE_PARTS if name in part_names]:
        with archive.open(name) as part:
            tags = ("{*}p", "{*}altChunk")
            for _, element in etree.iterparse(part, tag=tags, resolve_entities=False):
                if element.tag.endswith("altChunk"):
                    detail = "open the file in Word and save it again"
                    stream.on_skip(Skip(stream.name, "embedded document not read", detail))
                    continue
                note = next(element.iterancestors("{*}footnote", "{*}endnote"), None)
                is_hidden = (
                    _has_excluded_ancestor(element)
                    or visibility.is_container_hidden(element)
                    or (note is not None and _get_note_key(note) in hidden_notes)
                )
                for reference in element.iter(*_NOTE_REFERENCES):
                    run = reference.getparent()
                    if is_hidden or _has_excluded_ancestor(run) or visibility.is_run_hidden(run):
                        hidden_notes.add(_get_note_key(reference))
                    else:  # a moved reference is stored at both positions
                        visible_notes.add(_get_note_key(reference))
                if not is_hidden:
                    paragraph_number = next(paragraph_numbers)
                    paragraphs = split_text(_extract_text(element, visibility))
                    yield from ((text, paragraph_number) for text, _ in paragraphs)
                element.clear()
        hidden_notes -= visible_notes


def _has_excluded_ancestor(element: Any) -> bool:
    return next(element.iterancestors(*_EXCLUDED_TAGS), None) is not None


def _get_note_key(element: Any) -> tuple[str, str | None]:
    """Return the type and id of a note, or of the note that a reference points to."""
    return element.tag.rpartition("}")[2].removesuffix("Reference"), get_attribute(element, "id")


def _is_citation_run(run: Any, preceding_fragments: list[str]) -> bool:
    alignment = next(run.iter("{*}vertAlign"), None)
    return (
        alignment is not None
        and get_attribute(alignment, "val") == "superscript"
        and is_citation_mark("".join(preceding_fragments[-8:]), run.findtext("{*}t", ""))
    )


def _extract_text(paragraph: Any, visibility: Visibility) -> str:
    etree.strip_elements(paragraph, *_EXCLUDED_TAGS)
    fragments: list[str] = []
    for run in paragraph.iter("{*}r"):
        if visibility.is_run_hidden(run) or _is_citation_run(run, fragments):
            continue
        for element in run.iterchildren("{*}*"):
            tag = element.tag.rpartition("}")[2]
            fragments.append(
                (element.text or "") if tag == "t" else _CHARACTERS_BY_TAG.get(tag, "")
            )
    return "".join(fragments)
