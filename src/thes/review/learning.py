"""A correction of the confidences, refitted to the editor's decisions.

It is a logistic regression with a Gaussian prior, added to the log odds of the pair model. With no
decisions, it changes nothing.
"""

from collections.abc import Collection, Mapping
from weakref import WeakKeyDictionary

import numpy as np

from thes.arrays import copy_records, expand_ranges, find_indices
from thes.pos import HEADWORD_POS, POS
from thes.review.confidence import rate_pairs
from thes.review.decisions import ACCEPT, Decision, PairKey
from thes.scoring.pair_evidence import encode_pair_keys
from thes.store.index import Index

# The prior means of the weights of the last two features, which derive from other decisions.
_WORD_WEIGHT, _TRIANGLE_WEIGHT = 0.5, 1.5
_PRIOR_PRECISION = 6.0
_NEWTON_STEP_COUNT = 8
_MAX_FITTED_DECISIONS = 5000  # the latest; more would not move so few weights
_MIN_CONFIDENCE = 0.003  # stands for the confidences that are too low to be stored

_learners: WeakKeyDictionary[Index, dict[str, _Learner]] = WeakKeyDictionary()


def learn_confidences(
    index: Index, measure_name: str, decisions_by_pair: Mapping[PairKey, Decision]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the records of `rate_pairs` with corrected confidences, and a mask of the decided.

    The records keep the order of `rate_pairs`.
    """
    records = rate_pairs(index, measure_name)
    if not decisions_by_pair or not len(records):
        return records, np.zeros(len(records), bool)
    learners = _learners.setdefault(index, {})
    if measure_name not in learners:
        learners[measure_name] = _Learner(index, records)
    return learners[measure_name].correct_records(decisions_by_pair)


class _Learner:
    def __init__(self, index: Index, records: np.ndarray) -> None:
        vocabulary, self._records = index.vocabulary, records
        self._sides = first, second = records["word"].copy(), records["neighbor"].copy()
        self._word_count = int(second.max()) + 1
        lemmas, pos_codes = vocabulary.lemmas.get_first(self._word_count), vocabulary.pos[first]
        pos_names = map(POS.__getitem__, vocabulary.pos[: self._word_count].tolist())
        self._id_by_word = {word: i for i, word in enumerate(zip(lemmas, pos_names, strict=True))}
        keys = encode_pair_keys(first, second)
        self._key_order = np.argsort(keys)
        self._sorted_keys = keys[self._key_order]
        confidence = records["confidence"].clip(_MIN_CONFIDENCE, 1 - _MIN_CONFIDENCE)
        self._logits = np.log(confidence / (1 - confidence))
        is_phrase = np.array([" " in lemma for lemma in lemmas])
        # Each has a spread of about 1 among the pairs near the top of the queue.
        features = (
            np.full(len(records), 2),
            self._logits / 2,
            *(2 * (pos_codes == POS.index(pos)) for pos in HEADWORD_POS),
            2 * (is_phrase[first] | is_phrase[second]),
            2 * records["corpus_similarity"].clip(max=3) - 2,
            (records["encoder_similarity"] - 0.7) * 6 * records["encoder_similarity"].any(),
            3 * records["spelling_similarity"] - 1,
            np.log(vocabulary.frequency[second] / index.manifest.min_count) - 1,
        )
        self._features = np.array(features, np.float32)
        self._latest: tuple[dict[PairKey, Decision], tuple[np.ndarray, np.ndarray]] | None = None

    def correct_records(
        self, decisions_by_pair: Mapping[PairKey, Decision]
    ) -> tuple[np.ndarray, np.ndarray]:
        if (latest := self._latest) and latest[0] == decisions_by_pair:
            return latest[1]
        rows = self._find_rows(decisions_by_pair)
        labels = np.array([entry.decision == ACCEPT for entry in decisions_by_pair.values()], int)
        rows, labels = rows[rows >= 0], labels[rows >= 0]
        records, is_decided = self._records, np.zeros(len(self._records), bool)
        if len(rows):
            is_decided[rows] = True
            records = copy_records(records)
            records["confidence"] = _apply_sigmoid(self._compute_logits(rows, labels))
        self._latest = dict(decisions_by_pair), (records, is_decided)
        return records, is_decided

    def _find_rows(self, pairs: Collection[PairKey]) -> np.ndarray:
        """Return the index of each of `pairs` in the records, or -1."""
        get_id, absent_id = self._id_by_word.get, self._word_count
        first_ids = np.array([get_id((word, pos), absent_id) for word, pos, _ in pairs])
        second_ids = np.array([get_id((word, pos), absent_id) for _, pos, word in pairs])
        return self._find_key_rows(encode_pair_keys(*np.sort([first_ids, second_ids], axis=0)))

    def _find_key_rows(self, keys: np.ndarray) -> np.ndarray:
        indices = find_indices(self._sorted_keys, keys)
        return np.where(indices >= 0, self._key_order[indices], -1)

    def _compute_logits(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        graph_features = np.array(
            [self._compute_word_effects(rows, labels), self._count_triangles(rows[labels == 1])]
        )
        rows, labels = rows[-_MAX_FITTED_DECISIONS:], labels[-_MAX_FITTED_DECISIONS:]
        matrix = np.vstack([self._features[:, rows], graph_features[:, rows]]).astype(float)
        prior = np.append(np.zeros(len(self._features)), [_WORD_WEIGHT, _TRIANGLE_WEIGHT])
        weights = prior.copy()
        for _ in range(_NEWTON_STEP_COUNT):
            probabilities = _apply_sigmoid(self._logits[rows] + weights @ matrix)
            gradient = matrix @ (probabilities - labels) + _PRIOR_PRECISION * (weights - prior)
            # A floor on the variances keeps Newton's method from overshooting.
            hessian = matrix * (probabilities * (1 - probabilities)).clip(min=0.1) @ matrix.T
            weights -= np.linalg.solve(hessian + _PRIOR_PRECISION * np.eye(len(prior)), gradient)
        weights = weights.astype(np.float32)
        return np.asarray(
            self._logits + weights[:-2] @ self._features + weights[-2:] @ graph_features
        )

    def _compute_word_effects(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return each pair's sum, over its words, of the mean surprise of their other decisions."""
        residuals, counts = np.zeros((2, len(self._records)), np.float32)
        residuals[rows], counts[rows] = labels - self._records["confidence"][rows], 1
        word_ids = np.concatenate([side[rows] for side in self._sides])
        word_residuals = np.bincount(word_ids, np.tile(residuals[rows], 2), self._word_count)
        word_counts = np.bincount(word_ids, minlength=self._word_count)
        return np.sum(
            [
                (word_residuals[side] - residuals) / (word_counts[side] - counts + 1)
                for side in self._sides
            ],
            axis=0,
        )

    def _count_triangles(self, accepted_rows: np.ndarray) -> np.ndarray:
        """Return log2(1 + n) for each pair, if n words are accepted synonyms of both its words."""
        first, second = (side[accepted_rows] for side in self._sides)
        keys = np.sort(np.append(encode_pair_keys(first, second), encode_pair_keys(second, first)))
        centers, partners = keys >> 32, keys & 0xFFFFFFFF
        later_starts = np.arange(1, len(keys) + 1)
        lengths = np.searchsorted(centers, centers, side="right") - later_starts
        later_partners = partners[expand_ranges(later_starts, lengths)]
        path_keys = encode_pair_keys(np.repeat(partners, lengths), later_partners)
        rows = self._find_key_rows(path_keys)
        counts = np.bincount(rows[rows >= 0], minlength=len(self._records))
        return np.log2(1 + counts, dtype=np.float32)


def _apply_sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))
