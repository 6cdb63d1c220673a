"""Shards: the compressed parses of text segments, each identified by its content hash."""

import mmap
from functools import cached_property
from pathlib import Path

import numpy as np
from xxhash import xxh3_128_hexdigest

from thes.arrays import compute_offsets, expand_ranges
from thes.errors import StoreError
from thes.parse import Parse, Tag
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import SHARD_SUFFIX, SHARD_VERSION, ShardKey
from thes.store.strings import StringTable, decode_strings, encode_strings


def write_shard(
    directory: Path,
    parser_fingerprint: str,
    segment_keys: np.ndarray,
    passage_counts: np.ndarray,
    source_positions: np.ndarray,
    parse: Parse,
) -> Path:
    """Write a shard in `directory`. `parser_fingerprint` is empty for pre-parsed text.

    `segment_keys` and `passage_counts` have one element per segment. `source_positions` has one
    per passage, relative to the first passage of its segment.
    """
    # A lemma that equals its form is stored as an empty string.
    lemmas = [
        "" if form == lemma else lemma
        for form, lemma in zip(parse.forms, parse.lemmas, strict=True)
    ]
    arrays: dict[str, np.ndarray] = {
        ShardKey.SEGMENT_KEYS: segment_keys.astype(np.uint64),
        ShardKey.SEGMENT_PASSAGES: passage_counts.astype(np.uint32),
        ShardKey.SOURCE_POSITIONS: source_positions.astype(np.int32),
        ShardKey.PASSAGE_TOKENS: np.diff(parse.passage_starts).astype(np.uint32),
        ShardKey.FORMS: encode_strings(parse.forms),
        ShardKey.LEMMAS: encode_strings(lemmas),
        ShardKey.TAGS: encode_strings(
            [f"{tag.upos}\t{tag.xpos}\t{tag.features}" for tag in parse.tags]
        ),
        ShardKey.TYPE_TAGS: parse.type_tags,
        ShardKey.TYPES: parse.types.astype(np.min_scalar_type(len(parse.forms))),
        ShardKey.HEADS: parse.heads,
        ShardKey.LABELS: parse.labels,
        ShardKey.FLAGS: parse.flags,
    }
    metadata: dict[str, object] = {
        ShardKey.VERSION: SHARD_VERSION,
        ShardKey.PARSER: parser_fingerprint,
        ShardKey.LABELS: parse.label_names,
    }
    name = xxh3_128_hexdigest(parser_fingerprint.encode() + arrays[ShardKey.SEGMENT_KEYS].tobytes())
    return write_array_file(directory / (name + SHARD_SUFFIX), arrays, metadata, compress=True)


class Shard:
    def __init__(self, path: Path, mapping: mmap.mmap | None = None) -> None:
        self.path = path
        self._file = ArrayFile(path, mapping)
        self.version: int = self._file.metadata.get(ShardKey.VERSION, 1)
        if self.version > SHARD_VERSION:
            raise StoreError(
                f"{path} has shard version {self.version}, and this thes reads versions up to "
                f"{SHARD_VERSION}. Upgrade thes."
            )
        self.parser_fingerprint: str = self._file.metadata[ShardKey.PARSER]

    @property
    def segment_keys(self) -> np.ndarray:
        return self._file[ShardKey.SEGMENT_KEYS]

    @property
    def source_positions(self) -> np.ndarray:
        return self._file[ShardKey.SOURCE_POSITIONS]

    @cached_property
    def types(self) -> np.ndarray:
        return self._file[ShardKey.TYPES].astype(np.uint32, copy=False)

    @property
    def flags(self) -> np.ndarray:
        return self._file[ShardKey.FLAGS]

    @cached_property
    def passage_starts(self) -> np.ndarray:
        """The index of each passage's first token, then the token count."""
        return compute_offsets(self._file[ShardKey.PASSAGE_TOKENS])

    @cached_property
    def segment_passage_starts(self) -> np.ndarray:
        """The index of each segment's first passage, then the passage count."""
        return compute_offsets(self._file[ShardKey.SEGMENT_PASSAGES])

    @cached_property
    def segment_token_starts(self) -> np.ndarray:
        """The index of each segment's first token, then the token count."""
        return self.passage_starts.take(self.segment_passage_starts)

    @property
    def segment_token_counts(self) -> np.ndarray:
        return np.diff(self.segment_token_starts)

    @cached_property
    def forms(self) -> list[str]:
        """By type id: the form."""
        return decode_strings(self._file[ShardKey.FORMS])

    @property
    def type_tags(self) -> np.ndarray:
        return self._file[ShardKey.TYPE_TAGS]

    @cached_property
    def tags(self) -> list[Tag]:
        return [Tag(*tag.split("\t")) for tag in decode_strings(self._file[ShardKey.TAGS])]

    def read_encoded_strings(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the encoded forms and lemmas. A lemma that equals its form is empty."""
        return self._file[ShardKey.FORMS], self._file[ShardKey.LEMMAS]

    def read_lowercase_strings(self, type_ids: np.ndarray) -> tuple[list[str], list[str]]:
        """Return the forms and the lemmas of `type_ids`. A lemma that equals its form is empty."""
        forms, lemmas = (
            StringTable(self._file, name).get_strings(type_ids, str.lower)
            for name in (ShardKey.FORMS, ShardKey.LEMMAS)
        )
        return forms, lemmas

    @cached_property
    def _form_table(self) -> StringTable:
        return StringTable(self._file, ShardKey.FORMS)

    def get_forms(self, type_ids: np.ndarray) -> list[str]:
        """Decode only the forms of `type_ids`, whereas `forms` decodes all."""
        return self._form_table.get_strings(type_ids.astype(np.int64))

    def get_passage_indices(self, segment_indices: np.ndarray) -> np.ndarray:
        starts = self.segment_passage_starts
        return expand_ranges(starts[segment_indices], np.diff(starts)[segment_indices])

    def read_parse(self, segment_indices: np.ndarray | None = None) -> Parse:
        """Return the parse of the sorted, unique `segment_indices` (default: all segments)."""
        lemmas = decode_strings(self._file[ShardKey.LEMMAS])
        parse = Parse(
            forms=self.forms,
            lemmas=[lemma or form for form, lemma in zip(self.forms, lemmas, strict=True)],
            tags=self.tags,
            label_names=self._file.metadata[ShardKey.LABELS],
            passage_starts=self.passage_starts,
            type_tags=self.type_tags,
            types=self.types,
            heads=self._file[ShardKey.HEADS],
            labels=self._file[ShardKey.LABELS],
            flags=self.flags,
        )
        if segment_indices is None or len(segment_indices) == len(self.segment_keys):
            return parse
        return parse.select_passages(self.get_passage_indices(segment_indices))

    def write_subset(self, segment_indices: np.ndarray, directory: Path) -> Path:
        """Write a shard with only `segment_indices` in `directory`."""
        return write_shard(
            directory,
            self.parser_fingerprint,
            self.segment_keys[segment_indices],
            np.diff(self.segment_passage_starts)[segment_indices],
            self.source_positions[self.get_passage_indices(segment_indices)],
            self.read_parse(segment_indices),
        )

    def verify(self) -> None:
        """Raise DamagedIndexError if any array fails its checksum."""
        self._file.verify()
