"""Compare a build's files with the previous build's: which text is retained, which is removed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from thes.corpus.discovery import escape_filename
from thes.errors import CorpusError
from thes.id_map import IdMap
from thes.pipeline.roots import STDIN
from thes.pipeline.segments import SegmentTable, get_source_name, iterate_documents
from thes.store.catalog import SEGMENT_DTYPE, FileRecord, Skipped
from thes.store.metadata import MetadataRow, encode_rows

RETAINED_SUFFIX = "its earlier text is kept"
# Skip reasons that can interrupt a source after part of its text was read.
_INTERRUPTING_REASONS = ("damaged", "cannot be read")
# Skip reasons for a lost part of a source. They interrupt it unless it had them before too.
_PARTIAL_REASONS = ("broken page", "missing chapter")
# Prefixes of the skip reasons that mean a read failure, as opposed to an exclusion by rule.
_FAILURE_REASONS = (
    *_INTERRUPTING_REASONS,
    *_PARTIAL_REASONS,
    "broken",
    "expands too much",
    "encrypted",
    "not text",
    "too large",
    "nested too deeply",
    "not a regular file",
)


def is_read_failure(reason: str) -> bool:
    return reason.startswith(_FAILURE_REASONS)


def mark_retained(detail: str) -> str:
    return f"{detail}; {RETAINED_SUFFIX}" if detail else RETAINED_SUFFIX


def iterate_ancestors(name: str) -> Iterator[str]:
    """Yield `name`, then each of its parents: a/b/c, a/b, a."""
    while name:
        yield name
        name = name.rpartition("/")[0]


def resolve_name(path: str, name: str) -> str:
    """Return the absolute form of `name`, the display name of the file `path` or of a member of it.

    Display names depend on the corpus roots, which can differ between two builds.
    """
    absolute_path = escape_filename(path).replace("\\", "/")
    for prefix in iterate_ancestors(name):
        if absolute_path.endswith(f"/{prefix}"):
            return absolute_path + name.removeprefix(prefix)
    return name


def retain_unreadable(record: FileRecord, previous: FileRecord) -> FileRecord:
    """Return `record` with the `previous` text of the file or members that failed to read."""
    failures = {
        resolve_name(record.path, name): skip_index
        for skip_index, (name, reason, _) in enumerate(record.skipped)
        if is_read_failure(reason)
    }
    if not failures:
        return record
    current_sources, previous_sources = _group_segments(record), _group_segments(previous)
    accepted_reasons = {reason for _, reason, _ in previous.skipped if previous.stat_signature}
    retained, skip_indices = {}, set()
    for name, entry in previous_sources.items():
        failed_name = next((key for key in iterate_ancestors(name) if key in failures), None)
        if failed_name is None:
            continue
        reason = record.skipped[failures[failed_name]][1]
        is_interrupted = reason in _INTERRUPTING_REASONS or (
            reason in _PARTIAL_REASONS and reason not in accepted_reasons
        )
        if name not in current_sources or (failed_name == name and is_interrupted):
            retained[name] = entry
            skip_indices.add(failures[failed_name])
    if not retained:
        return record
    merged = current_sources | retained
    # The previous order keeps the content hash, and so the components, unchanged.
    names = [name for name in previous_sources | merged if name in merged]
    source_ids: IdMap[str] = IdMap()
    segments = bytearray()
    for source, source_segments in map(merged.__getitem__, names):
        source_segments["source_index"] = source_ids[source]
        segments += source_segments.tobytes()
    rows = _group_metadata(record)
    rows |= {name: group for name, group in _group_metadata(previous).items() if name in retained}
    skips = [
        (name, reason, mark_retained(detail) if skip_index in skip_indices else detail)
        for skip_index, (name, reason, detail) in enumerate(record.skipped)
    ]
    # An empty signature makes the next build read the file again.
    return record._replace(
        stat_signature="",
        sources=[*source_ids],
        skipped=skips,
        segments=bytes(segments),
        metadata=encode_rows(row for name in names for row in rows[name]),
    )


def _group_metadata(record: FileRecord) -> dict[str, list[MetadataRow]]:
    """Return the metadata of the documents of each source, by absolute name."""
    rows = defaultdict(list)
    for source_index, row in iterate_documents(record):
        rows[source_index].append(row)
    return {
        resolve_name(record.path, get_source_name(record.sources[source_index])): rows[source_index]
        for source_index in sorted(rows)
    }


def _group_segments(record: FileRecord) -> dict[str, tuple[str, np.ndarray]]:
    """Return the `sources` entry and a copy of the segments of each source, by absolute name."""
    segments = np.frombuffer(record.segments, SEGMENT_DTYPE)
    segments = segments[np.argsort(segments["source_index"], kind="stable")]
    source_ids, starts = np.unique(segments["source_index"], return_index=True)
    groups: dict[str, tuple[str, np.ndarray]] = {}
    for source_id, group in zip(source_ids.tolist(), np.split(segments, starts[1:]), strict=False):
        source = record.sources[source_id]
        groups[resolve_name(record.path, get_source_name(source))] = source, group
    return groups


def find_removed_sources(previous_files: Sequence[FileRecord], segments: SegmentTable) -> list[str]:
    """Return the display names of the files and members whose text is removed.

    A source that was edited or renamed is not removed. Replaced standard input is.
    """
    if not previous_files:
        return []
    previous = SegmentTable(previous_files)
    is_dropped = ~np.isin(previous.keys, segments.keys)
    records = {record.path: record for record in segments.files}
    removed = []
    for file_index in np.unique(previous.file_indices[is_dropped]).tolist():
        previous_record = previous_files[file_index]
        if previous_record.path == STDIN:
            removed.append("standard input, as piped to the previous build")
            continue
        record = records.get(previous_record.path)
        if record and record.excluded_count:  # the build reports its selection separately
            continue
        current_sources = _group_segments(record) if record else {}
        start, stop = np.searchsorted(previous.file_indices, [file_index, file_index + 1])
        dropped_source_ids = previous.source_indices[start:stop][is_dropped[start:stop]]
        for source_id in np.unique(dropped_source_ids).tolist():
            name = get_source_name(previous.sources[source_id])
            if resolve_name(previous_record.path, name) not in current_sources:
                removed.append(name)
    return removed


def require_retained(removed: Sequence[str], skipped: Sequence[Skipped]) -> None:
    """Raise CorpusError if a removed source failed to read, and its parse could not be reused."""
    failures = {skip.name: skip for skip in skipped if is_read_failure(skip.reason)}
    for name in removed:
        for ancestor in iterate_ancestors(name):
            if ancestor in failures:
                raise CorpusError(
                    f"{name} must be parsed again, because the model has changed or its shard is "
                    f"damaged, but reading it failed ({failures[ancestor].reason}). Restore the "
                    "file, or pass --replace to remove its text from the index."
                )
