"""Time the first page of each query, as a ratio to `python -c "import numpy"` in the same run.

    python scripts/benchmark_queries.py INDEX [--other INDEX] [--repeats N] [--cpu] [--match TEXT]

Queries on a word use the most frequent verb and noun, and a noun of median frequency. Each row has
the range over these words. The command line is timed until it exits or fills a page, and the Python
API on a newly opened index in this process. `--other` adds the queries that read a second index.
Some queries cache their work in the index, so the first run is also reported. To time it without
those caches, delete INDEX/tables/cache-*.pack.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import thes
from thes import Thesaurus, WordError

BASELINE_COMMAND = [sys.executable, "-c", "import numpy"]
PAGE_LINES = 1000


class Query(NamedTuple):
    label: str
    command: list[str]
    method: str | None
    arguments: tuple
    options: dict


def make_query(name: str, *arguments: str, label: str = "", **options: object) -> Query:
    """Return a query whose command and `Thesaurus` method take the same `options`."""
    flags = [f"--{key.replace('_', '-')}" for key in options]
    command = [name, *arguments]
    command += [f"{flag}={value}" for flag, value in zip(flags, options.values(), strict=True)]
    shown = [
        f"{flag} {value}" if flag in ("--measure", "--sort") else flag
        for flag, value in zip(flags, options.values(), strict=True)
        if flag not in ("--top", "--pos")
    ]
    method = name if hasattr(Thesaurus, name) else None
    return Query(" ".join(filter(None, [name, label, *shown])), command, method, arguments, options)


def generate_word_queries(thesaurus: Thesaurus, first, second) -> Iterator[Query]:
    word, pair, pos = first.word, (first.word, second.word), first.pos
    for name in ("neighbors", "sketch", "examples", "tree", "senses", "triples", "concordance"):
        yield make_query(name, word)
    for name in ("definitions", "broader", "narrower"):
        if pos == "noun" and "hierarchy" in thesaurus.index.manifest.components:
            yield make_query(name, word)
    for name in ("similarity", "explain", "diff"):
        yield make_query(name, *pair, pos=pos)
    yield make_query("neighbors", word, contexts=3)
    measure = "hybrid" if "hybrid" in thesaurus.index.measures else "synonym"
    yield make_query("explain", *pair, pos=pos, top=20, measure=measure)
    for name in ("tree", "senses"):
        yield make_query(name, word, measure=measure)
    triples = thesaurus.triples(word, pos)
    rarest = triples[-1]  # a context seen once is the slowest to find
    yield make_query("examples", word, relation=rarest.relation, other=rarest.other)
    yield make_query("concordance", word, relation="adj-mod" if pos == "noun" else "subj")
    yield make_query("concordance", word, sort="right")


def generate_queries(thesaurus: Thesaurus, other_index: str | None) -> Iterator[Query]:
    verbs, nouns = (thesaurus.complete("", pos, None) for pos in ("verb", "noun"))
    for first, second in (verbs[:2], nouns[:2], nouns[len(nouns) // 2 :][:2]):
        yield from generate_word_queries(thesaurus, first, second)
    noun = nouns[0].word
    yield make_query("neighbors", noun + "qq", label="MISSPELLING")
    yield make_query("concordance", "of the", label="'of the'")
    source = thesaurus.examples(noun, top=1)[0].source
    yield make_query("concordance", noun, where=f"source={source}")
    yield make_query("concordance", noun, by="source")._replace(
        method="concordance_by", arguments=(noun, "source"), options={}
    )
    for name in ("rnn", "terms", "abbreviations"):
        yield make_query(name, top=50)
    yield make_query("terms", top=50, search=noun)
    yield make_query("terms", top=50, sort="frequency")
    yield make_query("info")
    yield make_query("expand", noun)
    yield make_query("review")  # shows the first pair, then reads the end of its input
    if other_index:
        yield make_query("terms", top=50, reference=other_index)
        yield make_query("compare", other_index)
        yield make_query("compare", other_index, word=noun)._replace(method="compare_word")


def time_command(command: list[str], use_cpu_time: bool) -> float:
    start_time = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    with process.stdout:
        list(islice(process.stdout, PAGE_LINES))
    error_output = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status and "is not in the corpus" not in error_output:
        sys.exit(f"{command} failed:\n{error_output}")
    return usage.ru_utime + usage.ru_stime if use_cpu_time else time.perf_counter() - start_time


def time_method(index: str, query: Query, use_cpu_time: bool) -> float:
    read_clock = time.process_time if use_cpu_time else time.perf_counter
    options = {"top": PAGE_LINES, **query.options} if query.method == "triples" else query.options
    start_time = read_clock()
    try:
        getattr(Thesaurus.open(index), query.method)(*query.arguments, **options)
    except WordError:
        if "MISSPELLING" not in query.label:
            raise
    return read_clock() - start_time


def format_range(values: list[float], precision: int) -> str:
    bounds = (min(values), max(values)) if values else ()
    return " to ".join(dict.fromkeys(f"{value:.{precision}f}" for value in bounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index")
    parser.add_argument("--other", help="a second index, for compare and --reference")
    parser.add_argument("--repeats", type=int, default=2, help="the fastest run counts")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--match", default="", help="only the rows that contain this text")
    arguments = parser.parse_args()
    # An installed package has bytecode. A checkout under PYTHONDONTWRITEBYTECODE would not.
    compileall.compile_dir(Path(thes.__file__).parent, quiet=1)
    queries_by_label: dict[str, list[Query]] = {}
    for query in generate_queries(Thesaurus.open(arguments.index), arguments.other):
        if arguments.match in query.label:
            queries_by_label.setdefault(query.label, []).append(query)

    def time_runs(command: list[str]) -> list[float]:
        return [time_command(command, arguments.cpu) for _ in range(arguments.repeats)]

    baseline_seconds = statistics.median(min(time_runs(BASELINE_COMMAND)) for _ in range(7))
    print(f"`import numpy` takes {baseline_seconds * 1000:.0f} ms.\n")
    print("| Query | Command, times `import numpy` | Slowest first run | Python API, ms |")
    print("|---|--:|--:|--:|")
    for label, queries in queries_by_label.items():
        ratios, first_ratios, milliseconds = [], [], []
        for query in queries:
            command = [sys.executable, "-m", "thes", *query.command, "--index", arguments.index]
            seconds = time_runs(command)
            ratios.append(min(seconds) / baseline_seconds)
            first_ratios.append(seconds[0] / baseline_seconds)
            if query.method:
                milliseconds.append(1000 * time_method(arguments.index, query, arguments.cpu))
        cells = format_range(ratios, 1), f"{max(first_ratios):.1f}", format_range(milliseconds, 0)
        print(f"| `{label}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
