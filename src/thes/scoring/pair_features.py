"""The inputs of the pair model: symmetric features of a word pair, by source of evidence.

An index stores its model with these feature names, so a changed definition needs a new name.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from thes.pos import POS
from thes.scoring import neighborhood, opposites, spelling
from thes.scoring.neighborhood import NeighborhoodModel
from thes.scoring.pair_evidence import WordPairs
from thes.scoring.pair_operations import NUMPY_OPERATIONS, PairOperations
from thes.scoring.word_vectors import VectorComparison, WordVectors

CORPUS, ENCODER, SPELLING = SOURCES = ("corpus", "encoder", "spelling")
# Properties of each word alone. They condition the model, but are no evidence of similarity.
PRIOR = "prior"
DOMAIN = "domain"
_COSINE_FLOOR = 0.002
_ABSENT_RANK = 32
# Lookup tables, by rank; 0 stands for absent.
_CLOSENESS_WEIGHTS = np.append(0, np.arange(1, 256) ** -0.5)
_LOG_RANKS = np.log([_ABSENT_RANK, *range(1, 256)])


@dataclass(frozen=True)
class PairBatch:
    """Word pairs with their context overlap. Each array has one element per pair.

    A property that has two values per pair gives that of the more frequent word first.
    """

    pairs: WordPairs
    cosines: np.ndarray
    shared_counts: np.ndarray
    neighborhood: NeighborhoodModel
    vectors: WordVectors | None = None
    operations: PairOperations = NUMPY_OPERATIONS

    def __getitem__(self, selection: slice | np.ndarray) -> PairBatch:
        pairs = self.pairs
        return replace(
            self,
            pairs=WordPairs(
                pairs.evidence, pairs.first_ids[selection], pairs.second_ids[selection]
            ),
            cosines=self.cosines[selection],
            shared_counts=self.shared_counts[selection],
        )

    @cached_property
    def word_ids(self) -> tuple[np.ndarray, np.ndarray]:
        first, second = self.pairs.first_ids, self.pairs.second_ids
        return np.minimum(first, second), np.maximum(first, second)

    @cached_property
    def _rows(self) -> tuple[np.ndarray, np.ndarray]:
        return np.minimum(*self.pairs.rows), np.maximum(*self.pairs.rows)

    def get_word_values(self, array_name: str, side: int) -> np.ndarray:
        return self.pairs.evidence[array_name].take(self._rows[side])

    @cached_property
    def pos_codes(self) -> np.ndarray:
        return self.get_word_values("pos", 0)

    @cached_property
    def log_densities(self) -> list[np.ndarray]:
        densities = self.neighborhood("local_density")
        return [np.log(densities.take(word_ids, mode="clip")) for word_ids in self.word_ids]

    @cached_property
    def local_density(self) -> np.ndarray:
        return neighborhood.get_local_density(self.neighborhood, self.pairs)

    @cached_property
    def mutual_ranks(self) -> tuple[np.ndarray, np.ndarray]:
        forward, reverse = neighborhood.get_mutual_ranks(self.neighborhood, self.pairs)
        swap_bits = (forward ^ reverse) * (self.pairs.first_ids > self.pairs.second_ids)
        return (forward ^ swap_bits).astype(np.intp), (reverse ^ swap_bits).astype(np.intp)

    @cached_property
    def log_frequencies(self) -> list[np.ndarray]:
        return [self.get_word_values("log_frequency", side) for side in (0, 1)]

    @cached_property
    def relation_similarity(self) -> np.ndarray:
        """The Bhattacharyya coefficient of the two words' distributions over relations."""
        profiles = self.pairs.evidence["relation_profiles"]
        weights = np.ones((1, profiles.shape[1]), np.int8)
        (products,) = self.operations.multiply_row_pairs(profiles, weights, *self.pairs.rows)
        return np.asarray(np.minimum(products / 255**2, 1))

    @cached_property
    def frequency_per_million(self) -> np.ndarray:
        return np.asarray(self.pairs.mean_frequency * (1e6 / self.pairs.evidence["corpus_size"]))

    @cached_property
    def spelling(self) -> spelling.SpellingComparison:
        spellings = self.pairs.evidence["spellings"]
        return spelling.compare_spellings(
            *(spellings.take(rows, axis=1) for rows in self.pairs.rows)
        )

    @cached_property
    def encoder(self) -> VectorComparison:
        assert self.vectors is not None, "Encoder features require PairBatch.vectors."
        pairs = self.pairs
        return self.vectors.compare_words(pairs.first_ids, pairs.second_ids, self.operations)


