"""Time builds of any corpus relative to stock spaCy, on all cores of an idle machine.

python scripts/benchmark_build.py corpus/ [--cases whole,update,...]

whole       `thes build` from scratch, with its peak memory and the index size
update      an update with no change, and one with 1% more text
no-encoder  the same as `whole` with --encoder none
small       20,000 words relative to a plain spaCy script, and the first run of an installation
one-file    the text as a single file, relative to `whole`
tiny-files  100,000 passages in one file each, relative to files of 2 MB
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from benchmark_parser import count_words, sample_evenly
from resource_usage import ResourceUsage, measure_parallel_spacy_throughput, measure_usage

from thes.corpus.discovery import discover_files
from thes.corpus.documents import SourceFile
from thes.corpus.reader import read_documents
from thes.pipeline.workers import batch_by_size
from thes.store.index import Index
from thes.syntax.models import locate_model

CASES = ("whole", "update", "no-encoder", "small", "one-file", "tiny-files")
SPACY_SCRIPT = """
import sys, spacy
for _ in spacy.load(sys.argv[1], exclude=["ner"]).pipe(open(sys.argv[2]).read().split("\\n\\n")):
    pass
"""


def iterate_passages(corpus: list[Path]) -> Iterator[str]:
    for source in discover_files(corpus, Path(os.devnull)):
        if isinstance(source, SourceFile):
            for document in read_documents(source, None, lambda skip: None):
                yield from (passage.text for passage in document.passages)


def write_text(path: Path, texts: Iterable[str]) -> Path:
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        file.writelines(f"{text}\n\n" for text in texts)
    return path


def run_python(*command: object, **environment: str) -> ResourceUsage:
    with measure_usage(include_self=False) as usage:
        argv = [sys.executable, *map(str, command)]
        process = subprocess.run(argv, env=os.environ | environment, capture_output=True, text=True)
    if process.returncode:
        sys.exit(process.stderr)
    return usage


class Benchmark:
    def __init__(self, corpus: list[Path], lang: str, directory: Path, index: Path) -> None:
        self.corpus, self.lang, self.directory, self.index = corpus, lang, directory, index
        self.model = locate_model(lang, None, print)
        self.sample, self.text_bytes = [], 0
        for position, text in enumerate(iterate_passages(corpus)):
            self.text_bytes += len(text.encode()) + 1
            if position % 100 == 0:
                self.sample.append(text)
        self.run_build(
            [write_text(directory / "warm.txt", self.sample[:5])]
        )  # compiles the kernels

    def run_build(
        self, paths: list[Path], index: Path | None = None, **environment: str
    ) -> ResourceUsage:
        target = index or self.directory / "index"
        command = ["-m", "thes", "build", *paths, "--index", target, "--lang", self.lang]
        usage = run_python(*command, **environment)
        if index is None:
            shutil.rmtree(target)
        return usage

    def run_build_and_baseline(self, paths: list[Path], index: Path) -> tuple[ResourceUsage, float]:
        """Return a build's usage, and the mean of spaCy's throughput before and after it."""
        sample = sample_evenly(self.sample, 25_000)
        before, usage = (
            measure_parallel_spacy_throughput(self.model, sample),
            self.run_build(paths, index),
        )
        after = measure_parallel_spacy_throughput(self.model, sample)
        print(f"{'stock spaCy':24}{before:8,.0f} words/s before, {after:,.0f} after")
        return usage, (before + after) / 2

    def measure_whole(self) -> None:
        self.whole_usage, spacy_throughput = self.run_build_and_baseline(self.corpus, self.index)
        index = Index.open(self.index)
        rate, size = index.manifest.word_count / self.whole_usage.seconds, index.compute_size()
        speedup = self.whole_speedup = rate / spacy_throughput
        print(f"{'whole':24}{self.whole_usage}  {rate:,.0f} words/s, {speedup:.1f} times stock")
        print(f"{'index':24}{size / 1e6:8,.0f} MB, {size / self.text_bytes:.2f} times the text")

    def measure_update(self) -> None:
        print(f"{'nothing changed':24}{self.run_build(self.corpus, self.index)}")
        added = write_text(self.directory / "added.txt", self.sample)
        copy = shutil.copytree(self.index, self.directory / "updated")
        usage = self.run_build([*self.corpus, added], copy)
        print(f"{'1% added':24}{usage}  {usage.seconds / self.whole_usage.seconds:.0%} of `whole`")

    def measure_no_encoder(self) -> None:
        usage = self.run_build(self.corpus, THES_ENCODER="none")
        speedup = self.whole_speedup * self.whole_usage.seconds / usage.seconds
        print(f"{'no encoder':24}{usage}  {speedup:.1f} times stock")

    def measure_small(self) -> None:
        texts = next(
            batch_by_size(iterate_passages(self.corpus), lambda text: count_words([text]), 20_000)
        )
        path = write_text(self.directory / "small.txt", texts)
        seconds = min(self.run_build([path]).seconds for _ in range(3))
        spacy_seconds = min(
            run_python("-c", SPACY_SCRIPT, self.model.path, path).seconds for _ in range(3)
        )
        ratio = seconds / spacy_seconds
        print(
            f"{'20,000 words':24}{seconds:8.1f} s, {ratio:.2f} times spaCy's {spacy_seconds:.1f} s"
        )
        empty_cache = {"NUMBA_CACHE_DIR": str(self.directory / "numba")}
        print(f"{'the same, compiling':24}{self.run_build([path], **empty_cache).seconds:8.1f} s")

    def measure_one_file(self) -> None:
        usage = self.run_build(
            [write_text(self.directory / "one.txt", iterate_passages(self.corpus))]
        )
        ratio = usage.seconds / self.whole_usage.seconds
        print(f"{'one file':24}{usage}  {ratio:.2f} times `whole`")

    def measure_tiny_files(self) -> None:
        texts = list(islice(iterate_passages(self.corpus), 100_000))
        for position, text in enumerate(texts):
            write_text(self.directory / "tiny" / f"{position}.txt", [text])
        for position, batch in enumerate(batch_by_size(texts, len, 2_000_000)):
            write_text(self.directory / "ordinary" / f"{position}.txt", batch)
        ordinary, tiny = (self.run_build([self.directory / name]) for name in ("ordinary", "tiny"))
        ratio, label = tiny.seconds / ordinary.seconds, f"{len(texts):,} files"
        print(f"{label:24}{tiny}  {ratio:.2f} times ordinary files, {count_words(texts):,} words")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--cases", default=",".join(CASES), type=lambda text: text.split(","))
    parser.add_argument("--lang", default="en")
    parser.add_argument("--keep", type=Path, help="a new directory in which to keep the index")
    arguments = parser.parse_args()
    cases = set(arguments.cases)
    if cases - set(CASES) or (arguments.keep and arguments.keep.exists()):
        parser.error(f"--cases takes {', '.join(CASES)}, and --keep a path that does not exist")
    if cases & {"update", "no-encoder", "one-file"}:
        cases.add("whole")
    with tempfile.TemporaryDirectory() as directory:
        index = arguments.keep or Path(directory, "whole")
        benchmark = Benchmark(arguments.corpus, arguments.lang, Path(directory), index)
        for case in filter(cases.__contains__, CASES):
            getattr(benchmark, "measure_" + case.replace("-", "_"))()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
