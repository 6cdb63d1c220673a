"""The `thes expand` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_table
from thes.cli.output import print_note, print_rows
lazy from thes.export.search.expansion import Expansion, expand_query


@click.command("expand", epilog='\b\nthes expand "kidney failure in children"')
@click.argument("query_words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "--rules",
    type=click.Choice(["weighted", "plain"], case_sensitive=False),
    default="weighted",
    help="The rules of `thes export solr`, with or without --weighted.  [default: weighted]",
)
@options.decisions
@options.add_format()
@options.index
def run_expand(
    query_words: tuple[str, ...],
    rules: str,
    decisions: Path | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Show what the search rules make of a query, and why.

    Lists each term of QUERY with its weight, then the terms that its rule adds. To remove one,
    reject the pair in the explorer or in the decisions file.
    """
    rows = expand_query(" ".join(query_words), index_directory, rules=rules, decisions=decisions)
    if not rows:
        print_note("The query has no words.")
    print_rows(rows, Expansion, output_format, _format_expansions)


def _format_expansions(rows: Sequence[Expansion]) -> Sequence[str]:
    return format_table(
        ["term", "expansion", ">weight", "reason"],
        (
            ["" if row.word else row.term, row.expansion, f"{row.weight:.2f}", row.reason]
            for row in rows
        ),
    )
