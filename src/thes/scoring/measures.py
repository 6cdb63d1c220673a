"""The similarity measures. Each is a weighting, a way to combine two weights and a normaliser."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np

from thes.errors import UsageError
from thes.pos import HEADWORD_POS

# Increment whenever the same counts would produce different neighbour tables.
SCORING_VERSION = 6


class Weighting(Enum):
    INFORMATION = auto()  # Lin's I, where positive
    ARGUMENT_INFORMATION = auto()  # Lin's I, for subjects and objects only
    PRESENCE = auto()  # 1 where Lin's I is positive
    COOCCURRENCE = auto()  # Hindle's C, of either sign
    SMOOTHED = auto()  # shifted, smoothed PPMI, for the synonym measure


class Combine(IntEnum):
    """The function of a shared feature's two weights that is summed into the overlap."""

    SUM = 0
    MIN = 1
    PRODUCT = 2

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        combined: np.ndarray = (np.add, np.minimum, np.multiply)[self](first, second)
        return combined


class Normalizer(Enum):
    """The overlap is divided by x (a + b) + y a b + z overlap + w, for rows with norms a and b."""

    NONE = (0.0, 0.0, 0.0, 1.0)
    TOTAL = (1.0, 0.0, 0.0, 0.0)
    UNION = (1.0, 0.0, -1.0, 0.0)
    LENGTH = (0.0, 1.0, 0.0, 0.0)

    def compute_norms(self, starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the norm of each CSR row: Euclidean for LENGTH, and otherwise the sum."""
        power = 2 if self is Normalizer.LENGTH else 1
        totals, is_nonempty = np.zeros(len(starts) - 1), np.diff(starts) > 0
        row_starts = starts[:-1][is_nonempty]
        totals[is_nonempty] = np.add.reduceat(weights.astype(float) ** power, row_starts)
        return totals ** (1 / power)

    def compute_divisor(
        self, overlap: np.ndarray, norm_a: np.ndarray, norm_b: np.ndarray
    ) -> np.ndarray:
        x, y, z, w = self.value
        divisor = x * (norm_a + norm_b) + y * norm_a * norm_b + z * overlap + w
        return np.where(divisor > 0, divisor, 1.0)


@dataclass(frozen=True)
class Measure:
    name: str
    description: str
    weighting: Weighting
    combine: Combine
    normalizer: Normalizer
    pos: tuple[str, ...] = HEADWORD_POS  # the supported parts of speech
    is_adjusted: bool = False  # whether a pair model ranks the neighbours

    @property
    def is_bounded(self) -> bool:
        """Whether scores lie between 0 and 1."""
        return self.normalizer is not Normalizer.NONE


_NOMINAL_POS = ("noun", "name")
MEASURES = frozendict(
    (measure.name, measure)
    for measure in (
        Measure(
            "lin",
            "the share of two words' information that lies in shared contexts (Lin 1998)",
            Weighting.INFORMATION,
            Combine.SUM,
            Normalizer.TOTAL,
        ),
        Measure(
            "synonym",
            "similarity of contexts, adjusted to put synonyms before opposites and siblings",
            Weighting.SMOOTHED,
            Combine.PRODUCT,
            Normalizer.LENGTH,
            is_adjusted=True,
        ),
        Measure(
            "hybrid",
            "contexts, a pretrained encoder and spelling, combined by a learned model of synonymy",
            Weighting.SMOOTHED,
            Combine.PRODUCT,
            Normalizer.LENGTH,
            is_adjusted=True,
        ),
        Measure(
            "hindle",
            "the information that two nouns share as subjects and objects",
            Weighting.ARGUMENT_INFORMATION,
            Combine.MIN,
            Normalizer.NONE,
            _NOMINAL_POS,
        ),
        Measure(
            "hindle-r",
            "the information that two words share in all relations",
            Weighting.INFORMATION,
            Combine.MIN,
            Normalizer.NONE,
        ),
        Measure(
            "cosine",
            "the cosine of two words' sets of contexts",
            Weighting.PRESENCE,
            Combine.PRODUCT,
            Normalizer.LENGTH,
        ),
        Measure(
            "dice",
            "Dice's coefficient of two words' sets of contexts",
            Weighting.PRESENCE,
            Combine.SUM,
            Normalizer.TOTAL,
        ),
        Measure(
            "jaccard",
            "Jaccard's coefficient of two words' sets of contexts",
            Weighting.PRESENCE,
            Combine.MIN,
            Normalizer.UNION,
        ),
        Measure(
            "hindle-1990",
            "the verbs with which two nouns are both positively or both negatively associated "
            "(Hindle 1990)",
            Weighting.COOCCURRENCE,
            Combine.MIN,
            Normalizer.NONE,
            _NOMINAL_POS,
        ),
    )
)
DEFAULT_MEASURES = ("lin", "synonym", "hybrid")

# (minimum corpus size in words, default min_count). Lin (1998) uses 100 at 64 million words.
_MIN_COUNTS = ((50_000_000, 100), (25_000_000, 50), (7_000_000, 20), (1_000_000, 10), (100_000, 5))


def get_synonym_measure(available_names: Collection[str]) -> str:
    """Return the best measure of synonymy among `available_names`."""
    return "hybrid" if "hybrid" in available_names else "synonym"


def resolve_measure(name: str) -> Measure:
    """Return the measure called `name`, ignoring case and accepting `_` for `-`."""
    try:
        return MEASURES[name.strip().lower().replace("_", "-")]
    except KeyError:
        raise UsageError(f"Unknown measure {name!r}. Use one of {', '.join(MEASURES)}.") from None


def get_default_min_count(token_count: int) -> int:
    """Return the minimum frequency of a headword in a corpus of `token_count` words."""
    return next((count for size, count in _MIN_COUNTS if token_count >= size), 3)
