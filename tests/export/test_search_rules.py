"""Weighted rules, tiers, abbreviations and `expand_query`, without a search engine."""

import json
import random
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from search_corpus import build_documents, make_documents
from synonym_pairs import make_synonym_pair_index
from synthetic import make_index

import thes
from thes.cli import main
from thes.corpus.generated import detect_generated_text
from thes.export.filters import Filters
from thes.export.search import abbreviations, term_counts, topics
from thes.export.search.abbreviations import AbbreviationLinker
from thes.export.search.analysis import Analyzer
from thes.export.search.decisions import RuleDecisions
from thes.export.search.derivations import find_derivations
from thes.export.search.link_sources import collect_links, make_default_selection
from thes.export.search.links import Link, Reason
from thes.export.search.loading import make_plain_rules, make_weighted_rules
from thes.export.search.plain_rules import select_safe_links
from thes.export.search.query_links import find_query_links
from thes.export.search.rules import MAX_CLAUSE_COUNT, Alternative, limit_clauses
from thes.export.search.statistics import load_statistics
from thes.export.search.weighted_rules import WeightedRules
from thes.query.term_results import Abbreviation
from thes.store.index import Index


def read_rules(path):
    lines = (line.split(" => ") for line in path.read_text().splitlines() if line[0] != "#")
    return {form: terms.split(", ") for form, terms in lines}


def list_added_terms(index, query, decisions=None, **options):
    rows = thes.expand_query(query, index, decisions=decisions, **options)
    return {row.expansion: row.reason for row in rows if row.word}


def test_weighted_rules_equal_expansions(run_export, topic_index):
    rules = read_rules(run_export("solr", topic_index, weighted=True)[0])
    assert {term.split("|")[0] for term in rules["kidneys"]} == {
        *("kidneys", "renal", "dialysis", "nephron")
    }
    thesaurus = thes.Thesaurus.open(topic_index)
    for form, terms in rules.items():
        rows = thes.expand_query(form, thesaurus)
        assert terms == [f"{row.expansion}|{row.weight:g}" for row in rows]
        assert all(0 < row.weight <= rows[0].weight <= 1 for row in rows)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", ["weighted", "plain"])
def test_rules_of_one_query_equal_all_rules(tmp_path, decisions, rules, seed):
    rng, thesaurus = random.Random(seed), thes.Thesaurus(make_synonym_pair_index(tmp_path / "ix"))
    index, queries = thesaurus.index, ["cars", "built", "the legal brief", "Statute-of-limitations"]
    pairs = [(row.word, row.pos, row.neighbor) for row in thesaurus.rnn()]
    pairs += [("car", "noun", "motor-car"), ("built", "adj", "construct"), ("ER", "name", "brief")]
    for pair in rng.sample(pairs, 12):
        decisions.decide(*pair, rng.choice(["accept", "reject", "opposite"]))
    decisions_by_pair = decisions.load(index)
    make_rules = {"weighted": make_weighted_rules, "plain": make_plain_rules}[rules]
    entries = list(decisions_by_pair.values())
    all_rules = make_rules(index, collect_links(make_default_selection(index, entries)), entries)
    for query in queries + [word for pair in pairs for word in pair[::2]]:
        query_rules = make_rules(index, *find_query_links(index, decisions_by_pair, query))
        assert list(query_rules.match_query(query)) == list(all_rules.match_query(query))


def test_general_words_weigh_less_and_opposites_are_not_related(topic_index):
    stop_word, general, topical, *added = thes.expand_query("The people hyperglycemia", topic_index)
    assert (stop_word.weight, stop_word.reason) == (0, "stop word")
    assert general.weight < 0.2 < 0.8 < topical.weight
    assert [row.expansion for row in added] == ["insulin"]


