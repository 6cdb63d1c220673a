"""The `thes senses` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    add_commas,
    format_count,
    format_heading,
    format_neighbor,
    format_word,
    style_text,
    wrap_items,
)
from thes.cli.output import format_each_group, group_rows, print_rows
from thes.cli.query_notes import print_lookup_notes
from thes.query.results import SenseMember
lazy from thes.query.thesaurus import Thesaurus


@click.command("senses", epilog="\b\nthes senses plant --pos noun")
@click.argument("word")
@options.pos
@options.add_measure()
@options.add_top(15, "neighbours per sense")
@options.add_format()
@options.index
def run_senses(
    word: str,
    pos: str | None,
    measure: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Group a word's neighbours by sense.

    Each sense is labelled with the contexts that its members share with the word and that
    distinguish it from the other senses, and with a broader term where its members share one.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.senses(word, pos, top, measure)
    print_lookup_notes(thesaurus.lookup(word, pos), rows, "neighbours")
    print_rows(rows, SenseMember, output_format, format_each_group(_format_senses))


def _format_senses(rows: Sequence[SenseMember]) -> Iterator[str]:
    senses = group_rows(rows, "sense")
    yield format_heading(format_word(rows[0].word, rows[0].pos), format_count(len(senses), "sense"))
    for members in senses:
        neighbors = [format_neighbor(row.neighbor, row.opposite) for row in members]
        first_line, *continuation_lines = wrap_items(add_commas(neighbors), indent=3)
        yield ""
        yield style_text(f"{members[0].sense:<3}", bold=True) + first_line.lstrip()
        yield from continuation_lines
        if broader := members[0].broader:
            yield style_text(f"   broader term: {broader}", color="cyan")
        label = ["contexts:", *add_commas([str(context) for context in members[0].contexts])]
        yield from wrap_items([style_text(item, color="cyan") for item in label], indent=3)
