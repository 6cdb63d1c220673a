"""Time and memory of a process tree, and spaCy's throughput, for the build benchmarks."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context

import loky
import psutil
lazy from benchmark_parser import measure_spacy_throughput

from thes.pipeline.progress import Progress
from thes.syntax.models import Model


@dataclass
class ResourceUsage:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_bytes: int = 0  # resident, summed over the processes

    def __str__(self) -> str:
        return (
            f"{self.seconds:8.1f} s {self.cpu_seconds:8.1f} CPU s {self.peak_bytes / 1e9:6.2f} GB"
        )


@contextmanager
def measure_usage(*, include_self: bool) -> Iterator[ResourceUsage]:
    """Measure all descendant processes, and with `include_self` the current process too."""
    usage, stop_event, current_process = ResourceUsage(), threading.Event(), psutil.Process()
    cpu_seconds_by_pid: dict[int, float] = {}

    def record_sample() -> None:
        resident_bytes = 0
        for process in current_process.children(recursive=True) + [current_process] * include_self:
            with suppress(psutil.Error):
                resident_bytes += process.memory_info().rss
                cpu_seconds_by_pid[process.pid] = sum(process.cpu_times()[:2])
        usage.peak_bytes = max(usage.peak_bytes, resident_bytes)

    def poll_processes() -> None:
        while not stop_event.wait(0.25):
            record_sample()

    record_sample()
    initial_cpu_seconds, start_time = sum(cpu_seconds_by_pid.values()), time.monotonic()
    poller = threading.Thread(target=poll_processes)
    poller.start()
    try:
        yield usage
    finally:
        usage.seconds = time.monotonic() - start_time
        stop_event.set()
        poller.join()
        record_sample()
        usage.cpu_seconds = sum(cpu_seconds_by_pid.values()) - initial_cpu_seconds


class StageUsagePrinter(Progress):
    """Prints the resource usage of each stage of a build in this process."""

    @contextmanager
    def stage(self, name: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
        with measure_usage(include_self=True) as usage:
            yield lambda increment: None
        print(f"  {name:24}{usage}", flush=True)


def measure_parallel_spacy_throughput(model: Model, sample: list[str]) -> float:
    """Return spaCy's total words per second, with one concurrent process per core."""
    core_count = loky.cpu_count()
    with ProcessPoolExecutor(core_count, get_context("spawn")) as pool:
        return sum(pool.map(measure_spacy_throughput, [model] * core_count, [sample] * core_count))
