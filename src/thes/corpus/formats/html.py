"""Read the prose of an HTML page, without scripts, code and navigation."""

import html
import re
from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from thes.corpus.documents import Document
from thes.corpus.formats.html_depth import exceeds_max_depth
from thes.corpus.formats.text import split_text
from thes.corpus.inline_code import PLACEHOLDER, render_code
from thes.corpus.input_stream import InputStream
from thes.corpus.limits import MAX_MARKUP_DEPTH
from thes.corpus.passages import create_document
from thes.corpus.superscripts import is_citation_mark

_BLOCK_SELECTOR = (
    "address, article, aside, blockquote, caption, center, dd, details, dialog, div, dl, dt,"
    " fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, label,"
    " legend, li, main, ol, p, pre, section, summary, table, td, th, tr, ul"
)
_NON_PROSE_SELECTOR = (
    "script, style, noscript, template, nav, svg, iframe, object, canvas, audio, video, select,"
    " button, textarea, title, rt, rp, del, [hidden], [aria-hidden=true], [role=navigation],"
    " [role=banner], [role=contentinfo], [role=search], body > header, body > footer,"
    " [style*='display:none'], [style*='display: none'], sup:has(> a), a:has(> sup), a.headerlink"
)
_PROPERTY_NAME = re.compile(
    r"(?:dc\.|dcterms\.|og:|article:|citation_)?(?:(?P<author>author|creator)|(?P<title>title)"
    r"|(?P<date>date|issued|published_time|publication_date)|(?P<keywords>keywords|tag|subject)"
    r"|(?P<description>description)|(?P<section>section)|(?P<publisher>publisher)"
    r"|(?P<genre>genre)|(?P<category>category)|(?P<year>year)|(?P<url>url))"
)
_MAX_MENU_ITEM_WORDS = 5
_CODE_SELECTOR = "code, kbd, samp, tt, math"
# Private-use characters that mark block and line ends in the extracted text.
_BLOCK_END, _LINE_END = "\U000f0000", "\U000f0001"
# XHTML allows <title/>, which an HTML parser treats as an unclosed start tag.
_SELF_CLOSING_TAG = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*)((?:\s[^<>]*)?)(?<=[\"'\s\w])/>")
_XHTML = re.compile(r"<\?xml\s|www\.w3\.org/1999/xhtml|DTD XHTML")
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)", re.DOTALL)


def read_documents(stream: InputStream) -> Iterator[Document]:
    markup = stream.read_text()
    if stream.filename.endswith((".xhtml", ".xht")) or _XHTML.search(markup, 0, 4096):
        markup = escape_cdata(markup)
    tree = _parse_html(stream, markup)
    metadata = _extract_metadata(tree)
    yield create_document(stream, "paragraph", zip(_extract_paragraphs(tree), count(1)), metadata)


def _extract_metadata(tree: LexborHTMLParser) -> dict[str, object]:
    properties: dict[str, list[str]] = {}
    for node in tree.css("meta[content]"):
        name = (node.attrs.get("name") or node.attrs.get("property") or "").lower()
        if (match := _PROPERTY_NAME.fullmatch(name)) and (content := node.attrs.get("content")):
            properties.setdefault(str(match.lastgroup), []).append(content)
    metadata: dict[str, object] = {
        name: [*dict.fromkeys(values)] if name in ("author", "keywords") else values[0]
        for name, values in properties.items()
    }
    if title := tree.css_first("head > title") or tree.css_first("h1"):
        metadata["title"] = " ".join(title.text().split())
    if tree.root and (language := tree.root.attrs.get("lang")):
        metadata["language"] = language
    return metadata


def escape_cdata(markup: str) -> str:
    """Rewrite XHTML's CDATA sections as escaped text, since HTML parses them as comments."""
    if "<![CDATA[" not in markup or "]]>" not in markup:
        return markup
    return _COMMENT_OR_CDATA.sub(lambda match: html.escape(match["text"] or ""), markup)


def extract_html_paragraphs(
    stream: InputStream, markup: str, excluded_selector: str = ""
) -> Iterator[str]:
    """Yield the paragraphs of `markup`, without the elements that match `excluded_selector`."""
    tree = _parse_html(stream, markup)
    for node in tree.css(excluded_selector) if excluded_selector else ():
        node.attrs["hidden"] = ""
    return _extract_paragraphs(tree)


def _parse_html(stream: InputStream, markup: str) -> LexborHTMLParser:
    markup = _SELF_CLOSING_TAG.sub(r"<\1\2></\1>", markup)
    if exceeds_max_depth(markup):
        detail = f"over {MAX_MARKUP_DEPTH:,} open elements; add the missing end tags"
        raise stream.make_read_error("nested too deeply", detail)
    return LexborHTMLParser(markup)


def _extract_paragraphs(tree: LexborHTMLParser) -> Iterator[str]:
    body = tree.body
    if body is None:
        return
    for link in body.css("li > a:only-child"):
        if link.parent and _is_menu_item(link.parent, link):
            link.attrs["hidden"] = ""
    for node in body.css("sup"):
        if node.prev and is_citation_mark(node.prev.text(), node.text()):
            node.attrs["hidden"] = ""
    for node in body.css(_BLOCK_SELECTOR):
        node.insert_before(_BLOCK_END)
        node.insert_after(_BLOCK_END)
    # Iterate in reverse, so that no node is accessed after its ancestor has been removed.
    for node in reversed(body.css(_NON_PROSE_SELECTOR)):
        node.decompose(recursive=False)
    for node in body.css("br"):
        node.replace_with(_LINE_END)
    for node in reversed(body.css("pre")):
        node.replace_with(_extract_preformatted_prose(node))
    for node in reversed(body.css(_CODE_SELECTOR)):
        node.replace_with(PLACEHOLDER if node.tag == "math" else render_code(node.text()))
    for block in body.text().split(_BLOCK_END):
        if _LINE_END in block:
            lines = "\n".join(" ".join(line.split()) for line in block.split(_LINE_END))
            yield from (text for text, _ in split_text(lines) if text)
        elif block and not block.isspace():
            yield block


def _is_menu_item(item: LexborNode, link: LexborNode) -> bool:
    return not item.text(deep=False).strip() and len(link.text().split()) <= _MAX_MENU_ITEM_WORDS


def _extract_preformatted_prose(node: LexborNode) -> str:
    """Return the text of a <pre> element with prose, as in mail archives, or an empty string."""
    text = node.text()
    words = text.split()
    alphabetic_count = sum(word.strip(".,;:!?\"'").isalpha() for word in words)
    is_prose = (
        len(words) >= 20 and alphabetic_count > 0.9 * len(words) and ". " in " ".join([*words, ""])
    )
    return text.replace("\n", _LINE_END) if is_prose and not node.css_first("code") else ""
