"""Lin's simWN: the information-content similarity of nouns in WordNet's taxonomy."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from thes.evaluation.wordnet import WordNet


def compute_wordnet_similarities(wordnet: WordNet, nouns: Sequence[str]) -> Iterator[np.ndarray]:
    """Yield the rows of the simWN matrix of `nouns`."""
    synsets = wordnet.get_synsets("noun")

    @cache
    def get_superclasses(offset: str) -> frozenset[str]:
        return frozenset([offset]).union(*map(get_superclasses, synsets[offset].hypernyms))

    # Add-one smoothing gives a probability to the synsets that do not occur in SemCor.
    counts = {offset: count + 1 for offset, count in wordnet.read_noun_counts().items()}
    total_count = sum(counts.values())
    subtree_counts: Counter[str] = Counter()
    for offset, count in counts.items():
        for superclass in get_superclasses(offset):
            subtree_counts[superclass] += count

    def compute_information(offset: str) -> float:
        return math.log(total_count / subtree_counts[offset])

    # Under a given superclass, the least informative sense of a noun maximizes the similarity.
    min_information: list[dict[str, float]] = []
    noun_indices: dict[str, list[int]] = defaultdict(list)
    for index, noun in enumerate(nouns):
        senses = sorted(wordnet.get_senses(noun, "noun"), key=compute_information, reverse=True)
        min_information.append(
            {
                superclass: compute_information(sense)
                for sense in senses
                for superclass in get_superclasses(sense)
                if subtree_counts[superclass] < total_count
            }
        )
        for superclass in min_information[-1]:
            noun_indices[superclass].append(index)
    members = {
        superclass: (
            np.array(indices),
            np.array([min_information[index][superclass] for index in indices]),
        )
        for superclass, indices in noun_indices.items()
    }
    for information_by_superclass in min_information:
        row = np.zeros(len(nouns))
        for superclass, information in information_by_superclass.items():
            indices, member_information = members[superclass]
            scores = 2 * compute_information(superclass) / (information + member_information)
            row[indices] = np.maximum(row[indices], scores)
        yield row
