"""Index transactions: take the lock, write new files, sync them, then replace the manifest."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from thes.errors import DamagedIndexError, StoreError
from thes.files import PARTIAL_SUFFIX, write_atomically
from thes.store import schema
from thes.store.array_file import ArrayFile
from thes.store.decisions_record import initialize_decisions_record
from thes.store.manifest import Manifest, encode_manifest, has_manifest, has_shards, read_manifest
from thes.store.permissions import OWNER_ONLY, compute_mode_mask, restrict_mode
from thes.store.shards import Shard

_LOCK_NAME = "thes-index.lock"


class IndexWriter:
    """Created by `open_writer`, and valid while that holds the lock."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.shard_directory = directory / schema.SHARD_DIRECTORY_NAME
        self.scratch_directory = directory / "scratch"  # deleted when the writer closes
        self.candidate_directory = directory / schema.CANDIDATE_DIRECTORY_NAME
        self._component_directory = directory / schema.COMPONENT_DIRECTORY_NAME
        self._data_directories = (
            self.shard_directory,
            self.candidate_directory,
            self._component_directory,
        )

    def make_component_path(self, name: str) -> Path:
        """Return an unused path for a new file of the component `name`."""
        return self._component_directory / f"{name}.{os.urandom(6).hex()}{schema.COMPONENT_SUFFIX}"

    def find_valid_components(self, manifest: Manifest) -> dict[str, Path]:
        """Return the paths, by name, of the components of `manifest` whose checksums match."""
        valid_paths = {}
        for name, file_name in manifest.component_files.items():
            path = self._component_directory / file_name
            with suppress(DamagedIndexError):
                ArrayFile(path).verify()
                valid_paths[name] = path
        return valid_paths

    def load_valid_shards(self) -> Iterator[Shard]:
        """Yield the shards whose checksums match, including those of interrupted builds."""
        for path in sorted(self.shard_directory.glob(f"*{schema.SHARD_SUFFIX}")):
            with suppress(DamagedIndexError):
                shard = Shard(path)
                shard.verify()
                yield shard

    def restrict_access(self, source_paths: Iterable[str]) -> None:
        """Revoke access from accounts that cannot read all of `source_paths`.

        Call this before writing outside `scratch_directory`, which is private until then.
        """
        if os.name == "nt":  # no mode bits: the index inherits its parent directory's ACL
            return
        mask = compute_mode_mask(source_paths, self.shard_directory.stat().st_gid)
        for directory in self._data_directories:
            restrict_mode(directory, mask)
        with suppress(PermissionError):  # a mount point may belong to another account
            restrict_mode(self.directory, mask)
        self._restrict_files(self.directory, *self._data_directories)
        with suppress(PermissionError):  # cluster workers may run under other accounts
            shutil.copymode(self.shard_directory, self.scratch_directory)

    def commit(self, manifest: Manifest, shard_paths: Iterable[Path] | None = None) -> None:
        """Publish `manifest`, then delete other components and the shards not in `shard_paths`.

        If `shard_paths` is None, no shard is deleted.
        """
        component_paths = {
            self._component_directory / name for name in manifest.component_files.values()
        }
        live_paths = {self._component_directory: component_paths}
        if shard_paths is not None:
            live_paths[self.shard_directory] = set(shard_paths)
        for directory, paths in live_paths.items():
            for path in (*paths, directory):
                _sync_path(path)
        self._restrict_files(*self._data_directories)
        self._write_manifest(manifest, schema.MANIFEST_NAME)
        self._write_manifest(manifest, schema.BACKUP_MANIFEST_NAME)
        for directory, paths in live_paths.items():
            _delete_files(set(directory.iterdir()) - paths)
        _delete_files(filter(self._is_orphaned, self.candidate_directory.iterdir()))

    def _is_orphaned(self, candidate_path: Path) -> bool:
        """Return whether the file may hold words of text that is no longer in the index."""
        with suppress(DamagedIndexError):
            shard_names = ArrayFile(candidate_path).metadata[schema.CANDIDATE_SHARDS_KEY]
            return not all((self.shard_directory / name).exists() for name in shard_names)
        return True

    def _restrict_files(self, *directories: Path) -> None:
        """Apply the shard directory's mode to files, which workers create with their own umask."""
        mask = self.shard_directory.stat().st_mode
        for directory in directories:
            for path in filter(Path.is_file, directory.iterdir()):
                restrict_mode(path, mask)

    def _write_manifest(self, manifest: Manifest | None, file_name: str) -> None:
        max_mode = self.shard_directory.stat().st_mode | OWNER_ONLY if manifest else 0o777
        with write_atomically(self.directory / file_name, max_mode, preserve_target=False) as file:
            file.write(encode_manifest(manifest))
        _sync_path(self.directory)

    def _initialize_directory(self) -> None:
        if not has_manifest(self.directory) and not has_shards(self.directory):
            self._write_manifest(None, schema.MANIFEST_NAME)
            initialize_decisions_record(self.directory)
        with suppress(DamagedIndexError):
            read_manifest(self.directory)  # rejects a newer format before any file changes
        self._delete_uncommitted_files()
        for directory in self._data_directories:
            directory.mkdir(exist_ok=True)
        self.scratch_directory.mkdir(OWNER_ONLY, exist_ok=True)

    def _delete_uncommitted_files(self) -> None:
        """Delete the files of an interrupted build, except complete shards and candidates."""
        shutil.rmtree(self.scratch_directory, ignore_errors=True)
        for directory in (self.shard_directory, self.candidate_directory):
            _delete_files(directory.glob(f"*{PARTIAL_SUFFIX}"))
        _delete_files(_find_partial_manifests(self.directory))
        with suppress(StoreError):
            manifest = read_manifest(self.directory)
            live_names = manifest.component_files.values() if manifest else ()
            paths = self._component_directory.glob("*")
            _delete_files(path for path in paths if path.name not in live_names)

    def _is_empty(self) -> bool:
        with suppress(StoreError):
            return read_manifest(self.directory) is None and not any(self.shard_directory.glob("*"))
        return False


