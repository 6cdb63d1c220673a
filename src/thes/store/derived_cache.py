"""A cache of arrays that derive from one version of an index.

A cache file is stored with the components, so it has the index's permissions, and the next build
deletes it as a file that the manifest does not name. Removed text therefore leaves no trace.
"""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from thes.errors import StoreError
from thes.store.array_file import ArrayFile, write_array_file
from thes.store.index import Index
from thes.store.manifest import hash_inputs
from thes.store.schema import COMPONENT_DIRECTORY_NAME, COMPONENT_SUFFIX

type Arrays = Mapping[str, np.ndarray]

_loaded_arrays: WeakKeyDictionary[Index, dict[str, Arrays]] = WeakKeyDictionary()
_locks: dict[str, threading.Lock] = {}  # by name, so that concurrent requests compute once


def load_cached_arrays(
    index: Index, name: str, version: int, compute: Callable[[], Arrays]
) -> Arrays:
    """Return the result of `compute`, which is also kept in memory for the lifetime of `index`.

    A missing or damaged cache file is recomputed.
    """
    with _locks.setdefault(name, threading.Lock()):
        arrays_by_name = _loaded_arrays.setdefault(index, {})
        if name not in arrays_by_name:
            arrays_by_name[name] = _read_or_compute(index, name, version, compute)
        return arrays_by_name[name]


def _read_or_compute(
    index: Index, name: str, version: int, compute: Callable[[], Arrays]
) -> Arrays:
    key = hash_inputs(version, sorted(index.manifest.component_files.items()))
    path = index.folder / COMPONENT_DIRECTORY_NAME / f"cache-{name}.{key}{COMPONENT_SUFFIX}"
    with suppress(StoreError, OSError):
        array_file = ArrayFile(path)
        return {array_name: array_file[array_name] for array_name in array_file.array_names}
    arrays = compute()
    if index.is_current():
        with suppress(OSError):  # the index may be read-only
            write_array_file(path, arrays)
    return arrays
