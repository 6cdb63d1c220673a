"""Count the term candidates, partitioned by their first word, and rank the frequent ones."""

from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from thes.arrays import compute_offsets, concatenate_records, find_run_starts
from thes.languages import get_language_pack
from thes.pipeline.candidate_file import CandidateFile
from thes.pipeline.candidates import extract_candidates
from thes.pipeline.stage import BuildState, Stage
from thes.pipeline.stages.vocabulary import build_lexicon
from thes.pos import NAME
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.manifest import ComponentName
from thes.store.terms import (
    MAX_TERM_WORDS,
    TERM_CANDIDATE_DTYPE,
    TermWords,
    encode_pos,
    write_candidates_part,
    write_terms,
)
from thes.terminology.ranking import TermScorer, get_default_min_frequency
from thes.terminology.term_lexicon import TermLexicon, build_term_lexicon
from thes.terminology.token_codes import get_variant_entries
lazy from thes.terminology import kernels

_PARTITION_WORDS = 500_000
# A block of tokens contributes at most this many uses on average, or more if there are few blocks.
# Without the limit, a gene that one article names 500 times outranks the field's terms.
_MIN_BLOCK_USE_LIMIT, _CORPUS_USE_LIMIT = 5, 1000


class PartitionResult(NamedTuple):
    part_path: Path
    frequent_candidates: np.ndarray
    name_shares: np.ndarray  # by word of the partition
    modifier_shares: np.ndarray


def write_occurrence_records(
    candidate_path: Path,
    positions: np.ndarray,
    row_variant_ids: np.ndarray,
    lexicon_path: Path,
    head_position: str | None,
    output_path: Path,
) -> None:
    """Write the records of one batch (see `kernels`), grouped by partition.

    `positions` has the position of each segment.
    """
    candidates, lexicon = CandidateFile(candidate_path), ArrayFile(lexicon_path)
    row_entries = get_variant_entries(row_variant_ids)
    codes = candidates.read_unchecked("term_codes")
    entries, tokens, starts, headers = np.empty((4, 2 * len(codes) + 2), np.int32)
    classes = np.empty(len(entries), np.uint8)
    token_entries = candidates.map_to_tokens(row_entries)
    word_count = kernels.read_words(
        codes, token_entries, lexicon.read_unchecked("classes"), entries, classes, tokens
    )
    head_codes = {
        "last": kernels.HEAD_LAST,
        "first": kernels.HEAD_FIRST,
        None: kernels.HEAD_UNKNOWN,
    }
    count = kernels.match_patterns(classes[:word_count], head_codes[head_position], starts, headers)
    starts, headers = starts[:count], headers[:count]
    partitions = lexicon.read_unchecked("partitions").take(entries.take(starts))
    partition_count = lexicon.metadata["partition_count"]
    sizes = np.bincount(partitions, kernels.get_record_sizes(headers), partition_count)
    offsets = compute_offsets(sizes.astype(np.int64))

    token_counts = candidates["segment_token_counts"]
    stops = np.cumsum(token_counts)
    documents = lexicon["document_starts"].searchsorted(positions, "right") - 1
    segments = np.stack([stops, positions - (stops - token_counts), documents], 1).astype(np.int64)
    records, cursors = np.empty(offsets[-1], np.int32), offsets.copy()
    kernels.write_records(starts, headers, partitions, entries, tokens, segments, cursors, records)
    write_array_file(output_path, {"records": records, "offsets": offsets})


