"""The `thes examples` command."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_heading, format_word, join_text, style_text, wrap_items
from thes.cli.output import format_each_group, print_rows
from thes.cli.query_notes import print_lookup_notes
from thes.query.results import Example
lazy from thes.query.thesaurus import Thesaurus


@click.command("examples", epilog="\b\nthes examples duty --relation obj-of --other impose")
@click.argument("word")
@options.pos
@options.relation
@click.option("--other", metavar="WORD", help="Only with this collocate.")
@click.option("--other-pos", metavar="POS", help="The collocate's part of speech.")
@options.add_top(10, "sentences")
@options.add_format()
@options.index
def run_examples(
    word: str,
    pos: str | None,
    relation: str | None,
    other: str | None,
    other_pos: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Show example sentences for a word.

    --relation and --other select a context, as `thes sketch` and `thes explain` print it.
    The sentences are stored in the index, so the corpus files are not required.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.examples(word, pos, top, relation=relation, other=other, other_pos=other_pos)
    print_lookup_notes(thesaurus.lookup(word, pos, rare=True), rows, "sentences in that context")
    print_rows(rows, Example, output_format, format_each_group(_format_examples))


def _format_examples(rows: Sequence[Example]) -> Iterator[str]:
    yield format_heading(format_word(rows[0].word, rows[0].pos))
    for row in rows:
        yield ""
        yield from wrap_items(_highlight_tokens(row))
        source = row.source.removeprefix(os.getcwd() + os.sep)
        location = f"{source}, {row.unit} {row.place}"
        has_own_id = row.document_id.partition("#")[0] != row.source.partition("#")[0]
        if name := row.title or (row.document_id if has_own_id else ""):
            location = f"{name} ({location})"
        yield style_text(f"    {location}", dim=True)


def _highlight_tokens(row: Example) -> Iterator[str]:
    """Yield the whitespace-separated tokens, with `row.spans` in colour or else in brackets."""
    use_color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for match in re.finditer(r"\S+", row.sentence):
        cursor, token_stop = match.span()
        parts = []
        for start, stop in row.spans:
            if start < token_stop and stop > cursor:
                text = row.sentence[max(start, cursor) : min(stop, token_stop)]
                if not use_color:
                    text = "[" * (start >= cursor) + text + "]" * (stop <= token_stop)
                parts += [row.sentence[cursor:start], style_text(text, bold=True, color="yellow")]
                cursor = stop
        yield join_text(*parts, row.sentence[cursor:token_stop])
