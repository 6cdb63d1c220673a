import os

from thes.corpus.discovery import discover_files
from thes.corpus.documents import Skip, SourceFile


def create_files(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("Some text.")


def list_names_and_skips(*paths, excluded_directory="/nowhere"):
    entries = list(discover_files(paths, excluded_directory))
    names = [entry.name for entry in entries if isinstance(entry, SourceFile)]
    return names, {entry.name: entry.reason for entry in entries if isinstance(entry, Skip)}


def test_non_corpus_entries_are_skipped(tmp_path):
    root = tmp_path / "docs"
    create_files(root, "b.txt", "a/z.txt", "a/c.txt", ".DS_Store", ".git/HEAD", "~$draft.docx")
    create_files(root, "old/thes-index.json", "new/shard", "thes-index.decisions.tsv")
    (root / "a/up").symlink_to(tmp_path)
    (root / "alias.txt").symlink_to(root / "b.txt")
    os.mkfifo(root / "pipe")
    assert list_names_and_skips(root, excluded_directory=root / "new") == (
        ["docs/a/c.txt", "docs/a/z.txt", "docs/b.txt"],
        {
            "docs/.DS_Store": "hidden",
            "docs/.git": "hidden",
            "docs/~$draft.docx": "hidden",
            "docs/old": "a thes index",
            "docs/new": "a thes index",
            "docs/thes-index.decisions.tsv": "review decisions",
            "docs/a/up": "link loop",
            "docs/alias.txt": "already read under another name",
            "docs/pipe": "not a regular file",
        },
    )


def test_external_symlinks_are_followed(tmp_path):
    create_files(tmp_path, "docs/a.txt", "elsewhere/b.txt")
    (tmp_path / "docs/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "docs")
    assert list_names_and_skips(tmp_path / "docs")[0] == ["docs/a.txt", "docs/more/b.txt"]


def test_explicit_path_is_listed_once_even_if_hidden(tmp_path):
    create_files(tmp_path, "docs/.notes", "docs/a.txt")
    root = tmp_path / "docs"
    assert list_names_and_skips(root, root / ".notes", root / "a.txt")[0] == [
        "docs/a.txt",
        ".notes",
    ]


def test_dangling_symlink_is_a_failure(tmp_path):
    (tmp_path / "gone.txt").symlink_to(tmp_path / "unmounted/gone.txt")
    (skip,) = discover_files([tmp_path], tmp_path / "index")
    assert (skip.reason, skip.is_failure) == ("cannot be read", True)


def test_control_characters_in_names_are_escaped(tmp_path):
    create_files(tmp_path, "docs/two\nlines.txt")
    assert list_names_and_skips(tmp_path / "docs")[0] == ["docs/two\\nlines.txt"]


def test_stat_signature_changes_with_mtime(tmp_path):
    create_files(tmp_path, "a.txt")
    (before,) = discover_files([tmp_path], tmp_path / "index")
    os.utime(before.path, ns=(1, 1))
    (after,) = discover_files([tmp_path], tmp_path / "index")
    assert before.stat_signature != after.stat_signature
