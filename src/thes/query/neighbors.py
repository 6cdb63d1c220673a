"""Nearest neighbours and reciprocal nearest neighbours."""

from collections.abc import Iterator

import numpy as np

from thes.arrays import find_indices
from thes.errors import UsageError
from thes.pos import HEADWORD_POS, POS
from thes.query.errors import WrongPosError
from thes.query.lookup import get_pos_codes, resolve_word
from thes.query.snapshot import IndexSnapshot, get_measure
from thes.scoring.measures import Measure
lazy from thes.query.results import Context, Neighbor, ReciprocalPair
lazy from thes.scoring.pair_scorer import PairScorer

_NOUNS_ONLY_MESSAGE = (
    "The measure {} uses only subjects and objects, so it applies to nouns and names. "
    "hindle-r uses all relations, and applies to every part of speech."
)


def select_measure(name: str | None, pos: str | None) -> Measure:
    """Return the measure called `name`, or raise UsageError if it does not apply to `pos`."""
    measure = get_measure(name)
    is_applicable = any(POS[code] in measure.pos for code in get_pos_codes(pos))
    if not is_applicable and measure.pos != HEADWORD_POS:
        raise UsageError(_NOUNS_ONLY_MESSAGE.format(measure.name))
    return measure


def filter_scorable_words(
    snapshot: IndexSnapshot, measure: Measure, word_ids: list[int]
) -> list[int]:
    """Return the `word_ids` that `measure` applies to, or raise WrongPosError if there are none."""
    if scorable_ids := [
        word_id for word_id in word_ids if snapshot.get_pos(word_id) in measure.pos
    ]:
        return scorable_ids
    lemma, pos = snapshot.get_lemma_and_pos(word_ids[0])
    reason = _NOUNS_ONLY_MESSAGE.format(measure.name)
    raise WrongPosError(f"{lemma!r} ({pos}) has no score. {reason}")


def read_entries(
    snapshot: IndexSnapshot, query: str, pos: str | None, measure: Measure, top: int | None
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield (word id, NEIGHBOR_DTYPE records) for each match of `query` that has neighbours."""
    table = snapshot.get_neighbor_table(measure)
    for word_id in filter_scorable_words(snapshot, measure, resolve_word(snapshot, query, pos)):
        if len(records := table.read_row(word_id)[:top]):
            yield word_id, records


def find_neighbors(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    context_count: int,
    *,
    top: int | None,
) -> list[Neighbor]:
    measure = select_measure(measure_name, pos)
    rows = []
    for word_id, records in read_entries(snapshot, query, pos, measure, top):
        abbreviation_ids = set[int]().union(*snapshot.get_abbreviation_pairs(word_id))
        neighbor_ids = records["neighbor"].tolist()
        contexts = _find_shared_contexts(snapshot, measure, word_id, neighbor_ids, context_count)
        rows += [
            Neighbor(
                *snapshot.get_lemma_and_pos(word_id),
                snapshot.get_lemma(neighbor_id),
                float(record["score"]),
                rank=row_index + 1,
                frequency=snapshot.get_frequency(neighbor_id),
                shared=int(record["shared_count"]),
                opposite=bool(record["is_opposite"]),
                abbreviation=neighbor_id in abbreviation_ids,
                contexts=contexts[row_index],
            )
            for row_index, (neighbor_id, record) in enumerate(
                zip(neighbor_ids, records, strict=True)
            )
        ]
    return rows


def _find_shared_contexts(
    snapshot: IndexSnapshot, measure: Measure, word_id: int, neighbor_ids: list[int], top: int
) -> list[tuple[Context, ...]]:
    """Return the `top` shared contexts of each neighbour, in the order that `explain` uses."""
    if top <= 0:
        return [()] * len(neighbor_ids)
    scorer = PairScorer(snapshot.index, measure.name)
    word_feature_ids, _, word_weights = scorer.compute_weights(word_id)
    contexts = []
    for neighbor_id in neighbor_ids:
        feature_ids, _, neighbor_weights = scorer.compute_weights(neighbor_id)
        aligned_weights = np.append(word_weights, 0)[find_indices(word_feature_ids, feature_ids)]
        is_shared = aligned_weights * neighbor_weights > 0
        contributions = measure.combine(
            np.abs(aligned_weights[is_shared], dtype=float),
            np.abs(neighbor_weights[is_shared], dtype=float),
        )
        order = np.argsort(-contributions, kind="stable")
        contexts.append(snapshot.get_contexts(feature_ids[is_shared][order[:top]]))
    return contexts


def find_reciprocal_pairs(
    snapshot: IndexSnapshot,
    pos: str | None,
    measure_name: str | None,
    min_frequency: int,
    max_frequency: int | None,
    *,
    top: int | None,
) -> list[ReciprocalPair]:
    if max_frequency is not None and min_frequency > max_frequency:
        raise UsageError(
            f"min_frequency ({min_frequency}) must not exceed max_frequency ({max_frequency})."
        )
    table = snapshot.get_neighbor_table(select_measure(measure_name, pos))
    frequencies, nearest_ids = snapshot.vocabulary.frequency, table.best_neighbor
    # Each pair is represented by its lower id, which is the more frequent word.
    word_ids = np.flatnonzero(nearest_ids > np.arange(len(nearest_ids)))
    word_ids = word_ids[nearest_ids[nearest_ids[word_ids]] == word_ids]
    word_ids = word_ids[frequencies[nearest_ids[word_ids]] >= min_frequency]
    if max_frequency is not None:
        word_ids = word_ids[frequencies[word_ids] <= max_frequency]
    word_ids = word_ids[np.argsort(-table.best_score[word_ids], kind="stable")]
    return [
        ReciprocalPair(
            *snapshot.get_lemma_and_pos(word_id),
            snapshot.get_lemma(nearest_ids[word_id]),
            float(table.best_score[word_id]),
            snapshot.get_frequency(word_id),
            snapshot.get_frequency(nearest_ids[word_id]),
            bool(table.best_is_opposite[word_id]),
        )
        for pos_code in get_pos_codes(pos)
        for word_id in word_ids[snapshot.vocabulary.pos[word_ids] == pos_code][:top].tolist()
    ]
