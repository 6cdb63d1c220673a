"""Worker tasks of the scoring stage, which exchange array files in a scratch directory."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from thes.arrays import compute_offsets, view_as_bytes
from thes.pos import HEADWORD_POS, POS
from thes.scoring import neighborhood, opposites, ranking
from thes.scoring.measures import MEASURES
from thes.scoring.pair_evidence import build_evidence, summarize_contexts
from thes.scoring.pair_model import PairModel
from thes.scoring.triangle import SearchPart, describe_rows, merge_neighbors
from thes.scoring.weights import (
    ContextCounts,
    WeightBlock,
    compute_weight_block,
    count_arguments,
    count_columns,
)
from thes.scoring.word_vectors import WordVectors, build_word_vectors, quantize_vectors
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.index import Index
from thes.store.neighbors import NEIGHBOR_DTYPE, write_neighbors_part
from thes.store.pairs import PairTable
lazy from thes.scoring.search import WeightMatrix, build_matrix, search_neighbors
lazy from thes.scoring.vector_search import search_vectors


def count_table_rows(index: Index) -> int:
    """Return the number of words that reach min_count. They have the lowest ids."""
    return index.vocabulary.count_frequent_words(index.manifest.min_count)


def get_headword_ids(index: Index, parts_of_speech: Sequence[str] = HEADWORD_POS) -> np.ndarray:
    pos_codes = index.vocabulary.pos[: count_table_rows(index)]
    return np.flatnonzero(np.isin(pos_codes, [POS.index(pos) for pos in parts_of_speech]))


def save_arrays(path: Path, arrays: dict[str, np.ndarray]) -> Path:
    return write_array_file(path, arrays, {"names": list(arrays)})


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    # Verifying checksums would make every task read the whole of a file from this same build.
    array_file = ArrayFile(path)
    return {name: array_file.read_unchecked(name) for name in array_file.metadata["names"]}


def write_weights(
    index: Index, measure_names: Sequence[str], word_ids: np.ndarray, output_path: Path
) -> Path:
    """Write the context summary of `word_ids`, and their weights by measure and part of speech."""
    contexts = ContextCounts(index, word_ids)
    arrays = summarize_contexts(contexts, count_table_rows(index))
    for name in measure_names:
        starts, columns, weights = compute_weight_block(contexts, MEASURES[name].weighting)
        row_lengths = np.diff(starts)
        for pos in MEASURES[name].pos:
            row_mask = index.vocabulary.pos[word_ids] == POS.index(pos)
            entry_mask = np.repeat(row_mask, row_lengths)
            arrays[f"{name} {pos} starts"] = compute_offsets(row_lengths[row_mask])
            arrays[f"{name} {pos} columns"] = columns[entry_mask]
            arrays[f"{name} {pos} weights"] = weights[entry_mask]
    return save_arrays(output_path, arrays)


def write_evidence(index: Index, weight_paths: Sequence[Path], output_path: Path) -> Path:
    summaries = [load_arrays(path) for path in weight_paths]
    return save_arrays(output_path, build_evidence(index, get_headword_ids(index), summaries))


def write_search(
    index: Index,
    pos: str,
    measure_name: str,
    weight_paths: Sequence[Path],
    top: int,
    part: SearchPart,
    output_path: Path,
) -> Path:
    """Write the `top` nearest neighbours of each headword of `pos`."""
    word_ids = get_headword_ids(index, [pos])
    matrix = _read_matrix(index, pos, measure_name, weight_paths)
    rows = describe_rows(index, word_ids)
    neighbors, _ = search_neighbors(matrix, rows, top, part=part)
    neighbors["neighbor"] = word_ids.take(neighbors["neighbor"])
    arrays = {"word_ids": word_ids, "tie_order": word_ids[rows.order], "neighbors": neighbors}
    return save_arrays(output_path, arrays)


def write_candidate_search(
    index: Index,
    pos: str,
    weight_paths: Sequence[Path],
    evidence_path: Path,
    encoder_path: Path | None,
    top: int,
    part: SearchPart,
    output_path: Path,
) -> Path:
    """Write the result of `ranking.search_candidates` for the headwords of `pos`."""
    word_ids = get_headword_ids(index, [pos])
    rows = describe_rows(index, word_ids)
    encoder_neighbors = load_arrays(encoder_path)["neighbors"] if encoder_path else None
    # The evidence is unmapped before the matrix is read, which lowers the peak memory.
    extras = ranking.find_extra_pairs(word_ids, rows, load_arrays(evidence_path), encoder_neighbors)
    matrix = _read_matrix(index, pos, "synonym", weight_paths)
    arrays = ranking.search_candidates(matrix, word_ids, rows, extras, top, part)
    return save_arrays(output_path, arrays | {"tie_order": word_ids[rows.order]})


def write_encoder_search(index: Index, pos: str, part: SearchPart, output_path: Path) -> Path:
    """Write the nearest neighbours by encoder of each headword of `pos`, as rows of "word_ids"."""
    word_ids = get_headword_ids(index, [pos])
    arrays = quantize_vectors(index.vectors.vectors[word_ids], index.vocabulary.pos[word_ids])
    vectors, norms = arrays["vectors"][:-1], arrays["norms"][:-1]
    neighbors = search_vectors(vectors, norms, ranking.ENCODER_CANDIDATE_COUNT, part)
    arrays = {"word_ids": word_ids, "tie_order": np.arange(len(word_ids)), "neighbors": neighbors}
    return save_arrays(output_path, arrays)


def merge_search_parts(part_paths: Sequence[Path], output_path: Path) -> Path:
    """Write the result of a whole search, given those of all its parts."""
    parts = [load_arrays(path) for path in part_paths]
    arrays = parts[0].copy()
    arrays["neighbors"] = merge_neighbors(
        [part["neighbors"] for part in parts], arrays["tie_order"]
    )
    if "extra_records" in arrays:
        arrays["extra_records"] = records = arrays["extra_records"].copy()
        for field in "score", "shared_count":  # zero in all parts but one
            records[field] = sum(part["extra_records"][field] for part in parts)
    return save_arrays(output_path, arrays)


def _read_matrix(
    index: Index, pos: str, measure_name: str, weight_paths: Sequence[Path]
) -> WeightMatrix:
    def read_blocks() -> Iterator[WeightBlock]:
        for arrays in map(load_arrays, weight_paths):
            fields = (arrays[f"{measure_name} {pos} {field}"] for field in WeightBlock._fields)
            yield WeightBlock(*fields)

    measure = MEASURES[measure_name]
    return build_matrix(read_blocks, count_columns(index, measure.weighting), measure)


def write_word_statistics(
    index: Index,
    search_paths: Sequence[Path],
    encoder_paths: Sequence[Path],
    evidence_path: Path,
    neighborhood_path: Path,
    vectors_path: Path | None,
) -> None:
    """Write the neighbourhood model and, unless `vectors_path` is None, the `WordVectors`."""
    word_ids = range(count_table_rows(index))
    records = _load_neighbors(
        search_paths, "neighbors", word_ids, neighborhood.INPUT_NEIGHBOR_COUNT
    )
    model = neighborhood.fit_model(records, load_arrays(evidence_path))
    save_arrays(neighborhood_path, model)
    if vectors_path:
        arrays = quantize_vectors(index.vectors.vectors, index.vocabulary.pos[: len(word_ids)])
        vectors = build_word_vectors(
            arrays | {"polarity_weights": index.vectors.polarity_weights},
            [(part["word_ids"], part["neighbors"]) for part in map(load_arrays, encoder_paths)],
            neighborhood.list_nearest_pairs(model.__getitem__),
            index.vocabulary.frequency,
        )
        save_arrays(vectors_path, vectors.to_arrays())


def write_ranking(
    models: Mapping[str, PairModel],
    top: int,
    input_paths: Mapping[str, Path],
    query_rows: range,
    output_path: Path,
) -> Path:
    """Write each measure's neighbours of one batch of words, and the pair model's predictions."""
    inputs = {name: load_arrays(path) for name, path in input_paths.items()}
    candidates = ranking.collect_candidates(
        inputs["search"],
        query_rows,
        inputs["evidence"],
        inputs["neighborhood"].__getitem__,
        WordVectors.from_arrays(inputs["vectors"]) if "vectors" in inputs else None,
    )
    neighbors, pairs = ranking.rank_candidates(candidates, models, top)
    return save_arrays(output_path, neighbors | {"word_ids": candidates.query_ids, "pairs": pairs})


def write_argument_counts(index: Index, output_path: Path) -> Path:
    return save_arrays(output_path, {"argument_counts": count_arguments(index)})


def write_table_part(
    array_name: str,
    input_paths: Sequence[Path],
    pairs_path: Path,
    word_ids: range,
    top: int,
    output_path: Path,
) -> np.ndarray:
    """Write the neighbour table's rows for `word_ids`, and return the first record of each."""
    records = _load_neighbors(input_paths, array_name, word_ids, top)
    first_ids = np.repeat(np.arange(word_ids.start, word_ids.stop), top)
    records["is_opposite"] = opposites.match_opposites(
        PairTable.open(pairs_path).opposite_keys, first_ids, records["neighbor"].ravel()
    ).reshape(records.shape)
    keep_mask = records["score"] > 0
    records["is_opposite"] &= keep_mask
    flat_records = view_as_bytes(records)[keep_mask].view(NEIGHBOR_DTYPE)
    write_neighbors_part(output_path, keep_mask.sum(axis=1), flat_records)
    return records[:, 0].copy()


def _load_neighbors(
    input_paths: Sequence[Path], array_name: str, word_ids: range, top: int
) -> np.ndarray:
    """Return neighbour records of shape (len(word_ids), top), padded with score 0."""
    records = np.zeros((len(word_ids), top), NEIGHBOR_DTYPE)
    for part in map(load_arrays, input_paths):
        source_rows = slice(*np.searchsorted(part["word_ids"], [word_ids.start, word_ids.stop]))
        target_rows = part["word_ids"][source_rows] - word_ids.start
        part_records = part[array_name][source_rows, :top]
        view_as_bytes(records)[target_rows, : part_records.shape[1]] = view_as_bytes(part_records)
    return records
