"""A searchable copy of the token sequence: a two-level wavelet tree over lexicon entries.

An entry is a distinct lower-case form, lower-case lemma and part of speech; entry ids follow the
order of the forms. A bucket is a range of entries. The first level has one uncompressed byte per
token, which holds its bucket. The second has one compressed frame per block of tokens and bucket,
which holds the frequency rank of each token's entry within that bucket.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from compression import zstd
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets, find_run_starts
from thes.store.array_file import ArrayData, ArrayFile, write_array_file
from thes.store.compression import compress_array, decompress_array
from thes.store.schema import POS_CODES, TokenIndexKey
from thes.store.strings import StringTable, encode_string_table
from thes.threads import map_in_threads

BLOCK_SIZE = 1 << 19  # tokens; a block's bytes fit in the L2 cache
# A token's byte is its bucket, plus PASSAGE_START if it is the first token of a passage.
BUCKET_MASK, PASSAGE_START = 0x7F, 0x80
_MAX_BUCKETS = BUCKET_MASK + 1
_MAX_SERIAL_BUCKETS = 2


class Entries(NamedTuple):
    """The lexicon. The arrays have one element per entry, sorted by `form_ids`."""

    strings: Sequence[str]  # sorted; the forms and the lemmas
    form_ids: np.ndarray
    lemma_ids: np.ndarray
    pos: np.ndarray
    counts: np.ndarray


class BucketAssignment(NamedTuple):
    starts: np.ndarray  # each bucket's first entry, then the entry count
    buckets: np.ndarray  # by entry
    ranks: np.ndarray  # by entry: its frequency rank in its bucket


def assign_buckets(entries: Entries) -> BucketAssignment:
    """Split `entries` into buckets of similar token count, with a separate one per common form."""
    form_starts = np.append(find_run_starts(entries.form_ids), len(entries.form_ids))
    token_offsets = compute_offsets(entries.counts)[form_starts]
    bucket_size = max(int(token_offsets[-1]) // _MAX_BUCKETS, 1)
    while True:
        form_indices = np.flatnonzero(np.diff(token_offsets) >= bucket_size // 2)
        quantiles = token_offsets.searchsorted(np.arange(0, token_offsets[-1], bucket_size))
        bounds = np.unique([*form_indices, *form_indices + 1, *quantiles, len(form_starts) - 1])
        if len(bounds) <= _MAX_BUCKETS + 1:
            break
        bucket_size += bucket_size // 16 + 1
    starts = form_starts[bounds]
    buckets = np.repeat(np.arange(len(starts) - 1, dtype=np.uint8), np.diff(starts))
    ranks = np.empty(len(buckets), np.min_scalar_type(np.diff(starts).max()))
    for start, stop in pairwise(starts):
        ranks[start + np.argsort(-entries.counts[start:stop], kind="stable")] = range(stop - start)
    return BucketAssignment(starts, buckets, ranks)


def write_token_index_part(
    path: Path, codes: np.ndarray, ranks: np.ndarray, bucket_count: int
) -> Path:
    """Write consecutive blocks, given each token's byte in `codes` and its rank in `ranks`."""
    frames: list[bytes] = []
    for start in range(0, len(codes), BLOCK_SIZE):
        buckets = codes[start : start + BLOCK_SIZE] & BUCKET_MASK
        order = np.argsort(buckets, kind="stable")
        bounds = buckets.take(order).searchsorted(np.arange(1, bucket_count, dtype=np.uint8))
        frames += map(compress_array, np.split(ranks[start:].take(order), bounds))
    arrays: dict[str, ArrayData] = {
        TokenIndexKey.CODES: codes,
        TokenIndexKey.FRAMES: np.frombuffer(b"".join(frames), np.uint8),
        TokenIndexKey.FRAME_STARTS: compute_offsets(list(map(len, frames))),
    }
    return write_array_file(path, arrays)


def write_token_index(
    path: Path, part_paths: Sequence[Path], entries: Entries, assignment: BucketAssignment
) -> Path:
    def read_parts(name: str) -> Iterator[np.ndarray]:
        return (ArrayFile(part_path).read_unchecked(name) for part_path in part_paths)

    frame_sizes = np.concatenate(list(map(np.diff, read_parts(TokenIndexKey.FRAME_STARTS))))
    pos_codes = np.array([POS_CODES[pos] for pos in range(len(POS_CODES))], np.uint8)
    arrays: dict[str, ArrayData] = {
        **encode_string_table(TokenIndexKey.STRINGS, entries.strings),
        TokenIndexKey.FORM_IDS: entries.form_ids.astype(np.uint32),
        TokenIndexKey.LEMMA_IDS: entries.lemma_ids.astype(np.uint32),
        TokenIndexKey.POS: pos_codes[entries.pos],
        TokenIndexKey.COUNT_EXPONENTS: np.frexp(entries.counts)[1].astype(np.uint8),
        TokenIndexKey.RANKS: assignment.ranks,
        TokenIndexKey.BUCKET_STARTS: assignment.starts,
        TokenIndexKey.CODES: read_parts(TokenIndexKey.CODES),
        TokenIndexKey.FRAMES: read_parts(TokenIndexKey.FRAMES),
        TokenIndexKey.FRAME_STARTS: compute_offsets(frame_sizes),
    }
    return write_array_file(path, arrays, {TokenIndexKey.BLOCK_SIZE: BLOCK_SIZE})


