"""The `thes build` command."""

import gc
from pathlib import Path
from typing import Any

import click

from thes.cli import options
lazy from thes.cli.reporting import TerminalProgress, report_build, report_interrupt
lazy from thes.pipeline.build import build


@click.command(
    "build", epilog="\b\nthes build corpus/\nthes build reviews.csv --field body --lang de"
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--min-count",
    type=options.POSITIVE_INTEGER,
    metavar="N",
    help="The minimum frequency of a headword.  [default: by corpus size, at most 100]",
)
@click.option(
    "--top",
    type=options.POSITIVE_INTEGER,
    metavar="N",
    help="The number of neighbours to store per word.  [default: 200]",
)
@options.jobs
@click.option(
    "--lang", metavar="CODE", help="The corpus language.  [default: en; detected in parsed text]"
)
@click.option(
    "--model",
    metavar="NAME_OR_DIR",
    help="The spaCy pipeline.  [default: the language's small pipeline]",
)
@click.option(
    "--field",
    metavar="NAME",
    help="The key, column or XML element that contains the text.  [default: detected]",
)
@options.where
@click.option(
    "--metadata",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="A CSV, TSV, XLSX or JSON table of fields, with a row per document id or file.",
)
@click.option("--replace", is_flag=True, help="Remove the indexed paths that are not listed.")
@click.option(
    "--terms/--no-terms",
    default=None,
    help="Extract terms, their definitions and broader terms.  [default: --terms]",
)
@options.encoder
@click.option(
    "--reset",
    multiple=True,
    metavar="OPTION",
    help="Restore the default of a stored option, such as min-count or where. May be repeated.",
)
@options.scheduler
@options.index
def run_build(paths: tuple[str, ...], index_directory: Path, **settings: Any) -> None:
    """Build or update a thesaurus index.

    PATH is a file, a directory, an archive, or - for standard input. An update parses only new
    and changed text, and gives the same result as a full rebuild. The index stores --min-count,
    --top, --lang, --model, --field, --where, --metadata, --encoder and --no-terms until they are
    changed or reset.
    """
    settings["where"] = settings["where"] or None  # without the option, keep the stored value
    with report_interrupt(
        "The previous index and all completed parses are preserved. Rerun the command to resume."
    ):
        summary = build(list(paths), index_directory, progress=TerminalProgress(), **settings)
    report_build(summary, index_directory)
    gc.freeze()  # skips the collection of spaCy's objects at exit
