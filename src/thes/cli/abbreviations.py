"""The `thes abbreviations` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_table
from thes.cli.output import print_note, print_rows
from thes.query.term_results import Abbreviation
lazy from thes.query.thesaurus import Thesaurus

_DEFAULT_TABLE_ROWS = 100


@click.command(
    "abbreviations", epilog='\b\nthes abbreviations PCR\nthes abbreviations "heart rate"'
)
@click.argument("form", required=False)
@options.add_top(None, "abbreviations", f"{_DEFAULT_TABLE_ROWS} in a table, otherwise all")
@options.add_format()
@options.index
def run_abbreviations(
    form: str | None, top: int | None, output_format: str, index_directory: Path
) -> None:
    """List the abbreviations that the corpus defines.

    FORM selects the rows with that short form or long form. The frequency is the number of
    definitions. A short form may have several long forms.
    """
    if output_format == "table" and not options.is_option_set("top"):
        top = _DEFAULT_TABLE_ROWS
    rows = Thesaurus.open(index_directory).abbreviations(form, top)
    print_rows(rows, Abbreviation, output_format, _format_abbreviations)
    if not rows:
        suffix = f" with the form {form!r}" if form else ""
        print_note(f"The corpus defines no abbreviation{suffix}.")
    elif len(rows) == top and not options.is_option_set("top"):
        print_note(f"These are the first {top} abbreviations. For more, use --top.")


def _format_abbreviations(rows: Sequence[Abbreviation]) -> Sequence[str]:
    return format_table(
        ["short form", "long form", ">frequency"],
        ([row.short_form, row.long_form, row.frequency] for row in rows),
    )
