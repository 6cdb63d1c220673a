"""The `thes info` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    format_count,
    format_headword_counts,
    format_table,
    indent_lines,
    join_text,
    style_text,
)
from thes.cli.output import print_rows
from thes.query.results import Field, Info, SkippedFile
lazy from thes.languages import UNDETERMINED
lazy from thes.query.thesaurus import Thesaurus

_MAX_LISTED_FIELDS = 40
_MAX_VALUES_WIDTH = 60  # characters


@click.command("info", epilog="\b\nthes info --skipped --format tsv")
@click.option("--skipped", is_flag=True, help="List only the inputs that the last build skipped.")
@options.add_format()
@options.index
def run_info(skipped: bool, output_format: str, index_directory: Path) -> None:
    """Show index statistics, metadata fields and skipped inputs."""
    info = Thesaurus.open(index_directory).info()
    if skipped:
        print_rows(info.skipped, SkippedFile, output_format, _format_skipped_files)
    else:
        print_rows([info], Info, output_format, _format_info)


def _format_info(rows: Sequence[Info]) -> Iterator[str]:
    (info,) = rows
    duplicates = f", and {format_count(info.duplicates, 'duplicate')}" if info.duplicates else ""
    language_hint = " (undetermined: build with --lang)" if info.lang == UNDETERMINED else ""
    counts_by_pos = {
        "noun": info.nouns,
        "verb": info.verbs,
        "adj": info.adjectives,
        "adv": info.adverbs,
        "name": info.names,
    }
    fields = [
        ("index", f"{info.index} ({info.bytes / 1e6:,.1f} MB)"),
        *(("" if path_index else "corpus", path) for path_index, path in enumerate(info.paths)),
        *([("where", " and ".join(info.where))] if info.where else []),
        *([("metadata", info.metadata)] if info.metadata else []),
        ("language", info.lang + language_hint),
        ("parser", info.parser or "none: the input was already parsed"),
        ("files", f"{info.files:,}"),
        ("documents", f"{info.documents:,}{duplicates}"),
        ("words", f"{info.words:,}"),
        ("triples", f"{info.triples:,} ({info.distinct_triples:,} distinct), in both directions"),
        ("headwords", format_headword_counts(counts_by_pos)),
        ("terms", f"{info.terms:,} of the headwords"),
        ("min-count", str(info.min_count)),
        ("top", f"{format_count(info.top, 'neighbour')} per word"),
        ("measures", ", ".join(info.measures)),
        ("skipped", f"{len(info.skipped):,}" if info.skipped else "nothing"),
    ]
    yield from format_table(["", ""], ([style_text(name, dim=True), text] for name, text in fields))
    yield from indent_lines(_format_skipped_files(info.skipped))
    if info.fields:
        yield ""
        rows_by_field = (
            [field.name, field.documents, field.distinct_values, _format_top_values(field)]
            for field in info.fields[:_MAX_LISTED_FIELDS]
        )
        yield from format_table(["field", "documents", "values", "commonest"], rows_by_field)
    if (omitted_count := len(info.fields) - _MAX_LISTED_FIELDS) > 0:
        yield f"and {format_count(omitted_count, 'field')} more, which --format json lists"


def _format_top_values(field: Field) -> str:
    """Return as many of the commonest values as fit, and at least a prefix of the first."""
    items: list[str] = []
    for value, count in field.top_values:
        ellipsis = "..." * (len(value) > _MAX_VALUES_WIDTH)
        item = f"{value[:_MAX_VALUES_WIDTH]}{ellipsis} ({count:,})"
        if items and len(", ".join([*items, item])) > _MAX_VALUES_WIDTH:
            break
        items.append(item)
    return ", ".join(items)


def _format_skipped_files(rows: Sequence[SkippedFile]) -> Sequence[str]:
    return [join_text(f"{row} ({row.detail})" if row.detail else str(row)) for row in rows]
