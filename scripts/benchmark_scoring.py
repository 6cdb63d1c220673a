"""Time exact Lin scoring against a blocked scipy product with top-N selection.

    python scripts/benchmark_scoring.py INDEX [--min-count 100 10] [--sample 0.1]

Both start from the same weights, run on one core and are timed in CPU seconds. thes scores every
word. scipy scores an evenly spread `--sample` of the rows, and its time is extrapolated.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from thes.pos import HEADWORD_POS
from thes.scoring.measures import MEASURES
from thes.scoring.pair_scorer import PairScorer
from thes.scoring.search import build_matrix, search_neighbors
from thes.scoring.tasks import get_headword_ids
from thes.scoring.triangle import SearchRows
from thes.scoring.weights import WeightBlock
from thes.store.index import Index

TOP = 200
ROWS_PER_BLOCK = 256


def time_thes_search(weights: sparse.csr_array) -> tuple[float, np.ndarray]:
    row_count, feature_count = weights.shape
    parts = [
        weights[start : start + ROWS_PER_BLOCK] for start in range(0, row_count, ROWS_PER_BLOCK)
    ]
    blocks = [
        WeightBlock(part.indptr.astype(np.int64), part.indices.astype(np.uint32), part.data)
        for part in parts
    ]
    start = time.process_time()
    matrix = build_matrix(lambda: blocks, feature_count, MEASURES["lin"])
    records, _ = search_neighbors(matrix, SearchRows(np.arange(row_count)), TOP)
    return time.process_time() - start, records["score"]


def time_scipy_search(weights: sparse.csr_array, rows: np.ndarray) -> tuple[float, np.ndarray]:
    """Score `rows`, computing the numerator W B' + B W' as the faster product [W B] [B W]'."""
    start = time.process_time()
    pattern, row_sums = weights.sign(), weights.sum(axis=1, dtype=float).astype(np.float32)
    left = sparse.hstack([weights, pattern], format="csr")
    right = sparse.hstack([pattern, weights], format="csr").T.tocsr()
    setup_end, top, sorted_blocks = time.process_time(), min(TOP, len(row_sums)), []
    for block in np.split(rows, range(ROWS_PER_BLOCK, len(rows), ROWS_PER_BLOCK)):
        scores = (left[block] @ right).toarray()
        scores /= np.maximum(row_sums[block, None] + row_sums, 1e-30)
        scores[np.arange(len(block)), block] = 0
        top_scores = np.take_along_axis(scores, np.argpartition(scores, -top)[:, -top:], axis=1)
        sorted_blocks.append(np.take_along_axis(top_scores, np.argsort(-top_scores), axis=1))
    extrapolated_seconds = (time.process_time() - setup_end) * len(row_sums) / len(rows)
    return setup_end - start + extrapolated_seconds, np.concatenate(sorted_blocks)


def print_comparison(index: Index, sample_fraction: float) -> None:
    print(f"--min-count {index.manifest.min_count}")
    print(f"{'':5}{'words':>9}{'weights':>12}{'thes s':>9}{'scipy s':>9}{'ratio':>7}  difference")
    total_seconds = np.zeros(2)
    for pos in HEADWORD_POS:
        if not len(word_ids := get_headword_ids(index, [pos])):
            continue
        weights = PairScorer(index, "lin").build_weight_matrix(word_ids)
        step = round(1 / sample_fraction)
        rows = np.arange(min(step // 2, len(word_ids) - 1), len(word_ids), step)
        thes_seconds, scores = time_thes_search(weights)
        scipy_seconds, expected = time_scipy_search(weights, rows)
        total_seconds += thes_seconds, scipy_seconds
        print(
            f"{pos:5}{len(word_ids):9,}{weights.nnz:12,}{thes_seconds:9.2f}{scipy_seconds:9.2f}"
            f"{scipy_seconds / thes_seconds:7.1f}  {np.abs(scores[rows] - expected).max():.0e}"
        )
    thes_total, scipy_total = total_seconds
    print(f"{'all':26}{thes_total:9.2f}{scipy_total:9.2f}{scipy_total / thes_total:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("--min-count", type=int, nargs="+", default=[100, 10])
    parser.add_argument("--sample", type=float, default=0.1, help="fraction of the rows for scipy")
    arguments = parser.parse_args()
    time_thes_search(sparse.csr_array(np.ones((2, 1), np.float32)))  # loads the kernels
    index = Index.open(arguments.index)
    for min_count in arguments.min_count:
        print_comparison(
            Index(index.folder, replace(index.manifest, min_count=min_count)), arguments.sample
        )


if __name__ == "__main__":
    main()
