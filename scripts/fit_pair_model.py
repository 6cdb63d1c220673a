"""Fit a pair model to the development half of WordNet and to development ratings.

    python scripts/fit_pair_model.py INDEX... --encoder NAME_OR_DIR|none \
        --pairs SimVerb-500-dev.txt --without SimLex-999.txt

The model is written to THES_PAIR_MODELS, or else into the package. Fit the corpus-only model
first: the others build on its exponents.
"""

import argparse
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.neural_network import MLPClassifier
from word_labels import is_development_word, is_projection_word

from thes.arrays import find_run_starts
from thes.encoder import locate_encoder
from thes.evaluation.ratings import RatedPair, read_ratings
from thes.evaluation.wordnet import WordNet
from thes.pos import HEADWORD_POS, POS
from thes.scoring import pair_model, word_encoder
from thes.scoring.measures import MEASURES
from thes.scoring.neighborhood import list_nearest_pairs
from thes.scoring.pair_evidence import WordPairs
from thes.scoring.pair_features import (
    CORPUS_FACTORS,
    DOMAIN,
    ENCODER,
    PAIR_FEATURES,
    PairBatch,
    compute_features,
)
from thes.scoring.pair_model import CORPUS_MODEL, PROBABILITY_FACTORS, PairModel
from thes.scoring.search import search_neighbors
from thes.scoring.stored_models import load_neighborhood
from thes.scoring.subset_search import build_subset_matrix, iterate_candidates
from thes.scoring.tasks import count_table_rows, get_headword_ids
from thes.scoring.triangle import RowPairs, SearchRows
from thes.scoring.vector_search import search_vectors
from thes.scoring.word_vectors import (
    PROFILE_WIDTH,
    WordVectors,
    build_word_vectors,
    quantize_vectors,
)
from thes.store.index import Index

NEITHER, SYNONYM, OPPOSITE = range(3)
HIDDEN_SIZE = 32
NEAR_RANK, FAR_SAMPLE_RATE = 30, 0.1  # candidates beyond this rank by cosine are subsampled
RANDOM_PAIRS_PER_WORD = 2
# WordNet has too few of these cases, so their effects are set rather than fitted.
SYNONYM_OFFSETS = {"abbreviation": 4.0, "same letters": 3.0, "identifiers": -3.0, "compound": -1.5}
FIXED_EXPONENTS = {"identifiers": -2.0, "compound": -4.0}
OPPOSITE_THRESHOLD = 0.08
SHARPNESS = 4.0  # of the softmax and the sigmoid that smooth the metrics
RIDGE_PENALTY = 3e-3
RATING_GAP = 2.0  # two ratings must differ by this much to be an ordering constraint

type Features = dict[str, np.ndarray]


@dataclass
class Dataset:
    """The labelled candidates of one index, in order of query word, and its other pairs."""

    features: Features
    query_ids: np.ndarray
    labels: np.ndarray
    random_features: Features
    rated_features: Features
    ratings: np.ndarray


def embed_headwords(index: Index, encoder_name: str) -> tuple[str, WordVectors]:
    """Return the name of the encoder's profile and the vectors, from the index if it has them."""
    description = locate_encoder(encoder_name, print)
    profile, row_count = word_encoder.find_profile(description), count_table_rows(index)
    groups = {POS.index(pos): get_headword_ids(index, [pos]) for pos in HEADWORD_POS}
    if "hybrid" in index.measures and index.vectors.encoder_name == description.name:
        raw_vectors = index.vectors.vectors
    else:
        raw_vectors = np.zeros((row_count, len(profile.polarity_weights)), np.float16)
        for pos_code, word_ids in groups.items():
            template = word_encoder.get_template(index.manifest.lang, pos_code)
            lemmas = index.vocabulary.lemmas.get_strings(word_ids)
            raw_vectors[word_ids] = word_encoder.embed_words(description, profile, template, lemmas)
    arrays = quantize_vectors(raw_vectors, index.vocabulary.pos[:row_count])
    searches = [
        (ids, search_vectors(arrays["vectors"][ids], arrays["norms"][ids], PROFILE_WIDTH))
        for ids in filter(len, groups.values())
    ]
    arrays["polarity_weights"] = profile.polarity_weights
    pairs = list_nearest_pairs(load_neighborhood(index))
    return profile.name, build_word_vectors(arrays, searches, pairs, index.vocabulary.frequency)