class PairFeature(NamedTuple):
    """A model input. One that has `describe_evidence` is the logarithm of a score's factor."""

    source: str
    compute_values: Callable[[PairBatch], np.ndarray]
    describe_evidence: Callable[[PairBatch], str] | None = None  # of the batch's first pair


def _compute_sparse_log1p(values: np.ndarray) -> np.ndarray:
    """Return log(1 + `values`), in place. Most of `values` are 0."""
    indices = np.flatnonzero(values > 0)
    values[indices] = np.log1p(values.take(indices))
    return values


def _compute_closeness(batch: PairBatch) -> np.ndarray:
    first, second = map(_CLOSENESS_WEIGHTS.take, batch.mutual_ranks)
    return _compute_sparse_log1p(first + second)


def _describe_closeness(batch: PairBatch) -> str:
    ranks = sorted(int(rank[0]) for rank in batch.mutual_ranks)
    if ranks[0]:
        return f"ranks {ranks[0]} and {ranks[1]} among each other's closest words"
    return f"one has rank {ranks[1]} among the other's closest words"


def _compute_chance_overlap(batch: PairBatch) -> np.ndarray:
    """Penalize a below-density cosine of frequent words, which share contexts by chance."""
    cosine_deficit = (1 - batch.cosines / batch.local_density).clip(min=0)
    return np.asarray(np.log(1 + batch.frequency_per_million / 10) * cosine_deficit)


def _get_domain_weights(batch: PairBatch) -> np.ndarray:
    assert batch.vectors is not None
    first, second = (batch.vectors.domain_weights.take(ids, mode="clip") for ids in batch.word_ids)
    return np.asarray(np.maximum(first, second), float)


def _make_link_describer(*link_types: str) -> Callable[[PairBatch], str]:
    return lambda batch: "; ".join(opposites.describe_links(batch.pairs, link_types))


def _count_links(link_type: str, batch: PairBatch) -> np.ndarray:
    return _compute_sparse_log1p(batch.pairs.count_links(**{link_type: 1}))


def _match_pos(pos: str, batch: PairBatch) -> np.ndarray:
    return np.asarray(batch.pos_codes == POS.index(pos))


def _make_word_features(side: int) -> dict[str, PairFeature]:
    """Return the features that describe the pair from one word's point of view."""
    features = {
        "frequency": PairFeature(PRIOR, lambda batch: batch.log_frequencies[side]),
        "length": PairFeature(PRIOR, lambda batch: batch.get_word_values("log_length", side)),
        "density": PairFeature(PRIOR, lambda batch: batch.log_densities[side]),
        "corpus rank": PairFeature(CORPUS, lambda batch: _LOG_RANKS.take(batch.mutual_ranks[side])),
        "encoder rank": PairFeature(
            ENCODER, lambda batch: _LOG_RANKS.take(1 + batch.encoder.ranks[side])
        ),
        "encoder gap": PairFeature(ENCODER, lambda batch: batch.encoder.best_margins[side]),
        "encoder margin": PairFeature(ENCODER, lambda batch: batch.encoder.mean_margins[side]),
    }
    return {f"{name} {side + 1}": feature for name, feature in features.items()}


