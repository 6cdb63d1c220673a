"""Candidate synonym pairs for review, in descending order of confidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from thes.pos import POS, resolve_pos
from thes.query.lookup import resolve_word
from thes.query.neighbors import select_measure
from thes.query.snapshot import IndexSnapshot
from thes.review.confidence import CONFIDENCE_THRESHOLD
from thes.review.decisions import Decision, Decisions, PairKey, make_pair_key
from thes.review.learning import learn_confidences
from thes.scoring.measures import get_synonym_measure
from thes.store.index import Index


@dataclass(frozen=True)
class Candidate:
    word: str
    pos: str
    neighbor: str
    score: float
    confidence: float  # the estimated probability that the words are synonyms
    confident: bool  # whether the search exports include the pair by default
    opposite: bool  # whether the words are likely opposites
    decision: str | None = None

    @property
    def key(self) -> PairKey:
        return make_pair_key(self.word, self.pos, self.neighbor)


def resolve_review_measure(index: Index, measure_name: str | None, pos: str | None = None) -> str:
    """Return the canonical `measure_name`, by default the best of synonymy in `index`."""
    measure = select_measure(measure_name or get_synonym_measure(index.measures), pos)
    IndexSnapshot(index).get_neighbor_table(measure)  # raises if the table is missing
    return measure.name


def candidates(
    index: Index,
    decisions: Decisions,
    *,
    measure: str | None = None,
    pos: str | None = None,
    top: int | None = None,
    decided: bool = False,
    word: str | None = None,
) -> list[Candidate]:
    """List the pairs to review.

    Args:
        index: The open index, as in `Thesaurus.index`.
        decisions: The file that supplies each candidate's `decision`, and corrects the confidences.
        measure: The similarity measure; by default `hybrid` if the index has it, or `synonym`.
        pos: Include only this part of speech.
        top: The maximum number of candidates, or None for all.
        decided: Whether to include pairs that already have a decision.
        word: Include only the pairs of this word, with it as `Candidate.word`.

    Returns:
        Each pair once, in descending order of confidence.

    Raises:
        DecisionsError: The decisions file cannot be read.
        ThesError: `measure`, `pos` or `word` is invalid or not in the index.
    """
    decisions_by_pair = decisions.load(index)
    pairs = rank_candidates(
        index, decisions_by_pair, measure=measure, pos=pos, word=word, decided=decided
    )
    return [
        replace(pair, decision=entry.decision)
        if (entry := decisions_by_pair.get(pair.key))
        else pair
        for pair in islice(pairs, top)
    ]


def rank_candidates(
    index: Index,
    decisions_by_pair: Mapping[PairKey, Decision] = frozendict(),
    *,
    measure: str | None = None,
    pos: str | None = None,
    word: str | None = None,
    decided: bool = False,
) -> Iterator[Candidate]:
    """Return an iterator like the result of `candidates`, without `Candidate.decision`."""
    snapshot, pos = IndexSnapshot(index), pos and resolve_pos(pos)
    measure = resolve_review_measure(index, measure, pos)
    records, is_decided = learn_confidences(index, measure, decisions_by_pair)
    keep_mask = ~is_decided | decided
    if pos:
        keep_mask &= index.vocabulary.pos[records["word"]] == POS.index(pos)
    word_ids = [] if word is None else resolve_word(snapshot, word, pos)
    if word_ids:
        keep_mask &= np.isin(records["word"], word_ids) | np.isin(records["neighbor"], word_ids)
    indices = np.flatnonzero(keep_mask)
    # Non-negative floats sort as their bits do, and the low half keeps ties in their order.
    keys = indices - (records["confidence"][indices].view(np.int32).astype(np.int64) << 32)
    return (_make_candidate(snapshot, records[i], word_ids) for i in np.sort(keys) & 0xFFFFFFFF)


def _make_candidate(snapshot: IndexSnapshot, record: np.void, first_ids: list[int]) -> Candidate:
    """Convert a record of `rate_pairs`. A word in `first_ids` becomes `Candidate.word`."""
    word_id, neighbor_id = sorted(
        (record["word"], record["neighbor"]), key=lambda i: i not in first_ids
    )
    return Candidate(
        word=snapshot.get_lemma(word_id),
        pos=snapshot.get_pos(word_id),
        neighbor=snapshot.get_lemma(neighbor_id),
        score=float(record["score"]),
        confidence=float(record["confidence"]),
        confident=bool(record["confidence"] >= CONFIDENCE_THRESHOLD)
        and not (record["opposite"] or record["ambiguous"]),
        opposite=bool(record["opposite"]),
    )
