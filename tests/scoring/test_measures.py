"""Every measure against the papers' formulas, written out naively."""

from collections import Counter, defaultdict
from math import log2, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import get_word_id, make_index, make_random_triples

from thes.errors import UsageError
from thes.scoring.measures import MEASURES, get_default_min_count, resolve_measure
from thes.scoring.pair_scorer import PairScorer, compute_information, score_verb_arguments
from thes.scoring.subset_search import search_subset

TRIPLES = make_random_triples(1, word_count=90, triple_count=5000)
UNADJUSTED_MEASURES = [name for name in MEASURES if not MEASURES[name].is_adjusted]
CLAUSE_COUNT = 700


class NaiveScorer:
    def __init__(self, triples):
        counts = Counter(triples)
        counts.update({(b, f"{r}-of", a): count for (a, r, b), count in triples.items()})
        sums, self.information, self.hindle = Counter(), defaultdict(dict), defaultdict(dict)
        argument_counts = {}
        for (w, r, v), count in counts.items():
            for key in (w, (w, r, "*"), ("*", r, v), ("*", r, "*")):
                sums[key] += count
            if r in ("subj-of", "obj-of", "prep_in-of"):
                argument_counts[w, r, v] = count
                sums[w, "argument"] += count
        for (w, r, v), count in counts.items():
            numerator, denominator = count * sums["*", r, "*"], sums[w, r, "*"] * sums["*", r, v]
            if numerator > denominator:
                self.information[w][r, v] = log2(numerator / denominator)
        for (w, r, v), count in argument_counts.items():
            verb = sums["*", r, v] if r == "prep_in-of" else sums[v]
            self.hindle[w][r, v] = log2(count * CLAUSE_COUNT / (sums[w, "argument"] * verb))
        self.words = sorted({w for w, _, _ in counts})

    def score_pair(self, measure, first, second):
        if measure == "hindle-1990":
            a, b = self.hindle[first], self.hindle[second]
            pairs = [(a[f], b[f]) for f in a.keys() & b.keys()]
            positive = sum(min(pair) for pair in pairs if min(pair) > 0)
            return positive + sum(abs(max(pair)) for pair in pairs if max(pair) < 0)
        a, b = self.information[first], self.information[second]
        shared = a.keys() & b.keys()
        if not shared:
            return 0
        if measure == "lin":
            return sum(a[f] + b[f] for f in shared) / (sum(a.values()) + sum(b.values()))
        if measure == "hindle":
            return sum(min(a[f], b[f]) for f in shared if f[0] in ("subj-of", "obj-of"))
        if measure == "hindle-r":
            return sum(min(a[f], b[f]) for f in shared)
        return {
            "cosine": len(shared) / sqrt(len(a) * len(b)),
            "dice": 2 * len(shared) / (len(a) + len(b)),
            "jaccard": len(shared) / (len(a) + len(b) - len(shared)),
        }[measure]


@pytest.fixture(scope="module")
def naive():
    return NaiveScorer(TRIPLES)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index_directory = tmp_path_factory.mktemp("measures") / "index"
    return make_index(
        index_directory, TRIPLES, measures=list(MEASURES), top=15, clauses=CLAUSE_COUNT
    )


@pytest.mark.parametrize("measure", UNADJUSTED_MEASURES)
def test_neighbor_table_matches_naive_scores(index, naive, measure):
    table = index.get_neighbor_table(measure)
    ids = {word: get_word_id(index, word) for word in naive.words}
    for word in naive.words:
        pos, row = word.split("/")[1], table.read_row(ids[word])
        if pos not in MEASURES[measure].pos:
            assert len(row) == 0
            assert ids[word] not in table.headwords
            continue
        others = [other for other in naive.words if other.endswith(pos) and other != word]
        scores = {ids[other]: naive.score_pair(measure, word, other) for other in others}
        best = sorted(filter(None, scores.values()), reverse=True)[:15]
        np.testing.assert_allclose(row["score"], best, rtol=1e-6)
        np.testing.assert_allclose(row["score"], [scores[n] for n in row["neighbor"]], rtol=1e-6)


def test_hindle_1990_matches_features_by_sign(index, naive):
    first, second = naive.hindle["w0/noun"], naive.hindle["w1/noun"]
    weight_pairs = [(first[feature], second[feature]) for feature in first.keys() & second.keys()]
    explanation = PairScorer(index, "hindle-1990").explain_pair(
        get_word_id(index, "w0/noun"), get_word_id(index, "w1/noun")
    )
    assert (explanation.weights_a < 0).any()
    assert len(explanation.features) == sum(a * b > 0 for a, b in weight_pairs) < len(weight_pairs)


@pytest.mark.parametrize("measure", MEASURES)
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(id_a=st.integers(0, 249), id_b=st.integers(0, 249))
def test_scores_are_symmetric(index, measure, id_a, id_b):
    scorer = PairScorer(index, measure)
    score = scorer.score_pair(id_a, id_b)
    assert score == pytest.approx(scorer.score_pair(id_b, id_a), rel=1e-9)
    assert 0 <= score <= (1 + 1e-9 if MEASURES[measure].is_bounded else np.inf)
    assert scorer.detect_opposition(id_a, id_b) == scorer.detect_opposition(id_b, id_a)


