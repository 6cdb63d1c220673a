"""The similarity score of a word pair and its decomposition."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from thes.errors import UsageError
from thes.query.lookup import resolve_pair
from thes.query.neighbors import filter_scorable_words, select_measure
from thes.query.results import Evidence, Similarity
from thes.query.snapshot import IndexSnapshot
from thes.scoring.pair_scorer import Explanation, Opposition, PairScorer

CONTEXT_ORDERS = ("attested", "share")
_WELL_ATTESTED_COUNT = 3


def compute_similarity(
    snapshot: IndexSnapshot, a: str, b: str, pos: str | None, measure_name: str | None
) -> list[Similarity]:
    return [
        Similarity(*pair, explanation.score, len(explanation.features), opposition.is_likely)
        for pair, explanation, opposition in _score_pairs(snapshot, a, b, pos, measure_name)
    ]


def explain_similarity(
    snapshot: IndexSnapshot,
    a: str,
    b: str,
    pos: str | None,
    measure_name: str | None,
    sort: str | None,
    *,
    top: int | None,
) -> list[Evidence]:
    if sort not in (None, *CONTEXT_ORDERS):
        raise UsageError(f"sort must be one of {', '.join(CONTEXT_ORDERS)}, got {sort!r}.")
    rows = []
    for pair, explanation, opposition in _score_pairs(snapshot, a, b, pos, measure_name):
        make_row = partial(Evidence, *pair, explanation.score)
        order = np.arange(len(explanation.shares))
        if sort == "attested" or (sort is None and explanation.sources):
            order = _order_contexts(explanation)
        columns = (
            explanation.shares,
            explanation.counts_a,
            explanation.counts_b,
            explanation.weights_a,
            explanation.weights_b,
        )
        rows += [
            make_row("context", share, *context, *values)
            for context, share, *values in zip(
                snapshot.decode_features(explanation.features[order[:top]]),
                *(column[order[:top]].tolist() for column in columns),
                strict=True,
            )
        ]
        if not len(explanation.features):
            rows.append(make_row("rest", explanation.score, note="no shared contexts"))
        elif top and len(remainder := explanation.shares[order[top:]]):
            note = f"{len(remainder):,} more shared context{'s' if len(remainder) > 1 else ''}"
            rows.append(make_row("rest", float(remainder.sum()), note=note))
        for source, value in explanation.sources.items():
            rows.append(make_row("source", 0.0, contribution=value, note=source))
        for adjustment in explanation.adjustments:
            note = f"{adjustment.name}: {adjustment.evidence}"
            rows.append(make_row("adjustment", 0.0, factor=adjustment.factor, note=note))
        kind = "opposite" if opposition.is_likely else "hint"
        rows += [make_row(kind, 0.0, note=note) for note in opposition.evidence]
    return rows


def _order_contexts(explanation: Explanation) -> np.ndarray:
    """Return the contexts' indices: by share, but those that are rare with either word last."""
    min_counts = np.minimum(explanation.counts_a, explanation.counts_b)
    return np.argsort(-min_counts.clip(max=_WELL_ATTESTED_COUNT).astype(int), kind="stable")


def _score_pairs(
    snapshot: IndexSnapshot, a: str, b: str, pos: str | None, measure_name: str | None
) -> Iterator[tuple[tuple[str, str, str], Explanation, Opposition]]:
    """Yield ((word, pos, neighbor), explanation, opposition) per shared part of speech."""
    measure = select_measure(measure_name, pos)
    scorer = PairScorer(snapshot.index, measure.name)
    neighbor_id_by_word = dict(resolve_pair(snapshot, a, b, pos))
    for word_id in filter_scorable_words(snapshot, measure, list(neighbor_id_by_word)):
        neighbor_id = neighbor_id_by_word[word_id]
        yield (
            (*snapshot.get_lemma_and_pos(word_id), snapshot.get_lemma(neighbor_id)),
            scorer.explain_pair(word_id, neighbor_id),
            scorer.detect_opposition(word_id, neighbor_id),
        )
