"""Word vectors in word2vec's text or binary format, as a thesaurus ranked by cosine."""

import lzma
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
lazy import smart_open

from thes.errors import UsageError
from thes.evaluation.entries import Entries, build_entries, split_row_blocks
from thes.evaluation.errors import EvaluationError, make_read_error
from thes.evaluation.systems import EvaluatedSystem, Headwords
from thes.normalize import normalize_text
from thes.pos import HEADWORD_POS, resolve_pos

_TAGGED_KEY = re.compile(r"(.+)(?:\|(\w+)|_(NOUN|VERB|ADJ|ADV|PROPN))")
_NUMBER = re.compile(rb"[-+.\deE\s]+")
_MAX_LINE_LENGTH = 1 << 20

# A key and a function that parses its vector. Most vectors are never parsed.
type _Record = tuple[bytes, Callable[[], np.ndarray]]


class WordVectors(EvaluatedSystem):
    """Vectors with keys such as `brief`, `legal_brief`, `brief|noun` or `brief_NOUN`.

    Each headword takes the first key with the best match: by part of speech, then by case.
    """

    def __init__(self, name: str, path: Path, headwords: Headwords) -> None:
        self.name = name
        match_scores = np.zeros(headwords.id_count, np.int8)
        vectors: dict[int, np.ndarray] = {}
        try:
            # smart_open would interpret a relative path such as `s3:x` as a URL.
            with smart_open.open(path.absolute(), "rb") as stream:
                for key, parse_vector in _read_records(stream):
                    for word_id, match_score in _match_headwords(key, headwords):
                        if match_score > match_scores[word_id]:
                            match_scores[word_id], vectors[word_id] = match_score, parse_vector()
            matrix = np.array([*vectors.values()], np.float32)
            if not np.isfinite(matrix).all():
                raise ValueError("a vector has a non-finite component")
        except (OSError, EOFError, ImportError, zlib.error, lzma.LZMAError, ZstdError) as error:
            raise make_read_error(path, error) from error
        except ValueError as error:
            raise EvaluationError(
                f"{path} is truncated, or is not in word2vec's text or binary format. "
                "In gensim, write that format with `model.wv.save_word2vec_format(path)`."
            ) from error
        self.has_word = match_scores > 0
        self._rows_by_id = {word_id: row for row, word_id in enumerate(vectors)}
        norms = np.linalg.norm(matrix, axis=-1, keepdims=True)
        self._unit_vectors = matrix / np.maximum(norms, 1e-30)

    def score_pair(self, word_id_a: int, word_id_b: int) -> float:
        row_a, row_b = self._rows_by_id[word_id_a], self._rows_by_id[word_id_b]
        return float(self._unit_vectors[row_a] @ self._unit_vectors[row_b])

    def search_neighbors(self, word_ids: np.ndarray, top: int) -> Entries:
        vectors = self._unit_vectors[[self._rows_by_id[word_id] for word_id in word_ids.tolist()]]
        blocks = (vectors[rows] @ vectors.T for rows in split_row_blocks(len(word_ids)))
        return build_entries(chain.from_iterable(blocks), len(word_ids), top)


def _match_headwords(key: bytes, headwords: Headwords) -> Iterator[tuple[int, int]]:
    """Yield the id of each headword that matches `key`, with a match score from 1 to 4."""
    # word2vec truncates long keys, even inside a UTF-8 sequence.
    text, parts_of_speech = normalize_text(key.decode(errors="replace")), list(HEADWORD_POS)
    if tag_match := _TAGGED_KEY.fullmatch(text):
        try:
            text, parts_of_speech = tag_match[1], [resolve_pos(tag_match[2] or tag_match[3])]
        except UsageError:  # a function word
            return
    for lemma in {text, text.replace("::", " ").replace("_", " ")}:
        for word_id in headwords.find_ids(lemma, parts_of_speech):
            yield word_id, 1 + 2 * bool(tag_match) + (headwords.lemmas[word_id] == lemma)


def _read_records(stream: IO[bytes]) -> Iterator[_Record]:
    header = stream.readline(_MAX_LINE_LENGTH).removeprefix(BOM_UTF8).split()
    if len(header) == 2:
        vector_count, dimension = map(int, header)
        data_offset = stream.tell()
        components = stream.readline(_MAX_LINE_LENGTH).split()[1:]
        is_binary = len(components) != dimension or not all(map(_NUMBER.fullmatch, components))
    else:  # GloVe files have no header
        vector_count, dimension, data_offset, is_binary = 0, len(header) - 1, 0, False
    if not 1 <= dimension <= _MAX_LINE_LENGTH:
        raise ValueError(f"invalid dimension {dimension}")
    stream.seek(data_offset)
    read = _read_binary_records if is_binary else _read_text_records
    return read(stream, vector_count, dimension)


def _read_text_records(stream: IO[bytes], vector_count: int, dimension: int) -> Iterator[_Record]:
    for line in filter(bytes.strip, stream):
        key, *components = line.removeprefix(BOM_UTF8).rsplit(None, dimension)
        if len(components) != dimension or not _NUMBER.fullmatch(components[-1]):
            raise ValueError(f"expected {dimension} numbers after {key!r}")
        vector_count -= 1
        yield key, partial(np.array, components, np.float32)
    if vector_count > 0:
        raise ValueError(f"{vector_count} vectors are missing")


def _read_binary_records(stream: IO[bytes], vector_count: int, dimension: int) -> Iterator[_Record]:
    for _ in range(vector_count):
        key = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            key += byte
        data = stream.read(4 * dimension)
        if len(data) < 4 * dimension:
            raise ValueError("the last vector is truncated")
        yield bytes(key.lstrip(b"\n")), partial(np.frombuffer, data, "<f4")
