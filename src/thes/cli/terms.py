"""The `thes terms` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from thes.cli import options
from thes.cli.formatting import format_table
from thes.cli.output import print_note, print_rows
from thes.query.results import Term
lazy from thes.query.thesaurus import Thesaurus

_DEFAULT_TABLE_ROWS = 100


@click.command(
    "terms",
    epilog="\b\nthes terms --pos noun --min-words 2\nthes terms --reference general-index",
)
@click.option(
    "--sort",
    type=click.Choice(["termhood", "frequency", "strength", "spelling"], case_sensitive=False),
    default="termhood",
    help="The order of the terms.  [default: termhood]",
)
@options.pos
@click.option(
    "--min-frequency",
    type=click.IntRange(min=0),
    metavar="N",
    help="Only terms that occur at least N times.  [default: 1, plus 1 per million words]",
)
@click.option(
    "--min-words",
    type=options.POSITIVE_INTEGER,
    default=1,
    metavar="N",
    help="Only terms of at least N words.",
)
@click.option(
    "--max-words", type=options.POSITIVE_INTEGER, metavar="N", help="Only terms of at most N words."
)
@click.option("--search", metavar="TEXT", help="Only terms that contain TEXT, in any case.")
@click.option(
    "--reference",
    type=click.Path(path_type=Path, readable=False),
    metavar="INDEX",
    help="Measure keyness against this index.  [default: the general language]",
)
@options.add_top(None, "terms", f"{_DEFAULT_TABLE_ROWS} in a table, otherwise all")
@options.add_format()
@options.index
def run_terms(top: int | None, output_format: str, index_directory: Path, **settings: Any) -> None:
    """List the terms of the corpus's field, best first.

    A term is a word or a phrase of up to six words. A row has its syntactic head and the
    abbreviations that the corpus defines for it. `thes examples TERM` shows its sentences.
    """
    if output_format == "table" and not options.is_option_set("top"):
        top = _DEFAULT_TABLE_ROWS
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.terms(top=top, **settings)
    print_rows(rows, Term, output_format, _format_terms)
    if not thesaurus.index.manifest.terms:
        print_note("This index was built with --no-terms.")
    elif not rows:
        print_note("No term matches.")
    elif rows[0].document_frequency is None:
        print_note(
            "This index has only multi-word headwords. Add termhood with `thes build CORPUS`."
        )
    elif len(rows) == top and not options.is_option_set("top"):
        print_note(f"These are the first {top} terms. For more, use --top.")


def _format_terms(rows: Sequence[Term]) -> Sequence[str]:
    def format_score(score: float | None) -> str:
        return "" if score is None else f"{score:.1f}"

    scores = [">termhood", ">keyness", ">strength"]
    return format_table(
        ["term", "pos", *scores, ">frequency", ">documents", "head", "abbreviations"],
        (
            [
                row.word,
                row.pos,
                *map(format_score, (row.termhood, row.keyness, row.strength or None)),
                row.frequency,
                row.document_frequency or "",
                "" if row.head == row.word else row.head,
                ", ".join(row.abbreviations),
            ]
            for row in rows
        ),
    )
