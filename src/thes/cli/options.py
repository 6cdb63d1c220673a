"""Click options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy import shlex

import click
from click.core import ParameterSource

from thes.errors import UsageError
from thes.pos import resolve_pos
lazy from thes.scoring.measures import resolve_measure

_DEFAULT_INDEX_DIRECTORY = "thes-index"
POSITIVE_INTEGER = click.IntRange(min=1)


def make_callback(parse_value: Callable[[str], object]) -> Callable[..., object]:
    """Return a Click callback that converts a UsageError of `parse_value` to BadParameter."""

    def convert_value(ctx: click.Context, param: click.Parameter, value: str | None) -> object:
        try:
            return None if value is None else parse_value(value)
        except UsageError as error:
            raise click.BadParameter(str(error)) from error

    return convert_value


index = click.option(
    "--index",
    "index_directory",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    envvar="THES_INDEX",
    default=_DEFAULT_INDEX_DIRECTORY,
    help=f"The index directory.  [default: $THES_INDEX, or {_DEFAULT_INDEX_DIRECTORY}]",
)
pos = click.option(
    "--pos",
    metavar="POS",
    callback=make_callback(resolve_pos),
    help="Only this part of speech: noun, verb, adj, adv or name.",
)
relation = click.option(
    "--relation", metavar="REL", help="Only this relation, such as obj, obj-of or prep_with."
)
where = click.option(
    "--where",
    multiple=True,
    metavar="EXPR",
    help="Only documents that satisfy FIELD OP VALUE, such as 'year>=1990'. May be repeated.",
)
jobs = click.option(
    "--jobs",
    "-j",
    type=POSITIVE_INTEGER,
    metavar="N",
    help="The number of worker processes.  [default: all cores]",
)
encoder = click.option(
    "--encoder",
    metavar="NAME_OR_DIR|none",
    help="The pretrained encoder for the hybrid measure.  [default: by language]",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."
)
decisions = click.option(
    "--decisions",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    metavar="PATH",
    help="The decisions file.  [default: INDEX-decisions.tsv, next to the index]",
)
min_frequency = click.option(
    "--min-frequency",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Only words that occur at least N times.",
)
max_frequency = click.option(
    "--max-frequency",
    type=POSITIVE_INTEGER,
    metavar="N",
    help="Only words that occur at most N times.",
)


def add_measure[F: Callable[..., Any]](default_help: str = "lin") -> Callable[[F], F]:
    """Add `--measure`. Its default is None, which the help describes as `default_help`."""
    return click.option(
        "--measure",
        metavar="M",
        callback=make_callback(lambda name: resolve_measure(name).name),
        help="lin, hybrid, synonym, hindle, hindle-r, hindle-1990, cosine, dice or jaccard.  "
        f"[default: {default_help}]",
    )


def add_top[F: Callable[..., Any]](
    default: int | None, row_description: str, default_help: str | None = None
) -> Callable[[F], F]:
    """Add `--top`, whose value is None for `all`."""
    return click.option(
        "--top",
        metavar="N",
        default=str(default or "all"),
        callback=make_callback(_parse_top),
        help=f"The number of {row_description}, or 'all'.  "
        f"[default: {default_help or default or 'all'}]",
    )


def add_format[F: Callable[..., Any]](*extra_formats: str) -> Callable[[F], F]:
    """Add `--format`, passed as `output_format`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "tsv", "json", *extra_formats], case_sensitive=False),
        default="table",
        help="The output format.  [default: table]",
    )


def is_option_set(name: str) -> bool:
    """Return whether the user gave a value for the current command's option `name`."""
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def format_command(index_directory: Path, *arguments: str) -> str:
    """Return a shell command, with `--index` unless `index_directory` is the default."""
    default_directory = Path(os.environ.get("THES_INDEX") or _DEFAULT_INDEX_DIRECTORY)
    if default_directory.absolute() != index_directory.absolute():
        arguments += ("--index", str(index_directory))
    return shlex.join(["thes", *arguments])


def _parse_top(text: str) -> int | None:
    if text.lower() == "all":
        return None
    if not text.isdecimal() or int(text) < 1:
        raise UsageError(f"must be an integer >= 1 or 'all', got {text!r}.")
    return int(text)
