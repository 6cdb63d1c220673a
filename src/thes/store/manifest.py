"""The manifest: a JSON file with the options, totals and components of an index."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from thes.errors import DamagedIndexError, StoreError
from thes.store import schema
from thes.store.migrations import MIGRATIONS, JsonObject, hash_inputs
from thes.store.options import BuildOptions
from thes.store.schema import (
    BACKUP_MANIFEST_NAME,
    FORMAT,
    MANIFEST_NAME,
    ComponentName,
    ManifestKey,
)

# Other packages import these names from here, and nothing from `schema` or `migrations`.
__all__ = [
    "Component",
    "ComponentName",
    "Manifest",
    "has_manifest",
    "hash_inputs",
    "is_known_component",
    "read_backup_manifest",
    "read_manifest",
]


@dataclass(frozen=True)
class Component:
    file: str  # a name in the component directory
    version: int  # of the code that wrote it
    input_hash: str  # of the data and options that it was computed from


@dataclass(frozen=True)
class Manifest:
    options: BuildOptions  # as requested; `lang` and `min_count` below are the resolved values
    paths: list[str]  # absolute, or "-" for standard input
    lang: str
    parser: str  # the model's name and version; empty if the whole corpus was pre-parsed
    min_count: int
    components: dict[str, Component]
    file_count: int = 0
    document_count: int = 0  # excluding duplicates
    duplicate_count: int = 0
    word_count: int = 0  # of running text
    triple_count: int = 0  # occurrences, each counted in both directions
    # By stored key: options of a later release, which an update must not erase.
    unknown_options: Mapping[str, Any] = frozendict()

    @property
    def model(self) -> str | None:
        return self.options.model

    @property
    def terms(self) -> bool:
        return self.options.terms

    @property
    def top(self) -> int:
        return self.options.top

    @property
    def measures(self) -> list[str]:
        """The measures that have a neighbor table."""
        return [
            name.removeprefix(schema.NEIGHBORS_PREFIX)
            for name in self.components
            if name.startswith(schema.NEIGHBORS_PREFIX) and is_known_component(name)
        ]

    @property
    def component_files(self) -> dict[str, str]:
        return {name: component.file for name, component in self.components.items()}

    def add_components(self, files: Mapping[str, str], version: int, input_hash: str = "") -> Self:
        """Return a copy with a component for each of `files`."""
        added = {name: Component(file, version, input_hash) for name, file in files.items()}
        return replace(self, components=self.components | added)


def is_known_component(name: str) -> bool:
    """Return whether this release reads the component `name`."""
    return name in schema.COMPONENT_COMMANDS


def encode_manifest(manifest: Manifest | None) -> bytes:
    """Serialize `manifest`. None marks an index whose first build has not finished."""
    build = manifest and {
        **_encode_fields(manifest, schema.BUILD_KEYS),
        ManifestKey.OPTIONS: {
            **manifest.unknown_options,
            **_encode_fields(manifest.options, schema.OPTION_KEYS),
        },
        ManifestKey.TOTALS: _encode_fields(manifest, schema.TOTAL_KEYS),
        ManifestKey.COMPONENTS: {
            name: _encode_fields(component, schema.COMPONENT_KEYS)
            for name, component in manifest.components.items()
        },
    }
    return json.dumps({ManifestKey.FORMAT: FORMAT, ManifestKey.BUILD: build}, indent=2).encode()


def read_manifest(directory: Path, file_name: str = MANIFEST_NAME) -> Manifest | None:
    """Read a manifest of this or any earlier format, without writing anything."""
    try:
        stored = json.loads((directory / file_name).read_bytes())
        stored_format, build = stored[ManifestKey.FORMAT], stored.get(ManifestKey.BUILD, {})
        if stored_format > FORMAT:
            raise StoreError(
                f"The index at {directory} has format {stored_format}, and this thes reads formats "
                f"up to {FORMAT}. Upgrade thes, or build into another directory with --index."
            )
        if build is None:
            return None
        for source_format in range(stored_format, FORMAT):
            build = MIGRATIONS[source_format](build)
        return _decode_build(build)
    except (FileNotFoundError, NotADirectoryError) as error:
        if has_shards(directory):
            raise _make_damage_error(directory, "is missing") from error
        raise StoreError(
            f"There is no index at {directory}. Make one with `thes build CORPUS`, "
            "or name yours with --index or THES_INDEX."
        ) from None
    except PermissionError as error:
        raise StoreError(
            f"This account has no permission to read the index at {directory}. An index is no more "
            "readable than its corpus; its owner can share it with chmod."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _make_damage_error(directory, "cannot be read") from error


def read_backup_manifest(index_directory: Path) -> Manifest | None:
    """Return the backup of the last commit, or None if it is missing or unreadable."""
    try:
        return read_manifest(index_directory, BACKUP_MANIFEST_NAME)
    except StoreError:
        return None


def has_manifest(directory: Path) -> bool:
    return (directory / MANIFEST_NAME).exists()


def has_shards(directory: Path) -> bool:
    """Return whether `directory` has a shard, which identifies an index without a manifest."""
    pattern = "[0-9a-f]" * 32 + schema.SHARD_SUFFIX
    return any((directory / schema.SHARD_DIRECTORY_NAME).glob(pattern))


def _make_damage_error(index_directory: Path, problem: str) -> DamagedIndexError:
    message = (
        f"The index is damaged: {index_directory / MANIFEST_NAME} {problem}. "
        "Run `thes build CORPUS --replace` to repair it; the parse is kept."
    )
    if (index_directory / BACKUP_MANIFEST_NAME).exists():
        message += " Without the corpus, `thes score` restores it from its backup."
    return DamagedIndexError(message)


def _decode_build(build: JsonObject) -> Manifest:
    options, known_keys = build[ManifestKey.OPTIONS], schema.OPTION_KEYS.values()
    return Manifest(
        options=BuildOptions(**_decode_fields(options, schema.OPTION_KEYS)),
        unknown_options={key: value for key, value in options.items() if key not in known_keys},
        components={
            name: Component(**_decode_fields(component, schema.COMPONENT_KEYS))
            for name, component in build[ManifestKey.COMPONENTS].items()
        },
        **_decode_fields(build, schema.BUILD_KEYS),
        **_decode_fields(build[ManifestKey.TOTALS], schema.TOTAL_KEYS),
    )


def _encode_fields(instance: object, keys: Mapping[str, str]) -> JsonObject:
    return {key: getattr(instance, name) for name, key in keys.items()}


def _decode_fields(stored: JsonObject, keys: Mapping[str, str]) -> JsonObject:
    """Return the fields in `stored` by Python name, omitting absent and unknown `keys`."""
    return {name: stored[key] for name, key in keys.items() if key in stored}
