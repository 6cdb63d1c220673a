"""Candidate pairs for the pair model, and their ranking."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from thes.arrays import copy_records, count_by_key, find_indices, sort_rows, view_as_bytes
from thes.scoring import opposites
from thes.scoring.neighborhood import NeighborhoodModel
from thes.scoring.pair_evidence import (
    NamedArrays,
    WordPairs,
    encode_pair_keys,
    encode_symmetric_keys,
    match_keys,
    split_pair_keys,
)
from thes.scoring.pair_features import PairBatch, compute_features
from thes.scoring.pair_model import PairModel, Prediction
from thes.scoring.triangle import WHOLE_SEARCH, RowPairs, SearchPart, SearchRows, encode_sort_keys
from thes.scoring.word_vectors import WordVectors
from thes.store.neighbors import NEIGHBOR_DTYPE
from thes.store.pairs import PAIR_DTYPE
lazy from thes.scoring.pair_kernels import COMPILED_OPERATIONS
lazy from thes.scoring.search import WeightMatrix, search_neighbors

# The minimum number of candidates per word from each search.
COSINE_CANDIDATE_COUNT = 200
ENCODER_CANDIDATE_COUNT = 40
QUERY_BATCH_SIZE = 1024  # bounds the memory of a worker; no result depends on it
_MIN_STORED_CONFIDENCE = 0.01
_CHUNK_SIZE = 65536  # pairs; enough to amortize loading each per-word array into the cache


class Candidates(NamedTuple):
    """The pairs to score for some query words, in order of query."""

    query_ids: np.ndarray
    batch: PairBatch
    is_from_corpus: np.ndarray  # false if only the encoder proposed the pair
    records: np.ndarray  # one row of neighbour records per query word, with the cosine as score
    cells: np.ndarray  # each pair's flat index into `records`; the other cells are padding


class Ranking(NamedTuple):
    neighbors: dict[str, np.ndarray]  # by measure: one zero-padded row of records per query word
    pairs: np.ndarray  # PAIR_DTYPE records of the possible synonyms and the likely opposites


class ExtraPairs(NamedTuple):
    """The candidates that the patterns or the encoder propose, in order of first row."""

    pairs: RowPairs
    is_linked: np.ndarray  # false if only the encoder proposed the pair


def find_extra_pairs(
    word_ids: np.ndarray,
    rows: SearchRows,
    evidence: NamedArrays,
    encoder_neighbors: np.ndarray | None,
) -> ExtraPairs:
    """`word_ids` ascend, one per row. `encoder_neighbors` is their result of `search_vectors`."""
    linked_keys = keys = _find_linked_pairs(evidence, word_ids)
    if encoder_neighbors is not None:
        is_found = encoder_neighbors["score"] > 0
        first_rows, second_rows = np.nonzero(is_found)[0], encoder_neighbors["neighbor"][is_found]
        keys = count_by_key(np.append(keys, encode_pair_keys(first_rows, second_rows)))[0]
    excluded = rows.excluded_pairs
    excluded_keys = np.sort(encode_symmetric_keys(excluded.first_rows, excluded.second_rows))
    keys = np.delete(keys, match_keys(excluded_keys, keys)[0])
    is_linked = np.zeros(len(keys), bool)
    is_linked[match_keys(linked_keys, keys)[0]] = True
    return ExtraPairs(RowPairs(*split_pair_keys(keys)), is_linked)


def search_candidates(
    matrix: WeightMatrix,
    word_ids: np.ndarray,
    rows: SearchRows,
    extras: ExtraPairs,
    top: int,
    part: SearchPart = WHOLE_SEARCH,
) -> dict[str, np.ndarray]:
    """Search by cosine, and also score `extras`. Return the input of `collect_candidates`."""
    depth = max(top, COSINE_CANDIDATE_COUNT)
    neighbors, extra_records = search_neighbors(matrix, rows, depth, extras.pairs, part)
    for records in neighbors, extra_records:
        records["neighbor"] = word_ids.take(records["neighbor"])
    return {
        "word_ids": word_ids,
        "neighbors": neighbors,
        "extra_rows": extras.pairs.first_rows,
        "extra_records": extra_records,
        "extra_is_linked": extras.is_linked,
    }


def collect_candidates(
    search: NamedArrays,
    query_rows: range,
    evidence: NamedArrays,
    neighborhood: NeighborhoodModel,
    vectors: WordVectors | None,
) -> Candidates:
    """Return the pairs of `query_rows` in the result of `search_candidates`, each once."""
    neighbors = search["neighbors"][query_rows.start : query_rows.stop]
    extras = slice(*np.searchsorted(search["extra_rows"], [query_rows.start, query_rows.stop]))
    rows = search["extra_rows"][extras] - query_rows.start
    extra_records = search["extra_records"][extras]
    is_found, (row_count, depth) = neighbors["score"] > 0, neighbors.shape
    # A pair is in its query's list if it sorts no later than the list's last record.
    extra_keys, last_keys = (
        _encode_sort_keys(item, evidence) for item in (extra_records, neighbors[:, -1])
    )
    is_new = (extra_keys > last_keys.take(rows)) | (extra_records["score"] == 0)
    rows = rows[is_new]
    columns = depth + np.arange(len(rows)) - np.searchsorted(rows, rows)

    shape = row_count, columns.max(initial=depth) + 1
    records, is_pair = np.zeros(shape, NEIGHBOR_DTYPE), np.zeros(shape, bool)
    view_as_bytes(records)[:, :depth], is_pair[:, :depth] = view_as_bytes(neighbors), is_found
    is_from_corpus = is_pair.copy()
    records[rows, columns], is_pair[rows, columns] = extra_records[is_new], True
    is_from_corpus[rows, columns] = search["extra_is_linked"][extras][is_new]
    second_ids = records["neighbor"].astype(np.int64)
    query_ids = search["word_ids"][query_rows.start : query_rows.stop]
    batch = PairBatch(
        WordPairs(evidence, np.repeat(query_ids, is_pair.sum(axis=1)), second_ids[is_pair]),
        records["score"].astype(float)[is_pair],
        records["shared_count"].astype(np.int64)[is_pair],
        neighborhood,
        vectors,
        COMPILED_OPERATIONS,
    )
    return Candidates(query_ids, batch, is_from_corpus[is_pair], records, np.flatnonzero(is_pair))


def rank_candidates(candidates: Candidates, models: Mapping[str, PairModel], top: int) -> Ranking:
    """Rank by each of `models`. One with an encoder may follow the corpus-only model.

    The last supplies the confidences.
    """
    batch = candidates.batch
    feature_names = {name for model in models.values() for name in model.feature_names}
    scores = {measure: np.empty(len(batch.pairs), np.float32) for measure in models}
    pair_records = [np.empty(0, PAIR_DTYPE)]
    for start in range(0, len(batch.pairs), _CHUNK_SIZE):
        chunk = batch[start : start + _CHUNK_SIZE]
        features = compute_features(chunk, feature_names)
        prediction = None
        for measure, model in models.items():
            prediction = model.predict_pairs(chunk, features, prediction)
            scores[measure][start : start + _CHUNK_SIZE] = prediction.scores
        assert prediction
        pair_records.append(_make_pair_records(chunk, prediction))
    neighbors = {
        measure: _select_neighbors(
            candidates, scores[measure] * (model.uses_encoder | candidates.is_from_corpus), top
        )
        for measure, model in models.items()
    }
    return Ranking(neighbors, np.concatenate(pair_records))


def merge_pair_records(parts: list[np.ndarray]) -> np.ndarray:
    """Return each pair of the PAIR_DTYPE `parts` once, in order of (first, second)."""
    records = np.concatenate([np.empty(0, PAIR_DTYPE), *parts])
    keys = encode_pair_keys(records["first"], records["second"])
    return records.take(np.unique(keys, return_index=True)[1])


def _find_linked_pairs(evidence: NamedArrays, word_ids: np.ndarray) -> np.ndarray:
    """Return the sorted keys of the row pairs of `word_ids` with strong evidence in patterns."""
    row_by_evidence_row = find_indices(word_ids, evidence["word_ids"])
    first, second = (
        row_by_evidence_row.take(rows) for rows in split_pair_keys(evidence["link_keys"])
    )
    link_indices = np.flatnonzero((first >= 0) & (second >= 0))
    pairs = WordPairs.from_links(evidence, link_indices)
    is_equated = pairs.count_links(alias=1, abbreviation=1) > 0
    link_indices = link_indices[is_equated | opposites.detect_opposites(pairs)]
    return encode_pair_keys(first[link_indices], second[link_indices])


def _make_pair_records(batch: PairBatch, prediction: Prediction) -> np.ndarray:
    is_stored = prediction.synonym_probabilities >= _MIN_STORED_CONFIDENCE
    indices = np.flatnonzero(is_stored | prediction.is_opposite)
    records = np.zeros(len(indices), PAIR_DTYPE)
    records["first"], records["second"] = (word_ids[indices] for word_ids in batch.word_ids)
    records["confidence"] = prediction.synonym_probabilities[indices]
    records["opposite_probability"] = prediction.opposite_probabilities[indices]
    records["is_opposite"] = prediction.is_opposite[indices]
    records["corpus_similarity"] = batch.cosines[indices] / batch.local_density[indices]
    records["spelling_similarity"] = batch.spelling.bigram_similarity[indices]
    if batch.vectors:
        records["encoder_similarity"] = batch.encoder.similarities[indices]
    return records


def _select_neighbors(candidates: Candidates, scores: np.ndarray, top: int) -> np.ndarray:
    """Return the `top` records of each query by descending score, then alphabetically."""
    records, evidence = copy_records(candidates.records), candidates.batch.pairs.evidence
    records.reshape(-1)["score"][candidates.cells] = scores
    return sort_rows(records, _encode_sort_keys(records, evidence))[:, :top]


def _encode_sort_keys(records: np.ndarray, evidence: NamedArrays) -> np.ndarray:
    return encode_sort_keys(records, evidence["alphabetical_rank"].take(evidence["row_by_id"]))
