"""The definition of a cached stage, and the state that the stages of a build share."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from thes.pipeline.batches import Batch, plan_batches
from thes.pipeline.components import ComponentCache
from thes.pipeline.context import BuildContext
from thes.pipeline.repetition import mark_repeated_passages
from thes.pipeline.segments import ParsedCorpus
from thes.store.index import Index
from thes.store.manifest import Manifest

# Computes temporary data that stages share. Its second argument is its own scratch directory.
type Intermediate[Result] = Callable[[BuildState, Path], Result]


@dataclass(frozen=True, kw_only=True)
class Stage:
    """A step after parsing that writes index components. It is skipped while they are up to date.

    Attributes:
        outputs: The names of its components, or a function that returns them. A stage without
            outputs is disabled.
        version: Increment it when the same inputs would give different outputs.
        write: Takes the state and the outdated outputs. Returns the file of each, by name.
        inputs: The components of earlier stages that determine its outputs.
        opens: The components that it reads through `state.open_index`, if they differ from
            `inputs`. It starts as soon as these are written.
        get_parameters: Returns the other values that determine its outputs, as JSON values.
        reads_corpus: Whether it reads `state.corpus`. It then runs again when the selected
            segments change, and `thes score` skips it. Adjacent stages that read the corpus run
            in concurrent threads and share one progress bar; any other stage may open its own.
        intermediates: Those that `write` requests from `state.get_intermediate`.
        pass_count: The number of `state.map_batches` calls that it adds to a full build.
        get_totals: Returns the manifest fields that derive from its outputs.
        prepare: Called before any stage runs, if this one is outdated. False disables it.
    """

    outputs: Sequence[str] | Callable[[BuildState], Sequence[str]]
    version: int
    write: Callable[[BuildState, list[str]], Mapping[str, Path | str]]
    inputs: Sequence[str] = ()
    opens: Sequence[str] | None = None
    get_parameters: Callable[[BuildState], Sequence[object]] = lambda state: ()
    reads_corpus: bool = False
    intermediates: Sequence[Intermediate[object]] = ()
    pass_count: int = 0
    get_totals: Callable[[BuildState], Mapping[str, Any]] = lambda state: {}
    prepare: Callable[[BuildState], bool] = lambda state: True


class BuildState:
    """The input of a stage. `manifest` has the options, and the components of earlier stages."""

    def __init__(
        self,
        context: BuildContext,
        manifest: Manifest,
        *,
        corpus: ParsedCorpus | None = None,
        measures: Sequence[str] = (),
        cache: ComponentCache | None = None,
    ) -> None:
        self.context = context.select_workers(manifest.word_count)
        self.manifest = manifest
        self.measures = measures
        self.cache = cache or ComponentCache(context.writer, None)
        self.planned_components = dict(manifest.components)  # including those not yet written
        self._corpus = corpus
        self._intermediates: dict[Intermediate[object], tuple[Future[object], Path]] = {}
        self._lock = threading.Lock()  # of `_intermediates` and the progress bar
        self._advance_progress: Callable[[], None] = lambda: None

    @property
    def corpus(self) -> ParsedCorpus:
        assert self._corpus is not None, "A stage that reads the corpus must set reads_corpus."
        return self._corpus

    @cached_property
    def batches(self) -> list[Batch]:
        """The shard slices of the corpus, in one batch per task."""
        workers, directory = self.context.workers, self.context.writer.candidate_directory
        slices = mark_repeated_passages(self.corpus, workers)
        return plan_batches(slices, self.manifest.lang, workers.count, directory)

    def open_index(self) -> Index:
        """Open the components added so far. The result can be passed to workers."""
        return Index(self.context.writer.directory, self.manifest)

    def map_batches[Result](
        self, function: Callable[..., Result], *arguments: Iterable[Any]
    ) -> Iterator[Result]:
        """Run one task per batch, in order. Each of `arguments` has one value per batch."""
        for result in self.context.workers.map(function, zip(*arguments, strict=False)):
            self._advance_progress()
            yield result

    def make_batch_paths(self, directory: Path, prefix: str) -> list[Path]:
        return [directory / f"{prefix}-{index}" for index in range(len(self.batches))]

    def get_intermediate[Result](self, compute: Intermediate[Result]) -> Result:
        """Return the result of `compute`, which runs on the first request."""
        with self._lock:
            if is_first_request := compute not in self._intermediates:
                scratch_directory = self.context.writer.scratch_directory
                directory = Path(tempfile.mkdtemp(dir=scratch_directory))
                shutil.copymode(scratch_directory, directory)  # for workers under other accounts
                self._intermediates[compute] = Future(), directory
            future, directory = self._intermediates[compute]
        if is_first_request:
            try:
                future.set_result(compute(self, directory))
            except BaseException as error:
                future.set_exception(error)
        return cast(Result, future.result())

    def release_intermediate(self, compute: Intermediate[object]) -> None:
        """Free the memory and the files of the result of `compute`."""
        with self._lock:
            directory = self._intermediates.pop(compute)[1]
        shutil.rmtree(directory, ignore_errors=True)

    def prune_intermediates(self, pending_stages: Iterable[Stage]) -> None:
        """Release each intermediate that none of `pending_stages` can request."""
        required = {compute for stage in pending_stages for compute in stage.intermediates}
        with self._lock:
            computed = {key for key, (future, _) in self._intermediates.items() if future.done()}
        if required <= computed:  # an intermediate that is not computed yet may request any other
            for compute in computed - required:
                self.release_intermediate(compute)

    @contextmanager
    def report_passes(self, pass_count: int) -> Iterator[None]:
        """Show the progress of about `pass_count` calls of `map_batches` as one bar."""
        if not pass_count:
            yield
            return
        # The additional pass stands for the work after the last batch.
        step_count = (pass_count + 1) * len(self.batches)
        steps = iter([1] * step_count)
        with self.context.progress.stage("Counting", step_count, "steps") as advance:

            def advance_progress() -> None:
                with self._lock:
                    advance(next(steps, 0))

            self._advance_progress = advance_progress
            yield
            advance(sum(steps))
        self._advance_progress = lambda: None
