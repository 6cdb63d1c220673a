"""Embed the headwords with a pretrained encoder, reusing the previous build's vectors."""

from itertools import batched
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from thes import encoder
from thes.arrays import find_indices
from thes.pipeline.stage import BuildState, Stage
from thes.scoring.pair_model import hash_model_files
from thes.scoring.tasks import count_table_rows, get_headword_ids
from thes.scoring.word_encoder import (
    embed_words,
    find_profile,
    get_template,
    resolve_encoder_name,
    unload_encoder,
)
from thes.store.manifest import ComponentName, hash_inputs
from thes.store.vectors import VectorTable

_BATCH_SIZE = 256
# After this many words, freeing the encoder before scoring is worth restarting the workers.
_WORKER_RESTART_WORDS = 10_000


def _get_encoder_name(state: BuildState) -> str | None:
    return resolve_encoder_name(state.manifest.options.encoder, state.manifest.lang)


def _locate_encoder(state: BuildState) -> encoder.EncoderDescription:
    return encoder.locate_encoder(_get_encoder_name(state) or "", state.context.progress.notice)


def _get_parameters(state: BuildState) -> list[object]:
    name = _get_encoder_name(state)
    # The files of a local model can change under one name.
    fingerprint = _locate_encoder(state).fingerprint if name and Path(name).is_dir() else None
    return [name, fingerprint, state.manifest.min_count, hash_model_files("*.npz")]


def _prepare_encoder(state: BuildState) -> bool:
    """Download the encoder if necessary. Only a wrong `encoder` option fails the build."""
    try:
        _locate_encoder(state)
    except encoder.EncoderError as error:
        is_invalid = isinstance(error, encoder.InvalidEncoderError)
        if is_invalid and state.manifest.options.encoder is not None:
            raise
        state.context.progress.notice(
            f"{error} The hybrid measure is left out. Add it with `thes score --measure hybrid`."
        )
        return False
    return True


def _write_vectors(state: BuildState, outdated: list[str]) -> dict[str, Path]:
    index, context, description = state.open_index(), state.context, _locate_encoder(state)
    profile, row_count = find_profile(description), count_table_rows(index)
    lemmas, pos_codes = index.vocabulary.lemmas.get_first(row_count), index.vocabulary.pos
    word_ids = get_headword_ids(index)
    templates = {
        code: get_template(index.manifest.lang, code) for code in np.unique(pos_codes[word_ids])
    }
    model_key = hash_inputs(description.fingerprint, STAGE.version, hash_model_files("*.npz"))
    keys = np.zeros(row_count, np.uint64)
    keys[word_ids] = [
        xxh3_64_intdigest(f"{model_key}\0{templates[code]}\0{lemmas[word_id]}".encode())
        for word_id, code in zip(word_ids.tolist(), pos_codes[word_ids], strict=True)
    ]
    vectors = np.zeros((row_count, len(profile.polarity_weights)), np.float16)
    if previous_path := state.cache.valid_paths.get(ComponentName.VECTORS):
        previous = VectorTable.open(previous_path)
        order = np.argsort(previous.keys)
        indices = find_indices(previous.keys[order], keys[word_ids])
        if (is_cached := indices >= 0).any():
            vectors[word_ids[is_cached]] = previous.vectors[order[indices[is_cached]]]
        word_ids = word_ids[~is_cached]

    batches = [
        (template, list(batch))
        for code, template in templates.items()
        for batch in batched(word_ids[pos_codes[word_ids] == code], _BATCH_SIZE, strict=False)
    ]
    calls = [
        (description, profile, template, [lemmas[word_id] for word_id in batch])
        for template, batch in batches
    ]
    with context.progress.stage("Encoding", len(word_ids), "words") as advance:
        results = context.workers.map(embed_words, calls)
        for (_, batch), batch_vectors in zip(batches, results, strict=True):
            vectors[batch] = batch_vectors
            advance(len(batch))
    unload_encoder()
    if len(word_ids) > _WORKER_RESTART_WORDS:
        context.workers.release()
    table = VectorTable(keys, vectors, profile.polarity_weights, description.name, profile.name)
    path = context.writer.make_component_path(ComponentName.VECTORS)
    return {ComponentName.VECTORS: table.write(path)}


STAGE = Stage(
    outputs=lambda state: [ComponentName.VECTORS] if _get_encoder_name(state) else [],
    version=2,
    write=_write_vectors,
    inputs=[ComponentName.VOCABULARY],
    get_parameters=_get_parameters,
    prepare=_prepare_encoder,
)
