"""A format-1 index opens completely, without corpus or model, and migrates without parsing."""

import json
import lzma
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from released_outputs import EXPORT_FORMATS, QUERIES, get_query_id, run_export, run_query

import thes
from thes import parse, pos
from thes.review.candidates import rank_candidates
from thes.scoring.measures import MEASURES
from thes.store import schema
from thes.store.array_file import ArrayFile, parse_dtype
from thes.store.index import Index
from thes.store.shards import Shard
from thes.syntax.models import locate_model

FIXTURE = Path(__file__).parent / "format-1"
EXPECTED = json.loads(lzma.decompress((FIXTURE / "expected.json.xz").read_bytes()))
NEIGHBORS_QUERY = ("neighbors", ["ship"], {"measure": "lin", "contexts": 2})


def assert_contains(actual, expected, location="result"):
    """Compare JSON values, allowing `actual` the extra keys that later releases add."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{location} lacks {key!r}"
            assert_contains(actual[key], value, f"{location}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), location
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True)):
            assert_contains(actual_item, expected_item, f"{location}[{index}]")
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=1e-5, abs=1e-7), location
    else:
        assert actual == expected, location


def assert_query_unchanged(index_directory, query):
    assert_contains(run_query(index_directory, *query), EXPECTED[get_query_id(query)])


def list_rule_pairs(lines):
    """Return each (form, alternative) of Solr rules or SQL rows, as the keys of a dictionary."""
    rules = (re.split(r" => |, ", re.sub(r"ARRAY|[][()']", "", line)) for line in lines)
    return {(form, text): True for form, *texts in rules for text in texts}


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_format(index_directory):
    return json.loads((index_directory / "thes-index.json").read_bytes())["format"]


@pytest.fixture
def index_directory(tmp_path):
    shutil.copy(FIXTURE / "index-decisions.tsv", tmp_path)
    return shutil.copytree(FIXTURE / "index", tmp_path / "index")


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)


@pytest.mark.parametrize("query", QUERIES, ids=get_query_id)
def test_query_matches_release(index_directory, no_model, query):
    assert EXPECTED[get_query_id(query)]
    assert_query_unchanged(index_directory, query)


@pytest.mark.parametrize("format_name", EXPORT_FORMATS)
def test_export_matches_release(index_directory, no_model, tmp_path, format_name):
    expected = EXPECTED[f"export {format_name}"]
    assert len(expected) > 2
    actual = run_export(index_directory, format_name, tmp_path)
    if format_name in ("solr", "postgres"):  # a rule may gain forms, and abbreviations come first
        actual, expected = map(list_rule_pairs, (actual, expected))
    assert_contains(actual, expected)


def test_read_only_index_answers_without_writes(index_directory):
    contents_before = read_files(index_directory)
    for path in [index_directory, *index_directory.rglob("*")]:
        path.chmod(0o555)
    try:
        for query in QUERIES:
            assert_query_unchanged(index_directory, query)
        assert read_files(index_directory) == contents_before
    finally:
        for path in [index_directory, *index_directory.rglob("*")]:
            path.chmod(0o755)


def test_schema_declares_every_stored_name():
    names_by_file_type = {
        "shard": [*schema.ShardKey],
        "vocabulary": [*schema.VocabularyKey],
        "counts": [*schema.RowsKey, *schema.CountsKey],
        "occurrences": [*schema.RowsKey],
        "cues": [*schema.PatternPairsKey, *schema.PATTERN_ARRAYS.values()],
        "neighbors": [*schema.RowsKey, *schema.NeighborsKey, *schema.MODEL_ARRAYS.values()],
        "locations": [*schema.LocationsKey],
        "catalog": [*schema.CatalogKey],
    }
    layouts = [value for value in vars(schema).values() if isinstance(value, schema.RecordLayout)]
    dtypes = [layout.stored_dtype for layout in layouts]
    for path in (FIXTURE / "index").glob("*/*"):
        array_file = ArrayFile(path)
        file_type = "shard" if path.suffix == ".shard" else re.split("[-.]", path.name)[0]
        declared = set(names_by_file_type[file_type])
        declared |= {name + schema.STRING_OFFSETS_SUFFIX for name in declared}
        assert {*array_file.array_names, *array_file.metadata} <= declared
        stored_dtypes = [array_file[name].dtype for name in array_file.array_names]
        stored_dtypes.append(parse_dtype(array_file.metadata.get("record", "u1")))
        assert all(dtype in dtypes for dtype in stored_dtypes if dtype.names)
    index = Index.open(FIXTURE / "index")
    patterns = {array_name: pattern for pattern, array_name in schema.PATTERN_ARRAYS.items()}
    for array_name in ("or", "contrast", "range", "echo", "alias", "abbreviation"):
        assert len(index.pattern_pairs[patterns[array_name]])
    assert (parse.SPACE_AFTER, parse.SENTENCE_START) == (1, 2)
    assert set(schema.POS_CODES) == set(range(len(pos.POS)))
    assert set(MEASURES) == set(schema.MEASURE_NAMES)


def test_manifest_keys_of_format_2_are_stable(index_directory):
    thes.score(index_directory)
    build = json.loads((index_directory / "thes-index.json").read_bytes())["build"]
    options = {
        "lang": None,
        "model": None,
        "field": "text",
        "terms": True,
        "min_count": 2,
        "top": 8,
    }
    totals = {"files": 5, "documents": 6, "duplicates": 1, "words": 2917, "triples": 3890}
    assert_contains(build, {"options": options, "totals": totals, "paths": ["/corpus"]})
    assert set(build["components"]["counts"]) >= {"file", "version", "input_hash"}


def test_update_parses_nothing(index_directory, monkeypatch):
    # The fingerprint includes spaCy's version and this processor's precision.
    [fingerprint] = {
        Shard(path).parser_fingerprint for path in index_directory.glob("shards/*")
    } - {""}
    model = replace(locate_model(None, None, print), fingerprint=fingerprint)
    monkeypatch.setattr("thes.pipeline.stages.parsing.locate_model", lambda *arguments: model)
    summary = thes.build(FIXTURE / "corpus", index_directory, replace=True)
    assert (summary.parsed_words, summary.words, summary.min_count) == (0, 2917, 2)
    assert set(summary.measures) == set(MEASURES) - {"hybrid"}
    assert read_format(index_directory) == schema.FORMAT
    assert thes.Thesaurus.open(index_directory).neighbors("ship")[0].neighbor == "boat"


def test_rescoring_needs_no_corpus_or_model(index_directory, no_model):
    thes.score(index_directory, top=9)
    assert read_format(index_directory) == schema.FORMAT
    assert thes.Thesaurus.open(index_directory).neighbors("ship")[0].neighbor == "boat"
    assert_query_unchanged(index_directory, ("examples", ["ship"], {}))


KILLED_MIGRATION_SCRIPT = """
import os, pathlib, sys, thes
rename = pathlib.Path.replace
def rename_and_exit(source, target):
    if target.name != "thes-index.json":
        return rename(source, target)
    if sys.argv[2] == "after":
        rename(source, target)
    os._exit(9)
