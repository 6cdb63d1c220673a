"""The first counting pass: apply the extraction rules to the tokens of each batch.

Word ids are not known yet, so a batch's candidate file refers to tokens by their index in the
batch, and to words by the row of their form analysis. An update reuses the files of unchanged
batches, so they are compact: most token indices are stored as differences.
"""

from collections import defaultdict
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, find_indices
from thes.errors import DamagedIndexError
from thes.extraction.forms import PARTITION_COUNT, FormAnalysisTable, get_partitions
from thes.extraction.labels import is_in
from thes.extraction.patterns import PATTERN_KINDS, extract_pattern_pairs
from thes.extraction.phrases import Phrases, extract_phrases
from thes.extraction.relations import OBJ, PREP, SUBJ, extract_arcs
from thes.extraction.tree import DependencyTree
from thes.pipeline.batches import Batch
from thes.pipeline.candidate_file import CandidateFile, describe_phrases
from thes.pipeline.stage import BuildState
from thes.pos import NAME
from thes.store.array_file import write_array_file
from thes.store.schema import CANDIDATE_SHARDS_KEY
from thes.store.strings import encode_strings
from thes.store.terms import SYMBOL_COUNT
from thes.store.tokens import TokenReader
from thes.terminology.abbreviations import extract_definitions
from thes.terminology.hierarchy_patterns import extract_hierarchy_matches
from thes.terminology.token_codes import SYMBOL_SHIFT, encode_tokens

type _Arrays = dict[str, np.ndarray]


class Candidates(NamedTuple):
    paths: list[Path]  # by batch
    clause_count: int


def extract_candidates(state: BuildState, directory: Path) -> Candidates:
    """An intermediate: the candidate file of each batch."""
    clause_counts = state.map_batches(ensure_candidates, state.batches, repeat(state.manifest.lang))
    return Candidates([batch.candidate_path for batch in state.batches], sum(clause_counts))


def ensure_candidates(batch: Batch, lang: str) -> int:
    """Write the candidate file of `batch` unless it is intact. Return its number of clauses."""
    with suppress(DamagedIndexError):
        stored = CandidateFile(batch.candidate_path)
        stored.verify()
        return int(stored.metadata["clause_count"])
    analyses, token_offset = FormAnalysisTable(), 0
    parts: dict[str, list[np.ndarray]] = defaultdict(list)
    for shard_slice in batch.slices:
        tokens = TokenReader.read_slice(shard_slice)
        tree = DependencyTree(tokens.parse, lang)
        arrays, index_arrays = _apply_rules(tree)
        arrays["analysis_ids"] = analyses.add_tree(tree, is_preparsed=tokens.is_preparsed)
        arrays["segment_token_counts"] = tokens.segment_token_counts
        for name, indices in index_arrays.items():
            arrays[name] = indices.astype(np.int32)
            arrays[name] += (indices >= 0) * np.int32(token_offset)
        for name, array in arrays.items():
            parts[name].append(array)
        token_offset += tree.token_count
    arrays = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    clause_count = int(arrays.pop("clause_counts").sum())
    arrays |= _encode_analyses(analyses, arrays.pop("analysis_ids"))
    _encode_token_indices(arrays)
    metadata = {
        "slice_keys": batch.slice_keys,
        "clause_count": clause_count,
        CANDIDATE_SHARDS_KEY: [item.shard_path.name for item in batch.slices],
    }
    write_array_file(batch.candidate_path, arrays, metadata, compress=True)
    return clause_count


def _apply_rules(tree: DependencyTree) -> tuple[_Arrays, _Arrays]:
    """Return the arrays that do not depend on the tree's offset, and those of token indices."""
    arcs, phrases = extract_arcs(tree), extract_phrases(tree)
    is_clause = np.zeros(tree.token_count, bool)
    is_clause[arcs.head.compress(is_in(arcs.relation, SUBJ, OBJ))] = True
    definitions, abbreviations = extract_definitions(tree, tree.pack)
    hierarchy_patterns, hierarchy_tokens = extract_hierarchy_matches(tree)
    phrase_tokens = np.stack([np.maximum(phrases.middle, phrases.start), phrases.end, phrases.head])
    long_forms = _find_long_forms(phrases, abbreviations, tree.token_count)
    arrays = {
        "clause_counts": np.array([np.count_nonzero(is_clause)]),
        "definitions": encode_strings(list(chain.from_iterable(definitions))),
        "hierarchy_patterns": hierarchy_patterns,
        "term_codes": encode_tokens(tree, tree.pack),
        "first_offsets": (tree.first_token - tree.token_index).astype(np.int8),
        "last_offsets": (tree.last_token - tree.token_index).astype(np.int8),
        "particle_offsets": (tree.particle - tree.token_index).astype(np.int8),
        "is_content_word": tree.pos <= NAME,
        "arc_relations": arcs.relation,
        "arc_head_offsets": (arcs.head - arcs.dependent).astype(np.int16),
        "arc_preposition_offsets": (arcs.preposition - arcs.dependent).astype(np.int16)
        * (arcs.relation == PREP),
        "phrase_offsets": (phrase_tokens - phrases.start).T.astype(np.int8),
        "phrase_is_linked": phrases.is_linked,
        "long_form_is_linked": long_forms.is_linked,
    }
    index_arrays = {
        "arc_dependents": arcs.dependent,
        "phrase_starts": phrases.start,
        "abbreviations": abbreviations,
        "long_forms": np.stack(long_forms[:4], axis=1),
        **hierarchy_tokens,
        **{f"pattern_{kind}": pairs for kind, pairs in extract_pattern_pairs(tree).items()},
    }
    return arrays, index_arrays


