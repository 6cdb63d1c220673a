"""The `thes narrower` command."""

from pathlib import Path

import click

from thes.cli import options
from thes.cli.hierarchy_tables import print_links
lazy from thes.query.thesaurus import Thesaurus


@click.command("narrower", epilog="\b\nthes narrower organelle")
@click.argument("term")
@options.pos
@options.add_top(20, "terms")
@options.add_format()
@options.index
def run_narrower(
    term: str, pos: str | None, top: int | None, output_format: str, index_directory: Path
) -> None:
    """List the kinds of a term, with the same evidence as `thes broader`."""
    rows = Thesaurus.open(index_directory).narrower(term, pos, top)
    print_links(rows, term, "narrower term", output_format)
