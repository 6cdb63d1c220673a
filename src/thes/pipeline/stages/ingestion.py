"""List the files of the corpus, and read those that changed since the previous build."""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from thes.corpus.discovery import discover_files, escape_filename
from thes.corpus.documents import READER_VERSION, Skip, SourceFile
from thes.corpus.metadata_table import MetadataTable
from thes.errors import CorpusError
from thes.pipeline.annotation import annotate_file, report_unmatched_rows
from thes.pipeline.components import ComponentCache
from thes.pipeline.context import BuildContext
from thes.pipeline.reading import ReadFailure, read_sources, read_texts
from thes.pipeline.retention import (
    is_read_failure,
    iterate_ancestors,
    mark_retained,
    retain_unreadable,
)
from thes.pipeline.roots import STDIN
from thes.pipeline.segments import SegmentTable, ShardLookup, get_source_name
from thes.pipeline.selection import report_selection, select_documents
from thes.pipeline.staging import StagingFile
from thes.store.catalog import SEGMENT_DTYPE, Catalog, FileRecord, Skipped, write_catalog
from thes.store.conditions import parse_conditions
from thes.store.manifest import Component, ComponentName, hash_inputs
from thes.store.metadata import ID_FIELD
from thes.store.options import BuildOptions
from thes.store.writer import IndexWriter


def hash_catalog_inputs(options: BuildOptions, table_hash: str) -> str:
    """Return the hash of everything but the files that determines the catalog."""
    return hash_inputs(options.field, *filter(None, (options.where, table_hash)))


class FileCatalog:
    """The catalog component, which caches the result of reading each file."""

    def __init__(self, cache: ComponentCache, options: BuildOptions) -> None:
        self.text_field, self.conditions = options.field, parse_conditions(options.where)
        self.table = MetadataTable(options.metadata) if options.metadata else None
        self._table_hash = self.table.content_hash if self.table else ""
        self._input_hash = hash_catalog_inputs(options, self._table_hash)
        self.is_reusable = cache.is_reusable(
            ComponentName.CATALOG, READER_VERSION, self._input_hash
        )
        self._path = cache.valid_paths.get(ComponentName.CATALOG)
        self.previous_files = Catalog.open(self._path).read_files() if self._path else []

    def find_parsed_files(self, shards: ShardLookup) -> dict[str, FileRecord]:
        """Return, by path, the previous files whose segments are all in `shards`."""
        segments = SegmentTable(self.previous_files)
        incomplete = set(segments.file_indices[~shards.contains_keys(segments.keys)].tolist())
        return {
            file.path: file
            for file_index, file in enumerate(self.previous_files)
            if file_index not in incomplete
        }

    def write_component(
        self, writer: IndexWriter, files: Sequence[FileRecord], skipped: Sequence[Skipped]
    ) -> Component:
        """Write the catalog, unless the previous one has the same `files` and `skipped`."""
        path = self._path
        previous = Catalog.open(path) if path else None
        previous_content = previous and (previous.read_skipped(), previous.table_hash)
        if not path or (files, (skipped, self._table_hash)) != (
            self.previous_files,
            previous_content,
        ):
            path = writer.make_component_path(ComponentName.CATALOG)
            write_catalog(path, files, skipped, self._table_hash)
        return Component(path.name, READER_VERSION, self._input_hash)


@dataclass(frozen=True)
class Ingestion:
    files: list[FileRecord]  # in corpus order
    roots: list[str]  # only those with text
    skipped: list[Skipped]
    staging_files: list[StagingFile]

    @cached_property
    def segments(self) -> SegmentTable:
        return SegmentTable(self.files)

    def require_words(self, requested_roots: list[str]) -> None:
        """Raise CorpusError, with the reasons for skipping files, if the corpus has no words."""
        if self.segments.word_count:
            return
        message = f"There is no text in {', '.join(requested_roots)}."
        if self.skipped:
            reason_counts = Counter(skip.reason for skip in self.skipped).most_common()
            reasons = ", ".join(f"{reason} ({count:,})" for reason, count in reason_counts)
            example = max(self.skipped, key=lambda skip: bool(skip.detail))
            message += f" Skipped: {reasons}; for example {': '.join(filter(None, example))}."
        raise CorpusError(
            f"{message} Pass files or directories of plain text, Markdown, HTML, PDF, DOCX, EPUB, "
            "JSON Lines, CSV, XLSX, XML, CoNLL-U or another format that the manual lists."
        )


