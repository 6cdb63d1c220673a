"""The bytes of one file or archive member, as blocks, a file object, text or lines."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any
lazy import tempfile

from thes.corpus.documents import ReadError, Skip
from thes.corpus.limits import MAX_RECORD_LENGTH, ExpansionGuard
from thes.files import describe_decode_error, detect_encoding, open_text

BLOCK_SIZE = 1 << 18


@dataclass(slots=True)
class InputStream:
    """A stream that one of the methods consumes once. Only `head` can be read repeatedly."""

    name: str
    filename: str  # lowercase, without the suffixes of decompressed layers
    head: bytes  # the first BLOCK_SIZE bytes
    remaining_blocks: Iterator[bytes] | None  # None if `head` is the whole stream
    text_field: str | None
    on_skip: Callable[[Skip], None]
    expansion_guard: ExpansionGuard
    file_descriptor: int | None = None  # None unless the stream is a file on disk
    archive_depth: int = 0
    encoding: str = "utf-8"

    def create_child(self, name: str, filename: str, blocks: Iterator[bytes]) -> InputStream:
        """Return a stream over `blocks`, one compression or archive layer below this one."""
        head = next(blocks, b"")
        remaining_blocks = blocks if len(head) == BLOCK_SIZE else None
        return InputStream(
            name,
            filename,
            head,
            remaining_blocks,
            self.text_field,
            self.on_skip,
            self.expansion_guard,
            archive_depth=self.archive_depth + 1,
        )

    def make_read_error(self, reason: str, detail: str = "", is_failure: bool = False) -> ReadError:
        return ReadError(Skip(self.name, reason, detail, is_failure))

    def validate_size(self, size: int) -> None:
        if size > MAX_RECORD_LENGTH:
            detail = f"over {MAX_RECORD_LENGTH:,} characters in one block; split the file"
            raise self.make_read_error("too large", detail)

    def iter_blocks(self) -> Iterator[bytes]:
        return chain((self.head,), self.remaining_blocks or ())

    def open_binary(self) -> IO[bytes]:
        return open_blocks(self.iter_blocks())

    def open_seekable(self) -> IO[bytes]:
        if self.file_descriptor is not None:
            file = open(self.file_descriptor, "rb", closefd=False)  # noqa: SIM115
            file.seek(0)
            return file
        if self.remaining_blocks is None:
            return io.BytesIO(self.head)
        temporary_file = tempfile.TemporaryFile()  # noqa: SIM115
        temporary_file.writelines(self.iter_blocks())
        temporary_file.seek(0)
        return temporary_file

    def iter_chunks(self) -> Iterator[str]:
        """Yield the decoded text with normalized newlines, split at arbitrary offsets."""
        try:
            if self.remaining_blocks is None:
                yield normalize_newlines(self.head.decode(self.encoding))
                return
            pending_returns = ""  # a line feed may follow in the next chunk
            for chunk in self._decode_blocks():
                text = pending_returns + chunk
                pending_returns = "\r" * (len(text[-2:]) - len(text[-2:].rstrip("\r")))
                yield normalize_newlines(text.removesuffix(pending_returns))
            if pending_returns:
                yield normalize_newlines(pending_returns)
        except UnicodeDecodeError as error:
            raise self.make_read_error(
                "undecodable", describe_decode_error(error), is_failure=True
            ) from error

    def _decode_blocks(self) -> Iterator[str]:
        blocks, encoding = self.iter_blocks(), self.encoding
        if encoding == "utf-8" and self.head.isascii():
            # ASCII is valid in every candidate encoding: detect on the first non-ASCII block.
            for block in blocks:
                if not block.isascii():
                    sample = block + b"".join(islice(blocks, 1))
                    is_complete = len(sample) < 2 * BLOCK_SIZE
                    encoding = detect_encoding(sample, is_complete=is_complete) or encoding
                    blocks = chain((sample,), blocks)
                    break
                yield block.decode("ascii")
        with open_text(open_blocks(blocks), encoding=encoding, newline="\n") as file:
            while chunk := file.read(BLOCK_SIZE):
                yield chunk

    def read_text(self) -> str:
        chunks, size = [], 0
        for chunk in self.iter_chunks():
            chunks.append(chunk)
            size += len(chunk)
            self.validate_size(size)
        return "".join(chunks)

    def iter_lines(self) -> Iterator[str]:
        """Yield lines without terminators. An oversized line is reported and yielded empty."""
        line_count, line_length = 0, 0
        fragments: list[str] = []
        for chunk in chain(self.iter_chunks(), "\n"):
            first_line, *other_lines = chunk.split("\n")
            line_length += len(first_line)
            fragments = [*fragments, first_line] if line_length <= MAX_RECORD_LENGTH else []
            if other_lines:
                if line_length > MAX_RECORD_LENGTH:
                    detail = f"line {line_count + 1}: over {MAX_RECORD_LENGTH:,} characters"
                    self.on_skip(Skip(self.name, "record too large", detail))
                yield "".join(fragments)
                fragments = [other_lines.pop()]
                line_length = len(fragments[0])
                line_count += 1 + len(other_lines)
                yield from other_lines


def normalize_newlines(text: str) -> str:
    """Return `text` with line feeds as its line ends, and without byte-order marks."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "")


def open_blocks(blocks: Iterator[bytes]) -> IO[bytes]:
    """Return a binary stream over `blocks`, none of which may be empty."""
    return io.BufferedReader(_BlockReader(blocks))


def read_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    while block := stream.read(BLOCK_SIZE):
        yield block


class _BlockReader(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._unread = memoryview(b"")
        self._position = 0

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(unread))
        buffer[:size], self._unread = unread[:size], unread[size:]
        self._position += size
        return size
