"""The `thes broader` command."""

from pathlib import Path

import click

from thes.cli import options
from thes.cli.hierarchy_tables import print_links
lazy from thes.query.thesaurus import Thesaurus


@click.command("broader", epilog="\b\nthes broader kinase")
@click.argument("term")
@options.pos
@options.add_top(10, "terms")
@options.add_format()
@options.index
def run_broader(
    term: str, pos: str | None, top: int | None, output_format: str, index_directory: Path
) -> None:
    """List the terms that a term is a kind of.

    The evidence is the head of the term, patterns such as "X such as Y" and "Y is an X", and the
    inclusion of its contexts in those of the broader term.
    """
    rows = Thesaurus.open(index_directory).broader(term, pos, top)
    print_links(rows, term, "broader term", output_format)
