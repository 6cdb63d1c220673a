"""Count the word pairs that occur in contrast, alias and abbreviation patterns."""

from collections import defaultdict
from itertools import repeat
from pathlib import Path

import numpy as np

from thes.arrays import count_by_key
from thes.extraction.patterns import PATTERN_KINDS
from thes.pipeline.candidate_file import CandidateFile, map_rows
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.stage import BuildState, Stage
from thes.pipeline.stages.vocabulary import WordIdFile, assign_word_ids
from thes.store.manifest import ComponentName
from thes.store.pattern_pairs import ABBREVIATION, PATTERN_PAIR_DTYPE, write_pattern_pairs


def collect_pair_keys(
    candidate_path: Path, row_variant_ids: np.ndarray, word_id_path: Path
) -> dict[str, np.ndarray]:
    """Return, by pattern, `first_word_id << 32 | second_word_id` for each occurrence."""
    candidates, id_file = CandidateFile(candidate_path), WordIdFile(word_id_path)
    word_ids = id_file.find_word_ids(row_variant_ids)
    pairs = {kind: map_rows(word_ids, candidates[f"pattern_{kind}"]).T for kind in PATTERN_KINDS}
    single_word_ids, short_form_ids = map_rows(word_ids, candidates["abbreviations"]).T
    term_word_ids = id_file.find_term_word_ids(candidates.compute_long_form_keys(row_variant_ids))
    pairs[ABBREVIATION] = np.stack([np.maximum(single_word_ids, term_word_ids), short_form_ids])
    return {
        kind: (first.astype(np.int64) << 32 | second)[
            (first >= 0) & (second >= 0) & (first != second)
        ]
        for kind, (first, second) in pairs.items()
    }


def _count_pairs(key_batches: list[np.ndarray]) -> np.ndarray:
    keys, counts = count_by_key(np.concatenate(key_batches))
    records = np.empty(len(keys), PATTERN_PAIR_DTYPE)
    records["first"], records["second"] = np.divmod(keys, 1 << 32)
    records["count"] = counts
    return records


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    assignment = state.get_intermediate(assign_word_ids)
    key_batches: dict[str, list[np.ndarray]] = defaultdict(list)
    for keys_by_kind in state.map_batches(
        collect_pair_keys,
        state.get_intermediate(extract_candidates).paths,
        assignment.mapping.iterate_variant_ids(),
        repeat(assignment.word_id_path),
    ):
        for kind, keys in keys_by_kind.items():
            key_batches[kind].append(keys)
    path = state.context.writer.make_component_path(ComponentName.PATTERN_PAIRS)
    write_pattern_pairs(path, {kind: _count_pairs(keys) for kind, keys in key_batches.items()})
    return {ComponentName.PATTERN_PAIRS: path}


STAGE = Stage(
    outputs=[ComponentName.PATTERN_PAIRS],
    version=5,  # of the rules for patterns and abbreviations
    write=_write_components,
    inputs=[ComponentName.VOCABULARY],
    opens=[],
    reads_corpus=True,
    intermediates=[extract_candidates, assign_word_ids],
    pass_count=1,
)
