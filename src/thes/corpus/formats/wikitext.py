"""Read MediaWiki markup, without templates, references, tables, images and categories."""

import re
from collections.abc import Iterator
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from thes.corpus.documents import Document
from thes.corpus.inline_code import PLACEHOLDER, render_code
from thes.corpus.input_stream import InputStream
from thes.corpus.passages import create_document

# Removed before parsing, because one unbalanced tag inside them turns the rest into text.
_NOTE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*+>(?:(?!<ref\b).)*?</ref\s*>", re.S | re.I
)
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
_EMPTY_BRACKETS = re.compile(r" ?\([\s,;]*+\)|(?<=\()[,; ]++")
_NON_PROSE_TAGS = frozenset(
    "ref references table gallery pre source syntaxhighlight timeline score graph imagemap"  # noqa: SIM905
    " templatedata mapframe inputbox includeonly".split()
)
_BLOCK_TAGS = frozenset({"li", "dd", "dt", "br", "p", "div", "blockquote", "hr"})
# A file, category or interlanguage link. Namespace names are localized, but have no space after
# the colon, unlike titles such as "Alien: Covenant".
_NAMESPACE_LINK = re.compile(
    r"\s*(?:(?i:file|image|category)\s*:|[^\W\d_][\w-]++:(?=\S))", re.IGNORECASE
)
_INTERWIKI_LINK = re.compile(r"(?:w|wikt|wiktionary|s|wikisource):", re.IGNORECASE)
# Templates that display their last positional argument.
_TEXT_TEMPLATE = re.compile(r"lang(?:-\w+|x)?|nowrap|nobr|small|em|transl(?:iteration)?|sic")
_BLOCK_BREAK = "\n\n"


def read_documents(stream: InputStream) -> Iterator[Document]:
    yield create_document(stream, "paragraph", extract_wiki_paragraphs(stream.read_text()))


def extract_wiki_paragraphs(source: str) -> Iterator[tuple[str, int]]:
    """Yield (text, paragraph number) for each paragraph, heading and list item of `source`."""
    source = re.sub(r"(?m)^[*#:;].*", r"\n\g<0>\n", source)
    paragraphs = filter(None, map(str.strip, strip_wikitext(source).split(_BLOCK_BREAK)))
    return ((text, number) for number, text in enumerate(paragraphs, 1))


def strip_wikitext(source: str) -> str:
    """Return the text that `source` displays, with blank lines around its blocks."""
    code = mwparserfromhell.parse(_NOTE.sub("", source), skip_style_tags=True)
    return _EMPTY_BRACKETS.sub("", _EMPHASIS_OR_SWITCH.sub("", _render_wikicode(code)))


def _render_wikicode(code: Any) -> str:
    return "".join(map(_render_node, code.nodes)) if code is not None else ""


def _render_node(node: Any) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Heading():
            return _BLOCK_BREAK + _render_wikicode(node.title) + _BLOCK_BREAK
        case nodes.Wikilink():
            title = str(node.title)
            if _NAMESPACE_LINK.match(title) and not _INTERWIKI_LINK.match(title):
                return ""
            return _render_wikicode(node.text or node.title).lstrip(":")
        case nodes.ExternalLink():
            return _render_wikicode(node.title) if node.brackets else PLACEHOLDER
        case nodes.Template():
            return _render_template(node)
        case nodes.Tag():
            return _render_tag(node)
    return ""


def _render_template(template: Any) -> str:
    name = str(template.name).strip().lower()
    arguments = [argument.value for argument in template.params if not argument.showkey]
    if name in ("convert", "cvt"):
        return " ".join(map(_render_wikicode, arguments[:2]))
    return _render_wikicode(arguments[-1]) if arguments and _TEXT_TEMPLATE.fullmatch(name) else ""


def _render_tag(tag: Any) -> str:
    name = str(tag.tag).strip().lower()
    if name in _NON_PROSE_TAGS:
        return ""
    if name in ("math", "chem"):
        return PLACEHOLDER
    text = _render_wikicode(tag.contents)
    if name in ("code", "tt", "kbd"):
        return render_code(text)
    return _BLOCK_BREAK + text + _BLOCK_BREAK if name in _BLOCK_TAGS else text
