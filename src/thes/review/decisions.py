"""The decisions file: one row for each pair, term or broader link that has been reviewed."""

import csv
import os
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

lazy from filelock import FileLock, Timeout

from thes.errors import ThesError, UsageError
from thes.files import write_atomically
from thes.normalize import normalize_text
from thes.pos import resolve_pos
from thes.review.decision_table import (
    ACCEPT,
    BROADER,
    COLUMNS,
    DECISION_VALUES,
    OPPOSITE,
    PAIR,
    REJECT,
    TERM,
    Decision,
    DecisionTable,
    MalformedTableError,
    PairKey,
    describe_invalid_entry,
    fold_key,
    make_pair_key,
    resolve_decisions,
)
from thes.review.location import find_decisions_files, find_orphaned_files
from thes.review.sheet import Sheet
from thes.store.decisions_record import (
    get_default_decisions_path,
    read_decisions_record,
    write_decisions_record,
)
from thes.store.index import Index
from thes.store.manifest import has_manifest
from thes.store.permissions import get_max_output_mode

__all__ = [
    "ACCEPT",
    "BROADER",
    "OPPOSITE",
    "PAIR",
    "TERM",
    "REJECT",
    "ChangeResult",
    "Decision",
    "DecisionChange",
    "Decisions",
    "DecisionsError",
    "PairKey",
    "make_pair_key",
    "resolve_decisions",
]
_LOCK_TIMEOUT_SECONDS = 30


class DecisionsError(ThesError):
    """The decisions file cannot be read or written."""


@dataclass(frozen=True)
class DecisionChange:
    """A change of a pair's decision from `previous` to `decision`. None means undecided."""

    word: str
    pos: str
    neighbor: str
    decision: str | None
    previous: str | None = None
    kind: str = PAIR  # as in Decision

    def invert(self) -> DecisionChange:
        """Return the change that undoes this one."""
        return replace(self, decision=self.previous, previous=self.decision)


@dataclass(frozen=True)
class ChangeResult:
    applied: tuple[DecisionChange, ...]
    conflicts: tuple[DecisionChange, ...]  # not applied; `previous` is the decision in the file


def _validate_decision(decision: str | None) -> None:
    if decision is not None and decision not in DECISION_VALUES:
        raise UsageError(f"Unknown decision {decision!r}. Use one of {', '.join(DECISION_VALUES)}.")


def _make_entry(word: str, pos: str, neighbor: str, decision: str | None, kind: str) -> Decision:
    _validate_decision(decision)
    word, pos, neighbor = normalize_text(word), resolve_pos(pos), normalize_text(neighbor)
    if kind != TERM and (not word or not neighbor or word == neighbor):
        raise UsageError(f"A decision needs two different words, got {word!r} and {neighbor!r}.")
    entry = Decision(word, pos, neighbor, decision or "", kind)
    if problem := describe_invalid_entry(entry):
        raise UsageError(f"The {kind} decision on {word!r} {problem}.")
    return entry


def _get_record_rows(entries: Iterable[Decision]) -> list[list[str]]:
    return [
        [
            entry.word,
            entry.pos,
            entry.neighbor,
            entry.decision,
            *[entry.kind] * (entry.kind != PAIR),
        ]
        for entry in entries
    ]


