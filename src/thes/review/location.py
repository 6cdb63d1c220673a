"""Find the decisions file of an index that may have been moved, renamed, copied or linked."""

import os
from pathlib import Path

from thes.store.decisions_record import (
    DECISIONS_SUFFIX,
    DecisionsRecord,
    get_default_decisions_path,
)


def find_decisions_files(index_directory: Path, record: DecisionsRecord | None) -> list[Path]:
    """Return the distinct existing decisions files of the index, in order of preference."""
    real_directory = index_directory.resolve()
    paths = [get_default_decisions_path(path) for path in (index_directory, real_directory)]
    if record:
        moved_path = Path(os.path.normpath(real_directory / record.relative_path))
        # A copy of the enclosing directory has its own file, independent of the original.
        paths.append(moved_path if moved_path.exists() else record.absolute_path)
    paths_by_target: dict[Path, Path] = {}
    for path in filter(Path.exists, paths):
        paths_by_target.setdefault(path.resolve(), path)
    return list(paths_by_target.values())


def find_orphaned_files(index_directory: Path) -> list[Path]:
    """Return the decisions files beside `index_directory` that are named after no directory."""
    return [
        path
        for path in sorted(index_directory.resolve().parent.glob(f"*{DECISIONS_SUFFIX}"))
        if not Path(str(path).removesuffix(DECISIONS_SUFFIX)).exists()
    ]
