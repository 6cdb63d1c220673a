"""Thread parallelism for the scans of a query. NumPy and Zstandard release the GIL."""

import os
from collections.abc import Callable, Sequence
lazy from concurrent.futures import ThreadPoolExecutor

_MAX_THREADS = 4  # more would contend for the GIL
_MIN_ITEMS_PER_THREAD = 16


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Return `function` of each of `items`, in order. Few items run in the calling thread."""
    core_count = os.process_cpu_count() or 1
    thread_count = min(core_count, _MAX_THREADS, len(items) // _MIN_ITEMS_PER_THREAD)
    if thread_count < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(thread_count) as executor:
        return list(executor.map(function, items))