def test_rejection_across_parts_of_speech_governs_every_export(run_export, decisions, topic_index):
    [row] = [row for row in thes.expand_query("macula", topic_index) if row.neighbor == "macular"]
    assert list_added_terms(topic_index, "macula", rules="plain")["macular"] == "derivation"
    decisions.decide(row.word, row.pos, row.neighbor, "reject")
    for rules in ("weighted", "plain"):
        assert "macular" not in list_added_terms(topic_index, "macula", decisions, rules=rules)
        assert "macula" not in list_added_terms(topic_index, "macular", decisions, rules=rules)
    for name, options in [
        ("solr", {}),
        ("solr", {"weighted": True}),
        ("opensearch", {}),
        ("postgres", {}),
    ]:
        for path in run_export(name, topic_index, **options)[1].files:
            assert not re.search(r"(?m)^(\(ARRAY\[|\()?'?macula\b.*macular", path.read_text())


def test_accepted_only_keeps_weights_and_no_related_terms(run_export, decisions, topic_index):
    decisions.decide("kidney", "noun", "bean-shaped organ", "accept")
    path, report = run_export("solr", topic_index, weighted=True, accepted_only=True)
    rules = read_rules(path)
    assert re.fullmatch(r"bean\|(0\.\d+) shaped\|\1 organ\|\1", rules["kidney"][1])
    assert rules["bean shaped organ"][1].startswith("kidney|")
    assert (len(rules["kidney"]), len(rules["retina"]), report.pairs) == (2, 1, 1)


def test_weighted_export_is_recognized_and_protected(topic_index, tmp_path):
    path = tmp_path / "rules.txt"
    for _ in range(2):
        thes.export_thesaurus("solr", path, topic_index, weighted=True)
    assert detect_generated_text(path.read_text()) == "a thes export"
    path.write_text(path.read_text() + "tv, television\n")
    with pytest.raises(thes.UsageError, match="Cannot overwrite"):
        thes.export_thesaurus("solr", path, topic_index, weighted=True)


def test_opensearch_files_are_consistent_and_protected(run_export, topic_index):
    directory, report = run_export("opensearch", topic_index)
    assert {detect_generated_text(path.read_text()) for path in report.files} == {"a thes export"}
    assert "renal" in read_rules(directory / "thes-related.txt")["kidney"]
    assert "people" in (directory / "thes-general-words.txt").read_text().split()
    settings = (directory / "settings.json").read_text()
    assert all((directory / name).exists() for name in re.findall(r'_path": "(.*)"', settings))
    analyzers = re.findall(r'"analyzer": "(.*)"', (directory / "template.json").read_text())
    assert analyzers == list(json.loads(settings)["settings"]["analysis"]["analyzer"])
    (directory / "settings.json").write_text(settings.replace('"text": {', '"title": {'))
    with pytest.raises(thes.UsageError, match="settings.json"):
        thes.export_thesaurus("opensearch", directory, topic_index)


def test_other_language_has_its_own_analysis(run_export, tmp_path):
    assert Analyzer("fr").analyze_text("L'arbre et les arbres") == ("arbre", "arbre")
    assert Analyzer("cy").analyze_text("Lliwiau") == ("lliwiau",)
    index = make_synonym_pair_index(tmp_path / "de", [("Auto", "Wagen")], lang="de").folder
    settings = (run_export("opensearch", index)[0] / "settings.json").read_text()
    assert '"German"' in settings and '"_german_"' in settings


@pytest.fixture(scope="module")
def abbreviation_index(tmp_path_factory):
    definitions = {
        ("polymerase chain reaction", "PCR/name"): 1,
        ("deoxyribonucleic acid", "DNA"): 1,
        ("information technology", "IT/name"): 2,
        ("United States/name", "US/name"): 2,
        ("endoplasmic reticulum", "ER"): 2,
        ("mean arterial pressure", "MAP"): 2,
        ("multiple sclerosis", "MSX"): 2,
        ("mass spectrometry", "MSX"): 2,
    }
    triples = {(word, "det", "the/det"): 3 for pair in definitions for word in pair}
    directory = tmp_path_factory.mktemp("abbreviations") / "index"
    return make_index(directory, triples, pattern_pairs={"abbreviation": definitions}).folder


