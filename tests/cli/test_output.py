import csv
import io
import json
import os
import shutil
import subprocess
import sys

import pytest
from query_index import SPECIAL_CHARACTER_WORDS

from thes import Thesaurus
from thes.cli import formatting
from thes.query.escaping import format_tsv_field

COMMAND_LINES = [
    "neighbors nation --contexts 2",
    "rnn --top 3",
    "similarity war peace",
    "explain war peace --measure synonym",
    "sketch war",
    "diff war peace",
    "examples war",
    "tree war",
    "senses duty",
    "terms --top 5",
    "triples war --top 5",
    "triples --top 5",
    "triples --pos adv --relation conj",
    "info",
]


@pytest.mark.parametrize("command_line", COMMAND_LINES)
def test_tsv_and_json_contain_same_rows(run_cli, sample_index, command_line):
    table, tsv, json_result = (
        run_cli(*command_line.split(), "--index", sample_index, "--format", name)
        for name in ("table", "tsv", "json")
    )
    assert table.exit_code == tsv.exit_code == json_result.exit_code == 0
    assert table.stdout.count("\n") > 1 and "\x1b" not in table.stdout
    rows, objects = (
        csv.DictReader(io.StringIO(tsv.stdout), delimiter="\t"),
        json.loads(json_result.stdout),
    )
    assert objects
    for row, json_row in zip(rows, objects, strict=True):
        assert list(row) == list(json_row)
        for key, value in json_row.items():
            if type(value) in (float, int):
                assert float(row[key]) == value
            elif isinstance(value, str):
                assert row[key].removeprefix("'") == value.removeprefix("'")


def test_json_matches_api_at_full_precision(run_cli, query_index):
    rows = Thesaurus.open(query_index).neighbors("tea")
    printed = json.loads(run_cli("neighbors", "tea", "--format", "json").stdout)
    assert printed == [vars(row) | {"contexts": []} for row in rows]


def test_empty_output_is_well_formed(run_cli):
    for command_line in (["rnn", "--pos", "adv"], ["triples", "--pos", "adv"]):
        assert json.loads(run_cli(*command_line, "--format", "json").stdout) == []
        assert run_cli(*command_line, "--format", "tsv").stdout.count("\n") == 1


@pytest.mark.parametrize(
    "command_line", ["neighbors note", "tree note", "senses note", "sketch scrawl", "triples"]
)
def test_special_characters_are_escaped(run_cli, command_line):
    assert "\x1b" not in run_cli(*command_line.split(), color=True, env={"NO_COLOR": "1"}).stdout
    json_rows = json.loads(run_cli(*command_line.split(), "--format", "json").stdout)
    assert set(SPECIAL_CHARACTER_WORDS) <= {
        row.get("neighbor") or row["other"] for row in json_rows
    }
    tsv = run_cli(*command_line.split(), "--format", "tsv").stdout
    rows = list(csv.reader(io.StringIO(tsv), delimiter="\t"))
    assert len(rows) == len(json_rows) + 1 and len(set(map(len, rows))) == 1
    cells = {cell for row in rows for cell in row}
    assert {'"quoted', "'=sum(1)", "red\\x1b[31m", 'back\\slash "x"'} <= cells


def test_format_tsv_field():
    assert format_tsv_field("a\tb\nc\u2028d\udce9") == "a\\tb\\nc\\u2028d\\udce9"
    assert [format_tsv_field(value) for value in (-1.5, None, True, ((0, 3), (5, 9)))] == [
        "-1.5",
        "",
        "true",
        "0:3; 5:9",
    ]


def test_columns_align_with_wide_and_styled_text():
    lines = formatting.format_table(
        ["word", ">n"], [["漢字漢字", 1], [formatting.style_text("e\u0301", bold=True), 1000]]
    )
    assert [formatting.get_display_width(line) for line in lines] == [15, 15, 15]


def test_tree_table_uses_box_characters(run_cli):
    assert [
        line.split()[:2] for line in run_cli("tree", "brief", "--top", "1").stdout.splitlines()
    ] == [
        ["brief", "(noun)"],
        ["└─", "affidavit"],
        [],
        ["brief", "(adj)"],
        ["└─", "short"],
    ]


@pytest.mark.skipif(not (shutil.which("dot") or os.environ.get("CI")), reason="needs Graphviz")
def test_graphviz_parses_dot_output(run_cli):
    dot = run_cli("tree", "note", "--format", "dot").stdout_bytes
    graph = json.loads(subprocess.check_output(["dot", "-Tjson"], input=dot))
    texts = {
        item["text"] for node in graph["objects"] for item in node["_ldraw_"] if "text" in item
    }
    assert {"note (noun)", '"quoted', 'back\\slash "x"', "漢字"} <= texts
    assert len(graph["edges"]) == len(SPECIAL_CHARACTER_WORDS)


def test_examples_are_highlighted_without_colour(run_cli, sample_index):
    command_line = ["examples", "treaty", "--relation", "obj-of", "--other", "ratify"]
    text = run_cli(*command_line, "--index", sample_index).stdout.lower()
    assert "[treat" in text and "[ratif" in text and ", line " in text


def test_closed_pipe_exits_silently(sample_index):
    command = [sys.executable, "-m", "thes", "triples", "--index", sample_index]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"word")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(("name", "expected"), [("table", b"\\u6f22"), ("tsv", "漢".encode())])
def test_output_encoding_on_latin1_stdout(query_index, name, expected):
    command = [sys.executable, "-m", "thes", "tree", "note", "--format", name]
    environment = os.environ | {"PYTHONIOENCODING": "latin-1", "THES_INDEX": str(query_index)}
    assert expected in subprocess.check_output(command, env=environment)