def ingest_files(
    context: BuildContext,
    roots: list[str],
    catalog: FileCatalog,
    shards: ShardLookup,
    texts: Iterable[object] | None = None,
) -> Ingestion:
    """Read the changed files under `roots`. A file that fails to read keeps its previous record.

    `texts` replaces standard input as the content of the root STDIN.
    """
    stdin_path = context.writer.scratch_directory / "stdin"
    if STDIN in roots:
        with stdin_path.open("wb") as file:
            if texts is None:
                shutil.copyfileobj(sys.stdin.buffer, file)
    root_paths = [stdin_path if root == STDIN else Path(root) for root in roots]
    entries = list(discover_files(root_paths, context.writer.directory))
    if catalog.table:
        entries = _exclude_file(entries, catalog.table.path)
    sources = [entry for entry in entries if isinstance(entry, SourceFile)]
    previous_records = catalog.find_parsed_files(shards)
    changed_sources = [
        source
        for source in sources
        if not (catalog.is_reusable and _is_unchanged(source, previous_records))
    ]
    results, staging_files = read_sources(context, changed_sources, catalog.text_field)
    if texts is not None:
        [source] = [source for source in sources if roots[source.root_index] == STDIN]
        results[source.path], text_files = read_texts(context, texts, source, catalog.text_field)
        staging_files += text_files
    _require_text_field(sources, results, roots)

    files: list[FileRecord] = []
    skipped: list[Skipped] = []
    text_root_indices = set()
    unvisited_records = _find_unvisited_records(previous_records, sources)
    for entry in entries:
        if isinstance(entry, Skip):
            is_failure = entry.is_failure or is_read_failure(entry.reason)
            records = _pop_records(entry.name, roots, unvisited_records) if is_failure else []
            skipped.append(_make_skipped(entry, is_retained=bool(records)))
            files += records
            continue
        result = results.get(entry.path)
        if result is None:  # a catalog of an earlier release lacks the skips for empty sources
            record = _add_empty_skips(previous_records[entry.path], entry.name)
        elif isinstance(result, ReadFailure):
            skipped.append(_make_skipped(result.skip, is_retained=entry.path in previous_records))
            if entry.path not in previous_records:
                continue
            record = previous_records[entry.path]._replace(stat_signature="")
        else:
            record = _add_empty_skips(result, entry.name)
            if roots[entry.root_index] == STDIN:
                record = record._replace(path=STDIN, stat_signature="")
            if record.path in previous_records:
                record = retain_unreadable(record, previous_records[record.path])
        files.append(record)
        skipped += map(Skipped._make, record.skipped)
        if record.has_text:
            text_root_indices.add(entry.root_index)
    text_roots = [root for index, root in enumerate(roots) if index in text_root_indices]
    if not skipped:  # otherwise the skips explain the empty roots
        empty_roots = [root for root in roots if root not in text_roots]
        skipped = [Skipped(escape_filename(root), "empty", "") for root in empty_roots]
    files = _apply_metadata(context, files, catalog)
    return Ingestion(files, text_roots, skipped, staging_files)


def _exclude_file(entries: list[SourceFile | Skip], path: str) -> list[SourceFile | Skip]:
    """Remove the metadata table at `path`, which may be in a corpus directory."""
    size = os.path.getsize(path)
    return [
        entry
        for entry in entries
        if isinstance(entry, Skip) or entry.size != size or not os.path.samefile(entry.path, path)
    ]


def _apply_metadata(
    context: BuildContext, files: list[FileRecord], catalog: FileCatalog
) -> list[FileRecord]:
    """Merge the metadata table into `files`, then remove the documents that fail a condition."""
    if not any(file.segments for file in files):
        return files
    is_complete = not any(file.excluded_count for file in files)
    if table := catalog.table:
        reused_ids = set(map(id, catalog.previous_files)) if catalog.is_reusable else set()
        files = [file if id(file) in reused_ids else annotate_file(file, table) for file in files]
        if not catalog.is_reusable:
            example_id = dict(next(SegmentTable(files).iterate_metadata()))[ID_FIELD]
            report_unmatched_rows(table, example_id, context.progress.notice)
    if catalog.conditions:
        segments = select_documents(SegmentTable(files), catalog.conditions, validate=is_complete)
        report_selection(segments, catalog.conditions, context.progress.notice)
        files = list(segments.files)
    return files


def _is_unchanged(source: SourceFile, previous_records: dict[str, FileRecord]) -> bool:
    record = previous_records.get(source.path)
    return record is not None and record.stat_signature == source.stat_signature


def _require_text_field(
    sources: list[SourceFile], results: dict[str, FileRecord | ReadFailure], roots: list[str]
) -> None:
    """Raise CorpusError if the text field is ambiguous in a root file or in most of the corpus."""
    failures = [
        (source, result.skip)
        for source in sources
        if isinstance(result := results.get(source.path), ReadFailure)
        and result.is_text_field_error
    ]
    total_size = sum(source.size for source in sources)
    is_majority = 2 * sum(source.size for source, _ in failures) > total_size
    for source, skip in failures:
        if is_majority or roots[source.root_index] in (STDIN, source.path):
            raise CorpusError(f"{skip.name}: {skip.reason}: {skip.detail}")


def _add_empty_skips(record: FileRecord, file_name: str) -> FileRecord:
    """Add a skip for the file, or each archive member, that has neither text nor a skip."""
    if record.excluded_count or (record.segments and len(record.sources) == 1):
        return record
    names = list(map(get_source_name, record.sources))
    source_indices = np.unique(np.frombuffer(record.segments, SEGMENT_DTYPE)["source_index"])
    reported = {names[index] for index in source_indices} | {skip[0] for skip in record.skipped}
    candidates = names if names or record.skipped else [file_name]
    skips = [(name, "no text", "") for name in dict.fromkeys(candidates) if name not in reported]
    return record._replace(skipped=[*record.skipped, *skips])


def _find_unvisited_records(
    previous_records: dict[str, FileRecord], sources: list[SourceFile]
) -> dict[str, FileRecord]:
    """Return, by escaped path, the `previous_records` with text that are not among `sources`."""
    visited_paths = {source.path for source in sources}
    return {
        escape_filename(path).replace(os.sep, "/"): record
        for path, record in previous_records.items()
        if record.has_text and path not in visited_paths
    }


def _pop_records(name: str, roots: list[str], records: dict[str, FileRecord]) -> list[FileRecord]:
    """Remove and return the `records` at or under the display name `name`."""
    root_name, separator, relative_path = name.partition("/")
    prefixes = {
        escape_filename(root).replace(os.sep, "/") + separator + relative_path
        for root in roots
        if escape_filename(os.path.basename(root)) == root_name
    }
    paths = [path for path in records if not prefixes.isdisjoint(iterate_ancestors(path))]
    return [records.pop(path) for path in paths]


def _make_skipped(skip: Skip, is_retained: bool) -> Skipped:
    detail = mark_retained(skip.detail) if is_retained else skip.detail
    return Skipped(skip.name, skip.reason, detail)
