"""Kill builds, updates, scoring runs and migrations at random times, and check each index.

After each SIGKILL, the index must be the old one or the new one, and a rerun must give the new one.
A commit is too short for random times, so half of the kills come at a random rename or deletion.
Each run is a fork of this process, so that no time goes to imports or to loading the parser.

    python scripts/check_kills.py --kills 200
"""

import argparse
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path

import thes
from thes.store.array_file import ArrayFile
from thes.store.index import Index
from thes.store.manifest import has_manifest, read_manifest

TEST_DIRECTORY = Path(__file__).parent.parent / "tests"
sys.path.append(str(TEST_DIRECTORY))

from corpora import read_index_contents, sample_paragraphs  # noqa: E402
from encoder_models import write_encoder_model  # noqa: E402

FORMAT_1_FIXTURE = TEST_DIRECTORY / "store" / "format-1"
FILE_COUNT = 6
FILE_EVENTS = frozenset({"os.rename", "os.remove", "os.rmdir"})  # names of audit events
FORK_CONTEXT = multiprocessing.get_context("fork")

type Contents = dict[str, object] | None


@dataclass
class Scenario:
    """An `operation` on a copy of `old_index`, which is None before a first build."""

    name: str
    old_index: Path | None
    operation: Callable[..., object]
    old_contents: Contents = None
    new_contents: Contents = None
    duration: float = 0.0  # in seconds
    event_count: int = 0  # of FILE_EVENTS in an uninterrupted run

    def reset_index(self, index: Path) -> None:
        shutil.rmtree(index, ignore_errors=True)
        if self.old_index:
            shutil.copytree(self.old_index, index)

    def run_operation(
        self, index: Path, timeout: float | None = None, kill_event: int | None = None
    ) -> bool:
        """Run the operation in a new process group, and return whether it was killed.

        It is killed after `timeout` seconds, or before the file event with the index `kill_event`.
        """
        event_counter = FORK_CONTEXT.RawValue("i", 0)

        def count_event(name: str, arguments: tuple[object, ...]) -> None:
            if name in FILE_EVENTS:
                if event_counter.value == kill_event:
                    os.killpg(os.getpid(), signal.SIGKILL)
                event_counter.value += 1

        def run_in_group() -> None:
            os.setpgid(0, 0)
            sys.addaudithook(count_event)
            self.operation(index=index)

        process = FORK_CONTEXT.Process(target=run_in_group)
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            with suppress(ProcessLookupError):  # the process had not created its group
                os.killpg(process.pid, signal.SIGKILL)
            process.join()
        if process.exitcode not in (0, -signal.SIGKILL):
            raise RuntimeError(f"{self.name} exited with status {process.exitcode}")
        if process.exitcode == 0:
            self.event_count = event_counter.value
        return process.exitcode != 0

    def record_reference(self, index: Path) -> None:
        """Record the contents before and after an uninterrupted run, and its duration."""
        self.reset_index(index)
        self.old_contents, start_time = read_verified_contents(index), time.monotonic()
        self.run_operation(index)
        self.duration = time.monotonic() - start_time
        self.new_contents = read_verified_contents(index)


def read_verified_contents(index: Path) -> Contents:
    """Verify every file of `index`. Return its contents, or None if it has no commit."""
    if not has_manifest(index) or (manifest := read_manifest(index)) is None:
        return None
    component_paths = [index / "tables" / name for name in manifest.component_files.values()]
    for path in (*component_paths, *Index.open(index).tokens.shard_paths):
        ArrayFile(path).verify()
    return read_index_contents(index)


def create_scenarios(directory: Path, paragraph_count: int) -> list[Scenario]:
    """Build the old indexes in `directory`, and check the references against fresh builds."""
    corpus, encoder = directory / "corpus", write_encoder_model(directory / "encoder")
    corpus.mkdir()
    batches = batched(
        sample_paragraphs(paragraph_count), paragraph_count // FILE_COUNT, strict=False
    )
    *texts, added_text = map("\n\n".join, batches)
    for number, text in enumerate(texts):
        (corpus / f"{number}.txt").write_text(text)
    build = partial(thes.build, corpus, min_count=3, encoder=encoder)
    build(index=directory / "before-update")
    (corpus / "0.txt").unlink()
    (corpus / "added.txt").write_text(added_text)
    build(index=directory / "fresh")
    build(index=directory / "fresh-top", top=5)

    old_format = FORMAT_1_FIXTURE / "index"
    rebuild = partial(thes.build, FORMAT_1_FIXTURE / "corpus", replace=True, encoder=encoder)
    scenarios = {
        "fresh": [
            Scenario("build", None, build),
            Scenario("update", directory / "before-update", build),
        ],
        "fresh-top": [Scenario("score", directory / "fresh", partial(thes.score, top=5))],
        None: [  # the fixture has measures that a fresh build lacks
            Scenario("migration by score", old_format, partial(thes.score, encoder=encoder)),
            Scenario("migration by build", old_format, rebuild),
        ],
    }
    for fresh_name, group in scenarios.items():
        for scenario in group:
            scenario.record_reference(directory / "reference")
            if fresh_name and scenario.new_contents != read_index_contents(directory / fresh_name):
                raise RuntimeError(f"An uninterrupted {scenario.name} differs from a fresh build")
    return [scenario for group in scenarios.values() for scenario in group]


def check_kill(scenario: Scenario, index: Path, rng: random.Random, is_timed: bool) -> str:
    """Kill one run of `scenario`, and return which index it left: "old" or "new"."""
    while True:
        scenario.reset_index(index)
        timeout = rng.uniform(0, scenario.duration) if is_timed else None
        kill_event = None if is_timed else rng.randrange(scenario.event_count)
        if scenario.run_operation(index, timeout, kill_event):
            break
        scenario.duration = timeout or scenario.duration  # the run ended before `timeout`
    description = f"{scenario.name}, killed with {timeout=} and {kill_event=}"
    contents = read_verified_contents(index)
    if contents not in (scenario.old_contents, scenario.new_contents):
        raise RuntimeError(f"{description}: the index is neither the old one nor the new one")
    scenario.operation(index=index)
    if read_verified_contents(index) != scenario.new_contents:
        raise RuntimeError(f"{description}: the rerun differs from an uninterrupted run")
    return "old" if contents == scenario.old_contents else "new"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--paragraphs",
        type=int,
        default=120,
        help="the size of the corpus; from about 3600, builds use worker processes",
    )
    arguments = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # its thread pool does not survive a fork
    rng, outcomes = random.Random(arguments.seed), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as name:
        scenarios = create_scenarios(Path(name), arguments.paragraphs)
        for number in range(arguments.kills):
            round_index, scenario_index = divmod(number, len(scenarios))
            scenario = scenarios[scenario_index]
            outcome = check_kill(scenario, Path(name) / "index", rng, round_index % 2 == 1)
            outcomes[scenario.name, outcome] += 1
    for scenario in scenarios:
        old_count, new_count = (outcomes[scenario.name, outcome] for outcome in ("old", "new"))
        print(f"{scenario.name}: {old_count} kills left the old index, {new_count} the new one")
    print(f"All {arguments.kills} indexes were intact, and every rerun gave the new index.")


if __name__ == "__main__":
    main()
