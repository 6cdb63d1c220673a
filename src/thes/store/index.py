"""Read access to one committed version of an index, unaffected by later builds."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from thes.errors import DamagedIndexError, StoreError
from thes.store.array_file import ArrayFile
from thes.store.manifest import Manifest, is_known_component, read_manifest
from thes.store.neighbors import NeighborTable
from thes.store.pattern_pairs import PatternPairs
from thes.store.rows import RowTable
from thes.store.schema import (
    CANDIDATE_DIRECTORY_NAME,
    COMPONENT_COMMANDS,
    COMPONENT_DIRECTORY_NAME,
    NEIGHBORS_PREFIX,
    OCCURRENCE_LAYOUT,
    SHARD_DIRECTORY_NAME,
    ComponentName,
    DocumentsKey,
)
from thes.store.tokens import TokenReader
from thes.store.vocabulary import Vocabulary
lazy from thes.store.abbreviations import AbbreviationTable
lazy from thes.store.catalog import Catalog
lazy from thes.store.counts import CountTable
lazy from thes.store.documents import DocumentTable
lazy from thes.store.pairs import PairTable
lazy from thes.store.terms import TermTable
lazy from thes.store.vectors import VectorTable

DEFAULT_INDEX = "thes-index"


def get_neighbors_component(measure: str) -> str:
    """Return the name of the component that stores the neighbor table of `measure`."""
    return NEIGHBORS_PREFIX + measure


class Index:
    """Pickles as its directory and manifest, so that workers can read an uncommitted index."""

    def __init__(self, directory: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = directory, manifest  # `folder` is a documented name
        # Mapped eagerly, since a later build deletes the files.
        self._files = {
            name: ArrayFile(
                directory / COMPONENT_DIRECTORY_NAME / file_name, command=COMPONENT_COMMANDS[name]
            )
            for name, file_name in manifest.component_files.items()
            if is_known_component(name)
        }

    @classmethod
    def open(cls, directory: Path) -> Index:
        """Open the latest commit in `directory`, retrying if a build commits concurrently."""
        while True:
            manifest = read_manifest(directory)
            if manifest is None:
                raise StoreError(
                    f"The first build of the index at {directory} has not finished. "
                    "Wait for it, or run the same `thes build` again to resume it."
                )
            try:
                index = cls(directory.absolute(), manifest)
                if ComponentName.LOCATIONS in manifest.components:
                    index.tokens.map_shards()
                if index.is_current():
                    return index
            except DamagedIndexError:
                if read_manifest(directory) == manifest:  # otherwise a build has just committed
                    raise

    def __reduce__(self) -> tuple[type, tuple[Path, Manifest]]:
        return Index, (self.folder, self.manifest)

    def is_current(self) -> bool:
        return read_manifest(self.folder) == self.manifest

    @property
    def measures(self) -> list[str]:
        return self.manifest.measures

    def get_component(self, name: str) -> ArrayFile:
        """Return a component's file, or raise a StoreError with the command that adds it."""
        if name not in self._files:
            raise StoreError(
                f"The index at {self.folder} has no {name} table. "
                f"Add it with `{COMPONENT_COMMANDS[name]}`."
            )
        return self._files[name]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.get_component(ComponentName.VOCABULARY))

    @cached_property
    def counts(self) -> CountTable:
        return CountTable(self.get_component(ComponentName.COUNTS))

    @cached_property
    def pattern_pairs(self) -> PatternPairs:
        return PatternPairs(self.get_component(ComponentName.PATTERN_PAIRS))

    @cached_property
    def occurrences(self) -> RowTable:
        """One row of `occurrences.OCCURRENCE_DTYPE` records per word."""
        return RowTable(self.get_component(ComponentName.OCCURRENCES), OCCURRENCE_LAYOUT)

    @cached_property
    def tokens(self) -> TokenReader:
        locations_file = self.get_component(ComponentName.LOCATIONS)
        return TokenReader(locations_file, self.folder / SHARD_DIRECTORY_NAME)

    @property
    def has_documents(self) -> bool:
        """False for an index that release 0.1.0 built, until it is updated."""
        return ComponentName.DOCUMENTS in self._files

    @cached_property
    def documents(self) -> DocumentTable:
        return DocumentTable(self.get_component(ComponentName.DOCUMENTS))

    @property
    def document_frequencies(self) -> np.ndarray:
        """By word id: the number of documents that contain the word."""
        return self.get_component(ComponentName.DOCUMENT_FREQUENCIES)[DocumentsKey.FREQUENCIES]

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.get_component(ComponentName.CATALOG))

    @cached_property
    def term_table(self) -> TermTable:
        return TermTable(self.get_component(ComponentName.TERMS))

    @cached_property
    def abbreviations(self) -> AbbreviationTable:
        return AbbreviationTable(self.get_component(ComponentName.ABBREVIATIONS))

    @cached_property
    def vectors(self) -> VectorTable:
        return VectorTable.read(self.get_component(ComponentName.VECTORS))

    @cached_property
    def pairs(self) -> PairTable:
        return PairTable(self.get_component(ComponentName.PAIRS))

    def get_neighbor_table(self, measure: str) -> NeighborTable:
        return NeighborTable(self.get_component(get_neighbors_component(measure)))

    def list_files(self) -> list[Path]:
        """Return the paths of the components and shards."""
        return [array_file.path for array_file in self._files.values()] + self.tokens.shard_paths

    def compute_size(self) -> int:
        """Return the total size in bytes of the components, shards and candidate files."""
        size = sum(path.stat().st_size for path in self.list_files())
        for path in (self.folder / CANDIDATE_DIRECTORY_NAME).glob("*"):
            with suppress(FileNotFoundError):  # a running build may delete it
                size += path.stat().st_size
        return size
