"""Reading of the candidate files that `candidates.py` writes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path

import numpy as np

from thes.arrays import compute_offsets, find_distinct
from thes.extraction.forms import AnalysisColumns, FormAnalysis
from thes.extraction.phrases import Phrases
from thes.extraction.string_column import StringColumn
from thes.store.array_file import ArrayFile
from thes.store.strings import decode_strings
from thes.terminology.abbreviations import Definition
from thes.terminology.phrase_keys import encode_phrase_keys


class CandidateFile(ArrayFile):
    """The candidates of one batch. A row is a distinct form analysis, and -1 is a non-word."""

    def read_definitions(self) -> list[Definition]:
        return list(
            map(Definition._make, batched(decode_strings(self["definitions"]), 2, strict=True))
        )

    def map_to_tokens(self, row_values: np.ndarray) -> np.ndarray:
        return map_rows(row_values, self["token_rows"])

    @cached_property
    def phrases(self) -> Phrases:
        starts = np.cumsum(self["phrase_steps"])
        middles, ends, heads = starts + self["phrase_offsets"].T
        middles = np.where(middles > starts, middles, -1)
        return Phrases(starts, middles, ends, heads, self["phrase_is_linked"])

    def compute_phrase_keys(self, row_variant_ids: np.ndarray) -> np.ndarray:
        """Return the key of each phrase, or -1 if it contains a non-word."""
        rows = describe_phrases(self.phrases, self["token_rows"])
        return _compute_keys(rows, row_variant_ids)

    def compute_long_form_keys(self, row_variant_ids: np.ndarray) -> np.ndarray:
        """Return the phrase key of each abbreviation's long form, or -1 if it is not a phrase."""
        return _compute_keys(self["long_forms"], row_variant_ids)


def map_rows(row_values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Return the value of each of `rows` as int32, and -1 for the row -1."""
    return np.append(row_values, -1).astype(np.int32).take(rows)


def describe_phrases(phrases: Phrases, token_rows: np.ndarray) -> np.ndarray:
    """Return an int32 array of shape (6, phrase_count).

    It has the `token_rows` of the three slots, whether the middle slot is used, the head's slot,
    and `is_linked`.
    """
    start, middle, end, head, is_linked = phrases
    head_slots = (head != start).view(np.int8) + (head == end).view(np.int8)
    rows = map(token_rows.take, (start, middle, end))
    return np.stack([*rows, middle >= 0, head_slots, is_linked])


def _compute_keys(descriptions: np.ndarray, row_variant_ids: np.ndarray) -> np.ndarray:
    variant_ids = map_rows(row_variant_ids, descriptions[:3])
    has_middle, head_slots, is_linked = descriptions[3:]
    is_valid = (variant_ids[1] >= 0) | (has_middle == 0)
    variant_ids[1] |= has_middle - 1
    return np.where(is_valid, encode_phrase_keys(variant_ids, head_slots, is_linked), -1)


def read_partition(
    candidate_paths: Sequence[Path], partition_index: int
) -> tuple[list[FormAnalysis], list[int], list[np.ndarray]]:
    """Return a partition's distinct analyses, their counts, and the analysis ids of each file."""
    parts = [
        [file[f"{name}_{partition_index}"] for name in ("forms", "lemmas", "codes", "counts")]
        for file in map(ArrayFile, candidate_paths)
    ]
    forms, lemmas, codes, counts = map(np.concatenate, zip(*parts, strict=True))
    analyses = AnalysisColumns(
        StringColumn.from_encoded(forms), StringColumn.from_encoded(lemmas), codes
    )
    first_rows, analysis_ids = find_distinct(analyses.compute_hashes())
    offsets = compute_offsets([len(part[-1]) for part in parts])
    return (
        analyses.get_analyses(first_rows),
        np.bincount(analysis_ids, counts).astype(np.int64).tolist(),
        np.split(analysis_ids.astype(np.int32), offsets[1:-1]),
    )
