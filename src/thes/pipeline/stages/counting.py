"""Count the triples and list the occurrences, by an external merge sort on word id.

Each word's documents are counted while its occurrences are in memory.
"""

from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128_hexdigest

from thes.arrays import compute_offsets, concatenate_records, copy_records, count_by_key
from thes.extraction.relations import CASE_RELATIONS, RELATIONS
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.key_counter import KeyCounter
from thes.pipeline.run_kernels import FEATURE_BITS, RELATION_BITS, count_documents, find_feature_ids
from thes.pipeline.runs import DIRECTIONS, write_run
from thes.pipeline.stage import BuildState, Stage
from thes.pipeline.stages.vocabulary import assign_word_ids
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.counts import COUNT_DTYPE, FEATURE_DTYPE, write_counts, write_counts_part
from thes.store.documents import write_document_frequencies
from thes.store.manifest import ComponentName
from thes.store.occurrences import write_occurrences, write_occurrences_part

_MERGE_BATCH_TOKENS = 1_000_000
# Every merge task opens every run, which must stay a small share of its work.
_MIN_TOKENS_PER_RUN = 8192
_POSITION_BITS = 37
_OUTPUTS = (ComponentName.COUNTS, ComponentName.OCCURRENCES, ComponentName.DOCUMENT_FREQUENCIES)


class SortedRuns(NamedTuple):
    paths: list[Path]
    shared_path: Path  # the arrays that every merge task reads
    features: np.ndarray  # FEATURE_DTYPE records
    relations: list[str]
    clause_count: int
    coverage: float
    word_id_ranges: list[tuple[int, int]]  # one per merge task


def write_sorted_runs(state: BuildState, directory: Path) -> SortedRuns:
    """An intermediate, so that the candidates and the lexicon are released before the merge."""
    candidates = state.get_intermediate(extract_candidates)
    assignment = state.get_intermediate(assign_word_ids)
    mapping, run_paths = assignment.mapping, state.make_batch_paths(directory, "run")
    feature_counter = KeyCounter()
    prepositions, content_word_count, covered_word_count = mapping.lexicon.prepositions, 0, 0
    for run_totals in state.map_batches(
        write_run,
        candidates.paths,
        (batch.segment_positions for batch in state.batches),
        mapping.iterate_variant_ids(),
        mapping.iterate_preposition_ids(),
        repeat(len(prepositions)),
        repeat(assignment.word_id_path),
        run_paths,
    ):
        feature_counter.add_counts(run_totals.feature_keys, run_totals.feature_counts)
        content_word_count += run_totals.content_word_count
        covered_word_count += run_totals.covered_word_count
    keys, totals = feature_counter.compute_totals()
    features = np.empty(len(keys), FEATURE_DTYPE)
    features["word"], features["relation"] = np.divmod(keys, 1 << RELATION_BITS)
    features["total"] = totals
    relations = [*RELATIONS, *(f"prep_{name}" for name in prepositions)]
    if features["relation"].max(initial=0) >= 2 * len(relations):
        relations += CASE_RELATIONS
    feature_counts = np.bincount(features["word"], minlength=len(assignment.frequency))
    shared_arrays = {
        "feature_starts": compute_offsets(feature_counts),
        "feature_relations": features["relation"],
        "document_starts": state.corpus.document_starts,
    }
    return SortedRuns(
        run_paths,
        write_array_file(directory / "shared", shared_arrays),
        features,
        [name + suffix for name in relations for suffix in ("", "-of")],
        candidates.clause_count,
        covered_word_count / max(content_word_count, 1),
        _split_word_ids(assignment.frequency, len(run_paths)),
    )


def _split_word_ids(frequency: np.ndarray, run_count: int) -> list[tuple[int, int]]:
    batch_size = max(_MERGE_BATCH_TOKENS, _MIN_TOKENS_PER_RUN * run_count)
    batch_indices = (np.cumsum(frequency) - frequency) // batch_size
    boundaries = np.flatnonzero(np.diff(batch_indices)) + 1
    return list(pairwise([0, *boundaries.tolist(), len(frequency)]))


