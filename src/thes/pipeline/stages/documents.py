"""Write the table of documents: their token ranges and their metadata columns."""

from itertools import compress
from pathlib import Path

from xxhash import xxh3_128

from thes.pipeline.stage import BuildState, Stage
from thes.store.documents import write_documents
from thes.store.manifest import ComponentName
from thes.store.metadata import build_columns


def _get_parameters(state: BuildState) -> list[object]:
    segments = state.corpus.segments
    digest = xxh3_128(segments.records.tobytes())
    for file in segments.files:
        digest.update(len(file.segments).to_bytes(8) + len(file.metadata).to_bytes(8))
        digest.update(file.metadata)
    return [digest.hexdigest(), segments.sources]


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    segments = state.corpus.segments
    columns = build_columns(compress(segments.iterate_metadata(), segments.is_original))
    path = state.context.writer.make_component_path(ComponentName.DOCUMENTS)
    write_documents(path, state.corpus.document_starts, segments.count_document_words(), columns)
    return {ComponentName.DOCUMENTS: path}


STAGE = Stage(
    outputs=[ComponentName.DOCUMENTS],
    version=1,
    write=_write_components,
    get_parameters=_get_parameters,
    reads_corpus=True,
)
