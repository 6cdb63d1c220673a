"""Text that a rebuild cannot read stays in the index, and all other losses are reported."""

import shutil
import zipfile

import pytest
from click.testing import CliRunner
from corpora import make_conllu, read_triple_counts

import thes
from thes.cli.reporting import report_build


def make_sentence(noun):
    return make_conllu(f"load/VERB/0/root {noun}/NOUN/1/obj")


def write_archive(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.conllu", text)


def get_objects(index):
    return {noun for _, relation, noun in read_triple_counts(index) if relation == "obj"}


@pytest.fixture
def corpus(tmp_path):
    directory = tmp_path / "corpus"
    (directory / "disk").mkdir(parents=True)
    (directory / "disk" / "salt.conllu").write_text(make_sentence("salt"))
    write_archive(directory / "a.zip", tea=make_sentence("tea"), rum=make_sentence("rum"))
    thes.build(directory, tmp_path / "index")
    return directory


def test_damaged_member_keeps_its_text_until_it_is_readable(corpus, tmp_path):
    archive, index = corpus / "a.zip", tmp_path / "index"
    write_archive(archive, tea=make_sentence("tea"), rum=make_sentence("gin"))
    archive.write_bytes(archive.read_bytes().replace(b"tea\ttea", b"tex\ttea"))
    for root in (corpus, corpus, tmp_path):  # a parent root changes the display names
        summary = thes.build(root, index)
        assert get_objects(index) == {"salt", "tea", "gin"}
        assert summary.removed == ()
        assert sum("earlier text is kept" in skip.detail for skip in summary.skipped) == 1
    write_archive(archive, tea=make_sentence("oil"))
    summary = thes.build(tmp_path, index)
    assert get_objects(index) == {"salt", "oil"}
    assert summary.removed == (f"{tmp_path.name}/corpus/a.zip/rum.conllu",)


def test_file_overwritten_with_binary_data_keeps_its_text(corpus, tmp_path):
    (corpus / "a.zip").write_bytes(b"\0\1\2\3" * 100)
    thes.build(corpus, tmp_path / "index")
    assert get_objects(tmp_path / "index") == {"salt", "tea", "rum"}


def test_directory_behind_a_dangling_link_keeps_its_text(corpus, tmp_path):
    shutil.rmtree(corpus / "disk")
    (corpus / "disk").symlink_to(tmp_path / "unmounted")
    thes.build(tmp_path, tmp_path / "index")
    assert get_objects(tmp_path / "index") == {"salt", "tea", "rum"}


def test_summary_names_removed_files_but_not_renamed_ones(corpus, tmp_path):
    (corpus / "disk" / "salt.conllu").unlink()
    (corpus / "a.zip").rename(corpus / "b.zip")
    summary = thes.build(corpus, tmp_path / "index")
    assert summary.removed == ("corpus/disk/salt.conllu",)
    with CliRunner().isolation() as streams:
        report_build(summary, tmp_path / "index")
        assert b"corpus/disk/salt.conllu" in streams[1].getvalue()


def test_unreadable_file_without_a_usable_parse_requires_replace(corpus, tmp_path):
    for shard in (tmp_path / "index" / "shards").iterdir():
        shard.write_bytes(b"damaged")
    (corpus / "a.zip").write_bytes((corpus / "a.zip").read_bytes()[:60])
    with pytest.raises(thes.CorpusError, match=r"a\.zip.*--replace"):
        thes.build(corpus, tmp_path / "index")
    assert len(thes.build(corpus, tmp_path / "index", replace=True).removed) == 2


def test_every_file_without_text_is_skipped(corpus, tmp_path):
    contents = {"a.txt": " \n\n", "b.html": "<body><div></div></body>", "c.conllu": "# text\n"}
    contents |= {"d.jsonl": "\n", "e.csv": "text\n", "f.md": "```\ncode\n```\n"}
    with zipfile.ZipFile(corpus / "b.zip", "w") as archive:
        archive.writestr("oil.conllu", make_sentence("oil"))
        for name, text in contents.items():
            (corpus / name).write_text(text)
            archive.writestr(name, text)
    expected = sorted(f"corpus/{parent}{name}" for parent in ("", "b.zip/") for name in contents)
    for _ in range(2):
        summary = thes.build(corpus, tmp_path / "index")
        assert sorted(skip.name for skip in summary.skipped) == expected
