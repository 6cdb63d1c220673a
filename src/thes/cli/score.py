"""The `thes score` command."""

from pathlib import Path
from typing import Any

import click

from thes.cli import options
lazy from thes.cli.reporting import TerminalProgress, report_interrupt, report_score
lazy from thes.pipeline.rescore import score


@click.command("score", epilog="\b\nthes score --measure hindle-1990\nthes score --min-count 20")
@options.add_measure("all measures in the index")
@click.option(
    "--min-count",
    type=options.POSITIVE_INTEGER,
    metavar="N",
    help="The minimum frequency of a headword.  [default: the stored value]",
)
@click.option(
    "--top",
    type=options.POSITIVE_INTEGER,
    metavar="N",
    help="The number of neighbours to store per word.  [default: the stored value]",
)
@options.encoder
@click.option(
    "--reset",
    multiple=True,
    metavar="OPTION",
    help="Restore the default of min-count, top or encoder. May be repeated.",
)
@options.jobs
@options.scheduler
@options.index
def run_score(measure: str | None, index_directory: Path, **settings: Any) -> None:
    """Add a measure or recompute scores, without parsing.

    A new --min-count, --top or --encoder applies to every measure, and to later builds.
    """
    with report_interrupt("The previous index is preserved."):
        summary = score(index_directory, measure=measure, progress=TerminalProgress(), **settings)
    report_score(summary, index_directory, measure)
