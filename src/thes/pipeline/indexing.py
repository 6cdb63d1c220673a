"""Index a selection of stored segments: a whole corpus, or a subcorpus of another index."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from thes.pipeline.components import ComponentCache
from thes.pipeline.context import BuildContext
from thes.pipeline.segments import ParsedCorpus
from thes.pipeline.stage import BuildState
from thes.pipeline.stage_runner import run_stages
from thes.pipeline.stages import load_stages
from thes.scoring.measures import DEFAULT_MEASURES, get_default_min_count
from thes.store.manifest import Manifest


def index_corpus(
    context: BuildContext,
    manifest: Manifest,
    corpus: ParsedCorpus,
    *,
    extra_measures: Sequence[str] = (),
    cache: ComponentCache | None = None,
) -> Manifest:
    """Run all stages after parsing on `corpus`, and return the manifest to commit.

    `manifest` supplies the options, the language and the catalog; its totals are replaced.
    For a subcorpus, make `corpus` with `SegmentTable.select_segments`, then
    `ShardLookup.copy_segments` and `ShardLookup.locate_segments`.
    """
    segments = corpus.segments
    manifest = replace(
        manifest,
        min_count=manifest.options.min_count or get_default_min_count(segments.word_count),
        file_count=len(np.unique(segments.file_indices)),
        document_count=segments.document_count,
        duplicate_count=segments.duplicate_count,
        word_count=segments.word_count,
    )
    measures = [*DEFAULT_MEASURES, *extra_measures]
    state = BuildState(context, manifest, corpus=corpus, measures=measures, cache=cache)
    return state.cache.add_unknown_components(run_stages(state, load_stages()))
