"""Scratch files of bounded size that store segments between reading and parsing."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.strings import decode_strings, encode_strings

_STAGING_FILE_WORDS = 40_000
_SAMPLE_PASSAGES, _SAMPLE_CHARACTERS = 40, 600
_FULLY_SAMPLED_FILES = 8  # later files contribute one passage each


class SegmentText(NamedTuple):
    key: int
    passages: list[str]
    source_positions: list[int]  # by passage, relative to the first


class StagingFile(NamedTuple):
    path: Path
    is_parsed: bool
    keys: np.ndarray  # by segment
    word_counts: np.ndarray  # by segment
    sample: list[str]  # passages for language detection


class StagingWriter:
    """Buffers segments of either plain or pre-parsed text, and writes them to staging files."""

    def __init__(self, path_prefix: Path, is_parsed: bool) -> None:
        self.files: list[StagingFile] = []
        self._path_prefix, self._is_parsed = path_prefix, is_parsed
        self._segments: list[SegmentText] = []
        self._word_counts: list[int] = []
        self._buffered_word_count = 0

    def add_segment(self, segment: SegmentText, word_count: int) -> None:
        self._segments.append(segment)
        self._word_counts.append(word_count)
        self._buffered_word_count += word_count
        if self._buffered_word_count >= _STAGING_FILE_WORDS:
            self.flush_segments()

    def flush_segments(self) -> None:
        if not self._segments:
            return
        passages = [passage for segment in self._segments for passage in segment.passages]
        keys = np.array([segment.key for segment in self._segments], np.uint64)
        positions = [
            position for segment in self._segments for position in segment.source_positions
        ]
        arrays = {
            "keys": keys,
            "passage_counts": np.array([len(segment.passages) for segment in self._segments]),
            "source_positions": np.array(positions),
            "passages": encode_strings(passages),
        }
        path = self._path_prefix.with_suffix(f".{len(self.files)}")
        write_array_file(path, arrays)
        sampled_passages = passages[:: len(passages) // _SAMPLE_PASSAGES + 1]
        sample = [passage[:_SAMPLE_CHARACTERS] for passage in sampled_passages]
        if len(self.files) >= _FULLY_SAMPLED_FILES:
            sample = sample[:1]
        word_counts = np.array(self._word_counts)
        self.files.append(StagingFile(path, self._is_parsed, keys, word_counts, sample))
        self._segments, self._word_counts, self._buffered_word_count = [], [], 0


def read_staged_segments(path: Path, segment_indices: np.ndarray) -> Iterator[SegmentText]:
    arrays = ArrayFile(path)
    passages, positions = decode_strings(arrays["passages"]), arrays["source_positions"].tolist()
    keys, offsets = arrays["keys"].tolist(), compute_offsets(arrays["passage_counts"]).tolist()
    for segment_index in segment_indices.tolist():
        start, stop = offsets[segment_index], offsets[segment_index + 1]
        yield SegmentText(keys[segment_index], passages[start:stop], positions[start:stop])
