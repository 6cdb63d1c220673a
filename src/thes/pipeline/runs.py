"""Convert the candidates of one batch to a sorted run of triple counts and occurrences."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, count_by_key, expand_ranges, sort_pairs
from thes.pipeline import run_kernels
from thes.pipeline.candidate_file import CandidateFile
from thes.pipeline.run_kernels import FEATURE_BITS, FEATURE_MASK, RELATION_BITS
from thes.pipeline.stages.vocabulary import WordIdFile
from thes.store.array_file import write_array_file
from thes.store.occurrences import OCCURRENCE_DTYPE

DIRECTIONS = ("forward", "inverse")


class RunTotals(NamedTuple):
    feature_keys: np.ndarray  # distinct
    feature_counts: np.ndarray
    content_word_count: int  # tokens, including those that are rejected as non-words
    covered_word_count: int  # the content words that are in at least one triple


def write_run(
    candidate_path: Path,
    segment_positions: np.ndarray,
    row_variant_ids: np.ndarray,
    row_preposition_ids: np.ndarray,
    preposition_count: int,
    word_id_path: Path,
    output_path: Path,
) -> RunTotals:
    """Write a run sorted by word id."""
    candidates, id_file = CandidateFile(candidate_path), WordIdFile(word_id_path)
    word_ids = candidates.map_to_tokens(id_file.find_word_ids(row_variant_ids))
    dependents, head_offsets = np.cumsum(candidates["arc_steps"]), candidates["arc_head_offsets"]
    relations, is_covered = (
        candidates["arc_relations"].astype(np.int16),
        np.zeros(len(word_ids), bool),
    )
    run_kernels.resolve_relations(
        dependents,
        head_offsets,
        candidates["arc_preposition_offsets"],
        candidates["token_rows"],
        word_ids,
        np.append(row_preposition_ids, -1),
        preposition_count,
        relations,
        is_covered,
    )
    phrases = candidates.phrases
    term_word_ids = id_file.find_term_word_ids(candidates.compute_phrase_keys(row_variant_ids))
    terms = np.stack([phrases.head, phrases.start, phrases.end, term_word_ids])
    terms = terms.compress(term_word_ids >= 0, axis=1)
    mentions = (
        word_ids,
        expand_ranges(segment_positions, candidates["segment_token_counts"]),
        tuple(candidates[f"{name}_offsets"] for name in ("first", "last", "particle")),
        _link_items(dependents, len(word_ids)),
        relations,
        head_offsets,
        _link_items(terms[0], len(word_ids)),
        terms,
    )
    row_lengths = np.zeros(max(word_ids.max(), terms[3].max(initial=0)) + 1, np.int64)
    records, keys = np.empty(0, OCCURRENCE_DTYPE), np.empty(0, np.int64)
    key_count = run_kernels.scatter_mentions(*mentions, row_lengths, records, keys)
    row_starts = compute_offsets(row_lengths)
    records, keys = np.empty(row_starts[-1], OCCURRENCE_DTYPE), np.empty(key_count, np.int64)
    run_kernels.scatter_mentions(*mentions, row_starts, records, keys)

    keys, counts = count_by_key(keys)
    inverse_keys, order = _invert_keys(keys)
    occurrence_word_ids = np.flatnonzero(row_lengths)
    arrays: dict[str, np.ndarray] = {
        "forward_keys": keys,
        "forward_counts": counts.astype(np.uint32),
        "inverse_keys": inverse_keys,
        "inverse_counts": counts.astype(np.uint32).take(order),
        "occurrence_word_ids": occurrence_word_ids,
        "occurrence_starts": compute_offsets(row_lengths.take(occurrence_word_ids)),
        "occurrences": records,
    }
    write_array_file(output_path, arrays)
    is_content_word = candidates["is_content_word"]
    return RunTotals(
        *count_by_key(
            np.concatenate([keys, inverse_keys]) & FEATURE_MASK,
            np.concatenate([arrays[f"{direction}_counts"] for direction in DIRECTIONS]),
        ),
        int(np.count_nonzero(is_content_word)),
        int(np.count_nonzero(is_content_word & is_covered)),
    )


def _link_items(tokens: np.ndarray, token_count: int) -> tuple[np.ndarray, np.ndarray]:
    links = np.full(token_count, -1, np.int32), np.empty(len(tokens), np.int32)
    run_kernels.link_items(tokens, *links)
    return links


def _invert_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys of the inverse triples, sorted only by word id, and their order."""
    word_ids, order = sort_pairs((keys & FEATURE_MASK) >> RELATION_BITS, np.arange(len(keys)))
    keys = keys.take(order)
    features = keys >> FEATURE_BITS << RELATION_BITS | keys & (1 << RELATION_BITS) - 1
    return word_ids << FEATURE_BITS | features + 1, order
