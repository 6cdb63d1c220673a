"""The kernels against dense arithmetic, on rows with both common and rare features."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from thes.scoring.measures import MEASURES
from thes.scoring.search import build_matrix, search_neighbors
from thes.scoring.selection import NeighborSelector
from thes.scoring.triangle import NO_PAIRS, RowPairs, SearchPart, SearchRows, merge_neighbors
from thes.scoring.weights import WeightBlock


def make_matrix(dense, measure):
    parts = [csr_array(part) for part in np.array_split(dense, 3)]
    blocks = [
        WeightBlock(part.indptr.astype(np.int64), part.indices.astype(np.uint32), part.data)
        for part in parts
    ]
    return build_matrix(lambda: blocks, dense.shape[1], MEASURES[measure])


def run_search(dense, measure, top, excluded_pairs=NO_PAIRS, **options):
    rows = SearchRows(np.arange(len(dense)), excluded_pairs)
    return search_neighbors(make_matrix(dense, measure), rows, top, **options)


def make_random_weights(seed, row_count, column_count):
    rng = np.random.default_rng(seed)
    density = np.geomspace(0.9, 0.002, column_count) * rng.uniform(0, 1, (row_count, 1))
    weights = rng.uniform(0.01, 12, density.shape) * (rng.random(density.shape) < density)
    weights[rng.integers(row_count, size=3)] = 0
    return weights.astype(np.float32)


def compute_dense_scores(weights, measure):
    weights = weights.astype(float)
    indicator, sums = (weights > 0).astype(float), weights.sum(axis=1)
    lengths = np.linalg.norm(weights, axis=1)
    with np.errstate(invalid="ignore"):
        if measure == "lin":
            scores = (weights @ indicator.T + indicator @ weights.T) / (sums[:, None] + sums)
        elif measure == "cosine":
            scores = weights @ weights.T / np.outer(lengths, lengths)
        else:
            scores = np.array([np.minimum(row, weights).sum(axis=1) for row in weights])
    np.fill_diagonal(scores, 0)
    return np.nan_to_num(scores), indicator @ indicator.T


@pytest.mark.parametrize("measure", ["lin", "cosine", "hindle-r"])
@pytest.mark.parametrize(("rows", "top"), [(3, 5), (64, 1), (65, 2), (203, 37)])
def test_search_matches_dense_scores(measure, rows, top):
    weights = make_random_weights(rows, rows, 2500)
    records, _ = run_search(weights, measure, top)
    scores, shared = compute_dense_scores(weights, measure)
    np.testing.assert_allclose(records["score"], -np.sort(-scores)[:, :top], rtol=1e-6)
    row_indices, matches = np.nonzero(records["score"])[0], records[records["score"] > 0]
    np.testing.assert_allclose(
        matches["score"], scores[row_indices, matches["neighbor"]], rtol=1e-6
    )
    assert (matches["shared_count"] == shared[row_indices, matches["neighbor"]]).all()
    if rows > 200:
        matrix = make_matrix(weights, measure)
        assert matrix.rare.starts[-1] > 0
        assert np.diff(matrix.common.starts).max() > 200


def test_requested_pairs_match_dense_scores():
    weights = make_random_weights(0, 150, 1500)
    first, second = np.nonzero(~np.eye(150, dtype=bool))
    _, records = run_search(weights, "cosine", 1, requested_pairs=RowPairs(first, second))
    scores, shared = compute_dense_scores(weights, "cosine")
    np.testing.assert_allclose(records["score"], scores[first, second], rtol=1e-6)
    assert records["shared_count"].tolist() == shared[first, second].tolist()
    assert records["neighbor"].tolist() == second.tolist()


@pytest.mark.parametrize("top", [1, 7, 40, 500])
@pytest.mark.parametrize("distinct_count", [3, 10**6])
def test_selector_matches_full_sort(top, distinct_count):
    rng = np.random.default_rng(top)
    scores = np.triu(rng.integers(-1, distinct_count, (300, 300)), 1).astype(np.float32)
    counts = np.triu(rng.integers(1000, size=(300, 300)), 1).astype(np.int32)
    scores, counts, order = scores + scores.T, counts + counts.T, rng.permutation(300)
    selector = NeighborSelector(order, top)
    for first_row in rng.permutation(range(0, 300, 64)):
        cells = slice(first_row, first_row + 64), slice(first_row, None)
        selector.add_scores(first_row, scores[cells].copy(), counts[cells].copy())
    for row, records in enumerate(selector.build_records()):
        neighbors = order[np.argsort(-scores[row, order], kind="stable")][:top]
        expected = [(i, scores[row, i], counts[row, i], False) for i in neighbors]
        assert records[records["score"] > 0].tolist() == [item for item in expected if item[1] > 0]


def test_head_with_many_terms_gets_full_list():
    weights = make_random_weights(0, 300, 400) + np.float32(0.01)
    weights[1:100] = weights[0]
    records, _ = run_search(weights, "lin", 5, RowPairs(np.arange(1, 100), np.zeros(99, int)))
    expected = np.sort(compute_dense_scores(weights, "lin")[0][0, 100:])[::-1][:5]
    np.testing.assert_allclose(records["score"][0], expected, rtol=1e-6)


@pytest.mark.parametrize("part_count", [2, 5])
def test_merged_parts_equal_whole_search(part_count):
    weights = make_random_weights(0, 150, 1500)
    expected, _ = run_search(weights, "lin", 20)
    parts = [
        run_search(weights, "lin", 20, part=SearchPart(index, part_count))[0]
        for index in range(part_count)
    ]
    records = merge_neighbors(parts, np.arange(150))
    assert records[records["score"] > 0].tolist() == expected[expected["score"] > 0].tolist()


def test_head_exclusion_is_symmetric():
    records, _ = run_search(
        np.ones((4, 2), np.float32), "lin", 2, RowPairs(np.array([1]), np.array([0]))
    )
    assert records["neighbor"].tolist() == [[2, 3], [2, 3], [0, 1], [0, 1]]
