"""Measure `thes broader` against WordNet and a table of terms and their broader terms.

    python scripts/benchmark_hierarchy.py INDEX... [--gold FILE] [--fit]

FILE is tab-separated with a header row, a term in column 1 and a broader term in column 2.
The figures are for the test half of the terms. --fit uses only the development half, and prints
the weights for `thes.query.link_scoring`.
"""

import argparse
import csv
import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from thes.evaluation.synonym_metrics import get_split
from thes.evaluation.wordnet import WordNet
from thes.query.hierarchy import Hierarchy
from thes.query.link_scoring import LinkFeatures
from thes.query.snapshot import IndexSnapshot
from thes.query.term_graph import TermGraph
from thes.store.index import Index

ROOT_DEPTH = 3  # WordNet's synsets down to "object", "attribute" and "whole"
ROOT_SHARE = 0.06  # a broader term of this share of an ontology's terms is a root
MIN_FREQUENCY = 10
NON_NEGATIVE_WEIGHTS = ("strong_matches", "list_matches", "modified_matches")


def read_table_gold(path):
    """Return each term's ancestors, and the roots."""
    parents = defaultdict(set)
    with path.open() as file:
        for term, broader, *_ in list(csv.reader(file, delimiter="\t"))[1:]:
            parents[term.lower()].add(broader.lower())
    ancestors = {}
    for term in parents:
        found, pending = set(), set(parents[term])
        while pending:
            found |= pending
            pending = {item for other in pending for item in parents.get(other, ())} - found
        ancestors[term] = found - {term}
    candidates = set().union(*ancestors.values())
    min_count = ROOT_SHARE * len(ancestors)
    roots = {c for c in candidates if sum(c in found for found in ancestors.values()) >= min_count}
    return ancestors, roots


def read_wordnet_gold():
    synsets = WordNet.open().get_synsets("noun")

    @cache
    def get_depth(offset):
        return min((1 + get_depth(item) for item in synsets[offset].hypernyms), default=0)

    @cache
    def get_ancestors(offset):
        parents = synsets[offset].hypernyms
        return frozenset().union(
            *({*synsets[item].words, *get_ancestors(item)} for item in parents)
        )

    ancestors, roots = defaultdict(set), set()
    for offset, synset in synsets.items():
        for word in synset.words:
            ancestors[word] |= get_ancestors(offset) - {word}
        if get_depth(offset) <= ROOT_DEPTH:
            roots.add(synset.words[0])
    return ancestors, roots


def sample_terms(graph, ancestors, split, size):
    """Return the gold's terms that are nouns of the corpus with at least MIN_FREQUENCY uses."""
    ranking = graph.terms.ranking
    nodes = [
        node
        for node in graph.make_nodes(ranking[ranking["count"] >= MIN_FREQUENCY])
        if node.pos == "noun" and node.text.lower() in ancestors and get_split(node.text) == split
    ]
    nodes = random.Random(0).sample(nodes, min(size, len(nodes)))
    return [graph.find_term(node.text) or node for node in nodes]


def measure_links(hierarchy, nodes, ancestors, roots):
    known = set().union(ancestors, *ancestors.values())
    groups = defaultdict(list)
    for node in nodes:
        links = [
            link for link in hierarchy.rank_broader(node) if link.broader.text.lower() not in roots
        ]
        heads = [link for link in links if hierarchy.is_head(link.broader, node)]
        others = [link for link in links if not hierarchy.is_head(link.broader, node)]
        for name, group in (("head", heads), ("other evidence", others)):
            groups[name] += [(node.text.lower(), link.broader.text.lower()) for link in group[:1]]
    for name, answers in groups.items():
        results = [answer in ancestors[term] for term, answer in answers if answer in known]
        print(
            f"  {name}: {len(answers)} of {len(nodes)} terms have an answer, the gold knows "
            f"{len(results)} first answers, and {sum(results) / max(len(results), 1):.1%} are right"
        )


def collect_examples(hierarchy, nodes, ancestors, roots):
    known = set().union(ancestors, *ancestors.values()) - roots
    return [
        (*link.features, link.broader.text.lower() in ancestors[node.text.lower()])
        for node in nodes
        for link in hierarchy.score_broader_candidates(node)
        if link.broader.text.lower() in known and not hierarchy.is_head(link.broader, node)
    ]


def fit_weights(examples):
    features, labels = examples[:, :-1], examples[:, -1]

    def compute_loss(weights):
        logits = features @ weights
        loss = np.logaddexp(0, logits).sum() - labels @ logits + 0.1 * weights @ weights
        return loss, features.T @ (expit(logits) - labels) + 0.2 * weights

    # A further match of a reliable pattern must never lower a score.
    bounds = [(0 if name in NON_NEGATIVE_WEIGHTS else None, None) for name in LinkFeatures._fields]
    weights = minimize(compute_loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return LinkFeatures(*weights.round(2).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", nargs="+", type=Path)
    parser.add_argument("--gold", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sample", type=int, default=800, help="terms per index and gold")
    arguments = parser.parse_args()
    golds, examples = {"WordNet": read_wordnet_gold()}, []
    if arguments.gold:
        golds[arguments.gold.name] = read_table_gold(arguments.gold)
    for path in arguments.indexes:
        hierarchy = Hierarchy(TermGraph(IndexSnapshot(Index.open(path))))
        for name, (ancestors, roots) in golds.items():
            split = "dev" if arguments.fit else arguments.split
            nodes = sample_terms(hierarchy.graph, ancestors, split, arguments.sample)
            print(f"{path.name}, {name} without {len(roots)} roots", flush=True)
            if arguments.fit:
                examples += collect_examples(hierarchy, nodes, ancestors, roots)
            else:
                measure_links(hierarchy, nodes, ancestors, roots)
    if arguments.fit:
        print(fit_weights(np.array(examples, float)))


if __name__ == "__main__":
    main()
