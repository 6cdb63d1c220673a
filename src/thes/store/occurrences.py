"""The positional index: the corpus positions and dependency arcs of each word."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from thes.store.rows import merge_parts, write_part
from thes.store.schema import OCCURRENCE_LAYOUT

NO_RELATION = 0xFFFF
# A word's row is sorted by `position`. An occurrence has one record per arc of which it is the
# dependent, or a single record with NO_RELATION. `relation` is the even, head-to-dependent id.
# The offsets are relative to `position`, and locate the head, the word's first and last tokens,
# and a verb's particle (0 if none).
OCCURRENCE_DTYPE = OCCURRENCE_LAYOUT.dtype


def write_occurrences_part(path: Path, row_lengths: np.ndarray, records: np.ndarray) -> Path:
    stored_records = OCCURRENCE_LAYOUT.encode_records(records)
    return write_part(path, row_lengths, stored_records, delta_encoded=True)


def write_occurrences(path: Path, part_paths: Sequence[Path]) -> Path:
    return merge_parts(path, part_paths)
