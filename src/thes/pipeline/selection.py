"""Select the documents of a corpus that satisfy the conditions of `--where`."""

from collections.abc import Callable, Sequence

import numpy as np

from thes.errors import CorpusError
from thes.pipeline.segments import SegmentTable
from thes.store.conditions import (
    Condition,
    evaluate_condition,
    find_field,
    get_sort_key,
    resolve_field,
)
from thes.store.metadata import Column, build_columns

_MAX_LISTED_VALUES = 10
_EMPTY_COLUMN = Column(np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty(0, np.uint8))


def select_documents(
    segments: SegmentTable, conditions: Sequence[Condition], *, validate: bool = True
) -> SegmentTable:
    """Return the documents that satisfy all `conditions`. Duplicates are detected among those.

    Pass `validate=False` if an earlier build has already filtered some files: the remaining
    documents may then lack a field, or have no value that can be ordered.

    Raises:
        UsageError: A field is unknown, or a value is not comparable.
        CorpusError: No document satisfies the conditions.
    """
    document_count = len(segments.is_original)
    if not conditions or not document_count:
        return segments
    columns = build_columns(segments.iterate_metadata())
    keep_mask, hint = np.ones(document_count, bool), "Remove or change one of the conditions."
    for condition in conditions:
        field = (resolve_field if validate else find_field)(condition.field, list(columns))
        column = _EMPTY_COLUMN if field is None else columns[field]
        mask = evaluate_condition(condition, column, document_count, validate=validate)
        if not mask.any() and len(column.value_ids):
            hint = f"The values of {condition.field!r} are {_describe_values(column)}."
        keep_mask &= mask
    if not keep_mask.any():
        expression = " and ".join(repr(str(condition)) for condition in conditions)
        raise CorpusError(f"No document satisfies {expression}. {hint}")
    return segments.select_segments(keep_mask[segments.document_indices])


def report_selection(
    segments: SegmentTable, conditions: Sequence[Condition], notify: Callable[[str], None]
) -> None:
    selected_count = len(segments.is_original)
    total_count = selected_count + sum(file.excluded_count for file in segments.files)
    expression = " and ".join(map(str, conditions))
    notify(f"Selected {selected_count:,} of {total_count:,} documents where {expression}.")


def _describe_values(column: Column) -> str:
    values = sorted(column.values, key=get_sort_key)
    if len(values) > _MAX_LISTED_VALUES:
        values[_MAX_LISTED_VALUES // 2 : -_MAX_LISTED_VALUES // 2] = ["..."]
    return ", ".join(values)
