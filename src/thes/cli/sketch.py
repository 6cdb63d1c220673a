"""The `thes sketch` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    StyledText,
    format_heading,
    format_omitted_relations,
    format_table,
    format_word,
    style_text,
    tile_blocks,
)
from thes.cli.output import format_each_group, group_rows, print_rows
from thes.cli.query_notes import print_lookup_notes
from thes.query.results import Partner
lazy from thes.query.thesaurus import Thesaurus

_MAX_TABLE_RELATIONS = 15


@click.command("sketch", epilog="\b\nthes sketch drink --pos verb --relation obj")
@click.argument("word")
@options.pos
@options.relation
@options.add_measure()
@options.add_top(8, "collocates per relation")
@click.option(
    "--sort",
    type=click.Choice(["typical", "score", "count"]),
    default="typical",
    help="The sort order. 'typical' sorts by logDice, with counts of 1 last.  [default: typical]",
)
@options.add_format()
@options.index
def run_sketch(
    word: str,
    pos: str | None,
    relation: str | None,
    measure: str | None,
    top: int | None,
    sort: str,
    output_format: str,
    index_directory: Path,
) -> None:
    """List a word's typical collocates by relation.

    Each collocate has a count, a score (its weight under the measure) and a logDice value. For
    Table 2 of Hindle 1990, add --measure hindle-1990 --sort score.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.sketch(word, pos, top, measure, relation=relation, sort=sort)
    row_description = f"collocates in the relation {relation}" if relation else "collocates"
    print_lookup_notes(thesaurus.lookup(word, pos, rare=True), rows, row_description)
    print_rows(rows, Partner, output_format, format_each_group(_format_sketch))


def _format_sketch(rows: Sequence[Partner]) -> Iterator[str]:
    groups = group_rows(rows, "relation")
    title = format_word(rows[0].word, rows[0].pos)
    yield format_heading(title, "each collocate with its count, score and logDice")
    yield from tile_blocks([_format_relation(group) for group in groups[:_MAX_TABLE_RELATIONS]])
    yield from format_omitted_relations(
        [group[0].relation for group in groups[_MAX_TABLE_RELATIONS:]]
    )


def _format_relation(rows: Sequence[Partner]) -> list[StyledText]:
    relation = style_text(rows[0].relation, bold=True, color="cyan")
    titles = (f"{rows[0].relation_count:,}", "score", "dice")
    header = [relation, *(style_text(title, dim=True) for title in titles)]
    body = [[row.other, row.count, f"{row.score:.1f}", f"{row.log_dice:.1f}"] for row in rows]
    return format_table(["", ">", ">", ">"], [header, *body])
