"""Concurrent stages write the same index as sequential ones, and stop when one fails."""

import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import repeat

import pytest
from corpora import make_random_conllu, read_index_contents
from encoder_models import write_encoder_model

import thes
from thes.pipeline import context, indexing
from thes.pipeline.stage import Stage
from thes.pipeline.stages import load_stages
from thes.pipeline.workers import ExecutorWorkers
from thes.store.manifest import read_manifest

TIMEOUT_SECONDS = 60


def run_twice(pickled_task):
    """Run a task as a cluster does if it loses the worker that has the first result."""
    for _ in range(2):
        function, task = pickle.loads(pickled_task)
        result = pickle.dumps(function(*task))
    return pickle.loads(result)


class ThreadWorkers(ExecutorWorkers):
    count = 2

    def __init__(self, executor):
        self.executor = executor

    def submit_task(self, function, *task):
        self.raise_if_cancelled()
        return self.executor.submit(run_twice, pickle.dumps((function, task)))


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """A corpus with the sequentially built index `expected` beside it. Later builds use threads."""
    path = tmp_path / "corpus.conllu"
    path.write_text(make_random_conllu(random.Random(0), 200))
    thes.build(
        path, tmp_path / "expected", lang="en", encoder=write_encoder_model(tmp_path / "model")
    )
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr(
            context, "start_local_workers", lambda jobs: nullcontext(ThreadWorkers(executor))
        )
        yield path


def test_concurrent_build_with_repeated_tasks_equals_sequential_build(corpus, tmp_path):
    actual, expected = tmp_path / "actual", tmp_path / "expected"
    thes.build(corpus, actual, lang="en", encoder=tmp_path / "model")
    assert read_index_contents(actual) == read_index_contents(expected)
    assert list(read_manifest(actual).components) == list(read_manifest(expected).components)


def test_failed_stage_cancels_other_stages(corpus, tmp_path, monkeypatch):
    has_started = threading.Event()

    def submit_endless_tasks(state, outdated):
        for _ in state.context.workers.map(int, repeat(())):
            has_started.set()

    def raise_error(state, outdated):
        assert has_started.wait(TIMEOUT_SECONDS)
        raise thes.CorpusError("expected failure")

    extra_stages = [
        Stage(outputs=[write.__name__], version=1, write=write, reads_corpus=True)
        for write in (submit_endless_tasks, raise_error)
    ]
    monkeypatch.setattr(indexing, "load_stages", lambda: [*extra_stages, *load_stages()])
    previous_contents = read_index_contents(tmp_path / "expected")
    with pytest.raises(thes.CorpusError, match="expected failure"):
        thes.build(corpus, tmp_path / "expected")
    assert read_index_contents(tmp_path / "expected") == previous_contents
