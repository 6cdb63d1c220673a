"""Run the stages that derive from an index's components, without the corpus or the parser."""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from thes.errors import DamagedIndexError, UsageError
from thes.pipeline.components import ComponentCache
from thes.pipeline.context import open_context
from thes.pipeline.options import resolve_encoder_option, validate_positive_integers
from thes.pipeline.progress import Progress
from thes.pipeline.roots import PathLike
from thes.pipeline.stage import BuildState
from thes.pipeline.stage_runner import run_stages
from thes.pipeline.stages import load_stages
from thes.pipeline.summary import Summary, summarize_index
from thes.scoring.measures import get_default_min_count, resolve_measure
from thes.store.index import DEFAULT_INDEX, Index, get_neighbors_component
from thes.store.manifest import ComponentName, Manifest, read_backup_manifest
from thes.store.options import parse_option_names
from thes.store.writer import open_writer


def score(
    index: PathLike = DEFAULT_INDEX,
    *,
    measure: str | None = None,
    min_count: int | None = None,
    top: int | None = None,
    encoder: PathLike | None = None,
    reset: Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Add a measure to an index, or score all of its measures with new options.

    Args:
        index: The index directory.
        measure: The name of a measure to add.
        min_count: The minimum frequency of a headword. None selects the stored value.
        top: The number of neighbours to store per headword. None selects the stored value.
        encoder: The name or directory of the pretrained encoder for `hybrid`, or "none". None
            selects the stored value.
        reset: Any of "min_count", "top" and "encoder", to restore the defaults.
        jobs: The number of worker processes. The default is one per core.
        scheduler: The address of a Dask scheduler.
        progress: Receives progress and notices.

    Returns:
        The totals of the index.

    Raises:
        UsageError: An option is invalid.
        StoreError: The index is missing, locked, damaged or not writable.
        WorkerError: A worker or the scheduler failed.
    """
    start_time = time.monotonic()
    validate_positive_integers(min_count=min_count, top=top, jobs=jobs)
    reset = parse_option_names(reset)
    if build_options := set(reset) - {"min_count", "top", "encoder"}:
        raise UsageError(f"Only `thes build` can reset {', '.join(sorted(build_options))}.")
    added_measures = [resolve_measure(measure).name] if measure else []
    index_directory = Path(index).expanduser()
    _load_manifest(index_directory)  # before open_writer, which would create a missing index
    with open_writer(index_directory) as writer:
        previous = _load_manifest(index_directory)
        options = previous.options.apply_overrides(
            reset, min_count=min_count, top=top, encoder=resolve_encoder_option(encoder, progress)
        )
        # The stages add these again, unless the encoder is disabled.
        components = previous.components.copy()
        for name in (ComponentName.VECTORS, get_neighbors_component("hybrid")):
            components.pop(name, None)
        manifest = replace(
            previous,
            options=options,
            min_count=min_count or previous.min_count,
            components=components,
        )
        if "min_count" in reset:
            manifest = replace(manifest, min_count=get_default_min_count(previous.word_count))
        writer.restrict_access(
            [file.path for file in Index(writer.directory, previous).catalog.read_files()]
        )
        cache = ComponentCache(writer, previous)
        with open_context(writer, jobs, scheduler, progress) as context:
            context.workers.require_writable(writer.scratch_directory)
            measures = [*previous.measures, *added_measures]
            state = BuildState(context, manifest, measures=measures, cache=cache)
            stages = [stage for stage in load_stages() if not stage.reads_corpus]
            manifest = run_stages(state, stages)
        if "hybrid" in added_measures and "hybrid" not in manifest.measures:
            raise UsageError(
                "The hybrid measure needs an encoder, and it is disabled or unavailable. Name a "
                "model or a directory with --encoder, or restore the default with --reset encoder."
            )
        writer.commit(manifest)
        scored_index = Index(writer.directory, manifest)
        return summarize_index(scored_index, index_directory, previous, start_time)


def _load_manifest(index_directory: Path) -> Manifest:
    try:
        return Index.open(index_directory).manifest
    except DamagedIndexError:
        if (backup := read_backup_manifest(index_directory)) is None:
            raise
        return Index(index_directory, backup).manifest  # raises if a component is damaged too
