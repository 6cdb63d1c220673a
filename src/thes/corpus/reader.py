"""Read a corpus file of any supported format as documents."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import cast

from thes.corpus.documents import Document, Passage, ReadError, Skip, SourceFile, TextFieldError
from thes.corpus.format_detection import detect_supported_format
from thes.corpus.input_stream import BLOCK_SIZE, InputStream
from thes.corpus.limits import MAX_ARCHIVE_DEPTH, ExpansionError, ExpansionGuard
lazy from thes.corpus import archives

_COMPRESSIONS = frozenset({"gzip", "bz2", "lzma", "zstd"})
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def read_documents(
    source: SourceFile, text_field: str | None, on_skip: Callable[[Skip], None]
) -> Iterator[Document]:
    """Stream the documents in `source`. `text_field` names the text field of records.

    Each unreadable part is passed to `on_skip`. If the file as a whole is unreadable, this iterator
    or a document's `passages` raises ReadError.
    """
    name = source.name
    try:
        # A file object would double the cost of reading a one-line file.
        file_descriptor = os.open(source.path, _OPEN_FLAGS)
        try:
            head, remaining_blocks = _read_head(file_descriptor, source.size)
            guard = ExpansionGuard(name, partial(os.lseek, file_descriptor, 0, os.SEEK_CUR))
            filename = name.rpartition("/")[2].lower()
            stream = InputStream(
                name, filename, head, remaining_blocks, text_field, on_skip, guard, file_descriptor
            )
            for document in _read_stream(stream):
                yield document._replace(passages=_convert_errors(name, document.passages))
        finally:
            os.close(file_descriptor)
    except ReadError:
        raise
    except Exception as error:  # each library raises its own exception types
        raise ReadError(_convert_to_skip(name, error)) from error


def _read_head(file_descriptor: int, size: int) -> tuple[bytes, Iterator[bytes] | None]:
    head = os.read(file_descriptor, min(size + 1, BLOCK_SIZE))
    if len(head) == size < BLOCK_SIZE:
        return head, None
    head += os.read(file_descriptor, BLOCK_SIZE - len(head))
    return head, iter(partial(os.read, file_descriptor, BLOCK_SIZE), b"")


def _read_stream(stream: InputStream) -> Iterator[Document]:
    format_name = detect_supported_format(stream)
    if format_name not in _COMPRESSIONS and format_name != "tar" and format_name != "zip":
        return _load_format_reader(format_name)(stream)
    if stream.archive_depth >= MAX_ARCHIVE_DEPTH:
        detail = f"over {MAX_ARCHIVE_DEPTH} layers of archives and compression; unpack it first"
        raise stream.make_read_error("nested too deeply", detail)
    if format_name == "zip":
        return _read_zip(stream)
    if format_name == "tar":
        return _read_members(archives.iter_tar_members(stream))
    return _read_stream(archives.decompress_stream(stream, format_name))


@cache
def _load_format_reader(format_name: str) -> Callable[..., Iterator[Document]]:
    """Import a format's module, and its library, on first use."""
    module = import_module(f"thes.corpus.formats.{format_name}")
    return cast(Callable[..., Iterator[Document]], module.read_documents)


def _read_zip(stream: InputStream) -> Iterator[Document]:
    with archives.open_zip(stream) as archive:
        if format_name := archives.detect_container_format(stream, archive):
            yield from _load_format_reader(format_name)(stream, archive)
        else:
            yield from _read_members(archives.iter_zip_members(stream, archive))


def _read_members(members: Iterator[InputStream]) -> Iterator[Document]:
    """Yield the documents of all `members`, reporting and skipping unreadable ones."""
    field_error, has_documents = None, False
    for member in members:
        try:
            for document in _read_stream(member):
                has_documents = True
                yield document._replace(passages=_skip_on_error(member, document.passages))
        except Exception as error:
            if isinstance(error, TextFieldError):
                field_error = field_error or error
            _report_member_error(member, error)
    if field_error and not has_documents:
        raise field_error


def _skip_on_error(member: InputStream, passages: Iterator[Passage]) -> Iterator[Passage]:
    try:
        yield from passages
    except Exception as error:
        _report_member_error(member, error)


def _report_member_error(member: InputStream, error: Exception) -> None:
    if isinstance(error, ExpansionError):
        raise error
    member.on_skip(_convert_to_skip(member.name, error)._replace(is_failure=False))


def _convert_errors(name: str, passages: Iterator[Passage]) -> Iterator[Passage]:
    try:
        yield from passages
    except ReadError:
        raise
    except Exception as error:
        raise ReadError(_convert_to_skip(name, error)) from error


def _convert_to_skip(name: str, error: Exception) -> Skip:
    if isinstance(error, ReadError):
        return error.skip
    if isinstance(error, OSError) and error.strerror:
        return Skip(name, "cannot be read", error.strerror, is_failure=True)
    return Skip(name, "damaged", " ".join(str(error).split())[:200] or repr(error), is_failure=True)
