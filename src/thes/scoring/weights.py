"""Feature weights from triple counts. Builds and queries share this code, so their scores agree."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from thes.arrays import compute_offsets
from thes.pos import VERB
from thes.scoring.measures import Weighting
from thes.store.counts import COUNT_DTYPE, CountTable
from thes.store.index import Index

type WordIds = Sequence[int] | np.ndarray

# Parameters of Weighting.SMOOTHED.
SMOOTHING_EXPONENT = 0.8  # applied to each feature's total count
PMI_SHIFT = 2.0  # bits subtracted from each weight
RELATION_WEIGHTS = frozendict(
    {"subj": 0.7, "nmod-of": 0.8, "comp": 0.8, "comp-of": 0.8, "obj-of": 1.2}
)
BALANCE_EXPONENT = 0.15  # damps a relation that has a large share of a word's weight
COUNT_DISCOUNT = 1.0  # a triple with count n keeps n / (n + COUNT_DISCOUNT) of its weight

_DIRECT_ARGUMENT_RELATIONS = ("subj-of", "obj-of")
_COUNT_BATCH_SIZE = 500_000
_MAX_READ_GAP = 8192  # in records
_POWER_TABLE_SIZE = 8192


def split_word_batches(index: Index, word_ids: WordIds) -> list[np.ndarray]:
    """Split `word_ids` into one or more batches of about _COUNT_BATCH_SIZE count records."""
    ids, row_starts = np.asarray(word_ids, np.int64), index.counts.row_starts
    offsets = compute_offsets(row_starts[ids + 1] - row_starts[ids])[:-1]
    return np.split(ids, np.flatnonzero(np.diff(offsets // _COUNT_BATCH_SIZE)) + 1)


def _read_rows(counts: CountTable, word_ids: np.ndarray) -> Iterator[np.ndarray]:
    """Yield each word's records. Nearby rows share compressed blocks, so are read together."""
    starts, stops = counts.row_starts[word_ids], counts.row_starts[word_ids + 1]
    gaps = starts[1:] - stops[:-1]
    boundaries = (np.flatnonzero((gaps < 0) | (gaps > _MAX_READ_GAP)) + 1).tolist()
    for first_row, stop_row in pairwise([0, *boundaries, len(word_ids)] if len(word_ids) else ()):
        row_starts, row_stops = (ends[first_row:stop_row].tolist() for ends in (starts, stops))
        offset = row_starts[0]
        records = counts.read_records(offset, row_stops[-1])
        for start, stop in zip(row_starts, row_stops, strict=True):
            yield records[start - offset : stop - offset]


class ContextCounts:
    """The concatenated count rows of `word_ids`. An entry is one (word, feature) count."""

    def __init__(self, index: Index, word_ids: WordIds) -> None:
        self.index, self.word_ids = index, np.asarray(word_ids, np.int64)
        row_starts = index.counts.row_starts
        self.row_lengths = row_starts[self.word_ids + 1] - row_starts[self.word_ids]
        rows = list(_read_rows(index.counts, self.word_ids)) or [np.empty(0, COUNT_DTYPE)]
        self.features: np.ndarray = np.concatenate([row["feature"] for row in rows], dtype=np.intp)
        self.counts: np.ndarray = np.concatenate([row["count"] for row in rows])

    @cached_property
    def row_indices(self) -> np.ndarray:
        """Each entry's index into `word_ids`."""
        return np.repeat(np.arange(len(self.word_ids)), self.row_lengths)

    @cached_property
    def relations(self) -> np.ndarray:
        return self.index.counts.feature_relation.take(self.features)

    @cached_property
    def word_relation_ids(self) -> np.ndarray:
        """Each entry's flat index into a (word, relation) matrix."""
        row_offsets = np.arange(len(self.word_ids)) * len(self.index.counts.relations)
        return np.asarray(np.repeat(row_offsets, self.row_lengths) + self.relations)

    @cached_property
    def feature_totals(self) -> np.ndarray:
        return self.index.counts.feature_total.take(self.features)

    @cached_property
    def word_relation_totals(self) -> np.ndarray:
        """The sum of the counts, with shape (words, relations)."""
        shape = len(self.word_ids), len(self.index.counts.relations)
        return np.bincount(self.word_relation_ids, self.counts, shape[0] * shape[1]).reshape(shape)

    def match_relations(self, relation_names: Sequence[str]) -> np.ndarray:
        """Return a mask of the entries whose relation is in `relation_names`."""
        return np.isin(self.index.counts.relations, relation_names).take(self.relations)

    @cached_property
    def information(self) -> np.ndarray:
        """Lin's I(w, r, w') of each entry, in bits."""
        relation_totals = self.index.counts.relation_total.astype(float)
        # The numerator and denominator are integers, so independence gives exactly 0.
        ratios: np.ndarray = relation_totals.take(self.relations) * self.counts
        ratios /= self.word_relation_totals.take(self.word_relation_ids) * self.feature_totals
        return np.log2(ratios, out=ratios)


