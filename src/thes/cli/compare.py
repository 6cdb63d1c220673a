"""The `thes compare` command."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    format_heading,
    format_table,
    format_word,
    get_display_width,
    get_terminal_width,
    style_text,
)
from thes.cli.output import format_each_group, group_rows, print_note, print_rows
from thes.errors import UsageError
from thes.query.comparison_results import UsageDifference, UsageShift
lazy from thes.query.thesaurus import Thesaurus

_SIDES = ("this", "both", "other")
_DEFAULT_TOP_PER_SIDE = 10


@click.command(
    "compare",
    epilog="\b\nthes compare after-1950 --index before-1950\n"
    "thes compare after-1950 --index before-1950 --word power",
)
@click.argument("other_index", type=click.Path(path_type=Path, readable=False))
@click.option("--word", metavar="WORD", help="Compare this word's neighbours and contexts.")
@options.pos
@click.option(
    "--min-frequency",
    type=options.POSITIVE_INTEGER,
    default=5,
    metavar="N",
    help="Only words that occur at least N times in each corpus.  [default: 5]",
)
@options.add_measure()
@options.add_top(50, "words", f"50; with --word, {_DEFAULT_TOP_PER_SIDE} on each side")
@options.add_format()
@options.index
def run_compare(
    other_index: Path,
    word: str | None,
    pos: str | None,
    min_frequency: int,
    measure: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """List the words whose use differs between two indexes.

    The score is 0 if a word's contexts differ only by chance, and approaches 1 if the corpora
    share none of them. Names are listed only with --pos name. With --word, list the neighbours and
    contexts that belong to this index, to both, or to OTHER_INDEX.
    """
    if word is None and measure:
        raise UsageError("--measure selects the neighbours of --word. Add --word WORD.")
    thesaurus = Thesaurus.open(index_directory)
    names = index_directory.resolve().name, other_index.resolve().name
    if names[0] == names[1]:
        names = str(index_directory), str(other_index)
    if word is None:
        shifts = thesaurus.compare(other_index, pos, top, min_frequency=min_frequency)
        if not shifts:
            print_note(f"No word occurs {min_frequency} times in both. Lower --min-frequency.")
        elif not shifts[0].score:
            print_note("No word's contexts differ by more than chance.")
        print_rows(shifts, UsageShift, output_format, partial(_format_shifts, names=names))
        return
    top = top if options.is_option_set("top") else _DEFAULT_TOP_PER_SIDE
    rows = thesaurus.compare_word(other_index, word, pos, top, measure)
    if not rows:
        print_note(f"{word!r} has too few contexts to compare.")
    formatter = format_each_group(partial(_format_differences, names=names))
    print_rows(rows, UsageDifference, output_format, formatter)


def _format_shifts(rows: Sequence[UsageShift], names: tuple[str, str]) -> Sequence[str]:
    """Show as many contexts per side as fit the terminal."""
    for context_count in (3, 2, 1):
        lines = format_table(
            ["word", "pos", ">score", ">frequency", *names],
            (
                (
                    row.word,
                    row.pos,
                    row.score,
                    f"{row.frequency:,}:{row.other_frequency:,}",
                    ", ".join(map(str, row.contexts[:context_count])),
                    ", ".join(map(str, row.other_contexts[:context_count])),
                )
                for row in rows
            ),
        )
        if max(map(get_display_width, lines)) <= get_terminal_width():
            break
    return lines


def _format_differences(rows: Sequence[UsageDifference], names: tuple[str, str]) -> Iterator[str]:
    yield format_heading(format_word(rows[0].word, rows[0].pos), f"figures are {':'.join(names)}")
    table_rows = []
    for group in group_rows(rows, "kind"):
        kind = "neighbours" if group[0].kind == "neighbor" else "contexts"
        titles = (f"{kind} in {names[0]}", "in both", f"in {names[1]}")
        header = [cell for title in titles for cell in (style_text(title, bold=True), "")]
        table_rows += [[""] * len(header), header]
        for row_by_side in zip_longest(*([r for r in group if r.side == side] for side in _SIDES)):
            table_rows.append([cell for row in row_by_side for cell in _format_cells(row)])
    yield from format_table(["", ">"] * len(_SIDES), table_rows)


def _format_cells(row: UsageDifference | None) -> tuple[str, str]:
    if row is None:
        return "", ""
    spec = "," if row.relation else ".2f"
    values = ("-" if v is None else format(v, spec) for v in (row.value, row.other_value))
    label = f"{row.relation} {row.item}" if row.relation else row.item
    return label, style_text(":".join(values), dim=True)
