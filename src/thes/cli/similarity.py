"""The `thes similarity` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_neighbor, format_table
from thes.cli.output import print_rows
from thes.cli.query_notes import print_pair_notes
from thes.query.results import Similarity
lazy from thes.query.thesaurus import Thesaurus


@click.command("similarity", epilog="\b\nthes similarity duty responsibility")
@click.argument("a")
@click.argument("b")
@options.pos
@options.add_measure()
@options.add_format()
@options.index
def run_similarity(
    a: str, b: str, pos: str | None, measure: str | None, output_format: str, index_directory: Path
) -> None:
    """Score a pair of words.

    Any two headwords with the same part of speech have a score, even if neither is in the other's
    neighbour list.
    """
    rows = Thesaurus.open(index_directory).similarity(a, b, pos, measure)
    print_pair_notes(a, b, rows)
    print_rows(rows, Similarity, output_format, _format_similarities)


def _format_similarities(rows: Sequence[Similarity]) -> Sequence[str]:
    return format_table(
        ["word", "neighbor", "pos", ">score", ">shared"],
        (
            [row.word, format_neighbor(row.neighbor, row.opposite), row.pos, row.score, row.shared]
            for row in rows
        ),
    )
