"""The matches of the patterns for broader terms and definitions."""

from pathlib import Path

import numpy as np

from thes.arrays import expand_ranges
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.schema import HIERARCHY_MATCH_LAYOUT, HierarchyKey

# `narrower` and `broader` are phrase ids. `position` and `length` locate the narrower phrase.
HIERARCHY_MATCH_DTYPE = HIERARCHY_MATCH_LAYOUT.dtype


def write_hierarchy(
    path: Path, phrases: np.ndarray, heads: np.ndarray, matches: np.ndarray
) -> Path:
    """Write the component.

    Args:
        phrases: By phrase id, the term table's entries, padded with 0. A phrase may be empty.
        heads: By phrase id, the term table's word id of its head, ascending.
        matches: Sorted by `narrower`.
    """
    arrays: dict[str, np.ndarray] = {
        HierarchyKey.PHRASES: phrases.astype(np.uint32).ravel(),
        HierarchyKey.HEADS: heads.astype(np.uint32),
        HierarchyKey.MATCHES: HIERARCHY_MATCH_LAYOUT.encode_records(matches),
        HierarchyKey.MATCH_STARTS: np.searchsorted(
            matches["narrower"], np.arange(len(heads) + 1)
        ).astype(np.uint32),
        HierarchyKey.BROADER_COUNTS: np.bincount(heads[matches["broader"]]).astype(np.uint32),
    }
    return write_array_file(path, arrays, {HierarchyKey.PHRASE_WIDTH: phrases.shape[1]})


class HierarchyTable:
    """See `write_hierarchy` for the attributes."""

    def __init__(self, array_file: ArrayFile) -> None:
        self._file = array_file
        width = array_file.metadata[HierarchyKey.PHRASE_WIDTH]
        self.phrases = array_file[HierarchyKey.PHRASES].reshape(-1, width)
        self.heads = array_file[HierarchyKey.HEADS]
        self.matches = array_file.read_records(HierarchyKey.MATCHES, HIERARCHY_MATCH_LAYOUT)

    def find_phrase_ids(self, head_word_id: int) -> range:
        bounds = self.heads.searchsorted(np.array([head_word_id, head_word_id + 1], np.uint32))
        return range(*bounds.tolist())

    def count_broader_uses(self, head_word_id: int) -> int:
        """Return the number of matches whose broader phrase has this head."""
        return int(self._file[HierarchyKey.BROADER_COUNTS][head_word_id : head_word_id + 1].sum())

    def select_by_narrower(self, phrase_ids: np.ndarray) -> np.ndarray:
        offsets = self._file[HierarchyKey.MATCH_STARTS]
        starts, stops = (offsets[ids].astype(np.int64) for ids in (phrase_ids, phrase_ids + 1))
        return self.matches.take(expand_ranges(starts, stops - starts))

    def select_by_broader(self, phrase_ids: np.ndarray) -> np.ndarray:
        is_selected = np.zeros(len(self.heads), bool)
        is_selected[phrase_ids] = True
        return self.matches.compress(is_selected[self.matches["broader"]])
