"""The components of the previous build, and the test of whether each can be reused."""

from dataclasses import replace

from thes.store.manifest import Component, ComponentName, Manifest, is_known_component
from thes.store.writer import IndexWriter


class ComponentCache:
    """Stores paths instead of memory maps, since Windows cannot delete a mapped file."""

    def __init__(self, writer: IndexWriter, previous_manifest: Manifest | None) -> None:
        self._components = previous_manifest.components if previous_manifest else {}
        self.valid_paths = (
            writer.find_valid_components(previous_manifest) if previous_manifest else {}
        )

    def is_reusable(self, name: str, version: int, input_hash: str) -> bool:
        component = self._components[name] if name in self.valid_paths else None
        return component is not None and component == Component(component.file, version, input_hash)

    def add_unknown_components(self, manifest: Manifest) -> Manifest:
        """Add the components of a later release, unless one that they may derive from changed."""
        if any(manifest.components.get(n) != self._components.get(n) for n in ComponentName):
            return manifest
        unknown_components = {
            name: component
            for name, component in self._components.items()
            if not is_known_component(name)
        }
        return replace(manifest, components=manifest.components | unknown_components)
