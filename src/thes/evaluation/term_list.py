"""Comparison of an index's ranked terms with a user's term list."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import Stemmer

from thes.evaluation.errors import EvaluationError, make_read_error
from thes.evaluation.metrics import Metric
from thes.files import open_text
from thes.normalize import normalize_text
from thes.query.snapshot import IndexSnapshot
from thes.query.terms import TermFilter, rank_term_texts

_PRECISION_DEPTH = 100
_TERM_TITLE = re.compile(
    r"(?:(?:source|preferred|english|gold)[\W_]*)?(?:terms?|termes?|términos?|benennung|begriff)",
    re.IGNORECASE,
)
_MAX_TITLE_ROWS = 10
_COMMENT_PREFIXES = ("# ", "```")


def read_term_list(path: Path) -> list[str]:
    """Read one term per line, or a table's `term` column, which is by default the first."""
    try:
        with open_text(path) as file:
            lines = [
                line
                for line in file
                if line.strip(" \t,;\r\n") and not line.startswith(_COMMENT_PREFIXES)
            ]
        rows = [list(map(normalize_text, row)) for row in _split_rows(path, lines)]
    except OSError as error:
        raise make_read_error(path, error) from error
    except csv.Error as error:
        raise EvaluationError(f"{path} is not a valid table: {error}. Save it as CSV.") from error
    terms = [term for term in _select_term_column(rows) if term]
    if not terms:
        raise EvaluationError(f"{path} contains no terms. Each line needs one term.")
    return terms


def _split_rows(path: Path, lines: list[str]) -> list[list[str]]:
    def count_lines(delimiter: str) -> int:
        return sum(delimiter in line for line in lines)

    if lines and (match := re.fullmatch(r"sep=(.)\r?\n", lines[0])):  # Excel's declaration
        return list(csv.reader(lines[1:], delimiter=match[1], strict=True))
    delimiter = max("\t;,|", key=count_lines)
    # A term can contain a comma, so a delimiter must occur in most lines.
    if 2 * count_lines(delimiter) <= len(lines):
        delimiter = "\t"
    is_quoted = path.suffix.lower() in (".csv", ".tsv") or delimiter != "\t"
    if is_quoted:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    return [next(csv.reader([line], delimiter=delimiter)) for line in lines]


def _select_term_column(rows: list[list[str]]) -> list[str]:
    for row_index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        for column, cell in enumerate(row):
            if _TERM_TITLE.fullmatch(cell) and not _is_repeated(rows, column, cell):
                return _get_column(rows[row_index + 1 :], column)
    # Skip a title above a table, and columns that are empty or have row numbers.
    while len(rows) > 2 and sum(map(bool, rows[0])) == 1 and _has_full_rows(rows):
        rows = rows[1:]
    columns = (_get_column(rows, column) for column in range(max(map(len, rows), default=0)))
    text_columns = [cells for cells in columns if any(map(str.isalpha, "".join(cells)))]
    # A column of labels has few distinct values.
    return max(text_columns, key=lambda cells: 2 * len(set(cells)) > len(cells), default=[])


def _has_full_rows(rows: list[list[str]]) -> bool:
    return all(sum(map(bool, row)) > 1 for row in rows[min(_MAX_TITLE_ROWS, len(rows) // 2) :])


def _is_repeated(rows: list[list[str]], column: int, cell: str) -> bool:
    """Return whether `cell` is a label of many rows, as in "wind turbine, Term"."""
    return column > 0 and _get_column(rows, column).count(cell) > 2


def _get_column(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows]


def make_term_normalizer(lang: str) -> Callable[[str], str]:
    """Return a function that maps a term to the lower-case Snowball stems of its words."""
    try:
        stem_words = Stemmer.Stemmer(lang).stemWords
    except KeyError:  # Snowball has no stemmer for `lang`
        stem_words = list
    return lambda term: " ".join(stem_words(term.lower().replace("' ", "'").split()))


def evaluate_terms(snapshot: IndexSnapshot, path: Path, pos: str | None) -> Iterator[Metric]:
    """Score the rankings by termhood and by frequency, down to one occurrence."""
    normalize_term = make_term_normalizer(snapshot.index.manifest.lang)
    expected = set(map(normalize_term, read_term_list(path)))
    for sort in ("termhood", "frequency"):
        ranking: dict[str, bool] = {}
        for text in rank_term_texts(snapshot, TermFilter(pos, min_frequency=1), sort):
            key = normalize_term(text)
            ranking[key] = key in expected
            if len(ranking) >= max(len(expected), _PRECISION_DEPTH):
                break
        hits = list(ranking.values())
        listed_count = min(len(hits), len(expected))
        hit_count, top_hits = sum(hits[:listed_count]), hits[:_PRECISION_DEPTH]
        for test, value, count, total in (
            ("term-f1", 2 * hit_count / (listed_count + len(expected)), hit_count, len(expected)),
            ("term-p@100", sum(top_hits) / max(len(top_hits), 1), sum(top_hits), len(top_hits)),
        ):
            yield Metric(
                test=test,
                thesaurus=sort,
                reference=path.name,
                pos=pos or "all",
                value=value,
                error=None,
                count=count,
                total=total,
            )
