"""Measure sense induction, or fit its model to the development half of the words.

    python scripts/benchmark_senses.py INDEX [--words N] [--fit]

A pseudo-word has the summed counts of two unrelated headwords. A method should separate its
neighbours by source word, and should not split a word that has one sense in WordNet.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from thes import Thesaurus
from thes.arrays import count_by_key
from thes.evaluation.synonym_metrics import get_split
from thes.evaluation.wordnet import WordNet
from thes.query.sense_induction import (
    MODEL_FILE_NAME,
    NEIGHBOR_COUNT,
    Clusters,
    Contexts,
    SenseInducer,
)
from thes.query.snapshot import IndexSnapshot, get_measure
from thes.scoring.pair_model import get_model_directory
from thes.scoring.pair_scorer import PairScorer

SAMPLE_FRACTIONS = frozendict(noun=0.6, verb=0.2, adj=0.2)
MIN_FREQUENCY_FACTOR = 3  # times the index's min_count
MIN_PURITY = 0.7
REPRESENTATIVE_COUNT = 10
MAX_DISTANT_OVERLAP = 0.1  # the fraction of neighbours that a distant pair may share
COLUMNS = ("Separated", "Distant pairs", "Strictly", "Left whole")


class Case(NamedTuple):
    """A word (one source id) or a pseudo-word (two), with its contexts and neighbours."""

    source_ids: list[int]
    contexts: Contexts
    neighbor_ids: np.ndarray


class Experiment:
    def __init__(self, index_directory: str, pos: str, split: str) -> None:
        self.snapshot = snapshot = IndexSnapshot(Thesaurus.open(index_directory).index)
        self.pos = pos
        self.table = snapshot.get_neighbor_table(get_measure("lin"))
        self.scorer = PairScorer(snapshot.index, "lin")
        self.word_ids = np.array(
            [word_id for word_id in snapshot.headword_ids if snapshot.get_pos(word_id) == pos]
        )
        self.weights = self.scorer.build_weight_matrix(self.word_ids).tocsc()
        self.weight_sums = self.weights.sum(axis=1)
        min_frequency = MIN_FREQUENCY_FACTOR * snapshot.index.manifest.min_count
        self.sample_ids = [
            word_id
            for word_id in self.word_ids.tolist()
            if snapshot.get_frequency(word_id) >= min_frequency
            and get_split(snapshot.get_lemma(word_id)) == split
        ]
        random.Random(0).shuffle(self.sample_ids)

    def read_neighbor_ids(self, word_id: int) -> np.ndarray:
        return self.table.read_row(word_id)["neighbor"]

    def generate_pseudo_words(self) -> Iterator[Case]:
        """Pair words that are not neighbours and have a frequency ratio of at most 2."""
        unpaired_ids: list[int] = []
        for a in self.sample_ids:
            for b in unpaired_ids:
                if (
                    0.5 <= self.snapshot.get_frequency(a) / self.snapshot.get_frequency(b) <= 2
                    and a not in self.read_neighbor_ids(b)
                    and b not in self.read_neighbor_ids(a)
                ):
                    unpaired_ids.remove(b)
                    contexts = self.merge_contexts([a, b])
                    scores = self.compute_lin_scores(contexts) * ~np.isin(self.word_ids, [a, b])
                    order = np.argsort(-scores, kind="stable")[:NEIGHBOR_COUNT]
                    yield Case([a, b], contexts, self.word_ids[order])
                    break
            else:
                unpaired_ids.append(a)

    def generate_monosemous_words(self, wordnet: WordNet) -> Iterator[Case]:
        for word_id in self.sample_ids:
            if len(wordnet.get_senses(self.snapshot.get_lemma(word_id), self.pos)) == 1:
                records = self.table.read_row(word_id)[:NEIGHBOR_COUNT]
                contexts = self.merge_contexts([word_id])
                yield Case([word_id], contexts, records["neighbor"])

    def merge_contexts(self, word_ids: list[int]) -> Contexts:
        """Return the contexts of a word that has the summed counts of `word_ids`."""
        table = self.snapshot.index.counts
        records = np.concatenate([table.read_row(word_id) for word_id in word_ids])
        feature_ids, counts = count_by_key(records["feature"], records["count"])
        relations = table.feature_relation[feature_ids]
        marginals = np.bincount(relations, counts)[relations] * table.feature_total[feature_ids]
        return feature_ids, counts, np.log2(counts * table.relation_total[relations] / marginals)

    def compute_lin_scores(self, contexts: Contexts) -> np.ndarray:
        """Return the similarity of `contexts` to each of `self.word_ids`."""
        feature_ids, _, information = contexts
        weights, matrix = (
            information[information > 0],
            self.weights[:, feature_ids[information > 0]],
        )
        return (matrix.sign() @ weights + matrix.sum(axis=1)) / (weights.sum() + self.weight_sums)

    def make_inducer(self, case: Case) -> SenseInducer:
        index = self.snapshot.index
        return SenseInducer(index, self.table, self.pos, case.neighbor_ids, case.contexts)

    def find_representatives(self, case: Case) -> list[np.ndarray]:
        """Return a mask of the neighbours that are among the first of only one source word."""
        a, b = (self.read_neighbor_ids(i)[:REPRESENTATIVE_COUNT] for i in case.source_ids)
        return [np.isin(case.neighbor_ids, np.setdiff1d(*lists)) for lists in ((a, b), (b, a))]

    def evaluate_clusters(self, case: Case, clusters: Clusters) -> dict[str, bool]:
        """Return the outcome for each of the COLUMNS that applies to `case`."""
        if len(case.source_ids) == 1:
            return {"Left whole": len(clusters) <= 1}
        neighbors_a, neighbors_b = map(self.read_neighbor_ids, case.source_ids)
        indices = np.searchsorted(self.word_ids, case.neighbor_ids)
        scores_a, scores_b = (
            self.compute_lin_scores(self.merge_contexts([word_id]))[indices]
            for word_id in case.source_ids
        )
        outcomes = {
            "Separated": is_separated(clusters, self.find_representatives(case)),
            "Strictly": is_strictly_separated(clusters, scores_a > scores_b),
        }
        if np.isin(neighbors_a, neighbors_b).mean() <= MAX_DISTANT_OVERLAP:
            outcomes["Distant pairs"] = outcomes["Separated"]
        return outcomes


def is_separated(clusters: Clusters, masks: list[np.ndarray]) -> bool:
    """Return whether MIN_PURITY of each source's representatives are in clusters it dominates."""
    a, b = (np.array([mask[cluster].sum() for cluster in clusters]) for mask in masks)
    return all(
        mask.any() and counts[counts > other_counts].sum() >= MIN_PURITY * mask.sum()
        for mask, counts, other_counts in zip(masks, (a, b), (b, a), strict=True)
    )


