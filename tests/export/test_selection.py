"""Tabular formats, filters, and the effect of decisions on exports."""

import csv
import json
import re
import tracemalloc
from dataclasses import asdict

import pytest
from click.testing import CliRunner
from synonym_pairs import SYNONYM_PAIRS, make_synonym_pair_index
from synthetic import make_index, make_random_triples

import thes
from thes.cli import main
from thes.export.formats import FORMATS

PAIR_FORMATS = [name for name in FORMATS if not FORMATS[name].is_word_level]


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_pairs(path):
    return {(row["word"], row["neighbor"]) for row in read_rows(path)}


def read_output_text(path):
    files = [file for file in path.iterdir() if file.suffix != ".oxt"] if path.is_dir() else [path]
    return "".join(file.read_text("utf-8") for file in files)


def test_jsonl_matches_neighbors_query(run_export, synonym_pair_index):
    rows, thesaurus = read_rows(run_export("jsonl")[0]), thes.Thesaurus.open(synonym_pair_index)
    words = dict.fromkeys((row["word"], row["pos"]) for row in rows)
    assert len(words) == 2 * len(SYNONYM_PAIRS)
    expected = [asdict(row) for word in words for row in thesaurus.neighbors(*word, top=None)]
    assert rows == json.loads(json.dumps(expected))
    assert sum(row["abbreviation"] for row in rows) == 2


@pytest.mark.parametrize("word", ["=sum", '5" pipe', "ER", "café"])
def test_tsv_matches_neighbors_command(run_export, synonym_pair_index, word):
    arguments = [
        "neighbors",
        word,
        "--top",
        "all",
        "--format",
        "tsv",
        "--index",
        str(synonym_pair_index),
    ]
    header, lines = CliRunner().invoke(main, arguments).stdout.split("\n", 1)
    text = run_export("tsv")[0].read_text("utf-8")
    assert lines and text.startswith(f"{header}\n") and f"\n{lines}" in text


def test_csv_matches_tsv_and_escapes_formulas(run_export):
    with run_export("csv")[0].open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [
        line.split("\t") for line in run_export("tsv")[0].read_text("utf-8").splitlines()
    ]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_lin_format_matches_paper_notation(run_export):
    text = run_export("lin", top=2)[0].read_text("utf-8")
    assert re.search(r"^brief \(noun\): summary 0\.\d\d, [^:\n]+ 0\.\d\d$", text, re.MULTILINE)


@pytest.fixture(scope="module")
def random_index(tmp_path_factory):
    return make_index(tmp_path_factory.mktemp("random") / "index", make_random_triples(3)).folder


def test_filters_match_naive_predicates(run_export, random_index):
    rows = read_rows(run_export("jsonl", random_index)[0])
    frequency = {(row["neighbor"], row["pos"]): row["frequency"] for row in rows}
    nearest = {(row["word"], row["pos"]): row["neighbor"] for row in rows if row["rank"] == 1}

    def get_frequencies(row):
        return frequency[row["word"], row["pos"]], row["frequency"]

    for filters, predicate in [
        ({"pos": "V"}, lambda row: row["pos"] == "verb"),
        ({"top": 3}, lambda row: row["rank"] <= 3),
        ({"min_score": 0.2}, lambda row: row["score"] >= 0.2),
        ({"min_frequency": 30}, lambda row: min(get_frequencies(row)) >= 30),
        ({"max_frequency": 30}, lambda row: max(get_frequencies(row)) <= 30),
        (
            {"reciprocal": True},
            lambda row: row["rank"] == 1 and nearest[row["neighbor"], row["pos"]] == row["word"],
        ),
    ]:
        path, report = run_export("jsonl", random_index, **filters)
        assert read_rows(path) == list(filter(predicate, rows)), filters
        assert 0 < report.pairs == len(read_rows(path)) < len(rows)


@pytest.mark.parametrize("format_name", PAIR_FORMATS)
def test_decisions_apply_to_all_pair_formats(run_export, decisions, format_name):
    options = {"reciprocal": True, "min_confidence": 0}
    assert "bistro" in read_output_text(run_export(format_name, **options)[0])
    decisions.decide("Bistro", "noun", "café", "reject")
    decisions.decide("construct", "verb", "build", "opposite")
    decisions.decide("car", "noun", "jalopy", "accept")
    text = read_output_text(run_export(format_name, **options)[0])
    assert "bistro" not in text and "jalopy" in text and "automobile" in text
    assert ("construct" in text) == FORMATS[format_name].marks_opposites
    text = read_output_text(run_export(format_name, accepted_only=True)[0])
    assert "jalopy" in text and "automobile" not in text


@pytest.mark.parametrize("format_name", ["word2vec", "npz"])
def test_word_level_formats_export_words_of_selected_pairs(run_export, decisions, format_name):
    decisions.decide("car", "noun", "tube", "accept")
    decisions.decide("car", "noun", "jalopy", "accept")
    assert run_export(format_name, accepted_only=True)[1].words == 2
    assert run_export(format_name, accepted_only=True, pos="verb")[1].words == 0


def test_decisions_override_opposite_flag(run_export, decisions):
    decisions.decide("unhappy", "adj", "happy", "accept")
    decisions.decide("fast", "adj", "quick", "opposite")
    flagged_words = {row["word"] for row in read_rows(run_export("jsonl")[0]) if row["opposite"]}
    assert flagged_words == {"fast", "quick"}
    assert "happy => happy, unhappy\n" in read_output_text(run_export("solr")[0])


def test_inflected_rejection_applies_without_promoting_neighbors(run_export, decisions):
    decisions.decide("cars", "noun", "automobiles", "reject")
    [row] = [row for row in read_rows(run_export("jsonl", top=2)[0]) if row["word"] == "car"]
    assert row["rank"] == 2


def test_rejection_applies_to_all_pos_in_search_rules(run_export, decisions, tmp_path):
    index = make_synonym_pair_index(
        tmp_path / "index", [("lead", "head"), ("lead/verb", "head/verb")]
    ).folder
    decisions.decide("lead", "noun", "head", "reject")
    assert run_export("solr", index, min_confidence=0)[1].pairs == 0
    assert {row["pos"] for row in read_rows(run_export("jsonl", index)[0])} == {"verb"}


def test_accepted_pairs_bypass_filters_and_vocabulary(run_export, decisions, tmp_path):
    frequencies = {"tube": 1}
    index = make_synonym_pair_index(
        tmp_path / "index", SYNONYM_PAIRS[:7], top=1, min_count=2, frequency=frequencies
    ).folder
    for neighbor in ("glycol", "tube", "jalopy"):
        decisions.decide("car", "noun", neighbor, "accept")
    rows = read_rows(run_export("jsonl", index, min_score=2, min_frequency=10**6)[0])
    assert len(rows) == 6 and all(row["rank"] is None for row in rows)
    scores = {row["neighbor"]: row["score"] for row in rows if row["word"] == "car"}
    [expected] = thes.Thesaurus.open(index).similarity("car", "glycol")
    assert scores["glycol"] == pytest.approx(expected.score)
    assert scores["tube"] > scores["jalopy"] == 0
    assert not read_pairs(run_export("jsonl", index, accepted_only=True, pos="verb")[0])


def test_large_export_is_streamed(run_export, sample_index):
    run_export("lin", top=1)
    tracemalloc.start()
    try:
        path, _ = run_export("jsonl", sample_index, pos="verb")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4
