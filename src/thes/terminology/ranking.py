"""Termhood: a weighted sum of seven features of each candidate. Logarithms are to base 10."""

from typing import NamedTuple

import numpy as np

from thes.store.terms import TermWords

WEIGHTS = frozendict(
    variety=2.4,
    keyed_frequency=0.95,
    single_frequency=-1.3,
    familiarity=-0.55,
    fragment_rate=-1.45,
    nominality=1.25,
    symbol=-1.5,
)
# With a reference index, this times the keyness is added, so that shared terms are demoted.
_CONTRAST_WEIGHT, _MAX_CONTRAST = 2.0, 1.0
_MAX_KEYNESS = 2.0
_ACRONYM_KEYNESS_DISCOUNT = 0.3
_GENERAL_SMOOTHING = 1e-7
_BATCH_SIZE = 1 << 14
_WORDS_PER_MIN_FREQUENCY = 1_000_000


class Reference(NamedTuple):
    """The baseline of keyness."""

    frequencies: np.ndarray  # by word id: the share of running words
    smoothing: float  # added to each of `frequencies`


def get_default_min_frequency(word_count: int) -> int:
    return 1 + word_count // _WORDS_PER_MIN_FREQUENCY


class TermScorer:
    """Scores TERM_CANDIDATE_DTYPE records. The default `reference` is the general language."""

    def __init__(self, words: TermWords, reference: Reference | None = None) -> None:
        self._words, self._has_reference = words, reference is not None
        self._reference = reference or Reference(
            words.records["general_frequency"], _GENERAL_SMOOTHING
        )

    def compute_termhood(self, candidates: np.ndarray) -> np.ndarray:
        termhood = np.zeros(len(candidates), np.float32)
        for start in range(0, len(candidates), _BATCH_SIZE):
            rows = slice(start, start + _BATCH_SIZE)
            features = self.compute_features(candidates[rows])
            for name, weight in WEIGHTS.items():
                termhood[rows] += weight * features[name]
            if self._has_reference:
                contrast = np.minimum(self.compute_keyness(candidates[rows]), _MAX_CONTRAST)
                termhood[rows] += _CONTRAST_WEIGHT * contrast
        return termhood

    def compute_keyness(self, candidates: np.ndarray) -> np.ndarray:
        """Return the mean log ratio of the content words' frequency to the reference's."""
        word_ids, is_content = self._words.get_content_words(candidates)
        return np.asarray(self._compute_log_ratios(word_ids).mean(axis=0, where=is_content))

    def compute_strength(self, candidates: np.ndarray) -> np.ndarray:
        """Return the logDice of each phrase, and 0 for a single word."""
        word_ids, is_content = self._words.get_content_words(candidates)
        mean_counts = self._words.records["count"][word_ids].mean(axis=0, where=is_content)
        log_dice = 14 + np.log2(candidates["count"] / mean_counts)
        return np.where(is_content[1:].any(axis=0), log_dice, 0)

    def compute_features(self, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Return an array for each key of WEIGHTS."""
        word_ids, is_content = self._words.get_content_words(candidates)
        words, reference = self._words.records.take(word_ids), self._reference
        is_single = ~is_content[1:].any(axis=0)
        log_counts = np.log10(candidates["limited_count"])
        keyness = np.clip(self._compute_log_ratios(word_ids), 0, _MAX_KEYNESS)
        name_shares = words["name_share"].astype(np.float32)
        keyness *= 1 - name_shares
        keyness *= 1 - _ACRONYM_KEYNESS_DISCOUNT * words["is_acronym"]

        is_unknown = words["general_frequency"] == 0
        nominality = name_shares.min(axis=0) - words["lower_share"].astype(np.float32).max(axis=0)
        fragment_rates = candidates["cut_count"] / candidates["count"]
        if self._words.head_position == "first":
            fragment_rates /= 2  # a complete term is often followed by an adjective or a complement
        else:
            nominality += words["modifier_share"][0]
        # An unknown capitalized word is often a variable in a formula, and a phrase of unknown
        # words is usually in another language.
        nominality -= np.where(
            is_single,
            is_unknown[0] * name_shares[0],
            is_unknown.mean(axis=0, where=is_content),
        )
        max_frequencies = reference.frequencies[word_ids].max(axis=0)
        return {
            "variety": np.log10(candidates["variety"]),
            "keyed_frequency": log_counts * keyness.mean(axis=0, where=is_content),
            "single_frequency": log_counts * (is_single & ~words["is_compound"][0]),
            "familiarity": np.log10(1 + max_frequencies / reference.smoothing),
            "fragment_rate": fragment_rates,
            "nominality": nominality,
            # An acronym can modify a noun: "IP address".
            "symbol": (words["is_symbol"] & (is_single | ~words["is_acronym"])).any(axis=0),
        }

    def _compute_log_ratios(self, word_ids: np.ndarray) -> np.ndarray:
        shares = self._words.records["count"][word_ids] / max(self._words.corpus_size, 1)
        frequencies, smoothing = self._reference
        return np.asarray(np.log10(shares / (frequencies[word_ids] + smoothing)))
