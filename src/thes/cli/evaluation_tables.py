"""The tables that `thes evaluate` prints."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from thes.cli.formatting import StyledText, format_count, format_heading, format_table, indent_lines
from thes.evaluation.metrics import Metric

# The title, subtitle and lines of a table.
type Table = tuple[str, str, list[StyledText]]

_WORDNET_TITLES = frozendict({"p@1": "P@1", "recall@10": "recall@10", "opposite@1": "Opposite@1"})
_TERM_TITLES = frozendict({"term-f1": "F1", "term-p@100": "P@100"})
_OPPOSITE_TITLES = frozendict({"mark-precision": "precision", "mark-recall": "recall"})


def format_metrics(metrics: Sequence[Metric]) -> list[str]:
    lines = []
    for title, subtitle, table_lines in (
        *_build_agreement_tables(metrics),
        *_build_synonym_tables(metrics),
        *_build_opposite_tables(metrics),
        *_build_rating_tables(metrics),
        *_build_coverage_tables(metrics),
        *_build_term_tables(metrics),
    ):
        lines += ["", format_heading(title, subtitle), *indent_lines(table_lines)]
    return lines[1:]


def _build_agreement_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    get_reference = attrgetter("reference")
    if means := _filter_by_test(metrics, "agreement"):
        subtitle = f"{means[0].count:,} of {format_count(means[0].total, 'noun')}, ± standard error"
        means.sort(key=lambda metric: metric.thesaurus in ("WordNet", "Roget"))
        lines = _pivot_metrics(
            means, [""], lambda metric: [metric.thesaurus], get_reference, _format_with_error
        )
        yield "Table 1: mean similarity of entries", subtitle, lines
    if differences := _filter_by_test(metrics, "difference"):
        # Show the first thesaurus against the others, and the pair of Lin (1998).
        # TSV and JSON output contain every pair.
        selected = [
            metric
            for metric in differences
            if metric.thesaurus == differences[0].thesaurus
            or {metric.thesaurus, metric.minus} == {"hindle-r", "cosine"}
        ]
        lines = _pivot_metrics(
            selected,
            [""],
            lambda metric: [f"{metric.thesaurus} - {metric.minus}"],
            get_reference,
            _format_with_error,
        )
        yield "Table 2: mean difference for a word", "± standard error", lines


def _build_synonym_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    for test, title in _WORDNET_TITLES.items():
        nonempty = [metric for metric in _filter_by_test(metrics, test) if metric.count]
        # Break a part of speech down by frequency band only if it is the only one.
        pos_names = {metric.pos for metric in nonempty} - {"all"}
        selected = [
            metric
            for metric in nonempty
            if metric.pos in pos_names and (metric.band == "all" or len(pos_names) == 1)
        ]
        if len(pos_names) > 1:
            selected += [metric for metric in nonempty if metric.pos == "all"]
        if selected:
            yield title, "against WordNet", _pivot_by_thesaurus(selected, ["pos", "band"], "words")


def _build_opposite_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    selected = [
        metric
        for metric in _filter_by_test(metrics, *_OPPOSITE_TITLES)
        if metric.pos == metric.band == "all" and metric.count
    ]
    if selected:
        lines = _pivot_metrics(
            selected,
            [""],
            lambda metric: [metric.thesaurus],
            lambda metric: _OPPOSITE_TITLES[metric.test],
            _format_value,
        )
        yield "Marks on opposites", "among top-10 neighbours that WordNet covers", lines


def _build_rating_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    correlations = _filter_by_test(metrics, "spearman")
    for reference in dict.fromkeys(metric.reference for metric in correlations):
        selected = [metric for metric in correlations if metric.reference == reference]
        yield "Spearman's correlation", reference, _pivot_by_thesaurus(selected, ["pos"], "pairs")


def _build_coverage_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    if selected := _filter_by_test(metrics, "coverage"):
        lines = _pivot_metrics(
            selected,
            ["pos"],
            lambda metric: [metric.pos],
            attrgetter("thesaurus"),
            _format_coverage,
        )
        yield "Coverage", "of the index's headwords", lines


def _build_term_tables(metrics: Sequence[Metric]) -> Iterator[Table]:
    if selected := _filter_by_test(metrics, *_TERM_TITLES):
        lines = _pivot_metrics(
            selected,
            ["ranking"],
            lambda metric: [metric.thesaurus],
            lambda metric: _TERM_TITLES[metric.test],
            _format_value,
        )
        subtitle = f"against {format_count(selected[0].total, 'term')} in {selected[0].reference}"
        yield "Terms", subtitle, lines


def _pivot_by_thesaurus(
    metrics: Sequence[Metric], fields: list[str], unit: str
) -> list[StyledText]:
    def get_row_labels(metric: Metric) -> list[str]:
        return [*(getattr(metric, field) for field in fields), _format_coverage(metric)]

    headers = [*fields, f">{unit}"]
    return _pivot_metrics(metrics, headers, get_row_labels, attrgetter("thesaurus"), _format_value)


def _pivot_metrics(
    metrics: Sequence[Metric],
    label_headers: list[str],
    get_row_labels: Callable[[Metric], list[str]],
    get_column: Callable[[Metric], str],
    format_cell: Callable[[Metric], str],
) -> list[StyledText]:
    columns = list(dict.fromkeys(map(get_column, metrics)))
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for metric in metrics:
        rows.setdefault(tuple(get_row_labels(metric)), {})[get_column(metric)] = format_cell(metric)
    return format_table(
        [*label_headers, *(f">{column}" for column in columns)],
        ([*labels, *map(cells.get, columns)] for labels, cells in rows.items()),
    )


def _filter_by_test(metrics: Sequence[Metric], *tests: str) -> list[Metric]:
    return [metric for metric in metrics if metric.test in tests]


def _format_value(metric: Metric) -> str:
    return "-" if metric.value is None else f"{metric.value:.3f}"


def _format_with_error(metric: Metric) -> str:
    if metric.error is None:
        return _format_value(metric)
    return f"{metric.value:.4f} ± {metric.error:.4f}"


def _format_coverage(metric: Metric) -> str:
    return f"{metric.count:,} of {metric.total:,}"
