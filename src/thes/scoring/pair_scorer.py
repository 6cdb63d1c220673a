"""Scores and explanations for arbitrary word pairs at query time, without numba."""

from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from thes.arrays import compute_offsets
from thes.scoring import opposites
from thes.scoring.measures import SCORING_VERSION, resolve_measure
from thes.scoring.overlaps import compute_overlap_matrices, count_shared_columns
from thes.scoring.pair_evidence import NamedArrays, WordPairs, build_evidence, summarize_contexts
from thes.scoring.pair_features import PairBatch
from thes.scoring.pair_model import Adjustment, PairModel
from thes.scoring.stored_models import (
    get_scoring_version,
    load_neighborhood,
    load_pair_model,
    load_vectors,
)
from thes.scoring.weights import (
    ContextCounts,
    WeightRows,
    WordIds,
    compute_hindle_scores,
    compute_weights,
    count_arguments,
    get_argument_relations,
    split_word_batches,
)
from thes.store.index import Index
from thes.store.manifest import ComponentName


class Explanation(NamedTuple):
    """A score by shared feature. The arrays are parallel, in descending order of `shares`."""

    score: float
    features: np.ndarray
    counts_a: np.ndarray
    counts_b: np.ndarray
    weights_a: np.ndarray
    weights_b: np.ndarray
    shares: np.ndarray  # include the adjustments, and so sum to `score`
    adjustments: list[Adjustment]
    sources: dict[str, float]  # for `hybrid`: the parts of `score` by source of evidence


class Opposition(NamedTuple):
    is_likely: bool
    evidence: list[str]  # may be non-empty even if `is_likely` is false


