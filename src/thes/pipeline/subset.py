"""Derive the index of a subcorpus from the stored parse of another index."""

import time
from dataclasses import replace
from pathlib import Path

from thes.errors import DamagedIndexError, StoreError, UsageError
from thes.pipeline.context import open_context
from thes.pipeline.corpus_language import choose_language
from thes.pipeline.indexing import index_corpus
from thes.pipeline.options import validate_positive_integers
from thes.pipeline.progress import Progress
from thes.pipeline.roots import PathLike
from thes.pipeline.segments import SegmentTable, ShardLookup
from thes.pipeline.selection import report_selection, select_documents
from thes.pipeline.stages.ingestion import hash_catalog_inputs
from thes.pipeline.summary import Summary, summarize_index
from thes.store.catalog import write_catalog
from thes.store.conditions import Where, parse_conditions
from thes.store.index import DEFAULT_INDEX, Index
from thes.store.manifest import Component, ComponentName, Manifest, read_manifest
from thes.store.writer import open_writer


def subset(
    index: PathLike = DEFAULT_INDEX,
    *,
    where: Where,
    output: PathLike,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Write the index that `build` would give with `where`, without the corpus or the parser.

    Args:
        index: The directory of the parent index, which is only read.
        where: One or more `FIELD OP VALUE` conditions, in addition to those of the parent.
        output: The directory of the new index.
        replace: Whether an existing index at `output` may be overwritten.
        jobs: The number of worker processes. The default is one per core.
        scheduler: The address of a Dask scheduler.
        progress: Receives progress and notices.

    Returns:
        The totals of the new index.

    Raises:
        UsageError: A condition is invalid or names an unknown field, or `output` is in `index`.
        CorpusError: No document satisfies the conditions.
        StoreError: `index` is missing or damaged, or `output` exists or is not writable.
        WorkerError: A worker or the scheduler failed.
    """
    start_time = time.monotonic()
    validate_positive_integers(jobs=jobs)
    if not (conditions := parse_conditions(where)):
        raise UsageError("A subset needs at least one condition, such as --where 'year>=1990'.")
    parent, output_directory = Index.open(Path(index).expanduser()), Path(output).expanduser()
    if output_directory.resolve().is_relative_to(parent.folder.resolve()):
        raise UsageError(
            f"The output {output_directory} would modify the parent index. Pass another directory."
        )
    parent.get_component(ComponentName.DOCUMENTS)  # without it, the catalog has no metadata
    segments = select_documents(SegmentTable(parent.catalog.read_files()), conditions)
    manifest = _derive_manifest(parent.manifest, list(map(str, conditions)))
    with open_writer(output_directory) as writer:
        if not replace:
            _require_no_index(output_directory)
        writer.restrict_access(map(str, parent.list_files()))
        with open_context(writer, jobs, scheduler, progress) as context:
            report_selection(segments, conditions, context.progress.notice)
            context.workers.require_writable(writer.scratch_directory)
            shards = ShardLookup(map(parent.tokens.open_shard, parent.tokens.shard_paths))
            shards = shards.copy_segments(segments.keys, writer.shard_directory)
            catalog_path = writer.make_component_path(ComponentName.CATALOG)
            table_hash = parent.catalog.table_hash
            write_catalog(catalog_path, segments.files, parent.catalog.read_skipped(), table_hash)
            manifest.components[str(ComponentName.CATALOG)] = Component(
                catalog_path.name,
                parent.manifest.components[ComponentName.CATALOG].version,
                hash_catalog_inputs(manifest.options, table_hash),
            )
            if not segments.has_plain_text:
                lang = choose_language(
                    manifest.options, None, segments, shards, context.progress.notice
                )
                manifest = _mark_preparsed(manifest, lang)
            corpus = shards.locate_segments(segments)
            manifest = index_corpus(context, manifest, corpus, extra_measures=parent.measures)
        writer.commit(manifest, shards.paths)
        new_index = Index(writer.directory, manifest)
        return summarize_index(new_index, output_directory, None, start_time)


def _derive_manifest(parent: Manifest, expressions: list[str]) -> Manifest:
    where = tuple(dict.fromkeys([*parent.options.where, *expressions]))
    return replace(parent, options=replace(parent.options, where=where), components={})


def _mark_preparsed(manifest: Manifest, lang: str) -> Manifest:
    return replace(manifest, lang=lang, parser="")


def _require_no_index(directory: Path) -> None:
    try:
        if read_manifest(directory) is None:
            return
    except DamagedIndexError:
        pass
    raise StoreError(
        f"{directory} is already an index, so it was not modified. Pass --replace to discard it, "
        "or pass another directory to --output."
    )
