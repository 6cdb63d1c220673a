"""Optional components, unknown keys, snapshots and the loss of the manifest."""

import json
import random

import psutil
import pytest
from corpora import make_random_conllu

import thes
from thes.store import shards, writer
from thes.store.index import Index


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    write_document(tmp_path / "corpus", seed=0)
    return tmp_path / "corpus"


@pytest.fixture
def index_directory(corpus, tmp_path):
    thes.build(corpus, tmp_path / "index", min_count=2, top=3, lang="en")
    return tmp_path / "index"


def write_document(corpus, seed):
    (corpus / "a.conllu").write_text(make_random_conllu(random.Random(seed), 30))


def read_build(index_directory):
    return json.loads((index_directory / "thes-index.json").read_bytes())["build"]


def write_build(index_directory, build):
    (index_directory / "thes-index.json").write_text(json.dumps({"format": 2, "build": build}))


def test_unknown_component_is_kept_until_corpus_changes(corpus, index_directory):
    build = read_build(index_directory)
    build["future"] = build["options"]["future"] = build["totals"]["future"] = 1
    build["components"]["neighbors-future"] = {"file": "x", "version": 1, "input_hash": "", "y": 1}
    write_build(index_directory, build)
    (index_directory / "tables/x").write_text("not an array file")
    assert thes.Thesaurus.open(index_directory).neighbors("ship")
    assert not thes.build(corpus, index_directory).changed
    thes.score(index_directory, measure="dice")
    assert (index_directory / "tables/x").exists()
    write_document(corpus, seed=1)
    thes.build(corpus, index_directory)
    assert not (index_directory / "tables/x").exists()
    assert read_build(index_directory)["options"]["future"] == 1


def test_missing_component_error_names_command_that_adds_it(corpus, index_directory):
    build = read_build(index_directory)
    del build["components"]["occurrences"]
    write_build(index_directory, build)
    thesaurus = thes.Thesaurus.open(index_directory)
    assert thesaurus.neighbors("ship")
    with pytest.raises(thes.StoreError, match=r"no occurrences table.*`thes build CORPUS`"):
        thesaurus.examples("ship")
    assert thes.build(corpus, index_directory).parsed_words == 0
    assert thesaurus.examples("ship")


def test_missing_array_error_names_command_that_adds_it(index_directory):
    with pytest.raises(thes.StoreError, match=r"no array 'future'.*thes score --measure lin"):
        Index.open(index_directory).get_component("neighbors-lin")["future"]


def test_only_outdated_component_is_recomputed(corpus, index_directory):
    build = read_build(index_directory)
    build["components"]["neighbors-lin"]["version"] -= 1
    write_build(index_directory, build)
    thes.build(corpus, index_directory)
    components = read_build(index_directory)["components"]
    assert [name for name in components if components[name] != build["components"][name]] == [
        "neighbors-lin"
    ]


def test_later_shard_version_is_rejected_and_not_deleted(corpus, index_directory, monkeypatch):
    shard_paths = list(index_directory.glob("shards/*"))
    monkeypatch.setattr(shards, "SHARD_VERSION", 0)
    with pytest.raises(thes.StoreError, match="shard version 1"):
        thes.build(corpus, index_directory)
    assert list(index_directory.glob("shards/*")) == shard_paths


def test_open_index_survives_deletion_of_its_shards(corpus, index_directory):
    expected = list(Index.open(index_directory).tokens.read_sentences([0, 50]))
    index = Index.open(index_directory)
    write_document(corpus, seed=1)
    thes.build(corpus, index_directory)
    assert not any(path.exists() for path in index.tokens.shard_paths)
    assert list(index.tokens.read_sentences([0, 50])) == expected


@pytest.mark.parametrize("command", ["build", "score"])
def test_files_are_unmapped_before_deletion(corpus, index_directory, monkeypatch, command):
    delete_files, deleted_paths, mapped_paths = writer._delete_files, set(), set()

    def record_deletion(paths):
        paths = list(paths)
        deleted_paths.update(map(str, paths))
        mappings = psutil.Process().memory_maps()
        mapped_paths.update({mapping.path for mapping in mappings} & deleted_paths)
        delete_files(paths)

    monkeypatch.setattr(writer, "_delete_files", record_deletion)
    if command == "build":
        write_document(corpus, seed=1)
        thes.build(corpus, index_directory)
    else:
        thes.score(index_directory, top=4)
    assert deleted_paths and not mapped_paths


@pytest.mark.parametrize("repair", ["build", "score", "build without backup"])
def test_missing_manifest_is_repaired_without_parsing(corpus, index_directory, repair):
    (index_directory / "thes-index.json").unlink()
    if repair == "build without backup":
        (index_directory / "thes-index.backup").unlink()
    with pytest.raises(thes.DamagedIndexError, match=r"thes-index.json is missing.*--replace"):
        thes.build(corpus, index_directory)
    with pytest.raises(thes.DamagedIndexError, match="is missing"):
        thes.Thesaurus.open(index_directory)
    if repair == "score":
        thes.score(index_directory)
    else:
        assert thes.build(corpus, index_directory, replace=True, lang="en").parsed_words == 0
    thesaurus = thes.Thesaurus.open(index_directory)
    assert thesaurus.examples("ship")
    assert thesaurus.info().top == (200 if repair == "build without backup" else 3)


def test_partial_manifest_does_not_block_first_build(corpus, tmp_path):
    partial_path = tmp_path / "index" / ".thes-index.json.0123456789ab.partial"
    partial_path.parent.mkdir()
    partial_path.touch()
    assert thes.build(corpus, partial_path.parent, lang="en").words
    assert not partial_path.exists()
