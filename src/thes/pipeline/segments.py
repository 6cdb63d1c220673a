"""The segments of a corpus, the shard that stores each, and the selection of a subcorpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_hexdigest

from thes.arrays import compute_offsets, find_indices, find_run_starts
from thes.store.catalog import SEGMENT_DTYPE, FileRecord
from thes.store.metadata import ID_FIELD, SOURCE_FIELD, MetadataRow, decode_rows, encode_rows
from thes.store.shards import Shard
from thes.store.tokens import LOCATION_DTYPE, ShardSlice

_LOOKUP_DTYPE = np.dtype(
    [("key", "<u8"), ("shard_index", "<u4"), ("segment_index", "<u4"), ("token_count", "<i8")]
)


def get_source_name(source: str) -> str:
    """Return the display name in an entry of `FileRecord.sources`."""
    return source.partition("\t")[2]


def iterate_documents(file: FileRecord) -> Iterator[tuple[int, MetadataRow]]:
    """Yield the index into `file.sources` and the stored metadata of each document."""
    records = np.frombuffer(file.segments, SEGMENT_DTYPE)
    source_indices = records["source_index"][records["document_key"] != 0]
    return zip(source_indices.tolist(), decode_rows(file.metadata), strict=False)


class SegmentTable:
    """The segments of `files`, in corpus order. All arrays have one entry per segment.

    Attributes:
        records: SEGMENT_DTYPE records.
        file_indices, source_indices: Indices into `files` and `sources`.
        document_indices: The ordinal of the segment's document, duplicates included.
        is_counted: False in a document that duplicates an earlier one.
        is_original: The same flag, with one entry per document.
    """

    def __init__(self, files: Sequence[FileRecord]) -> None:
        self.files = files
        self.records = np.frombuffer(b"".join([file.segments for file in files]), SEGMENT_DTYPE)
        self.keys = self.records["key"]
        segment_counts = [len(file.segments) // SEGMENT_DTYPE.itemsize for file in files]
        self.file_indices = np.repeat(np.arange(len(files)), segment_counts)
        self.sources = [source for file in files for source in file.sources]
        source_offsets = compute_offsets([len(file.sources) for file in files])
        self.source_indices = source_offsets[self.file_indices] + self.records["source_index"]

        ends_document = self.records["document_key"] != 0
        self.document_indices = np.cumsum(ends_document) - ends_document
        document_keys = self.records["document_key"][ends_document]
        is_original = np.zeros(len(document_keys), bool)
        is_original[np.unique(document_keys, return_index=True)[1]] = True
        self.is_original, self.is_counted = is_original, is_original[self.document_indices]

        self.document_count = int(is_original.sum())
        self.duplicate_count = len(is_original) - self.document_count
        self.word_count = int(self.records["word_count"][self.is_counted].sum())
        self.has_plain_text = not self.records["is_parsed"].all()

    def select_segments(self, keep_mask: np.ndarray) -> SegmentTable:
        """Return the subcorpus of the documents that have a segment in `keep_mask`."""
        keeps_document = np.zeros(len(self.is_original), bool)
        keeps_document[self.document_indices[keep_mask]] = True
        keep_mask = keeps_document[self.document_indices]
        offsets = self.file_indices.searchsorted(np.arange(len(self.files) + 1))
        files = list(self.files)
        for file_index in np.unique(self.file_indices[~keep_mask]).tolist():
            file, rows = files[file_index], slice(*offsets[file_index : file_index + 2])
            records, is_kept = self.records[rows], keep_mask[rows]
            selectors = is_kept[records["document_key"] != 0].tolist()
            files[file_index] = file._replace(
                segments=records[is_kept].tobytes(),
                metadata=encode_rows(compress(decode_rows(file.metadata), selectors)),
                excluded_count=file.excluded_count + selectors.count(False),
            )
        return SegmentTable(files)

    def iterate_metadata(self) -> Iterator[MetadataRow]:
        """Yield the metadata of each document, duplicates included, with its source and an id."""
        for file in self.files:
            names = list(map(get_source_name, file.sources))
            for source_index, row in iterate_documents(file):
                if not any(name == ID_FIELD for name, _ in row):
                    row.insert(0, (ID_FIELD, names[source_index]))
                yield [*row, (SOURCE_FIELD, names[source_index])]

    def count_document_words(self) -> np.ndarray:
        """Return the word count of each document that is not a duplicate."""
        word_counts = np.bincount(self.document_indices, self.records["word_count"])
        return word_counts[self.is_original].astype(np.int64)

    def find_source_name(self, key: int) -> str:
        return get_source_name(self.sources[self.source_indices[self.keys == np.uint64(key)][0]])


@dataclass(frozen=True)
class ParsedCorpus:
    """The counted segments of a corpus, as the stages after parsing read them."""

    shard_slices: Sequence[ShardSlice]
    parser_fingerprint: str = ""  # empty if all text is pre-parsed
    content_hash: str = ""  # of the segments' text and order, and of `parser_fingerprint`
    segments: SegmentTable = field(default_factory=lambda: SegmentTable([]))
    shard_paths: Sequence[Path] = ()
    # One record per segment in `segments.is_counted`. `shard_index` refers to `shard_paths`.
    locations: np.ndarray = field(default_factory=lambda: np.empty(0, LOCATION_DTYPE))

    @cached_property
    def document_starts(self) -> np.ndarray:
        """The position of each counted document's first token, then the token count."""
        first_rows = find_run_starts(self.segments.document_indices[self.segments.is_counted])
        token_count = sum(shard_slice.token_count for shard_slice in self.shard_slices)
        return np.append(self.locations["position"][first_rows], token_count)


