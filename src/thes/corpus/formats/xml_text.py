"""Extract paragraphs from an XML element, by the rules of its vocabulary."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from thes.corpus.dehyphenation import Dehyphenator
from thes.corpus.inline_code import PLACEHOLDER, render_code
from thes.corpus.superscripts import is_citation_mark

_EMPTY_BRACKETS = re.compile(r"\s?[\[(][\s,;–-]*+[\])]")  # left by removed citation marks
_SOFT_BREAK = "\0"  # cannot occur in XML


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """Local element names by role. Any other element is inline if its parent has text."""

    blocks: frozenset[str]
    inline: frozenset[str] = frozenset()  # even if its parent has no text
    notes: frozenset[str] = frozenset()  # read after the paragraph that contains them
    code: frozenset[str] = frozenset()
    formulas: frozenset[str] = frozenset()
    spaced: frozenset[str] = frozenset()  # inline, but separated by spaces
    is_excluded: Callable[[str, Any], bool] = lambda name, element: False


def get_local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def get_text(element: Any) -> str:
    """Return all text in `element`, which may be None, with single spaces."""
    return " ".join("".join(element.itertext()).split()) if element is not None else ""


def get_attributes(element: Any) -> dict[str, Any]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def release_element(element: Any) -> None:
    """Remove a consumed `element` from the tree, so that memory use is bounded."""
    element.clear()
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def extract_xml_paragraphs(element: Any, vocabulary: Vocabulary) -> Iterator[tuple[str, int]]:
    """Yield (text, line number) for each paragraph in `element`."""
    fragments: list[str] = []
    notes: list[Any] = []
    line_number = element.sourceline

    def flush_paragraph(next_line_number: int) -> Iterator[tuple[str, int]]:
        nonlocal line_number
        if text := _join_fragments(fragments):
            yield text, line_number
        fragments.clear()
        line_number = next_line_number
        for note in notes:
            yield from extract_xml_paragraphs(note, vocabulary)
        notes.clear()

    def visit_children(parent: Any, is_inline: bool) -> Iterator[tuple[str, int]]:
        fragments.append(parent.text or "")
        has_text = (
            is_inline
            or bool((parent.text or "").strip())
            or any((child.tail or "").strip() for child in parent)
        )
        for child in parent:
            name = get_local_name(child)
            if vocabulary.is_excluded(name, child):
                pass
            elif name in vocabulary.notes:
                notes.append(child)
            elif name in vocabulary.formulas:
                fragments.append(PLACEHOLDER)
            elif name in vocabulary.code:
                fragments.append(render_code(get_text(child)))
            elif name in ("lb", "pb", "cb", "br", "break"):
                fragments.append(_SOFT_BREAK if child.get("break") != "no" else "\xad\0")
            elif name == "sup" and is_citation_mark("".join(fragments[-4:]), get_text(child)):
                pass
            elif name in vocabulary.blocks or not (has_text or name in vocabulary.inline):
                yield from flush_paragraph(child.sourceline)
                yield from visit_children(child, is_inline=False)
                yield from flush_paragraph(child.sourceline)
            else:
                fragments.append(" " * (name in vocabulary.spaced))
                yield from visit_children(child, is_inline=True)
            fragments.append(child.tail or "")

    yield from visit_children(element, is_inline=False)
    yield from flush_paragraph(0)


def _join_fragments(fragments: list[str]) -> str:
    text = "".join(fragments)
    if _SOFT_BREAK in text:
        text = re.sub(r"[-¬]?\s*\xad\0[\s\0]*", "", text)
        lines = [*filter(None, map(str.strip, text.split(_SOFT_BREAK)))]
        text = Dehyphenator(lines).join_lines(lines) if lines else ""
    return _EMPTY_BRACKETS.sub("", text).strip()
