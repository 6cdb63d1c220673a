"""Evidence that two words are opposites: patterns in the text, and affixes."""

from collections.abc import Mapping, Sequence

import numpy as np

from thes.scoring.pair_evidence import WordPairs, encode_pair_keys, match_keys

_LINK_WEIGHTS = frozendict(
    {"contrast": 1.0, "range": 1.0, "parallel": 1.4, "or": 0.1, "conj": 0.03}
)
CONTRAST_LINK_TYPES = tuple(_LINK_WEIGHTS)
# The weighted link count that marks opposites at the reference frequency. It grows sublinearly.
_LINK_THRESHOLD = 2.5
_REFERENCE_FREQUENCY = 500
_FREQUENCY_EXPONENT = 0.7
_EXPLICIT_CONTRAST_THRESHOLD = 5

_LINK_DESCRIPTIONS = frozendict(
    {
        "affix": "they differ by an opposing affix",
        "contrast": 'contrasted {}, as in "either X or Y" or "X but Y"',
        "range": 'the ends of a range {}, as in "from X to Y"',
        "parallel": 'set under one repeated word {}, as in "X prices and Y prices"',
        "or": 'joined by "or" {}',
        "conj": "coordinated {}",
        "alias": 'one names the other {}, as in "X, also called Y" or "X (Y)"',
        "abbreviation": "one is defined as short for the other {}",
    }
)


def detect_opposites(pairs: WordPairs) -> np.ndarray:
    """Return a mask of the `pairs` that this evidence alone shows to be opposites."""
    return np.asarray(compute_contrast(pairs) + pairs.count_links(affix=1) >= 1)


def match_opposites(
    opposite_keys: np.ndarray, first_ids: np.ndarray, second_ids: np.ndarray
) -> np.ndarray:
    """Return a mask of the pairs that are in `PairTable.opposite_keys`, in either order."""
    keys = encode_pair_keys(np.minimum(first_ids, second_ids), np.maximum(first_ids, second_ids))
    is_opposite = np.zeros(len(keys), bool)
    is_opposite[match_keys(opposite_keys, keys)[0]] = True
    return is_opposite


def detect_explicit_contrast(pairs: WordPairs) -> np.ndarray:
    """Return a mask of the `pairs` that the text contrasts far more often than it does siblings."""
    return compute_contrast(pairs, {"contrast": 1, "range": 1}) >= _EXPLICIT_CONTRAST_THRESHOLD


def compute_contrast(
    pairs: WordPairs, link_weights: Mapping[str, float] = _LINK_WEIGHTS
) -> np.ndarray:
    """Return each pair's weighted link count, divided by the threshold for its frequency."""
    contrasts = pairs.count_links(**link_weights)
    linked_indices = np.flatnonzero(contrasts)
    relative_frequency = pairs.mean_frequency[linked_indices] / _REFERENCE_FREQUENCY
    contrasts[linked_indices] /= _LINK_THRESHOLD * relative_frequency**_FREQUENCY_EXPONENT
    return contrasts


def describe_links(
    pairs: WordPairs, link_types: Sequence[str] = ("affix", *CONTRAST_LINK_TYPES)
) -> list[str]:
    """Return a description of each of `link_types` that the first pair has."""
    return [
        _LINK_DESCRIPTIONS[link_type].format("once" if count == 1 else f"{count:,} times")
        for link_type in link_types
        if (count := int(pairs.count_links(**{link_type: 1})[0]))
    ]