class WeightBlock(NamedTuple):
    """Consecutive rows of positive float32 weights, in CSR form."""

    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray


class WeightRows(NamedTuple):
    """The entries with a non-zero weight, in CSR form. Features ascend within a row."""

    starts: np.ndarray
    features: np.ndarray
    counts: np.ndarray
    weights: np.ndarray  # float32; negative only under hindle-1990

    @property
    def columns(self) -> np.ndarray:
        """An id for each entry's combination of feature and sign."""
        return np.asarray(2 * self.features + (self.weights < 0))


def compute_weights(contexts: ContextCounts, weighting: Weighting) -> WeightRows:
    match weighting:
        case Weighting.COOCCURRENCE:
            weights = _compute_cooccurrence_weights(contexts)
        case Weighting.SMOOTHED:
            weights = _compute_smoothed_weights(contexts)
        case Weighting.ARGUMENT_INFORMATION:
            weights = contexts.information * contexts.match_relations(_DIRECT_ARGUMENT_RELATIONS)
        case Weighting.PRESENCE:
            weights = contexts.information > 0
        case Weighting.INFORMATION:
            weights = contexts.information
    entries = np.flatnonzero(weights != 0 if weighting is Weighting.COOCCURRENCE else weights > 0)
    return WeightRows(
        np.searchsorted(entries, compute_offsets(contexts.row_lengths)),
        contexts.features.take(entries),
        contexts.counts.take(entries),
        weights.take(entries).astype(np.float32),
    )


def count_columns(index: Index, weighting: Weighting) -> int:
    """Return the number of columns in the result of `compute_weight_block`."""
    return len(index.counts.feature_word) * (2 if weighting is Weighting.COOCCURRENCE else 1)


def compute_weight_block(contexts: ContextCounts, weighting: Weighting) -> WeightBlock:
    """Return the weights to search. A weighting with both signs has a column for each sign."""
    rows = compute_weights(contexts, weighting)
    columns = rows.columns if weighting is Weighting.COOCCURRENCE else rows.features
    return WeightBlock(rows.starts, columns.astype(np.uint32), np.abs(rows.weights))


def compute_hindle_scores(
    index: Index, joint_counts: np.ndarray, noun_counts: np.ndarray, verb_counts: np.ndarray
) -> np.ndarray:
    """Return Hindle's C = log2(f(n, v) N / (f(n) f(v))), where N is the number of clauses."""
    clause_count = float(max(index.counts.clause_count, 1))
    return np.asarray(
        np.log2(joint_counts * clause_count / (noun_counts.astype(float) * verb_counts))
    )


def get_argument_relations(index: Index) -> list[str]:
    """Return the relations from a verb to its subject, object and prepositional objects."""
    forward_relations = index.counts.relations[::2]
    return [
        "subj",
        "obj",
        *(name for name in forward_relations if name.startswith(("prep_", "obl"))),
    ]


