"""The index's record of its decisions file, which moves with the index directory."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from thes.errors import StoreError
from thes.files import write_atomically
from thes.store.permissions import get_max_output_mode

RECORD_NAME = "thes-index.decisions"
DECISIONS_SUFFIX = "-decisions.tsv"


@dataclass(frozen=True)
class DecisionsRecord:
    absolute_path: Path
    relative_path: Path  # from the index directory, for when both have moved together
    rows: list[list[str]]  # word, pos, neighbor, decision and any kind but "pair", as last seen


def get_default_decisions_path(index_directory: Path) -> Path:
    return index_directory.parent / f"{index_directory.name}{DECISIONS_SUFFIX}"


@lru_cache(maxsize=1)  # the explorer reads the record on every request
def _parse_record(content: bytes) -> DecisionsRecord:
    stored = json.loads(content)
    return DecisionsRecord(Path(stored["path"]), Path(stored["relative_path"]), stored["rows"])


def read_decisions_record(index_directory: Path) -> DecisionsRecord | None:
    """Return the record in `index_directory`, or None if it has none."""
    record_path = index_directory / RECORD_NAME
    try:
        return _parse_record(record_path.read_bytes())
    except FileNotFoundError, NotADirectoryError:
        return None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(
            f"Cannot read {record_path}, which locates the decisions file: {error}. "
            "Delete it, or pass --decisions."
        ) from error


def write_decisions_record(
    index_directory: Path, decisions_path: Path, rows: list[list[str]]
) -> None:
    """Record `decisions_path` and its `rows`, unless `index_directory` is read-only."""
    record_path = index_directory / RECORD_NAME
    absolute_path = decisions_path.parent.resolve() / decisions_path.name
    relative_path = absolute_path
    with suppress(ValueError):  # Windows has no relative path between drives
        relative_path = Path(os.path.relpath(absolute_path, index_directory.resolve()))
    stored = {"path": str(absolute_path), "relative_path": str(relative_path), "rows": rows}
    with (
        suppress(OSError),
        write_atomically(record_path, get_max_output_mode(index_directory, record_path)) as file,
    ):
        file.write(json.dumps(stored).encode())


def initialize_decisions_record(index_directory: Path) -> None:
    """Record the default location, so that a file created there is found after a rename."""
    if not (index_directory / RECORD_NAME).exists():
        default_path = get_default_decisions_path(Path(os.path.abspath(index_directory)))
        write_decisions_record(index_directory, default_path, [])
