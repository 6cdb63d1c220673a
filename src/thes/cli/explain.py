"""The `thes explain` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import format_bar, format_heading, format_table, join_text, style_text
from thes.cli.output import format_each_group, print_rows
from thes.cli.query_notes import print_pair_notes
from thes.query.results import Evidence
lazy from thes.query.thesaurus import Thesaurus

_DEFAULT_TABLE_TOP = 20
_TITLE_AND_COLOR_BY_KIND = frozendict(
    adjustment=("Adjustments, included in the shares", None),
    opposite=("Likely opposites", "red"),
    hint=("Evidence of contrast, below the threshold for opposites", None),
)


@click.command("explain", epilog="\b\nthes explain duty responsibility --measure synonym")
@click.argument("a")
@click.argument("b")
@options.pos
@options.add_measure()
@options.add_top(None, "contexts", f"{_DEFAULT_TABLE_TOP} in a table, otherwise all")
@click.option(
    "--sort",
    type=click.Choice(["attested", "share"]),
    help="The order of contexts.  [default: attested in a table or under hybrid, otherwise share]",
)
@options.add_format()
@options.index
def run_explain(
    a: str,
    b: str,
    pos: str | None,
    measure: str | None,
    top: int | None,
    sort: str | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Decompose a score into shared contexts.

    List each shared context with both words' counts and weights and its share of the score.
    Then list the measure's adjustments and any evidence that the
    words are opposites. The shares sum to the score: the contexts beyond --top are summed in one
    row. Under hybrid, first divide the score among the corpus, the encoder and spelling.
    """
    if output_format == "table" and not options.is_option_set("top"):
        top = _DEFAULT_TABLE_TOP
    sort = sort or ("attested" if output_format == "table" else None)
    rows = Thesaurus.open(index_directory).explain(a, b, pos, top, measure, sort=sort)
    print_pair_notes(a, b, rows)
    print_rows(rows, Evidence, output_format, format_each_group(_format_evidence))


def _format_evidence(rows: Sequence[Evidence]) -> Iterator[str]:
    a, b = rows[0].word, rows[0].neighbor
    yield format_heading(f"{a} and {b} ({rows[0].pos})", f"score {rows[0].score:.4f}")
    if source_rows := [row for row in rows if row.kind == "source"]:
        yield from format_table(
            [">contribution", "", "source"],
            (
                [f"{value:+.4f}", format_bar(min(max(value / row.score, 0), 1), 8), row.note]
                for row in source_rows
                if (value := row.contribution) is not None
            ),
        )
        yield ""
    context_rows = [row for row in rows if row.kind == "context"]
    max_share = max((row.share for row in context_rows), default=0) or 1
    yield from format_table(
        [">share", "", "relation", "other", f">{a}", ">weight", f">{b}", ">weight"],
        (
            [
                f"{row.share:7.4f}",
                format_bar(row.share / max_share, 8),
                row.relation,
                row.other,
                row.count,
                f"{row.weight:.2f}",
                row.neighbor_count,
                f"{row.neighbor_weight:.2f}",
            ]
            for row in context_rows
        ),
    )
    for row in rows:
        if row.kind == "rest":
            yield join_text(f"{row.share:7.4f}  ", style_text(str(row.note), dim=True))
    for kind, (title, color) in _TITLE_AND_COLOR_BY_KIND.items():
        if section_rows := [row for row in rows if row.kind == kind]:
            yield from ["", style_text(title, bold=True, color=color)]
        for row in section_rows:
            factor = "" if row.factor is None else f"x {row.factor:.3f}  "
            yield join_text(f"  {factor}{row.note}")
