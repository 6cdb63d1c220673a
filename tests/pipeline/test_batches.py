"""An update reuses the candidate files of unchanged text, and keeps no others."""

import random
import shutil
from contextlib import suppress
from unittest.mock import Mock

import pytest
from corpora import make_conllu, make_random_conllu, read_index_contents

import thes
from thes.pipeline import batches
from thes.pipeline.candidate_file import CandidateFile
from thes.store.writer import IndexWriter


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """A corpus that is indexed one file at a time, so that each has its own shard and batch."""
    monkeypatch.setattr(batches, "_MAX_BATCH_TOKENS", 1)
    monkeypatch.setattr(batches, "_MIN_BATCH_TOKENS", 1)
    (corpus := tmp_path / "corpus").mkdir()
    for seed, name in enumerate("bd"):
        (corpus / f"{name}.conllu").write_text(make_random_conllu(random.Random(seed), 60))
        thes.build(corpus, tmp_path / "index", min_count=2)
    return corpus


def list_candidate_files(corpus):
    directory = corpus.with_name("index") / "candidates"
    return {path: path.stat().st_ino for path in directory.iterdir()}


def update_and_compare(corpus):
    fresh_index = corpus.with_name("fresh")
    shutil.rmtree(fresh_index, ignore_errors=True)
    for index in (corpus.with_name("index"), fresh_index):
        thes.build(corpus, index, min_count=2)
    assert read_index_contents(corpus.with_name("index")) == read_index_contents(fresh_index)


def test_inserted_text_leaves_other_batches_unchanged(corpus):
    previous_files = list_candidate_files(corpus)
    assert len(previous_files) == 2
    (corpus / "a.conllu").write_text(make_random_conllu(random.Random(9), 60))  # shifts positions
    update_and_compare(corpus)
    assert previous_files.items() < list_candidate_files(corpus).items()


@pytest.mark.parametrize("is_committed", [True, False])
def test_removed_text_leaves_no_candidates(corpus, monkeypatch, is_committed):
    def read_forms():
        files = list(map(CandidateFile, list_candidate_files(corpus)))
        return b"".join(file[f"forms_{index}"].tobytes() for file in files for index in range(32))

    (corpus / "c.conllu").write_text(make_conllu("confidential/VERB/0/root"))
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        if not is_committed:
            patch.setattr(IndexWriter, "commit", Mock(side_effect=KeyboardInterrupt))
        update_and_compare(corpus)
    assert b"confidential" in read_forms()
    (corpus / "c.conllu").unlink()
    update_and_compare(corpus)
    assert b"confidential" not in read_forms()


@pytest.mark.parametrize("offset", [100, -5])  # in an array, in the trailer
def test_damaged_candidate_file_is_rewritten(corpus, offset):
    for path in list_candidate_files(corpus):
        content = bytearray(path.read_bytes())
        content[offset] ^= 0xFF
        content[0] ^= 0xFF
        path.write_bytes(content)
    (corpus / "e.conllu").write_text(make_random_conllu(random.Random(9), 60))
    update_and_compare(corpus)


def test_changed_rules_invalidate_candidate_files(corpus, monkeypatch):
    previous_files = list_candidate_files(corpus)
    monkeypatch.setattr(batches, "_hash_sources", lambda: "other code")
    (corpus / "e.conllu").write_text(make_random_conllu(random.Random(9), 60))
    update_and_compare(corpus)
    assert previous_files.keys().isdisjoint(list_candidate_files(corpus))


def test_small_batches_are_merged(corpus, monkeypatch):
    monkeypatch.setattr(batches, "_MAX_BATCH_TOKENS", 100_000)
    monkeypatch.setattr(batches, "_MIN_BATCH_TOKENS", 100_000)
    (corpus / "e.conllu").write_text(make_random_conllu(random.Random(9), 60))
    update_and_compare(corpus)
    assert len(list_candidate_files(corpus)) == 1
