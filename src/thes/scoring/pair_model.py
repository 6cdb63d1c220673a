"""The learned pair model: class probabilities from a small network, and the score.

    x     = base * the product of exp(exponent * input) over the factors
    score = x / (x + midpoint)

A factor's input is a pair feature or one of the network's log probabilities. `base` is the cosine
of the contexts in a corpus-only model, and 1 in a model with an encoder.
scripts/fit_pair_model.py fits the parameters.

Where a word has a sense in the corpus that the encoder lacks, a model with an encoder moves its
score and its probability of synonym toward those of the corpus-only model, by the word's
domain weight.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import compress, product
from math import factorial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from xxhash import xxh3_64_hexdigest

from thes.scoring.opposites import detect_explicit_contrast
from thes.scoring.pair_features import (
    DOMAIN,
    ENCODER,
    PAIR_FEATURES,
    SOURCES,
    PairBatch,
    compute_features,
)
from thes.scoring.pair_operations import NUMPY_OPERATIONS, PairOperations

CORPUS_MODEL = "corpus"
GENERIC_MODEL = "generic"  # for an encoder that has no model of its own
PROBABILITY_FACTORS = ("synonym probability", "opposite probability")

type Features = Mapping[str, np.ndarray]


class Prediction(NamedTuple):
    """Each array has one element per pair."""

    scores: np.ndarray
    synonym_probabilities: np.ndarray
    opposite_probabilities: np.ndarray
    is_opposite: np.ndarray
    log_products: np.ndarray  # the sum of the factors' logarithms


class Adjustment(NamedTuple):
    name: str
    factor: float
    evidence: str


@dataclass(frozen=True)
class PairModel:
    """The field names are the keys of a model file. A model without `inputs` has no network.

    Attributes:
        exponents: The exponent of each factor, by name.
        midpoint: The product that maps to a score of 0.5.
        inputs: The names of the network's input features.
        baseline: Each feature's mean over random pairs, which stands for absent evidence.
        hidden_weights: Shape (hidden size, len(inputs) + 1), with the bias last.
        output_weights: Shape (2, hidden size + 1), with the bias last. The outputs are the log
            odds of synonym and of opposite, each against neither.
        synonym_offsets: Added to the log odds of synonym for each unit of a feature.
        opposite_threshold: The probability of opposite from which a pair is marked.
        corpus_model: In a model with an encoder, the fields of the corpus-only model.
    """

    exponents: dict[str, float]
    midpoint: float
    inputs: list[str] = field(default_factory=list)
    baseline: dict[str, float] = field(default_factory=dict)
    hidden_weights: list[list[float]] = field(default_factory=list)
    output_weights: list[list[float]] = field(default_factory=list)
    synonym_offsets: dict[str, float] = field(default_factory=dict)
    opposite_threshold: float = 1.0
    corpus_model: dict[str, Any] | None = None

    @classmethod
    def load(cls, name: str) -> Self:
        """Read the model file `name`, or the generic model if there is no such file."""
        path = get_model_directory() / f"{name}.json"
        path = path if path.exists() else path.with_stem(GENERIC_MODEL)
        corpus_model = None if name == CORPUS_MODEL else asdict(cls.load(CORPUS_MODEL))
        return cls(**json.loads(path.read_bytes()), corpus_model=corpus_model)

    @cached_property
    def feature_names(self) -> list[str]:
        names = [*self.inputs, *self.synonym_offsets, *self.exponents]
        if self._corpus_model:
            names += [DOMAIN, *self._corpus_model.feature_names]
        return [name for name in dict.fromkeys(names) if name not in PROBABILITY_FACTORS]

    @cached_property
    def _corpus_model(self) -> PairModel | None:
        return PairModel(**self.corpus_model) if self.corpus_model else None

    @cached_property
    def uses_encoder(self) -> bool:
        return any(PAIR_FEATURES[name].source == ENCODER for name in self.inputs)

    @cached_property
    def _layers(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self.hidden_weights), np.array(self.output_weights)

    def compute_probabilities(
        self, features: Features, pair_count: int, operations: PairOperations = NUMPY_OPERATIONS
    ) -> np.ndarray:
        """Return the probabilities of synonym and of opposite, with shape (2, pair_count)."""
        if not self.inputs:
            return np.zeros((2, pair_count))
        # In float64, the order of summation does not affect a float32 score.
        logits = operations.apply_network([features[name] for name in self.inputs], *self._layers)
        logits[0] += sum(offset * features[name] for name, offset in self.synonym_offsets.items())
        odds = np.exp(logits.clip(-25, 25))
        return np.asarray(odds / (1 + odds.sum(axis=0)))

    def compute_factors(
        self, batch: PairBatch, features: Features, corpus_prediction: Prediction | None = None
    ) -> tuple[np.ndarray, Features]:
        """Return the result of `compute_probabilities`, and each factor's logarithm by name."""
        probabilities = self.compute_probabilities(features, len(batch.pairs), batch.operations)
        inputs = {**features, **(compute_probability_inputs(probabilities) if self.inputs else {})}
        log_factors = {name: exponent * inputs[name] for name, exponent in self.exponents.items()}
        if corpus_model := self._corpus_model:
            corpus_prediction = corpus_prediction or corpus_model.predict_pairs(batch, features)
            log_ratios = corpus_prediction.log_products + features["cosine"]
            log_ratios -= sum(log_factors.values())
            log_ratios += np.log(self.midpoint / corpus_model.midpoint)
            log_factors[DOMAIN] = features[DOMAIN] * log_ratios
            # The encoder's evidence of opposites holds in any domain.
            indices = np.flatnonzero(features[DOMAIN])
            ratios = corpus_prediction.synonym_probabilities[indices] / probabilities[0, indices]
            probabilities[0, indices] *= ratios ** features[DOMAIN][indices]
        return probabilities, log_factors

    def predict_pairs(
        self,
        batch: PairBatch,
        features: Features | None = None,
        corpus_prediction: Prediction | None = None,
    ) -> Prediction:
        """Score `batch`. `features` are computed unless given.

        `corpus_prediction` is that of the corpus-only model, for a model with an encoder. Its
        opposites stand unless this model contradicts them.
        """
        features = features or compute_features(batch, self.feature_names)
        (synonym, opposite), log_factors = self.compute_factors(batch, features, corpus_prediction)
        log_products = sum(log_factors.values())
        products = np.exp(log_products)
        if not self.uses_encoder:
            products *= batch.cosines
        is_distinct = batch.pairs.first_ids != batch.pairs.second_ids
        scores = np.where(is_distinct, products / (products + self.midpoint), products > 0)
        is_opposite = (opposite >= self.opposite_threshold) | detect_explicit_contrast(batch.pairs)
        if corpus_prediction:
            is_opposite |= corpus_prediction.is_opposite
        # Siblings are contrasted in text as opposites are, but their polarity is negative.
        is_opposite &= (opposite > synonym) & (features.get("encoder polarity", 0) >= 0)
        is_opposite |= (features["affix"] > 0) & (synonym < 0.5)
        is_opposite &= is_distinct
        return Prediction(scores, synonym, opposite, is_opposite, np.asarray(log_products))

    def list_adjustments(self, batch: PairBatch) -> list[Adjustment]:
        """Return the factors that turn the positive cosine of a single pair into its score."""
        features = compute_features(batch, self.feature_names)
        probabilities = self.compute_probabilities(features, 1)
        descriptions = (f"the pair model gives {value:.1%}" for value in probabilities[:, 0])
        evidence = dict(zip(PROBABILITY_FACTORS, descriptions, strict=True))
        evidence[DOMAIN] = "one has a sense here that the encoder lacks, so contexts count for more"
        adjustments = []
        for name, log_factor in self.compute_factors(batch, features)[1].items():
            if log_factor[0]:
                if name not in evidence and (describe := PAIR_FEATURES[name].describe_evidence):
                    evidence[name] = describe(batch)
                adjustments.append(Adjustment(name, float(np.exp(log_factor[0])), evidence[name]))
        unscaled_score = batch.cosines[0] * np.prod([item.factor for item in adjustments])
        scale = self.predict_pairs(batch, features).scores[0] / unscaled_score
        return [*adjustments, Adjustment("scale", float(scale), "brings the score within 0 to 1")]

    def attribute_score(self, batch: PairBatch) -> dict[str, float]:
        """Return the Shapley value of each source for a single pair, and the "baseline" score.

        They sum to the score. The features of an absent source take their `baseline` values.
        """
        features = compute_features(batch, self.feature_names)
        scores = {}
        for presence in product((False, True), repeat=len(SOURCES)):
            present = frozenset(compress(SOURCES, presence))
            replaced = {
                name: np.array([self.baseline[name]])
                for name in features
                if PAIR_FEATURES[name].source in set(SOURCES) - present
            }
            scores[present] = float(self.predict_pairs(batch, features | replaced).scores[0])
        count = len(SOURCES)
        values = {
            source: sum(
                factorial(len(present))
                * factorial(count - len(present) - 1)
                / factorial(count)
                * (scores[present | {source}] - score)
                for present, score in scores.items()
                if source not in present
            )
            for source in SOURCES
        }
        return values | {"baseline": scores[frozenset()]}


def compute_probability_inputs(probabilities: np.ndarray) -> dict[str, np.ndarray]:
    """Return the inputs of PROBABILITY_FACTORS. Both rise as a pair becomes more synonymous."""
    synonym, opposite = probabilities
    inputs = np.log(synonym), np.log(synonym / (synonym + opposite))
    return dict(zip(PROBABILITY_FACTORS, inputs, strict=True))


def get_model_directory() -> Path:
    """Return the directory of the model files: THES_PAIR_MODELS, or that of the package."""
    return Path(os.environ.get("THES_PAIR_MODELS") or Path(__file__).parent / "models")


def hash_model_files(pattern: str, excluded_name: str = "") -> list[str]:
    paths = sorted(get_model_directory().glob(pattern))
    return [xxh3_64_hexdigest(path.read_bytes()) for path in paths if path.name != excluded_name]