class Decisions:
    """A thread-safe decisions file. Every call rereads it, so other programs may edit it."""

    def __init__(self, path: str | os.PathLike[str], index_directory: Path | None = None) -> None:
        """Rows are matched to the words of the index at `index_directory`, if one is given."""
        self.path, self.index_directory = Path(path), index_directory
        self._index: Index | None = None
        self._is_default_file = False
        self._history: list[DecisionChange] = []
        self._cache: tuple[bytes, DecisionTable] | None = None  # the file's content, and its table
        self._cache_lock = threading.RLock()

    @classmethod
    def of(cls, index: Path, path: str | os.PathLike[str] | None = None) -> Decisions:
        """Return the decisions file for an index.

        Args:
            index: The index directory.
            path: The file. By default the index's own, which is located even if the index moved.

        Raises:
            UsageError: `path` is inside `index`.
        """
        index = Path(os.path.abspath(index))
        if path is None:
            paths = find_decisions_files(index, read_decisions_record(index))
            decisions = cls(
                paths[0] if paths else get_default_decisions_path(index.resolve()), index
            )
            decisions._is_default_file = True
            return decisions
        path = Path(path).expanduser()
        if path.resolve().is_relative_to(index.resolve()):
            raise UsageError(
                f"{path} is inside the index, whose files a build may delete. "
                "Pass a path outside the index to --decisions."
            )
        return cls(path, index)

    def load(self, index: Index | None = None) -> dict[PairKey, Decision]:
        """Return the decisions by (word, pos, word), with the words sorted and spelled as indexed.

        Args:
            index: The index whose spellings are used; by default the one at `index_directory`.

        Raises:
            DecisionsError: The file is unreadable, malformed or unexpectedly missing.
        """
        with self._cache_lock:
            table = self._read_table()
            if index is None or (table.index and table.index.manifest == index.manifest):
                return table.decisions_by_pair.copy()
            return resolve_decisions(table.list_entries(), index)

    def read_entries(self, kind: str | None = PAIR) -> list[Decision]:
        """Return the decided rows of `kind` (None for all), as ordered and spelled in the file."""
        with self._cache_lock:
            entries = self._read_table().list_entries()
        return [entry for entry in entries if kind in (None, entry.kind)]

    def get_decisions(
        self, pairs: Iterable[tuple[str, str, str]], kind: str = PAIR
    ) -> list[str | None]:
        """Return the decision on each (word, pos, neighbor), as `apply_changes` compares it."""
        with self._cache_lock:
            table = self._read_table()
            return [table.get_decision(Decision(*pair, "", kind)) for pair in pairs]

    def search(
        self,
        text: str = "",
        *,
        pos: str | None = None,
        decision: str | None = None,
        kind: str | None = PAIR,
    ) -> list[Decision]:
        """Return the rows with `pos` and `decision` in which a word contains `text`, newest first.

        Case is ignored, and a filter of None matches every row.
        """
        _validate_decision(decision)
        text, pos = normalize_text(text).casefold(), pos and resolve_pos(pos)
        return [
            entry
            for entry in reversed(self.read_entries(kind))
            if (not pos or entry.pos == pos)
            and (not decision or entry.decision == decision)
            and (not text or text in entry.word.casefold() or text in entry.neighbor.casefold())
        ]

    def find_removed_entries(self, entries: Iterable[Decision]) -> list[Decision]:
        """Return the decisions that the index has recorded and that `entries` lacks."""
        if not (self._is_default_file and self.index_directory):
            return []
        record, entries = read_decisions_record(self.index_directory), list(entries)
        if record is None or record.rows == _get_record_rows(entries):
            return []
        keys = set(map(fold_key, entries))
        return [entry for row in record.rows if fold_key(entry := Decision(*row)) not in keys]

    def record_entries(self, entries: Iterable[Decision]) -> None:
        """Record in the index where its default file is, and that it has `entries`."""
        if self._is_default_file and self.index_directory and self.path.exists():
            write_decisions_record(self.index_directory, self.path, _get_record_rows(entries))

    def decide(
        self, word: str, pos: str, neighbor: str, decision: str | None, *, kind: str = PAIR
    ) -> None:
        """Save a decision on a pair immediately, replacing any earlier one.

        Args:
            word: One word of the pair. It need not occur in the corpus.
            pos: The part of speech of the pair.
            neighbor: The other word. The order of the words is irrelevant.
            decision: "accept", "reject" or "opposite", or None to withdraw the decision.
            kind: "pair"; "term", with an empty `neighbor`; or "broader", for the link from `word`
                to its broader term `neighbor`.

        Raises:
            UsageError: `decision` or `pos` is unknown, or the words are empty or equal.
            DecisionsError: The file cannot be read or written. It is left unchanged.
        """
        entry = _make_entry(word, pos, neighbor, decision, kind)
        with self._edit_table() as table:
            previous = table.get_decision(entry)
            table.set_decision(entry)
        self._history.append(
            DecisionChange(entry.word, entry.pos, entry.neighbor, decision, previous, kind)
        )

    def undo(self) -> PairKey | None:
        """Revert the last `decide` on this object, unless another writer has changed the pair.

        Returns:
            The key of the pair, as in `load`, or None if there is nothing to undo.

        Raises:
            DecisionsError: The file cannot be read or written.
        """
        if not self._history:
            return None
        self.apply_changes([self._history[-1].invert()])
        change = self._history.pop()
        return make_pair_key(change.word, change.pos, change.neighbor)

    def apply_changes(self, changes: Iterable[DecisionChange]) -> ChangeResult:
        """Save, in one atomic write, each change whose `previous` is the decision in the file.

        This compare-and-set lets several editors share a file. To undo, apply the `invert()` of
        the applied changes.

        Raises:
            UsageError: A change is invalid, as for `decide`. Nothing is saved.
            DecisionsError: The file cannot be read or written. It is left unchanged.
        """
        entries = [
            (
                change,
                _make_entry(change.word, change.pos, change.neighbor, change.decision, change.kind),
            )
            for change in changes
        ]
        applied, conflicts = [], []
        with self._edit_table() as table:
            for change, entry in entries:
                if (current := table.get_decision(entry)) == change.previous:
                    table.set_decision(entry)
                    applied.append(change)
                else:
                    conflicts.append(replace(change, previous=current))
        return ChangeResult(tuple(applied), tuple(conflicts))

    @contextmanager
    def _edit_table(self) -> Iterator[DecisionTable]:
        real_path = self.path.resolve()
        lock_path = real_path.with_name(f".{real_path.name}.lock")
        try:
            with FileLock(lock_path, timeout=_LOCK_TIMEOUT_SECONDS), self._cache_lock:
                table = self._read_table()
                if real_path.exists():
                    real_path.open("ab").close()  # renaming alone would replace a read-only file
                removed_entries = self.find_removed_entries(
                    table.list_entries(include_undecided=True)
                )
                self._cache = None  # a failed edit must not outlive this call
                yield table
                content = table.sheet.encode()
                with write_atomically(real_path, self._get_max_mode(real_path)) as file:
                    file.write(content)
                self._cache = content, table
                # The removed entries stay on record until an export has reported them.
                self.record_entries([*removed_entries, *table.list_entries()])
        except (OSError, Timeout) as error:
            raise DecisionsError(
                f"Cannot save to {self.path}: {error}. The file is unchanged. Close any program "
                "that holds it open, or name another file with --decisions."
            ) from error

    def _open_index(self) -> Index | None:
        if self.index_directory is None or not has_manifest(self.index_directory):
            return None
        if self._index is None or not self._index.is_current():
            self._index = Index.open(self.index_directory)
        return self._index

    def _get_max_mode(self, path: Path) -> int:
        """Return the index's limit on permissions, but keep the access of those who may edit."""
        if self.index_directory is None:
            return 0o777
        is_shared = path.exists() and path.stat().st_mode & stat.S_IWGRP
        return get_max_output_mode(self.index_directory, path) | (stat.S_IRWXG if is_shared else 0)

    def _validate_location(self, index_directory: Path) -> None:
        """Raise DecisionsError if using `self.path` would ignore decisions of the index."""
        record = read_decisions_record(index_directory)
        if self.path.exists():
            for path in find_decisions_files(index_directory, record):
                if not path.samefile(self.path) and (
                    Decisions(path, index_directory)._read_keys()
                    - Decisions(self.path, index_directory)._read_keys()
                ):
                    raise DecisionsError(
                        f"The index has two decisions files, and {path} has pairs that {self.path} "
                        "lacks. Append the first to the second, or choose one with --decisions."
                    )
            return
        if record is None:
            expected_paths = find_orphaned_files(index_directory)
        else:
            expected_paths = [record.absolute_path] if record.rows else []
        if expected_paths:
            problem = (
                "had decisions in {}, which is missing" if record else "may be the owner of {}"
            )
            raise DecisionsError(
                f"The index at {index_directory} {problem.format(expected_paths[0])}. Put its "
                f"decisions file at {self.path}, or pass it to --decisions. To start with no "
                "decisions, create an empty file at that path."
            )

    def _read_keys(self) -> set[PairKey]:
        return {*self.load(), *(row.key for row in self.read_entries(None) if row.kind != PAIR)}

    def _read_table(self) -> DecisionTable:
        """Return the table of the file, which is parsed only if it or the index has changed."""
        if self._is_default_file and self.index_directory:
            self._validate_location(self.index_directory)
        index = self._open_index()
        try:
            content = b""
            with suppress(FileNotFoundError):
                content = self.path.read_bytes()
            if not (self._cache and self._cache[0] == content and self._cache[1].index is index):
                self._cache = content, DecisionTable(Sheet.decode(content), index)
        except (OSError, csv.Error, MalformedTableError) as error:
            raise DecisionsError(
                f"Cannot read the decisions in {self.path}: {error}. The file is unchanged. "
                "Correct it and save it as tab-separated UTF-8 with the columns "
                f"{', '.join(COLUMNS)}."
            ) from error
        return self._cache[1]
