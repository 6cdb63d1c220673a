"""Reading and writing the decisions file, including files saved by other programs."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from synonym_pairs import make_synonym_pair_index

from thes.errors import UsageError
from thes.review.decisions import Decisions, DecisionsError, make_pair_key

CLEAN_TEXT = (
    "word\tpos\tneighbor\tdecision\n"
    "café\tnoun\tbistro\taccept\n"
    '5" pipe\tnoun\t1,2-diol\treject\n'
    "true\tadj\tfalse\topposite\n"
    "'=sum\tnoun\t#tag\taccept\n"
)
EXPECTED = {
    make_pair_key("café", "noun", "bistro"): "accept",
    make_pair_key('5" pipe', "noun", "1,2-diol"): "reject",
    make_pair_key("true", "adj", "false"): "opposite",
    make_pair_key("=sum", "noun", "#tag"): "accept",
}
CELLS = [line.split("\t") for line in CLEAN_TEXT.splitlines()]


def encode_quoted(delimiter):
    rows = (['"' + cell.replace('"', '""') + '"' for cell in row] for row in CELLS)
    return "".join(delimiter.join(row) + "\r\n" for row in rows).encode()


FILE_VARIANTS = {
    "clean": CLEAN_TEXT.encode(),
    "bom": CLEAN_TEXT.encode("utf-8-sig"),
    "utf-16": CLEAN_TEXT.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": CLEAN_TEXT.replace("\n", "\r\n").encode("cp1252"),
    "carriage returns": CLEAN_TEXT.replace("\n", "\r").encode(),
    "decomposed": CLEAN_TEXT.replace("é", "e\u0301").encode(),
    "no last newline": CLEAN_TEXT.rstrip().encode(),
    "quoted": encode_quoted("\t"),
    "commas": encode_quoted(","),
    "semicolons": encode_quoted(";"),
    "padded": (
        "\n" + CLEAN_TEXT.replace("\t", " \t ").replace("\n", "\t\t\n") + "\t\t\t\n\n"
    ).encode(),
    "reordered": "".join("\t".join(["x", *row[::-1]]) + "\n" for row in CELLS).encode(),
    "capitals": CLEAN_TEXT.title()
    .replace("True", "TRUE")
    .replace("Neighbor", "Neighbour")
    .encode(),
    "apostrophe dropped": CLEAN_TEXT.replace("'=", "=").encode(),
    "shorthand": CLEAN_TEXT.replace("accept", "Yes")
    .replace("reject", "n")
    .replace("noun", "N")
    .encode(),
    "two files joined": (CLEAN_TEXT.replace("accept", "reject") + "# mine\n" + CLEAN_TEXT).encode(),
    "title rows": ("Synonyms\t\t\t\nMay, by the desk\n\n" + CLEAN_TEXT).encode(),
    "comment first": ("# checked in May, by the style desk\n" + CLEAN_TEXT).encode(),
}


@pytest.fixture
def decisions(tmp_path):
    return Decisions(tmp_path / "decisions.tsv")


def read_decisions(decisions):
    return {key: entry.decision for key, entry in decisions.load().items()}


@pytest.mark.parametrize("variant", FILE_VARIANTS)
def test_file_variant_survives_decision(decisions, variant):
    if variant == "capitals":  # the index restores the case
        pairs = [
            ("café", "bistro"),
            ('5" pipe', "1,2-diol"),
            ("true/adj", "false/adj"),
            ("=sum", "#tag"),
        ]
        index = make_synonym_pair_index(decisions.path.with_name("index"), pairs)
        decisions = Decisions.of(index.folder, decisions.path)
    decisions.path.write_bytes(FILE_VARIANTS[variant])
    assert read_decisions(decisions) == EXPECTED
    decisions.decide("Ærø", "name", "東京", "reject")
    assert read_decisions(decisions) == EXPECTED | {make_pair_key("東京", "name", "Ærø"): "reject"}


@pytest.mark.parametrize("word", ["=sum", "+1", "-ism", "@me", "#tag", '"a', "'tis", "a;b", "word"])
def test_special_characters_round_trip_without_formula(decisions, word):
    decisions.decide(word, "noun", "plain", "accept")
    assert [entry.word for entry in decisions.load().values()] == [word]
    assert not decisions.path.read_text().splitlines()[1].startswith(tuple("=+-@"))


def test_extra_columns_and_row_order_are_preserved(decisions):
    text = (
        "note\tdecision\tword\tneighbor\tpos\r\n"
        '"two\r\nlines"\treject\tcar\tcab\tnoun\r\n'
        "ask Legal\t\tbrief\tmemo\tnoun\r\n"
    )
    decisions.path.write_bytes(text.encode())
    decisions.decide("cab", "noun", "car", "accept")
    assert decisions.path.read_bytes() == text.replace("reject", "accept").encode()
    decisions.decide("cab", "noun", "car", None)
    assert decisions.path.read_bytes() == text.replace("reject", "").encode()
    assert decisions.load() == {}


def test_undo_preserves_external_changes(decisions):
    decisions.decide("a", "noun", "b", "accept")
    decisions.decide("b", "noun", "a", "reject")
    decisions.decide("c", "noun", "d", "accept")
    Decisions(decisions.path).decide("c", "noun", "d", "opposite")
    external_decisions = {("c", "noun", "d"): "opposite"}
    assert decisions.undo() == ("c", "noun", "d")
    assert decisions.undo() == ("a", "noun", "b")
    assert read_decisions(decisions) == {("a", "noun", "b"): "accept"} | external_decisions
    assert decisions.undo() and decisions.undo() is None
    assert read_decisions(decisions) == external_decisions


@pytest.mark.parametrize(
    "content, cause",
    [
        (CLEAN_TEXT.replace("reject", "maybe").encode(), "row 3 has the decision 'maybe'"),
        (CLEAN_TEXT.replace("adj", "thing").encode(), "row 4 has the unknown pos"),
        (CLEAN_TEXT.replace("true", '"true').encode(), "row 4 has a stray quotation mark"),
        (f"{CLEAN_TEXT}<<<<<<< HEAD\n".encode(), "row 6 needs a word"),
        (CLEAN_TEXT.replace("decision", "score").encode(), "must name decision"),
        (b"PK\x03\x04" + bytes(range(256)) * 9, "Cannot read"),
    ],
)
def test_malformed_file_raises_and_is_unchanged(decisions, content, cause):
    decisions.path.write_bytes(content)
    for operation in (decisions.load, lambda: decisions.decide("a", "noun", "b", "accept")):
        with pytest.raises(DecisionsError, match=cause):
            operation()
    assert decisions.path.read_bytes() == content


def test_full_disk_leaves_file_unchanged(decisions, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    decisions.path.write_text(CLEAN_TEXT, "utf-8")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(DecisionsError, match="No space left"):
        decisions.decide("a", "noun", "b", "accept")
    assert read_decisions(decisions) == EXPECTED
    assert decisions.undo() is None


def test_concurrent_writers_lose_no_decisions(decisions):
    script = (
        "import sys; from thes.review.decisions import Decisions\n"
        "print(flush=True); input()\n"
        "for n in range(30): Decisions(sys.argv[1]).decide(sys.argv[2], 'n', str(n), 'accept')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", script, decisions.path, word], **pipes)
        for word in "abc"
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert [writer.communicate() and writer.returncode for writer in writers] == [0] * 3
    assert len(decisions.load()) == 90


def test_decisions_path_is_outside_index(tmp_path, monkeypatch):
    (tmp_path / "law").mkdir()
    monkeypatch.chdir(tmp_path / "law")
    assert Decisions.of(Path(".")).path == tmp_path / "law-decisions.tsv"
    with pytest.raises(UsageError, match="inside the index"):
        Decisions.of(tmp_path / "law", "mine.tsv")
