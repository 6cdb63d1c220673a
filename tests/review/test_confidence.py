"""The confidence rule and the order of candidates."""

import pytest
from synonym_pairs import make_synonym_pair_index
from synthetic import make_index, make_random_triples

import thes
from thes.review.candidates import candidates
from thes.review.confidence import MAX_RANK, rate_pairs
from thes.store.index import Index


@pytest.fixture
def decisions(tmp_path):
    return thes.Decisions(tmp_path / "decisions.tsv")


def test_rated_pairs_are_those_within_max_rank(tmp_path):
    index = make_index(tmp_path / "index", make_random_triples(5))
    table = index.get_neighbor_table("synonym")
    expected = {
        (min(word, neighbor), max(word, neighbor))
        for word in table.headwords.tolist()
        for neighbor in table.read_row(word)["neighbor"][:MAX_RANK].tolist()
    }
    assert sorted(rate_pairs(index, "synonym")[["word", "neighbor"]].tolist()) == sorted(expected)


def test_confidence_by_pair_type(tmp_path, decisions):
    pairs = [
        ("colour", "color"),
        ("e-mail", "email"),
        ("endoplasmic reticulum", "ER"),
        ("Austria/name", "Australia/name"),
        ("happy/adj", "unhappy/adj"),
        ("harbour/verb", "harbor/verb"),
        ("harbour", "port"),
        ("blood cell", "red blood cell"),
        *((f"a{number}", f"b{number}") for number in range(6)),
    ]
    index = make_synonym_pair_index(tmp_path / "index", pairs, frequency={"harbour": 1000})
    confident = {pair.key[::2] for pair in candidates(index, decisions) if pair.confident}
    assert confident >= {("color", "colour"), ("e-mail", "email"), ("ER", "endoplasmic reticulum")}
    assert ("blood cell", "red blood cell") not in confident
    assert not confident & {("Australia", "Austria"), ("happy", "unhappy"), ("harbor", "harbour")}


def test_search_export_has_confident_candidates(sample_index, decisions, tmp_path):
    pairs = candidates(Index.open(sample_index), decisions, top=2000)
    assert [pair.confidence for pair in pairs] == sorted(
        (pair.confidence for pair in pairs), reverse=True
    )
    confident = [pair for pair in pairs if pair.confident]
    report = thes.export_thesaurus("postgres", tmp_path / "out.sql", sample_index, min_score=0)
    # Abbreviations and the spellings of one phrase are not exported as synonyms.
    assert 30 < 0.7 * len(confident) < report.pairs <= len(confident) < 1000
    assert ("begin", "verb", "start") in {pair.key for pair in confident}


def test_decided_pairs_are_excluded_by_default(sample_index, decisions):
    index = Index.open(sample_index)
    first, second = candidates(index, decisions, pos="verb", top=2)
    decisions.decide(first.neighbor, "verb", first.word, "reject")
    keys = [pair.key for pair in candidates(index, decisions, pos="verb", top=20)]
    assert second.key in keys and first.key not in keys
    pairs = candidates(index, decisions, pos="verb", top=20, decided=True)
    assert {pair.key: pair.decision for pair in pairs}[first.key] == "reject"


def test_index_without_neighbors_has_no_candidates(tmp_path, decisions):
    index = make_index(tmp_path / "index", {("drink/verb", "obj", "tea"): 1})
    assert len(rate_pairs(index, "synonym")) == 0
    assert candidates(index, decisions) == []
    for format_name in ("solr", "mythes", "nltk", "tsv", "skos", "word2vec", "graphml"):
        assert thes.export_thesaurus(format_name, tmp_path / format_name, index.folder).pairs == 0
