"""The parsed rows of a decisions file, indexed by the pairs that they apply to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from thes.errors import UsageError
from thes.normalize import normalize_text
from thes.pos import resolve_pos
from thes.query.escaping import escape_formula
from thes.review.code_pages import decode_legacy_cells
from thes.review.matching import get_matcher
from thes.review.sheet import Sheet, unescape_formula
from thes.store.index import Index

ACCEPT, REJECT, OPPOSITE = DECISION_VALUES = ("accept", "reject", "opposite")
COLUMNS = ("word", "pos", "neighbor", "decision")
PAIR, TERM, BROADER = KINDS = ("pair", "term", "broader")
KIND_COLUMN = "decision_type"  # optional; an empty cell means PAIR
_DECISION_BY_SPELLING = frozendict(
    {
        **dict.fromkeys((ACCEPT, "accepted", "a", "yes", "y", "synonym"), ACCEPT),
        **dict.fromkeys((REJECT, "rejected", "r", "no", "n"), REJECT),
        **dict.fromkeys((OPPOSITE, "o", "antonym"), OPPOSITE),
    }
)

type PairKey = tuple[str, str, str]


class MalformedTableError(ValueError):
    """The header or a row is invalid. The message is a clause that names it."""


def make_pair_key(word: str, pos: str, neighbor: str) -> PairKey:
    """Return the key of a pair, which is the same for either order of its words."""
    return (word, pos, neighbor) if word <= neighbor else (neighbor, pos, word)


@dataclass(frozen=True)
class Decision:
    word: str
    pos: str
    neighbor: str
    decision: str  # one of DECISION_VALUES
    kind: str = PAIR  # a TERM has no `neighbor`; for BROADER, `neighbor` is the broader term

    @property
    def key(self) -> PairKey:
        if self.kind != PAIR:  # directed, and independent of case and part of speech
            return self.word.casefold(), self.kind, self.neighbor.casefold()
        return make_pair_key(self.word, self.pos, self.neighbor)


def _has_content(row: list[str]) -> bool:
    """Return False for a blank row or a comment, which is a single cell that starts with `#`."""
    cells = [cell for cell in row if cell.strip()]
    return len(cells) > 1 or any(not cell.startswith("#") for cell in cells)


def describe_invalid_entry(entry: Decision) -> str | None:
    """Return a clause that says why `entry` does not fit its `kind`, or None if it does."""
    if entry.kind not in KINDS:
        return f"has the {KIND_COLUMN} {entry.kind!r}, not one of {', '.join(KINDS)}"
    if entry.kind == TERM and (entry.neighbor or not (entry.word and entry.pos)):
        return "needs a word and a pos, and no neighbor"
    if entry.kind != TERM and not (entry.word and entry.pos and entry.neighbor):
        return "needs a word, a pos and a neighbor"
    if entry.kind != PAIR and entry.decision == OPPOSITE:
        return f"has the decision {OPPOSITE!r}, which applies only to a pair"
    return None


def fold_key(entry: Decision) -> PairKey:
    if entry.kind != PAIR:
        return entry.key
    return make_pair_key(entry.word.lower(), entry.pos, entry.neighbor.lower())


def _get_column_names(row: list[str]) -> list[str]:
    return [normalize_text(cell).lower().replace("neighbour", "neighbor") for cell in row]


def _match_decision(entry: Decision, index: Index | None) -> list[Decision]:
    """Return `entry` once for each pair of `index` that it applies to, in the index's spelling."""
    if index is None or entry.kind != PAIR:
        return [entry]
    is_accepted = entry.decision == ACCEPT
    pairs = get_matcher(index).match_pair(entry.word, entry.pos, entry.neighbor, is_accepted)
    if pairs == [(entry.word, entry.pos, entry.neighbor)]:
        return [entry]
    return [Decision(*pair, entry.decision) for pair in pairs]


def resolve_decisions(entries: Iterable[Decision], index: Index | None) -> dict[PairKey, Decision]:
    """Return the pairs in `entries` by the key of the words that they match in `index`.

    The later entry for a pair counts, but one for its own part of speech always outranks others.
    """
    own_pos: dict[PairKey, Decision] = {}
    other_pos: dict[PairKey, Decision] = {}
    for entry in entries:
        for match in _match_decision(entry, index) if entry.kind == PAIR else ():
            (own_pos if match.pos == entry.pos else other_pos)[match.key] = match
    return other_pos | own_pos


