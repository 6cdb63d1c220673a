"""One interface for running tasks in-process, in local worker processes or on a cluster."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any
lazy import ctypes

lazy from loky import ProcessPoolExecutor, cpu_count

from thes.errors import WorkerError
from thes.syntax.models import Model

RECOVERY_NOTE = "The previous index and all completed parsing are preserved."

_ENVIRONMENT = frozendict(
    {
        **{
            f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL", "BLIS", "NUMBA")
        },
        # loky would treat a loaded model as a memory leak, and restart the worker.
        "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
        # glibc would unmap each large array, and incur page faults for the next one.
        "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    }
)
# Bounds the memory of results that have not been collected.
_MAX_PENDING_TASKS_PER_WORKER = 4
# Tasks allocate millions of tuples and few reference cycles.
_GC_THRESHOLD = 200_000
# For fewer words, starting workers takes longer than running the tasks in-process.
_MIN_PARALLEL_WORDS = 200_000


def batch_by_size[Item](
    items: Iterable[Item], get_size: Callable[[Item], int], batch_size: int
) -> Iterator[list[Item]]:
    """Group consecutive `items`, ending a batch once its total size reaches `batch_size`."""
    batch, total_size = [], 0
    for item in items:
        batch.append(item)
        total_size += get_size(item)
        if total_size >= batch_size:
            yield batch
            batch, total_size = [], 0
    if batch:
        yield batch


class Workers:
    """Runs tasks in this process. Subclasses run them in other processes."""

    count = 1

    @property
    def local(self) -> Workers:
        """The workers that can read this machine's files."""
        return self

    def map[Result](
        self, function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """Yield `function(*task)` for each of `tasks`, in order. Pass large data in files."""
        return (function(*task) for task in tasks)

    def require_model(self, model: Model) -> None:
        """Raise WorkerError unless every worker has `model`."""

    def require_writable(self, directory: Path) -> None:
        """Raise WorkerError unless every worker can write to `directory`."""

    def preload_modules(self, *modules: str) -> None:
        """Start the workers and import `modules` in them, without waiting."""

    def release(self) -> None:
        """Stop the worker processes to free their memory. They restart on demand."""

    def cancel_tasks(self) -> None:
        """Make the current and all later calls of `map` raise an exception, in every thread."""


class ExecutorWorkers(Workers):
    """Runs tasks through a concurrent.futures executor. Threads may call `map` concurrently."""

    is_cancelled = False

    def cancel_tasks(self) -> None:
        self.is_cancelled = True
        self.release()

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError

    def submit_task[Result](self, function: Callable[..., Result], *task: Any) -> Future[Result]:
        raise NotImplementedError

    def collect_result[Result](self, future: Future[Result]) -> Result:
        return future.result()

    def map[Result](
        self, function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                pending.append(self.submit_task(function, *task))
                if len(pending) >= _MAX_PENDING_TASKS_PER_WORKER * self.count:
                    yield self.collect_result(pending.popleft())
            while pending:
                yield self.collect_result(pending.popleft())
        except BrokenExecutor as error:
            self.release()
            raise WorkerError(
                "A worker process died, possibly out of memory. Run the command again, with "
                f"fewer --jobs if the error recurs. {RECOVERY_NOTE}"
            ) from error


class LocalWorkers(ExecutorWorkers):
    """Processes on this machine, started when first needed."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Any = None
        self._pool_lock = threading.Lock()
        # Only this process has the write end, so workers read EOF when it ends, on any platform.
        self._parent_pipe = Pipe(duplex=False)

    def submit_task[Result](self, function: Callable[..., Result], *task: Any) -> Future[Result]:
        with self._pool_lock:
            self.raise_if_cancelled()
            if self._pool is None:
                self._pool = ProcessPoolExecutor(
                    self.count,
                    initializer=_initialize_worker,
                    initargs=(self._parent_pipe[0],),
                    env=dict(_ENVIRONMENT),
                )
            with _block_interrupts():
                future: Future[Result] = self._pool.submit(function, *task)
        return future

    def preload_modules(self, *modules: str) -> None:
        for _ in range(self.count):
            self.submit_task(_import_modules, modules)

    def release(self) -> None:
        with self._pool_lock:
            if self._pool is not None:
                self._pool.shutdown(kill_workers=True)
                self._pool = None


def select_workers(word_count: int, workers: Workers) -> Workers:
    """Return `workers`, or in-process ones if `word_count` is too small for local processes."""
    is_small = word_count < _MIN_PARALLEL_WORDS and isinstance(workers, LocalWorkers)
    return Workers() if is_small else workers


@contextmanager
def start_local_workers(jobs: int | None) -> Iterator[Workers]:
    workers, thresholds = LocalWorkers(jobs or cpu_count()), gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD)  # this process runs tasks too
    try:
        yield workers
    finally:
        gc.set_threshold(*thresholds)
        workers.release()


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block SIGINT. A new worker inherits the mask, so Ctrl-C cannot interrupt its startup."""
    if sys.platform == "win32":
        # A null handler sets the "ignore Ctrl-C" attribute, which child processes inherit.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _import_modules(modules: Iterable[str]) -> None:
    for module in modules:
        import_module(module)


def _initialize_worker(parent_pipe: Connection) -> None:
    """Ignore SIGINT, which the parent handles, and exit when `parent_pipe` is closed."""

    def wait_for_parent_exit() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv_bytes()
        os._exit(1)

    gc.set_threshold(_GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_for_parent_exit, daemon=True).start()
