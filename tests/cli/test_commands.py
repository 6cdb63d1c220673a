import runpy
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from thes.cli import COMMANDS
from thes.scoring.measures import MEASURES

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("command_line", "status", "message"),
    [
        ("neighbors Briefs", 0, "Reading 'Briefs' as brief (noun)."),
        ("neighbours tea --top 500", 0, ""),
        ("similarity saw hear", 0, "Reading 'saw' as see (verb)."),
        ("sketch tea --relation gen", 0, "no collocates"),
        ("neighbors breif", 1, "Did you mean brief?"),
        ("neighbors mead", 1, "frequency is 1 and min-count is 3"),
        ("neighbors brew --pos noun", 1, "only as a verb"),
        ("neighbors tea --measure dice", 1, "thes score --measure dice"),
        ("neighbors tea --index nowhere", 1, "There is no index at nowhere"),
        ("neighbors tea --pos gerund --index nowhere", 2, "Unknown part of speech"),
        ("neighbors tea --measure best", 2, "Unknown measure"),
        ("neighbors tea --top 0", 2, "--top"),
        ("neighbors tea --format dot", 2, "--format"),
        ("neighbors", 2, "Missing argument"),
        ("sketch tea --relation object", 2, "Unknown relation"),
        ("nieghbors tea", 2, "Did you mean 'neighbors'?"),
        ("build", 2, "Missing argument"),
    ],
)
def test_exit_status_and_stderr_message(run_cli, command_line, status, message):
    result = run_cli(*command_line.split())
    assert result.exit_code == status
    assert message in result.stderr
    assert not (status and result.stdout)


def test_build_prints_summary_and_valid_suggestion(run_cli, tmp_path):
    corpus, index = tmp_path / "corpus", tmp_path / "my index"
    corpus.mkdir()
    (corpus / "a.txt").write_text(
        "The farmer sold a goat. The farmer sold a cow. The child drank milk. " * 3
    )
    (corpus / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(64))
    build_result = run_cli("build", corpus, "--index", index, "--jobs", 1, "--min-count", 2)
    assert (build_result.exit_code, build_result.stdout) == (0, "")
    for expected in ("min-count  2", "photo.png", "too small"):
        assert expected in build_result.stderr
    suggested = shlex.split(build_result.stderr.splitlines()[-1].removeprefix("Try: thes "))
    assert suggested[0] == "neighbors" and "score" in run_cli(*suggested).stdout
    assert "photo.png" in run_cli("info", "--index", index).stdout
    assert "photo.png" in run_cli("info", "--skipped", "--format", "tsv", "--index", index).stdout

    score_result = run_cli("score", "--measure", "Dice", "--index", index, "--jobs", 1)
    assert "dice" in score_result.stderr
    assert run_cli("neighbors", "goat", "--measure", "dice", "--index", index).exit_code == 0


def test_interrupt_reports_preserved_state(run_cli, monkeypatch):
    def raise_interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(import_module("thes.cli.build"), "build", raise_interrupt)
    result = run_cli("build", "corpus")
    assert result.exit_code == 130
    assert "completed parses are preserved" in result.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_index_option_and_example(run_cli, name):
    text = run_cli(name, "--help").stdout
    assert "--index" in text
    assert f"thes {name}" in text.splitlines()[-1]


def test_help_lists_every_measure(run_cli):
    words = run_cli("score", "--help").stdout.replace(",", " ").replace(".", " ").split()
    assert set(MEASURES) <= set(words)


def test_reference_page_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "make_reference.py"))
    assert script["PAGE_PATH"].read_text() == script["render_reference"](), "Run make_reference.py"
