"""The corpus paths of a build, and the checks that none of the previous build's is lost."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from thes.errors import CorpusError, UsageError
from thes.pipeline.segments import SegmentTable
from thes.store.catalog import FileRecord

STDIN = "-"
type PathLike = str | os.PathLike[str]

_REMEDY = "Pass --replace to drop it from the index, or --index to build another."


def resolve_roots(
    paths: PathLike | Iterable[PathLike], texts: Iterable[object] | None = None
) -> list[str]:
    """Return the distinct `paths` as absolute paths, with STDIN unchanged or added for `texts`."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if texts is not None:
        if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
            raise UsageError(
                f"`texts` must be an iterable of documents, got a {type(texts).__name__}. Pass "
                '[text] for one document, or frame.to_dict("records") for a data frame.'
            )
        if STDIN in paths:
            raise UsageError("`texts` cannot be combined with standard input. Pass only one.")
        paths.append(STDIN)
    if not paths or "" in paths:
        raise UsageError(
            "A corpus path is required: one or more files or directories, or - for standard input."
        )
    return list(
        dict.fromkeys(
            STDIN if path == STDIN else os.path.abspath(os.path.expanduser(path)) for path in paths
        )
    )


def require_roots(roots: Sequence[str], previous_roots: Sequence[str]) -> None:
    """Raise CorpusError unless all roots exist and `roots` contain all `previous_roots`."""
    for root in roots:
        if root not in (STDIN, *previous_roots) and not os.path.exists(root):
            raise CorpusError(f"There is no file or directory {root}. Check the corpus path.")
    for root in previous_roots:
        if root != STDIN and not os.path.exists(root):
            raise CorpusError(f"The index was built from {root}, which is now missing. {_REMEDY}")
        if _rebase_path(root, roots) is None:
            raise CorpusError(
                f"The index was built from {_format_root(root)}, which this command omits. "
                f"Add it to the command to keep it. {_REMEDY}"
            )


def require_text(
    roots: Sequence[str], previous_roots: Sequence[str], files: Sequence[FileRecord]
) -> None:
    """Raise CorpusError if one of `previous_roots` has no text, as an unmounted disk has none."""
    text_paths = {file.path for file in files if file.has_text}
    for root in previous_roots:
        root_path = _rebase_path(root, roots) or root
        prefix = os.path.join(root_path, "")
        if root_path not in text_paths and not any(path.startswith(prefix) for path in text_paths):
            raise CorpusError(
                f"The index was built from {_format_root(root)}, which now has no text. {_REMEDY}"
            )


def require_piped_text(previous_files: Sequence[FileRecord], segment_keys: np.ndarray) -> None:
    """Raise CorpusError unless `segment_keys` include all text that was piped previously."""
    piped_segments = SegmentTable([file for file in previous_files if file.path == STDIN])
    if not np.isin(piped_segments.keys, segment_keys).all():
        raise CorpusError(
            f"The index contains text from {_format_root(STDIN)} that differs from this input. "
            f"{_REMEDY}"
        )


def _rebase_path(path: str, roots: Sequence[str]) -> str | None:
    """Return `path` as a traversal of `roots` would spell it, or None if it is outside them."""
    if path in roots:
        return path
    real_path = Path(path).resolve()
    for root in roots:
        real_root = Path(root).resolve()
        if STDIN not in (path, root) and real_path.is_relative_to(real_root):
            return str(Path(root, real_path.relative_to(real_root)))
    return None


def _format_root(root: str) -> str:
    return "standard input (-) or `texts`" if root == STDIN else root
