"""The term table: every term candidate with its counts, and a ranking of the frequent ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from thes.arrays import compute_offsets
from thes.pos import ADJ, NAME, NOUN, OTHER
from thes.store.array_file import ArrayFile
from thes.store.rows import RowTable, merge_parts, write_part
from thes.store.schema import POS_CODES, TERM_CANDIDATE_LAYOUT, TERM_WORD_LAYOUT, TermsKey
from thes.store.strings import StringTable, hash_strings, make_string_table

MAX_TERM_WORDS = 6
# Entry 0 is padding, and the other entries below this are connecting words or unused.
SYMBOL_COUNT = 256
# The first fields are the entries of the candidate's preferred spelling, padded with 0.
TERM_CANDIDATE_DTYPE = TERM_CANDIDATE_LAYOUT.dtype
TERM_WORD_DTYPE = TERM_WORD_LAYOUT.dtype
_POS_TO_CODE = np.array([POS_CODES[pos_id] for pos_id in range(len(POS_CODES))], np.uint8)


def get_entries(candidates: np.ndarray) -> np.ndarray:
    """Return the entries of `candidates`, with shape (MAX_TERM_WORDS, candidate_count)."""
    return np.stack([candidates[f"entry_{slot}"] for slot in range(MAX_TERM_WORDS)])


def _hash_form(form: str) -> int:
    return xxh3_64_intdigest(form.encode(errors="replace"))


@dataclass(frozen=True)
class TermWords:
    """The words of the candidates. An entry is a spelling of a word with a part of speech."""

    records: np.ndarray  # TERM_WORD_DTYPE, by word id
    entry_word_ids: np.ndarray
    entry_pos_codes: np.ndarray  # as stored
    corpus_size: int  # in running words
    head_position: str | None

    def get_content_words(self, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return word ids and a mask of content words, each shaped like `get_entries`.

        The first word fills the other slots, so that they do not affect a minimum or maximum.
        """
        entries = get_entries(candidates)
        is_content = entries >= SYMBOL_COUNT
        return self.entry_word_ids[np.where(is_content, entries, entries[0])], is_content

    def get_heads(self, candidates: np.ndarray) -> np.ndarray:
        """Return the entry of each candidate's syntactic head."""
        entries = get_entries(candidates)
        if self.head_position == "first":
            return np.asarray(entries[0])
        codes = self.entry_pos_codes[entries]
        is_eligible = np.logical_and.accumulate(entries >= SYMBOL_COUNT, axis=0)
        is_eligible &= codes != POS_CODES[OTHER]  # a letter: "vitamin D"
        if self.head_position is None:
            is_eligible &= codes != POS_CODES[ADJ]
        slots = (is_eligible * np.arange(MAX_TERM_WORDS)[:, None]).max(axis=0)
        return np.asarray(entries[slots, np.arange(len(candidates))])

    def get_pos(self, candidates: np.ndarray) -> np.ndarray:
        """Return NAME, ADJ or NOUN for each candidate."""
        codes = self.entry_pos_codes[self.get_heads(candidates)]
        is_adjective = (codes == POS_CODES[ADJ]) & (candidates["entry_1"] == 0)
        return np.select([codes == POS_CODES[NAME], is_adjective], [NAME, ADJ], NOUN)


def encode_pos(pos: np.ndarray) -> np.ndarray:
    return np.asarray(_POS_TO_CODE[pos])


def write_candidates_part(path: Path, row_lengths: np.ndarray, candidates: np.ndarray) -> Path:
    """Write consecutive rows. Row i has the candidates whose first word has the id i."""
    records = TERM_CANDIDATE_LAYOUT.encode_records(candidates)
    return write_part(path, row_lengths, records, delta_encoded=False)


