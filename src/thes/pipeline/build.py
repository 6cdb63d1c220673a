"""Build or update an index: read changed files, parse new text, run the stages and commit."""

import time
from collections.abc import Iterable
from pathlib import Path

from thes.errors import CorpusError, DamagedIndexError
from thes.pipeline.components import ComponentCache
from thes.pipeline.context import open_context
from thes.pipeline.corpus_language import choose_language
from thes.pipeline.indexing import index_corpus
from thes.pipeline.options import (
    resolve_encoder_option,
    resolve_options,
    validate_positive_integers,
)
from thes.pipeline.progress import Progress
from thes.pipeline.retention import find_removed_sources, require_retained
from thes.pipeline.roots import (
    PathLike,
    require_piped_text,
    require_roots,
    require_text,
    resolve_roots,
)
from thes.pipeline.stages.ingestion import FileCatalog, ingest_files
from thes.pipeline.stages.parsing import SegmentParser
from thes.pipeline.summary import Summary, summarize_index
from thes.store.conditions import Where
from thes.store.index import DEFAULT_INDEX, Index
from thes.store.manifest import ComponentName, Manifest, read_backup_manifest, read_manifest
from thes.store.writer import open_writer


def build(
    paths: PathLike | Iterable[PathLike] = (),
    index: PathLike = DEFAULT_INDEX,
    *,
    texts: Iterable[object] | None = None,
    where: Where = None,
    metadata: PathLike | None = None,
    min_count: int | None = None,
    top: int | None = None,
    jobs: int | None = None,
    lang: str | None = None,
    model: PathLike | None = None,
    field: str | None = None,
    replace: bool = False,
    terms: bool | None = None,
    encoder: PathLike | None = None,
    reset: Iterable[str] = (),
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Build or update the index of a corpus.

    The index stores `min_count`, `top`, `lang`, `model`, `field`, `terms`, `where`, `metadata` and
    `encoder`. For each of them, None selects the stored value.

    Args:
        paths: Files or directories, or "-" for standard input.
        index: The index directory.
        texts: Documents in addition to `paths`, consumed once: strings, mappings with a text
            field, spaCy Docs, or (text, mapping) pairs.
        where: One or more `FIELD OP VALUE` conditions that a document must satisfy.
        metadata: A CSV, TSV or JSON table of fields for the documents.
        min_count: The minimum frequency of a headword.
        top: The number of neighbours to store per headword.
        jobs: The number of worker processes. The default is one per core.
        lang: The language code of the corpus.
        model: The name or directory of a spaCy pipeline.
        field: The text field of JSON Lines and CSV records.
        replace: Whether paths that the index was built from may be dropped.
        terms: Whether to extract multi-word terms.
        encoder: The name or directory of the pretrained encoder for `hybrid`, or "none".
        reset: The names of stored options to restore to their defaults.
        scheduler: The address of a Dask scheduler.
        progress: Receives progress and notices.

    Returns:
        The totals of the index, and the files that were skipped or removed.

    Raises:
        UsageError: An option is invalid.
        CorpusError: The corpus has no text, or text would be lost and `replace` is false.
        ModelError: The model is unavailable, or does not match the corpus.
        StoreError: The index is locked, damaged or not writable.
        WorkerError: A worker or the scheduler failed.
    """
    start_time = time.monotonic()
    validate_positive_integers(min_count=min_count, top=top, jobs=jobs)
    roots, index_directory = resolve_roots(paths, texts), Path(index).expanduser()
    with open_writer(index_directory) as writer:
        previous = _read_previous_manifest(index_directory, use_backup=replace)
        previous_roots = previous.paths if previous and not replace else []
        require_roots(roots, previous_roots)
        options = resolve_options(
            previous,
            reset,
            lang=lang,
            model=model,
            field=field,
            terms=terms,
            min_count=min_count,
            top=top,
            where=where,
            metadata=metadata,
            encoder=resolve_encoder_option(encoder, progress),
        )
        cache = ComponentCache(writer, previous)
        catalog = FileCatalog(cache, options)
        with open_context(writer, jobs, scheduler, progress) as context:
            parser = SegmentParser(context, options)
            ingestion = ingest_files(context, roots, catalog, parser.shards, texts)
            require_text(roots, previous_roots, ingestion.files)
            ingestion.require_words(roots)
            segments = ingestion.segments
            if previous_roots:
                require_piped_text(catalog.previous_files, segments.keys)
            input_paths = [options.metadata, *(file.path for file in ingestion.files)]
            writer.restrict_access(filter(None, input_paths))
            context.workers.require_writable(writer.scratch_directory)
            removed_sources = find_removed_sources(catalog.previous_files, segments)
            if not replace:
                require_retained(removed_sources, ingestion.skipped)

            parsed_word_count = parser.parse_segments(segments, ingestion.staging_files)
            used_model = parser.model if segments.has_plain_text else None
            manifest = Manifest(
                options=options,
                unknown_options=previous.unknown_options if previous else {},
                paths=ingestion.roots,
                lang=choose_language(
                    options, used_model, segments, parser.shards, context.progress.notice
                ),
                parser=f"{used_model.name} {used_model.version}" if used_model else "",
                min_count=0,  # resolved by index_corpus
                components={
                    str(ComponentName.CATALOG): catalog.write_component(
                        writer, ingestion.files, ingestion.skipped
                    )
                },
            )
            manifest = index_corpus(
                context,
                manifest,
                parser.shards.locate_segments(segments),
                extra_measures=previous.measures if previous else (),
                cache=cache,
            )
        if not manifest.triple_count:
            raise CorpusError(
                f"The corpus has {manifest.word_count:,} words but no dependency triples. "
                "Pass running text, not a word list or annotated text."
            )
        writer.commit(manifest, parser.shards.paths)
        return summarize_index(
            Index(writer.directory, manifest),
            index_directory,
            previous,
            start_time,
            parsed_word_count=parsed_word_count,
            removed_sources=removed_sources,
        )


def _read_previous_manifest(index_directory: Path, use_backup: bool) -> Manifest | None:
    try:
        return read_manifest(index_directory)
    except DamagedIndexError:
        if use_backup:
            return read_backup_manifest(index_directory)
        raise
