"""Text input with encoding detection, and atomic file output."""

import codecs
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

lazy import chardet

from thes.errors import ThesError

_COMMON_ENCODINGS = (  # noqa: SIM905
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
    " cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp874 koi8-r iso8859-1 iso8859-2"
    " cp932 shift_jis euc-jp gb18030 big5 cp949 euc-kr"
).split()
# On fewer bytes, chardet confuses rare code pages with Windows-1252, so they are excluded.
_SHORT_SAMPLE_SIZE = 256
# A process that is killed in `write_atomically` leaves `.NAME.RANDOM.partial` beside its target.
PARTIAL_SUFFIX = ".partial"
_MAX_PARTIAL_NAME_LENGTH = 32  # of NAME, so that the result fits the file system's limit


class EncodingError(ThesError):
    """A file is not valid text in any one encoding."""


def detect_encoding(data: bytes, *, is_complete: bool = True) -> str | None:
    """Return the encoding of `data`, or None if it is binary.

    Unless `is_complete`, `data` may end inside a character.
    """
    text, byte_count = codecs.utf_8_decode(data, "ignore", is_complete)
    invalid_count = 0 if len(text) == len(data) else byte_count - len(text.encode())
    # UTF-8 with a few invalid bytes is damaged UTF-8, which strict decoding must report.
    is_utf8 = not invalid_count or (
        2 * invalid_count <= len(text) - len(text.encode("ascii", "ignore"))
    )
    if is_utf8 and b"\0" not in (data.rstrip(b"\0") or data):  # NUL suggests UTF-16 or binary
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    return chardet.detect(
        data,
        max_bytes=len(data) - (not is_complete),
        prefer_superset=True,
        include_encodings=_COMMON_ENCODINGS if len(data) < _SHORT_SAMPLE_SIZE else None,
        no_match_encoding=None,
    )["encoding"]


def open_text(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    encoding: str | None = None,
    newline: str | None = None,
) -> io.TextIOWrapper:
    """Open a path or a binary stream as text, without its byte-order mark.

    By default all of `source` is read and validated here, and EncodingError is raised if it is
    undecodable. With an `encoding` it is streamed, and a read may raise UnicodeDecodeError.
    """
    is_path = isinstance(source, str | os.PathLike)
    stream = Path(source).open("rb") if isinstance(source, str | os.PathLike) else source  # noqa: SIM115
    if encoding is None:
        with stream:
            data = stream.read()
        encoding = detect_encoding(data) or "utf-8"
        try:
            data.decode(encoding)
        except UnicodeDecodeError as error:
            line_number = error.object.count(b"\n", 0, error.start) + 1
            name = source if is_path else getattr(source, "name", "input")
            message = f"{name}, line {line_number}: {describe_decode_error(error)}"
            raise EncodingError(message) from error
        stream = io.BytesIO(data)
    return io.TextIOWrapper(stream, encoding, newline=newline)


def describe_decode_error(error: UnicodeDecodeError) -> str:
    """Name the undecodable byte, the text before it and the remedy."""
    context = error.object[max(error.start - 30, 0) : error.start].decode(error.encoding, "ignore")
    return (
        f"byte 0x{error.object[error.start]:02X} after {context!r} is not valid {error.encoding};"
        " correct it, or save the file as UTF-8"
    )


def is_stream(path: Path) -> bool:
    """Return whether `path` is a file descriptor or another non-regular file."""
    is_descriptor = path == Path("/dev/stdout") or path.parent == Path("/dev/fd")
    return is_descriptor or (path.exists() and not path.is_file())


@contextmanager
def write_atomically(
    path: Path, max_mode: int = 0o777, *, fsync: bool = True, preserve_target: bool = True
) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the block raises no exception.

    The file's permissions are limited to `max_mode`. With `fsync`, its data reaches the disk
    before the rename. With `preserve_target`, an existing `path` keeps its permissions, a symlink
    is followed, and a stream is appended to; otherwise the directory entry itself is replaced.
    """
    if preserve_target:
        if is_stream(path):
            with path.open("ab") as file:
                yield file
            return
        path = path.resolve()
    preserves_mode = preserve_target and path.exists()
    mode = (stat.S_IMODE(path.stat().st_mode) if preserves_mode else 0o666) & max_mode
    partial_path = path.with_name(
        f".{path.name[:_MAX_PARTIAL_NAME_LENGTH]}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}"
    )
    try:
        with open(
            partial_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)
        ) as file:
            yield file
            if fsync:
                file.flush()
                os.fsync(file.fileno())
        if preserves_mode:
            partial_path.chmod(mode)  # restores the bits that the umask cleared
        partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)
