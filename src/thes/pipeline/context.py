"""The resources that all stages of a build share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from threadpoolctl import threadpool_limits

from thes.pipeline.progress import Progress
from thes.pipeline.workers import Workers, select_workers, start_local_workers
from thes.store.writer import IndexWriter
lazy from thes.pipeline.cluster import connect_cluster


@dataclass(frozen=True)
class BuildContext:
    """Where a build writes, which workers run its tasks, and where it reports progress."""

    writer: IndexWriter
    workers: Workers = field(default_factory=Workers)
    progress: Progress = field(default_factory=Progress)

    def select_workers(self, word_count: int) -> Self:
        """Return a copy that runs tasks in-process if `word_count` is too small for workers."""
        return replace(self, workers=select_workers(word_count, self.workers))


@contextmanager
def open_context(
    writer: IndexWriter, jobs: int | None, scheduler: str | None, progress: Progress | None
) -> Iterator[BuildContext]:
    """Yield a context with `jobs` local workers, or with the Dask cluster at `scheduler`."""
    with ExitStack() as stack:
        # In-process tasks must round as they do in a single-threaded worker.
        stack.enter_context(threadpool_limits(1))
        workers = stack.enter_context(start_local_workers(jobs))
        if scheduler:
            workers = stack.enter_context(connect_cluster(scheduler, workers))
        yield BuildContext(writer, workers, progress or Progress())
