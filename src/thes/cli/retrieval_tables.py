"""The tables of `thes evaluate --queries`."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from thes.cli.formatting import format_heading, format_table
lazy from thes.evaluation.retrieval import RetrievalScore

_LISTED_QUERY_COUNT = 5
_MAX_QUERY_LENGTH = 56
_SCORE_HEADERS = [">without", ">with rules", ">gain"]


def format_retrieval_scores(rows: Sequence[RetrievalScore]) -> Iterator[str]:
    """Format the means, then the extremes of the queries, which are by descending gain."""
    yield from format_table(
        ["metric", *_SCORE_HEADERS, "95% interval"],
        (
            [row.metric, *_format_scores(row), _format_interval(row)]
            for row in rows
            if not row.query_id
        ),
    )
    helped = [row for row in rows if row.query_id and row.gain > 0]
    harmed = [row for row in reversed(rows) if row.query_id and row.gain < 0]
    for title, queries in (("Most helped", helped), ("Most harmed", harmed)):
        if queries:
            yield ""
            yield format_heading(title, f"of {len(queries):,}, by {queries[0].metric}")
            yield from format_table(
                ["id", *_SCORE_HEADERS, "query"],
                (
                    [row.query_id, *_format_scores(row), shorten(row.query, _MAX_QUERY_LENGTH)]
                    for row in queries[:_LISTED_QUERY_COUNT]
                ),
            )


def _format_scores(row: RetrievalScore) -> list[str]:
    return [f"{row.baseline:.4f}", f"{row.with_rules:.4f}", f"{row.gain:+.4f}"]


def _format_interval(row: RetrievalScore) -> str:
    return "" if row.gain_low is None else f"{row.gain_low:+.4f} to {row.gain_high:+.4f}"
