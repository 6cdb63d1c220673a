"""Formats that Python libraries consume, each loaded with its library."""

import logging
from dataclasses import astuple

import numpy as np
import pytest
from scipy.sparse import csr_array, load_npz
from synonym_pairs import SYNONYM_PAIRS
from synthetic import split_word
lazy import networkx
lazy import nltk
lazy from nltk.corpus.reader import LinThesaurusCorpusReader
lazy from rdflib import RDF, SKOS, Graph, Literal, URIRef
lazy from skosify import check

import thes
from thes.export.formats.word2vec import compute_embeddings
from thes.pos import POS

WORD_PAIRS = [
    (split_word(word)[0], POS[split_word(word)[1]], split_word(synonym)[0])
    for word, synonym in SYNONYM_PAIRS
]


def test_rdflib_loads_skos_and_skosify_reports_no_warnings(run_export, decisions, caplog):
    decisions.decide("car", "noun", "automobile", "accept")
    graph = Graph().parse(
        run_export("skos", top=3, base="https://example.org/t")[0], format="turtle"
    )
    with caplog.at_level(logging.WARNING):
        check.hierarchy_cycles(graph)
        check.disjoint_relations(graph)
        check.hierarchical_redundancy(graph)
        check.preflabel_uniqueness(graph, "shortest")
        check.label_overlap(graph)
    assert not caplog.records

    scheme = graph.value(None, RDF.type, SKOS.ConceptScheme)
    assert "Made by thes" in graph.value(scheme, SKOS.editorialNote)
    names = {}
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        [label] = graph.objects(concept, SKOS.prefLabel)
        assert (label.language, graph.value(concept, SKOS.inScheme)) == ("en", scheme)
        names[concept] = str(label), str(graph.value(concept, SKOS.scopeNote))
    assert len(set(names.values())) == len(names) == 2 * len(SYNONYM_PAIRS)
    assert names[URIRef("https://example.org/t/noun-caf%C3%A9")] == ("café", "noun")
    related = {
        (names[source], names[target]) for source, target in graph.subject_objects(SKOS.related)
    }
    assert related == {(target, source) for source, target in related}
    assert all(((word, pos), (synonym, pos)) in related for word, pos, synonym in WORD_PAIRS[1:])
    assert {
        (names[concept][0], label) for concept, label in graph.subject_objects(SKOS.altLabel)
    } == {
        ("car", Literal("automobile", "en")),
        ("automobile", Literal("car", "en")),
    }


def test_nltk_loads_all_entries(run_export, synonym_pair_index, monkeypatch):
    directory, report = run_export("nltk")
    assert report.left_out == ('5" pipe',)
    monkeypatch.setattr(nltk.data, "path", [str(directory)])
    reader = LinThesaurusCorpusReader(str(directory))
    suffix_by_pos = {"noun": "N", "name": "N", "verb": "V", "adj": "A", "adv": "A"}
    thesaurus = thes.Thesaurus.open(synonym_pair_index)
    for word, pos, synonym in WORD_PAIRS:
        if word not in report.left_out:
            scores = dict(reader.scored_synonyms(word, f"sim{suffix_by_pos[pos]}.lsp"))
            assert scores[synonym] == pytest.approx(thesaurus.neighbors(word, pos)[0].score, 1e-5)
            assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert set(list(reader.synonyms("fast", "simA.lsp"))[:2]) == {"quick", "quickly"}


def test_gensim_loads_vectors_with_synonyms_nearest(run_export, run_gensim):
    script = """
        import json, sys
        from gensim.models import KeyedVectors

        vectors = KeyedVectors.load_word2vec_format(sys.argv[1])
        nearest = {key: vectors.most_similar(key, topn=1)[0][0] for key in vectors.index_to_key}
        print(json.dumps([vectors.vectors.shape, nearest]))
    """
    path, report = run_export("word2vec")
    shape, nearest_by_key = run_gensim(script, path)
    assert shape == [report.words, 100] == [2 * len(SYNONYM_PAIRS), 100]
    for word, pos, synonym in WORD_PAIRS:
        tag = "PROPN" if pos == "name" else pos.upper()
        nearest = nearest_by_key[f"{word.replace(' ', '_')}|{tag}"]
        assert nearest == f"{synonym.replace(' ', '_')}|{tag}"


def test_embeddings_match_full_svd():
    rng = np.random.default_rng(1)
    topics = rng.random((8, 400)) * (rng.random((8, 400)) < 0.2)
    dense = topics[rng.integers(8, size=120)] * (rng.random((120, 400)) < 0.8)
    dense = np.hstack([dense, np.eye(120)])
    left_vectors, singular_values, _ = np.linalg.svd(
        dense / np.linalg.norm(dense, axis=1, keepdims=True)
    )
    expected = left_vectors[:, :8] * singular_values[:8]
    actual = compute_embeddings(csr_array(dense.astype(np.float32)), 8)
    np.testing.assert_allclose(actual @ actual.T, expected @ expected.T, atol=2e-3)


def test_networkx_loads_graph(run_export):
    path, report = run_export("graphml", top=1)
    graph = networkx.read_graphml(path)
    assert graph.number_of_edges() == report.pairs == 2 * len(SYNONYM_PAIRS)
    for word, pos, synonym in WORD_PAIRS:
        assert graph.nodes[f"{word}|{pos}"]["label"] == word
        edge = graph.edges[f"{word}|{pos}", f"{synonym}|{pos}"]
        assert edge["weight"] > 0.5
        assert edge["opposite"] is (word == "happy")


@pytest.mark.parametrize("pos", [None, "adj"])
def test_scipy_loads_counts_matching_triples(run_export, synonym_pair_index, pos):
    path, _ = run_export("npz", pos=pos)
    counts, labels = load_npz(path).tocoo(), dict(np.load(path, allow_pickle=False))
    word, other = labels["row_word"][counts.row], labels["column_word"][counts.col]
    relation = labels["relations"][labels["column_relation"][counts.col]]
    words, pos_labels = labels["words"], labels["pos"]
    columns = words[word], pos_labels[word], relation, words[other], pos_labels[other], counts.data
    expected = thes.Thesaurus.open(synonym_pair_index).triples(pos=pos)
    assert sorted(zip(*columns, strict=True)) == sorted(map(astuple, expected))
