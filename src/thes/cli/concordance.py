"""The `thes concordance` command."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from thes.cli import options
from thes.cli.formatting import (
    format_bar,
    format_count,
    format_table,
    get_display_width,
    get_terminal_width,
    join_text,
    style_text,
)
from thes.cli.output import print_note, print_rows
from thes.errors import UsageError
from thes.query.concordance_results import Concordance, ConcordanceLine, FieldFrequency
from thes.query.escaping import escape_nonprintable
lazy from thes.query.thesaurus import Thesaurus

_LINE_OPTIONS = ("sort", "sample", "seed", "offset", "width")
_MAX_LABEL_WIDTH, _MIN_CONTEXT_WIDTH, _BAR_LENGTH = 20, 15, 30


@click.command(
    "concordance",
    epilog="\b\nthes concordance 'in favor of' --sort right\n"
    "thes concordance duty --relation obj-of --where 'year<1900'\n"
    "thes concordance freedom --by president",
)
@click.argument("query")
@click.option("--exact", is_flag=True, help="Only the form as typed, without its inflections.")
@options.pos
@options.relation
@click.option("--other", metavar="WORD", help="Only with this collocate.")
@click.option("--other-pos", metavar="POS", help="The collocate's part of speech.")
@options.where
@click.option(
    "--sort",
    type=click.Choice(["left", "right"], case_sensitive=False),
    help="Sort by the context on this side.  [default: corpus order]",
)
@click.option("--sample", type=options.POSITIVE_INTEGER, metavar="N", help="Draw N random hits.")
@click.option("--seed", default=0, metavar="N", help="The seed of --sample.  [default: 0]")
@click.option("--offset", type=click.IntRange(min=0), default=0, metavar="N", help="Skip N lines.")
@click.option(
    "--width",
    type=click.IntRange(min=0),
    default=12,
    metavar="N",
    help="The number of tokens on each side.  [default: 12]",
)
@click.option("--by", "field", metavar="FIELD", help="Show the frequency for each value of FIELD.")
@options.add_top(20, "lines", "20; all with --sample or --by")
@options.add_format()
@options.index
def run_concordance(
    query: str,
    field: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
    **arguments: Any,
) -> None:
    """List every use of a word, form or phrase.

    Case is ignored, and each word of QUERY also matches its inflections. Function words and
    punctuation are searchable. The number of hits is printed to stderr.
    """
    if (field is not None or arguments["sample"]) and not options.is_option_set("top"):
        top = None
    thesaurus = Thesaurus.open(index_directory)
    if field is None:
        page = thesaurus.concordance(query, top=top, **arguments)
        print_rows(page, ConcordanceLine, output_format, _format_lines)
        print_note(_describe_page(query, page, arguments["sample"]))
        return
    for name in _LINE_OPTIONS:
        if options.is_option_set(name):
            raise UsageError(f"--by lists no lines, so --{name} does not apply. Omit one of them.")
        del arguments[name]
    rows = thesaurus.concordance_by(query, field, top=top, **arguments)
    if not rows:
        print_note(f"No selected document has a value for {field!r}.")
    print_rows(rows, FieldFrequency, output_format, lambda rows: _format_bars(rows, field))


def _describe_page(query: str, page: Concordance, sample: int | None) -> str:
    note, stop = f"{format_count(page.total, 'hit')} for {query!r}", page.offset + len(page)
    line_count = min(sample or page.total, page.total)
    if line_count < page.total:
        note += f", {line_count:,} sampled"
    if not page and line_count:
        return f"{note}; --offset {page.offset} is past the last line."
    if len(page) < line_count:
        note += f"; lines {page.offset + 1:,} to {stop:,}"
    return note + (f". For more: --offset {stop} or --top all." if stop < line_count else ".")


def _format_lines(lines: Sequence[ConcordanceLine]) -> Iterator[str]:
    # The end of an id is what distinguishes paths and numbered records.
    ids = [line.document_id.removeprefix(os.getcwd() + os.sep) for line in lines]
    label_width = min(max(map(get_display_width, ids)), _MAX_LABEL_WIDTH)
    matches = [escape_nonprintable(line.match) for line in lines]
    match_width = min(map(get_display_width, matches))
    context_width = (get_terminal_width() - label_width - match_width - 6) // 2
    if options.is_option_set("width"):
        context_width = max(get_display_width(line.left) for line in lines)
    context_width = max(context_width, _MIN_CONTEXT_WIDTH)
    for line, document_id, match in zip(lines, ids, matches, strict=True):
        right = escape_nonprintable(line.right.strip())
        if not options.is_option_set("width"):
            right_width = context_width + match_width - get_display_width(match)
            right = _keep_last_columns(right[::-1], max(right_width, 0))[::-1].rstrip()
        yield join_text(
            style_text(_keep_last_columns(document_id, label_width), dim=True),
            f"  {_keep_last_columns(line.left.strip(), context_width)}  ",
            style_text(match, bold=True, color="yellow"),
            f"  {right}".rstrip(),
        )


def _keep_last_columns(text: str, width: int) -> str:
    """Return the end of `text`, right-aligned in `width` terminal columns."""
    text = escape_nonprintable(text)
    text = text[max(len(text) - width, 0) :]
    while get_display_width(text) > width:
        text = text[1:]
    return " " * (width - get_display_width(text)) + text


def _format_bars(rows: Sequence[FieldFrequency], field: str) -> Sequence[str]:
    maximum = max(row.per_million for row in rows) or 1
    return format_table(
        [field, ">count", ">per million", ""],
        (
            (
                row.value,
                row.count,
                f"{row.per_million:,.1f}",
                format_bar(row.per_million / maximum, _BAR_LENGTH),
            )
            for row in rows
        ),
    )
