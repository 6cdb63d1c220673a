"""Word sketches and sketch differences."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from thes.arrays import find_indices, find_run_starts
from thes.errors import UsageError
from thes.query.lookup import resolve_pair, resolve_word
from thes.query.results import Difference, Partner
from thes.query.snapshot import IndexSnapshot, get_measure
from thes.scoring.measures import Measure, Weighting
from thes.scoring.pair_scorer import PairScorer, score_verb_arguments

_SIDES = ("word", "both", "neighbor")
# A context is assigned to one word if its logDice is higher by this margin: a Dice ratio of 4.
_LOG_DICE_MARGIN = 2.0


class _ContextProfile(NamedTuple):
    """Aligned arrays with one element per context of a word, sorted by feature id."""

    feature_ids: np.ndarray
    relation_ids: np.ndarray
    counts: np.ndarray
    scores: np.ndarray
    log_dice: np.ndarray
    relation_counts: np.ndarray


def build_sketch(
    snapshot: IndexSnapshot,
    query: str,
    pos: str | None,
    measure_name: str | None,
    relation: str | None,
    sort: str,
    *,
    top: int | None,
) -> list[Partner]:
    if sort not in ("typical", "score", "count"):
        raise UsageError(f"sort must be typical, score or count, got {sort!r}.")
    rows = []
    for word_id in resolve_word(snapshot, query, pos, include_rare=True):
        profile = _build_profile(snapshot, word_id, measure_name, relation)
        sort_keys = {
            "typical": (-profile.log_dice, profile.counts == 1),
            "score": (-profile.counts, -profile.scores),
            "count": (-profile.log_dice, -profile.counts),
        }[sort]
        salience = _compute_relation_salience(profile.relation_ids, profile.counts, profile.scores)
        indices = _select_top_per_group(profile.relation_ids, salience, sort_keys, top)
        columns = profile.counts, profile.scores, profile.log_dice, profile.relation_counts
        lemma, word_pos = snapshot.get_lemma_and_pos(word_id)
        rows += [
            Partner(lemma, word_pos, *context, *values)
            for context, values in _gather_rows(snapshot, profile.feature_ids, columns, indices)
        ]
    return rows


def compare_sketches(
    snapshot: IndexSnapshot,
    a: str,
    b: str,
    pos: str | None,
    measure_name: str | None,
    relation: str | None,
    *,
    top: int | None,
) -> list[Difference]:
    rows = []
    for pair in resolve_pair(snapshot, a, b, pos, include_rare=True):
        profiles = [_build_profile(snapshot, word_id, measure_name, relation) for word_id in pair]
        feature_ids = np.sort(np.concatenate([profile.feature_ids for profile in profiles]))
        feature_ids = feature_ids[find_run_starts(feature_ids)]
        relation_ids = snapshot.index.counts.feature_relation[feature_ids]
        counts, scores, log_dice = np.zeros((3, 2, len(feature_ids)))
        log_dice[:] = -np.inf
        for word_index, profile in enumerate(profiles):
            indices = np.searchsorted(feature_ids, profile.feature_ids)
            counts[word_index, indices] = profile.counts
            scores[word_index, indices] = profile.scores
            log_dice[word_index, indices] = profile.log_dice
        margins = log_dice[0] - log_dice[1]
        sides = np.select([margins >= _LOG_DICE_MARGIN, margins <= -_LOG_DICE_MARGIN], [0, 2], 1)
        # Shared contexts rank by the smaller Dice coefficient, the others by the difference.
        is_shared, dice = sides == 1, np.exp2(log_dice)
        strength = np.where(is_shared, dice.min(0), np.abs(dice[0] - dice[1]))
        is_singleton = np.where(is_shared, counts.min(0), counts.max(0)) == 1
        salience = _compute_relation_salience(relation_ids, counts.sum(0), scores.max(0))
        group_ids = relation_ids * np.int64(len(_SIDES)) + sides
        indices = _select_top_per_group(group_ids, salience, (-strength, is_singleton), top)
        columns = sides, *counts.astype(np.int64), *scores, *log_dice
        words = *snapshot.get_lemma_and_pos(pair[0]), snapshot.get_lemma(pair[1])
        for context, (side, *values) in _gather_rows(snapshot, feature_ids, columns, indices):
            values[-2:] = [None if value == -np.inf else value for value in values[-2:]]
            rows.append(Difference(*words, context[0], _SIDES[side], *context[1:], *values))
    return rows


def _build_profile(
    snapshot: IndexSnapshot, word_id: int, measure_name: str | None, relation: str | None
) -> _ContextProfile:
    table = snapshot.index.counts
    records = snapshot.read_context_counts(word_id, snapshot.get_relation_id(relation))
    feature_ids, counts = records["feature"].astype(np.intp), records["count"].astype(np.int64)
    relation_ids = table.feature_relation[feature_ids]
    relation_counts = np.bincount(relation_ids, counts).astype(np.int64)[relation_ids]
    # logDice (Rychlý 2008), with the marginals of the relation.
    log_dice = 14 + np.log2(2 * counts / (relation_counts + table.feature_total[feature_ids]))
    weighted_ids, _, weights = _compute_weights(snapshot, word_id, get_measure(measure_name))
    scores = np.append(weights, 0.0)[find_indices(weighted_ids, feature_ids)]
    return _ContextProfile(feature_ids, relation_ids, counts, scores, log_dice, relation_counts)


def _compute_weights(
    snapshot: IndexSnapshot, word_id: int, measure: Measure
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (feature ids, counts, weights), extending Hindle's noun weights to verbs."""
    is_verb = snapshot.get_pos(word_id) == "verb"
    if is_verb and measure.weighting is Weighting.COOCCURRENCE:
        return score_verb_arguments(snapshot.index, word_id)
    uses_lin_weights = is_verb and measure.weighting is Weighting.ARGUMENT_INFORMATION
    scorer = PairScorer(snapshot.index, "lin" if uses_lin_weights else measure.name)
    return scorer.compute_weights(word_id)


def _compute_relation_salience(
    relation_ids: np.ndarray, counts: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """Return, for each context, the sum of count * score over the contexts of its relation."""
    return np.bincount(relation_ids, counts * np.maximum(scores, 0.01)).take(relation_ids)


def _select_top_per_group(
    group_ids: np.ndarray, salience: np.ndarray, sort_keys: tuple[np.ndarray, ...], top: int | None
) -> np.ndarray:
    """Return the indices of each group's first `top` elements, by descending group `salience`.

    Within a group, the last of `sort_keys` is the primary key, as in `np.lexsort`.
    """
    order = np.lexsort((*sort_keys, group_ids, -salience))
    starts = find_run_starts(group_ids[order])
    ranks = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
    return order if top is None else order[ranks < top]


def _gather_rows(
    snapshot: IndexSnapshot,
    feature_ids: np.ndarray,
    columns: tuple[np.ndarray, ...],
    indices: np.ndarray,
) -> Iterator[tuple[tuple[str, str, str], tuple[Any, ...]]]:
    """Yield the decoded context and the column values at each of `indices`."""
    values = zip(*(column[indices].tolist() for column in columns), strict=True)
    return zip(snapshot.decode_features(feature_ids[indices]), values, strict=True)
