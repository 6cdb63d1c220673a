"""Spectral clustering of a word's neighbours. The word itself is not a node of the graph."""

import numpy as np

from thes.store.neighbors import NeighborTable

_NEIGHBOR_LIST_LENGTH = 200
_EDGES_PER_NODE = 10
_MIN_CLUSTER_SIZE = 4
_MAX_RECURSION_DEPTH = 4
_MAX_CUT_COST = 0.5
# Keeps the graph connected, so that the second eigenvector is well defined.
_REGULARIZATION = 0.05


def cluster_words(similarities: np.ndarray) -> list[list[int]]:
    """Partition the indices of a symmetric matrix into clusters, each in ascending order."""
    word_count = len(similarities)
    if word_count < 2 * _MIN_CLUSTER_SIZE:
        return [list(range(word_count))]
    weights = similarities * ~np.eye(word_count, dtype=bool)
    weights *= weights >= np.sort(weights, axis=1)[:, -min(_EDGES_PER_NODE, word_count), None]
    adjacency = (weights + weights.T) / 2
    return sorted(_partition_graph(adjacency, np.arange(word_count), _MAX_RECURSION_DEPTH))


def compute_list_similarities(table: NeighborTable, word_ids: np.ndarray) -> np.ndarray:
    """Return the cosines of the words' neighbour lists, weighted by rank."""
    neighbor_lists = [
        np.append(word_id, table.read_row(word_id)["neighbor"][:_NEIGHBOR_LIST_LENGTH])
        for word_id in word_ids.tolist()
    ]
    column_ids, column_indices = np.unique(np.concatenate(neighbor_lists), return_inverse=True)
    ranks = np.concatenate([np.arange(len(neighbor_ids)) for neighbor_ids in neighbor_lists])
    row_indices = np.cumsum(ranks == 0) - 1
    vectors = np.zeros((len(word_ids), len(column_ids)))
    vectors[row_indices, column_indices] = _NEIGHBOR_LIST_LENGTH + 1 - ranks
    # Integer values make the product exact, and therefore identical on every platform.
    products = vectors @ vectors.T
    norms = np.sqrt(products.diagonal())
    cosines: np.ndarray = products / np.outer(norms, norms)
    return cosines


def _partition_graph(adjacency: np.ndarray, nodes: np.ndarray, max_depth: int) -> list[list[int]]:
    """Split `nodes` recursively with Shi and Malik's normalised cut."""
    weights = adjacency[np.ix_(nodes, nodes)]
    if not max_depth or len(nodes) < 2 * _MIN_CLUSTER_SIZE or not weights.any():
        return [nodes.tolist()]
    weights += weights.mean() * _REGULARIZATION
    degrees = weights.sum(axis=1)
    scale = degrees**-0.5
    fiedler = np.linalg.eigh(weights * np.outer(scale, scale))[1][:, -2] * scale
    # Fixing the sign and rounding make the order independent of the eigensolver.
    fiedler = np.round(fiedler * np.sign(fiedler[0] or 1) / np.abs(fiedler).max(), 9)
    order = np.argsort(fiedler, kind="stable")
    volumes = np.cumsum(degrees[order])
    cut_weights = volumes - weights[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1).diagonal()
    splits = np.arange(_MIN_CLUSTER_SIZE - 1, len(nodes) - _MIN_CLUSTER_SIZE)
    costs = cut_weights[splits] * (1 / volumes[splits] + 1 / (volumes[-1] - volumes[splits]))
    if costs.min() >= _MAX_CUT_COST:
        return [nodes.tolist()]
    return [
        cluster
        for subset in np.split(nodes[order], [splits[costs.round(9).argmin()] + 1])
        for cluster in _partition_graph(adjacency, np.sort(subset), max_depth - 1)
    ]
