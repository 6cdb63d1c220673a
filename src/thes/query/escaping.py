"""Escaping of result values for terminals, TSV files and spreadsheets."""

from dataclasses import fields

_FORMULA_PREFIXES = ("=", "+", "-", "@")


def get_field_names(result_type: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(result_type))


def escape_nonprintable(text: str) -> str:
    """Replace line breaks, control characters and surrogates with backslash escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return "'" + text if text.startswith(_FORMULA_PREFIXES) else text


def format_tsv_field(value: object) -> str:
    """Format `value` so that splitting on tabs and parsing as CSV give the same field.

    The exception is a string that starts with a double quote, which is quoted as in CSV.
    """
    if isinstance(value, str):
        text = escape_formula(escape_nonprintable(value))
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
    if isinstance(value, tuple):
        return format_tsv_field("; ".join(map(_format_list_item, value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def _format_list_item(item: object) -> str:
    return ":".join(map(str, item)) if isinstance(item, tuple) else str(item)