def is_strictly_separated(clusters: Clusters, is_closer_to_first: np.ndarray) -> bool:
    """Return whether each source has a cluster with recall >= 0.5 and precision >= MIN_PURITY."""
    for mask in (is_closer_to_first, ~is_closer_to_first):
        members = max(clusters, key=lambda cluster: mask[cluster].sum(), default=[])
        if not members or mask[members].mean() < MIN_PURITY or mask[members].sum() < mask.sum() / 2:
            return False
    return True


def fit_model(examples: list[tuple[SenseInducer, list[np.ndarray] | None]]) -> dict[str, object]:
    """Fit to the merges that the model itself proposes. A pseudo-word comes with its masks."""
    inducer = next(inducer for inducer, _ in examples if len(inducer.initial_clusters) > 1)
    weights = np.zeros(inducer.compute_merge_features(inducer.initial_clusters).shape[-1])
    weights[:2] = 1, -1  # similar profiles, and few contexts that separate the clusters
    for is_last_round in (False, False, True):
        inputs, labels, paths = [], [], []
        for inducer, masks in examples:
            steps = list(inducer.iterate_merges(weights))
            is_correct = [bool(masks) and is_separated(step.clusters, masks) for step in steps]
            is_correct.append(not masks)
            reversed_scores = np.array([np.inf] + [step.score for step in steps])[::-1]
            paths.append((reversed_scores, is_correct[::-1]))
            for position, step in enumerate(steps):
                if is_correct[position] if masks else len(step.clusters) <= 4:
                    inputs.append(step.features[step.pair])
                    labels.append(not masks or is_correct[position + 1])
                if masks and position % 3 == 0:  # a merge across the two source words
                    balance = [masks[0][c].sum() - masks[1][c].sum() for c in step.clusters]
                    if max(balance) > 2 and min(balance) < -2:
                        inputs.append(step.features[np.argmax(balance), np.argmin(balance)])
                        labels.append(False)
        if not is_last_round:
            weights = LogisticRegression(max_iter=1000).fit(inputs, labels).coef_[0].round(3)
    is_pseudo = np.array([bool(masks) for _, masks in examples])

    def compute_lower_accuracy(threshold: float) -> float:
        outcomes = np.array([correct[np.argmax(scores >= threshold)] for scores, correct in paths])
        return min(outcomes[is_pseudo].mean(), outcomes[~is_pseudo].mean())

    scores = [scores[0] for scores, _ in paths if len(scores) > 1]
    threshold = max(np.percentile(scores, np.arange(20, 80, 0.5)), key=compute_lower_accuracy)
    print(f"The lower of the two accuracies: {compute_lower_accuracy(threshold):.0%}")
    return {"weights": weights.tolist(), "threshold": round(threshold, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index")
    parser.add_argument("--words", type=int, default=300, help="the number of cases of each type")
    parser.add_argument("--fit", action="store_true", help="with an encoder, if the index has one")
    parser.add_argument("--wordnet", help="the WordNet directory, if not in a default location")
    arguments = parser.parse_args()
    wordnet, examples = WordNet.open(arguments.wordnet), []
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for pos, fraction in SAMPLE_FRACTIONS.items():
        experiment = Experiment(arguments.index, pos, "dev" if arguments.fit else "test")
        for cases in (
            experiment.generate_pseudo_words(),
            experiment.generate_monosemous_words(wordnet),
        ):
            for case in islice(cases, round(fraction * arguments.words)):
                inducer = experiment.make_inducer(case)
                if arguments.fit:
                    is_pseudo = len(case.source_ids) == 2
                    masks = experiment.find_representatives(case) if is_pseudo else None
                    examples.append((inducer, masks))
                    continue
                clusters = [sense.member_indices for sense in inducer.induce_senses()]
                for column, outcome in experiment.evaluate_clusters(case, clusters).items():
                    outcomes[pos][column].append(outcome)
                    outcomes["all"][column].append(outcome)
    if arguments.fit:
        path, model = get_model_directory() / MODEL_FILE_NAME, fit_model(examples)
        models = json.loads(path.read_bytes()) if path.exists() else {}
        path.write_text(json.dumps(models | {inducer.model_name: model}) + "\n")
        return
    print("| Words |", *(f"{name} |" for name in COLUMNS))
    print("|---" * (len(COLUMNS) + 1) + "|")
    for pos, outcomes_by_column in sorted(outcomes.items()):
        columns = (outcomes_by_column[name] for name in COLUMNS)
        print(f"| {pos} |", *(f"{np.mean(values):.0%} of {len(values)} |" for values in columns))


if __name__ == "__main__":
    main()
