"""Word pairs with human similarity ratings: SimLex, SimVerb, MEN, WordSim and similar files."""

import csv
import math
import os
import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.errors import UsageError
from thes.evaluation.errors import EvaluationError, make_read_error
from thes.files import open_text
from thes.normalize import normalize_text
from thes.pos import resolve_pos

# Every word of the title must denote the rating: `rating_sd` and `mean_frequency` do not match.
_RATING_TITLE = re.compile(
    r"(?:(?:human|gold)[\W_]*)?"
    r"(?:(?:simlex(?:-?999)?|mean|average|avg|scores?|ratings?|similarity|relatedness)[\W_]*)+",
    re.IGNORECASE,
)
_WORD_TITLE = re.compile(r"(?:word|term|w)[ _]?[12]|(?:word|term)[ _][ab]", re.IGNORECASE)
_POS_TITLE = re.compile(r"pos|part[ _-]of[ _-]speech", re.IGNORECASE)
_TAGGED_WORD = re.compile(r"(.+)-([nvjar])")  # as in MEN: "berry-n"


class RatedPair(NamedTuple):
    word_a: str
    word_b: str
    pos_a: str | None
    pos_b: str | None
    rating: float


def read_ratings(path: str | os.PathLike[str]) -> list[RatedPair]:
    """Read lines of two words, an optional part of speech and a rating. A header is optional."""
    try:
        with open_text(Path(path).expanduser()) as file:
            text = file.read()
    except OSError as error:
        raise make_read_error(Path(path), error) from error
    lines = [
        (line_number, line)
        for line_number, line in enumerate(text.splitlines(), 1)
        if line.strip(" \t,;") and not line.startswith("#")
    ]
    delimiter = max(
        ["\t", ";", ",", None],
        key=lambda candidate: sum(
            len(_split_cells(line, candidate)) > 2 for _, line in lines[:100]
        ),
    )
    rows = [(line_number, _split_cells(line, delimiter)) for line_number, line in lines]
    while len(rows) > 1 and sum(map(bool, rows[0][1])) < 2:  # a title above the table
        del rows[0]
    titles = rows.pop(0)[1] if rows and _is_header(rows[0][1]) else []
    if not rows:
        raise EvaluationError(
            f"{path} contains no rated pairs. Each line needs: word, word, rating."
        )
    table = [cells for _, cells in rows]
    word_columns = _find_word_columns(titles, table)
    rating_column = _find_rating_column(path, titles, table, word_columns)
    pos_column = next(
        (column for column, title in enumerate(titles) if _POS_TITLE.fullmatch(title)),
        max(word_columns) + 1,
    )
    if pos_column in word_columns:
        raise EvaluationError(f"{path} lacks a column of words. Its columns: {', '.join(titles)}.")
    pairs = []
    for line_number, cells in rows:
        word_a, word_b, pos_cell, rating_cell = (
            cells[column] if column < len(cells) else ""
            for column in (*word_columns, pos_column, rating_column)
        )
        if (rating := _parse_number(rating_cell)) is None:
            raise EvaluationError(
                f"Line {line_number} of {path} has no rating in column {rating_column + 1}. "
                "Each line needs: word, word, rating."
            )
        if not (word_a and word_b):
            raise EvaluationError(
                f"Line {line_number} of {path} lacks a word. Each line needs: word, word, rating."
            )
        pos = _parse_pos(pos_cell)
        pairs.append(RatedPair(word_a, word_b, pos, pos, rating))
    if all(
        _TAGGED_WORD.fullmatch(pair.word_a) and _TAGGED_WORD.fullmatch(pair.word_b)
        for pair in pairs
    ):
        return [
            RatedPair(
                word_a[:-2], word_b[:-2], _parse_pos(word_a[-1]), _parse_pos(word_b[-1]), rating
            )
            for word_a, word_b, *_, rating in pairs
        ]
    return pairs


def compute_spearman(x: Sequence[float] | np.ndarray, y: Sequence[float] | np.ndarray) -> float:
    """Return Spearman's rank correlation, or NaN if `x` or `y` is constant."""
    if len(set(x)) < 2 or len(set(y)) < 2:
        return math.nan
    return statistics.correlation(list(x), list(y), method="ranked")


def _split_cells(line: str, delimiter: str | None) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter)) if delimiter else line.split()
    except csv.Error:
        return []
    return [normalize_text(cell) for cell in cells]


def _is_header(cells: list[str]) -> bool:
    # WordSim's header also contains numbers, one for each rater.
    has_word_titles = sum(bool(_WORD_TITLE.fullmatch(cell)) for cell in cells) == 2
    return has_word_titles or all(_parse_number(cell) is None for cell in cells[2:])


def _find_word_columns(titles: list[str], rows: list[list[str]]) -> list[int]:
    titled_columns = [column for column, title in enumerate(titles) if _WORD_TITLE.fullmatch(title)]
    if len(titled_columns) == 2:
        return sorted(titled_columns, key=lambda column: titles[column][-1].lower())
    # A row number or a one-letter label may come first, as in the annotated WordSim.
    has_label_column = all(len(row) > 3 and (len(row[0]) == 1 or row[0].isdigit()) for row in rows)
    return [1, 2] if has_label_column else [0, 1]


def _find_rating_column(
    path: str | os.PathLike[str], titles: list[str], rows: list[list[str]], word_columns: list[int]
) -> int:
    """Return the only column whose title denotes the rating, or else the only numeric column."""
    column_titles = dict(enumerate(titles))
    numeric_columns = {
        column
        for row in rows
        for column, cell in enumerate(row)
        if column > max(word_columns) and _parse_number(cell) is not None
    }
    candidates = [
        column for column, title in column_titles.items() if _RATING_TITLE.fullmatch(title)
    ] or sorted(numeric_columns)
    if len(candidates) > 1:
        names = ", ".join(
            column_titles.get(column) or f"column {column + 1}" for column in candidates
        )
        raise EvaluationError(
            f"{path} has several columns that could contain the rating: {names}. "
            "Delete the others, or give only the rating's column a title such as `rating`."
        )
    return candidates[0] if candidates else max(word_columns) + 1


def _parse_number(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _parse_pos(cell: str) -> str | None:
    try:
        return resolve_pos(cell)
    except UsageError:
        return None