def count_arguments(index: Index) -> np.ndarray:
    """Return Hindle's f(n) by word id: how often the word is an argument of any verb."""
    totals = np.zeros(len(index.vocabulary), np.uint32)
    for verb_ids in split_word_batches(index, np.flatnonzero(index.vocabulary.pos == VERB)):
        contexts = ContextCounts(index, verb_ids)
        is_argument = contexts.match_relations(get_argument_relations(index))
        noun_ids = index.counts.feature_word[contexts.features[is_argument]]
        np.add.at(totals, noun_ids, contexts.counts[is_argument])
    return totals


def _compute_cooccurrence_weights(contexts: ContextCounts) -> np.ndarray:
    index, feature_word = contexts.index, contexts.index.counts.feature_word
    is_argument = contexts.match_relations([f"{name}-of" for name in get_argument_relations(index)])
    is_argument &= index.vocabulary.pos.take(feature_word.take(contexts.features)) == VERB
    rows, counts = contexts.row_indices[is_argument], contexts.counts[is_argument]
    features = contexts.features[is_argument]
    # A verb with a preposition (`sit at`) counts as a separate verb, with the feature's total.
    verb_counts = np.where(
        contexts.match_relations(_DIRECT_ARGUMENT_RELATIONS)[is_argument],
        index.vocabulary.frequency[feature_word[features]],
        index.counts.feature_total[features],
    )
    noun_counts = np.bincount(rows, counts)[rows]
    weights = np.zeros(len(is_argument))
    weights[is_argument] = compute_hindle_scores(index, counts, noun_counts, verb_counts)
    return weights


@cache
def _build_power_table() -> np.ndarray:
    return np.arange(_POWER_TABLE_SIZE) ** SMOOTHING_EXPONENT


def _compute_smoothed_totals(totals: np.ndarray) -> np.ndarray:
    """Return `totals ** SMOOTHING_EXPONENT`, which is slow to compute, mostly by lookup."""
    powers = _build_power_table().take(totals, mode="clip")
    indices = np.flatnonzero(totals >= _POWER_TABLE_SIZE)
    powers[indices] = totals.take(indices) ** SMOOTHING_EXPONENT
    return powers


def _compute_smoothed_weights(contexts: ContextCounts) -> np.ndarray:
    """Return shifted PPMI over all relations, with rare features and low counts discounted."""
    table, exponent = contexts.index.counts, SMOOTHING_EXPONENT
    triple_count = max(int(table.relation_total.sum()), 1)
    feature_count = max(len(table.feature_total), 1)
    # Approximates sum(feature_total ** exponent) without reading the array.
    smoothed_total = 0.6 * triple_count**exponent * feature_count ** (1 - exponent)
    # The shift is phased in from 10**4 to 10**6 triples, or a small corpus would have no weights.
    shift = PMI_SHIFT * np.clip(np.log10(triple_count) / 2 - 2, 0, 1)
    expected_counts = _compute_smoothed_totals(contexts.feature_totals)
    expected_counts *= np.repeat(contexts.word_relation_totals.sum(axis=1), contexts.row_lengths)
    expected_counts /= smoothed_total
    weights: np.ndarray = np.maximum(np.log2(contexts.counts / expected_counts) - shift, 0)
    weights *= contexts.counts / (contexts.counts + COUNT_DISCOUNT)
    relation_weights = np.array([RELATION_WEIGHTS.get(name, 1.0) for name in table.relations])
    shape = len(contexts.word_ids), len(relation_weights)
    squares = np.bincount(contexts.word_relation_ids, weights**2, shape[0] * shape[1])
    squares = squares.reshape(shape) * relation_weights**2
    shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), 1e-300)
    relation_scales = relation_weights * (shares + 0.02) ** -BALANCE_EXPONENT
    weights *= relation_scales.take(contexts.word_relation_ids)
    return weights
