"""Compare an index's measures with an encoder alone, and with word2vec on the same lemmas.

    python scripts/benchmark_quality.py INDEX --cache DIR --pairs SimLex-999.txt

Vectors are stored in the cache directory, and only missing ones are trained. Training needs
THES_GENSIM_PYTHON, the path of a Python interpreter that has gensim.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from statistics import mean

import numpy as np

import thes
from thes.encoder import load_encoder, locate_encoder
from thes.evaluation.metrics import Metric, Report
from thes.evaluation.stored_measure import StoredMeasure
from thes.evaluation.systems import Headwords
from thes.evaluation.vectors import WordVectors
from thes.files import write_atomically
from thes.pipeline.lemmas import iterate_lemma_sentences
from thes.pos import POS
from thes.scoring.tasks import get_headword_ids
from thes.store.index import Index

TUNED_SETTINGS = {"vector_size": 300, "window": 2, "negative": 10, "sample": 1e-4}
SETTINGS = {
    "defaults": {},
    "tuned-cbow": {**TUNED_SETTINGS, "sg": 0},
    "tuned-skip-gram": {**TUNED_SETTINGS, "sg": 1},
}
SMALL_CORPUS_SIZE = 30_000_000  # words; below this the tuned settings run for 15 epochs, not 5
MAIN_POS = ("noun", "verb", "adj")


def write_lemmas(index: Index, path: Path) -> None:
    with write_atomically(path) as file:
        for lemmas in iterate_lemma_sentences(index):
            line = " ".join(lemma.replace(" ", "_") for lemma in lemmas)
            file.write(f"{line}\n".encode())


def train_vectors(
    index: Index, cache_directory: Path, name: str, workers: int, epochs: int | None
) -> None:
    gensim_python = os.environ.get("THES_GENSIM_PYTHON") or sys.exit(
        "Set THES_GENSIM_PYTHON to a Python interpreter that has gensim; "
        "see docs/explanation/quality.md."
    )
    lemmas_path = cache_directory / "lemmas.txt"
    if not lemmas_path.exists():
        write_lemmas(index, lemmas_path)
    settings = dict(SETTINGS[name])
    if settings:
        settings["epochs"] = epochs or (15 if index.manifest.word_count < SMALL_CORPUS_SIZE else 5)
    print(f"Training {name} {settings}", file=sys.stderr)
    script = Path(__file__).with_name("train_word2vec.py")
    arguments = [lemmas_path, cache_directory / name, json.dumps({"workers": workers, **settings})]
    times = json.loads(subprocess.check_output([gensim_python, "-I", script, *arguments]))
    record = {
        "settings": settings,
        "workers": workers,
        **times,
        "words": index.manifest.word_count,
    }
    (cache_directory / f"{name}.json").write_text(json.dumps(record))  # marks the run as complete


def write_encoder_vectors(index: Index, encoder_name: str, path: Path) -> None:
    """Write each headword's sentence vector, minus the mean vector, in word2vec's binary format."""
    word_ids = get_headword_ids(index)
    lemmas = sorted(set(index.vocabulary.lemmas.get_strings(word_ids)))
    vectors = load_encoder(locate_encoder(encoder_name, print)).embed(lemmas)
    vectors -= vectors.mean(axis=0)
    with write_atomically(path) as file:
        file.write(f"{len(lemmas)} {vectors.shape[1]}\n".encode())
        for lemma, vector in zip(lemmas, vectors, strict=True):
            file.write(f"{lemma.replace(' ', '_')} ".encode() + vector.tobytes() + b"\n")


def print_synonym_recall(
    index: Index, measures: list[str], vectors: list[Path], path: Path
) -> None:
    """Print the recall at 10 of the pairs in `path` that are headwords of one part of speech."""
    headwords = Headwords(index.vocabulary, get_headword_ids(index))
    systems = [StoredMeasure(name, index, headwords) for name in measures]
    systems += [WordVectors(file.name, file, headwords) for file in vectors]
    with path.open() as file:
        rows = [(row["term"], row["synonym"]) for row in csv.DictReader(file, delimiter="\t")]
    hits = defaultdict(dict)
    for pos, system in product(("noun", "name"), systems):
        word_ids = np.flatnonzero(system.has_word)
        word_ids = word_ids[index.vocabulary.pos[word_ids] == POS.index(pos)]
        neighbors = system.list_neighbors(word_ids, 10)[0].neighbors
        lemmas = [lemma.lower() for lemma in index.vocabulary.lemmas.get_strings(word_ids)]
        row_by_lemma = {lemma: row for row, lemma in reversed(list(enumerate(lemmas)))}
        for pair in (pair for row in rows for pair in (row, row[::-1])):
            first, second = (row_by_lemma.get(word.lower()) for word in pair)
            if first is not None and second is not None and first != second:
                hits[system.name].setdefault(pair, second in neighbors[first])
    for name, outcomes in hits.items():
        print(f"{path.name}, {name}: recall at 10 {mean(outcomes.values()):.3f} of {len(outcomes)}")


def summarize_system(report: Report, thesaurus: str) -> dict[str, float | None]:
    """Return the table row for `thesaurus`, by column title."""
    row = {
        metric.reference: metric.value
        for metric in report.select("spearman", thesaurus=thesaurus, pos="all")
    }

    def select_pos_metrics(test: str) -> list[Metric]:
        metrics = report.select(test, thesaurus=thesaurus, band="all")
        return [metric for metric in metrics if metric.pos in MAIN_POS and metric.count]

    def compute_pooled_mean(test: str) -> float | None:
        count = sum(metric.count for metric in select_pos_metrics(test))
        return (
            sum(metric.value * metric.count for metric in select_pos_metrics(test)) / count
            if count
            else None
        )

    row |= {f"P@1 {metric.pos}": metric.value for metric in select_pos_metrics("p@1")}
    if select_pos_metrics("p@1"):
        row["P@1 mean"] = mean(metric.value for metric in select_pos_metrics("p@1"))
        row["Recall at 10"], row["Opposite@1"] = (
            compute_pooled_mean("recall@10"),
            compute_pooled_mean("opposite@1"),
        )
    return row


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Print `rows` as a Markdown table, with the first row as its header."""
    for row_index, row in enumerate(rows):
        cells = [f"{cell:.3f}" if isinstance(cell, float) else str(cell or "") for cell in row]
        print("| " + " | ".join(cells) + " |")
        if row_index == 0:
            print("|---" * len(row) + "|")
    print()


