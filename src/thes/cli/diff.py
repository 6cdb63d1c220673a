"""The `thes diff` command."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_heading, format_omitted_relations, format_table, style_text
from thes.cli.output import format_each_group, group_rows, print_note, print_rows
from thes.cli.query_notes import print_pair_notes
from thes.query.results import Difference
lazy from thes.query.thesaurus import Thesaurus

_MAX_TABLE_RELATIONS = 10
_SIDES = ("word", "both", "neighbor")


@click.command("diff", epilog="\b\nthes diff wine beer --relation obj-of")
@click.argument("a")
@click.argument("b")
@options.pos
@options.relation
@options.add_measure()
@options.add_top(5, "contexts on each side of a relation")
@options.add_format()
@options.index
def run_diff(
    a: str,
    b: str,
    pos: str | None,
    relation: str | None,
    measure: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Compare the contexts of two words.

    For each relation, list the collocates typical of A, of both words, and of B, with their counts
    for A and B. A collocate is assigned to one word if its logDice with that word is higher by 2
    or more, which is a Dice ratio of 4.
    """
    rows = Thesaurus.open(index_directory).diff(a, b, pos, top, measure, relation=relation)
    print_pair_notes(a, b, rows)
    if not rows:
        print_note("Neither word has matching contexts.")
    print_rows(rows, Difference, output_format, format_each_group(_format_differences))


def _format_differences(rows: Sequence[Difference]) -> Iterator[str]:
    a, b = rows[0].word, rows[0].neighbor
    yield format_heading(f"{a} and {b} ({rows[0].pos})", f"counts are {a}:{b}")
    header = [""]
    for title, color in ((a, "green"), ("both", None), (b, "magenta")):
        header += [style_text(f"  {title}", bold=True, color=color), ""]
    table_rows = [header]
    groups = group_rows(rows, "relation")
    for group in groups[:_MAX_TABLE_RELATIONS]:
        columns = [[row for row in group if row.side == side] for side in _SIDES]
        for row_index, row_by_side in enumerate(zip_longest(*columns)):
            label = style_text("" if row_index else group[0].relation, bold=True, color="cyan")
            table_rows.append(
                [label, *(cell for row in row_by_side for cell in _format_cells(row))]
            )
        table_rows.append([""] * len(header))
    yield ""
    yield from format_table(["", "", ">", "", ">", "", ">"], table_rows[:-1])
    yield from format_omitted_relations(
        [group[0].relation for group in groups[_MAX_TABLE_RELATIONS:]]
    )


def _format_cells(row: Difference | None) -> tuple[str, str]:
    if row is None:
        return "", ""
    return f"  {row.other}", style_text(f"{row.count:,}:{row.neighbor_count:,}", dim=True)
