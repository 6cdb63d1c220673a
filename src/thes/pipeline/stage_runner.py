"""Run the outdated stages, concurrently where they are independent."""

import ctypes
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from thes.pipeline.stage import BuildState, Stage
from thes.store.manifest import Component, Manifest, hash_inputs


@dataclass(frozen=True)
class _StagePlan:
    stage: Stage
    input_hash: str
    outputs: list[str]
    outdated: list[str]


def run_stages(state: BuildState, stages: Iterable[Stage]) -> Manifest:
    """Add the outputs of `stages` to `state.manifest`, writing only the outdated ones."""
    plans = list(_plan_stages(state, stages))
    runner = _StageRunner(state, plans)
    for reads_corpus, adjacent_plans in groupby(plans, lambda plan: plan.stage.reads_corpus):
        group = list(adjacent_plans)
        with state.report_passes(sum(plan.stage.pass_count for plan in group if plan.outdated)):
            if reads_corpus and state.context.workers.count > 1:
                runner.run_concurrently(group)
            else:
                for plan in group:
                    runner.run_stage(plan)
    # The manifest lists the components in the order of `stages`, not of their completion.
    components = state.manifest.components
    return replace(
        state.manifest, components={name: components[name] for name in state.planned_components}
    )


class _StageRunner:
    def __init__(self, state: BuildState, plans: list[_StagePlan]) -> None:
        self._state = state
        self._pending_stages = [plan.stage for plan in plans if plan.outdated]
        self._lock = threading.Lock()  # of `_pending_stages` and the state's manifest

    def run_concurrently(self, plans: list[_StagePlan]) -> None:
        """Run each stage in a thread, so that its serial steps overlap the tasks of the others."""
        futures: list[Future[None]] = []
        writers: dict[str, Future[None]] = {}  # by component
        with ThreadPoolExecutor(len(plans)) as executor:
            try:
                for plan in plans:
                    names = plan.stage.inputs if plan.stage.opens is None else plan.stage.opens
                    dependencies = [writers[name] for name in names if name in writers]
                    futures.append(executor.submit(self.run_stage, plan, dependencies))
                    writers |= dict.fromkeys(plan.outputs, futures[-1])
                completed = wait(futures, return_when=FIRST_EXCEPTION).done
                for future in filter(completed.__contains__, futures):
                    future.result()
            except BaseException:
                self._state.context.workers.cancel_tasks()  # ends the other threads
                raise

    def run_stage(self, plan: _StagePlan, dependencies: Iterable[Future[None]] = ()) -> None:
        state, stage = self._state, plan.stage
        for dependency in dependencies:
            dependency.result()
        paths: dict[str, Path | str] = dict(state.cache.valid_paths)
        if plan.outdated:
            for compute in stage.intermediates:
                state.get_intermediate(compute)
            with self._lock:
                state.prune_intermediates(self._pending_stages)
            paths |= stage.write(state, plan.outdated)
        files = {name: Path(paths[name]).name for name in plan.outputs}
        with self._lock:
            state.manifest = state.manifest.add_components(files, stage.version, plan.input_hash)
            state.manifest = replace(state.manifest, **stage.get_totals(state))
            if plan.outdated:
                self._pending_stages.remove(stage)
                state.prune_intermediates(self._pending_stages)
        if plan.outdated:
            _trim_heap()


def _trim_heap() -> None:
    """Return freed memory to the system. glibc keeps it for the thread that allocated it."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


def _plan_stages(state: BuildState, stages: Iterable[Stage]) -> Iterator[_StagePlan]:
    """Hash the inputs of each stage. A change of version or hash propagates to later stages."""
    components = state.planned_components
    for stage in stages:
        input_hash = hash_inputs(
            state.corpus.content_hash if stage.reads_corpus else None,
            [
                (component.version, component.input_hash) if component else None
                for component in map(components.get, stage.inputs)
            ],
            stage.get_parameters(state),
        )
        names = stage.outputs(state) if callable(stage.outputs) else stage.outputs
        outputs = list(dict.fromkeys(map(str, names)))
        outdated = [
            name for name in outputs if not state.cache.is_reusable(name, stage.version, input_hash)
        ]
        if outdated and not stage.prepare(state):
            continue
        components |= dict.fromkeys(outputs, Component("", stage.version, input_hash))
        yield _StagePlan(stage, input_hash, outputs, outdated)
