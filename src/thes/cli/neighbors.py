"""The `thes neighbors` command."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    format_bar,
    format_count,
    format_heading,
    format_table,
    format_word,
    style_text,
)
from thes.cli.output import format_each_group, print_note, print_rows
from thes.cli.query_notes import print_lookup_notes
from thes.query.results import Neighbor
lazy from thes.query.thesaurus import Thesaurus


@click.command("neighbors", epilog="\b\nthes neighbors duty --pos noun --contexts 3")
@click.argument("word")
@options.pos
@options.add_measure()
@options.add_top(20, "neighbours")
@click.option(
    "--contexts",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="List the top N contexts that each neighbour shares with the word.",
)
@options.add_format()
@options.index
def run_neighbors(
    word: str,
    pos: str | None,
    measure: str | None,
    top: int | None,
    contexts: int,
    output_format: str,
    index_directory: Path,
) -> None:
    """List the words most similar to a word.

    Each row has the score, the neighbour's frequency and the number of shared contexts. Likely
    opposites and abbreviations are labelled. WORD may be in any case or inflection. Quote a
    multi-word term.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.neighbors(word, pos, top, measure, contexts=contexts)
    lookup = thesaurus.lookup(word, pos)
    print_lookup_notes(lookup, rows, "neighbours: no other headword shares its contexts")
    stored_top = thesaurus.index.manifest.top
    if top and top > stored_top and any(row.rank == stored_top for row in rows):
        limit = format_count(stored_top, "neighbour")
        command = options.format_command(index_directory, "score", "--top", str(top))
        print_note(f"The index stores {limit} per word. For more: {command}")
    frequencies = {(match.word, match.pos): match.frequency for match in lookup.words}
    print_rows(
        rows, Neighbor, output_format, format_each_group(partial(_format_entry, frequencies))
    )


def _format_entry(
    frequencies: dict[tuple[str, str], int], rows: Sequence[Neighbor]
) -> Iterator[str]:
    headword = rows[0].word, rows[0].pos
    yield format_heading(format_word(*headword), format_count(frequencies[headword], "occurrence"))
    yield from format_table(
        [">", "neighbor", ">score", "", ">frequency", ">shared", "", "best shared contexts"],
        (
            [
                style_text(str(row.rank), dim=True),
                row.neighbor,
                row.score,
                format_bar(row.score / rows[0].score),
                row.frequency,
                row.shared,
                _format_label(row),
                ", ".join(map(str, row.contexts)),
            ]
            for row in rows
        ),
    )


def _format_label(row: Neighbor) -> str:
    if row.abbreviation:
        return style_text("abbreviation", color="green")
    return style_text("opposite" if row.opposite else "", color="red")
