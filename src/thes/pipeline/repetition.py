"""Find boilerplate: passages that recur in many documents, of which only the first is counted.

The result depends only on the stored parse of the counted segments, so an update, a subset and a
rebuild agree.
"""

from itertools import pairwise

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import compute_offsets, find_run_starts
from thes.pipeline.segments import ParsedCorpus
from thes.pipeline.workers import Workers, batch_by_size
from thes.store.shards import Shard
from thes.store.tokens import ShardSlice
lazy from thes.extraction.string_column import StringColumn

MIN_DOCUMENTS = 5
_BATCH_TOKENS = 2_000_000


def mark_repeated_passages(corpus: ParsedCorpus, workers: Workers) -> list[ShardSlice]:
    """Return the shard slices of `corpus`, with `repeated_passages` set."""
    slices = list(corpus.shard_slices)
    if corpus.segments.document_count < MIN_DOCUMENTS or not corpus.segments.has_plain_text:
        return slices
    tasks = [
        (batch,) for batch in batch_by_size(slices, lambda item: item.token_count, _BATCH_TOKENS)
    ]
    results = [result for batch in workers.map(hash_passages, tasks) for result in batch]
    hashes, positions = map(np.concatenate, zip(*results, strict=True))
    document_indices = corpus.document_starts.searchsorted(positions, "right")
    is_repeat = find_repeats(hashes, positions, document_indices)
    offsets = compute_offsets([len(slice_hashes) for slice_hashes, _ in results])
    return [
        shard_slice._replace(repeated_passages=tuple(np.flatnonzero(mask).tolist()))
        for shard_slice, mask in zip(slices, np.split(is_repeat, offsets[1:-1]), strict=True)
    ]


def find_repeats(
    hashes: np.ndarray, positions: np.ndarray, document_indices: np.ndarray
) -> np.ndarray:
    """Return a mask of all but the first passage of each hash that MIN_DOCUMENTS documents have.

    The arguments have one element per passage, in any order. Documents are ordered by position.
    """
    order = np.lexsort((positions, hashes))
    starts = find_run_starts(hashes[order])
    is_new_document = np.diff(document_indices[order], prepend=-1) != 0
    is_new_document[starts] = True
    document_counts = np.add.reduceat(is_new_document, starts, dtype=np.int64)
    is_sorted_repeat = np.repeat(
        document_counts >= MIN_DOCUMENTS, np.diff(starts, append=len(order))
    )
    is_sorted_repeat[starts] = False
    is_repeat = np.empty(len(order), bool)
    is_repeat[order] = is_sorted_repeat
    return is_repeat


def hash_passages(shard_slices: list[ShardSlice]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return, per slice, the hash of each passage's forms and the position of its first token."""
    return list(map(_hash_slice, shard_slices))


def _hash_slice(shard_slice: ShardSlice) -> tuple[np.ndarray, np.ndarray]:
    shard = Shard(shard_slice.shard_path)
    if not shard.parser_fingerprint:  # a treebank's sentences all count
        return np.empty(0, np.uint64), np.empty(0, np.int64)
    starts = shard.passage_starts
    form_hashes = StringColumn.from_encoded(shard.read_encoded_strings()[0]).hashes
    tokens = form_hashes.take(shard.types).data
    hashes = [xxh3_64_intdigest(tokens[start:stop]) for start, stop in pairwise(starts.tolist())]
    segment_indices = shard_slice.segment_indices
    passage_indices = shard.get_passage_indices(segment_indices)
    shifts = np.repeat(
        shard_slice.positions - shard.segment_token_starts[segment_indices],
        np.diff(shard.segment_passage_starts)[segment_indices],
    )
    return np.array(hashes, np.uint64)[passage_indices], starts[passage_indices] + shifts
