"""Write the token index, which finds any form, lemma or phrase for a concordance."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import expand_ranges, find_indices, find_run_starts
from thes.extraction.string_column import StringColumn, combine_hashes
from thes.extraction.tags import get_pos
from thes.pipeline.key_counter import KeyCounter
from thes.pipeline.stage import BuildState, Stage
from thes.pos import OTHER
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.manifest import ComponentName
from thes.store.shards import Shard
from thes.store.string_sort import sort_unique_strings
from thes.store.strings import encode_strings
from thes.store.token_index import (
    BLOCK_SIZE,
    PASSAGE_START,
    BucketAssignment,
    Entries,
    assign_buckets,
    write_token_index,
    write_token_index_part,
)
from thes.store.tokens import ShardSlice

_HASHES = "hashes"  # the array of a type map file that is not named after a shard
_TASK_TOKENS = 8 * BLOCK_SIZE
_POS_BITS = OTHER.bit_length()  # the low bits of a type's hash


class TypeTables(NamedTuple):
    """Scratch files that map the type ids of each shard to buckets and ranks."""

    entries: Entries
    assignment: BucketAssignment
    # By shard: its batch's map from type to batch entry, and from batch entry to bucket and rank.
    paths_by_shard: dict[Path, tuple[Path, Path]]
    directory: Path


class TypeStrings(NamedTuple):
    """The lower-case strings of some types, encoded."""

    forms: np.ndarray
    lemmas: np.ndarray  # only of the types in `has_lemma`
    has_lemma: np.ndarray  # whether a type's lemma differs from its form
    hashes: np.ndarray


def _get_token_indices(shard: Shard, segment_indices: np.ndarray) -> np.ndarray | slice:
    """Return the shard's token indices for `segment_indices`, as a slice if they are contiguous."""
    starts = shard.segment_token_starts
    if (np.diff(segment_indices) == 1).all():
        return slice(starts[segment_indices[0]], starts[segment_indices[-1] + 1])
    return expand_ranges(starts[segment_indices], shard.segment_token_counts[segment_indices])


