"""The `thes rnn` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_count, format_heading, format_table, style_text
from thes.cli.output import format_each_group, print_note, print_rows
from thes.query.results import ReciprocalPair
lazy from thes.query.thesaurus import Thesaurus


@click.command("rnn", epilog="\b\nthes rnn --pos verb --min-frequency 100 --max-frequency 1000")
@options.pos
@options.add_measure()
@options.add_top(None, "pairs per part of speech")
@options.min_frequency
@options.max_frequency
@options.add_format()
@options.index
def run_rnn(
    pos: str | None,
    measure: str | None,
    top: int | None,
    min_frequency: int,
    max_frequency: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """List reciprocal nearest neighbours.

    In each pair, each word is the other's nearest neighbour. A pair is listed once, with the more
    frequent word first. The frequency limits apply to both words.
    """
    rows = Thesaurus.open(index_directory).rnn(
        pos, top, measure, min_frequency=min_frequency, max_frequency=max_frequency
    )
    if not rows:
        print_note("No reciprocal pairs match.")
    print_rows(rows, ReciprocalPair, output_format, format_each_group(_format_pairs, ["pos"]))


def _format_pairs(rows: Sequence[ReciprocalPair]) -> Iterator[str]:
    yield format_heading(rows[0].pos, format_count(len(rows), "pair"))
    yield from format_table(
        [">", "word", "neighbor", ">score", ">frequencies", ">", ""],
        (
            [
                style_text(str(rank), dim=True),
                row.word,
                row.neighbor,
                row.score,
                row.frequency,
                row.neighbor_frequency,
                style_text("opposite" if row.opposite else "", color="red"),
            ]
            for rank, row in enumerate(rows, 1)
        ),
    )