@dataclass(eq=False, slots=True)
class _Row:
    number: int  # increases in file order
    cells: list[str]  # the list in `Sheet.rows`
    entry: Decision  # its `decision` is empty if the cell is


class DecisionTable:
    """An editable view of `sheet`. After the first lookup, one takes constant time."""

    def __init__(self, sheet: Sheet, index: Index | None) -> None:
        """Raise MalformedTableError if the header or a row of `sheet` is invalid."""
        self.sheet, self.index = sheet, index
        if not any(map(_has_content, sheet.rows)):
            sheet.rows.append(list(COLUMNS))
        self._header, self._column_indices = _find_header(sheet)
        names = _get_column_names(self._header)
        self._kind_column = names.index(KIND_COLUMN) if KIND_COLUMN in names else None
        self._rows = dict.fromkeys(self._parse_rows())  # an ordered set
        self._last_row_number = len(sheet.rows)

    def list_entries(self, *, include_undecided: bool = False) -> list[Decision]:
        """Return the entries in file order, as they are spelled there."""
        return [row.entry for row in self._rows if row.entry.decision or include_undecided]

    @cached_property
    def decisions_by_pair(self) -> dict[PairKey, Decision]:
        """The result of `resolve_decisions`, which `set_decision` keeps current."""
        return resolve_decisions(self.list_entries(), self.index)

    def get_decision(self, pair: Decision) -> str | None:
        """Return the decision that applies to the words of `pair`."""
        decisions = (row.entry.decision for row in reversed(self._find_rows(pair)))
        return next(filter(None, decisions), None)

    def set_decision(self, entry: Decision) -> None:
        """Write `entry.decision` to the rows of its pair. An empty one withdraws the decision."""
        rows = self._find_rows(entry)
        if not (rows or entry.decision or self.index):  # without an index, any case may be the word
            rows = [row for row in self._rows if fold_key(row.entry) == fold_key(entry)]
        if entry.decision and not rows:
            rows = [self._append_row(entry)]
        changed_keys: set[PairKey] = set()
        for row in rows:
            for key in self._get_keys(row.entry):
                self._rows_by_pair[key].remove(row)
                changed_keys.add(key)
            row.entry = replace(row.entry, decision=entry.decision)
            row.cells += [""] * (len(self._header) - len(row.cells))
            row.cells[self._column_indices[-1]] = entry.decision
            if entry.decision or self._has_notes(row):
                changed_keys |= self._index_row(row, self._rows_by_pair)
            else:
                del self._rows[row]
                self.sheet.rows.remove(row.cells)
        for key in changed_keys:
            entries = (row.entry for row in self._get_rows(key) if row.entry.decision)
            if resolved_entry := resolve_decisions(entries, self.index).get(key):
                self.decisions_by_pair[key] = resolved_entry
            else:
                self.decisions_by_pair.pop(key, None)

    @cached_property
    def _rows_by_pair(self) -> dict[PairKey, list[_Row]]:
        rows_by_pair: dict[PairKey, list[_Row]] = defaultdict(list)
        for row in self._rows:
            self._index_row(row, rows_by_pair)
        return rows_by_pair

    def _index_row(self, row: _Row, rows_by_pair: dict[PairKey, list[_Row]]) -> set[PairKey]:
        keys = self._get_keys(row.entry)
        for key in keys:
            rows_by_pair[key].append(row)
        return keys

    def _get_keys(self, entry: Decision) -> set[PairKey]:
        return {entry.key, *(match.key for match in _match_decision(entry, self.index))}

    def _get_rows(self, key: PairKey) -> list[_Row]:
        return sorted(self._rows_by_pair.get(key, ()), key=lambda row: row.number)

    def _find_rows(self, pair: Decision) -> list[_Row]:
        """Return the rows that decide `pair`, in file order."""
        rows = self._get_rows(pair.key)
        if pair.kind != PAIR:
            return rows
        if not rows and self._rows:  # `pair` may be an inflected spelling of a decided pair
            match = _match_decision(replace(pair, decision=ACCEPT), self.index)[0]
            rows = self._get_rows(match.key) if match.pos == pair.pos else []
        # A row for another part of speech counts only if the pair has none of its own.
        return [row for row in rows if row.entry.pos == pair.pos] or rows

    def _has_notes(self, row: _Row) -> bool:
        known_columns = (*self._column_indices, self._kind_column)
        return any(cell for i, cell in enumerate(row.cells) if i not in known_columns)

    def _append_row(self, entry: Decision) -> _Row:
        if entry.kind != PAIR and self._kind_column is None:
            # After the longest row, since a note may be in a column without a name.
            self._kind_column = max(map(len, self.sheet.rows))
            self._header += [""] * (self._kind_column - len(self._header)) + [KIND_COLUMN]
        cells = [""] * len(self._header)
        if entry.kind != PAIR and self._kind_column is not None:
            cells[self._kind_column] = entry.kind
        values = entry.word, entry.pos, entry.neighbor
        for column, value in zip(self._column_indices, values, strict=False):
            cells[column] = escape_formula(value)
        self._last_row_number += 1
        row = _Row(self._last_row_number, cells, entry)
        self._index_row(row, self._rows_by_pair)
        self._rows[row] = None
        self.sheet.rows.append(cells)
        return row

    def _parse_rows(self) -> Iterator[_Row]:
        """Yield each row that names a pair."""
        rows, column_indices = self.sheet.rows, self._column_indices
        header_index, column_names = rows.index(self._header), _get_column_names(self._header)
        word_columns = column_indices[0], column_indices[2]
        word_cells = (row[i] for row in rows for i in word_columns if i < len(row))
        legacy_cells = decode_legacy_cells(word_cells, self.index)
        for row_number, row in enumerate(rows, 1):
            raw_cells = [row[column] if column < len(row) else "" for column in column_indices]
            if (
                raw_cells[-1].strip().lower() not in _DECISION_BY_SPELLING
                and (
                    row_number <= header_index  # a title
                    or not _has_content(row)
                    or _get_column_names(row) in (column_names, column_names[: self._kind_column])
                )
            ):
                continue
            decoded_cells = [legacy_cells.get(cell, cell) for cell in raw_cells]
            if None in decoded_cells:
                raise MalformedTableError(
                    f"row {row_number} is not UTF-8, and its code page is ambiguous"
                )
            cells = [unescape_formula(normalize_text(cell or "")) for cell in decoded_cells]
            if any(cells):
                entry = _parse_entry(row_number, self._read_kind(row), *cells)
                yield _Row(row_number, row, entry)

    def _read_kind(self, row: list[str]) -> str:
        column = self._kind_column
        cell = row[column] if column is not None and column < len(row) else ""
        return cell.strip().lower() or PAIR