def print_comparison(report: Report, measures: list[str], model_names: list[str]) -> None:
    rows = {name: summarize_system(report, name) for name in (*model_names, *measures)}
    columns = list(rows[measures[0]])
    if tuned_rows := [rows[name] for name in model_names if SETTINGS.get(name)]:
        best_row = {
            column: (min if column == "Opposite@1" else max)(row[column] for row in tuned_rows)
            for column in columns
            if all(row[column] is not None for row in tuned_rows)
        }
        rows["the better tuned one, in each column"] = best_row
    print_table([["", *columns], *([name, *map(row.get, columns)] for name, row in rows.items())])
    fields = {"thesaurus": measures[0], "band": "all"}
    for metric in report.select("spearman", pos="all", **fields):
        print(
            f"{metric.reference}: {metric.count} of {metric.total} pairs, "
            f"standard error {metric.error or 0:.3f}"
        )
    for test in ("p@1", "opposite@1"):
        counts = [
            f"{metric.count} {metric.pos}"
            for metric in report.select(test, **fields)
            if metric.pos in MAIN_POS
        ]
        print(f"{test} words: {', '.join(counts)}")
    for test in ("mark-precision", "mark-recall"):
        for metric in report.select(test, pos="all", band="all"):
            print(
                f"{test} under {metric.thesaurus}: "
                f"{metric.value or 0:.3f} of {metric.count} neighbours"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="one directory per corpus")
    parser.add_argument("--pairs", type=Path, nargs="*", default=[])
    parser.add_argument("--wordnet", type=Path)
    parser.add_argument("--settings", nargs="*", choices=list(SETTINGS), default=list(SETTINGS))
    parser.add_argument("--encoders", nargs="*", default=[], help="to score alone, on bare words")
    parser.add_argument("--synonyms", type=Path, help="a table with the columns term and synonym")
    parser.add_argument("--epochs", type=int, help="for the tuned settings")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--half", choices=["dev", "test"], default="test")
    parser.add_argument("--train-only", action="store_true")
    args = parser.parse_args()

    index = Index.open(args.index)
    args.cache.mkdir(parents=True, exist_ok=True)
    for name in args.settings:
        path = args.cache / f"{name}.json"
        if not path.exists():
            train_vectors(index, args.cache, name, args.workers, args.epochs)
        run = json.loads(path.read_text())
        if abs(run["words"] - index.manifest.word_count) > 0.01 * run["words"]:
            sys.exit(f"{args.cache} has the vectors of another corpus. Pass another --cache.")
        print(
            f"word2vec {name} {run['settings']}: trained in {run['seconds']:.0f} s on "
            f"{run['workers']} threads, {run['cpu_seconds']:.0f} CPU seconds",
            flush=True,
        )
    if args.train_only:
        return
    model_names = list(args.settings)
    for encoder_name in args.encoders:
        model_names.append(Path(encoder_name).name)
        if not (path := args.cache / model_names[-1]).exists():
            write_encoder_vectors(index, encoder_name, path)
    measures = [name for name in ("lin", "synonym", "hybrid") if name in index.measures]
    report = thes.evaluate(
        args.index,
        measures=measures,
        pairs=args.pairs,
        vectors=[args.cache / name for name in model_names],
        wordnet=args.wordnet,
        tests=["synonyms", "ratings"] if args.pairs else ["synonyms"],
        half=args.half,
    )
    print(f"\n{index.manifest.word_count:,} words, --min-count {index.manifest.min_count}\n")
    print_comparison(report, measures, model_names)
    if args.synonyms:
        encoder_paths = [args.cache / name for name in model_names if name not in SETTINGS]
        print_synonym_recall(index, measures, encoder_paths, args.synonyms)


if __name__ == "__main__":
    main()