def count_partition(
    record_paths: list[Path], lexicon_path: Path, partition: int, word_ids: range, directory: Path
) -> PartitionResult:
    """Count the candidates whose first word is in `word_ids`."""
    lexicon = ArrayFile(lexicon_path)
    settings, entry_words = lexicon.metadata, lexicon.read_unchecked("word_ids")
    records = np.concatenate(
        [
            file.read_unchecked("records")[slice(*file["offsets"][partition : partition + 2])]
            for file in map(ArrayFile, record_paths)
        ]
    )
    keys, members = np.empty((2, len(records) // kernels.FIXED_FIELD_COUNT), np.int64)
    context_counts = np.zeros((len(word_ids), 2, 2, 2), np.int64)
    is_capitalized = lexicon.read_unchecked("is_capitalized").view(np.uint8)
    key_count = kernels.scan_records(
        records, entry_words, is_capitalized, word_ids.start, context_counts, keys, members
    )
    last_seen, stamp = np.zeros((4, settings["max_id_count"]), np.int32), 1
    spellings, tables = np.empty((key_count, 3), np.int64), []
    for length in range(1, MAX_TERM_WORDS + 1):
        keys = keys[:key_count]
        keys.sort()  # several times faster than argsort
        members = members.take(keys & kernels.LOW_BITS)
        rows = np.empty((key_count, TERM_CANDIDATE_DTYPE.itemsize // 4), np.uint32)
        row_count, key_count = kernels.count_candidates(
            records,
            keys,
            members,
            length,
            entry_words,
            lexicon.read_unchecked("spellings"),
            lexicon.read_unchecked("weights"),
            settings["is_head_first"],
            settings["block_use_limit"],
            last_seen,
            stamp,
            spellings,
            rows,
        )
        tables.append(rows[:row_count])
        stamp += len(keys)
    tables[0] = tables[0][lexicon.read_unchecked("pos")[tables[0][:, 0]] <= NAME]  # not a letter
    rows = np.concatenate(tables)
    row_indices = entry_words.take(rows[:, 0]) - word_ids.start
    rows = rows.take(np.argsort(row_indices, kind="stable"), axis=0)
    candidates = rows.view(TERM_CANDIDATE_DTYPE).ravel()
    row_lengths = np.bincount(row_indices, minlength=len(word_ids))
    return PartitionResult(
        write_candidates_part(directory / f"terms-{partition}", row_lengths, candidates),
        candidates.compress(candidates["count"] >= settings["min_frequency"]),
        *_compute_context_shares(context_counts),
    )


def _compute_context_shares(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's smoothed share of capitalized non-initial uses, and of modifier uses."""
    case_counts = counts[:, 0, 0] + counts[:, 1, 0]
    name_shares = (case_counts[:, 1] + 0.05) / (case_counts.sum(axis=1) + 0.5)
    return name_shares, (counts[:, 1].sum(axis=(1, 2)) + 0.15) / (counts.sum(axis=(1, 2, 3)) + 1)


def _write_lexicon_file(
    state: BuildState, lexicon: TermLexicon, min_frequency: int, path: Path
) -> list[range]:
    """Write what the tasks share, and return the word ids of each partition."""
    counts = lexicon.words["count"].astype(np.int64)
    starts = find_run_starts((np.cumsum(counts) - counts) // _PARTITION_WORDS)
    document_starts = state.corpus.document_starts
    block_count = int(document_starts[-1]) // (1 << kernels.BLOCK_BITS) + 1
    arrays = {
        name: getattr(lexicon, name)
        for name in ("word_ids", "spellings", "weights", "classes", "pos", "is_capitalized")
    }
    arrays["partitions"] = (starts.searchsorted(lexicon.word_ids, "right") - 1).astype(np.int32)
    arrays["document_starts"] = document_starts
    settings = {
        "partition_count": len(starts),
        "max_id_count": max(len(counts), block_count, len(document_starts)),
        "block_use_limit": float(max(_MIN_BLOCK_USE_LIMIT, _CORPUS_USE_LIMIT / block_count)),
        "min_frequency": min_frequency,
        "is_head_first": get_language_pack(state.manifest.lang).term_head_position == "first",
    }
    write_array_file(path, arrays, settings)
    return [range(*bounds) for bounds in pairwise([*starts.tolist(), len(counts)])]


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    language, writer = get_language_pack(state.manifest.lang), state.context.writer
    mapping, directory = state.get_intermediate(build_lexicon), writer.scratch_directory
    lexicon = build_term_lexicon(mapping.lexicon, language)
    min_frequency = get_default_min_frequency(state.manifest.word_count)
    lexicon_path = directory / "term-lexicon"
    partitions = _write_lexicon_file(state, lexicon, min_frequency, lexicon_path)
    record_paths = state.make_batch_paths(directory, "term-records")
    list(
        state.map_batches(
            write_occurrence_records,
            state.get_intermediate(extract_candidates).paths,
            (batch.segment_positions for batch in state.batches),
            mapping.iterate_variant_ids(),
            repeat(lexicon_path),
            repeat(language.term_head_position),
            record_paths,
        )
    )
    calls = [(record_paths, lexicon_path, *item, directory) for item in enumerate(partitions)]
    results = list(state.context.workers.map(count_partition, calls))
    for path in (lexicon_path, *record_paths):
        path.unlink()

    for field in ("name_share", "modifier_share"):
        lexicon.words[field] = np.concatenate([getattr(result, f"{field}s") for result in results])
    words = TermWords(
        lexicon.words,
        lexicon.word_ids,
        encode_pos(lexicon.pos),
        state.manifest.word_count,
        language.term_head_position,
    )
    candidates = concatenate_records([result.frequent_candidates for result in results])
    termhood = TermScorer(words).compute_termhood(candidates)
    order = np.argsort(-termhood, kind="stable")
    path = write_terms(
        writer.make_component_path(ComponentName.TERMS),
        [result.part_path for result in results],
        words,
        entry_forms=lexicon.forms,
        lowercase_forms=lexicon.lowercase_forms,
        lowercase_word_ids=lexicon.lowercase_word_ids,
        ranking=candidates.take(order),
        termhood=termhood[order],
        min_frequency=min_frequency,
    )
    return {ComponentName.TERMS: path}


STAGE = Stage(
    outputs=lambda state: [ComponentName.TERMS] if state.manifest.options.terms else [],
    version=5,  # of the patterns, the features and their weights
    write=_write_components,
    inputs=[ComponentName.VOCABULARY],
    opens=[],
    get_parameters=lambda state: [xxh3_64_hexdigest(state.corpus.document_starts.tobytes())],
    reads_corpus=True,
    intermediates=[extract_candidates, build_lexicon],
    pass_count=1,
)
