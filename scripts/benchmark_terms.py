"""Measure term extraction on ACTER.

    python scripts/benchmark_terms.py ACTER_DIRECTORY WORK_DIRECTORY

ACTER_DIRECTORY has one directory per domain, with `texts/` and `terms.tsv`. A name that ends in a
language code, such as `wind-fr`, is a domain in that language. "Held out" uses weights that are
fitted on the other English domains.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import thes
from thes.evaluation.term_list import make_term_normalizer, read_term_list
from thes.store.index import Index
from thes.terminology.ranking import WEIGHTS, TermScorer


class Domain:
    """The candidates of one domain, with their features and labels."""

    def __init__(self, index_directory, term_path):
        index = Index.open(index_directory)
        table, self.lang = index.term_table, index.manifest.lang
        candidates = table.candidates.read_rows(0, len(table.candidates))
        features = TermScorer(table.words).compute_features(candidates)
        normalize_term = make_term_normalizer(self.lang)
        self.features = np.column_stack([features[name] for name in WEIGHTS]).astype(float)
        self.counts = candidates["count"]
        self.keys = [normalize_term(text) for text in table.get_texts(candidates)]
        self.expected = set(map(normalize_term, read_term_list(term_path)))
        self.labels = np.array([key in self.expected for key in self.keys])

    def score_weights(self, weights):
        """Return F1 at the number of expected terms, and P@100."""
        order = np.argsort(-self.features @ weights, kind="stable")
        hits = [key in self.expected for key in dict.fromkeys(self.keys[row] for row in order)]
        return np.mean(hits[: len(self.expected)]), np.mean(hits[:100])


def fit_weights(domains):
    """Fit a logistic regression. Frequent candidates weigh more, since they fill the list's top."""
    features = np.vstack([domain.features for domain in domains])
    features = np.column_stack([features, np.ones(len(features))])
    labels = np.concatenate([domain.labels for domain in domains])
    row_weights = 1 + 2 * np.log10(np.concatenate([domain.counts for domain in domains]))

    def compute_loss(weights):
        logits = features @ weights
        loss = row_weights @ (np.logaddexp(0, logits) - labels * logits)
        return loss, features.T @ (row_weights * (expit(logits) - labels))

    return minimize(compute_loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x[:-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("acter_directory", type=Path)
    parser.add_argument("work_directory", type=Path)
    arguments = parser.parse_args()
    domains, figures = {}, {}
    for term_path in sorted(arguments.acter_directory.glob("*/terms.tsv")):
        name = term_path.parent.name
        index_directory = arguments.work_directory / name
        thes.build(term_path.parent / "texts", index_directory, lang=name.partition("-")[2] or "en")
        domains[name] = Domain(index_directory, term_path)
        figures[name] = [
            metric.value for metric in thes.evaluate(index_directory, terms=term_path).figures
        ]
    english = [name for name, domain in domains.items() if domain.lang == "en"]
    for name, domain in domains.items():
        weights = fit_weights([domains[other] for other in english if other != name])
        figures[name] += domain.score_weights(weights)
    figures["English mean"] = np.mean([figures[name] for name in english], axis=0)
    print(f"{'F1, P@100':14}{'termhood':14}{'frequency':14}held out")
    for name, values in figures.items():
        print(f"{name:14}" + "  ".join(f"{value:.3f}" for value in values))
    weights = fit_weights([domains[name] for name in english])
    print(
        "Fitted on all English domains:", dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True))
    )


if __name__ == "__main__":
    main()