def merge_runs(
    run_paths: list[Path], shared_path: Path, start: int, stop: int, directory: Path
) -> tuple[Path, Path, np.ndarray]:
    """Return the counts part, occurrences part and document frequencies of `start:stop`."""
    parts = [_read_run(path, np.array([start, stop])) for path in run_paths]
    key_parts, count_parts, word_id_parts, record_parts = zip(*parts, strict=True)
    keys, counts = count_by_key(np.concatenate(key_parts), np.concatenate(count_parts))
    read_shared, records = ArrayFile(shared_path).read_unchecked, np.empty(len(keys), COUNT_DTYPE)
    find_feature_ids(
        keys, *map(read_shared, ("feature_starts", "feature_relations")), records["feature"]
    )
    records["count"] = counts
    row_lengths = np.bincount((keys >> FEATURE_BITS) - start, minlength=stop - start)
    counts_path = write_counts_part(directory / f"counts-{start}", row_lengths, records)

    row_indices, records = np.concatenate(word_id_parts) - start, concatenate_records(record_parts)
    order = np.argsort(row_indices << _POSITION_BITS | records["position"], kind="stable")
    row_lengths, records = np.bincount(row_indices, minlength=stop - start), np.take(records, order)
    occurrences_path = write_occurrences_part(
        directory / f"occurrences-{start}", row_lengths, records
    )
    document_counts = np.zeros(len(row_lengths), np.int64)
    count_documents(
        records["position"], row_lengths, read_shared("document_starts"), document_counts
    )
    return counts_path, occurrences_path, document_counts


def _read_run(path: Path, word_id_bounds: np.ndarray) -> tuple[np.ndarray, ...]:
    """Copy a range of word ids: triple keys, their counts, and each occurrence's word and record.

    Copies let the mapping close, so that the pages of many runs are not resident at once.
    """
    read_array, keys, counts = ArrayFile(path).read_unchecked, [], []
    for direction in DIRECTIONS:
        rows = slice(*read_array(f"{direction}_keys").searchsorted(word_id_bounds << FEATURE_BITS))
        keys.append(read_array(f"{direction}_keys")[rows])
        counts.append(read_array(f"{direction}_counts")[rows])
    first_row, stop_row = read_array("occurrence_word_ids").searchsorted(word_id_bounds)
    starts = read_array("occurrence_starts")[first_row : stop_row + 1]
    word_ids = np.repeat(read_array("occurrence_word_ids")[first_row:stop_row], np.diff(starts))
    records = copy_records(read_array("occurrences")[starts[0] : starts[-1]])
    return np.concatenate(keys), np.concatenate(counts), word_ids, records


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    runs, writer = state.get_intermediate(write_sorted_runs), state.context.writer
    calls = [
        (runs.paths, runs.shared_path, start, stop, writer.scratch_directory)
        for start, stop in runs.word_id_ranges
    ]
    results = state.context.workers.map(merge_runs, calls)
    count_parts, occurrence_parts, document_counts = zip(*results, strict=True)
    state.release_intermediate(write_sorted_runs)
    paths = {str(name): writer.make_component_path(name) for name in _OUTPUTS}
    counts_path, occurrences_path, frequencies_path = paths.values()
    write_counts(
        counts_path, count_parts, runs.features, runs.relations, runs.clause_count, runs.coverage
    )
    write_occurrences(occurrences_path, occurrence_parts)
    write_document_frequencies(frequencies_path, np.concatenate(document_counts))
    return paths


STAGE = Stage(
    outputs=_OUTPUTS,
    version=6,  # of the rules for relations
    write=_write_components,
    inputs=[ComponentName.VOCABULARY],
    opens=[],
    get_parameters=lambda state: [xxh3_128_hexdigest(state.corpus.document_starts.tobytes())],
    reads_corpus=True,
    intermediates=[write_sorted_runs],
    pass_count=1,
    get_totals=lambda state: {"triple_count": int(state.open_index().counts.relation_total.sum())},
)
