"""The `thes tree` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from thes.cli import options
from thes.cli.formatting import (
    StyledText,
    format_heading,
    format_neighbor,
    format_table,
    format_word,
    is_unicode_stdout,
    join_text,
    style_text,
)
from thes.cli.output import format_each_group, group_rows, print_rows, write_utf8
from thes.cli.query_notes import print_lookup_notes
from thes.query.escaping import escape_nonprintable
from thes.query.results import Branch
lazy from thes.query.thesaurus import Thesaurus


@click.command("tree", epilog="\b\nthes tree duty --format dot | dot -Tsvg > duty.svg")
@click.argument("word")
@options.pos
@options.add_measure()
@options.add_top(40, "neighbours")
@options.add_format("dot")
@options.index
def run_tree(
    word: str,
    pos: str | None,
    measure: str | None,
    top: int | None,
    output_format: str,
    index_directory: Path,
) -> None:
    """Draw a word's similarity tree.

    Neighbours are inserted best first, each as a child of the most similar word already in the
    tree. A node shows its similarity to its parent and to the root. The `dot` format is for
    Graphviz.
    """
    thesaurus = Thesaurus.open(index_directory)
    rows = thesaurus.tree(word, pos, top, measure)
    print_lookup_notes(thesaurus.lookup(word, pos), rows, "neighbours")
    if output_format == "dot":
        write_utf8(f"{line}\n" for line in _format_dot(rows))
    else:
        print_rows(rows, Branch, output_format, format_each_group(_format_tree))


def _format_tree(rows: Sequence[Branch]) -> list[StyledText]:
    tee, elbow, vertical = ("├─ ", "└─ ", "│  ") if is_unicode_stdout() else ("|- ", "`- ", "|  ")
    last_child_by_parent = {row.parent: row for row in rows}
    root = format_heading(format_word(rows[0].word, rows[0].pos))
    table_rows: list[list[object]] = [
        [root, style_text("parent", dim=True), style_text("root", dim=True)]
    ]
    indents: list[str] = []
    for row in rows:
        is_last_child = last_child_by_parent[row.parent] is row
        del indents[row.depth - 1 :]
        prefix = style_text("".join(indents) + (elbow if is_last_child else tee), dim=True)
        label = join_text(prefix, format_neighbor(row.neighbor, row.opposite))
        table_rows.append([label, row.parent_score, row.score])
        indents.append("   " if is_last_child else vertical)
    return format_table(["", ">", ">"], table_rows)


def _format_dot(rows: Sequence[Branch]) -> Iterator[str]:
    yield 'digraph tree {\n  rankdir=LR\n  node [shape=plaintext, fontname="Helvetica"]'
    for tree_index, branches in enumerate(group_rows(rows, "word", "pos")):
        node_ids = {branches[0].word: f"n{tree_index}"}
        root_label = _escape_dot_label(format_word(branches[0].word, branches[0].pos))
        yield f'  n{tree_index} [label="{root_label}", shape=box]'
        for row in branches:
            node_id = node_ids[row.neighbor] = f"n{tree_index}_{len(node_ids)}"
            label = f"{_escape_dot_label(row.neighbor)}\\n{row.parent_score:.3f}  {row.score:.3f}"
            yield f'  {node_id} [label="{label}"{", fontcolor=red" if row.opposite else ""}]'
            yield f"  {node_ids[row.parent]} -> {node_id}"
    yield "}"


def _escape_dot_label(text: str) -> str:
    return escape_nonprintable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
