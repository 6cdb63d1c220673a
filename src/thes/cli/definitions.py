"""The `thes definitions` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_count, format_heading, style_text, wrap_items
from thes.cli.output import print_note, print_rows
from thes.query.hierarchy_results import TermDefinition
lazy from thes.query.thesaurus import Thesaurus


@click.command("definitions", epilog='\b\nthes definitions "stem cell"')
@click.argument("term")
@options.add_top(5, "sentences")
@options.add_format()
@options.index
def run_definitions(term: str, top: int | None, output_format: str, index_directory: Path) -> None:
    """Show the sentences that define a term, best first."""
    rows = Thesaurus.open(index_directory).definitions(term, top)
    print_rows(rows, TermDefinition, output_format, _format_definitions)
    if not rows:
        print_note(f"No sentence defines {term!r}. `thes examples` shows its uses.")


def _format_definitions(rows: Sequence[TermDefinition]) -> Iterator[str]:
    yield format_heading(rows[0].word, format_count(len(rows), "definition"))
    for row in rows:
        yield ""
        yield from wrap_items([style_text(word) for word in row.sentence.split(" ")])
        yield style_text(f"  {row.source}", dim=True)
