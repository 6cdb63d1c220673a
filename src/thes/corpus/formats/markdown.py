"""Read Markdown paragraphs, headings, list items and table cells, without code or link targets."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from thes.corpus.dehyphenation import Dehyphenator
from thes.corpus.documents import Document
from thes.corpus.formats.front_matter import split_front_matter
from thes.corpus.formats.markdown_extensions import strip_extensions
from thes.corpus.inline_code import PLACEHOLDER, render_code
from thes.corpus.input_stream import InputStream
from thes.corpus.layout import ends_sentence, split_paragraphs
from thes.corpus.passages import create_document
from thes.corpus.superscripts import is_citation_mark
lazy from thes.corpus.formats.html import extract_html_paragraphs

_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
# MDX has no indented code blocks.
_MDX_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "code"])
_INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_INLINE_SYNTAX = re.compile(r"[*_`\[<&\\~]")
# Syntax that CommonMark leaves as text: footnote markers, task boxes and unresolved references.
_EXTENSION_SYNTAX = re.compile(r"\[\^[\w-]+\]:?|^\[[ xX]\] |\[([^\[\]]+)\]\[[^\[\]]*\]")
_MAX_HEADING_WORDS = 4
_WINDOW_SIZE = 1 << 18


def read_documents(stream: InputStream) -> Iterator[Document]:
    metadata: dict[str, object] = {}
    yield create_document(stream, "line", _extract_paragraphs(stream, metadata), metadata)


def _extract_paragraphs(
    stream: InputStream, metadata: dict[str, object]
) -> Iterator[tuple[str, int]]:
    for first_line_number, lines, tokens, references in _parse_windows(stream, metadata):
        dehyphenator = Dehyphenator(list(map(str.strip, lines)))
        line_number = first_line_number
        for index, token in enumerate(tokens):
            line_number = first_line_number + token.map[0] if token.map else line_number
            if token.type == "html_block":
                yield from (
                    (text, line_number) for text in extract_html_paragraphs(stream, token.content)
                )
            elif token.type == "inline" and not token.content.startswith("$$"):
                inline_lines = [
                    inline_line.strip()
                    for inline_line in _strip_inline_markup(token.content, references).split("\n")
                ]
                if tokens[index - 1].tag == "h1":
                    metadata.setdefault("title", inline_lines[0])
                if len(inline_lines) == 1:
                    yield inline_lines[0], line_number
                else:
                    parts = split_paragraphs(inline_lines, line_number, dehyphenator=dehyphenator)
                    yield from _join_sentences(parts) if ends_sentence(inline_lines[-1]) else parts


def _join_sentences(parts: Iterator[tuple[str, int]]) -> list[tuple[str, int]]:
    """Rejoin the sentences of a paragraph whose lines are uneven without their markup."""
    joined: list[tuple[str, int]] = []
    for text, line_number in parts:
        previous = joined[-1][0] if joined else "."
        is_heading = previous.count(" ") < _MAX_HEADING_WORDS and not text[:1].islower()
        if ends_sentence(previous) or is_heading:
            joined.append((text, line_number))
        else:
            joined[-1] = (f"{previous} {text}", joined[-1][1])
    return joined


def _parse_windows(
    stream: InputStream, metadata: dict[str, object]
) -> Iterator[tuple[int, list[str], list[Token], dict[str, Any]]]:
    """Yield (first line number, lines, tokens, link references) per window of complete blocks."""
    references: dict[str, Any] = {}
    text, first_line_number, min_length = "", 1, _WINDOW_SIZE
    is_mdx = stream.filename.endswith(".mdx")
    parser = _MDX_BLOCK_PARSER if is_mdx else _BLOCK_PARSER
    for chunk_index, chunk in enumerate(stream.iter_chunks()):
        if not chunk_index:
            front_matter, chunk = split_front_matter(chunk)
            metadata |= front_matter
        text += chunk
        if len(text) < min_length:
            continue
        stream.validate_size(len(text))
        tokens = parser.parse(strip_extensions(text, is_mdx), references)
        block_starts = [
            (token.map[0], index)
            for index, token in enumerate(tokens)
            if token.map and not token.level
        ]
        # The last block may continue in the next chunk.
        end_line, end_token = block_starts[-1] if block_starts else (0, 0)
        lines = text.split("\n")
        yield first_line_number, lines[:end_line], tokens[:end_token], references
        text, first_line_number = "\n".join(lines[end_line:]), first_line_number + end_line
        min_length = max(_WINDOW_SIZE, 2 * len(text))
    tokens = parser.parse(strip_extensions(text, is_mdx), references)
    yield first_line_number, text.split("\n"), tokens, references


def _strip_inline_markup(source: str, references: dict[str, Any]) -> str:
    if not _INLINE_SYNTAX.search(source):
        return source
    fragments: list[str] = []
    is_in_autolink = is_in_superscript = False
    for token in _INLINE_PARSER.parseInline(source, references)[0].children or ():
        if token.type == "text":
            if not (is_in_superscript and is_citation_mark("".join(fragments[-4:]), token.content)):
                fragments.append(PLACEHOLDER if is_in_autolink else token.content)
        elif token.type == "code_inline":
            fragments.append(render_code(token.content))
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            fragments.append("\n")
        is_in_superscript = token.type == "html_inline" and token.content == "<sup>"
        is_in_autolink = token.markup == "autolink" and token.type == "link_open"
    return _EXTENSION_SYNTAX.sub(r"\1", "".join(fragments))
