"""Word sense induction: a linear model merges clusters of neighbours, and rejects the last merges.

scripts/benchmark_senses.py fits the model and measures it.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thes.arrays import find_indices
from thes.query.clustering import cluster_words, compute_list_similarities
from thes.scoring.pair_model import get_model_directory
from thes.scoring.pair_scorer import compute_information
from thes.scoring.stored_models import load_vectors
from thes.store.index import Index
from thes.store.neighbors import NeighborTable

NEIGHBOR_COUNT = 100
MODEL_FILE_NAME = "senses.json"

_ENCODER_EDGE_WEIGHT = 0.4
_MAX_REPRESENTATIVES = 10  # the top-ranked members, whose contexts form a cluster's profile
_RANK_OFFSET = 10  # a member's weight in its cluster is 1 / (rank + _RANK_OFFSET)
_SIZE_INPUTS = (4, 5)  # indices into the result of `compute_merge_features`
# These two limits bound the running time for very frequent words.
_MAX_FEATURES = 5000
_MAX_COUNT_RECORDS = 600_000

type Clusters = list[list[int]]
type Contexts = tuple[np.ndarray, np.ndarray, np.ndarray]  # feature ids, counts, information


class Sense(NamedTuple):
    member_indices: list[int]  # into the neighbour list, ascending
    feature_ids: np.ndarray  # the features that distinguish this sense, best first


class MergeStep(NamedTuple):
    """A partition, with the best pair of its clusters to merge."""

    clusters: Clusters
    features: np.ndarray  # (clusters, clusters, model inputs)
    pair: tuple[int, int]
    score: float


class SenseInducer:
    """The evidence on one word's neighbours, which are given best first."""

    def __init__(
        self,
        index: Index,
        table: NeighborTable,
        pos: str,
        neighbor_ids: np.ndarray,
        contexts: Contexts,
    ) -> None:
        feature_ids, counts, information = contexts
        salience = information * np.log2(1.0 + counts)
        feature_count = min(_MAX_FEATURES, int(np.sum(information > 0)))
        selection = np.sort(np.argsort(-salience, kind="stable")[:feature_count])
        self._feature_ids, self._counts = feature_ids[selection], counts[selection]
        self._salience, self._pos = salience[selection], pos
        self._similarities = [edge_weights := compute_list_similarities(table, neighbor_ids)]
        self.model_name = "corpus"
        if "hybrid" in index.measures:
            self.model_name, vectors = "encoder", load_vectors(index)
            members, norms = (
                vectors.vectors[neighbor_ids].astype(float),
                vectors.norms[neighbor_ids],
            )
            self._similarities.append(cosines := members @ members.T / np.outer(norms, norms))
            edge_weights = edge_weights + _ENCODER_EDGE_WEIGHT * (cosines.clip(0) - edge_weights)
        self.initial_clusters = cluster_words(edge_weights)
        record_budget = _MAX_COUNT_RECORDS // len(self.initial_clusters)
        self._weights_by_member = {
            member: _compute_feature_weights(index, int(neighbor_ids[member]), self._feature_ids)
            for cluster in self.initial_clusters
            for member in _select_representatives(index, neighbor_ids, cluster, record_budget)
        }

    def induce_senses(self) -> list[Sense]:
        """Partition the neighbours into senses, ordered by their top-ranked member."""
        model = json.loads((get_model_directory() / MODEL_FILE_NAME).read_bytes())[self.model_name]
        clusters = [list(range(len(self._similarities[0])))]
        for step in reversed(list(self.iterate_merges(model["weights"]))):
            if step.score >= model["threshold"]:
                break
            clusters = step.clusters
        centroids = self._compute_profiles(clusters)[0]
        # The count factor favours labels that frequently occur with the word.
        scores = _compute_column_margins(centroids) * self._salience * np.log2(self._counts + 0.5)
        return [
            Sense(cluster, self._feature_ids[np.argsort(-row, kind="stable")[: np.sum(row > 0)]])
            for cluster, row in zip(clusters, scores, strict=True)
        ]

    def iterate_merges(self, weights: Sequence[float]) -> Iterator[MergeStep]:
        """Yield each partition of two or more clusters, merging the best pair each time."""
        clusters = self.initial_clusters
        while len(clusters) > 1:
            features = self.compute_merge_features(clusters)
            terms = features * weights
            # The sizes decide when to stop only, or small senses would be merged first.
            priorities = np.delete(terms, _SIZE_INPUTS, axis=2).sum(axis=2).round(6)
            np.fill_diagonal(priorities, -np.inf)
            first, second = sorted(divmod(int(priorities.argmax()), len(clusters)))
            yield MergeStep(clusters, features, (first, second), float(terms[first, second].sum()))
            clusters = clusters.copy()
            clusters[first] = sorted(clusters[first] + clusters.pop(second))

    def compute_merge_features(self, clusters: Clusters) -> np.ndarray:
        """Return the model's inputs for each pair of `clusters`."""
        centroids, coverage = self._compute_profiles(clusters)
        coverage *= self._salience
        excess = np.maximum(coverage[:, None] - coverage, 0).sum(axis=2)
        separation = np.minimum(excess, excess.T) / (excess + coverage.sum(axis=1) + 1e-12)
        exclusive_coverage = _compute_column_margins(coverage).sum(axis=1)
        exclusive_coverage /= coverage.max(axis=0).sum() + 1e-12
        scaled_centroids = centroids * np.sqrt(self._salience)
        memberships = np.zeros((len(clusters), len(self._similarities[0])))
        for row, cluster in zip(memberships, clusters, strict=True):
            row[cluster] = 1 / (np.array(cluster) + _RANK_OFFSET)
        sizes = memberships.sum(axis=1)
        memberships /= sizes[:, None]
        linkages = [memberships @ matrix @ memberships.T for matrix in self._similarities]
        features = [
            np.log(_compute_cosines(scaled_centroids**2) + 0.02),
            np.log(separation + 0.02),
            _compute_cosines(scaled_centroids - scaled_centroids.mean(axis=1, keepdims=True)),
            _list_extremes(np.log(exclusive_coverage + 0.01))[0],
            *_list_extremes(np.log(sizes)),
            *_list_extremes(np.log(linkages[0].diagonal())),
        ]
        for linkage in linkages:
            norms = np.sqrt(linkage.diagonal().clip(min=1e-12))
            features += [np.log(linkage.clip(0) + 0.03), linkage / np.outer(norms, norms)]
        # The model was fitted to frequent words, so it is not extrapolated to very few contexts.
        context_count = np.log(max(len(self._salience), 100))
        constants = self._pos == "verb", self._pos in ("adj", "adv"), context_count
        features += [np.full(separation.shape, value, float) for value in constants]
        return np.stack(features, axis=-1)

    def _compute_profiles(self, clusters: Clusters) -> tuple[np.ndarray, np.ndarray]:
        """Return, by cluster and feature, the mean weight and the share of members that have it."""
        weights = self._weights_by_member
        matrices = [
            np.array([weights[i] for i in cluster if i in weights][:_MAX_REPRESENTATIVES])
            for cluster in clusters
        ]
        centroids = np.array([matrix.mean(axis=0) for matrix in matrices])
        return centroids, np.array([(matrix > 0).mean(axis=0) for matrix in matrices])