def _find_long_forms(phrases: Phrases, abbreviations: np.ndarray, token_count: int) -> Phrases:
    """Return the first phrase with the span of each long form. Its tokens are -1 if none has."""
    is_start = np.zeros(token_count, bool)
    is_start[abbreviations[:, 0]] = True
    indices = np.flatnonzero(is_start.take(phrases.start))
    spans = phrases.start[indices] << 32 | phrases.end[indices]
    order = np.argsort(spans, kind="stable")
    matches = find_indices(spans[order], abbreviations[:, 0] << 32 | abbreviations[:, 1])
    *tokens, is_linked = (column[indices[order]] for column in phrases)
    start, middle, end, head = (np.append(column, -1)[matches] for column in tokens)
    return Phrases(start, middle, end, head, np.append(is_linked, False)[matches])


def _encode_analyses(table: FormAnalysisTable, token_analysis_ids: np.ndarray) -> _Arrays:
    """Return the row of each token, and each partition's rows with their counts."""
    analyses, analysis_rows = table.merge_analyses()
    partitions = get_partitions(analyses.forms)
    order = np.argsort(partitions, kind="stable")
    row_indices = np.full(len(order) + 1, -1, np.int32)
    row_indices[order] = np.arange(len(order))
    token_rows = row_indices.take(np.append(analysis_rows, -1)).take(token_analysis_ids)
    counts = np.bincount(token_rows + 1, minlength=len(order) + 1)[1:].astype(np.uint32)
    bounds = compute_offsets(np.bincount(partitions, minlength=PARTITION_COUNT))[1:-1]
    arrays = {"token_rows": token_rows}
    for name, values in ("codes", analyses.codes.take(order)), ("counts", counts):
        arrays |= {f"{name}_{index}": part for index, part in enumerate(np.split(values, bounds))}
    for name, strings in ("forms", analyses.forms), ("lemmas", analyses.lemmas):
        byte_bounds = compute_offsets(strings.sizes.take(order))[bounds]
        parts = np.split(strings.take_encoded(order), byte_bounds)
        arrays |= {f"{name}_{index}": part for index, part in enumerate(parts)}
    return arrays


def _encode_token_indices(arrays: _Arrays) -> None:
    """Replace token indices by differences, or by rows where a stage needs only the words."""
    token_rows = np.append(arrays["token_rows"], np.int32(-1))  # for the token index -1
    arrays["arc_steps"] = np.diff(arrays.pop("arc_dependents"), prepend=np.int32(0))
    arrays["phrase_steps"] = np.diff(arrays.pop("phrase_starts"), prepend=np.int32(0))
    for kind in PATTERN_KINDS:
        arrays[f"pattern_{kind}"] = token_rows.take(arrays[f"pattern_{kind}"])
    start, end, short_form = arrays["abbreviations"].T
    # The first column is a long form of one word.
    arrays["abbreviations"] = token_rows.take(
        np.stack([np.where(start == end, end, -1), short_form], 1)
    )
    start, middle, end, head = arrays["long_forms"].T
    long_forms = Phrases(start, middle, end, head, arrays.pop("long_form_is_linked"))
    arrays["long_forms"] = describe_phrases(long_forms, token_rows)
    # As in the term lexicon, but with rows in place of variant ids.
    tokens = arrays.pop("hierarchy_tokens")
    rows, symbols = token_rows.take(tokens), arrays["term_codes"].take(tokens) >> SYMBOL_SHIFT
    arrays["hierarchy_entries"] = np.select(
        [tokens < 0, symbols > 0, rows >= 0], [0, symbols, rows + SYMBOL_COUNT], -1
    ).astype(np.int32)
