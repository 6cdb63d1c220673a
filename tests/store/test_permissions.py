"""An index is no more readable than its corpus."""

import io
import os
import random
import tempfile
from pathlib import Path

import pytest
from corpora import make_random_conllu

import thes
from thes.store.permissions import compute_mode_mask
from thes.store.writer import open_writer


@pytest.fixture
def directory():
    """A world-readable directory with a corpus; `tmp_path` is private to its owner."""
    previous_umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        os.chmod(name, 0o755)
        Path(name, "corpus/inner").mkdir(parents=True)
        Path(name, "corpus/inner/a.conllu").write_text(make_random_conllu(random.Random(0), 20))
        yield Path(name)
    os.umask(previous_umask)


def get_shared_bits(index_directory):
    """Return the group and other read bits of everything in an index."""
    return {path.stat().st_mode & 0o044 for path in [index_directory, *index_directory.rglob("*")]}


@pytest.mark.parametrize("is_update", [False, True])
@pytest.mark.parametrize(
    ("name", "mode", "expected_bits"),
    [
        ("corpus/inner/a.conllu", 0o644, 0o044),
        ("corpus/inner/a.conllu", 0o640, 0o040),
        ("corpus/inner/a.conllu", 0o604, 0),
        ("corpus/inner/a.conllu", 0o600, 0),
        ("corpus/inner", 0o750, 0o040),
        ("corpus", 0o700, 0),
        (".", 0o700, 0),
    ],
)
def test_index_mode_follows_corpus(directory, name, mode, expected_bits, is_update):
    if is_update:
        thes.build(directory / "corpus", directory / "index", lang="en")
    (directory / name).chmod(mode)
    thes.build(directory / "corpus", directory / "index", lang="en")
    assert get_shared_bits(directory / "index") == {expected_bits}
    thes.score(directory / "index", measure="dice")
    assert get_shared_bits(directory / "index") == {expected_bits}


def test_update_never_widens_access(directory):
    (directory / "corpus").chmod(0o700)
    thes.build(directory / "corpus", directory / "index", lang="en")
    (directory / "corpus").chmod(0o755)
    thes.build(directory / "corpus", directory / "index", top=5)
    assert get_shared_bits(directory / "index") == {0}


def test_standard_input_is_private(directory, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"The crew loaded the ship.")))
    thes.build("-", directory / "index")
    assert get_shared_bits(directory / "index") == {0}


def test_scratch_is_private_while_corpus_is_read(directory):
    with open_writer(directory / "index") as writer:
        assert writer.scratch_directory.stat().st_mode & 0o077 == 0


def test_symlink_target_and_foreign_group_restrict_mask(directory):
    target, link = directory / "corpus/inner/a.conllu", directory / "link.conllu"
    link.symlink_to(target)
    target.parent.chmod(0o750)
    group_id = target.parent.stat().st_gid
    assert compute_mode_mask([str(link)], group_id) == 0o770
    assert compute_mode_mask([str(link)], group_id + 1) == 0o700
