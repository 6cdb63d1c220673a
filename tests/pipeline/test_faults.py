"""Builds in subprocesses that are killed, interrupted, out of disk space or distributed."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
lazy import resource

import psutil
import pytest
from corpora import SAMPLE_CORPUS, read_index_contents, sample_paragraphs
from encoder_models import write_encoder_model
lazy from distributed import Client

import thes

TIMEOUT_SECONDS = 120


@pytest.fixture(scope="module")
def build_directory(tmp_path_factory):
    """Contains `corpus`, its index `new`, and the index `old` of a small part of it."""
    directory = tmp_path_factory.mktemp("faults")
    (directory / "corpus").mkdir()
    (directory / "corpus/a.txt").write_text("\n\n".join(sample_paragraphs(20)))
    encoder = write_encoder_model(directory / "encoder")  # so that every stage runs
    thes.build(directory / "corpus", directory / "old", encoder=encoder)
    shutil.copy(SAMPLE_CORPUS / "2000-2026.jsonl.xz", directory / "corpus")
    (directory / "corpus/b.txt").write_text("\n\n".join(sample_paragraphs(1200, seed=1)))
    summary = thes.build(directory / "corpus", directory / "new", jobs=1, encoder=encoder)
    assert summary.parsed_words > 200_000  # fewer would be parsed without worker processes
    return directory


@pytest.fixture
def index(build_directory, tmp_path):
    return shutil.copytree(build_directory / "old", tmp_path / "index")


def start_build(build_directory, index, *options, **popen_options):
    command = [
        sys.executable,
        "-m",
        "thes",
        "build",
        build_directory / "corpus",
        "--index",
        index,
        *options,
    ]
    return subprocess.Popen(
        [*command, "--jobs", "2"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **popen_options,
    )


def wait_until(predicate):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline, f"Timed out after {TIMEOUT_SECONDS} s"
        time.sleep(0.005)


def list_shards(index):
    return set(index.glob("shards/*.shard"))


def list_session_processes(process):
    """Return the live processes in the session of `process`."""
    processes = []
    for other in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                processes.append(other)
    return processes


def assert_recovers(process, build_directory, index, expected_status):
    message = process.communicate(timeout=TIMEOUT_SECONDS)[1]
    wait_until(lambda: not list_session_processes(process))
    assert process.returncode == expected_status, message
    assert "Traceback" not in message
    assert read_index_contents(index) in (
        read_index_contents(build_directory / "old"),
        read_index_contents(build_directory / "new"),
    )
    shard_mtimes = {path: path.stat().st_mtime_ns for path in list_shards(index)}
    thes.build(build_directory / "corpus", index, jobs=1)
    assert read_index_contents(index) == read_index_contents(build_directory / "new")
    assert shard_mtimes == {path: path.stat().st_mtime_ns for path in shard_mtimes}
    return message


# Each pattern matches a file that one stage writes, so the timing is machine-independent.
@pytest.mark.parametrize(
    "stage_file_pattern",
    [
        "scratch/text*",
        "shards/*.shard",
        "candidates/*",
        "scratch/*/run-*",
        "tables/counts*",
        "tables/vectors*",
        "tables/neigh*",
    ],
)
def test_killed_build_recovers(build_directory, index, stage_file_pattern):
    initial_paths, process = (
        set(index.glob(stage_file_pattern)),
        start_build(build_directory, index),
    )
    wait_until(
        lambda: set(index.glob(stage_file_pattern)) - initial_paths or process.poll() is not None
    )
    process.kill()
    assert_recovers(process, build_directory, index, -signal.SIGKILL)


# Parsing runs in the main thread, and counting in concurrent threads.
PHASE_FILE_PATTERNS = ["shards/*.shard", "candidates/*"]


@pytest.mark.parametrize("phase_file_pattern", PHASE_FILE_PATTERNS)
def test_interrupted_build_recovers(build_directory, index, phase_file_pattern):
    initial_paths = set(index.glob(phase_file_pattern))
    # Tests that run in the background inherit an ignored SIGINT.
    process = start_build(
        build_directory, index, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until(lambda: set(index.glob(phase_file_pattern)) - initial_paths)
    os.killpg(process.pid, signal.SIGINT)
    assert "nterrupted" in assert_recovers(process, build_directory, index, 130)


@pytest.mark.parametrize("phase_file_pattern", PHASE_FILE_PATTERNS)
def test_worker_crash_is_reported(build_directory, index, phase_file_pattern):
    initial_paths, process = (
        set(index.glob(phase_file_pattern)),
        start_build(build_directory, index),
    )
    wait_until(lambda: set(index.glob(phase_file_pattern)) - initial_paths)
    max(psutil.Process(process.pid).children(), key=lambda child: child.memory_info().rss).kill()
    assert "worker process died" in assert_recovers(process, build_directory, index, 1)


def test_full_disk_is_reported(build_directory, index):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    process = start_build(build_directory, index, preexec_fn=limit_file_size)
    assert "Free some disk space" in assert_recovers(process, build_directory, index, 1)
    assert not (index / "scratch").exists()


def find_free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


def test_cluster_build_survives_worker_crash(build_directory, index, tmp_path):
    address, dask = find_free_address(), [sys.executable, "-m", "dask"]
    dashboard_options = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    commands = [
        [*dask, "scheduler", "--host", address, *dashboard_options],
        *[worker + dashboard_options] * (len(PHASE_FILE_PATTERNS) + 1),
    ]
    cluster = [
        subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for command in commands
    ]
    try:
        with Client(address, timeout=TIMEOUT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(len(cluster) - 1, timeout=TIMEOUT_SECONDS)
        initial_paths = list_shards(index)
        process = start_build(build_directory, index, "--scheduler", address)
        for member, pattern in zip(cluster[1:-1], PHASE_FILE_PATTERNS, strict=True):
            wait_until(
                lambda pattern=pattern: (
                    set(index.glob(pattern)) - initial_paths or process.poll() is not None
                )
            )
            member.kill()
        message = process.communicate(timeout=TIMEOUT_SECONDS)[1]
        assert process.returncode == 0, message
        assert psutil.Process(cluster[-1].pid).memory_info().rss > 200e6  # it ran tasks
    finally:
        for member in cluster:
            member.kill()
            member.wait()
    assert read_index_contents(index) == read_index_contents(build_directory / "new")


def test_unreachable_scheduler_raises(build_directory, index):
    with pytest.raises(thes.WorkerError, match="Cannot reach a Dask scheduler"):
        thes.build(build_directory / "corpus", index, scheduler=find_free_address())
    assert read_index_contents(index) == read_index_contents(build_directory / "old")
