"""The results of an evaluation."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

ALL = "all"


@dataclass(frozen=True, kw_only=True)
class Metric:
    """One measurement, computed from `count` of `total` words or pairs."""

    test: str
    thesaurus: str
    minus: str | None = None  # for the `difference` test: the thesaurus that is subtracted
    reference: str  # "WordNet", "Roget", "index", or the name of a ratings file
    pos: str = ALL
    band: str = ALL  # a range of corpus frequencies: "100-999"
    value: float | None  # None if `count` is too small
    error: float | None  # the standard error
    count: int
    total: int

    @classmethod
    def from_values(cls, values: np.ndarray, **fields: Any) -> Metric:
        """Return the mean and standard error of `values`, ignoring NaN."""
        fields.setdefault("total", values.size)
        values = values[~np.isnan(values)]
        count = len(values)
        return cls(
            value=float(values.mean()) if count else None,
            error=float(values.std(ddof=1)) / math.sqrt(count) if count > 1 else None,
            count=count,
            **fields,
        )


@dataclass(frozen=True)
class Report:
    """The result of `thes.evaluate`."""

    figures: list[Metric]
    notes: list[str]  # the tests that were skipped, and how to enable them

    def select(self, test: str, **fields: str) -> list[Metric]:
        """Return the metrics of `test` whose attributes have the values in `fields`."""
        conditions = {"test": test, **fields}.items()
        return [metric for metric in self.figures if conditions <= vars(metric).items()]
