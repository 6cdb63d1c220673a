"""The filter options of an export."""

import math
from dataclasses import dataclass

from thes.errors import UsageError


@dataclass(frozen=True)
class Filters:
    """Conditions on exported words and pairs. Accepted pairs bypass all of them except `pos`."""

    pos: str | None = None
    top: int | None = None
    min_score: float | None = None
    min_frequency: int = 0  # applies to both words of a pair
    max_frequency: int | None = None
    reciprocal: bool = False
    min_confidence: float = 0.0
    include_opposites: bool = True
    accepted_only: bool = False

    def __post_init__(self) -> None:
        if self.top is not None and self.top < 1:
            raise UsageError(f"top must be at least 1 or 'all', got {self.top}.")
        if self.min_score is not None and math.isnan(self.min_score):
            raise UsageError(f"min_score must be a number, got {self.min_score}.")
        if self.max_frequency is not None and self.max_frequency < self.min_frequency:
            raise UsageError(
                f"max_frequency must be at least min_frequency ({self.min_frequency}), "
                f"got {self.max_frequency}."
            )
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"min_confidence must be between 0 and 1, got {self.min_confidence}.")

    @property
    def has_pair_filter(self) -> bool:
        """Whether any filter applies to pairs rather than to single words."""
        has_threshold = self.min_score is not None or self.min_confidence > 0
        return has_threshold or self.reciprocal or self.accepted_only

    @property
    def allows_unscored_pairs(self) -> bool:
        """Whether search rules may join words that have no score or rank in the thesaurus."""
        return self.min_score is None and not self.reciprocal and not self.accepted_only

    def allows_word(self, pos: str, frequency: float) -> bool:
        max_frequency = math.inf if self.max_frequency is None else self.max_frequency
        return self.pos in (None, pos) and self.min_frequency <= frequency <= max_frequency
