"""The `thes export` command."""

import sys
from pathlib import Path
from typing import Any

import click

from thes.cli import options
from thes.cli.formatting import format_count
from thes.cli.output import print_note
from thes.export.formats import FORMATS, resolve_format
lazy from thes.export.exporter import ExportReport, export_thesaurus

_MAX_LISTED_TERMS = 5
_FORMAT_HELP = "\n".join(f"{name:<10} {spec.summary}" for name, spec in FORMATS.items())


@click.command(
    "export",
    help="Export the thesaurus for another system.\n\n"
    "Every export applies the decisions of `thes review`: rejected pairs are excluded, and "
    f"accepted pairs bypass every filter except --pos. FORMAT is one of:\n\n\b\n{_FORMAT_HELP}",
    epilog="\b\nthes export solr --weighted -o synonyms.txt",
)
@click.argument("format_name", metavar="FORMAT", callback=options.make_callback(resolve_format))
@click.option(
    "--output",
    "-o",
    "output_path",
    type=click.Path(path_type=Path, readable=False),
    help="The output file or directory.  [default: standard output]",
)
@options.add_measure("hybrid or synonym for search engines, mythes and html, otherwise lin")
@options.pos
@options.add_top(
    None,
    "neighbours per word, or terms in a glossary",
    "10 for search engines, mythes, html, skos and graphml, 200 for tbx and xlsx, otherwise all",
)
@click.option("--min-score", type=float, metavar="X", help="Only pairs with a score of at least X.")
@options.min_frequency
@options.max_frequency
@click.option("--reciprocal", is_flag=True, help="Only reciprocal nearest neighbours.")
@click.option(
    "--min-confidence",
    type=float,
    metavar="P",
    help="Only pairs with a synonym probability of at least P, from 0 to 1.  "
    "[default: 0.35 for search engines, otherwise 0]",
)
@click.option(
    "--opposites/--no-opposites",
    default=None,
    help="Include likely opposites.  [default: not for search engines, mythes and html]",
)
@click.option("--accepted-only", is_flag=True, help="Only the pairs or terms accepted in review.")
@options.decisions
@click.option(
    "--weighted",
    is_flag=True,
    default=None,
    help="solr: add related terms, and give every term a weight.",
)
@click.option(
    "--stopwords",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="solr: the stop words of your analyser.  [default: the language's standard list]",
)
@click.option(
    "--search-config",
    metavar="NAME",
    help="postgres: the text search configuration.  [default: the language's]",
)
@click.option("--base", metavar="IRI", help="skos: the base IRI of the concepts.")
@click.option("--locale", metavar="TAG", help="mythes: one locale, such as en-GB.")
@click.option(
    "--dimensions", type=int, metavar="N", help="word2vec: the vector size.  [default: 100]"
)
@click.option(
    "--sentences",
    type=int,
    metavar="N",
    help="html: publish up to N corpus sentences per entry.  [default: 0]",
)
@options.index
def run_export(
    format_name: str, output_path: Path | None, index_directory: Path, **settings: Any
) -> None:
    if options.is_option_set("top"):
        settings["top"] = settings["top"] or "all"
    if output_path is None or str(output_path) == "-":
        if FORMATS[format_name].output_type == "binary" and sys.stdout.isatty():
            raise click.UsageError(f"The {format_name} format is binary. Pass a file path to -o.")
        report = export_thesaurus(format_name, sys.stdout.buffer, index_directory, **settings)
        sys.stdout.flush()
    else:
        report = export_thesaurus(format_name, output_path, index_directory, **settings)
    _print_report(report)
    if FORMATS[format_name].is_search_engine and not settings["accepted_only"]:
        warning = "Some will be wrong" if report.pairs else "No pair is confident enough"
        command = options.format_command(index_directory, "review")
        print_note(f"{warning}. Check the best candidates with: {command}")


def _print_report(report: ExportReport) -> None:
    export_format, word_total = FORMATS[report.format], format_count(report.words, "word")
    if export_format.is_search_engine:
        summary = f"Kept {format_count(report.pairs, 'pair')} among {word_total}"
    elif export_format.is_glossary:
        summary = f"Wrote {format_count(report.words, 'term')}"
    elif export_format.is_word_level:
        summary = f"Wrote {word_total}"
    else:
        summary = f"Wrote {format_count(report.pairs, 'neighbour')} of {word_total}"
    if export_format.output_type != "binary" and not export_format.is_glossary:
        summary += f" ({report.measure})"
    paths = report.files[:1] if report.format == "html" else report.files
    print_note(f"{summary}: {', '.join(map(str, paths))}" if paths else f"{summary}.")
    if (report.accepted or report.refused) and not export_format.is_word_level:
        print_note(
            f"Decisions: {report.accepted:,} accepted, {report.refused:,} rejected or opposite."
        )
    for entries, description in (
        (
            report.unmatched,
            "with a word that is not in the index (accepted pairs are still exported)",
        ),
        (report.removed, "no longer in the decisions file (add the rows again to restore them)"),
    ):
        if entries:
            print_note(f"{format_count(len(entries), 'decision')} {description}:")
        for entry in entries:
            words = ", ".join(filter(None, (entry.word, entry.neighbor)))
            kind = "" if entry.kind == "pair" else f", {entry.kind}"
            print_note(f"  {words} ({entry.pos}{kind}): {entry.decision}")
    if excluded_terms := report.left_out:
        term_total = format_count(len(excluded_terms), "term")
        examples = "; ".join(excluded_terms[:_MAX_LISTED_TERMS])
        if len(excluded_terms) > _MAX_LISTED_TERMS:
            examples += "; ..."
        print_note(f"Left out {term_total} that {report.format} cannot represent: {examples}")
