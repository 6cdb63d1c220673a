"""Read plain text that is hard-wrapped or has one paragraph or record per line."""

from collections.abc import Iterable, Iterator

from thes.corpus.documents import Document
from thes.corpus.embedded_markup import strip_embedded_markup
from thes.corpus.input_stream import InputStream
from thes.corpus.layout import split_paragraphs, strip_bullet
from thes.corpus.limits import MAX_RUN_LENGTH
from thes.corpus.page_layout import linearize_lines
from thes.corpus.passages import create_document, find_sentence_boundary

_WINDOW_SIZE = 1 << 18  # characters that share layout detection and dehyphenation statistics


def read_documents(stream: InputStream) -> Iterator[Document]:
    chunks = stream.iter_chunks()
    paragraphs = split_text_chunks(chunks) if stream.remaining_blocks else split_text(next(chunks))
    return iter((create_document(stream, "line", strip_embedded_markup(stream, paragraphs)),))


def split_text(text: str, first_line_number: int = 1) -> Iterable[tuple[str, int]]:
    """Return (text, first line number) for each paragraph of `text`."""
    text = text.rstrip()
    if "\n" not in text:
        return ((strip_bullet(text.lstrip()), first_line_number),)
    lines = text.split("\n")
    if (numbered_lines := linearize_lines(lines, has_pages="\f" in text)) is None:
        return split_paragraphs(lines, first_line_number)
    return (
        (paragraph, first_line_number + numbered_lines[index].line_index)
        for paragraph, index in split_paragraphs([line.text for line in numbered_lines], 0)
    )


def split_text_chunks(chunks: Iterator[str]) -> Iterator[tuple[str, int]]:
    text, line_number = "", 1
    for chunk in chunks:
        text += chunk
        while len(text) > 1.5 * _WINDOW_SIZE:
            end = _find_window_end(text)
            if text[end - MAX_RUN_LENGTH - 1 : end].isascii() and not text[end - 1].isspace():
                # Truncate a run that fills half the window; its prefix is still dropped later.
                start = max(text.rfind(space, 0, end) for space in " \t\n") + 1
                text = (
                    text[: start + MAX_RUN_LENGTH + 1]
                    + text[max(end, start + MAX_RUN_LENGTH + 1) :]
                )
                continue
            yield from split_text(text[:end], line_number)
            line_number += text.count("\n", 0, end)
            text = text[end:]
    yield from split_text(text, line_number)


def _find_window_end(text: str) -> int:
    for separator in ("\n\n", ".\n", "\n"):
        if (offset := text.rfind(separator, _WINDOW_SIZE // 2, _WINDOW_SIZE)) >= 0:
            return offset + len(separator)
    second_half = text[_WINDOW_SIZE // 2 : _WINDOW_SIZE]
    if second_half.isascii() and " " not in second_half and "\t" not in second_half:
        return _WINDOW_SIZE
    return find_sentence_boundary(text, _WINDOW_SIZE // 2, _WINDOW_SIZE)
