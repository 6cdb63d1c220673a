"""Conversion of text to word ids. Each distinct space-delimited chunk is tokenized once.

A word id is twice the lexeme id, plus one if a space follows the token.
"""

import numpy as np

from thes.arrays import compute_offsets, expand_ranges
from thes.id_map import IdMap
from thes.syntax.simd import compile_kernel
from thes.syntax.tables import GrowableArray, IntegerIdMap
from thes.syntax.tokenizer import SPACE, Lexeme, Tokenizer, get_form

_CHUNK_END = "\n"  # terminates a chunk's lexemes
_PRIME = np.uint64(0xBF58476D1CE4E5B9)


@compile_kernel
def _hash_chunks(code_points: np.ndarray, hashes: np.ndarray, ends: np.ndarray) -> None:
    """Write the hash and end index of each space-terminated chunk of `code_points` (uint32).

    `hashes` and `ends` are int64 (chunk,). As in spaCy, equal hashes count as equal strings.
    """
    chunk, value = 0, _PRIME
    for index in range(len(code_points)):
        hashes[chunk], ends[chunk] = value, index
        is_space = code_points[index] == ord(" ")
        value = (value ^ code_points[index]) * _PRIME
        value = _PRIME if is_space else value ^ value >> np.uint64(31)
        chunk += is_space


class Lexicon:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._chunk_ids = IntegerIdMap()
        self._chunk_offsets = GrowableArray(np.int64)
        self._chunk_offsets.extend([0])
        self._chunk_words = GrowableArray(np.int32)
        self._lexeme_ids: IdMap[Lexeme] = IdMap()
        self._lexeme_ids.get_ids([_CHUNK_END, SPACE])
        self.forms: list[str] = []  # indexed by lexeme id

    @property
    def lexemes(self) -> list[Lexeme]:
        return self._lexeme_ids.keys_by_id

    def __len__(self) -> int:
        """Return the total word count of the cached chunks, which also bounds the chunk count."""
        return len(self._chunk_words)

    def encode_texts(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the word id of each token, and the token offsets of `texts`."""
        text = " ".join([*map(self._tokenizer.protect_special_cases, texts), ""])
        code_points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        hashes, ends = np.empty((2, np.count_nonzero(code_points == ord(" "))), np.int64)
        _hash_chunks(code_points, hashes, ends)
        chunk_ids, new_indices = self._chunk_ids.assign_ids(hashes)
        starts = np.where(new_indices > 0, ends[new_indices - 1] + 1, 0)
        spans = zip(starts.tolist(), ends[new_indices].tolist(), strict=True)
        self._add_chunks([text[start:stop] for start, stop in spans])

        chunk_offsets = self._chunk_offsets.values
        word_starts = chunk_offsets[chunk_ids]
        lengths = chunk_offsets[chunk_ids + 1] - word_starts
        word_ids = self._chunk_words.values[expand_ranges(word_starts, lengths)].astype(np.int64)
        first_chunks = np.searchsorted(ends, compute_offsets([len(text) + 1 for text in texts]))
        starts = compute_offsets(lengths)[first_chunks]
        word_ids[starts[starts > 0] - 1] &= ~1  # no space follows a text
        return word_ids, starts

    def _add_chunks(self, chunks: list[str]) -> None:
        lexemes: list[Lexeme] = []
        for chunk in chunks:
            lexemes += self._tokenizer.tokenize(chunk)
            lexemes.append(_CHUNK_END)
        lexeme_ids = self._lexeme_ids.get_ids(lexemes)
        is_token = lexeme_ids > self._lexeme_ids[SPACE]
        is_chunk_end = lexeme_ids == self._lexeme_ids[_CHUNK_END]
        self._chunk_offsets.extend(len(self) + np.cumsum(is_token)[is_chunk_end])
        self._chunk_words.extend((2 * lexeme_ids + ~np.roll(is_token, -1))[is_token])
        self.forms += map(get_form, self.lexemes[len(self.forms) :])
