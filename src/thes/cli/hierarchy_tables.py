"""The output of `thes broader` and `thes narrower`."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from thes.cli.formatting import format_heading, format_table, format_word, style_text, wrap_items
from thes.cli.output import print_note, print_rows
from thes.query.hierarchy_results import HierarchyLink

_SENTENCE_COUNT, _MAX_SENTENCE_LENGTH = 3, 400


def print_links(rows: Sequence[HierarchyLink], term: str, title: str, output_format: str) -> None:
    print_rows(rows, HierarchyLink, output_format, lambda rows: _format_links(rows, title))
    if not rows:
        print_note(f"The corpus has no evidence for a {title} of {term!r}.")


def _format_links(rows: Sequence[HierarchyLink], title: str) -> Iterator[str]:
    yield format_heading(format_word(rows[0].word, rows[0].pos))
    yield from format_table(
        [title, ">score", "evidence"],
        ([row.neighbor, f"{row.score:.2f}", _format_evidence(row)] for row in rows),
    )
    sentences = {row.sentence: row.source for row in rows if row.sentence}
    for sentence, source in list(sentences.items())[:_SENTENCE_COUNT]:
        yield ""
        words = shorten(sentence, _MAX_SENTENCE_LENGTH, placeholder=" ...").split(" ")
        yield from wrap_items([style_text(word) for word in words])
        yield style_text(f"  {source}", dim=True)


def _format_evidence(row: HierarchyLink) -> str:
    return ", ".join(
        f"{name} ({row.pattern_count:,})" if name == "pattern" else name for name in row.evidence
    )
