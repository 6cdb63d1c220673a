"""Read reStructuredText and Sphinx sources, without code, options and link targets."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import roles

from thes.corpus.documents import Document
from thes.corpus.inline_code import PLACEHOLDER, render_code
from thes.corpus.input_stream import InputStream
from thes.corpus.limits import MAX_RECORD_LENGTH
from thes.corpus.passages import create_document

_SETTINGS = frontend.get_default_settings(rst.Parser)
vars(_SETTINGS).update(
    file_insertion_enabled=False,  # a document must not read other files or URLs
    raw_enabled=False,
    report_level=5,
    halt_level=5,
    syntax_highlight="none",
    line_length_limit=MAX_RECORD_LENGTH,
)
_ROLE = re.compile(r":([\w:.+-]+):`[~!]?(.*?)(?:\s*<([^<>]*)>)?`", re.DOTALL)
_PROSE_ROLES = frozenset(
    {"term", "ref", "doc", "abbr", "dfn", "guilabel", "menuselection", "download", "any"}
)
_DIRECTIVE = re.compile(
    r"\.\. +(?P<name>[\w:.+-]+?) ?::(?P<arguments>.*(?:\n[ \t]+\S.*)*)(?P<body>(?s:.*))"
)
_OPTION = re.compile(r"^\s*:[\w-]+:(?!`).*", re.MULTILINE)
_NON_PROSE_DIRECTIVE = re.compile(
    r"code|toctree|include|raw|math|test|index|auto(?:summary)|graph|uml|mermaid|production"
    r"|table|python|jupyter|plot|highlight|console|prompt|image|meta|contents|literal|gallery"
)
# Directives whose first lines, after an optional version number, are already prose.
_ADMONITION = re.compile(r"seealso|todo|note|warning|version\w+|deprecated|impl-detail")
_NON_PROSE_NODES = (
    nodes.FixedTextElement,
    nodes.Invisible,
    nodes.field_name,
    nodes.option_group,
    nodes.label,
    nodes.raw,
)


def read_documents(stream: InputStream) -> Iterator[Document]:
    tree = _parse_rst(stream.read_text())
    metadata: dict[str, object] = {}
    if title := tree.next_node(nodes.title):
        metadata["title"] = _render_inline(title, tree)
    # A field list before the first paragraph holds the document's properties.
    fields = tree.next_node(lambda node: isinstance(node, nodes.field_list | nodes.paragraph))
    if isinstance(fields, nodes.field_list):
        metadata |= {field[0].astext().lower(): field[1].astext() for field in fields.children}
        fields.clear()
    yield create_document(stream, "line", _extract_paragraphs(tree, tree, 0), metadata)


def _parse_rst(source: str) -> Any:
    tree = utils.new_document("", _SETTINGS)
    registry = roles._roles  # a `role` directive would otherwise affect later documents
    roles._roles = registry.copy()
    try:
        rst.Parser().parse(source, tree)
    finally:
        roles._roles = registry
    return tree


def _extract_paragraphs(node: Any, tree: Any, line_offset: int) -> Iterator[tuple[str, int]]:
    if isinstance(node, nodes.system_message):
        yield from _extract_directive_body(node, line_offset)
    elif isinstance(node, nodes.TextElement) and not isinstance(node, _NON_PROSE_NODES):
        line_number = node.line or utils.get_source_line(node)[1] or 1
        line_number -= isinstance(node.parent, nodes.section) and isinstance(node, nodes.title)
        yield _render_inline(node, tree), line_offset + max(line_number, 1)
    elif not isinstance(node, _NON_PROSE_NODES):
        for child in node.children:
            yield from _extract_paragraphs(child, tree, line_offset)


def _extract_directive_body(message: Any, line_offset: int) -> Iterator[tuple[str, int]]:
    """Read a Sphinx directive, whose source docutils quotes in the error `message`."""
    block = message.next_node(nodes.literal_block)
    directive = _DIRECTIVE.match(block.astext()) if block else None
    if not directive or _NON_PROSE_DIRECTIVE.search(directive["name"]):
        return
    arguments = _OPTION.sub("", directive["arguments"])
    if _ADMONITION.fullmatch(directive["name"]):
        arguments = re.sub(r"(?m)\A *\d\S*|^[ \t]+", "", arguments).lstrip(" ")
    else:
        arguments = "\n" * arguments.count("\n")
    tree = _parse_rst(arguments + textwrap.dedent(directive["body"]))
    yield from _extract_paragraphs(tree, tree, line_offset + message.get("line", 1) - 1)


def _render_inline(node: Any, tree: Any) -> str:
    match node:
        case nodes.Text():
            return str(node.astext())
        case nodes.problematic() if role := _ROLE.fullmatch(node.astext()):
            if role[1].startswith(("cite", "footcite")):
                return ""
            is_prose = role[1].rpartition(":")[2] in _PROSE_ROLES or role[3]
            return str(role[2]) if is_prose else render_code(role[2])
        case nodes.literal():
            return render_code(node.astext())
        case nodes.math():
            return PLACEHOLDER
        case nodes.reference() if node.get("refuri", "").endswith(node.astext()):
            return PLACEHOLDER
        case nodes.footnote_reference() | nodes.citation_reference() | nodes.image() | nodes.raw():
            return ""
        case nodes.substitution_reference():
            definition = tree.substitution_defs.get(node["refname"])
            is_text = definition is not None and "replace::" in definition.rawsource
            return str(definition.astext()) if is_text else PLACEHOLDER
    return "".join(_render_inline(child, tree) for child in node.children)
