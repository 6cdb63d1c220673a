"""Read a PDF's text layer, unwrapped across pages, without running headers and page numbers."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD

from thes.corpus.documents import Document
from thes.corpus.input_stream import InputStream, normalize_newlines
from thes.corpus.layout import split_paragraphs
from thes.corpus.page_layout import strip_line_numbers
from thes.corpus.passages import create_document
from thes.corpus.record_errors import RecordErrorLog
from thes.corpus.running_headers import find_running_headers

_PAGE_BATCH_SIZE = 200
_HYPHENATION_MARK = re.compile("[\x02\ufffe]\n?")  # PDFium's marks for a hyphen at a line's end
_FOOTNOTE_MARK = re.compile(r"^\d{1,2}(?=[A-Z][a-z])")
_SPACING_ACCENT = re.compile("([¨´])([aeiouAEIOU])")  # older TeX draws the accent, then the letter
_COMBINING_ACCENTS = frozendict({"¨": "\u0308", "´": "\u0301"})
_PROPERTIES = ("Title", "Author", "Subject", "Keywords", "CreationDate")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_DOT_LEADER = re.compile(r"(?:\. ?){6}")  # as in a table of contents


def read_documents(stream: InputStream) -> Iterator[Document]:
    metadata: dict[str, object] = {}
    yield create_document(stream, "page", _extract_paragraphs(stream, metadata), metadata)


def _extract_paragraphs(
    stream: InputStream, metadata: dict[str, object]
) -> Iterator[tuple[str, int]]:
    error_log, has_text = RecordErrorLog(stream, "page"), False
    with stream.open_seekable() as file:
        try:
            pdf = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise stream.make_read_error(
                    "encrypted", "save a copy without the password"
                ) from error
            raise
        with closing(pdf):
            metadata |= _extract_metadata(pdf)
            for start in range(0, len(pdf), _PAGE_BATCH_SIZE):
                page_numbers = range(start + 1, min(start + _PAGE_BATCH_SIZE, len(pdf)) + 1)
                lines, line_pages = _join_pages(
                    {
                        page_number: _extract_page_lines(pdf, page_number, error_log)
                        for page_number in page_numbers
                    }
                )
                for text, line_index in split_paragraphs(lines, 0, is_wrapped=True):
                    has_text = True
                    yield text, line_pages[line_index]
    error_log.report(has_text)
    if not has_text:
        raise stream.make_read_error("no text layer", "if it is a scan, run OCR on it first")


def _extract_metadata(pdf: pypdfium2.PdfDocument) -> dict[str, str]:
    metadata = {}
    for key in _PROPERTIES:
        with suppress(UnicodeDecodeError):  # an invalid property must not cost the text
            metadata[key.lower()] = pdf.get_metadata_value(key)
    if date := _DATE.match(metadata.pop("creationdate", "")):
        metadata["date"] = "-".join(filter(None, date.groups()))
    return {key: value for key, value in metadata.items() if value}


def _extract_page_lines(
    pdf: pypdfium2.PdfDocument, page_number: int, error_log: RecordErrorLog
) -> list[str]:
    try:
        with closing(pdf[page_number - 1]) as page, closing(page.get_textpage()) as text_page:
            text = text_page.get_text_range()
    except pypdfium2.PdfiumError as error:
        error_log.add(page_number, "broken page", str(error))
        return []
    text = _SPACING_ACCENT.sub(lambda match: match[2] + _COMBINING_ACCENTS[match[1]], text)
    lines = _HYPHENATION_MARK.sub("-\n", normalize_newlines(text)).split("\n")
    return [line.strip() for line in lines if line.strip() and not _DOT_LEADER.search(line)]


def _join_pages(pages: dict[int, list[str]]) -> tuple[list[str], list[int]]:
    """Return the lines of `pages` without headers and line numbers, and each line's page number."""
    pages = {
        page_number: [*filter(None, map(str.strip, strip_line_numbers(page)))]
        for page_number, page in pages.items()
    }
    headers = find_running_headers(pages)
    lines, line_pages = [], []
    for page_number, page in pages.items():
        for index, line in enumerate(page):
            if (page_number, index) not in headers:
                fragments = _FOOTNOTE_MARK.sub("\n", line).split("\n")
                lines += fragments
                line_pages += [page_number] * len(fragments)
    return lines, line_pages