pathlib.Path.replace = rename_and_exit
thes.score(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("kill_point", "expected_format"), [("before", 1), ("after", schema.FORMAT)]
)
def test_killed_migration_is_atomic(index_directory, kill_point, expected_format):
    process = subprocess.run(
        [sys.executable, "-c", KILLED_MIGRATION_SCRIPT, index_directory, kill_point]
    )
    assert (process.returncode, read_format(index_directory)) == (9, expected_format)
    assert_query_unchanged(index_directory, NEIGHBORS_QUERY)
    thes.score(index_directory)
    assert_query_unchanged(index_directory, NEIGHBORS_QUERY)


def test_explanation_sums_to_stored_score(index_directory):
    thesaurus = thes.Thesaurus.open(index_directory)
    for row in thesaurus.neighbors("child", "noun", measure="synonym"):
        evidence = thesaurus.explain("child", row.neighbor, "noun", measure="synonym")
        assert sum(line.share for line in evidence) == pytest.approx(row.score, rel=1e-4)


def test_confidences_equal_those_after_migration(index_directory):
    def read_confidences():
        index = Index.open(index_directory)
        return {pair.key: pair.confidence for pair in rank_candidates(index, measure="lin")}

    confidences = read_confidences()
    thes.score(index_directory)
    assert max(confidences.values()) > 0.1
    assert confidences == pytest.approx(read_confidences(), rel=1e-4)
