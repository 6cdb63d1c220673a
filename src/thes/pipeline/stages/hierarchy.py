"""Collect the matches of the patterns for broader terms and definitions."""

from pathlib import Path

import numpy as np

from thes.arrays import compute_offsets, find_run_starts
from thes.pipeline.candidate_file import CandidateFile, map_rows
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.stage import BuildState, Stage
from thes.pipeline.stages.vocabulary import build_lexicon
from thes.store.hierarchy import HIERARCHY_MATCH_DTYPE, write_hierarchy
from thes.store.manifest import ComponentName
from thes.store.terms import MAX_TERM_WORDS, SYMBOL_COUNT
from thes.terminology.token_codes import get_variant_entries


def collect_matches(
    candidate_path: Path, segment_positions: np.ndarray, row_variant_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the matches without phrase ids, and the entries of each match's two phrases.

    The entries have shape (match_count, 2, 1 + MAX_TERM_WORDS), and start with the phrase's head.
    """
    candidates = CandidateFile(candidate_path)
    row_entries = get_variant_entries(row_variant_ids)
    entries = map_rows(np.append(range(SYMBOL_COUNT), row_entries), candidates["hierarchy_entries"])
    entries = entries.reshape(-1, 2, 1 + MAX_TERM_WORDS)
    entries[(entries < 0).any(axis=2) | (entries[:, :, 1] == 0)] = 0  # has a non-word, or no words
    is_valid = entries[:, 0, 0] > 0

    starts, ends = candidates["hierarchy_spans"][is_valid].T
    segment_starts = compute_offsets(candidates["segment_token_counts"])
    segments = segment_starts.searchsorted(starts, "right") - 1
    matches = np.zeros(len(starts), HIERARCHY_MATCH_DTYPE)
    matches["position"] = segment_positions[segments] + starts
    matches["position"] -= segment_starts[segments]
    matches["length"] = ends - starts + 1
    matches["pattern"] = candidates["hierarchy_patterns"][is_valid]
    return matches, entries[is_valid]


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    results = state.map_batches(
        collect_matches,
        state.get_intermediate(extract_candidates).paths,
        (batch.segment_positions for batch in state.batches),
        state.get_intermediate(build_lexicon).iterate_variant_ids(),
    )
    matches, entries = map(np.concatenate, zip(*results, strict=True))
    rows = entries.reshape(-1, 1 + MAX_TERM_WORDS)
    rows[:, 0] = state.open_index().term_table.words.entry_word_ids[rows[:, 0]]
    # Big-endian bytes sort in numeric order, and faster than a lexsort of seven columns.
    keys = rows.astype(">u4").view(f"S{4 * rows.shape[1]}").ravel()
    order = np.argsort(keys)
    starts = find_run_starts(keys[order])
    phrase_ids = np.empty(len(rows), np.uint32)
    phrase_ids[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))
    matches["narrower"], matches["broader"] = phrase_ids.reshape(-1, 2).T
    fields = ("pattern", "broader", "position", "narrower")
    matches = matches.take(np.lexsort([matches[field] for field in fields]))
    phrases = rows[order[starts]]
    path = state.context.writer.make_component_path(ComponentName.HIERARCHY)
    return {ComponentName.HIERARCHY: write_hierarchy(path, phrases[:, 1:], phrases[:, 0], matches)}


STAGE = Stage(
    outputs=lambda state: [ComponentName.HIERARCHY] if state.manifest.options.terms else [],
    version=1,  # of the patterns and their cues
    write=_write_components,
    inputs=[ComponentName.TERMS],
    reads_corpus=True,
    intermediates=[extract_candidates, build_lexicon],
    pass_count=1,
)