# The factors of the `synonym` score.
CORPUS_FACTORS = frozendict(
    {
        "local scaling": PairFeature(
            PRIOR,
            lambda batch: np.add(*batch.log_densities) / 2,
            lambda batch: (
                f"their ten nearest words have a mean cosine of {batch.local_density[0]:.3f}"
            ),
        ),
        "closeness": PairFeature(CORPUS, _compute_closeness, _describe_closeness),
        "breadth": PairFeature(
            CORPUS,
            lambda batch: np.log(np.maximum(batch.shared_counts, 1) / 50),
            lambda batch: f"shared contexts: {batch.shared_counts[0]:,}",
        ),
        "chance overlap": PairFeature(
            CORPUS,
            _compute_chance_overlap,
            lambda batch: (
                f"a weak cosine for words seen {batch.frequency_per_million[0]:,.0f} times "
                "in a million"
            ),
        ),
        "grammar": PairFeature(
            CORPUS,
            lambda batch: np.log(21 - 20 * batch.relation_similarity),
            lambda batch: f"their use of the relations is {batch.relation_similarity[0]:.0%} alike",
        ),
        "frequency gap": PairFeature(
            PRIOR,
            lambda batch: np.subtract(*batch.log_frequencies),
            lambda batch: (
                f"one is {np.exp(np.subtract(*batch.log_frequencies))[0]:,.1f} times as "
                "frequent, which holds the cosine down"
            ),
        ),
        "shared stem": PairFeature(
            SPELLING,
            lambda batch: batch.pairs.stem_overlap,
            lambda batch: (
                f"they begin alike, for {batch.pairs.stem_overlap[0]:.0%} of the longer word"
            ),
        ),
        "compound": PairFeature(
            SPELLING,
            lambda batch: spelling.detect_compounds(batch.pairs.evidence, *batch.pairs.rows),
            lambda batch: "one is a compound or a phrase that contains the other",
        ),
        "identifiers": PairFeature(
            SPELLING,
            lambda batch: batch.spelling.are_identifiers,
            lambda batch: "both are identifiers or acronyms, and they differ",
        ),
        "alias": PairFeature(
            CORPUS,
            lambda batch: np.log(2) * (batch.pairs.count_links(alias=1, abbreviation=1) > 0),
            _make_link_describer("alias", "abbreviation"),
        ),
        "affix": PairFeature(
            SPELLING,
            lambda batch: np.log(50) * (batch.pairs.count_links(affix=1) > 0),
            _make_link_describer("affix"),
        ),
        "contrast": PairFeature(
            CORPUS,
            lambda batch: _compute_sparse_log1p(opposites.compute_contrast(batch.pairs)),
            _make_link_describer(*opposites.CONTRAST_LINK_TYPES),
        ),
        "coordination": PairFeature(
            CORPUS,
            lambda batch: _compute_sparse_log1p(
                50 * batch.pairs.count_links(conj=1) / batch.pairs.mean_frequency
            ),
            _make_link_describer("conj"),
        ),
        "alternative": PairFeature(CORPUS, partial(_count_links, "or"), _make_link_describer("or")),
        "indirect contrast": PairFeature(
            CORPUS,
            lambda batch: _compute_sparse_log1p(
                5 * neighborhood.get_indirect_contrast(batch.neighborhood, batch.pairs)
            ),
            lambda batch: "one is contrasted with words that are close to the other",
        ),
    }
)

PAIR_FEATURES = CORPUS_FACTORS | {
    "cosine": PairFeature(
        CORPUS,
        lambda batch: np.log(batch.cosines + _COSINE_FLOOR),
        lambda batch: f"the cosine of their contexts is {batch.cosines[0]:.3f}",
    ),
    **{
        f"{link_type} links": PairFeature(CORPUS, partial(_count_links, link_type))
        for link_type in ("conj", "contrast", "range", "parallel")
    },
    "abbreviation": PairFeature(CORPUS, lambda batch: batch.pairs.count_links(abbreviation=1) > 0),
    "encoder similarity": PairFeature(
        ENCODER,
        lambda batch: batch.encoder.similarities,
        lambda batch: f"the cosine of their vectors is {batch.encoder.similarities[0]:.3f}",
    ),
    DOMAIN: PairFeature(PRIOR, _get_domain_weights),
    "encoder polarity": PairFeature(ENCODER, lambda batch: batch.encoder.polarities),
    "prefix": PairFeature(SPELLING, lambda batch: batch.spelling.prefix_share),
    "suffix": PairFeature(SPELLING, lambda batch: batch.spelling.suffix_share),
    "letter bigrams": PairFeature(SPELLING, lambda batch: batch.spelling.bigram_similarity),
    "same letters": PairFeature(SPELLING, lambda batch: batch.spelling.is_same),
    "variant": PairFeature(SPELLING, lambda batch: batch.spelling.is_variant),
    "extension": PairFeature(SPELLING, lambda batch: batch.spelling.is_extension),
    "phrases": PairFeature(PRIOR, lambda batch: batch.spelling.phrase_count),
    **{pos: PairFeature(PRIOR, partial(_match_pos, pos)) for pos in ("verb", "adj", "adv", "name")},
    **_make_word_features(0),
    **_make_word_features(1),
}


def compute_features(batch: PairBatch, names: Iterable[str]) -> dict[str, np.ndarray]:
    return {name: PAIR_FEATURES[name].compute_values(batch) for name in names}