def concatenate_features(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def label_pair(wordnet: WordNet, first: str, second: str, pos: str) -> int:
    if second in wordnet.get_synonyms(first, pos):
        return SYNONYM
    is_opposite = second in wordnet.get_opposites(first, pos)
    return OPPOSITE if is_opposite or first in wordnet.get_opposites(second, pos) else NEITHER


def build_dataset(
    index: Index,
    vectors: WordVectors | None,
    names: list[str],
    wordnet: WordNet,
    rated_pairs: list[RatedPair],
) -> Dataset:
    rng = np.random.default_rng(0)
    lemmas = [lemma.lower() for lemma in index.vocabulary.lemmas.get_first(count_table_rows(index))]
    has_projection = vectors is not None and vectors.polarity_weights.any()
    is_seen = np.array([has_projection and is_projection_word(lemma) for lemma in lemmas])
    parts, query_ids, labels, random_parts, rated_parts, ratings = ([] for _ in range(6))
    for pos in HEADWORD_POS:
        word_ids, wordnet_pos = get_headword_ids(index, [pos]), "noun" if pos == "name" else pos
        is_usable = np.zeros(len(lemmas), bool)
        is_usable[word_ids] = [
            is_development_word(lemmas[word_id]) and wordnet.has_word(lemmas[word_id], wordnet_pos)
            for word_id in word_ids
        ]
        if not is_usable.any():
            continue
        for candidates in iterate_candidates(index, word_ids, vectors):
            batch = candidates.batch
            first, second = batch.pairs.first_ids, batch.pairs.second_ids
            ranks = np.arange(len(first)) - np.searchsorted(first, first)
            is_near = (ranks < NEAR_RANK) | (ranks >= 200) | ~candidates.is_from_corpus
            if vectors:
                is_near |= batch.encoder.similarities >= vectors.profiles[first, -1] - 1e-5
            rates = np.where(is_near, 1, FAR_SAMPLE_RATE)
            mask = is_usable[first] & is_usable[second] & ~(is_seen[first] & is_seen[second])
            mask &= rng.random(len(first)) < rates
            parts.append(compute_features(batch[mask], names))
            query_ids.append(first[mask])
            labels += [
                label_pair(wordnet, lemmas[a], lemmas[b], wordnet_pos)
                for a, b in zip(first[mask].tolist(), second[mask].tolist(), strict=True)
            ]

        row_by_lemma = {lemmas[word_id]: row for row, word_id in enumerate(word_ids)}
        covered = [
            pair
            for pair in rated_pairs
            if pair.pos_a == pos and row_by_lemma.keys() >= {pair.word_a, pair.word_b}
        ]
        ratings += [pair.rating for pair in covered]
        rated_rows = np.array(
            [(row_by_lemma[p.word_a], row_by_lemma[p.word_b]) for p in covered], int
        )
        random_rows = rng.integers(len(word_ids), size=(RANDOM_PAIRS_PER_WORD * len(word_ids), 2))
        matrix, _ = build_subset_matrix(index, MEASURES["synonym"], word_ids)
        for rows, outputs in ((rated_rows, rated_parts), (random_rows, random_parts)):
            first, second = rows.reshape(-1, 2).T.copy()
            first, second = first[first != second], second[first != second]
            pairs = WordPairs(batch.pairs.evidence, word_ids[first], word_ids[second])
            search_rows = SearchRows(np.arange(len(word_ids)))
            _, records = search_neighbors(matrix, search_rows, 1, RowPairs(first, second))
            overlaps = records["score"].astype(float), records["shared_count"]
            outputs.append(
                compute_features(PairBatch(pairs, *overlaps, batch.neighborhood, vectors), names)
            )
    return Dataset(
        concatenate_features(parts),
        np.concatenate(query_ids),
        np.array(labels),
        concatenate_features(random_parts),
        concatenate_features(rated_parts),
        np.array(ratings),
    )


def fit_network(datasets: list[Dataset], names: list[str]) -> PairModel:
    """Fit the classifier. A sample of the random pairs teaches it that they are neither class."""
    candidates = concatenate_features([dataset.features for dataset in datasets])
    random_pairs = concatenate_features([dataset.random_features for dataset in datasets])
    inputs = [name for name in names if name not in FIXED_EXPONENTS and name != "abbreviation"]
    matrix = np.column_stack([np.append(candidates[n], random_pairs[n][::4]) for n in inputs])
    labels = np.full(len(matrix), NEITHER)
    candidate_count = sum(len(dataset.labels) for dataset in datasets)
    labels[:candidate_count] = np.concatenate([dataset.labels for dataset in datasets])
    mean, scale = matrix.mean(axis=0), matrix.std(axis=0).clip(min=0.1)
    classifier = MLPClassifier(
        (HIDDEN_SIZE,),
        alpha=0.05,
        batch_size=512,
        learning_rate_init=2e-3,
        tol=5e-4,
        n_iter_no_change=8,
        random_state=0,
    ).fit(((matrix - mean) / scale).astype(np.float32), labels)
    hidden = classifier.coefs_[0].T / scale
    hidden = np.column_stack([hidden, classifier.intercepts_[0] - hidden @ mean])
    output = np.column_stack([classifier.coefs_[1].T, classifier.intercepts_[1]])
    return PairModel(
        exponents={},
        midpoint=1.0,
        inputs=inputs,
        baseline={name: round(float(random_pairs[name].mean()), 5) for name in names},
        hidden_weights=hidden.astype(float).round(5).tolist(),
        output_weights=(output[1:] - output[NEITHER]).astype(float).round(5).tolist(),
        synonym_offsets=SYNONYM_OFFSETS,
        opposite_threshold=OPPOSITE_THRESHOLD,
    )


def fit_exponents(
    model: PairModel,
    datasets: list[Dataset],
    groups: list[dict[str, float]],
    rating_weight: float,
    opposite_weight: float,
) -> PairModel:
    """Fit one multiplier for each of `groups` of exponents. That of the first is fixed at 1.

    The objective is smoothed P@1, minus `opposite_weight` times smoothed Opposite@1, plus
    `rating_weight` times the smoothed share of rated pairs that are in the right order.
    """

    def build_matrix(features: Features) -> np.ndarray:
        probabilities = model.compute_probabilities(features, len(features["cosine"]))
        inputs = features | pair_model.compute_probability_inputs(probabilities)
        columns = [sum(inputs[name] * value for name, value in group.items()) for group in groups]
        return np.column_stack(columns)

    problems = []
    for dataset in datasets:
        lists = np.unique(dataset.query_ids, return_inverse=True)[1]
        rewards = np.zeros(len(lists))
        for label, weight in ((SYNONYM, 1), (OPPOSITE, -opposite_weight)):
            rewards[dataset.labels == label] = weight / len(set(lists[dataset.labels == label]))
        rated = build_matrix(dataset.rated_features)
        higher, lower = np.nonzero(dataset.ratings[:, None] > dataset.ratings + RATING_GAP)
        differences = rated[higher] - rated[lower]
        problems.append((build_matrix(dataset.features), lists, rewards, differences))

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = RIDGE_PENALTY * weights @ weights, 2 * RIDGE_PENALTY * weights
        for matrix, lists, rewards, differences in problems:
            logits = SHARPNESS * matrix @ weights
            odds = np.exp(logits - np.maximum.reduceat(logits, find_run_starts(lists))[lists])
            shares = odds / np.bincount(lists, odds)[lists]
            expected_rewards = np.bincount(lists, shares * rewards)
            loss -= expected_rewards.sum()
            gradient -= SHARPNESS * (shares * (rewards - expected_rewards[lists])) @ matrix
            if len(differences):
                agreement = expit(SHARPNESS * differences @ weights)
                loss -= rating_weight * agreement.mean()
                slopes = SHARPNESS * agreement * (1 - agreement) / len(agreement)
                gradient -= rating_weight * slopes @ differences
        return loss, gradient

    bounds = [(1, 1), *[(0, None)] * (len(groups) - 1)]
    weights = minimize(compute_loss, np.full(len(groups), 0.3), jac=True, bounds=bounds).x
    exponents = {
        name: round(float(weight * value), 3)
        for weight, group in zip(weights, groups, strict=True)
        for name, value in group.items()
        if round(weight * value, 3) and (name != "cosine" or model.uses_encoder)
    }
    exponents |= FIXED_EXPONENTS
    # The median score of a word's first neighbour is 0.5.
    best_scores = [
        np.maximum.reduceat(matrix @ weights, find_run_starts(lists))
        for matrix, lists, _, _ in problems
    ]
    midpoint = float(np.exp(np.median(np.concatenate(best_scores))))
    return replace(model, exponents=exponents, midpoint=float(f"{midpoint:.4g}"))


def list_exponent_groups(has_encoder: bool) -> list[dict[str, float]]:
    """Return the groups for `fit_exponents`. A multiplier is positive, so this fixes each sign."""
    factors = [name for name in CORPUS_FACTORS if name not in FIXED_EXPONENTS]
    probability_groups = [{name: 1.0} for name in PROBABILITY_FACTORS]
    if has_encoder:
        exponents = PairModel.load(CORPUS_MODEL).exponents
        corpus_group = {"cosine": 1.0} | {n: exponents[n] for n in factors if n in exponents}
        return [*probability_groups, corpus_group, {"encoder similarity": 4.0}]
    positive_names = ("closeness", "breadth", "frequency gap", "shared stem", "alias")
    factor_groups = [{name: 1.0 if name in positive_names else -1.0} for name in factors]
    return [{"cosine": 1.0}, *factor_groups, *probability_groups]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("indexes", nargs="+", type=Path)
    parser.add_argument("--encoder", required=True)
    parser.add_argument("--pairs", required=True, help="development ratings")
    parser.add_argument("--without", required=True, help="test ratings, whose pairs are excluded")
    parser.add_argument("--rating-weight", type=float, default=2.0)
    parser.add_argument("--opposite-weight", type=float, default=3.0)
    arguments = parser.parse_args()
    excluded = {frozenset((pair.word_a, pair.word_b)) for pair in read_ratings(arguments.without)}
    rated_pairs = [p for p in read_ratings(arguments.pairs) if {p.word_a, p.word_b} not in excluded]
    has_encoder = arguments.encoder != word_encoder.NO_ENCODER
    names = [n for n, feature in PAIR_FEATURES.items() if has_encoder or feature.source != ENCODER]
    names.remove(DOMAIN)
    wordnet, model_name, vectors, datasets = WordNet.open(), CORPUS_MODEL, None, []
    for index in map(Index.open, arguments.indexes):
        if has_encoder:
            model_name, vectors = embed_headwords(index, arguments.encoder)
        datasets.append(build_dataset(index, vectors, names, wordnet, rated_pairs))
    model = fit_exponents(
        fit_network(datasets, names),
        datasets,
        list_exponent_groups(has_encoder),
        arguments.rating_weight,
        arguments.opposite_weight,
    )
    save_model(model, pair_model.get_model_directory() / f"{model_name}.json")


def save_model(model: PairModel, path: Path) -> None:
    lines = [
        f"{json.dumps(key)}: {json.dumps(value)}" for key, value in asdict(model).items() if value
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
