"""Resolving an encoder's name or directory to local files."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import xxhash

from thes.encoder.config import EncoderConfig, find_local_file, read_config, report_invalid_model
from thes.encoder.tensors import get_static_table, map_tensors
lazy from thes.encoder.hub import fetch_snapshot

# Part of every fingerprint. Increment it when the vectors or the cached weights' layout change.
_RUNTIME_VERSION = 2


@dataclass(frozen=True)
class EncoderDescription:
    """A picklable reference to an encoder on this machine."""

    name: str  # the model's name on the hub, or the absolute path of its directory
    directory: Path
    fingerprint: str  # 32 hexadecimal digits; equal fingerprints imply equal vectors
    dimension: int  # of `Encoder.embed`
    state_size: int  # of `Encoder.embed_in_template`
    signature: str  # a hash of a few weights, the same for every copy of a model


def _get_dimension(config: EncoderConfig) -> int:
    tensors = map_tensors(config.weights_path)  # also detects a truncated file
    if config.dense_layers:
        return config.dense_layers[-1].output_size
    if config.transformer:
        return config.transformer.hidden_size
    return int(get_static_table(tensors).shape[1])


def _compute_signature(config: EncoderConfig) -> str:
    tensors = map_tensors(config.weights_path)
    weights = (
        tensors["embeddings.LayerNorm.weight"]
        if config.transformer
        else get_static_table(tensors)[0]
    )
    return xxhash.xxh3_64_hexdigest(weights.tobytes())


def _hash_file(path: Path) -> str:
    status = path.stat()
    return _hash_file_version(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(32)
def _hash_file_version(path: Path, version: tuple[int, ...]) -> str:
    """Cached, because a build locates its encoder several times. `version` is part of the key."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def locate_encoder(
    name_or_directory: str | os.PathLike[str], notify: Callable[[str], None]
) -> EncoderDescription:
    """Describe a model directory, or a model from the hub, which is downloaded unless cached.

    `notify` receives one message before a download. A cached model causes no network request.

    Raises:
        HubUnreachableError: The model is not cached, and the hub does not respond.
        InvalidEncoderError: The model does not exist, is damaged or is not supported.
    """
    name = os.fspath(name_or_directory)
    directory = Path(os.path.expanduser(name)).absolute()
    is_local = bool(name) and os.path.isdir(directory)
    paths: dict[str, Path] = {}

    def record_file(relative_path: str) -> Path | None:
        if path := find_local_file(directory, relative_path):
            paths[relative_path] = path
        return path

    with report_invalid_model(name):
        if is_local:
            name = str(directory)
        else:
            directory = fetch_snapshot(name, notify)
        config = read_config(record_file)
        dimension, signature = _get_dimension(config), _compute_signature(config)
        # A snapshot directory is named after its commit, which identifies its content.
        content = [_hash_file(path) for path in paths.values()] if is_local else [directory.name]
    fingerprint = xxhash.xxh3_128_hexdigest(f"{_RUNTIME_VERSION} {' '.join(content)}".encode())
    state_size = config.transformer.hidden_size if config.transformer else dimension
    return EncoderDescription(name, directory, fingerprint, dimension, state_size, signature)
