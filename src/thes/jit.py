"""numba compilation with an optional disk cache.

`njit(cache=True)` raises if no cache directory is writable, and ignores THES_CACHE.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import caching
from numba.core.runtime.nrt import rtsys

from thes.cache import get_cache_directory


class _ThesCacheLocator(caching.UserWideCacheLocator):
    def __init__(self, function: Any, source_path: str) -> None:
        self._py_file, self._lineno = source_path, function.__code__.co_firstlineno
        subdirectory = self.get_suitable_cache_subpath(source_path)  # type: ignore[no-untyped-call]
        self._cache_path = str(get_cache_directory() / "kernels" / subdirectory)


class _KernelCacheImpl(caching.CompileResultCacheImpl):
    # The first writable directory is used: NUMBA_CACHE_DIR, __pycache__, then THES_CACHE.
    _locator_classes = [
        caching.UserProvidedCacheLocator,
        caching.InTreeCacheLocator,
        _ThesCacheLocator,
    ]


class _KernelCache(caching.FunctionCache):
    _impl_class = _KernelCacheImpl

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Skip numba's import of all its code generators and SciPy, which only compiling needs.

        A kernel must therefore use no symbol that those imports register, as `hash` does.
        """
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)  # type: ignore[no-untyped-call]
        return None

    def _guard_against_spurious_io_errors(self) -> Any:
        """Treat an OSError (a full disk, another account's file) as a cache miss."""
        return suppress(OSError)


def compile_cached(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator equivalent to `njit(cache=True, **options)`."""

    def compile_function(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(**options)(function)
        with suppress(RuntimeError):  # no directory is writable, so each process compiles
            dispatcher._cache = _KernelCache(function)  # type: ignore[no-untyped-call]
        return dispatcher

    return compile_function
