"""Fit the projection of an encoder's word vectors to the development half of WordNet.

    python scripts/fit_projection.py ENCODER --depth 0.5

A contrastive loss draws synonyms together and pushes opposites apart. A bilinear classifier of
opposites against synonyms is then fitted, and its eigenvectors are folded into the projection, so
that only a diagonal has to be stored. Run scripts/fit_pair_model.py afterwards.
"""

import argparse
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score
from word_labels import is_development_word, is_projection_word
from wordfreq import zipf_frequency

from thes.encoder import EncoderDescription, load_encoder, locate_encoder
from thes.evaluation.wordnet import WORDNET_POS, WordNet
from thes.pos import POS
from thes.scoring.pair_model import get_model_directory
from thes.scoring.word_encoder import get_template

DIMENSION = 384
MIN_ZIPF_FREQUENCY = 1.3
POS_PROBABILITIES = (0.4, 0.3, 0.26, 0.04)  # of a batch being nouns, verbs, adjectives, adverbs
STEP_COUNT = 200
SYNONYM_BATCH_SIZE, OPPOSITE_BATCH_SIZE = 512, 128
LEARNING_RATE = 4e-4
INVERSE_TEMPERATURE = 12
OPPOSITE_MARGIN, OPPOSITE_WEIGHT = 0.3, 0.25
POLARITY_STEP_COUNT, POLARITY_PENALTY = 60, 1e-4


class Lexicon(NamedTuple):
    vectors: np.ndarray  # unit length
    pos_codes: np.ndarray
    is_fitted: np.ndarray
    synonyms: np.ndarray  # rows of two indices
    opposites: np.ndarray


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embed_lexicon(description: EncoderDescription, depth: float, wordnet: WordNet) -> Lexicon:
    encoder, words, blocks = load_encoder(description), [], []
    for pos in WORDNET_POS:
        lemmas = {word for synset in wordnet.get_synsets(pos).values() for word in synset.words}
        eligible = {
            word
            for word in lemmas
            if word.replace("-", "").isalpha()
            and is_development_word(word)
            and zipf_frequency(word, "en") > MIN_ZIPF_FREQUENCY
        }
        related = sorted(
            word
            for word in eligible
            if eligible & (wordnet.get_synonyms(word, pos) | wordnet.get_opposites(word, pos))
        )
        vectors = encoder.embed_in_template(related, get_template("en", POS.index(pos)), depth)
        is_common = [zipf_frequency(word, "en") > 3 for word in related]
        blocks.append(normalize_rows(vectors - vectors[is_common].mean(axis=0)))
        words += [(word, pos) for word in related]
    index_by_word = {word: index for index, word in enumerate(words)}
    synonyms, opposites = (
        np.array(
            [
                (index, index_by_word[other, pos])
                for index, (word, pos) in enumerate(words)
                for other in sorted(get_related(word, pos))
                if (other, pos) in index_by_word
            ]
        )
        for get_related in (wordnet.get_synonyms, wordnet.get_opposites)
    )
    pos_codes = np.array([POS.index(pos) for _, pos in words])
    is_fitted = np.array([is_projection_word(word) for word, _ in words])
    return Lexicon(np.concatenate(blocks), pos_codes, is_fitted, synonyms, opposites)