@contextmanager
def open_writer(directory: Path) -> Iterator[IndexWriter]:
    """Lock the index at `directory`, creating it if `directory` is absent or empty."""
    _validate_index_directory(directory)
    writer, is_new = IndexWriter(directory.absolute()), not directory.exists()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / _LOCK_NAME, timeout=0):
            writer._initialize_directory()
            try:
                yield writer
            finally:
                writer._delete_uncommitted_files()
                if is_new and writer._is_empty():
                    shutil.rmtree(directory, ignore_errors=True)
    except Timeout:
        raise StoreError(
            f"Another build is already writing the index at {directory}. "
            "Wait for it to finish, or pass another directory to --index."
        ) from None
    except OSError as error:
        is_disk_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Free some disk space" if is_disk_full else "Correct the error"
        raise StoreError(
            f"Cannot write the index at {directory}: {error}. {remedy} and run the command again, "
            "or pass another directory to --index. The previous index and all finished parsing "
            "are kept."
        ) from error


def _validate_index_directory(directory: Path) -> None:
    """Raise StoreError if `directory` exists and is neither empty nor an index."""
    if not directory.exists() or has_manifest(directory) or has_shards(directory):
        return
    writer_paths = {directory / _LOCK_NAME, *_find_partial_manifests(directory)}
    if not directory.is_dir() or set(directory.iterdir()) - writer_paths:
        raise StoreError(
            f"{directory} exists and is not a thes index, so it was not modified. "
            "Pass a new or empty directory to --index."
        )


def _find_partial_manifests(directory: Path) -> Iterator[Path]:
    for name in (schema.MANIFEST_NAME, schema.BACKUP_MANIFEST_NAME):
        yield from directory.glob(f".{name}.*{PARTIAL_SUFFIX}")


def _sync_path(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a directory
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _delete_files(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):  # the next build retries
            path.unlink()
