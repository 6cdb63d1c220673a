import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from compression import zstd

import pytest

from thes.corpus.documents import ReadError, TextFieldError

TEXT = "The ferry left on time."
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def make_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def make_tar(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def make_random_text(line_count):
    rng = random.Random(5)
    return "".join(f"Load {rng.random()} came in.\n" for _ in range(line_count)).encode()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_file_is_read(read_file, suffix):
    compress = COMPRESSORS[suffix]
    assert read_file(f"a.md.{suffix}", compress(f"*{TEXT}*".encode())).texts == [TEXT]
    assert read_file("stdin", compress(f"{TEXT}\n".encode()) * 2).texts == [TEXT] * 2
    assert read_file("stdin", compress(make_tar({"a.txt": TEXT.encode()}))).texts == [TEXT]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_truncated_compressed_file_is_a_failure(read_file, suffix):
    with pytest.raises(ReadError) as error_info:
        read_file(f"a.txt.{suffix}", COMPRESSORS[suffix](make_random_text(20_000))[:-900])
    assert (error_info.value.skip.reason, error_info.value.skip.is_failure) == ("damaged", True)


@pytest.mark.parametrize(
    "compress", [make_zip, make_tar, lambda members: gzip.compress(make_tar(members))]
)
def test_truncated_archive_is_a_failure(read_file, compress):
    data = compress({"a.txt": make_random_text(20_000), "b.txt": make_random_text(20_000)})
    with pytest.raises(ReadError) as error_info:
        read_file("stdin", data[: len(data) * 3 // 4])
    assert error_info.value.skip.is_failure


def test_plain_text_with_gz_suffix_is_read(read_file):
    assert read_file("a.txt.gz", TEXT).texts == [TEXT]


@pytest.mark.parametrize("compress", [make_zip, make_tar])
def test_unreadable_archive_member_is_skipped(read_file, compress):
    members = {
        "./logs/a.txt": TEXT.encode(),
        "__MACOSX/._a.txt": b"\0\5",
        "bad.pdf": b"%PDF-1.4 and no more",
        "inner.zip": make_zip({"b.html.gz": gzip.compress(f"<p>{TEXT}".encode())}),
    }
    result = read_file("all", compress(members))
    document_names = [document.name for document in result.documents if document.passages]
    assert (document_names, result.texts) == (
        ["all/logs/a.txt", "all/inner.zip/b.html.gz"],
        [TEXT] * 2,
    )
    assert [(skip.name, skip.reason) for skip in result.skips] == [
        ("all/__MACOSX/._a.txt", "hidden"),
        ("all/bad.pdf", "damaged"),
    ]


def test_ambiguous_field_raises_only_without_other_documents(read_file):
    ambiguous_members = {"a.csv": f"asked,told\n{TEXT},{TEXT}\n"}
    assert read_file("a.zip", make_zip({**ambiguous_members, "b.txt": TEXT})).texts == [TEXT]
    with pytest.raises(TextFieldError):
        read_file("a.zip", make_zip(ambiguous_members))


@pytest.mark.parametrize(
    "compress", [gzip.compress, zstd.compress, lambda data: make_zip({"a": data})]
)
def test_decompression_bomb_is_rejected(read_file, compress):
    with pytest.raises(ReadError, match="bomb: expands too much"):
        read_file("bomb", compress(b"row, row, row\n" * 5_000_000))


def test_archive_depth_is_limited(read_file):
    data = TEXT.encode()
    for _ in range(6):
        data = gzip.compress(data)
    assert read_file("deep", data).texts == [TEXT]
    with pytest.raises(ReadError, match="nested too deeply"):
        read_file("deep", gzip.compress(data))
