"""An update processes only the changed text, and equals a fresh build."""

import gzip
import random
import shutil

import pytest
from corpora import (
    SAMPLE_CORPUS,
    make_random_conllu,
    read_index_contents,
    read_triple_counts,
    read_word_frequencies,
    sample_paragraphs,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import thes
from thes.store.shards import Shard

EDIT_ACTIONS = ["add", "copy", "append", "rewrite", "remove", "rename", "touch"]


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    return tmp_path / "corpus"


def edit_corpus(corpus, action, rng, make_text):
    files = sorted(corpus.iterdir())
    existing_path = rng.choice(files)
    new_path = existing_path.with_stem(f"{rng.randrange(10**6)}")
    if action == "add":
        new_path.write_text(make_text())
    elif action == "copy":
        shutil.copy(existing_path, new_path)
    elif action in ("append", "rewrite"):
        existing_path.write_text(existing_path.read_text() * (action == "append") + make_text())
    elif action == "remove" and len(files) > 1:
        existing_path.unlink()
    elif action == "rename":
        existing_path.rename(new_path)
    else:
        existing_path.touch()


def assert_updates_equal_rebuilds(directory, suffix, updates, rng, make_text):
    """Apply each list of actions in `updates`, and compare the updated index with a fresh one."""
    corpus = directory / "corpus"
    corpus.mkdir()
    for file_index in range(3):
        (corpus / f"{file_index}.{suffix}").write_text(make_text())
    thes.build(corpus, directory / "updated", min_count=2)
    for step, actions in enumerate(updates):
        for action in actions:
            edit_corpus(corpus, action, rng, make_text)
        updated_index, fresh_index = directory / "updated", directory / f"fresh-{step}"
        for index in (updated_index, fresh_index):
            thes.build(corpus, index, min_count=2)
        assert read_index_contents(updated_index) == read_index_contents(fresh_index)


@settings(derandomize=True, deadline=None, database=None, max_examples=10)
@given(
    updates=st.lists(
        st.lists(st.sampled_from(EDIT_ACTIONS), min_size=1, max_size=3), min_size=1, max_size=4
    ),
    seed=st.integers(0, 1000),
)
def test_update_of_parsed_text_equals_rebuild(tmp_path_factory, updates, seed):
    rng = random.Random(seed)

    def make_text():
        return make_random_conllu(rng, rng.choice([5, 20, 400]))

    directory = tmp_path_factory.mktemp("updates")
    assert_updates_equal_rebuilds(directory, "conllu", updates, rng, make_text)


def test_update_of_plain_text_equals_rebuild(tmp_path):
    rng = random.Random(0)

    def make_text():
        return "\n\n".join(sample_paragraphs(rng.choice([1, 30]), rng.random())) + "\n\n"

    updates = [[action] for action in EDIT_ACTIONS]
    assert_updates_equal_rebuilds(tmp_path, "txt", updates, rng, make_text)


def test_only_new_text_is_parsed(corpus, tmp_path):
    index = tmp_path / "index"
    (corpus / "a.txt").write_text("The crew loaded the ship.")
    assert thes.build(corpus, index).parsed_words == 5
    summary = thes.build(corpus, index)
    assert (summary.changed, summary.parsed_words) == (False, 0)
    (corpus / "b.txt").write_text("Storms sank it.")
    assert thes.build(corpus, index).parsed_words == 3
    moved = corpus.rename(tmp_path / "moved")
    assert thes.build(moved, index, replace=True).parsed_words == 0


def test_unchanged_corpus_with_many_shards_is_up_to_date(sample_index, tmp_path):
    assert not thes.build(SAMPLE_CORPUS, shutil.copytree(sample_index, tmp_path / "copy")).changed


def test_removed_text_is_deleted_from_shards(corpus, tmp_path):
    (corpus / "a.txt").write_text("The crew loaded the ship.")
    (corpus / "b.txt").write_text("The smuggler hid the brandy.")
    thes.build(corpus, tmp_path / "index")
    (corpus / "b.txt").unlink()
    thes.build(corpus, tmp_path / "index")
    forms = {form for path in (tmp_path / "index/shards").iterdir() for form in Shard(path).forms}
    assert "crew" in forms and "brandy" not in forms


def test_duplicate_documents_count_once_but_repeated_text_counts(corpus, tmp_path):
    text = make_random_conllu(random.Random(0), 1)
    (corpus / "a.conllu").write_text(text * 3000)
    (corpus / "b.conllu").write_text(text * 3000, newline="\r\n")
    summary = thes.build(corpus, tmp_path / "index")
    assert (summary.documents, summary.duplicates, summary.words) == (1, 1, 18_000)
    assert min(read_triple_counts(tmp_path / "index").values()) == 3000


def test_update_rescores_every_measure(corpus, tmp_path):
    for step, index in enumerate(["updated", "updated", "fresh"]):
        name = min(step, 1)
        (corpus / f"{name}.conllu").write_text(make_random_conllu(random.Random(name), 50))
        thes.build(corpus, tmp_path / index, min_count=2)
        if step != 1:
            thes.score(tmp_path / index, measure="dice")
    assert read_index_contents(tmp_path / "updated") == read_index_contents(tmp_path / "fresh")


def test_unreadable_file_keeps_previous_text(corpus, tmp_path):
    (corpus / "a.txt").write_text("The crew loaded the ship.")
    (corpus / "b.txt.gz").write_bytes(compressed := gzip.compress(b"The smuggler hid the brandy."))
    thes.build(corpus, tmp_path / "index")
    (corpus / "b.txt.gz").write_bytes(compressed[:25])
    for _ in range(2):
        [skip] = thes.build(corpus, tmp_path / "index").skipped
        assert skip.name == "corpus/b.txt.gz" and "kept" in skip.detail
        assert ("brandy", "noun") in read_word_frequencies(tmp_path / "index")


@pytest.mark.parametrize("subdirectory", ["shards", "tables"])
def test_damage_is_repaired(corpus, tmp_path, subdirectory):
    (corpus / "a.conllu").write_text(make_random_conllu(random.Random(0), 50))
    index = tmp_path / "index"
    thes.build(corpus, index, min_count=2)
    expected = read_index_contents(index)
    for step in range(len(list((index / subdirectory).iterdir()))):
        path = sorted((index / subdirectory).iterdir())[step]
        path.write_bytes(b"\xff" * 8 + path.read_bytes()[8:])
        assert thes.build(corpus, index, min_count=2).changed
        assert read_index_contents(index) == expected


def test_field_option_is_stored(corpus, tmp_path):
    (corpus / "a.csv").write_text("question,answer\nWho sank the ship?,The storm sank the boat.\n")
    with pytest.raises(thes.CorpusError, match="answer"):
        thes.build(corpus, tmp_path / "index")
    thes.build(corpus, tmp_path / "index", field="answer")
    assert not thes.build(corpus, tmp_path / "index").changed
    thes.build(corpus, tmp_path / "index", field="question")
    assert ("ship", "noun") in read_word_frequencies(tmp_path / "index")