class PairScorer:
    """Computes one measure from the stored counts, for words given by id."""

    def __init__(self, index: Index, measure_name: str) -> None:
        self.index, self.measure = index, resolve_measure(measure_name)

    def compute_weights(self, word_id: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the word's features with non-zero weight, ascending, with counts and weights."""
        row = self._compute_rows([word_id])
        return row.features, row.counts, row.weights

    def score_pair(self, id_a: int, id_b: int) -> float:
        return self.explain_pair(id_a, id_b).score

    def compute_score_matrix(self, word_ids: WordIds) -> np.ndarray:
        """Return the symmetric matrix of scores for all pairs of `word_ids`."""
        unique_ids, inverse = np.unique(np.asarray(word_ids, np.int64), return_inverse=True)
        contexts, normalizer = ContextCounts(self.index, unique_ids), self.measure.normalizer
        rows = compute_weights(contexts, self.measure.weighting)
        overlaps, shared_counts = compute_overlap_matrices(rows, self.measure.combine)
        norms = normalizer.compute_norms(rows.starts, rows.weights)
        scores: np.ndarray = overlaps / normalizer.compute_divisor(overlaps, norms[:, None], norms)
        if self.measure.is_adjusted:
            sides = (side.ravel() for side in np.meshgrid(unique_ids, unique_ids, indexing="ij"))
            pairs = WordPairs(self._build_evidence(contexts), *sides)
            model = load_pair_model(self.index, self.measure)
            batch = self._build_batch(model, pairs, scores.ravel(), shared_counts.ravel())
            scores = model.predict_pairs(batch).scores.reshape(scores.shape)
        return scores[np.ix_(inverse, inverse)]

    def count_shared_features(self, word_id: int, other_ids: WordIds) -> np.ndarray:
        """Return, for each of `other_ids`, how many features contribute to its score."""
        return count_shared_columns(self._compute_rows([word_id]), self._compute_rows(other_ids))

    def explain_pair(self, id_a: int, id_b: int) -> Explanation:
        contexts, normalizer = ContextCounts(self.index, [id_a, id_b]), self.measure.normalizer
        rows = compute_weights(contexts, self.measure.weighting)
        columns, start_b = rows.columns, rows.starts[1]
        _, entries_a, entries_b = np.intersect1d(
            columns[:start_b], columns[start_b:], assume_unique=True, return_indices=True
        )
        entries_b += start_b
        weights = rows.weights.astype(float)
        shares = self.measure.combine(np.abs(weights[entries_a]), np.abs(weights[entries_b]))
        norms = normalizer.compute_norms(rows.starts, rows.weights)
        shares /= normalizer.compute_divisor(shares.sum(), *norms)
        score = float(shares.sum())
        adjustments, sources = [], {}
        if self.measure.is_adjusted:
            model, pair = load_pair_model(self.index, self.measure), self._build_pair(contexts)
            batch = self._build_batch(model, pair, np.array([score]), np.array([len(shares)]))
            score = float(model.predict_pairs(batch).scores[0])
            if len(shares):
                adjustments = model.list_adjustments(batch)
                shares *= score / shares.sum()
            if model.uses_encoder and id_a != id_b:
                sources = model.attribute_score(batch)
        order = np.argsort(-shares, kind="stable")
        entries_a, entries_b = entries_a[order], entries_b[order]
        return Explanation(
            score,
            rows.features[entries_a],
            rows.counts[entries_a],
            rows.counts[entries_b],
            weights[entries_a],
            weights[entries_b],
            shares[order],
            adjustments,
            sources,
        )

    def detect_opposition(self, id_a: int, id_b: int) -> Opposition:
        """Return the pair's `is_opposite` flag, as in every neighbour table, with its evidence."""
        pair = self._build_pair(ContextCounts(self.index, [id_a, id_b]))
        evidence = opposites.describe_links(pair)
        if ComponentName.PAIRS not in self.index.manifest.components:
            return Opposition(bool(opposites.detect_opposites(pair)[0]), evidence)
        opposite_keys = self.index.pairs.opposite_keys
        is_likely = opposites.match_opposites(opposite_keys, pair.first_ids, pair.second_ids)[0]
        if is_likely and not evidence:
            evidence = ["the pair model finds that they resemble known opposites"]
        return Opposition(bool(is_likely), evidence)

    def build_weight_matrix(self, word_ids: WordIds) -> csr_array:
        """Return the positive weights, with shape (len(word_ids), number of features)."""
        lengths, features, weights = [], [], []
        for rows in map(self._compute_rows, split_word_batches(self.index, word_ids)):
            lengths.append(np.diff(rows.starts))
            features.append(rows.features.astype(np.int32))
            weights.append(np.maximum(rows.weights, 0))
        starts = compute_offsets(np.concatenate(lengths))
        starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
        shape = len(word_ids), len(self.index.counts.feature_word)
        matrix = csr_array((np.concatenate(weights), np.concatenate(features), starts), shape=shape)
        matrix.eliminate_zeros()
        return matrix

    def _compute_rows(self, word_ids: WordIds) -> WeightRows:
        return compute_weights(ContextCounts(self.index, word_ids), self.measure.weighting)

    def _build_batch(
        self, model: PairModel, pairs: WordPairs, cosines: np.ndarray, shared_counts: np.ndarray
    ) -> PairBatch:
        vectors = load_vectors(self.index) if model.uses_encoder else None
        return PairBatch(pairs, cosines, shared_counts, load_neighborhood(self.index), vectors)

    def _build_pair(self, contexts: ContextCounts) -> WordPairs:
        word_ids = contexts.word_ids
        return WordPairs(self._build_evidence(contexts), word_ids[:1], word_ids[1:])

    def _build_evidence(self, contexts: ContextCounts) -> NamedArrays:
        unique_ids, rows = np.unique(contexts.word_ids, return_index=True)
        if len(unique_ids) < len(contexts.word_ids):
            return self._build_evidence(ContextCounts(self.index, unique_ids))
        summary = summarize_contexts(contexts, int(unique_ids.max(initial=0)) + 1)
        summary["relation_profiles"] = summary["relation_profiles"][rows]
        return build_evidence(self.index, unique_ids, [summary])


def compute_information(index: Index, word_id: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return all of a word's features, ascending, with counts and Lin's I of either sign."""
    contexts = ContextCounts(index, [word_id])
    return contexts.features, contexts.counts, contexts.information


def score_verb_arguments(index: Index, verb_id: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a verb's subject and object features, ascending, with counts and Hindle's C."""
    contexts = ContextCounts(index, [verb_id])
    is_argument = contexts.match_relations(get_argument_relations(index))
    features, counts = contexts.features[is_argument], contexts.counts[is_argument]
    # A verb with a preposition counts as a separate verb, whose frequency is the relation's total.
    relation_totals = np.bincount(contexts.relations, contexts.counts)[contexts.relations]
    is_direct = contexts.match_relations(("subj", "obj"))
    verb_counts = np.where(is_direct, index.vocabulary.frequency[verb_id], relation_totals)
    measure = "hindle-1990"
    if measure in index.measures and get_scoring_version(index, measure) <= SCORING_VERSION:
        argument_counts = index.get_neighbor_table(measure).get_model_array("argument_counts")
    else:
        argument_counts = count_arguments(index)
    noun_counts = argument_counts[index.counts.feature_word[features]]
    scores = compute_hindle_scores(index, counts, noun_counts, verb_counts[is_argument])
    return features, counts, scores
