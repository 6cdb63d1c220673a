"""The pairs among a measure's nearest neighbours, with the probability that each is a synonym."""

from weakref import WeakKeyDictionary

import numpy as np

from thes.arrays import expand_ranges, find_indices
from thes.scoring.pair_evidence import encode_pair_keys
from thes.store.derived_cache import load_cached_arrays
from thes.store.index import Index
from thes.store.manifest import ComponentName
from thes.store.neighbors import NEIGHBOR_DTYPE, NeighborTable
lazy from thes.scoring.subset_search import predict_all_pairs
lazy from thes.syntax.language_detection import load_stop_words

CONFIDENCE_THRESHOLD = 0.35
MAX_RANK = 10  # a pair is rated if either word has at most this rank in the other's list
_SIMILARITY_FIELDS = ("corpus_similarity", "encoder_similarity", "spelling_similarity")
RATED_PAIR_DTYPE = np.dtype(
    [
        ("word", "<i4"),
        ("neighbor", "<i4"),
        ("score", "<f4"),
        ("confidence", "<f4"),
        ("opposite", "?"),
        ("ambiguous", "?"),
        *((name, "<f2") for name in _SIMILARITY_FIELDS),  # the pair model's inputs
    ]
)
_MIN_SPELLING_SHARE = 1 / 3
_RECORD_BATCH_SIZE = 1 << 16
_CACHE_VERSION = 2  # of `_compute_records`
_MIN_CACHED_WORDS = 10_000  # fewer are rated in milliseconds

_records_cache: WeakKeyDictionary[Index, dict[str, np.ndarray]] = WeakKeyDictionary()


def rate_pairs(index: Index, measure_name: str) -> np.ndarray:
    """Return a record per pair, by descending confidence. Cached for the lifetime of `index`.

    `word` is the more frequent of the two words.
    """
    records_by_measure = _records_cache.setdefault(index, {})
    if measure_name not in records_by_measure:
        records_by_measure[measure_name] = _load_records(index, measure_name)
        records_by_measure[measure_name].flags.writeable = False
    return records_by_measure[measure_name]


def _has_pairs(index: Index) -> bool:
    return ComponentName.PAIRS in index.manifest.components


def _load_records(index: Index, measure_name: str) -> np.ndarray:
    def compute_arrays() -> dict[str, np.ndarray]:
        return {"records": _compute_records(index, measure_name)}

    # Without stored predictions, the records depend on this release's pair model.
    if not _has_pairs(index) or len(index.get_neighbor_table(measure_name)) < _MIN_CACHED_WORDS:
        return compute_arrays()["records"]
    name = f"rated-pairs-{measure_name}"
    return load_cached_arrays(index, name, _CACHE_VERSION, compute_arrays)["records"]


def _compute_records(index: Index, measure_name: str) -> np.ndarray:
    neighbors = _read_top_neighbors(index.get_neighbor_table(measure_name))
    word_ids, columns = np.nonzero(neighbors["score"] > 0)
    entries = neighbors[word_ids, columns]
    sides = np.minimum(word_ids, entries["neighbor"]), np.maximum(word_ids, entries["neighbor"])
    keys, indices = np.unique(encode_pair_keys(*sides), return_index=True)
    records = np.empty(len(keys), RATED_PAIR_DTYPE)
    if not len(records):
        return records
    records["word"], records["neighbor"] = (side[indices] for side in sides)
    records["score"], records["opposite"] = (
        entries["score"][indices],
        entries["is_opposite"][indices],
    )
    predictions = index.pairs.records if _has_pairs(index) else predict_all_pairs(index)
    rows = find_indices(encode_pair_keys(predictions["first"], predictions["second"]), keys)
    for name in ("confidence", *_SIMILARITY_FIELDS):
        records[name] = np.append(predictions[name], 0)[rows]
    is_ambiguous = _detect_ambiguous_words(index, len(neighbors))
    records["ambiguous"] = is_ambiguous[records["word"]] | is_ambiguous[records["neighbor"]]
    return records[np.lexsort((-records["score"], -records["confidence"]))]


def _detect_ambiguous_words(index: Index, word_count: int) -> np.ndarray:
    """Return a mask of the word ids whose search rule would mostly match another word.

    The spelling is mostly another part of speech, or a stop word (`make`, lower-cased `WHO`).
    """
    frequency = index.vocabulary.frequency[:word_count]
    spellings = [lemma.lower() for lemma in index.vocabulary.lemmas.get_first(word_count)]
    id_by_spelling = {spelling: word_id for word_id, spelling in enumerate(spellings)}
    spelling_ids = np.array([id_by_spelling[spelling] for spelling in spellings], np.int64)
    spelling_frequency = np.bincount(spelling_ids, frequency)[spelling_ids]
    stop_words = load_stop_words(index.manifest.lang)
    is_stop_word = np.array([spelling in stop_words for spelling in spellings], bool)
    return np.asarray(is_stop_word | (frequency < _MIN_SPELLING_SHARE * spelling_frequency))


def _read_top_neighbors(table: NeighborTable) -> np.ndarray:
    """Return the first MAX_RANK records of every row, padded with score 0."""
    neighbors = np.zeros((len(table), MAX_RANK), NEIGHBOR_DTYPE)
    row_lengths = np.diff(table.row_starts).clip(max=MAX_RANK)
    for start_row, stop_row in table.split_into_batches(_RECORD_BATCH_SIZE):
        starts = table.row_starts[start_row:stop_row] - table.row_starts[start_row]
        lengths = row_lengths[start_row:stop_row]
        records = table.read_rows(start_row, stop_row)[expand_ranges(starts, lengths)]
        neighbors[start_row:stop_row][np.arange(MAX_RANK) < lengths[:, None]] = records
    return neighbors
