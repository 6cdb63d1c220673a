"""The `thes evaluate` command."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from thes.cli import options
from thes.cli.output import print_note, print_rows
lazy from thes.cli.evaluation_tables import format_metrics
lazy from thes.cli.reporting import TerminalProgress
lazy from thes.cli.retrieval_tables import format_retrieval_scores
lazy from thes.evaluation.metrics import Metric
lazy from thes.evaluation.retrieval import RetrievalScore, evaluate_retrieval
lazy from thes.evaluation.run import evaluate

_SEARCH_OPTIONS = ("queries", "qrels", "rules", "decisions")


def _add_path[F: Callable[..., Any]](
    name: str, metavar: str, help_text: str, *, multiple: bool = False
) -> Callable[[F], F]:
    path_type = click.Path(path_type=Path, readable=False)
    return click.option(name, type=path_type, metavar=metavar, multiple=multiple, help=help_text)


@click.command("evaluate", epilog="\b\nthes evaluate --pairs SimLex-999.txt --vectors word2vec.bin")
@click.option(
    "--measure",
    "measures",
    metavar="M",
    multiple=True,
    help="A measure to score; may be repeated.  [default: all measures in the index]",
)
@_add_path("--pairs", "FILE", "Rated pairs, such as SimLex-999; may be repeated.", multiple=True)
@_add_path(
    "--vectors", "FILE", "Also score these word2vec vectors; may be repeated.", multiple=True
)
@_add_path("--lsp", "PATH", "Also score Lin's .lsp files; may be repeated.", multiple=True)
@_add_path("--terms", "FILE", "Score `thes terms` against this list, with one term per line.")
@_add_path("--wordnet", "PATH", "The WordNet directory.  [default: NLTK's data, or the system's]")
@_add_path("--roget", "FILE", "Project Gutenberg's Roget.  [default: $THES_ROGET, or the cache]")
@click.option(
    "--test",
    "tests",
    type=click.Choice(["agreement", "synonyms", "ratings"], case_sensitive=False),
    multiple=True,
    help="Only this test; may be repeated.",
)
@options.pos
@click.option(
    "--half",
    type=click.Choice(["dev", "test"], case_sensitive=False),
    help="Use only this fixed split of the words for WordNet and Roget.",
)
@click.option(
    "--top",
    type=options.POSITIVE_INTEGER,
    default=200,
    metavar="N",
    help="The number of neighbours per compared entry.  [default: 200]",
)
@_add_path("--queries", "FILE", "Score the search rules on these BEIR or TREC queries instead.")
@_add_path("--qrels", "FILE", "The relevance judgments of --queries.")
@click.option(
    "--rules",
    type=click.Choice(["weighted", "plain", "opensearch"], case_sensitive=False),
    default="weighted",
    help="The search rules to score with --queries.  [default: weighted]",
)
@options.decisions
@options.add_format()
@options.index
def run_evaluate(output_format: str, index_directory: Path, **settings: Any) -> None:
    """Score the measures against WordNet, Roget and rated pairs.

    Prints Tables 1 and 2 of Lin 1998, how often the nearest neighbours are WordNet's synonyms or
    opposites, and Spearman's correlation with ratings. Every thesaurus is scored on the same words.

    With --queries and --qrels, prints nDCG@10 and recall at 100 of a search of the indexed
    documents, without and with the rules of `thes export`.
    """
    search_settings = {name: settings.pop(name) for name in _SEARCH_OPTIONS}
    if any(map(options.is_option_set, _SEARCH_OPTIONS)):
        if not (search_settings["queries"] and search_settings["qrels"]):
            raise click.UsageError("Scoring the search rules needs both --queries and --qrels.")
        if any(map(options.is_option_set, settings)):
            raise click.UsageError(
                "--queries combines only with --qrels, --rules, --decisions, --format and --index."
            )
        _print_retrieval_scores(index_directory, output_format, search_settings)
        return
    progress = TerminalProgress() if sys.stderr.isatty() else None
    report = evaluate(index=index_directory, progress=progress, **settings)
    print_rows(report.figures, Metric, output_format, format_metrics)
    for message in report.notes:
        print_note(message)


def _print_retrieval_scores(
    index_directory: Path, output_format: str, settings: dict[str, Any]
) -> None:
    report = evaluate_retrieval(index=index_directory, **settings)
    rows = [*report.means, *report.queries]
    print_rows(rows, RetrievalScore, output_format, format_retrieval_scores)
    for message in report.notes:
        print_note(message)
