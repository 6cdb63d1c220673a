from collections import Counter
from math import log2

import pytest
from synthetic import make_index, make_random_triples

import thes
from thes.scoring.measures import MEASURES


@pytest.fixture(scope="module")
def zipf_thesaurus(tmp_path_factory):
    directory = tmp_path_factory.mktemp("zipf_thesaurus")
    return thes.Thesaurus(make_index(directory, make_random_triples(5), measures=list(MEASURES)))


def test_lin_score_matches_naive_computation_from_triples(zipf_thesaurus):
    by_relation, by_word, by_other = Counter(), Counter(), Counter()
    rows = list(zipf_thesaurus.triples())
    for result in rows:
        by_relation[result.relation] += result.count
        by_word[result.word, result.pos, result.relation] += result.count
        by_other[result.relation, result.other, result.other_pos] += result.count

    def compute_weights(word):
        information = {}
        for result in rows:
            if (result.word, result.pos) != (word, "noun"):
                continue
            context = result.relation, result.other, result.other_pos
            expected = by_word[word, "noun", result.relation] * by_other[context]
            information[context] = log2(result.count * by_relation[result.relation] / expected)
        return {context: bits for context, bits in information.items() if bits > 0}

    for row in zipf_thesaurus.neighbors("w3", "noun", 5):
        a, b = compute_weights("w3"), compute_weights(row.neighbor)
        shared = a.keys() & b.keys()
        lin = sum(a[key] + b[key] for key in shared) / (sum(a.values()) + sum(b.values()))
        assert (row.score, row.shared) == (pytest.approx(lin, abs=1e-5), len(shared))


@pytest.mark.parametrize("measure", MEASURES)
def test_neighbors_similarity_and_explain_agree(zipf_thesaurus, measure):
    rows = zipf_thesaurus.neighbors("w2", "noun", 4, measure, contexts=2)
    assert [row.rank for row in rows] == [1, 2, 3, 4]
    for row in rows:
        (pair,) = zipf_thesaurus.similarity("w2", row.neighbor, "noun", measure)
        assert pair.score == pytest.approx(row.score, rel=1e-4)
        assert (pair.shared, pair.opposite) == (row.shared, row.opposite)
        for top in (None, 2):
            lines = zipf_thesaurus.explain("w2", row.neighbor, "noun", top, measure, sort="share")
            assert sum(line.share for line in lines) == pytest.approx(pair.score)
        contexts = [(result.relation, result.other) for result in lines if result.kind == "context"]
        assert contexts == [(result.relation, result.other) for result in row.contexts]


def test_reciprocal_pairs_match_neighbor_lists(zipf_thesaurus):
    words = {result.word: result.frequency for result in zipf_thesaurus.complete("", "noun", None)}
    nearest = {word: zipf_thesaurus.neighbors(word, "noun", 1)[0].neighbor for word in words}
    pairs = {frozenset((a, b)) for a, b in nearest.items() if nearest[b] == a}
    rows = zipf_thesaurus.rnn("noun")
    assert len(rows) == len(pairs) > 2
    assert {frozenset((result.word, result.neighbor)) for result in rows} == pairs
    assert [result.score for result in rows] == sorted(
        (result.score for result in rows), reverse=True
    )
    low, high = rows[1].neighbor_frequency, rows[1].frequency
    band = [
        result for result in rows if low <= result.neighbor_frequency and result.frequency <= high
    ]
    assert zipf_thesaurus.rnn("noun", min_frequency=low, max_frequency=high) == band != rows


@pytest.mark.parametrize("measure", ["lin", "synonym"])
def test_tree_parent_is_most_similar_predecessor(zipf_thesaurus, measure):
    order = ["w1"] + [row.neighbor for row in zipf_thesaurus.neighbors("w1", "noun", 10, measure)]
    rows, path = zipf_thesaurus.tree("w1", "noun", 10, measure), ["w1"]
    assert sorted(row.neighbor for row in rows) == sorted(order[1:])
    for row in rows:
        predecessors = order[: order.index(row.neighbor)]
        scores = {
            word: zipf_thesaurus.similarity(row.neighbor, word, "noun", measure)[0].score
            for word in predecessors
        }
        assert row.parent == max(scores, key=scores.get)
        expected = scores[row.parent], scores["w1"]
        assert (row.parent_score, row.score) == pytest.approx(expected, rel=1e-4)
        assert path[row.depth - 1] == row.parent  # depth first
        path[row.depth :] = [row.neighbor]


def test_link_scores_match_similarity(zipf_thesaurus):
    links = zipf_thesaurus.links("w1", "noun", 4)
    assert len(links) == 6
    for link in links:
        (pair,) = zipf_thesaurus.similarity(link.word, link.neighbor, "noun")
        assert link.score == pytest.approx(pair.score, rel=1e-4)


def test_opposite_and_abbreviation_flags(thesaurus):
    assert thesaurus.neighbors("happy")[0].opposite
    assert "opposite" in {line.kind for line in thesaurus.explain("happy", "unhappy")}
    assert [result.opposite for result in thesaurus.rnn("adj") if result.word == "happy"] == [True]
    assert [
        result.neighbor for result in thesaurus.neighbors("petition") if result.abbreviation
    ] == ["PET"]
    assert not any(result.opposite or result.abbreviation for result in thesaurus.neighbors("tea"))


def test_explain_without_shared_contexts(thesaurus):
    assert [(result.kind, result.score) for result in thesaurus.explain("tea", "affidavit")] == [
        ("rest", 0)
    ]


def test_missing_or_inapplicable_measure_raises(thesaurus):
    with pytest.raises(thes.StoreError, match="thes score --measure dice"):
        thesaurus.neighbors("tea", measure="dice")
    assert {result.pos for result in thesaurus.neighbors("drink", measure="hindle")} == {"noun"}
    with pytest.raises(thes.WrongPosError, match="applies to nouns"):
        thesaurus.neighbors("brew", measure="hindle")
    with pytest.raises(thes.UsageError, match="applies to nouns"):
        thesaurus.rnn("verb", measure="hindle")
