"""The encoder option, the vector cache, and builds without access to the model hub."""

import hashlib
import os
import random
from pathlib import Path

import numpy as np
import pytest
from corpora import SAMPLE_CORPUS, make_random_conllu, read_index_contents
from encoder_models import write_encoder_model

import thes
from thes.encoder import HubUnreachableError, InvalidEncoderError, load_encoder, locate_encoder
from thes.errors import UsageError
from thes.pipeline.progress import Progress
from thes.pipeline.stages import encoding
from thes.scoring.word_encoder import ENGLISH_ENCODER
from thes.store.index import Index


class NoticeRecorder(Progress):
    def __init__(self):
        self.messages = []

    def notice(self, message):
        self.messages.append(message)


@pytest.fixture(scope="module")
def encoder_directory(tmp_path_factory):
    return write_encoder_model(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def build_corpus(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "a.conllu").write_text(make_random_conllu(random.Random(0), 60))
    return lambda name="index", **options: thes.build(
        corpus, tmp_path / name, lang="en", min_count=1, **options
    )


@pytest.fixture
def embedded_words(monkeypatch):
    words, embed_words = [], encoding.embed_words

    def record_words(*arguments):
        words.extend(arguments[-1])
        return embed_words(*arguments)

    monkeypatch.setattr(encoding, "embed_words", record_words)
    return words


def disconnect_hub(monkeypatch):
    def raise_unreachable(name, notify):
        raise HubUnreachableError(f"Cannot download the encoder {name}.")

    monkeypatch.setattr("thes.encoder.locate.fetch_snapshot", raise_unreachable)


def test_update_embeds_only_new_words(build_corpus, encoder_directory, embedded_words, tmp_path):
    build_corpus(encoder=encoder_directory)
    embedded_words.clear()
    (tmp_path / "corpus/b.conllu").write_text("1\tzebras\tzebra\tNOUN\t_\t_\t0\troot\t_\t_\n")
    assert "hybrid" in build_corpus().measures
    assert embedded_words == ["zebra"]
    build_corpus("rebuilt", encoder=encoder_directory)
    assert read_index_contents(tmp_path / "index") == read_index_contents(tmp_path / "rebuilt")


def test_score_adds_and_removes_encoder(build_corpus, encoder_directory):
    index_directory = build_corpus(encoder="none").index

    def read_synonyms():
        table = Index.open(index_directory).get_neighbor_table("synonym")
        return table.read_rows(0, len(table))[["neighbor", "score"]].tolist()

    corpus_only_rows = read_synonyms()
    with pytest.raises(UsageError, match="--encoder"):
        thes.score(index_directory, measure="hybrid")
    assert "hybrid" in thes.score(index_directory, encoder=encoder_directory).measures
    assert read_synonyms() == corpus_only_rows
    assert not thes.score(index_directory).changed
    assert thes.score(index_directory, encoder="none").measures == ("lin", "synonym")
    assert "vectors" not in Index.open(index_directory).manifest.components


def test_build_without_hub_names_the_command(build_corpus, monkeypatch):
    monkeypatch.delenv("THES_ENCODER")
    disconnect_hub(monkeypatch)
    progress = NoticeRecorder()
    assert build_corpus(progress=progress).measures == ("lin", "synonym")
    [message] = progress.messages
    assert ENGLISH_ENCODER in message and "`thes score --measure hybrid`" in message


def test_rescoring_without_hub_keeps_hybrid(build_corpus, encoder_directory, monkeypatch):
    monkeypatch.setattr("thes.encoder.locate.fetch_snapshot", lambda *_: encoder_directory)
    index_directory = build_corpus(encoder="owner/model").index
    disconnect_hub(monkeypatch)
    assert "hybrid" in thes.score(index_directory, measure="dice", top=5).measures


def test_invalid_encoder_fails_before_reading(build_corpus, tmp_path):
    with pytest.raises(InvalidEncoderError, match="neither a directory nor a model name"):
        build_corpus(encoder="no/such/directory")
    assert not (tmp_path / "index").exists()


def test_template_pooling_selects_the_tokens_of_the_word(encoder_directory):
    encoder = load_encoder(locate_encoder(encoder_directory, print))
    token_ids = np.array(encoder._tokenizer.encode("to cart it.").ids, np.int64)
    states = encoder._transformer.compute_states(token_ids, np.array([0, len(token_ids)]), 0.5)
    vectors = encoder.embed_in_template(["a", "cart"], "to {} it.", 0.5)
    np.testing.assert_allclose(vectors[1], states[3:7].mean(axis=0), atol=1e-6)


def test_default_encoder_on_the_sample(tmp_path, monkeypatch):
    try:
        locate_encoder(ENGLISH_ENCODER, print)
    except HubUnreachableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    monkeypatch.delenv("THES_ENCODER")
    thes.build(sorted(SAMPLE_CORPUS.glob("2000*")), tmp_path / "index")
    thesaurus = thes.Thesaurus.open(tmp_path / "index")
    assert thesaurus.index.vectors.profile_name == ENGLISH_ENCODER.rpartition("/")[2]
    assert thesaurus.neighbors("begin", "verb", measure="hybrid")[0].neighbor == "start"
    assert thesaurus.similarity("good", "bad", "adj", measure="hybrid")[0].opposite
    rows = thesaurus.explain("begin", "start", "verb", measure="hybrid")
    sources = {row.note: row.contribution for row in rows if row.kind == "source"}
    assert sum(sources.values()) == pytest.approx(rows[0].score)
    assert sources["encoder"] > abs(sources["spelling"])


def test_local_encoder_is_hashed_once(build_corpus, tmp_path, monkeypatch):
    hashed_paths, file_digest = [], hashlib.file_digest

    def record_path(file, digest):
        hashed_paths.append(Path(file.name))
        return file_digest(file, digest)

    monkeypatch.setattr(hashlib, "file_digest", record_path)
    directory = write_encoder_model(tmp_path / "encoder")
    build_corpus(encoder=directory)
    assert hashed_paths.count(directory / "model.safetensors") == 1
