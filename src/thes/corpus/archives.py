"""Stream compressed files and archive members. Member names are never used as output paths."""

import gzip
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Self, cast
lazy import tarfile
lazy from zipfile import ZipFile

from thes.corpus.discovery import escape_filename, is_hidden_name
from thes.corpus.documents import Skip
from thes.corpus.input_stream import BLOCK_SIZE, InputStream, open_blocks, read_blocks
from thes.corpus.limits import EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION_RATIO

_DECOMPRESSORS = frozendict(bz2="BZ2Decompressor", lzma="LZMADecompressor", zstd="ZstdDecompressor")
_COMPRESSED_SUFFIX = re.compile(r"\.(?:gz|bz2|xz|lzma|zstd?|tgz|tbz2?|txz|tzst)\Z")
_READ_SIZE = 1 << 15
_ENCRYPTED_FLAG = 1  # bit 0 of ZipInfo.flag_bits


def decompress_stream(stream: InputStream, compression: str) -> InputStream:
    filename = _COMPRESSED_SUFFIX.sub("", stream.filename)
    return stream.create_child(stream.name, filename, _decompress_blocks(stream, compression))


def iter_tar_members(stream: InputStream) -> Iterator[InputStream]:
    class StrictHeader(tarfile.TarInfo):
        """Raises on a truncated or invalid header, which tarfile treats as end of archive."""

        is_after_end_marker = False

        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
            try:
                header = super().fromtarfile(archive)
            except tarfile.HeaderError as error:
                if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                    cls.is_after_end_marker = True
                elif isinstance(error, tarfile.InvalidHeaderError):  # type: ignore[attr-defined]
                    raise tarfile.ReadError(f"invalid header at byte {archive.offset}") from error
                elif not cls.is_after_end_marker:
                    raise tarfile.ReadError("the archive is truncated; copy it again") from error
                raise
            cls.is_after_end_marker = False
            return header

    # ignore_zeros continues past an end marker, since archives may be concatenated.
    with tarfile.open(
        fileobj=stream.open_binary(), mode="r|", tarinfo=StrictHeader, ignore_zeros=True
    ) as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # frees cached headers
            if entry.isdir() or not (name := _get_visible_name(stream, entry.name)):
                continue
            if entry.isfile() and (file := archive.extractfile(entry)):
                stream.expansion_guard.add(entry.size if entry.issparse() else 0)
                yield _create_member(stream, name, file)
            else:
                stream.on_skip(Skip(name, "not a regular file"))


@contextmanager
def open_zip(stream: InputStream) -> Iterator[ZipFile]:
    with stream.open_seekable() as file, ZipFile(file) as archive:
        # A truncated zip file that stores another is otherwise opened as that inner one.
        offsets = [entry.header_offset for entry in archive.infolist()]
        if stream.head.startswith(b"PK\x03\x04") and min(offsets, default=1) > 0:
            detail = "the central directory omits the first members; copy it again"
            raise stream.make_read_error("damaged", detail, is_failure=True)
        # zipfile never returns more than a member's declared size, so this is an upper bound.
        stream.expansion_guard.add(sum(entry.file_size for entry in archive.infolist()))
        yield archive


def detect_container_format(stream: InputStream, archive: ZipFile) -> str | None:
    """Return "epub", "docx" or "xlsx" if `archive` is a single document, otherwise None."""
    names = set(archive.namelist())
    if "META-INF/container.xml" in names:
        return "epub"
    if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names):
        return "docx"
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
        raise stream.make_read_error("unsupported format", "save it as DOCX, XLSX, PDF or CSV")
    return None


def iter_zip_members(stream: InputStream, archive: ZipFile) -> Iterator[InputStream]:
    for entry in archive.infolist():
        if entry.is_dir() or not (name := _get_visible_name(stream, entry.filename)):
            continue
        if entry.flag_bits & _ENCRYPTED_FLAG:
            stream.on_skip(Skip(name, "encrypted", "unpack it with its password"))
            continue
        try:
            member = _create_member(stream, name, archive.open(entry))
        except Exception as error:  # each compression method raises its own exception types
            stream.on_skip(Skip(name, "damaged", str(error)))
        else:
            yield member


def _get_visible_name(stream: InputStream, path: str) -> str | None:
    """Return the display name of the member at `path`, or report it as hidden and return None."""
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    name = "/".join([stream.name, *map(escape_filename, parts)])
    if any(map(is_hidden_name, parts)):
        stream.on_skip(Skip(name, "hidden"))
        return None
    return name


def _create_member(stream: InputStream, name: str, file: IO[bytes]) -> InputStream:
    return stream.create_child(name, name.rpartition("/")[2].lower(), read_blocks(file))


def _decompress_concatenated(compressed_file: IO[bytes], compression: str) -> Iterator[bytes]:
    """Decompress concatenated streams. The modules' `open` ignores a damaged later stream."""
    module = import_module(f"compression.{compression}")
    create_decompressor = getattr(module, _DECOMPRESSORS[compression])
    data = b""
    while data := data or compressed_file.read(_READ_SIZE):
        if not (data := data.lstrip(b"\0")):  # padding between streams
            continue
        decompressor = create_decompressor()
        while not decompressor.eof:
            if decompressor.needs_input and not (data := data or compressed_file.read(_READ_SIZE)):
                raise EOFError("the compressed data is truncated; copy the file again")
            if block := decompressor.decompress(data, BLOCK_SIZE):
                yield block
            data = b""
        data = decompressor.unused_data


def _decompress_blocks(stream: InputStream, compression: str) -> Iterator[bytes]:
    compressed_file = stream.open_binary()
    # Buffer blocks above MAX_EXPANSION_RATIO, so that a decompression bomb is never parsed.
    pending_blocks: list[bytes] = []
    with (
        gzip.open(compressed_file)
        if compression == "gzip"
        else open_blocks(_decompress_concatenated(compressed_file, compression))
    ) as file:
        for block_count, block in enumerate(read_blocks(cast(IO[bytes], file)), 1):
            stream.expansion_guard.add(len(block))
            pending_blocks.append(block)
            if block_count * BLOCK_SIZE <= MAX_EXPANSION_RATIO * compressed_file.tell():
                yield from pending_blocks
                pending_blocks.clear()
            elif len(pending_blocks) * BLOCK_SIZE > EXPANSION_ALLOWANCE_BYTES:
                raise stream.expansion_guard.make_error()
    yield from pending_blocks
