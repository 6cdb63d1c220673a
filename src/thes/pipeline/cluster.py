"""Workers on a Dask cluster. They must access the index and the model at the same paths."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
lazy import distributed

from thes.errors import ModelError, WorkerError
from thes.pipeline.workers import RECOVERY_NOTE, ExecutorWorkers, Workers
from thes.syntax.models import Model, locate_model

_CONNECT_TIMEOUT_SECONDS = 5
# The maximum time without any worker, at startup and during a build.
_START_TIMEOUT_SECONDS, _IDLE_TIMEOUT_SECONDS = 30, 300
# A parser is not thread-safe, so a multithreaded worker runs one task at a time.
_TASK_LOCK = threading.Lock()


class ClusterWorkers(ExecutorWorkers):
    def __init__(self, client: Any, local: Workers) -> None:
        self._client, self._local = client, local
        self._executor = client.get_executor(pure=False)
        self.count = len(client.nthreads())

    @property
    def local(self) -> Workers:
        return self._local

    def submit_task[Result](self, function: Callable[..., Result], *task: Any) -> Future[Result]:
        self.raise_if_cancelled()
        executor: Executor = self._executor
        return executor.submit(_run_task, function, *task)

    def collect_result[Result](self, future: Future[Result]) -> Result:
        last_worker_time = time.monotonic()
        while not wait([future], timeout=2).done:
            self.raise_if_cancelled()
            if self._count_workers():
                last_worker_time = time.monotonic()
            elif time.monotonic() - last_worker_time > _IDLE_TIMEOUT_SECONDS:
                raise WorkerError(
                    f"The cluster has no workers left. Start new workers. {RECOVERY_NOTE}"
                )
        try:
            return future.result()
        except distributed.KilledWorker as error:
            raise WorkerError(
                f"One task killed several workers, possibly out of memory. Give each 2 GB or "
                f"more, and run the command again. {RECOVERY_NOTE}"
            ) from error
        except CancelledError as error:
            raise _make_disconnect_error() from error

    def _count_workers(self) -> int:
        if self._client.status != "running":
            raise _make_disconnect_error()
        try:
            self.count = len(workers := self._client.nthreads()) or self.count
        except OSError as error:
            raise _make_disconnect_error() from error
        return len(workers)

    def validate_workers(self, probe: Callable[[], object], expected: object, message: str) -> None:
        """Raise WorkerError with `message` unless `probe` returns `expected` on every worker."""
        for address, actual in self._client.run(probe, on_error="return").items():
            if actual != expected:
                raise WorkerError(f"The worker at {address} {message.format(actual=actual)}")

    def require_writable(self, directory: Path) -> None:
        probe_path = directory / os.urandom(8).hex()
        probe_path.touch()
        self.validate_workers(
            lambda: probe_path.exists() and os.access(directory, os.W_OK),
            True,
            "cannot write to the index. Put it, with --index, on storage that every worker "
            "mounts at the same path, and run the workers under an account that can read the "
            "corpus.",
        )

    def require_model(self, model: Model) -> None:
        self.validate_workers(
            lambda: _get_model_fingerprint(model.path),
            model.fingerprint,
            f"does not have {model.name} {model.version} at {model.path}, or has another version "
            "of spaCy or another THES_PRECISION. Install the same everywhere, and set THES_CACHE "
            "to a shared directory.",
        )


@contextmanager
def connect_cluster(address: str, local: Workers) -> Iterator[Workers]:
    try:
        client_class: Any = distributed.Client
    except ImportError:
        raise WorkerError(
            "--scheduler needs Dask. In thes's source directory, run: pip install '.[cluster]'"
        ) from None
    try:
        client = client_class(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {address}. Start one with `dask scheduler` and "
            "pass the address that it prints, or omit --scheduler to build on this machine."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_START_TIMEOUT_SECONDS)
        except TimeoutError:
            raise WorkerError(
                f"The scheduler at {address} has no workers. Start some with "
                f"`dask worker {address} --nworkers auto --nthreads 1`."
            ) from None
        workers = ClusterWorkers(client, local)
        # A lambda is pickled by value, so it runs even where thes is not installed.
        workers.validate_workers(
            lambda: version("thes"),
            version("thes"),
            f"needs thes {version('thes')}, and has: {{actual}}. Install the same everywhere.",
        )
        yield workers


def _run_task[Result](function: Callable[..., Result], *task: Any) -> Result:
    with _TASK_LOCK, threadpool_limits(1):
        return function(*task)


def _get_model_fingerprint(path: str) -> str | None:
    try:
        return locate_model(None, path, lambda message: None).fingerprint
    except ModelError:
        return None


def _make_disconnect_error() -> WorkerError:
    return WorkerError(
        f"The scheduler disconnected. Restart it and run the command again. {RECOVERY_NOTE}"
    )