def fit_projection(lexicon: Lexicon, synonyms: np.ndarray, opposites: np.ndarray) -> np.ndarray:
    """Minimize InfoNCE on synonyms and a logistic loss on opposites by Adam, starting from PCA."""
    vectors, rng = lexicon.vectors, np.random.default_rng(0)
    projection = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSION].copy()
    synonym_keys = lexicon.synonyms @ [len(vectors), 1]
    mean, variance = np.zeros_like(projection), np.zeros_like(projection)
    for step in range(1, STEP_COUNT + 1):
        pool = synonyms[lexicon.pos_codes[synonyms[:, 0]] == rng.choice(4, p=POS_PROBABILITIES)]
        positives = rng.permutation(pool)[:SYNONYM_BATCH_SIZE]
        negatives = rng.choice(opposites, OPPOSITE_BATCH_SIZE)
        rows, size = np.concatenate([*positives.T, *negatives.T]), len(positives)
        outputs = vectors[rows] @ projection
        norms = np.linalg.norm(outputs, axis=1, keepdims=True)
        outputs /= norms
        queries, targets, left, right = np.split(outputs, [size, 2 * size, -len(negatives)])

        logits = INVERSE_TEMPERATURE * queries @ targets.T
        first, second = positives[:, :1], positives[:, 1]
        is_related = np.isin(first * len(vectors) + second, synonym_keys) | (first == second)
        logits[is_related & ~np.eye(size, dtype=bool)] = -np.inf  # these are no negatives
        errors = (softmax(logits, axis=1) - np.eye(size, dtype=np.float32)) / size
        excess = (left * right).sum(axis=1, keepdims=True) - OPPOSITE_MARGIN
        repulsion = OPPOSITE_WEIGHT * expit(INVERSE_TEMPERATURE * excess) / len(negatives)
        gradient = np.vstack(
            [errors @ targets, errors.T @ queries, repulsion * right, repulsion * left]
        )
        gradient -= outputs * (gradient * outputs).sum(axis=1, keepdims=True)
        gradient = vectors[rows].T @ (INVERSE_TEMPERATURE * gradient / norms)

        mean = 0.9 * mean + 0.1 * gradient
        variance = 0.99 * variance + 0.01 * gradient**2
        direction = mean / (1 - 0.9**step) / (np.sqrt(variance / (1 - 0.99**step)) + 1e-8)
        projection -= LEARNING_RATE * (1 - (step - 1) / STEP_COUNT) * direction
    return projection


def fit_polarity(vectors: np.ndarray, synonyms: np.ndarray, opposites: np.ndarray) -> np.ndarray:
    """Return the symmetric M of a class-balanced logistic regression on u M v, by momentum."""
    left, right = (vectors[side] for side in np.concatenate([synonyms, opposites]).T)
    counts = [len(synonyms), len(opposites)]
    labels = np.repeat(np.float32([0, 1]), counts)
    weights = np.repeat(0.5 / np.float32(counts), counts)
    form, velocity = np.zeros((2, vectors.shape[1], vectors.shape[1]), np.float32)
    bias = 0.0
    for _ in range(POLARITY_STEP_COUNT):
        errors = weights * (expit((left @ form * right).sum(axis=1) + bias) - labels)
        gradient = (left * errors[:, None]).T @ right
        velocity = 0.85 * velocity + (gradient + gradient.T) / 2 + POLARITY_PENALTY * form
        form -= 100 * velocity
        bias -= 2 * errors.sum()
    return form


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("encoder")
    parser.add_argument("--depth", type=float, required=True, help="the fraction of layers to run")
    arguments = parser.parse_args()
    description = locate_encoder(arguments.encoder, print)
    lexicon = embed_lexicon(description, arguments.depth, WordNet.open())
    labelled = lexicon.synonyms, lexicon.opposites
    fitted = [pairs[lexicon.is_fitted[pairs].all(axis=1)] for pairs in labelled]
    projection = fit_projection(lexicon, *fitted)
    vectors = normalize_rows(lexicon.vectors @ projection)
    form = fit_polarity(vectors, *fitted)

    held_out = [pairs[~lexicon.is_fitted[pairs].all(axis=1)] for pairs in labelled]
    left, right = (vectors[side] for side in np.concatenate(held_out).T)
    labels = np.repeat([0, 1], list(map(len, held_out)))
    auc = roc_auc_score(labels, (left @ form * right).sum(axis=1))
    print(f"{len(vectors):,} words; held-out AUC of opposites against synonyms: {auc:.3f}")

    eigenvalues, eigenvectors = np.linalg.eigh(form)
    np.savez_compressed(
        get_model_directory() / f"{description.name.rpartition('/')[2]}.npz",
        signature=description.signature,
        depth=arguments.depth,
        projection=(projection @ eigenvectors).astype(np.float16),
        polarity_weights=np.rint(127 * eigenvalues / abs(eigenvalues).max()).astype(np.int8),
    )


if __name__ == "__main__":
    main()