def count_types(
    shard_slices: list[ShardSlice], type_map_path: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct type hashes of a batch and their token counts.

    Write each shard's map from type id to index in the result. Hashes replace the strings because
    every shard repeats the common types.
    """
    hash_arrays, count_arrays = [], []
    for shard_slice in shard_slices:
        shard = Shard(shard_slice.shard_path)
        pos = np.fromiter(map(get_pos, shard.tags), np.uint8).clip(max=OTHER).take(shard.type_tags)
        forms, lemmas = map(StringColumn.from_encoded, shard.read_encoded_strings())
        hash_arrays.append(
            combine_hashes(forms.hashes, lemmas.hashes, pos) >> _POS_BITS << _POS_BITS | pos
        )
        types = shard.types[_get_token_indices(shard, shard_slice.segment_indices)]
        count_arrays.append(np.bincount(types, minlength=len(hash_arrays[-1])))
    hashes, indices = np.unique(np.concatenate(hash_arrays).view(np.int64), return_inverse=True)
    type_maps = np.split(indices.astype(np.uint32), np.cumsum(list(map(len, hash_arrays))))
    names = [shard_slice.shard_path.name for shard_slice in shard_slices]
    write_array_file(type_map_path, {_HASHES: hashes, **dict(zip(names, type_maps, strict=False))})
    return hashes, np.bincount(indices, np.concatenate(count_arrays)).astype(np.int64)


def read_types(
    shard_paths: list[Path], type_map_path: Path, is_required: np.ndarray
) -> TypeStrings:
    """Read the types in `is_required`, a mask over the result of `count_types`."""
    forms, lemmas, index_arrays = [], [], []
    is_required, type_maps = is_required.copy(), ArrayFile(type_map_path)
    for shard in map(Shard, shard_paths):
        indices = type_maps.read_unchecked(shard.path.name)
        type_ids = np.flatnonzero(is_required.take(indices))
        is_required[indices[type_ids]] = False
        shard_forms, shard_lemmas = shard.read_lowercase_strings(type_ids)
        forms += shard_forms
        lemmas += shard_lemmas
        index_arrays.append(indices[type_ids])
    return TypeStrings(
        encode_strings(forms),
        encode_strings(list(filter(None, lemmas))),
        np.fromiter(map(bool, lemmas), bool),
        type_maps.read_unchecked(_HASHES)[np.concatenate(index_arrays)],
    )


def build_type_tables(state: BuildState, directory: Path) -> TypeTables:
    type_map_paths = state.make_batch_paths(directory, "types")
    slices = [batch.slices for batch in state.batches]
    counter = KeyCounter()
    for batch_hashes, counts in state.map_batches(count_types, slices, type_map_paths):
        counter.add_counts(batch_hashes, counts)
    hashes, totals = counter.compute_totals()
    del counter

    def find_type_ids(type_map_path: Path) -> np.ndarray:
        return hashes.searchsorted(ArrayFile(type_map_path).read_unchecked(_HASHES))

    def iterate_masks() -> Iterator[np.ndarray]:
        """Select each type that has tokens in the first batch that has its strings."""
        is_pending = totals > 0
        for type_ids in map(find_type_ids, type_map_paths):
            yield is_pending[type_ids]
            is_pending[type_ids] = False

    shard_paths = [[item.shard_path for item in batch] for batch in slices]
    results = state.map_batches(read_types, shard_paths, type_map_paths, iterate_masks())
    types = TypeStrings(*map(np.concatenate, zip(*results, strict=True)))
    entries, entry_ids = _make_entries(types, find_indices(hashes, types.hashes), totals)
    assignment = assign_buckets(entries)

    buckets, ranks = assignment.buckets[entry_ids], assignment.ranks[entry_ids]
    paths_by_shard: dict[Path, tuple[Path, Path]] = {}
    for paths, type_map_path in zip(shard_paths, type_map_paths, strict=True):
        ids = find_type_ids(type_map_path)
        arrays = {"buckets": buckets.take(ids), "ranks": ranks.take(ids)}
        entry_path = write_array_file(type_map_path.with_suffix(".entries"), arrays)
        paths_by_shard |= dict.fromkeys(paths, (type_map_path, entry_path))
    return TypeTables(entries, assignment, paths_by_shard, directory)


def _make_entries(
    types: TypeStrings, type_ids: np.ndarray, type_counts: np.ndarray
) -> tuple[Entries, np.ndarray]:
    """Return the entries, and each type's entry id (0 if it has no tokens).

    `type_ids` is parallel to the forms of `types`.
    """
    forms, lemmas, has_lemma, hashes = types
    pos = hashes & (1 << _POS_BITS) - 1
    strings, string_ids = sort_unique_strings(np.concatenate([forms, lemmas]))
    form_ids, lemma_ids = string_ids[: len(pos)], string_ids[: len(pos)].copy()
    lemma_ids[has_lemma] = string_ids[len(pos) :]
    shape = len(strings), len(strings), OTHER + 1
    keys = np.ravel_multi_index((form_ids, lemma_ids, pos), shape)
    keys, key_indices = np.unique(keys, return_inverse=True)
    entry_ids, counts = np.zeros(len(type_counts), np.int64), np.zeros(len(keys), np.int64)
    entry_ids[type_ids] = key_indices
    np.add.at(counts, entry_ids, type_counts)
    form_ids, lemma_ids, pos = np.unravel_index(keys, shape)
    return Entries(strings, form_ids, lemma_ids, pos, counts), entry_ids


def encode_range(
    start: int,
    token_count: int,
    locations: np.ndarray,
    shard_files: dict[int, tuple[Path, Path, Path]],
    rank_dtype: np.dtype,
    bucket_count: int,
    part_path: Path,
) -> Path:
    """Encode `token_count` tokens from position `start`, which the segments `locations` cover."""
    codes, ranks = np.empty(token_count, np.uint8), np.empty(token_count, rank_dtype)
    locations = locations[np.argsort(locations["shard_index"], kind="stable")]
    for group in np.split(locations, find_run_starts(locations["shard_index"])[1:]):
        shard_path, type_map_path, entry_path = shard_files[group["shard_index"][0]]
        shard, entry_file = Shard(shard_path), ArrayFile(entry_path)
        entry_indices = ArrayFile(type_map_path).read_unchecked(shard_path.name)
        types = shard.types.astype(np.intp)  # `take` would convert them twice
        shard_codes = entry_file.read_unchecked("buckets").take(entry_indices).take(types)
        shard_ranks = entry_file.read_unchecked("ranks").take(entry_indices).take(types)
        passage_starts = shard.passage_starts
        shard_codes[passage_starts[passage_starts < len(shard_codes)]] |= PASSAGE_START

        # Copy each run of segments that are consecutive in both the shard and the corpus.
        source_starts = shard.segment_token_starts[group["segment_index"]]
        lengths = shard.segment_token_counts[group["segment_index"]]
        shifts = group["position"] - start - source_starts
        is_run_start = np.ones(len(group), bool)
        is_run_start[1:] = (np.diff(shifts) != 0) | (np.diff(source_starts) != lengths[:-1])
        runs = np.flatnonzero(is_run_start)
        for source, length, shift in zip(
            source_starts[runs].tolist(),
            np.add.reduceat(lengths, runs).tolist(),
            shifts[runs].tolist(),
            strict=True,
        ):
            low, high = max(source + shift, 0), min(source + shift + length, token_count)
            codes[low:high] = shard_codes[low - shift : high - shift]
            ranks[low:high] = shard_ranks[low - shift : high - shift]
    return write_token_index_part(part_path, codes, ranks, bucket_count)


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    tables, corpus = state.get_intermediate(build_type_tables), state.corpus
    token_count, positions = int(tables.entries.counts.sum()), corpus.locations["position"].copy()
    calls = []
    for start in range(0, token_count, _TASK_TOKENS):
        stop = min(start + _TASK_TOKENS, token_count)
        first_segment = positions.searchsorted(start, "right") - 1
        locations = corpus.locations[first_segment : positions.searchsorted(stop)]
        shard_files = {
            index: (corpus.shard_paths[index], *tables.paths_by_shard[corpus.shard_paths[index]])
            for index in np.unique(locations["shard_index"]).tolist()
        }
        layout = tables.assignment.ranks.dtype, len(tables.assignment.starts) - 1
        part_path = tables.directory / f"part-{start}"
        calls.append((start, stop - start, locations, shard_files, *layout, part_path))
    part_paths = list(state.context.workers.map(encode_range, calls))
    path = state.context.writer.make_component_path(ComponentName.TOKEN_INDEX)
    write_token_index(path, part_paths, tables.entries, tables.assignment)
    return {ComponentName.TOKEN_INDEX: path}


STAGE = Stage(
    outputs=[ComponentName.TOKEN_INDEX],
    version=1,
    write=_write_components,
    reads_corpus=True,
    intermediates=[build_type_tables],
    pass_count=2,
)