@pytest.mark.parametrize("rules", ["weighted", "plain"])
@pytest.mark.parametrize(
    "query, expected",
    [
        ("pcr", ["polymerase chain reaction"]),
        ("Polymerase chain reaction", ["pcr"]),
        ("DNA", ["deoxyribonucleic acid"]),
        ("endoplasmic reticulum", ["er"]),
        ("multiple sclerosis", ["msx"]),
        *[(query, []) for query in ("it", "us", "er", "map", "msx", "United States")],
    ],
)
def test_abbreviations_do_not_widen_everyday_words(abbreviation_index, rules, query, expected):
    assert (
        list(map(str.lower, list_added_terms(abbreviation_index, query, rules=rules))) == expected
    )


def test_rejected_abbreviation_has_no_rule(run_export, decisions, abbreviation_index):
    assert "PCR" in read_rules(run_export("solr", abbreviation_index)[0])
    decisions.decide("PCR", "noun", "polymerase chain reaction", "reject")
    assert "PCR" not in run_export("solr", abbreviation_index)[0].read_text()


def test_abbreviation_that_passes_a_score_filter_has_its_safe_direction(run_export, tmp_path):
    index = make_synonym_pair_index(tmp_path / "index").folder
    rules = read_rules(run_export("solr", index, reciprocal=True, min_confidence=0)[0])
    assert "ER" in rules["endoplasmic reticulum"] and "ER" not in rules
    assert "endoplasmic reticulum" not in read_rules(run_export("solr", index, min_score=2)[0])


def test_accepted_word_has_every_spelling(run_export, decisions, tmp_path):
    frequency = {"re-weigh/verb": 70, "reweigh/verb": 50, "re-weighed/adj": 9}
    index = make_index(
        tmp_path / "index",
        {(word, "obj", "it/pron"): 3 for word in frequency},
        frequency=frequency,
        forms={"re-weigh/verb": ["re-weighed"]},
    ).folder
    decisions.decide("reweigh", "verb", "re-weigh", "accept")
    rules = read_rules(run_export("solr", index, accepted_only=True)[0])
    assert "reweigh" in rules["re-weighed"] and "re-weighed" in rules["reweigh"]


def test_spelling_variants_are_linked_both_ways(tmp_path):
    documents = {
        f"d{i}": ["tumor/NOUN" if i > 1 else "tumour/NOUN", f"w{i}/NOUN"] for i in range(20)
    }
    index = build_documents(tmp_path, documents)
    assert list_added_terms(index, "tumour", rules="plain") == {"tumor": "spelling variant"}
    assert list_added_terms(index, "tumor") == {"tumour": "spelling variant"}


def test_cache_is_reused_repaired_and_deleted_by_a_build(tmp_path, monkeypatch):
    documents = make_documents()
    index = build_documents(tmp_path, documents)
    expected = thes.expand_query("kidney", index)
    for path in index.glob("tables/cache-*"):
        path.write_bytes(b"damaged")
    assert thes.expand_query("kidney", index) == expected
    with monkeypatch.context() as patch:
        patch.setattr("thes.export.search.estimation.count_terms", None)
        assert thes.expand_query("kidney", index) == expected
    build_documents(tmp_path, {key: words for key, words in documents.items() if key[0] != "k"})
    assert not list(index.glob("tables/cache-*"))


def test_unwritable_cache_is_skipped(topic_index, tmp_path, monkeypatch):
    def refuse_write(path, arrays):
        raise PermissionError(path)

    index = shutil.copytree(
        topic_index, tmp_path / "index", ignore=shutil.ignore_patterns("cache-*")
    )
    monkeypatch.setattr("thes.store.derived_cache.write_array_file", refuse_write)
    assert "renal" in list_added_terms(index, "kidney")


def test_long_document_is_split_and_large_corpus_is_sampled(tmp_path, monkeypatch):
    index = Index.open(build_documents(tmp_path, {"long": [f"w{i}/NOUN" for i in range(1280)]}))
    assert [len(words) for words in term_counts.sample_passages(index)] == [426, 427, 427]
    monkeypatch.setattr(term_counts, "MAX_SAMPLE_TOKENS", 128)
    passages = list(term_counts.sample_passages(index))
    assert passages == [[f"w{i}", f"w{i + 1}"] for i in range(0, 1280, 20)]


