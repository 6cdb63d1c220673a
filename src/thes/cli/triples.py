"""The `thes triples` command."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_table
from thes.cli.output import format_json, print_rows, write_utf8
from thes.cli.query_notes import print_lookup_notes
from thes.query.escaping import escape_nonprintable, format_tsv_field, get_field_names
from thes.query.results import Triple
lazy from thes.query.thesaurus import Thesaurus

_STREAMING_THRESHOLD = 1000  # rows
# Streamed rows cannot be measured in advance, so their columns have fixed widths.
_COLUMN_WIDTHS = frozendict(word=24, pos=4, relation=18, other=24, other_pos=9)


@click.command("triples", epilog="\b\nthes triples cell --pos noun --top 20")
@click.argument("word", required=False)
@options.pos
@options.relation
@options.add_top(None, "triples")
@options.add_format()
@options.index
def run_triples(
    word: str | None,
    pos: str | None,
    relation: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """List dependency triples with their counts.

    A word's triples are sorted by descending count. Without WORD, print every triple that
    contributes to the marginals, in both directions, so that any score can be recomputed.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = list(thesaurus.triples(word, pos, top or _STREAMING_THRESHOLD, relation=relation))
    if word is not None:
        print_lookup_notes(thesaurus.lookup(word, pos, rare=True), rows, "matching triples")
    if top or len(rows) < _STREAMING_THRESHOLD:
        print_rows(rows, Triple, output_format, _format_triples)
    elif output_format == "json":
        chunks = thesaurus.triple_text(_format_json_member, word, pos, relation=relation)
        write_utf8(chain(["[", next(chunks, "").removeprefix(",")], chunks, ["\n]\n"]))
    else:
        format_field = _format_tsv_cell if output_format == "tsv" else _format_table_cell
        chunks = thesaurus.triple_text(format_field, word, pos, relation=relation)
        write_utf8(chain((format_field(name, name) for name in get_field_names(Triple)), chunks))


def _format_triples(rows: Sequence[Triple]) -> Sequence[str]:
    return format_table([*_COLUMN_WIDTHS, ">count"], (list(vars(row).values()) for row in rows))


def _format_tsv_cell(name: str, value: str | int) -> str:
    return format_tsv_field(value) + ("\n" if name == "count" else "\t")


def _format_json_member(name: str, value: str | int) -> str:
    prefix = ",\n{" if name == "word" else ", "
    suffix = "}" if name == "count" else ""
    return f'{prefix}"{name}": {format_json(value)}{suffix}'


def _format_table_cell(name: str, value: str | int) -> str:
    if name == "count":
        return f"{value:>9}\n"
    return f"{escape_nonprintable(str(value)):{_COLUMN_WIDTHS[name]}}  "
