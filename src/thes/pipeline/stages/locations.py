"""Write the table that maps token positions to shards and source files."""

from pathlib import Path

from xxhash import xxh3_128_hexdigest

from thes.pipeline.stage import BuildState, Stage
from thes.store.manifest import ComponentName
from thes.store.tokens import LOCATIONS_VERSION, write_locations


def _get_parameters(state: BuildState) -> list[object]:
    corpus = state.corpus
    shard_names = [path.name for path in corpus.shard_paths]
    return [xxh3_128_hexdigest(corpus.locations.tobytes()), shard_names, corpus.segments.sources]


def _write_components(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    corpus = state.corpus
    path = state.context.writer.make_component_path(ComponentName.LOCATIONS)
    write_locations(path, corpus.locations, corpus.shard_paths, corpus.segments.sources)
    return {ComponentName.LOCATIONS: path}


STAGE = Stage(
    outputs=[ComponentName.LOCATIONS],
    version=LOCATIONS_VERSION,
    write=_write_components,
    get_parameters=_get_parameters,
    reads_corpus=True,
)
