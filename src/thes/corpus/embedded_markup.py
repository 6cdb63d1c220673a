"""Remove the HTML tags, entities, wiki links and backslash escapes that plain text contains."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from thes.corpus.input_stream import InputStream
from thes.corpus.layout import split_paragraphs
lazy from thes.corpus.formats.html import extract_html_paragraphs
lazy from thes.corpus.formats.html_field import convert_to_html
lazy from thes.corpus.formats.wikitext import strip_wikitext

_ENTITY = re.compile(r"&(?:amp;)*([a-zA-Z][a-zA-Z\d]{1,30};|#\d{1,7};|#[xX][\da-fA-F]{1,6};)")
_WIKI_LINK = re.compile(r"\[\[[^\W\d][^\[\]\n]{0,200}\]\]")
# An escape where a line may end or inside a word, as opposed to a path, a command or a mention.
_ESCAPE_EVIDENCE = re.compile(
    r"""\\(?:(?:(?<=[.!?,]\\)|(?<=[.!?]"\\))(?:r\\)?n"""
    r"""|(?<=\w\\)(?:r\\n|n(?=\\n|[A-Z ])|['"](?=[\w ]))"""
    r"|u(?:00[a-fA-F]|20[12])[\da-fA-F])"
)
_ESCAPE = re.compile(
    r"""(?P<path>\b[A-Z]:\\\S*+)|\\(?:u(?P<code>[\da-fA-F]{4})|(?:r\\+)?(?P<character>[nrt'"/]))"""
)
_ESCAPED_CHARACTERS = frozendict(n="\n", r="\n", t=" ")


def strip_embedded_markup(
    stream: InputStream, paragraphs: Iterable[tuple[str, int]]
) -> Iterator[tuple[str, int]]:
    """Yield the plain paragraphs of each (text, source position) pair."""
    for paragraph in paragraphs:
        text, source_position = paragraph
        if "<" in text or "&" in text or "\\" in text or ("[" in text and "[[" in text):
            yield from ((part, source_position) for part in _strip_markup(stream, text))
        else:
            yield paragraph


def decode_entities(text: str) -> str:
    """Decode HTML entities that end with a semicolon, even if they were escaped repeatedly."""
    return _ENTITY.sub(_decode_entity, text)


def _decode_entity(match: re.Match[str]) -> str:
    return html.unescape("&" + match[1]) if match[1][0] == "#" else html5.get(match[1], match[0])


def _strip_markup(stream: InputStream, text: str) -> Iterable[str]:
    if "\\" in text and _ESCAPE_EVIDENCE.search(text):
        text = _ESCAPE.sub(_decode_escape, text)
    if "[[" in text and _WIKI_LINK.search(text):
        text = strip_wikitext(text)
    if "&" in text and "<" not in text:
        text = decode_entities(text)  # may reveal escaped tags
    if "<" in text and (markup := convert_to_html(text)):
        return extract_html_paragraphs(stream, markup)
    text = decode_entities(text)
    return [part for part, _ in split_paragraphs(text.split("\n"))] if "\n" in text else (text,)


def _decode_escape(match: re.Match[str]) -> str:
    if match["code"]:
        return chr(int(match["code"], 16))
    return match["path"] or _ESCAPED_CHARACTERS.get(match["character"], match["character"])
