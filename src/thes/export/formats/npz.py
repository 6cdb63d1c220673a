"""The unpruned count matrix for `scipy.sparse.load_npz`, with labels for `numpy.load`."""

import zipfile
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import BinaryIO

import numpy as np

from thes.arrays import compute_offsets
from thes.export.selection import Selection
from thes.pos import POS

_RECORD_BATCH_SIZE = 1 << 20
_WORD_BATCH_SIZE = 1 << 14


def select_rows(selection: Selection) -> np.ndarray:
    """Return a mask over the whole vocabulary."""
    vocabulary = selection.index.vocabulary
    if not selection.filters.has_pair_filter:
        return selection.compute_word_mask(np.array(POS)[vocabulary.pos], vocabulary.frequency)
    word_ids = [selection.words.word_ids[index] for index in selection.select_words()]
    row_mask = np.zeros(len(vocabulary), bool)
    row_mask[np.array(word_ids, int)] = True
    return row_mask


def write_counts(selection: Selection, stream: BinaryIO) -> None:
    counts, vocabulary = selection.index.counts, selection.index.vocabulary
    row_mask = select_rows(selection)
    row_lengths = np.diff(counts.row_starts)
    indptr = compute_offsets(row_lengths[row_mask])
    selection.word_count = row_count = len(indptr) - 1

    def read_field(field: str) -> Iterator[np.ndarray]:
        for start_row, stop_row in counts.split_into_batches(_RECORD_BATCH_SIZE):
            record_mask = np.repeat(row_mask[start_row:stop_row], row_lengths[start_row:stop_row])
            yield counts.read_rows(start_row, stop_row)[field][record_mask]

    lemmas = vocabulary.lemmas.get_first(len(vocabulary))
    lemma_dtype = np.dtype(f"<U{max(map(len, lemmas), default=1)}")
    lemma_chunks = (
        np.array(batch, lemma_dtype) for batch in batched(lemmas, _WORD_BATCH_SIZE, strict=False)
    )
    small_arrays = {
        "format": np.array(b"csr"),
        "_is_array": np.array(True),
        "shape": np.array([row_count, len(counts.feature_word)]),
        "indptr": indptr,
        "pos": np.array(POS)[vocabulary.pos],
        "frequency": vocabulary.frequency,
        "relations": np.array(counts.relations, str),
        "relation_total": counts.relation_total,
        "row_word": np.flatnonzero(row_mask),
        "column_word": counts.feature_word,
        "column_relation": counts.feature_relation,
        "column_total": counts.feature_total,
    }
    # numpy.savez_compressed needs every array in memory and compresses several times slower.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in small_arrays.items():
            _write_array(archive, name, array.dtype, array.shape, [array])
        _write_array(archive, "words", lemma_dtype, (len(lemmas),), lemma_chunks)
        for name, field in (("indices", "feature"), ("data", "count")):
            _write_array(archive, name, np.dtype("<i4"), (int(indptr[-1]),), read_field(field))


def _write_array(
    archive: zipfile.ZipFile,
    name: str,
    dtype: np.dtype,
    shape: tuple[int, ...],
    chunks: Iterable[np.ndarray],
) -> None:
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
        for chunk in chunks:
            member.write(chunk.astype(dtype, copy=False).tobytes())
