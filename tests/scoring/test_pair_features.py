"""The kernels behind the pair features, against naive implementations."""

from itertools import takewhile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thes.scoring.pair_kernels import COMPILED_OPERATIONS
from thes.scoring.pair_operations import NUMPY_OPERATIONS
from thes.scoring.spelling import (
    compare_spellings,
    detect_compounds,
    encode_compounds,
    encode_spellings,
)
from thes.scoring.vector_search import search_vectors
from thes.scoring.word_vectors import PROFILE_WIDTH, WordVectors, quantize_vectors

WORDS = st.text("abé", min_size=1, max_size=15)


def count_common_letters(first, second):
    return len(list(takewhile(bool, map(str.__eq__, first, second, strict=False))))


def compare_words(first, second):
    return compare_spellings(encode_spellings([first]), encode_spellings([second]))


@settings(derandomize=True, deadline=None, database=None)
@given(WORDS, WORDS, WORDS)
def test_common_affixes_match_naive(stem, first_ending, second_ending):
    first, second = ((stem + ending)[:16] for ending in (first_ending, second_ending))
    comparison, length = compare_words(first, second), max(len(first), len(second))
    assert comparison.prefix_share == count_common_letters(first, second) / length
    assert comparison.suffix_share == count_common_letters(first[::-1], second[::-1]) / length
    assert comparison.is_same == (first == second)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("co-operation", "Cooperation", {"is_same"}),
        ("colour", "color", {"is_variant"}),
        ("trade", "trader", set()),
        ("phone", "telephone", {"is_extension"}),
        ("blood cell", "red blood cell", set()),
        ("v1alpha1", "v1beta1", {"are_identifiers"}),
        ("RPKM", "FPKM", {"are_identifiers"}),
        ("IL-6", "IL6", {"is_same"}),
        ("abab", "baba", set()),
        ("aba", "aaa", set()),
    ],
)
def test_spelling_relations(first, second, expected):
    comparison = compare_words(first, second)
    flags = "is_same", "is_variant", "is_extension", "are_identifiers"
    assert {flag for flag in flags if getattr(comparison, flag)} == expected


@pytest.mark.parametrize(
    ("whole", "part", "expected"),
    [
        ("brainstem", "brain", True),
        ("brainstem", "stem", False),
        ("laboratory", "labor", False),
        ("granule cell layer", "cell", True),
        ("mouse ES cell", "ES cell", True),
        ("per-node", "node", True),
        ("ClusterIP", "cluster", True),
        ("stem-cell", "stem cell", False),
        ("blood cell", "stem cell", False),
    ],
)
def test_compounds(whole, part, expected):
    arrays = encode_compounds([whole, part], {"stem"}.__contains__)
    assert detect_compounds(arrays, np.array([0, 1]), np.array([1, 0])).tolist() == [expected] * 2


@pytest.mark.parametrize("operations", [NUMPY_OPERATIONS, COMPILED_OPERATIONS])
@pytest.mark.parametrize(("dtype", "width"), [(np.uint8, 48), (np.int8, 384), (np.int8, 21)])
def test_row_products_match_naive(operations, dtype, width):
    rng = np.random.default_rng(0)
    rows = rng.integers(256, size=(30, width)).astype(dtype)
    weights = rng.integers(-127, 128, (2, width), np.int8)
    first, second = rng.integers(3, size=100), rng.integers(30, size=100)
    expected = weights @ (rows[first].astype(int) * rows[second]).T
    assert operations.multiply_row_pairs(rows, weights, first, second).tolist() == expected.tolist()


@pytest.mark.parametrize("unit_count", [5, 32, 40])
def test_compiled_network_matches_numpy(unit_count):
    rng = np.random.default_rng(0)
    inputs = [*rng.normal(size=(6, 51)) * (rng.random((6, 51)) < 0.5), rng.random(51) < 0.5]
    weights = rng.normal(size=(unit_count, 8)), rng.normal(size=(2, unit_count + 1))
    expected = NUMPY_OPERATIONS.apply_network(inputs, *weights)
    np.testing.assert_allclose(COMPILED_OPERATIONS.apply_network(inputs, *weights), expected)


def test_vector_search_and_comparison_match_naive():
    rng = np.random.default_rng(0)
    raw_vectors, weights = rng.normal(3, 1, (80, 32)), rng.integers(-9, 9, 32)
    arrays = quantize_vectors(raw_vectors, np.zeros(80, int))
    records = search_vectors(arrays["vectors"][:80], arrays["norms"][:80], PROFILE_WIDTH)
    first, second = np.arange(80).repeat(5), records["neighbor"][:, :5].ravel()
    profiles = np.vstack([records["score"], np.zeros(PROFILE_WIDTH, np.float32)])
    vectors = WordVectors(
        **arrays, polarity_weights=weights, profiles=profiles, domain_weights=None
    )
    comparison = vectors.compare_words(first, second)

    unit_rows = (arrays["vectors"] / arrays["norms"][:, None])[:80]
    similarities = unit_rows @ unit_rows.T - 2 * np.eye(80)
    assert second.reshape(80, 5).tolist() == np.argsort(-similarities)[:, :5].tolist()
    np.testing.assert_allclose(comparison.similarities, similarities[first, second])
    polarities = (unit_rows * weights) @ unit_rows.T
    np.testing.assert_allclose(comparison.polarities, polarities[first, second], atol=1e-12)
    ranks = np.argsort(np.argsort(-similarities))[
        np.minimum(first, second), np.maximum(first, second)
    ]
    assert comparison.ranks[0].tolist() == ranks.clip(max=PROFILE_WIDTH).tolist()
    centered = raw_vectors - raw_vectors.mean(axis=0)
    assert np.min((unit_rows * centered).sum(axis=1) / np.linalg.norm(centered, axis=1)) > 0.9999