def _find_header(sheet: Sheet) -> tuple[list[str], list[int]]:
    """Return the header row, and the index of each of COLUMNS in it."""
    headers = (row for row in sheet.rows if set(COLUMNS) <= set(_get_column_names(row)))
    header = next(headers, None) or next(filter(_has_content, sheet.rows), [])
    names = _get_column_names(header)
    if invalid_names := [name for name in COLUMNS if names.count(name) != 1]:
        raise MalformedTableError(f"its header row must name {', '.join(invalid_names)} once")
    return header, [names.index(name) for name in COLUMNS]


def _parse_entry(
    row_number: int, kind: str, word: str, pos: str, neighbor: str, decision: str
) -> Decision:
    entry = Decision(word, pos, neighbor, _DECISION_BY_SPELLING.get(decision.lower(), ""), kind)
    if problem := describe_invalid_entry(entry):
        raise MalformedTableError(f"row {row_number} {problem}")
    if decision and decision.lower() not in _DECISION_BY_SPELLING:
        raise MalformedTableError(
            f"row {row_number} has the decision {decision!r}, "
            f"not one of {', '.join(DECISION_VALUES)}"
        )
    try:
        pos = resolve_pos(pos)
    except UsageError as error:
        raise MalformedTableError(f"row {row_number} has the unknown pos {pos!r}") from error
    return entry if pos == entry.pos else replace(entry, pos=pos)
