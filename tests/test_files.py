import io
import os

import pytest

from thes.files import EncodingError, open_text, write_atomically


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("A café opened.", "cp1252"),
        ("café", "cp1252"),
        ("The naïve cook broke a piñata.", "cp1252"),
        ("It’s “fine” at €5.", "cp1252"),
        ("Müller aß Käse.", "cp1252"),
        ("The tug left.\n" * 30_000 + "A café opened.", "cp1252"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy.", "cp1250"),
        ("Судья подписал приказ.", "cp1251"),
        ("A café opened.", "utf-8-sig"),
        ("A café opened.", "utf-16"),
        ('<meta charset="iso-8859-1">café \x01\x02\x1b$B', "utf-8"),
        ("", "utf-8"),
    ],
    ids=lambda value: value[-20:],
)
def test_text_is_decoded(tmp_path, text, encoding):
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode(encoding))
    with open_text(path) as file:
        assert file.read() == text


def test_mixed_encodings_are_reported():
    data = "Crème brûlée.\n".encode() + "A café.".encode("cp1252")
    with pytest.raises(EncodingError, match="line 2: byte 0xE9"):
        open_text(io.BytesIO(data))


def test_failed_write_leaves_target_unchanged(tmp_path):
    path = tmp_path / ("a" * 255)  # the longest valid file name
    path.write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), write_atomically(path) as file:
        file.write(b"new")
        raise ZeroDivisionError
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize("preserve_target", [True, False])
def test_symlink_is_followed_only_with_preserve_target(tmp_path, preserve_target):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    link.symlink_to(target)
    with write_atomically(link, preserve_target=preserve_target) as file:
        file.write(b"new")
    assert link.read_bytes() == b"new"
    assert link.is_symlink() == preserve_target
    assert target.read_bytes() == (b"new" if preserve_target else b"old")


def test_existing_mode_is_limited_to_max_mode(tmp_path):
    path = tmp_path / "output"
    path.touch()
    path.chmod(0o666)
    with write_atomically(path, 0o770) as file:
        assert os.fstat(file.fileno()).st_mode & 0o007 == 0
    assert path.stat().st_mode & 0o777 == 0o660
