"""Statistics of each word's nearest neighbours, stored with the synonym measure's table."""

from collections.abc import Callable

import numpy as np

from thes.arrays import count_by_key
from thes.scoring.pair_evidence import (
    LINK_TYPES,
    NamedArrays,
    WordPairs,
    encode_symmetric_keys,
    match_keys,
    split_pair_keys,
)

# Returns one of the arrays of `fit_model` by name.
type NeighborhoodModel = Callable[[str], np.ndarray]

INPUT_NEIGHBOR_COUNT = 64  # neighbours per word that `fit_model` expects
_DENSITY_NEIGHBOR_COUNT = 10
_RANKED_NEIGHBOR_COUNT = 16
_MAX_CONTRASTS_PER_WORD = 8


def fit_model(neighbors: np.ndarray, evidence: NamedArrays) -> dict[str, np.ndarray]:
    """Return the model arrays, given each word id's zero-padded neighbour records by cosine."""
    cosines = neighbors["score"]
    top_cosines = cosines[:, :_DENSITY_NEIGHBOR_COUNT].astype(float)
    density = top_cosines.sum(axis=1) / np.maximum(np.count_nonzero(top_cosines, axis=1), 1)
    median_density = np.median(density[density > 0]) if density.any() else 1.0
    density[density == 0] = median_density

    order = np.argsort(-cosines / np.sqrt(density)[neighbors["neighbor"]], kind="stable")
    closest = np.take_along_axis(neighbors, order[:, :_RANKED_NEIGHBOR_COUNT], axis=1)
    word_ids, ranks = np.nonzero(closest["score"])
    keys = encode_symmetric_keys(word_ids, closest["neighbor"][word_ids, ranks])
    # The low byte has the second word's rank in the first's list, and the high byte the reverse.
    rank_keys, packed_ranks = count_by_key(keys, np.append(ranks + 1, ranks + 1 << 8))
    contrast_keys, contrasts = _propagate_contrasts(closest[:, :_DENSITY_NEIGHBOR_COUNT], evidence)
    return {
        # The last element is the value for words below min_count.
        "local_density": np.append(density, median_density),
        "rank_keys": rank_keys,
        "rank_values": packed_ranks.astype(np.uint16),
        "indirect_contrast_keys": contrast_keys,
        "indirect_contrast_values": contrasts,
    }


def _propagate_contrasts(
    neighbors: np.ndarray, evidence: NamedArrays
) -> tuple[np.ndarray, np.ndarray]:
    """Extend each contrast (a, b) to b's `neighbors`. Return keys and strengths in thousandths."""
    link_counts = dict(zip(LINK_TYPES, evidence["link_counts"], strict=True))
    counts = link_counts["contrast"] + link_counts["range"]
    pairs = WordPairs.from_links(evidence, np.flatnonzero(counts))
    first, second, counts = pairs.first_ids, pairs.second_ids, counts[counts > 0]
    totals = np.bincount(first, counts) + 5
    strengths = counts / np.sqrt(totals[first] * totals[second])
    order = np.lexsort((-strengths, first))
    order = order[np.arange(len(order)) - np.searchsorted(first, first) < _MAX_CONTRASTS_PER_WORD]
    targets = neighbors[second[order]]
    rows, columns = np.nonzero(targets["score"])
    keys = encode_symmetric_keys(first[order][rows], targets["neighbor"][rows, columns])
    thousandths = np.rint(1000 * strengths[order][rows]).astype(np.int64)
    keys, sums = count_by_key(keys, np.tile(thousandths, 2))
    return keys, sums.astype(np.uint16)


def get_local_density(model: NeighborhoodModel, pairs: WordPairs) -> np.ndarray:
    """Return the geometric mean of the two words' mean cosines with their ten nearest words."""
    density = model("local_density")
    first, second = (density.take(ids, mode="clip") for ids in (pairs.first_ids, pairs.second_ids))
    return np.sqrt(first * second)


def get_mutual_ranks(model: NeighborhoodModel, pairs: WordPairs) -> tuple[np.ndarray, np.ndarray]:
    """Return the second word's rank among the first's neighbours, and the reverse; 0 if absent."""
    packed_ranks = _get_pair_values(model, "rank", pairs)
    return packed_ranks & 0xFF, packed_ranks >> 8


def list_nearest_pairs(model: NeighborhoodModel) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids of each word, ascending, and of its ten nearest words."""
    ranks = model("rank_values") & 0xFF
    keys = model("rank_keys")[(ranks > 0) & (ranks <= _DENSITY_NEIGHBOR_COUNT)]
    return split_pair_keys(keys)


def get_indirect_contrast(model: NeighborhoodModel, pairs: WordPairs) -> np.ndarray:
    """Return how strongly each word is contrasted with the neighbours of the other."""
    return np.asarray(_get_pair_values(model, "indirect_contrast", pairs) / 1000)


def _get_pair_values(model: NeighborhoodModel, table_name: str, pairs: WordPairs) -> np.ndarray:
    values = np.zeros(len(pairs), np.uint16)
    pair_indices, key_indices = match_keys(model(f"{table_name}_keys"), pairs.keys)
    values[pair_indices] = model(f"{table_name}_values")[key_indices]
    return values
