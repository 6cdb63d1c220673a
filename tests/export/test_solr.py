"""The Solr export, loaded with Lucene's synonym parser."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from synonym_pairs import make_synonym_pair_index

NEAREST_NEIGHBOR_OPTIONS = {"top": 1, "min_confidence": 0}


@pytest.fixture(scope="module")
def run_java(require_dependency, tmp_path_factory):
    require_dependency(shutil.which("javac"), "a JDK")
    jars = [
        str(
            require_dependency(
                next(Path("/usr/share/java").glob(f"lucene-{name}-8*.jar"), None), "Lucene 8"
            )
        )
        for name in ("core", "analyzers-common")
    ]
    classes = tmp_path_factory.mktemp("java")
    classpath = os.pathsep.join([*jars, str(classes)])
    sources = Path(__file__).parent.glob("*.java")
    subprocess.run(["javac", "-cp", classpath, "-d", classes, *sources], check=True)

    def run_class(arguments, queries):
        process = subprocess.run(
            ["java", "-cp", classpath, *arguments],
            input="".join(f"{query}\n" for query in queries),
            capture_output=True,
            encoding="utf-8",
        )
        assert process.returncode == 0, process.stderr
        return [set(line.split()) for line in process.stdout.splitlines()]

    return run_class


@pytest.fixture
def expand_queries(run_java):
    return lambda analyzer, rules, *queries: run_java(["Expand", analyzer, rules], queries)


def test_query_expands_to_all_forms_of_word_and_synonym(run_export, expand_queries):
    rules, _ = run_export("solr", **NEAREST_NEIGHBOR_OPTIONS)
    cars, cafe, phrase, memo, happy, built, building = expand_queries(
        "standard", rules, "Cars", "café", "legal brief", "memorandum", "happy", "built", "building"
    )
    assert cars == {"car", "cars", "automobile", "automobiles"}
    assert cafe == {"café", "bistro"}
    assert phrase == memo == {"legal", "brief", "memorandum"}
    assert "happy" in happy and "unhappy" not in happy
    assert built == {"build", "built", "construct"}
    assert building == {"building", "edifice"}


def test_terms_with_stop_words_are_excluded_and_reported(run_export, expand_queries):
    rules, report = run_export("solr", **NEAREST_NEIGHBOR_OPTIONS)
    assert set(report.left_out) == {"will", "&", "statute of limitations", "a|b"}
    assert expand_queries("english", rules, "cars", "testament") == [
        {"car", "automobil"},
        {"testament"},
    ]


def test_special_characters_are_escaped(run_export, expand_queries, tmp_path):
    (tmp_path / "none.txt").write_text("# no stop words\n")
    rules, report = run_export("solr", stopwords=tmp_path / "none.txt", **NEAREST_NEIGHBOR_OPTIONS)
    assert report.left_out == ("&",)
    synonyms = {
        "1,2-diol": "glycol",
        "#tag": "label",
        "x=>y": "arrow",
        "back\\slash": "solidus",
        "=sum": "total",
        "a|b": "either",
        '5" pipe': "tube",
        "statute of limitations": "deadline",
    }
    expected = [{*word.split(), synonym} for word, synonym in synonyms.items()]
    assert expand_queries("whitespace", rules, *synonyms, *synonyms.values()) == expected * 2


def test_rules_are_not_transitive(run_export, decisions, expand_queries):
    decisions.decide("car", "noun", "automobile", "accept")
    decisions.decide("car", "noun", "wagon", "accept")
    rules, report = run_export("solr", accepted_only=True)
    assert report.pairs == 2
    assert expand_queries("standard", rules, "wagon") == [{"wagon", "car", "cars"}]


def test_german_rules_load_with_german_analyzer(run_export, expand_queries, tmp_path):
    pairs = [("Auto", "Wagen"), ("haben/verb", "besitzen/verb"), ("Recht auf Leben", "Grundrecht")]
    pairs += [("Weg", "Pfad")]
    rules, report = run_export(
        "solr",
        make_synonym_pair_index(tmp_path / "de", pairs, lang="de").folder,
        **NEAREST_NEIGHBOR_OPTIONS,
    )
    assert set(report.left_out) == {"haben", "Recht auf Leben", "Weg"}
    assert expand_queries("german", rules, "Auto") == [{"auto", "wag"}]


def test_language_without_stop_words_excludes_no_terms(run_export, tmp_path):
    index = make_synonym_pair_index(
        tmp_path / "cy", [("lliw", "lliwiau"), ("a", "ac")], lang="cy"
    ).folder
    assert (
        run_export("solr", index)[1].left_out
        == run_export("solr", index, **NEAREST_NEIGHBOR_OPTIONS)[1].left_out
        == ()
    )


def test_sample_corpus_rules_load(run_export, expand_queries, sample_index):
    rules, report = run_export("solr", sample_index, **NEAREST_NEIGHBOR_OPTIONS)
    assert report.pairs > 3000
    [tokens] = expand_queries("english", rules, "war")
    assert tokens > {"war"}