def write_terms(
    path: Path,
    part_paths: Sequence[Path],
    words: TermWords,
    *,
    entry_forms: np.ndarray,
    lowercase_forms: np.ndarray,
    lowercase_word_ids: np.ndarray,
    ranking: np.ndarray,
    termhood: np.ndarray,
    min_frequency: int,
) -> Path:
    """Write the table. Both lists of forms are encoded.

    `ranking` has the candidates with a count >= `min_frequency`, by descending `termhood`.
    """
    hashes = hash_strings(lowercase_forms)
    order = np.argsort(hashes, kind="stable")
    arrays = {
        **make_string_table(TermsKey.ENTRY_FORMS, entry_forms),
        TermsKey.ENTRY_WORD_IDS: words.entry_word_ids.astype(np.uint32),
        TermsKey.ENTRY_POS: words.entry_pos_codes,
        TermsKey.WORDS: TERM_WORD_LAYOUT.encode_records(words.records),
        TermsKey.FORM_HASHES: hashes[order],
        TermsKey.FORM_WORD_IDS: lowercase_word_ids[order].astype(np.uint32),
        TermsKey.RANKING: TERM_CANDIDATE_LAYOUT.encode_records(ranking),
        TermsKey.TERMHOOD: termhood.astype(np.float32),
    }
    metadata: dict[str, object] = {
        TermsKey.MIN_FREQUENCY: min_frequency,
        TermsKey.CORPUS_SIZE: words.corpus_size,
        TermsKey.HEAD_POSITION: words.head_position,
    }
    return merge_parts(path, part_paths, arrays, metadata)


class TermTable:
    """The `terms` component.

    Attributes:
        candidates: One row per word id, with the candidates that start with that word.
        min_frequency: The lowest count in `ranking`.
    """

    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file
        self.candidates = RowTable(array_file, TERM_CANDIDATE_LAYOUT)
        self.min_frequency: int = array_file.metadata[TermsKey.MIN_FREQUENCY]

    @cached_property
    def words(self) -> TermWords:
        return TermWords(
            self._file.read_records(TermsKey.WORDS, TERM_WORD_LAYOUT),
            self._file[TermsKey.ENTRY_WORD_IDS],
            self._file[TermsKey.ENTRY_POS],
            self._file.metadata[TermsKey.CORPUS_SIZE],
            self._file.metadata[TermsKey.HEAD_POSITION],
        )

    @cached_property
    def entry_forms(self) -> StringTable:
        return StringTable(self._file, TermsKey.ENTRY_FORMS)

    @cached_property
    def ranking(self) -> np.ndarray:
        return self._file.read_records(TermsKey.RANKING, TERM_CANDIDATE_LAYOUT)

    @cached_property
    def ranking_texts(self) -> list[str]:
        """Parallel to `ranking`. Cached for repeated searches."""
        return self.get_texts(self.ranking)

    @property
    def termhood(self) -> np.ndarray:
        """Parallel to `ranking`."""
        return self._file[TermsKey.TERMHOOD]

    def get_texts(self, candidates: np.ndarray) -> list[str]:
        entries = get_entries(candidates).T
        is_filled = entries > 0
        forms = self.entry_forms.get_strings(entries[is_filled].astype(np.int64))
        offsets = compute_offsets(is_filled.sum(axis=1)).tolist()
        # An elided connecting word takes no space: "taux d'intérêt".
        return [" ".join(forms[start:stop]).replace("' ", "'") for start, stop in pairwise(offsets)]

    def find_word_id(self, form: str) -> int | None:
        """Return the id of the word that has `form` in any case."""
        hashes, form_hash = self._file[TermsKey.FORM_HASHES], np.uint64(_hash_form(form.lower()))
        index = int(hashes.searchsorted(form_hash))
        if index == len(hashes) or hashes[index] != form_hash:
            return None
        return int(self._file[TermsKey.FORM_WORD_IDS][index])

    def find_candidates(self, word_ids: Sequence[int]) -> np.ndarray:
        """Return the candidate that consists of `word_ids`, as an array of length 0 or 1."""
        row = self.candidates.read_row(word_ids[0])
        if len(word_ids) > MAX_TERM_WORDS:
            return row[:0]
        padded_ids = np.array([*word_ids, *[0] * (MAX_TERM_WORDS - len(word_ids))])
        return np.asarray(
            row[(padded_ids == self.words.entry_word_ids[get_entries(row)].T).all(axis=1)]
        )
