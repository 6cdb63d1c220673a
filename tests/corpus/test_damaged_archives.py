import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from compression import zstd

import pytest

from thes.corpus.documents import ReadError

TEXTS = ["The ferry left.", "The tug came."]


def make_tar(texts):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for index, text in enumerate(texts):
            header = tarfile.TarInfo(f"{index}.txt")
            header.size = len(text)
            archive.addfile(header, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("size", [300, 520, 600, 1024, 1100, 1536, 2048])
def test_truncated_tar_is_reported(read_file, compress, size):
    with pytest.raises(ReadError, match="damaged"):
        read_file("a.tar", compress(make_tar(TEXTS)[:size]))


def test_invalid_tar_header_is_reported(read_file):
    data = bytearray(make_tar(TEXTS))
    data[1030] ^= 1
    with pytest.raises(ReadError, match="invalid header at byte 1024"):
        read_file("a.tar", bytes(data))


def test_concatenated_tars_are_read(read_file):
    assert read_file("a.tar", make_tar(TEXTS[:1]) + make_tar(TEXTS[1:])).texts == TEXTS


@pytest.mark.parametrize("module", [gzip, bz2, lzma, zstd])
def test_every_compressed_stream_is_read_or_reported(read_file, module):
    first, second = (module.compress(f"{text}\n".encode()) for text in TEXTS)
    assert read_file("a", first + bytes(4) + second).texts == TEXTS
    for damaged in (second[:1], second[:-1], second[:12], b"?" + second[1:]):
        with pytest.raises(ReadError, match="damaged"):
            read_file("a", first + damaged)


def test_truncated_zip_is_not_read_as_its_nested_zip(read_file):
    inner, outer = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("a.txt", TEXTS[0])
    with zipfile.ZipFile(outer, "w") as archive:
        archive.writestr("b.txt", TEXTS[1])
        archive.writestr("inner.zip", inner.getvalue())
    with pytest.raises(ReadError, match="damaged"):
        read_file("a.zip", outer.getvalue()[:-30])
