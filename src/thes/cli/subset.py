"""The `thes subset` command."""

from pathlib import Path
from typing import Any

import click

from thes.cli import options
lazy from thes.cli.reporting import TerminalProgress, report_build, report_interrupt
lazy from thes.pipeline.subset import subset


@click.command("subset", epilog="\b\nthes subset --where 'year>=1950' -o recent-index")
@options.where
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="The directory of the new index.",
)
@click.option("--replace", is_flag=True, help="Overwrite an existing index at --output.")
@options.jobs
@options.scheduler
@options.index
def run_subset(output: Path, index_directory: Path, **settings: Any) -> None:
    """Derive an index from some of the documents.

    The result equals that of `thes build --where`, but nothing is read or parsed again. It has
    the options and measures of the parent index, and no text of the other documents.
    """
    with report_interrupt("The parent index is unchanged. Rerun the command to start again."):
        summary = subset(index_directory, output=output, progress=TerminalProgress(), **settings)
    report_build(summary, output)
