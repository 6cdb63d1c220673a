"""In-process search within a subset of the vocabulary, for evaluation and for fitting models."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import split_rows
from thes.pos import HEADWORD_POS
from thes.scoring import ranking
from thes.scoring.measures import MEASURES, Measure, resolve_measure
from thes.scoring.pair_evidence import NamedArrays, build_evidence, summarize_contexts
from thes.scoring.pair_model import CORPUS_MODEL, PairModel
from thes.scoring.search import WeightMatrix, build_matrix, search_neighbors
from thes.scoring.stored_models import load_neighborhood, load_pair_model, load_vectors
from thes.scoring.tasks import get_headword_ids
from thes.scoring.triangle import describe_rows
from thes.scoring.vector_search import search_vectors
from thes.scoring.weights import (
    ContextCounts,
    WordIds,
    compute_weight_block,
    count_columns,
    split_word_batches,
)
from thes.scoring.word_vectors import WordVectors
from thes.store.index import Index


def search_subset(
    index: Index, measure_name: str, word_ids: WordIds, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's `top` neighbours as indices into `word_ids` (or -1), and their scores.

    `word_ids` are distinct and may mix parts of speech. Only a measure that uses the pair model
    needs a stored table.
    """
    measure, id_order = resolve_measure(measure_name), np.argsort(word_ids)
    sorted_ids = np.asarray(word_ids, np.int64)[id_order]
    shape = len(sorted_ids), top
    indices, scores = np.full(shape, -1), np.zeros(shape, np.float32)

    def add_neighbors(rows: np.ndarray, neighbor_rows: np.ndarray, records: np.ndarray) -> None:
        cells = id_order[rows], slice(records.shape[1])
        indices[cells] = np.where(records["score"] > 0, id_order[neighbor_rows], -1)
        scores[cells] = records["score"]

    if measure.is_adjusted:
        models = {measure.name: load_pair_model(index, measure)}
        vectors = load_vectors(index) if models[measure.name].uses_encoder else None
        for candidates in iterate_candidates(index, sorted_ids, vectors, top):
            records = ranking.rank_candidates(candidates, models, top).neighbors[measure.name]
            rows = np.searchsorted(sorted_ids, candidates.query_ids)
            add_neighbors(rows, np.searchsorted(sorted_ids, records["neighbor"]), records)
    else:
        matrix, _ = build_subset_matrix(index, measure, sorted_ids)
        records, _ = search_neighbors(matrix, describe_rows(index, sorted_ids), top)
        add_neighbors(np.arange(len(sorted_ids)), records["neighbor"], records)
    return indices, scores


def predict_all_pairs(index: Index) -> np.ndarray:
    """Return the records that the pairs component would have without an encoder."""
    models = {"synonym": PairModel.load(CORPUS_MODEL)}
    return ranking.merge_pair_records(
        [
            ranking.rank_candidates(candidates, models, 1).pairs
            for pos in HEADWORD_POS
            for candidates in iterate_candidates(index, get_headword_ids(index, [pos]), None)
        ]
    )


def iterate_candidates(
    index: Index, word_ids: np.ndarray, vectors: WordVectors | None, top: int = 0
) -> Iterator[ranking.Candidates]:
    """Yield the candidate pairs among the ascending `word_ids`, in batches of query words."""
    if not len(word_ids):
        return
    matrix, summaries = build_subset_matrix(index, MEASURES["synonym"], word_ids)
    evidence, neighborhood = build_evidence(index, word_ids, summaries), load_neighborhood(index)
    encoder_neighbors = None
    if vectors:
        encoder_neighbors = search_vectors(
            vectors.vectors[word_ids], vectors.norms[word_ids], ranking.ENCODER_CANDIDATE_COUNT
        )
    search_rows = describe_rows(index, word_ids)
    extras = ranking.find_extra_pairs(word_ids, search_rows, evidence, encoder_neighbors)
    search = ranking.search_candidates(matrix, word_ids, search_rows, extras, top)
    for rows in split_rows(len(word_ids), ranking.QUERY_BATCH_SIZE):
        yield ranking.collect_candidates(search, rows, evidence, neighborhood, vectors)


def build_subset_matrix(
    index: Index, measure: Measure, word_ids: np.ndarray
) -> tuple[WeightMatrix, list[NamedArrays]]:
    """Return the input of `search_neighbors`, and the summaries for `build_evidence`."""
    blocks = []
    summaries: list[NamedArrays] = []
    for batch_ids in split_word_batches(index, word_ids):
        contexts = ContextCounts(index, batch_ids)
        blocks.append(compute_weight_block(contexts, measure.weighting))
        if measure.is_adjusted:
            summaries.append(summarize_contexts(contexts, int(word_ids.max(initial=0)) + 1))
    return build_matrix(lambda: blocks, count_columns(index, measure.weighting), measure), summaries
