import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from thes.errors import UsageError
from thes.store.conditions import evaluate_condition, parse_conditions
from thes.store.metadata import build_columns, decode_rows, encode_rows


def select_values(expression, values):
    """Return the `values` that satisfy `expression`. Each is one document's items, joined by |."""
    [condition] = parse_conditions(expression)
    rows = [[("field", item) for item in value.split("|") if item] for value in values]
    mask = evaluate_condition(condition, build_columns(rows)["field"], len(values))
    return [value for value, is_selected in zip(values, mask, strict=True) if is_selected]


@pytest.mark.parametrize(
    ("expression", "values", "expected"),
    [
        ("n>9", ["10", "9", "1e2", "-11", "n/a", ""], ["10", "1e2"]),
        ("n = 3", ["03", "3.0", "30"], ["03", "3.0"]),
        ("id=7", ["007", "7"], ["7"]),
        ("genre='Sci Fi'", ["sci fi", "sci"], ["sci fi"]),
        ("tag=b", ["a|b", "a", ""], ["a|b"]),
        ("tag!=b", ["a|b", "a", ""], ["a", ""]),
        ("tag=", ["a", ""], [""]),
        ("tag!=", ["a", ""], ["a"]),
        ("name<m", ["Ann", "Zoe"], ["Ann"]),
        ("day<=2020", ["2020-12-31", "2021-01-01"], ["2020-12-31"]),
        ("day=2020-03-04", ["2020-03-04T10:00:00Z", "2020/3/5"], ["2020-03-04T10:00:00Z"]),
        ("day>2020-3", ["March 31, 2020", "1 April 2020", "2.1.2020"], ["1 April 2020"]),
    ],
)
def test_values_compare_by_type(expression, values, expected):
    assert select_values(expression, values) == expected


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("day>2020-01-01", ["03/04/2020"]),
        ("day>03/04/2020", ["05/01/2019"]),
        ("n>ten", ["10"]),
        ("n=>1", ["1"]),
        ("n<>1", ["1"]),
        ("n>", ["1"]),
        ("=1", ["1"]),
        ("n>1 and n<5", ["1"]),
    ],
)
def test_invalid_or_ambiguous_condition_is_refused(expression, values):
    with pytest.raises(UsageError):
        select_values(expression, values)


STRINGS = st.text("ab é\u2028", min_size=1, max_size=2)


@seed(0)
@given(st.lists(st.lists(st.tuples(STRINGS, STRINGS), max_size=3), max_size=6))
def test_rows_and_columns_preserve_pairs(rows):
    assert [row for _, row in zip(rows, decode_rows(encode_rows(rows)), strict=False)] == rows
    entries = [
        (int(document_index), field, column.values[value_id])
        for field, column in build_columns(rows).items()
        for document_index, value_id in zip(column.document_indices, column.value_ids, strict=True)
    ]
    expected = [(index, *pair) for index, row in enumerate(rows) for pair in row]
    assert sorted(entries) == sorted(expected)