class TokenIndex:
    """Arguments named `entry_ids` are sorted and unique."""

    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file
        self._block_size: int = array_file.metadata[TokenIndexKey.BLOCK_SIZE]
        self._bucket_starts = array_file[TokenIndexKey.BUCKET_STARTS]
        self._strings = StringTable(array_file, TokenIndexKey.STRINGS)
        self._form_ids = array_file[TokenIndexKey.FORM_IDS]
        self._ranks = array_file[TokenIndexKey.RANKS]

    @cached_property
    def codes(self) -> np.ndarray:
        """By position: the token's bucket, plus PASSAGE_START."""
        return self._file[TokenIndexKey.CODES]

    def find_form_entries(self, form: str) -> np.ndarray:
        if (string_id := self._find_string(form)) < 0:
            return np.empty(0, np.int64)
        bounds = np.array([string_id, string_id + 1], self._form_ids.dtype)
        return np.arange(*self._form_ids.searchsorted(bounds))

    def find_lemma_entries(self, lemma: str) -> np.ndarray:
        if (string_id := self._find_string(lemma)) < 0:
            return np.empty(0, np.int64)
        return np.flatnonzero(self._file[TokenIndexKey.LEMMA_IDS] == string_id)

    def find_inflected_entries(self, lemma: str) -> np.ndarray:
        """Return the entries of `lemma` that have another form. This suits many calls."""
        entry_ids, lemma_ids = self._inflected_entries
        string_id = self._find_string(lemma)
        return entry_ids[slice(*lemma_ids.searchsorted([string_id, string_id + 1]))]

    @cached_property
    def _inflected_entries(self) -> tuple[np.ndarray, np.ndarray]:
        """Entry ids and their lemma ids, sorted by the latter."""
        lemma_ids = self._file[TokenIndexKey.LEMMA_IDS]
        entry_ids = np.flatnonzero(lemma_ids != self._form_ids)
        entry_ids = entry_ids[np.argsort(lemma_ids[entry_ids], kind="stable")]
        return entry_ids, lemma_ids[entry_ids].astype(np.int64)

    def get_forms(self, entry_ids: np.ndarray) -> set[str]:
        return {self._strings[form_id] for form_id in self._form_ids[entry_ids].tolist()}

    def group_by_form(self, entry_ids: np.ndarray) -> list[np.ndarray]:
        return np.split(entry_ids, find_run_starts(self._form_ids[entry_ids]))[1:]

    def filter_entries(self, entry_ids: np.ndarray, pos: int) -> np.ndarray:
        """Return the `entry_ids` whose part of speech is `pos`, a code from `thes.pos`."""
        return entry_ids.compress(self._file[TokenIndexKey.POS][entry_ids] == POS_CODES[pos])

    def estimate_count(self, entry_ids: np.ndarray) -> int:
        """Return between one and two times the number of tokens that have one of `entry_ids`."""
        exponents = self._file[TokenIndexKey.COUNT_EXPONENTS][entry_ids]
        return int((1 << exponents.astype(np.int64)).sum())

    def find_first_positions(self, entry_ids: np.ndarray, limit: int) -> tuple[np.ndarray, int]:
        """Return the first `limit` of `find_positions`, and the number of all of them."""
        counts = np.zeros(self._block_count, np.int64)
        for bucket, is_selected in self._select_ranks(entry_ids):
            for block_index in range(self._block_count):
                ranks = self._read_frame(block_index, bucket)
                matches = ranks if is_selected is None else is_selected.take(ranks).nonzero()[0]
                counts[block_index] += len(matches)
        is_needed = (counts > 0) & (counts.cumsum() - counts < limit)
        positions = self.find_positions(entry_ids, np.flatnonzero(is_needed).tolist())
        return positions[:limit], int(counts.sum())

    def find_positions(
        self, entry_ids: np.ndarray, block_indices: Sequence[int] | None = None
    ) -> np.ndarray:
        """Return the sorted positions of the tokens that have one of `entry_ids`."""
        selections = list(self._select_ranks(entry_ids))
        positions = [np.empty(0, np.int64)]

        def search_block(block_index: int) -> np.ndarray:
            parts, buckets = [np.empty(0, np.int64)], None
            for bucket, is_selected in selections:
                mask = None
                if is_selected is not None:
                    mask = is_selected.take(self._read_frame(block_index, bucket))
                    if not mask.any():
                        continue
                buckets = self._read_buckets(block_index) if buckets is None else buckets
                offsets = (buckets == bucket).nonzero()[0]
                parts.append(offsets if mask is None else offsets[mask])
            offsets = np.concatenate(parts, dtype=np.int32, casting="same_kind")
            if len(parts) > 2:
                offsets.sort()
            return np.asarray(offsets + np.int64(block_index * self._block_size))

        if block_indices is None:
            block_indices = range(self._block_count)
        # Starting threads takes longer than the scan of a few buckets.
        map_blocks = map_in_threads if len(selections) > _MAX_SERIAL_BUCKETS else map
        positions += map_blocks(search_block, block_indices)
        return np.concatenate(positions)

    def find_matches(self, positions: np.ndarray, entry_ids: np.ndarray) -> np.ndarray:
        """Return the sorted indices of the `positions` whose token has one of `entry_ids`.

        A position outside the corpus does not match.
        """
        buckets = self.codes.take(positions, mode="clip") & BUCKET_MASK
        index_arrays = [np.empty(0, np.int64)]
        for bucket, is_selected in self._select_ranks(entry_ids):
            indices = np.flatnonzero(buckets == bucket)
            candidates = positions.take(indices)
            is_match = candidates.view(np.uint64) < len(self.codes)
            if is_selected is not None:
                is_match[is_match] = self._look_up(candidates[is_match], bucket, is_selected)
            index_arrays.append(indices[is_match])
        return np.sort(np.concatenate(index_arrays), kind="stable")

    def read_form_ids(self, positions: np.ndarray, bucket: int) -> np.ndarray:
        """Return ids in the order of the forms at `positions`, which must all have `bucket`."""
        start, stop = self._bucket_starts[bucket : bucket + 2]
        form_ids = self._form_ids[start:stop]
        if form_ids[0] == form_ids[-1]:
            return np.full(len(positions), form_ids[0])
        form_ids_by_rank = np.empty_like(form_ids)
        form_ids_by_rank[self._ranks[start:stop]] = form_ids
        return self._look_up(positions, bucket, form_ids_by_rank)

    @property
    def _block_count(self) -> int:
        return -(-len(self.codes) // self._block_size)

    def _find_string(self, text: str) -> int:
        string_id = bisect_left(range(len(self._strings)), text, key=self._strings.__getitem__)
        is_present = string_id < len(self._strings) and self._strings[string_id] == text
        return string_id if is_present else -1

    def _select_ranks(self, entry_ids: np.ndarray) -> Iterator[tuple[int, np.ndarray | None]]:
        """Yield each bucket of `entry_ids` with a mask by rank, or None if all ranks match."""
        buckets = self._bucket_starts.searchsorted(entry_ids, "right") - 1
        for bucket in dict.fromkeys(buckets.tolist()):
            is_selected = np.zeros(np.diff(self._bucket_starts)[bucket], bool)
            is_selected[self._ranks[entry_ids[buckets == bucket]]] = True
            yield bucket, None if is_selected.all() else is_selected

    def _look_up(self, positions: np.ndarray, bucket: int, table: np.ndarray) -> np.ndarray:
        """Return `table[rank]` at `positions`, which all have `bucket`. Sorted input is fastest."""
        values = np.zeros(len(positions), table.dtype)
        block_indices = positions // self._block_size
        for start, stop in pairwise([*find_run_starts(block_indices).tolist(), len(positions)]):
            block_index = int(block_indices[start])
            frame_values = table.take(self._read_frame(block_index, bucket))
            if frame_values.any():
                offsets = positions[start:stop] - block_index * self._block_size
                indices = (
                    (self._read_buckets(block_index) == bucket).nonzero()[0].searchsorted(offsets)
                )
                values[start:stop] = frame_values[indices]
        return values

    def _read_buckets(self, block_index: int) -> np.ndarray:
        start = block_index * self._block_size
        return np.asarray(self.codes[start : start + self._block_size] & BUCKET_MASK)

    @cached_property
    def _frames(self) -> np.ndarray:
        return self._file.read_unchecked(TokenIndexKey.FRAMES)  # each frame has its own checksum

    def _read_frame(self, block_index: int, bucket: int) -> np.ndarray:
        frame_index = block_index * (len(self._bucket_starts) - 1) + bucket
        start, stop = self._file[TokenIndexKey.FRAME_STARTS][frame_index : frame_index + 2]
        frame = self._frames[start:stop]
        try:
            byte_count = zstd.get_frame_info(frame.data).decompressed_size or 0
            ranks = np.empty(
                min(byte_count // self._ranks.itemsize, self._block_size), self._ranks.dtype
            )
            return decompress_array(frame, ranks) if byte_count else ranks
        except (ValueError, zstd.ZstdError) as error:
            raise self._file.make_damage_error() from error