def test_related_terms_match_naive_search():
    rng = np.random.default_rng(0)
    vectors = topics.normalize_rows(rng.standard_normal((700, 8), np.float32))
    frequency = np.sort(rng.zipf(1.5, 700).clip(max=500))[::-1]
    records = topics.find_related_terms(vectors, frequency, 5, 600)
    for row in range(700):
        scores = vectors @ vectors[row] * (frequency <= 4 * frequency[row]) * (5 <= row < 600)
        ranking = [i for i in np.argsort(-scores) if i != row and scores[i] >= 0.375]
        assert records["neighbor"][records["term"] == row].tolist() == ranking[:10]


@pytest.mark.parametrize(
    "neighbor, expected",
    [("nephron", True), ("cornea", False), ("renal dialysis", False), ("in renal", False)],
)
def test_unreviewed_synonym_must_be_a_related_word(topic_index, neighbor, expected):
    index = Index.open(topic_index)
    statistics = load_statistics(index)
    link = Link("kidney", "noun", neighbor, Reason.SYNONYM, ["kidney"], [neighbor])
    rule = WeightedRules(statistics, [link], RuleDecisions(index, [])).find_rule("kidney")
    assert any(alternative.link for alternative in rule.alternatives) == expected
    assert bool(select_safe_links([link], statistics)) == expected


@pytest.mark.parametrize("definition_count, expected", [(1, True), (6, False)])
def test_long_form_needs_an_abbreviation_that_finds_other_passages(
    topic_index, monkeypatch, definition_count, expected
):
    rows = [Abbreviation("ax1", "axial extent one", definition_count)]  # in 6 passages
    monkeypatch.setattr(abbreviations, "list_abbreviations", lambda *_, top: rows)
    linker = AbbreviationLinker(Index.open(topic_index))
    reasons = {link.reason for link in linker.generate_links(Filters())}
    assert Reason.LONG_FORM in reasons
    assert (Reason.ABBREVIATION in reasons) == expected


def test_irregular_derivation_needs_a_higher_similarity():
    similarities = {
        ("select", "selector"): 0.5,
        ("contribut", "contributor"): 0.5,
        ("supervis", "supervisor"): 0.5,
        ("macula", "macular"): 0.5,
        ("cylind", "cylindric"): 0.7,
        ("context", "content"): 0.5,
        ("project", "projector"): 0.3,
    }
    stems = [stem for pair in similarities for stem in pair]
    vectors = np.eye(len(stems))
    for row, similarity in enumerate(similarities.values()):
        vectors[2 * row + 1, 2 * row] = similarity
    actual = [(stems[i], stems[j]) for i, j in find_derivations(stems, vectors) if i < j]
    assert actual == list(similarities)[:5]


def test_rule_with_a_phrase_has_few_clauses():
    words = [Alternative(f"w{i}", 0.1) for i in range(10)]
    assert limit_clauses("x", words) == words
    kept = limit_clauses("x", [Alternative("a b c", 0.5), *words])
    assert 1 + sum(len(item.text.split()) for item in kept) == MAX_CLAUSE_COUNT < 1024 / 100


def test_expand_command_prints_fields_and_refuses_missing_decisions(topic_index):
    arguments = ["expand", "kidney", "--index", str(topic_index)]
    rows = json.loads(CliRunner().invoke(main, [*arguments, "--format", "json"]).stdout)
    assert list(rows[0])[:4] == ["term", "expansion", "weight", "reason"]
    assert re.search(r"renal +0\.\d\d +related", CliRunner().invoke(main, arguments).stdout)
    result = CliRunner().invoke(main, [*arguments, "--decisions", "typo.tsv"])
    assert result.exit_code == 1 and "typo.tsv does not exist" in result.stderr
