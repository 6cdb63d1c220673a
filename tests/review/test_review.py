"""`thes review`, with its keys piped in and on a terminal."""

import sys

import pexpect
import pytest
from click.testing import CliRunner

from thes.cli import main
from thes.cli import review as review_module
from thes.review.candidates import candidates
from thes.review.decisions import Decisions
from thes.store.index import Index


@pytest.fixture
def decisions(tmp_path):
    return Decisions(tmp_path / "decisions.tsv")


@pytest.fixture
def pairs(sample_index, decisions):
    return candidates(Index.open(sample_index), decisions, top=6)


@pytest.fixture
def run_review(sample_index, decisions):
    def invoke_command(keys, *arguments):
        options = ["--index", str(sample_index), "--decisions", str(decisions.path)]
        return CliRunner().invoke(main, ["review", *arguments, *options], input=keys)

    return invoke_command


def read_decisions(decisions):
    return {key: entry.decision for key, entry in decisions.load().items()}


def test_keys_record_decisions_and_review_resumes(run_review, decisions, pairs, sample_index):
    result = run_review("a x\nRsoq a")
    assert result.exit_code == 0
    assert "shared context" in result.stdout
    assert "1 accepted, 1 rejected, 1 opposite, 1 skipped" in result.stderr
    expected = {pairs[0].key: "accept", pairs[1].key: "reject", pairs[3].key: "opposite"}
    assert read_decisions(decisions) == expected
    [next_pair] = candidates(Index.open(sample_index), decisions, top=1)
    run_review("a")
    assert read_decisions(decisions) == expected | {next_pair.key: "accept"}


def test_undo_reverts_decisions_and_skips(run_review, decisions, pairs):
    run_review("uasauuur" + "su" + "o")
    assert read_decisions(decisions) == {pairs[0].key: "reject", pairs[1].key: "opposite"}


def test_word_filter_exhausts_candidates(run_review, decisions):
    result = run_review("r" * 500, "wars", "--pos", "noun")
    assert "No pairs are left" in result.stderr
    assert {(entry.word, entry.pos) for entry in decisions.load().values()} == {("war", "noun")}
    assert run_review("a", "qqqq").exit_code == 1


def mock_key_presses(monkeypatch, *steps):
    """Press each step's key, or call the step if it is a function."""
    remaining = iter(steps)

    def read_key(allowed_keys):
        while callable(step := next(remaining)):
            step()
        return step

    monkeypatch.setattr(review_module, "_read_key", read_key)


def test_concurrent_edits_are_preserved_and_skipped(
    run_review, decisions, pairs, sample_index, monkeypatch
):
    def edit_file():
        row = f"{pairs[2].word}\t{pairs[2].pos}\t{pairs[2].neighbor}\treject\n"
        decisions.path.write_text(decisions.path.read_text("utf-8") + row, "utf-16")

    mock_key_presses(monkeypatch, "a", edit_file, "a", "a", "q")
    run_review("")
    expected = Decisions(decisions.path.with_name("expected.tsv"))
    for pair, answer in zip(pairs, ["accept", "accept", "reject"], strict=False):
        expected.decide(pair.word, pair.pos, pair.neighbor, answer)
    [next_pair] = candidates(Index.open(sample_index), expected, top=1)  # the queue learns
    assert read_decisions(decisions) == read_decisions(expected) | {next_pair.key: "accept"}


def test_overwritten_decisions_are_restored(run_review, decisions, pairs, monkeypatch):
    stale_text = "word\tpos\tneighbor\tdecision\ncar\tnoun\tcab\taccept\n"
    mock_key_presses(monkeypatch, "a", lambda: decisions.path.write_text(stale_text), "r", "q")
    assert "Something else has removed" in run_review("").stderr
    assert read_decisions(decisions) == {
        ("cab", "noun", "car"): "accept",
        pairs[0].key: "accept",
        pairs[1].key: "reject",
    }


def test_terminal_saves_immediately_and_reports_errors(sample_index, decisions, pairs):
    command = ["-c", "from thes.cli import main; main()", "review", "--index", str(sample_index)]
    child = pexpect.spawn(
        sys.executable, [*command, "--decisions", str(decisions.path)], timeout=120
    )

    def press_key(key, expected_output):
        child.expect("uit")
        child.waitnoecho()
        child.send(key)
        child.expect(expected_output)

    try:
        press_key("a", "1 accepted")
        saved = decisions.path.read_bytes()
        decisions.path.write_bytes(saved + b"half a row")
        press_key("r", "NOT SAVED")
        decisions.path.write_bytes(saved)
        press_key("r", "1 rejected")
    finally:
        child.close(force=True)
    assert read_decisions(decisions) == {pairs[0].key: "accept", pairs[1].key: "reject"}
