"""Merge the abbreviation definitions of all batches into one table."""

from collections import Counter
from pathlib import Path

from thes.pipeline.candidate_file import CandidateFile
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.stage import BuildState, Stage
from thes.store.abbreviations import write_abbreviations
from thes.store.manifest import ComponentName
from thes.terminology.abbreviations import Definition, merge_variants


def count_definitions(candidate_path: Path) -> Counter[Definition]:
    return Counter(CandidateFile(candidate_path).read_definitions())


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    counts: Counter[Definition] = Counter()
    candidate_paths = state.get_intermediate(extract_candidates).paths
    for batch_counts in state.map_batches(count_definitions, candidate_paths):
        counts.update(batch_counts)
    rows = [(*definition, count) for definition, count in merge_variants(counts)]
    path = state.context.writer.make_component_path(ComponentName.ABBREVIATIONS)
    return {ComponentName.ABBREVIATIONS: write_abbreviations(path, rows)}


STAGE = Stage(
    outputs=[ComponentName.ABBREVIATIONS],
    version=2,
    write=_write_components,
    get_parameters=lambda state: [state.manifest.lang],
    reads_corpus=True,
    intermediates=[extract_candidates],
    pass_count=1,
)