def _select_representatives(
    index: Index, neighbor_ids: np.ndarray, cluster: list[int], record_budget: int
) -> list[int]:
    """Return the top members whose count records fit in `record_budget`, but at least two."""
    word_ids, row_starts = neighbor_ids[cluster[:_MAX_REPRESENTATIVES]], index.counts.row_starts
    cumulative_records = np.cumsum(row_starts[word_ids + 1] - row_starts[word_ids])
    return cluster[: max(2, int(np.sum(cumulative_records <= record_budget)))]


def _compute_feature_weights(index: Index, word_id: int, feature_ids: np.ndarray) -> np.ndarray:
    """Return the positive mutual information of `word_id` with each of `feature_ids`."""
    word_feature_ids, _, information = compute_information(index, word_id)
    indices = find_indices(word_feature_ids, feature_ids)
    weights: np.ndarray = np.maximum(np.append(information, 0)[indices], 0)
    return weights


def _compute_cosines(rows: np.ndarray) -> np.ndarray:
    unit_rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
    cosines: np.ndarray = unit_rows @ unit_rows.T
    return cosines


def _list_extremes(values: np.ndarray) -> list[np.ndarray]:
    """Return the matrices of the smaller and of the larger of each two `values`."""
    return [np.minimum.outer(values, values), np.maximum.outer(values, values)]


def _compute_column_margins(matrix: np.ndarray) -> np.ndarray:
    """Return the amount by which each entry exceeds all others in its column, or 0."""
    second_largest = np.sort(matrix, axis=0)[-2] if len(matrix) > 1 else 0
    margins: np.ndarray = np.maximum(matrix - second_largest, 0)
    return margins
