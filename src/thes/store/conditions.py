"""The `FIELD OP VALUE` conditions of `--where`, and their evaluation on metadata columns."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple
lazy from datetime import datetime

import numpy as np

from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.store.metadata import ID_FIELD, SOURCE_FIELD, Column

type Where = str | Iterable[str] | None

_ORDERINGS: Mapping[str, Callable[[Any, Any], bool]] = frozendict(
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
)
_CONDITION = re.compile(r"([^<>=]*?[^<>=! ]) ?(<=|>=|!=|==?|<|>) ?([^<>=].*|)")
_QUOTED = re.compile(r"""(["'])(.*)\1""")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_ISO_DATE = re.compile(
    r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d))?.*)?)?)?"
)
_YEAR = re.compile(r"\D.*\b\d{4}\b|\d\d?\D.*\b\d{4}\b")
_DATE_FORMATS = ("%d.%m.%Y", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
_AMBIGUOUS_DATE = re.compile(r"\d\d?[-/]\d\d?[-/]\d{2,4}\b.*")
_MAX_LISTED_FIELDS = 40


class Condition(NamedTuple):
    field: str
    operator: str
    value: str  # empty to test whether the field is absent

    def __str__(self) -> str:
        return "".join(self)


def parse_conditions(where: Where) -> list[Condition]:
    """Parse one expression or several. Raise UsageError for one that is not `FIELD OP VALUE`."""
    conditions = []
    for expression in [where] if isinstance(where, str) else where or ():
        match = _CONDITION.fullmatch(normalize_text(expression))
        if not match or (match[2] in _ORDERINGS and not match[3]):
            raise UsageError(
                f"Invalid condition {expression!r}. Write FIELD OP VALUE with =, !=, <, <=, > or "
                ">=, in quotes so that the shell leaves it intact: --where 'year>=1990'."
            )
        field, operator_symbol, value = match.groups()
        if re.search(r"(?i)(?: and | or |&&|, )\s*[\w.]+ ?[<>!]?[<>=]", value):
            raise UsageError(
                f"{expression!r} has several conditions. Give each its own --where; a document "
                "must satisfy all of them."
            )
        quoted = _QUOTED.fullmatch(value)
        value = quoted[2] if quoted else value
        conditions.append(Condition(field, operator_symbol.replace("==", "="), value))
    return conditions


def find_field(name: str, field_names: Iterable[str]) -> str | None:
    """Return the stored field that `name` refers to, preferring the one with the same case."""
    matches = [field for field in field_names if field and field.casefold() == name.casefold()]
    if matches:
        return name if name in matches else matches[0]
    return {"source": SOURCE_FIELD, "document_id": ID_FIELD, "_id": ID_FIELD}.get(name.casefold())


def resolve_field(name: str, field_names: Sequence[str]) -> str:
    """Return the result of `find_field`, or raise a UsageError that lists the known fields."""
    if (field := find_field(name, field_names)) is not None:
        return field
    names = list(dict.fromkeys(field or "source" for field in field_names))
    ellipsis = ", ..." * (len(names) > _MAX_LISTED_FIELDS)
    raise UsageError(
        f"No document has the field {name!r}. The fields are "
        f"{', '.join(names[:_MAX_LISTED_FIELDS])}{ellipsis}. "
        "To add one, pass a table to `thes build --metadata`."
    )


def evaluate_condition(
    condition: Condition, column: Column, document_count: int, *, validate: bool = True
) -> np.ndarray:
    """Return a mask of the documents that satisfy `condition`. `!=` is the complement of `=`.

    With `validate`, raises UsageError for an ordering that does not apply to most of the values.
    """
    values = column.values
    matches_value = _compile_condition(condition)
    results = list(map(matches_value, values))
    if validate and 2 * results.count(None) > len(results):
        raise UsageError(
            f"Cannot evaluate {str(condition)!r}: {condition.value!r} is not comparable with "
            f"values of the field {condition.field!r} such as {values[results.index(None)]!r}. "
            "Write numbers as 1234.5 and dates as YYYY-MM-DD."
        )
    mask = np.zeros(document_count, bool)
    mask[column.document_indices[np.array(results, bool)[column.value_ids]]] = True
    is_negated = (condition.operator == "!=") == bool(condition.value)
    return ~mask if is_negated else mask


def get_sort_key(value: str) -> tuple[int, Any]:
    """Return a key that orders numbers numerically, then dates, then text."""
    if (number := _parse_number(value)) is not None:
        return 0, number
    return (1, date) if (date := _parse_date(value)) else (2, value.casefold())


def _compile_condition(condition: Condition) -> Callable[[str], bool | None]:
    """Return a predicate on one value. It returns None if the value cannot be ordered."""
    field, symbol, operand = condition
    is_ordering = symbol in _ORDERINGS
    if not operand:
        return bool
    if not is_ordering and find_field(field, [ID_FIELD]) == ID_FIELD:
        return operand.__eq__
    compare: Callable[[Any, Any], bool] = _ORDERINGS.get(symbol, operator.eq)
    number, date, text = _parse_number(operand), _parse_date(operand), operand.casefold()

    def matches_value(value: str) -> bool | None:
        value_number = _parse_number(value)
        if number is not None and value_number is not None:
            return compare(value_number, number)
        value_date = _parse_date(value) if date or is_ordering else ()
        if date and value_date:  # at the coarser precision, so that 2020-03-01 = 2020
            return compare(value_date[: len(date)], date[: len(value_date)])
        is_typed = number is not None or value_number is not None or date or value_date
        if is_ordering and (is_typed or _AMBIGUOUS_DATE.fullmatch(value)):
            return None
        return compare(value.casefold(), text)

    return matches_value


def _parse_number(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _parse_date(text: str) -> tuple[int, ...]:
    """Return the year, month, day, hour, minute and second, as far as `text` gives them."""
    if match := _ISO_DATE.fullmatch(text):
        return tuple(int(part) for part in match.groups() if part)
    if match := _YEAR.match(text):
        for date_format in _DATE_FORMATS:
            with suppress(ValueError):
                return datetime.strptime(match[0], date_format).timetuple()[:3]
    return ()
