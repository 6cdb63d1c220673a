"""Read files into segments of text, each identified by a hash of its content."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, count, pairwise
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from thes.corpus.documents import Document, Passage, ReadError, Skip, SourceFile, TextFieldError
from thes.corpus.metadata import extract_metadata
from thes.corpus.reader import read_documents
from thes.errors import WorkerError
from thes.id_map import IdMap
from thes.pipeline.context import BuildContext
from thes.pipeline.staging import SegmentText, StagingFile, StagingWriter
from thes.pipeline.workers import Workers, batch_by_size
from thes.store.catalog import FileRecord, Segment, encode_segments
from thes.store.metadata import ID_FIELD, MetadataRow, encode_rows
lazy from thes.corpus.texts import convert_texts

# Segment boundaries are content-defined, so that an edit changes few segments.
_MIN_SEGMENT_CHARACTERS, _MAX_SEGMENT_CHARACTERS = 32_000, 200_000
_BOUNDARY_MODULUS = 32
_BATCH_BYTES = 1_000_000
_FILE_OVERHEAD_BYTES = 200  # the cost of opening a file, as an amount of text


class ReadFailure(NamedTuple):
    """A file that this build could not read."""

    skip: Skip
    is_text_field_error: bool


def read_sources(
    context: BuildContext, sources: list[SourceFile], text_field: str | None
) -> tuple[dict[str, FileRecord | ReadFailure], list[StagingFile]]:
    """Return the result for each of `sources` by path, and the staging files with their text."""
    results: dict[str, FileRecord | ReadFailure] = {}
    staging_files: list[StagingFile] = []
    if not sources:
        return results, staging_files
    # An invalid PDF can crash the C library that reads it, so PDFs always use a worker process.
    has_pdf = any(source.name.lower().endswith(".pdf") for source in sources)
    is_small = sum(source.size for source in sources) < _BATCH_BYTES
    workers = Workers() if is_small and not has_pdf else context.workers.local
    path_prefixes = (context.writer.scratch_directory / f"text-{index}" for index in count())

    with context.progress.stage("Reading", len(sources), "files") as advance:

        def read_batches(queue: deque[list[SourceFile]]) -> None:
            """Remove each batch from `queue` once it is read."""
            tasks = [(batch, text_field, next(path_prefixes)) for batch in queue]
            for batch_results, batch_files in workers.map(read_files, tasks):
                paths = [source.path for source in queue.popleft()]
                results.update(zip(paths, batch_results, strict=True))
                staging_files.extend(batch_files)
                advance(len(batch_results))

        pending_batches = deque(
            batch_by_size(sources, lambda source: source.size + _FILE_OVERHEAD_BYTES, _BATCH_BYTES)
        )
        while pending_batches:
            try:
                read_batches(pending_batches)
            except WorkerError:  # retry file by file, to identify the one that crashes
                for source in pending_batches.popleft():
                    try:
                        read_batches(deque([[source]]))
                    except WorkerError:
                        detail = "the reader process crashed"
                        skip = Skip(source.name, "damaged", detail, is_failure=True)
                        results[source.path] = ReadFailure(skip, is_text_field_error=False)
    return results, staging_files


def read_files(
    sources: list[SourceFile], text_field: str | None, path_prefix: Path
) -> tuple[list[FileRecord | ReadFailure], list[StagingFile]]:
    writers = _create_writers(path_prefix)
    results = [_read_file(source, text_field, writers) for source in sources]
    return results, _flush_writers(writers)


def read_texts(
    context: BuildContext, texts: Iterable[object], source: SourceFile, text_field: str | None
) -> tuple[FileRecord, list[StagingFile]]:
    """Consume the `texts` argument of `build`, as if it were the content of `source`."""
    writers = _create_writers(context.writer.scratch_directory / "texts")
    skips: list[Skip] = []
    documents = convert_texts(texts, text_field, skips.append)
    return _stage_documents(source, documents, skips, writers), _flush_writers(writers)


def _create_writers(path_prefix: Path) -> dict[bool, StagingWriter]:
    return {
        is_parsed: StagingWriter(Path(f"{path_prefix}-{is_parsed:d}"), is_parsed)
        for is_parsed in (False, True)
    }


def _flush_writers(writers: dict[bool, StagingWriter]) -> list[StagingFile]:
    for writer in writers.values():
        writer.flush_segments()
    return [file for writer in writers.values() for file in writer.files]


def _read_file(
    source: SourceFile, text_field: str | None, writers: dict[bool, StagingWriter]
) -> FileRecord | ReadFailure:
    skips: list[Skip] = []
    try:
        documents = read_documents(source, text_field, skips.append)
        return _stage_documents(source, documents, skips, writers)
    except ReadError as error:
        is_text_field_error = isinstance(error, TextFieldError)
        if error.skip.is_failure or is_text_field_error:
            return ReadFailure(error.skip, is_text_field_error)
        return FileRecord(source.path, source.stat_signature, [], [error.skip[:3]], b"")


def _stage_documents(
    source: SourceFile,
    documents: Iterable[Document],
    skips: list[Skip],
    writers: dict[bool, StagingWriter],
) -> FileRecord:
    """Return the record of `source`. Consuming `documents` appends to `skips`."""
    source_ids: IdMap[str] = IdMap()
    segments = bytearray()

    def stage_each() -> Iterator[tuple[str, MetadataRow]]:
        for document in documents:
            source_index = source_ids[f"{document.position_unit}\t{document.name}"]
            if records := _stage_document(document, source_index, writers[document.is_parsed]):
                segments.extend(records)
                yield document.name, extract_metadata(document)

    metadata = encode_rows(_number_documents(stage_each()))
    skipped = [skip[:3] for skip in skips]
    return FileRecord(
        source.path, source.stat_signature, [*source_ids], skipped, bytes(segments), metadata
    )


def _number_documents(rows: Iterator[tuple[str, MetadataRow]]) -> Iterator[MetadataRow]:
    """Give the id `SOURCE#N` to each document that has none, if its source has several."""
    document_counts: Counter[str] = Counter()
    end: tuple[str, MetadataRow] = ("", [])
    for (name, row), (next_name, _) in pairwise(chain(rows, [end])):
        document_counts[name] += 1
        has_id = row and row[0][0] == ID_FIELD
        if not has_id and (document_counts[name] > 1 or name == next_name):
            row.insert(0, (ID_FIELD, f"{name}#{document_counts[name]}"))
        yield row


def _stage_document(document: Document, source_index: int, writer: StagingWriter) -> bytes:
    """Add the segments of `document` to `writer`, and return their SEGMENT_DTYPE records."""
    segments, document_hash = [], 0
    for passages in _split_segments(document.passages):
        texts, first_position = [passage.text for passage in passages], passages[0].source_position
        positions = [passage.source_position - first_position for passage in passages]
        content = " \n".join(texts).encode(errors="replace")
        # The document hash excludes positions, so duplicates may differ in layout.
        key = content_hash = xxh3_64_intdigest(content)
        if positions[-1]:
            key = xxh3_64_intdigest(repr(positions).encode(), content_hash)
        document_hash = xxh3_64_intdigest(content_hash.to_bytes(8), document_hash)
        word_count = content.count(b" ") + 1
        writer.add_segment(SegmentText(key, texts, positions), word_count)
        segments.append(
            Segment(key, 0, first_position, source_index, word_count, document.is_parsed)
        )
    if segments:
        segments[-1] = segments[-1]._replace(document_key=document_hash | 1)
    return encode_segments(segments)


def _split_segments(passages: Iterator[Passage]) -> Iterator[list[Passage]]:
    segment, character_count = [], 0
    for passage in passages:
        segment.append(passage)
        character_count += len(passage.text)
        if character_count >= _MAX_SEGMENT_CHARACTERS or (
            character_count >= _MIN_SEGMENT_CHARACTERS and _is_boundary(passage.text)
        ):
            yield segment
            segment, character_count = [], 0
    if segment:
        yield segment


def _is_boundary(text: str) -> bool:
    return xxh3_64_intdigest(text.encode(errors="replace")) % _BOUNDARY_MODULUS == 0
