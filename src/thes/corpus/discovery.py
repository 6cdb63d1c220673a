"""List the files of a corpus without opening them."""

import os
import stat
from collections import deque
from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from thes.corpus.documents import Skip, SourceFile

_INDEX_MARKER = "thes-index.json"
# Hidden on macOS or Windows despite having no leading dot.
_SYSTEM_NAMES = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini", "$RECYCLE.BIN"})


def discover_files(paths: Sequence[Path], excluded_directory: Path) -> Iterator[SourceFile | Skip]:
    """Yield each file under `paths` once, in a fixed order, and a Skip per omitted entry."""
    return _DirectoryWalker(excluded_directory).visit_roots(paths)


def is_hidden_name(name: str) -> bool:
    """Return whether a file manager hides `name`. The prefix `~$` marks Word's lock files."""
    return name.startswith((".", "~$")) or name in _SYSTEM_NAMES


def escape_filename(name: str) -> str:
    """Return `name` with undecodable bytes and control characters as escape sequences."""
    if name.isprintable():
        return name
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


class _DirectoryWalker:
    def __init__(self, excluded_directory: Path) -> None:
        self._excluded_directory = os.path.realpath(excluded_directory)
        self._visited: set[tuple[int, int] | str] = set()
        # Symbolic links are followed last, so that a file's real name takes precedence.
        self._pending_links: deque[tuple[int, str, str]] = deque()

    def visit_roots(self, paths: Sequence[Path]) -> Iterator[SourceFile | Skip]:
        for root_index, path in enumerate(paths):
            absolute_path = os.path.abspath(path)
            yield from self._visit_path(
                root_index,
                absolute_path,
                escape_filename(os.path.basename(absolute_path) or absolute_path),
            )
        while self._pending_links:
            root_index, link, name = self._pending_links.popleft()
            if Path(os.path.realpath(os.path.dirname(link))).is_relative_to(os.path.realpath(link)):
                yield Skip(name, "link loop")
            else:
                yield from self._visit_path(root_index, link, name)

    def _visit_path(self, root_index: int, path: str, name: str) -> Iterator[SourceFile | Skip]:
        pending = [(path, name)]
        while pending:
            path, name = pending.pop()
            try:
                status = os.stat(path)
                identity = (status.st_dev, status.st_ino) if status.st_ino else path
                if identity in self._visited:
                    yield Skip(name, "already read under another name")
                    continue
                self._visited.add(identity)
                if stat.S_ISREG(status.st_mode):
                    signature = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
                    yield SourceFile(root_index, path, name, status.st_size, signature)
                elif stat.S_ISDIR(status.st_mode):
                    yield from self._scan_directory(root_index, path, name, pending)
                else:
                    yield Skip(name, "not a regular file", "pipe its text to `thes build -`")
            except OSError as error:
                yield Skip(name, "cannot be read", error.strerror or str(error), is_failure=True)

    def _scan_directory(
        self, root_index: int, path: str, name: str, pending: list[tuple[str, str]]
    ) -> Iterator[Skip]:
        if os.path.realpath(path) == self._excluded_directory or os.path.exists(
            f"{path}/{_INDEX_MARKER}"
        ):
            yield Skip(name, "a thes index")
            return
        with os.scandir(path) as listing:
            entries = sorted(listing, key=attrgetter("name"))
        children = []
        for entry in entries:
            child_name = f"{name}/{escape_filename(entry.name)}"
            if is_hidden_name(entry.name):
                yield Skip(child_name, "hidden")
            elif entry.name.endswith("decisions.tsv") and not entry.is_dir():
                yield Skip(child_name, "review decisions")
            elif entry.is_symlink():
                self._pending_links.append((root_index, entry.path, child_name))
            else:
                children.append((entry.path, child_name))
        pending.extend(reversed(children))