class ShardLookup:
    """Maps a segment key to the first of the shards that stores its parse."""

    def __init__(self, shards: Iterable[Shard]) -> None:
        self.paths: list[Path] = []
        self.parser_fingerprints: list[str] = []
        self._shard_entries: list[np.ndarray] = []
        self.add_shards(shards)

    def add_shards(self, shards: Iterable[Shard]) -> None:
        for shard in shards:
            entries = np.empty(len(shard.segment_keys), _LOOKUP_DTYPE)
            entries["key"], entries["segment_index"] = shard.segment_keys, np.arange(len(entries))
            entries["shard_index"] = len(self.paths)
            entries["token_count"] = shard.segment_token_counts
            self._shard_entries.append(entries)
            self.paths.append(shard.path)
            self.parser_fingerprints.append(shard.parser_fingerprint)

    def exclude_other_parsers(self, parser_fingerprint: str) -> None:
        """Ignore the shards of plain text that has a different `parser_fingerprint`."""
        for shard_index, fingerprint in enumerate(self.parser_fingerprints):
            if fingerprint not in ("", parser_fingerprint):
                self._shard_entries[shard_index] = np.empty(0, _LOOKUP_DTYPE)

    def contains_keys(self, keys: np.ndarray) -> np.ndarray:
        return find_indices(self._merge_entries()["key"], keys) >= 0

    def find_segments(self, keys: np.ndarray) -> list[tuple[Path, int]]:
        """Return the shard path and the segment index of each of `keys`, which must be stored."""
        return [
            (self.paths[entry["shard_index"]], int(entry["segment_index"]))
            for entry in self._find_entries(keys)
        ]

    def prune_segments(self, live_keys: np.ndarray) -> ShardLookup:
        """Rewrite each shard that contains a segment whose key is not in `live_keys`."""
        paths = []
        for shard, segment_indices in self._group_by_shard(live_keys):
            if len(segment_indices) == len(shard.segment_keys):
                paths.append(shard.path)
            else:
                paths.append(shard.write_subset(segment_indices, shard.path.parent))
        return ShardLookup(map(Shard, sorted(paths)))

    def copy_segments(self, keys: np.ndarray, shard_directory: Path) -> ShardLookup:
        """Copy only the segments with `keys` into the `shard_directory` of another index."""
        paths = [
            shard.write_subset(segment_indices, shard_directory)
            for shard, segment_indices in self._group_by_shard(keys)
        ]
        return ShardLookup(map(Shard, sorted(paths)))

    def _group_by_shard(self, keys: np.ndarray) -> Iterator[tuple[Shard, np.ndarray]]:
        """Yield each shard that stores one of `keys`, with the sorted indices of those segments."""
        entries = self._merge_entries()
        entries = entries[np.isin(entries["key"], keys)]
        entries = entries[np.lexsort((entries["segment_index"], entries["shard_index"]))]
        for group in np.split(entries, find_run_starts(entries["shard_index"])[1:]):
            yield Shard(self.paths[group["shard_index"][0]]), group["segment_index"]

    def locate_segments(self, segments: SegmentTable) -> ParsedCorpus:
        """Assign token positions to the counted `segments`, and group them by shard."""
        records = segments.records[segments.is_counted]
        entries = self._find_entries(records["key"])
        locations = np.empty(len(entries), LOCATION_DTYPE)
        locations["position"] = compute_offsets(entries["token_count"])[:-1]
        locations["shard_index"] = entries["shard_index"]
        locations["segment_index"] = entries["segment_index"]
        locations["source_index"] = segments.source_indices[segments.is_counted]
        locations["source_position"] = records["source_position"]

        # Each repetition of a segment is counted, in a separate slice of its shard.
        slice_ids = entries["shard_index"].astype(np.int64) << 32 | _rank_repeats(entries["key"])
        order = np.lexsort((entries["segment_index"], slice_ids))
        shard_slices = [
            ShardSlice(
                self.paths[entries["shard_index"][rows[0]]],
                entries["segment_index"][rows].astype(np.int64),
                locations["position"][rows],
                int(entries["token_count"][rows].sum()),
            )
            for rows in np.split(order, find_run_starts(slice_ids[order])[1:])
        ]
        fingerprint = max(self.parser_fingerprints)  # after pruning, at most one is not empty
        content_hash = xxh3_128_hexdigest(fingerprint.encode() + records["key"].tobytes())
        return ParsedCorpus(
            shard_slices, fingerprint, content_hash, segments, self.paths, locations
        )

    def _find_entries(self, keys: np.ndarray) -> np.ndarray:
        entries = self._merge_entries()
        return entries.take(find_indices(entries["key"], keys))

    def _merge_entries(self) -> np.ndarray:
        """Return the first entry of each key, sorted by key."""
        entries = np.concatenate([np.empty(0, _LOOKUP_DTYPE), *self._shard_entries])
        return entries[np.unique(entries["key"], return_index=True)[1]]


def _rank_repeats(keys: np.ndarray) -> np.ndarray:
    """Return, for each of `keys`, the number of equal keys before it."""
    order = np.argsort(keys, kind="stable")
    starts = find_run_starts(keys[order])
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))
    return ranks
