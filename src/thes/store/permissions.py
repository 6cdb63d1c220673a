"""File modes that keep an index as private as its corpus, and an output as its index."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from thes.store.schema import MANIFEST_NAME

OWNER_ONLY = 0o700
_OWNER_AND_GROUP = 0o770
_EVERYONE = 0o777


def compute_mode_mask(source_paths: Iterable[str], index_group_id: int) -> int:
    """Return the permission bits that an index of the files at `source_paths` may keep."""

    def get_mask(path: str, group_bit: int, other_bit: int) -> int:
        try:
            status = os.stat(path)
        except FileNotFoundError:  # its text is already in the index, under the index's mode
            return _EVERYONE
        except OSError:
            return OWNER_ONLY
        if not status.st_mode & group_bit or _has_access_control_list(path):
            return OWNER_ONLY
        if status.st_mode & other_bit:
            return _EVERYONE
        return _OWNER_AND_GROUP if status.st_gid == index_group_id else OWNER_ONLY

    @cache
    def get_directory_mask(directory: str) -> int:
        real_path = Path(directory).resolve()
        directory_mask = _EVERYONE
        for ancestor in (real_path, *real_path.parents):
            directory_mask &= get_mask(str(ancestor), stat.S_IXGRP, stat.S_IXOTH)
        return directory_mask

    mask = _EVERYONE
    for path in source_paths:
        if not os.path.isabs(path):  # standard input, whose readers are unknown
            return OWNER_ONLY
        target = os.path.realpath(path) if os.path.islink(path) else path
        mask &= get_mask(target, stat.S_IRGRP, stat.S_IROTH)
        mask &= get_directory_mask(os.path.dirname(target))
        if mask == OWNER_ONLY:
            break
    return mask


def get_max_output_mode(index_directory: Path, output_path: Path) -> int:
    """Return the widest mode at which `output_path` is no more readable than the index."""
    manifest_path, output_path = index_directory.resolve() / MANIFEST_NAME, output_path.resolve()
    if not manifest_path.exists():
        return OWNER_ONLY
    # A directory that contains both files restricts both equally.
    requirements = [(manifest_path.stat(), stat.S_IROTH)] + [
        (directory.stat(), stat.S_IXOTH)
        for directory in manifest_path.parents
        if not output_path.is_relative_to(directory)
    ]
    if all(status.st_mode & other_bit for status, other_bit in requirements):
        return _EVERYONE
    group_id = _predict_group_id(output_path)
    group_can_read = all(
        status.st_mode & other_bit
        or (status.st_gid == group_id and status.st_mode & other_bit << 3)
        for status, other_bit in requirements
    )
    return _OWNER_AND_GROUP if group_can_read else OWNER_ONLY


def restrict_mode(path: Path, mask: int) -> None:
    """Clear the group and other permission bits of `path` that `mask` lacks."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if excess_bits := mode & ~mask & 0o077:
        path.chmod(mode & ~excess_bits)


def _predict_group_id(new_path: Path) -> int:
    status = next(directory for directory in new_path.parents if directory.exists()).stat()
    return status.st_gid if status.st_mode & stat.S_ISGID else os.getegid()


def _has_access_control_list(path: str) -> bool:
    """With a POSIX ACL, the mode bits do not determine read access."""
    with suppress(AttributeError, OSError):  # only Linux has listxattr
        return "system.posix_acl_access" in os.listxattr(path)
    return False
