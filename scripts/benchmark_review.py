"""Measure the confidences and the review queue against WordNet.

    python scripts/benchmark_review.py INDEX [--half dev|test]

The simulated editor sees only the pairs that WordNet can judge: it knows both words, and at least
one is in the test half (or, for `--half dev`, neither is).
"""

import argparse
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from thes.evaluation.synonym_metrics import get_split
from thes.evaluation.wordnet import WordNet
from thes.review.candidates import Candidate, rank_candidates
from thes.review.decisions import Decision
from thes.store.index import Index

CONFIDENCE_BINS = (0.05, 0.2, 0.35, 0.5, 0.7, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("--half", choices=["dev", "test"], default="test")
    parser.add_argument("--decisions", type=int, default=300)
    arguments = parser.parse_args()
    index, wordnet = Index.open(arguments.index), WordNet.open()

    def is_judged(pair: Candidate) -> bool:
        words = pair.word, pair.neighbor
        split = "test" if "test" in map(get_split, words) else "dev"
        return split == arguments.half and all(wordnet.has_word(word, pair.pos) for word in words)

    def is_synonym(pair: Candidate) -> bool:
        return pair.neighbor.lower() in wordnet.get_synonyms(pair.word, pair.pos)

    pairs = list(filter(is_judged, islice(rank_candidates(index), 40_000)))
    labels = np.array(list(map(is_synonym, pairs)))
    confidences = np.array([pair.confidence for pair in pairs])
    for low, high in pairwise(CONFIDENCE_BINS):
        if (mask := (confidences >= low) & (confidences < high)).any():
            print(
                f"Confidence {low} to {high}: {mask.sum():,} pairs, "
                f"mean {confidences[mask].mean():.2f}, synonyms {labels[mask].mean():.2f}"
            )
    precisions = np.cumsum(labels) / np.arange(1, len(labels) + 1)
    print(f"Pairs at 50% precision: {np.flatnonzero(precisions >= 0.5).max(initial=-1) + 1:,}")

    decisions = {}
    for _ in range(arguments.decisions):
        pair = next(filter(is_judged, rank_candidates(index, decisions_by_pair=decisions)))
        answer = "accept" if is_synonym(pair) else "reject"
        decisions[pair.key] = Decision(pair.word, pair.pos, pair.neighbor, answer)
    accepted_count = sum(entry.decision == "accept" for entry in decisions.values())
    print(
        f"Synonyms in {arguments.decisions} decisions: {labels[: arguments.decisions].sum()} in "
        f"the initial order, {accepted_count} with learning"
    )


if __name__ == "__main__":
    main()
