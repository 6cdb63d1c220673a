"""`thes export`: output paths, messages and argument validation."""

import errno
import subprocess
import sys

import pytest
from click.testing import CliRunner
from synonym_pairs import make_synonym_pair_index

import thes
from thes.cli import main
from thes.export.formats import FORMATS, lin, nltk
from thes.review.decisions import Decisions

TEXT_FORMATS = [
    name for name, spec in FORMATS.items() if spec.output_type == "text" and not spec.is_glossary
]


@pytest.fixture
def run_command(synonym_pair_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke_export(*arguments, index=synonym_pair_index):
        return CliRunner().invoke(main, ["export", *map(str, arguments), "--index", str(index)])

    return invoke_export


@pytest.mark.parametrize("format_name", TEXT_FORMATS)
def test_stdout_file_and_api_outputs_are_identical(
    run_command, synonym_pair_index, tmp_path, format_name
):
    stdout_result, file_result = run_command(format_name), run_command(format_name, "-o", "new/out")
    thes.export_thesaurus(format_name, "api", thes.Thesaurus.open(synonym_pair_index))
    assert (stdout_result.exit_code, file_result.exit_code, file_result.stdout) == (0, 0, "")
    assert stdout_result.stdout_bytes == (tmp_path / "new/out").read_bytes()
    assert stdout_result.stdout_bytes == (tmp_path / "api").read_bytes()


def test_summary_reports_exported_and_excluded_terms(run_command):
    stderr = run_command("Solr", "--reciprocal", "--min-confidence", "0").stderr
    assert "Kept 19 pairs" in stderr and "(synonym)" in stderr
    assert "Left out 4 terms" in stderr and "statute of limitations" in stderr


def test_top_all_overrides_format_default(run_command):
    default_edge_count = run_command("graphml").stdout.count("<edge")
    assert run_command("graphml", "--top", "all").stdout.count("<edge") > default_edge_count


@pytest.mark.parametrize(
    "arguments, exit_code, message",
    [
        (["xml"], 2, "Use one of lin, tsv"),
        (["nltk"], 2, "Pass a directory to -o"),
        (["nltk", "-o", "x.oxt"], 2, "Only the mythes format"),
        (["lin", "--base", "urn:x:"], 2, "no option --base"),
        (["skos", "--base", "not an iri", "-o", "out"], 2, "base must be an IRI"),
        (["mythes", "--locale", "english", "-o", "out"], 2, "as in en-GB"),
        (["word2vec", "--dimensions", "0"], 2, "from 1 to"),
        (["solr", "--min-confidence", "40"], 2, "between 0 and 1"),
        (["solr", "--stopwords", "absent.txt"], 2, "absent.txt"),
        (
            ["lin", "--min-frequency", "9", "--max-frequency", "3"],
            2,
            "at least min_frequency (9), got 3",
        ),
        (["lin", "--measure", "dice"], 1, "thes score --measure dice"),
        (["solr", "--accepted-only", "-o", "out"], 1, "thes review"),
        (["solr", "--decisions", "typo.tsv", "-o", "out"], 1, "typo.tsv does not exist"),
        (["lin", "-o", "."], 1, "Is a directory"),
    ],
)
def test_invalid_arguments_are_reported_without_output(
    run_command, tmp_path, arguments, exit_code, message
):
    result = run_command(*arguments)
    assert (result.exit_code, result.stdout) == (exit_code, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_index_decisions_and_corpus_are_not_overwritten(run_command, build_text):
    index = build_text("The dog chased the cat. The cat chased the dog.")
    decisions = Decisions.of(index)
    decisions.decide("dog", "noun", "cat", "reject")
    for path in (index / "thes-index.json", decisions.path, index.parent / "text.txt"):
        expected_bytes = path.read_bytes()
        assert "Cannot overwrite" in run_command("tsv", "-o", path, index=index).stderr
        assert path.read_bytes() == expected_bytes


def test_default_decisions_file_is_applied(run_command, tmp_path):
    make_synonym_pair_index(tmp_path / "index")
    (tmp_path / "index-decisions.tsv").write_text("word,pos,neighbor,decision\ncar,n,cab,accept\n")
    assert run_command("lin", "--accepted-only", index="index/").stdout == (
        "car (noun): cab 0.00\ncab (noun): car 0.00\n"
    )


@pytest.mark.parametrize(
    "failure, exit_code", [(OSError(errno.ENOSPC, "No space left"), 1), (KeyboardInterrupt(), 130)]
)
def test_interrupted_export_preserves_previous_output(
    run_command, tmp_path, monkeypatch, failure, exit_code
):
    def read_output_files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    def generate_then_fail(selection, pos_group=("adj",)):
        yield "partial output"
        if "adj" in pos_group:
            raise failure

    assert run_command("lin", "-o", "file").exit_code == 0
    assert run_command("nltk", "-o", "directory").exit_code == 0
    expected_files = read_output_files()
    monkeypatch.setattr(lin, "generate_entries", generate_then_fail)
    monkeypatch.setattr(nltk, "_generate_entries", generate_then_fail)
    assert run_command("lin", "-o", "file").exit_code == exit_code
    assert run_command("nltk", "-o", "directory").exit_code == exit_code
    assert read_output_files() == expected_files


def test_symlink_and_permissions_are_preserved(run_command, tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    run_command("lin", "-o", "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "real").stat().st_size


def test_closed_pipe_exits_without_error(sample_index):
    command = [sys.executable, "-c", "from thes.cli import main; main()", "export", "tsv"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--index", sample_index], **pipes) as process:
        assert process.stdout.readline().startswith(b"word\t")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