@pytest.mark.parametrize("measure", MEASURES)
def test_pair_scorer_matches_neighbor_table(index, measure):
    table, scorer = index.get_neighbor_table(measure), PairScorer(index, measure)
    for word in table.headwords[::23].tolist():
        row = table.read_row(word)
        others = row["neighbor"].tolist()
        explanations = [scorer.explain_pair(word, other) for other in others]
        matrix = scorer.compute_score_matrix([word, *others])
        np.testing.assert_allclose(
            [explanation.score for explanation in explanations], row["score"], rtol=1e-6, atol=5e-7
        )
        np.testing.assert_allclose(
            [explanation.shares.sum() for explanation in explanations],
            row["score"] * (row["shared_count"] > 0),
            rtol=1e-6,
            atol=5e-7,
        )
        np.testing.assert_allclose(matrix[0, 1:], row["score"], rtol=1e-6, atol=5e-7)
        np.testing.assert_allclose(matrix, matrix.T, rtol=1e-6, atol=5e-7)
        assert matrix[0, 0] == pytest.approx(scorer.score_pair(word, word))
        assert scorer.count_shared_features(word, others).tolist() == [
            len(explanation.features) for explanation in explanations
        ]
        assert scorer.count_shared_features(word, others).tolist() == row["shared_count"].tolist()
        assert [scorer.detect_opposition(word, n).is_likely for n in others] == row[
            "is_opposite"
        ].tolist()


@pytest.mark.parametrize("measure", MEASURES)
def test_subset_search_matches_score_matrix(index, measure):
    words = np.random.default_rng(0).permutation(200)[:70]
    indices, scores = search_subset(index, measure, words, 80)
    matrix = PairScorer(index, measure).compute_score_matrix(words)
    np.fill_diagonal(matrix, 0)
    # `hybrid` also gives negligible scores to the pairs that neither search proposes.
    tolerance = 1e-3 if measure == "hybrid" else 5e-7
    np.testing.assert_allclose(scores[:, :70], -np.sort(-matrix), rtol=1e-6, atol=tolerance)
    np.testing.assert_allclose(
        scores[indices >= 0],
        np.take_along_axis(matrix, indices, 1)[indices >= 0],
        rtol=1e-6,
        atol=5e-7,
    )
    assert ((indices < 0) == (scores == 0)).all()


def test_information_covers_every_feature(index, naive):
    word = get_word_id(index, "w0/noun")
    features, counts, values = compute_information(index, word)
    assert features.tolist() == index.counts.read_row(word)["feature"].tolist()
    assert counts.tolist() == index.counts.read_row(word)["count"].tolist()
    assert (values < 0).any()
    assert sorted(values[values > 0]) == pytest.approx(
        sorted(naive.information["w0/noun"].values())
    )


@pytest.mark.parametrize("measure", ["lin", "hindle-1990"])
def test_hindle_1990_table_2_scores(tmp_path, measure):
    triples = {("drink/verb", "obj", "tea"): 4, ("drink/verb", "obj", "beer"): 5}
    triples |= {("brew/verb", "obj", "tea"): 2, ("flow/verb", "subj", "beer"): 17}
    triples["beer", "adj-mod", "cold/adj"] = 9
    index = make_index(
        tmp_path, triples, measures=[measure], frequency={"drink/verb": 53}, clauses=274_613
    )
    _, counts, scores = score_verb_arguments(index, get_word_id(index, "drink/verb"))
    assert dict(zip(counts, scores.round(2), strict=True)) == {4: 11.75, 5: 10.20}


def test_verb_argument_scores_match_noun_weights(index, naive):
    features, _, scores = score_verb_arguments(index, get_word_id(index, "w3/verb"))
    expected = [c for row in naive.hindle.values() for (_, v), c in row.items() if v == "w3/verb"]
    assert len(set(index.counts.feature_relation[features])) == 3
    assert sorted(scores) == pytest.approx(sorted(expected))


def test_weight_matrix_matches_word_weights(index):
    scorer, words = PairScorer(index, "lin"), list(range(150))[::-1]
    matrix = scorer.build_weight_matrix(words).toarray()
    for row, word in zip(matrix, words, strict=True):
        features, _, weights = scorer.compute_weights(word)
        assert np.flatnonzero(row).tolist() == features.tolist()
        assert row[features].tolist() == weights.tolist()


def test_resolve_measure_normalizes_name():
    assert resolve_measure(" Hindle_R").name == "hindle-r"
    with pytest.raises(UsageError, match="Use one of lin, synonym"):
        resolve_measure("euclid")


def test_default_min_count_by_corpus_size():
    sizes = [0, 50_000, 2_000_000, 9_900_000, 63_000_000, 10**9]
    assert [get_default_min_count(size) for size in sizes] == [3, 3, 10, 20, 100, 100]
