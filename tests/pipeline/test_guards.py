"""Invalid builds fail with a clear error and leave the index unchanged."""

import io
import json
import os
import random
import shutil
import signal

import pytest
from corpora import make_conllu, make_random_conllu, read_index_contents, read_triple_counts

import thes
from thes.pipeline import reading
from thes.store.writer import open_writer


@pytest.fixture
def index_directory(tmp_path):
    """The index of two directories, `a` and `b`."""
    for seed, name in enumerate("ab"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "text.conllu").write_text(make_random_conllu(random.Random(seed), 30))
    thes.build([tmp_path / "a", tmp_path / "b"], tmp_path / "index", min_count=2)
    return tmp_path / "index"


@pytest.mark.parametrize("fault", ["omitted", "missing", "empty"])
def test_dropping_root_requires_replace(index_directory, tmp_path, fault):
    expected, paths = read_index_contents(index_directory), [tmp_path / "a", tmp_path / "b"]
    if fault == "omitted":
        paths.pop()
    elif fault == "missing":
        shutil.rmtree(paths[1])
    else:
        (paths[1] / "text.conllu").unlink()
    with pytest.raises(thes.CorpusError, match=r"--replace.*--index"):
        thes.build(paths, index_directory)
    assert read_index_contents(index_directory) == expected
    assert thes.build(paths[0], index_directory, replace=True).files == 1


def test_parent_root_includes_previous_roots_and_excludes_index(index_directory, tmp_path):
    summary = thes.build(tmp_path, index_directory)
    assert (summary.files, summary.parsed_words) == (2, 0)
    assert [skip.reason for skip in summary.skipped] == ["a thes index"]


def test_non_index_directory_is_not_modified(index_directory, tmp_path):
    with pytest.raises(thes.StoreError, match="not a thes index"):
        thes.build(tmp_path / "a", tmp_path / "b", replace=True)
    assert [path.name for path in (tmp_path / "b").iterdir()] == ["text.conllu"]


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "no file or directory"), (".", "no text")]
)
def test_missing_or_empty_corpus_creates_no_index(tmp_path, name, message):
    with pytest.raises(thes.CorpusError, match=message):
        thes.build(tmp_path / name, tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_lock_blocks_builds_but_not_queries(index_directory, tmp_path):
    with open_writer(index_directory):
        with pytest.raises(thes.StoreError, match="Another build"):
            thes.build(tmp_path, index_directory)
        assert thes.Thesaurus.open(index_directory).neighbors("ship")


def test_damaged_manifest_is_repaired_without_parsing(index_directory, tmp_path):
    (index_directory / "thes-index.json").write_text("{")
    with pytest.raises(thes.DamagedIndexError, match="--replace"):
        thes.build(tmp_path / "a", index_directory)
    assert thes.build(tmp_path / "a", index_directory, replace=True).parsed_words == 0


def test_later_format_is_not_modified(index_directory, tmp_path):
    (index_directory / "thes-index.json").write_text(json.dumps({"format": 99}))
    expected = sorted(index_directory.glob("*/*"))
    with pytest.raises(thes.StoreError, match="format 99"):
        thes.build(tmp_path / "a", index_directory, replace=True)
    assert sorted(index_directory.glob("*/*")) == expected


def test_unknown_label_scheme_raises(tmp_path):
    (tmp_path / "prague.conllu").write_text(make_conllu("psi/NOUN/2/Sb štěkají/VERB/0/Pred"))
    with pytest.raises(thes.CorpusError, match=r"prague.conllu.*Sb.*Universal Dependencies"):
        thes.build(tmp_path / "prague.conllu", tmp_path / "index")


GERMAN = (
    "Der Hafen hat die Ladung angenommen.\n\nDie Ladung wurde vom Hafen angenommen.\n\n"
    "Der Hafen nimmt die Ladung an.\n\nWir wissen noch nicht, ob sie auch für uns etwas haben, "
    "aber das ist jetzt nicht mehr so wichtig, weil wir schon seit gestern auf dem Weg sind."
)


def test_language_mismatch_raises_until_lang_is_set(build_text):
    with pytest.raises(thes.ModelError, match="--lang de"):
        build_text(GERMAN)
    triple_counts = read_triple_counts(build_text(GERMAN, lang="de"))
    assert (
        triple_counts["annehmen", "obj", "Ladung"]
        == triple_counts["annehmen", "subj", "Hafen"]
        == 3
    )


def test_standard_input(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"The crew loaded the ship.")))
    thes.build("-", tmp_path / "index")
    assert ("load", "obj", "ship") in read_triple_counts(tmp_path / "index")
    (tmp_path / "more.txt").write_text("Storms sank it.")
    with pytest.raises(thes.CorpusError, match="standard input"):
        thes.build(tmp_path / "more.txt", tmp_path / "index")


def test_piped_text_is_not_dropped_without_replace(tmp_path, monkeypatch):
    def build_from_stdin(text, **options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
        return thes.build("-", tmp_path / "index", **options)

    build_from_stdin(b"The crew loaded the ship.")
    assert build_from_stdin(b"The crew loaded the ship.").parsed_words == 0
    with pytest.raises(thes.CorpusError, match=r"standard input.*--replace"):
        build_from_stdin(b"Storms sank it.")
    assert ("load", "obj", "ship") in read_triple_counts(tmp_path / "index")
    assert build_from_stdin(b"Storms sank it.", replace=True).words == 3


def test_text_without_triples_is_rejected(build_text):
    with pytest.raises(thes.CorpusError, match="no dependency triples"):
        build_text("Oh !")


@pytest.mark.parametrize("option", ["min_count", "top", "jobs"])
def test_numeric_options_must_be_positive(tmp_path, option):
    with pytest.raises(thes.UsageError, match=f"{option} must be an integer >= 1, got 0"):
        thes.build(tmp_path, tmp_path / "index", **{option: 0})


def test_file_that_crashes_reader_is_skipped(tmp_path, monkeypatch):
    def read_or_crash(sources, *arguments):
        if any(source.name == "bad.pdf" for source in sources):
            os.kill(os.getpid(), signal.SIGKILL)
        return reading.read_files(sources, *arguments)  # not patched in the worker process

    monkeypatch.setattr(reading, "read_files", read_or_crash)
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "good.conllu").write_text(make_random_conllu(random.Random(0), 3))
    summary = thes.build([tmp_path / "bad.pdf", tmp_path / "good.conllu"], tmp_path / "index")
    assert (summary.words, [skip.name for skip in summary.skipped]) == (18, ["bad.pdf"])
