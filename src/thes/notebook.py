"""HTML tables of results, which Jupyter and other notebooks display through `_repr_html_`."""

from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass
from typing import Any, SupportsIndex, cast, overload
lazy import html

_MAX_ROWS = 200
_MAX_CELL_ITEMS = 20


class ResultList[Row](list[Row]):
    """A list of dataclass rows that a notebook displays as a table."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> ResultList[Row]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Row | ResultList[Row]:
        if isinstance(index, slice):
            return ResultList(super().__getitem__(index))
        return super().__getitem__(index)

    def _repr_html_(self) -> str | None:
        return format_html_rows(self)


class HtmlRecord:
    """A base class for a single result, which a notebook displays with one row per field."""

    def _repr_html_(self) -> str:
        rows = [
            _format_cells("th", [name]) + _format_cells("td", [value])
            for name, value in vars(self).items()
        ]
        return _format_table(rows)


def wrap_rows[Result](result: Result) -> Result:
    """Return a plain list as a ResultList, and any other `result` unchanged."""
    rows: Any = result
    return cast(Result, ResultList(rows)) if type(result) is list else result


def format_html_rows(rows: Sequence[Any]) -> str | None:
    """Return a table of the first dataclass `rows`, or None for the default display."""
    if not rows or not is_dataclass(rows[0]):
        return None
    lines = [_format_cells("th", vars(rows[0]))]
    lines += [_format_cells("td", vars(row).values()) for row in rows[:_MAX_ROWS]]
    note = f"<p>The first {_MAX_ROWS} of {len(rows):,} rows.</p>" if len(rows) > _MAX_ROWS else ""
    return _format_table(lines) + note


def _format_table(rows: Iterable[str]) -> str:
    # The classes stop MathJax from typesetting the text between two dollar signs.
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore">\n{body}\n</table>'


def _format_cells(tag: str, values: Iterable[object]) -> str:
    return "".join(
        f'<{tag} style="text-align: {"right" if type(value) in (int, float) else "left"}">'
        f"{html.escape(_format_value(value))}</{tag}>"
        for value in values
    )


def _format_value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, dict):
        value = tuple(value.items())
    if isinstance(value, tuple):
        items = [
            ": ".join(map(str, item)) if isinstance(item, tuple) else str(item)
            for item in value[:_MAX_CELL_ITEMS]
        ]
        return "; ".join(items + ["..."] * (len(value) > _MAX_CELL_ITEMS))
    return "" if value is None else str(value)
