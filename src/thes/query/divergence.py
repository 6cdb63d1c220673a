"""Statistics of the difference between a word's contexts in two corpora.

The public functions take `counts` of shape (2, n): the count of n contexts in each corpus.
"""

import numpy as np

from thes.arrays import count_by_key

# Chosen with scripts/benchmark_compare.py, on seed 100.
_RELATION_WEIGHT = 0.5
_STANDARD_ERRORS = 1.5
_SHRINKAGE = 30.0  # added to the maximum of G², so that a few uses cannot give a high score
# Above this expected count, G² has its asymptotic moments. Below it, 25 terms give the exact ones.
_MAX_EXACT_MEAN, _EXACT_TERM_COUNT = 8, 25


def compute_divergence(
    counts: np.ndarray, word_indices: np.ndarray, relation_ids: np.ndarray, word_count: int
) -> np.ndarray:
    """Return a score from 0 to 1 per word. Each context has a word index and a relation id.

    The score is a lower confidence bound of the adjusted mutual information between context and
    corpus: G² less its expectation if the corpora agree, over its maximum less that expectation.
    The expectation is what removes the effects of frequency and corpus size. Counts by relation
    are added, since a rare word has few contexts that repeat.
    """
    scale = int(relation_ids.max(initial=0)) + 1
    cells = word_indices * scale + relation_ids
    relation_counts = np.array([np.bincount(cells, row) for row in counts])
    keys = np.flatnonzero(relation_counts.sum(0))
    relation_counts = relation_counts[:, keys]
    weights = _RELATION_WEIGHT ** np.array([[1], [2], [1]])
    excess, variance, maximum = _sum_statistics(counts, word_indices, word_count) + (
        weights * _sum_statistics(relation_counts, keys // scale, word_count)
    )
    lower_bound = np.maximum(excess - _STANDARD_ERRORS * np.sqrt(np.maximum(variance, 0)), 0)
    scores: np.ndarray = lower_bound / (np.maximum(maximum, 0) + _SHRINKAGE)
    return scores


def _sum_statistics(counts: np.ndarray, word_indices: np.ndarray, word_count: int) -> np.ndarray:
    """Return, by word: G² less its expectation, its variance, and its maximum less the same."""
    totals = np.array([np.bincount(word_indices, row, word_count) for row in counts]).clip(0.5)
    shares = totals.min(0) / totals.sum(0)  # of the corpus in which the word is rarer
    sizes, is_first_rarer = counts.sum(0), (totals[0] <= totals[1])[word_indices]
    rarer_counts = np.where(is_first_rarer, *counts)
    g_squared = _compute_g_squared(rarer_counts, sizes, shares[word_indices])
    maximum = -2 * (totals * np.log(totals / totals.sum(0))).sum(0)

    keys, repeats = count_by_key(word_indices << 32 | sizes.astype(np.int64))
    key_words, key_sizes = np.divmod(keys, 1 << 32)
    mean, variance, covariance = (
        np.bincount(key_words, repeats * moment, word_count)
        for moment in _compute_null_moments(key_sizes, shares[key_words])
    )
    # The word's totals are fixed, which removes the part of the variance that they explain.
    variance = variance - covariance**2 / (totals.sum(0) * shares * (1 - shares))
    observed = np.bincount(word_indices, g_squared, word_count)
    return np.array([observed - mean, variance, maximum - mean])


def _compute_g_squared(counts: np.ndarray, sizes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the log-likelihood ratio statistic of `counts` against Binomial(`sizes`, `shares`)."""
    first, second = (
        observed * np.log(np.maximum(observed, 1) / (sizes * share))
        for observed, share in ((counts, shares), (sizes - counts, 1 - shares))
    )
    g_squared: np.ndarray = 2 * (first + second)
    return g_squared


def _compute_null_moments(sizes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the mean and variance of G² for a binomial count, and its covariance with it."""
    moments = np.tile([[1.0], [2.0], [0.0]], len(sizes))
    is_small = sizes * shares <= _MAX_EXACT_MEAN
    sizes, shares = sizes[is_small], shares[is_small]
    probabilities, sums = (1 - shares) ** sizes, np.zeros((3, len(sizes)))
    for count in range(_EXACT_TERM_COUNT):
        g_squared = _compute_g_squared(np.minimum(count, sizes), sizes, shares)
        sums += probabilities * g_squared * [np.ones(len(sizes)), g_squared, count - sizes * shares]
        probabilities = probabilities * (sizes - count) / (count + 1) * shares / (1 - shares)
    sums[1] -= sums[0] ** 2
    moments[:, is_small] = sums
    return moments


def compute_signed_likelihood(counts: np.ndarray) -> np.ndarray:
    """Return the signed root of G² for each context of one word: positive for the first corpus."""
    totals = np.maximum(counts.sum(1, keepdims=True), 1)
    expected = counts.sum(0) * totals / totals.sum()
    g_squared = 2 * (counts * np.log(np.maximum(counts, 1) / expected)).sum(0)
    roots: np.ndarray = np.sign(counts[0] - expected[0]) * np.sqrt(np.maximum(g_squared, 0))
    return roots
