"""Command output: results go to stdout as a table, TSV or JSON, and messages go to stderr."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import click

from thes.query.escaping import escape_nonprintable, format_tsv_field, get_field_names

type TableFormatter[Row] = Callable[[Sequence[Row]], Iterable[str]]

_JSON_ENCODER = json.JSONEncoder(ensure_ascii=False, default=vars)


def print_note(message: str) -> None:
    click.echo(escape_nonprintable(message), err=True)


def print_rows[Row](
    rows: Sequence[Row], row_type: type[Row], output_format: str, formatter: TableFormatter[Row]
) -> None:
    """Print dataclass `rows`. `formatter` is called only for a non-empty `table` output."""
    if output_format == "tsv":
        names = get_field_names(row_type)
        lines = ["\t".join(format_tsv_field(getattr(row, name)) for name in names) for row in rows]
        write_utf8(["\n".join(["\t".join(names), *lines, ""])])
    elif output_format == "json":
        write_utf8(["[" + ",".join(f"\n{format_json(vars(row))}" for row in rows) + "\n]\n"])
    elif rows:
        _reconfigure_stdout(errors="backslashreplace")
        click.echo("\n".join(formatter(rows)))


def format_json(value: object) -> str:
    """Return single-line JSON without unescaped control characters or surrogates."""
    text = _JSON_ENCODER.encode(value)
    return text if text.isprintable() else json.dumps(value, default=vars)


def write_utf8(chunks: Iterable[str]) -> None:
    """Write `chunks` to stdout as UTF-8 with LF line endings, regardless of the locale."""
    _reconfigure_stdout(encoding="utf-8", newline="\n")
    sys.stdout.writelines(chunks)


def format_each_group[Row](
    formatter: TableFormatter[Row], key_fields: Sequence[str] = ("word", "pos")
) -> TableFormatter[Row]:
    """Apply `formatter` to each run of rows with equal `key_fields`, separated by blank lines."""

    def format_groups(rows: Sequence[Row]) -> Iterator[str]:
        for group_index, group in enumerate(group_rows(rows, *key_fields)):
            if group_index:
                yield ""
            yield from formatter(group)

    return format_groups


def group_rows[Row](rows: Iterable[Row], *key_fields: str) -> list[list[Row]]:
    """Split `rows` into runs with equal values of `key_fields`."""
    return [list(group) for _, group in groupby(rows, attrgetter(*key_fields))]


def _reconfigure_stdout(**settings: Any) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(**settings)
