"""Access to the stored tokens by shard slice, position range or sentence.

A position is a token's index in the whole corpus, in reading order, without duplicate documents.
"""

import mmap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.store.array_file import ArrayFile, map_file, write_array_file
from thes.store.schema import LOCATION_LAYOUT, LocationsKey
from thes.store.strings import StringTable, encode_string_table
lazy from thes.parse import SENTENCE_START, SPACE_AFTER, Parse
lazy from thes.store.shards import Shard

LOCATIONS_VERSION = 1
# One record per corpus segment, sorted by the `position` of its first token.
LOCATION_DTYPE = LOCATION_LAYOUT.dtype


class ShardSlice(NamedTuple):
    shard_path: Path
    segment_indices: np.ndarray  # sorted and unique
    positions: np.ndarray  # of each segment's first token
    token_count: int
    repeated_passages: tuple[int, ...] = ()  # indices within the slice, of those not counted


class SliceTokens(NamedTuple):
    parse: Parse
    segment_token_counts: np.ndarray
    is_preparsed: bool


class TokenSpan(NamedTuple):
    """Consecutive tokens of one segment."""

    position: int  # of the first token
    type_ids: np.ndarray
    flags: np.ndarray
    forms: list[str]  # by type id; consecutive spans of one shard share the list


class Sentence(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # by token: its character range in `text`
    position: int  # of the first token
    source: str  # the file name, with the member name for an archive
    unit: str  # of `source_position`: line, page, paragraph or row
    source_position: int  # of the passage that contains the sentence


class Excerpt(NamedTuple):
    """A token range with its context. The three strings concatenate to the original text."""

    left: str
    match: str
    right: str
    source: str
    unit: str
    source_position: int


class _TokenAddress(NamedTuple):
    shard: Shard
    token_index: int
    passage_index: int
    origin: tuple[str, str, int]  # source, unit and source position


def write_locations(
    path: Path, locations: np.ndarray, shard_paths: Sequence[Path], sources: Sequence[str]
) -> Path:
    """Write LOCATION_DTYPE records. Each of `sources` is a unit and a name, joined by a tab."""
    arrays: dict[str, np.ndarray] = {
        LocationsKey.LOCATIONS: LOCATION_LAYOUT.encode_records(locations),
        **encode_string_table(LocationsKey.SOURCES, sources),
    }
    shard_names = [shard_path.name for shard_path in shard_paths]
    return write_array_file(path, arrays, {LocationsKey.SHARDS: shard_names})


class TokenReader:
    def __init__(self, locations_file: ArrayFile, shard_directory: Path) -> None:
        self._file = locations_file
        self._shard_directory = shard_directory
        self._shard_names: list[str] = locations_file.metadata[LocationsKey.SHARDS]
        self._mappings: dict[str, mmap.mmap] = {}  # by name

    @cached_property
    def shard_paths(self) -> list[Path]:
        return [self._shard_directory / name for name in self._shard_names]

    def map_shards(self) -> None:
        """Map every shard now, so that a later build that deletes one cannot affect reads."""
        for name in self._shard_names:  # a Path per shard would double the time
            with suppress(OSError, ValueError):  # reported by the query that needs this shard
                self._mappings[name] = map_file(f"{self._shard_directory}/{name}")

    def open_shard(self, path: Path) -> Shard:
        return Shard(path, self._mappings.get(path.name))

    @cached_property
    def token_count(self) -> int:
        if not len(self._locations):
            return 0
        [(shard, location)] = self._open_segments(self._locations[-1:])
        return int(location["position"] + shard.segment_token_counts[location["segment_index"]])

    @staticmethod
    def read_slice(shard_slice: ShardSlice) -> SliceTokens:
        """Return the parse of `shard_slice`, with its repeated passages masked. Needs no index."""
        shard = Shard(shard_slice.shard_path)
        return SliceTokens(
            parse=shard.read_parse(shard_slice.segment_indices).mask_passages(
                shard_slice.repeated_passages
            ),
            segment_token_counts=shard.segment_token_counts[shard_slice.segment_indices],
            is_preparsed=not shard.parser_fingerprint,
        )

    def read_range(self, start: int = 0, stop: int | None = None) -> Iterator[TokenSpan]:
        """Yield the tokens at positions `start:stop`, one span per segment, in corpus order."""
        stop = self.token_count if stop is None else stop
        segment_positions = self._locations["position"]
        first_segment = max(int(segment_positions.searchsorted(start, "right")) - 1, 0)
        locations = self._locations[first_segment : segment_positions.searchsorted(stop)]
        for shard, location in self._open_segments(locations):
            segment_index = int(location["segment_index"])
            token_start, token_stop = shard.segment_token_starts[segment_index : segment_index + 2]
            offset = int(location["position"] - token_start)  # position minus shard token index
            tokens = slice(max(token_start, start - offset), min(token_stop, stop - offset))
            if tokens.start < tokens.stop:
                position = int(tokens.start) + offset
                yield TokenSpan(position, shard.types[tokens], shard.flags[tokens], shard.forms)

    def read_sentences(self, positions: Sequence[int] | np.ndarray) -> Iterator[Sentence]:
        """Yield the sentence that contains each of `positions`. Sorted input is fastest."""
        for position, (shard, token_index, passage_index, origin) in zip(
            positions, self._locate_tokens(positions), strict=True
        ):
            start, stop = _find_sentence_bounds(shard, passage_index, token_index)
            text, spans = _detokenize_range(shard, start, stop)
            yield Sentence(text, spans, int(position) - token_index + start, *origin)

    def read_excerpts(
        self, positions: np.ndarray, lengths: np.ndarray, width: int
    ) -> Iterator[Excerpt]:
        """Yield `lengths` tokens at `positions`, with `width` more of the passage on each side."""
        for length, (shard, token_index, passage_index, origin) in zip(
            lengths.tolist(), self._locate_tokens(positions), strict=True
        ):
            start, stop = shard.passage_starts[passage_index : passage_index + 2].tolist()
            start, stop = max(start, token_index - width), min(stop, token_index + length + width)
            text, spans = _detokenize_range(shard, start, stop)
            match_spans = spans[token_index - start :][:length]
            left, right = match_spans[0][0], match_spans[-1][1]
            yield Excerpt(text[:left], text[left:right], text[right:], *origin)

    def _locate_tokens(self, positions: Sequence[int] | np.ndarray) -> Iterator[_TokenAddress]:
        sources = StringTable(self._file, LocationsKey.SOURCES)
        locations = self._locations[
            self._locations["position"].searchsorted(positions, "right") - 1
        ]
        for position, (shard, location) in zip(
            positions, self._open_segments(locations), strict=True
        ):
            token_start = shard.segment_token_starts[location["segment_index"]]
            token_index = int(position - location["position"] + token_start)
            passage_index = int(shard.passage_starts.searchsorted(token_index, "right")) - 1
            unit, name = sources[int(location["source_index"])].split("\t", 1)
            source_position = location["source_position"] + shard.source_positions[passage_index]
            yield _TokenAddress(
                shard, token_index, passage_index, (name, unit, int(source_position))
            )

    @cached_property
    def _locations(self) -> np.ndarray:
        return self._file.read_records(LocationsKey.LOCATIONS, LOCATION_LAYOUT)

    def _open_segments(self, locations: np.ndarray) -> Iterator[tuple[Shard, np.void]]:
        """Pair each of `locations` with its shard, reusing the shard of the previous one."""
        shard = None
        for location in locations:
            path = self.shard_paths[location["shard_index"]]
            if shard is None or shard.path != path:
                shard = self.open_shard(path)
            yield shard, location


def _find_sentence_bounds(shard: Shard, passage_index: int, token_index: int) -> tuple[int, int]:
    start, stop = shard.passage_starts[passage_index : passage_index + 2].tolist()
    boundaries = np.append(start + np.flatnonzero(shard.flags[start:stop] & SENTENCE_START), stop)
    next_index = np.searchsorted(boundaries, token_index, side="right")
    return int(boundaries[next_index - 1]), int(boundaries[next_index])


def _detokenize_range(shard: Shard, start: int, stop: int) -> tuple[str, list[tuple[int, int]]]:
    """Return the text of tokens `start:stop` and the character range of each token."""
    text, spans = "", []
    forms = shard.get_forms(shard.types[start:stop])
    for form, flags in zip(forms, shard.flags[start:stop].tolist(), strict=True):
        spans.append((len(text), len(text) + len(form)))
        text += form + " " * (flags & SPACE_AFTER)
    return text.rstrip(), spans
