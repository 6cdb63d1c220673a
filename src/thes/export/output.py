"""Write an export to a stream, a file or a directory."""

import tempfile
from collections import deque
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from thes.errors import ThesError, UsageError
from thes.export.overwrite import validate_output_file
from thes.export.selection import Selection
from thes.files import write_atomically
from thes.store.permissions import get_max_output_mode
lazy from thes.export.formats.npz import select_rows
lazy from thes.export.glossary import count_glossary_entries


class ExportError(ThesError):
    """The output path of an export cannot be written."""


def count_output(selection: Selection, options: dict[str, Any]) -> None:
    """Fill in the counts of `selection`, formatting only what determines them."""
    export_format, selection.requires_scores = selection.export_format, False
    if export_format.is_glossary:
        selection.word_count = count_glossary_entries(selection)
    elif export_format.is_word_level and export_format.output_type == "text":
        selection.word_count = len(selection.select_words())
    elif export_format.is_word_level:
        selection.word_count = int(select_rows(selection).sum())
    elif not export_format.is_synonym_list:
        deque(selection.iter_entries(), maxlen=0)
    elif export_format.output_type == "directory":
        for _, chunks in export_format.load_writer()(selection, **options):
            deque(chunks, maxlen=0)
    else:
        with tempfile.TemporaryFile() as file:
            write_to_stream(selection, options, file)


def write_to_stream(selection: Selection, options: dict[str, Any], stream: BinaryIO) -> None:
    writer = selection.export_format.load_writer()
    if selection.export_format.output_type == "binary":
        writer(selection, stream, **options)
    else:
        stream.writelines(map(str.encode, writer(selection, **options)))


def write_to_path(selection: Selection, options: dict[str, Any], output_path: Path) -> list[Path]:
    """Write the export atomically, and return the paths of its files."""
    export_format, index_directory = selection.export_format, selection.index.folder
    try:
        if export_format.output_type == "directory":
            contents = export_format.load_writer()(selection, **options)
            return _write_directory(contents, output_path, index_directory)
        with _open_output_file(output_path, index_directory) as file:
            write_to_stream(selection, options, file)
        return [output_path]
    except BrokenPipeError:
        raise
    except OSError as error:
        is_blocked = isinstance(error, FileExistsError)
        cause = f"{error.filename} is not a directory" if is_blocked else error.strerror
        raise ExportError(
            f"Cannot write {output_path}: {cause}. Existing files are unchanged. "
            "Fix the cause, or pass another path to -o."
        ) from error


def _write_directory(
    contents: Iterable[tuple[str, Iterable[bytes]]], output_path: Path, index_directory: Path
) -> list[Path]:
    """Write all files before replacing any. An `output_path` ending in .oxt gets only the .oxt."""
    is_extension_only = output_path.suffix.lower() == ".oxt"
    paths = []
    with ExitStack() as stack:
        for name, chunks in contents:
            if is_extension_only and not name.endswith(".oxt"):
                continue
            path = output_path if is_extension_only else output_path / name
            file = stack.enter_context(_open_output_file(path, index_directory))
            file.writelines(chunks)
            file.flush()
            paths.append(path)
    if not paths:
        raise UsageError(
            f"Only the mythes format writes .oxt files. Pass a directory to -o, got {output_path}."
        )
    return paths


def _open_output_file(path: Path, index_directory: Path) -> AbstractContextManager[BinaryIO]:
    validate_output_file(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_atomically(path, get_max_output_mode(index_directory, path))
