"""Time the parser against stock spaCy on one core, and measure their agreement.

python scripts/benchmark_parser.py corpus.txt [--model de_core_news_sm]

The files have any format that `thes build` reads as plain text. Times are CPU time.
"""

import argparse
import resource
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from thes.corpus.discovery import discover_files
from thes.corpus.documents import SourceFile
from thes.corpus.reader import read_documents
from thes.store.index import DEFAULT_INDEX
from thes.syntax.agreement import compute_agreement
from thes.syntax.marks import parse_without_marks
from thes.syntax.models import Model, locate_model
from thes.syntax.parser import load_parser
from thes.syntax.spacy_parser import convert_docs, load_pipeline

BATCH_SIZES = (8, 32, 128, 512)
CALL_CHARACTERS = 1_000_000


def read_passages(paths: Iterable[Path]) -> Iterator[str]:
    for entry in discover_files(list(paths), Path(DEFAULT_INDEX)):
        if isinstance(entry, SourceFile):
            for document in read_documents(entry, None, print):
                yield from (passage.text for passage in document.passages)


def count_words(texts: Iterable[str]) -> int:
    return sum(text.count(" ") + 1 for text in texts)


def sample_evenly(texts: list[str], word_count: int) -> list[str]:
    """Return evenly spaced `texts` that total about `word_count` words."""
    return texts[:: max(1, count_words(texts) // word_count)]


def measure_spacy_throughput(model: Model, texts: list[str]) -> float:
    """Return words per CPU second of `nlp.pipe` without NER, at its best batch size.

    A warm-up pass fills spaCy's caches, as a long run would, which favours spaCy.
    """
    nlp = load_pipeline(model)
    seconds = []
    with threadpool_limits(1):
        for batch_size in (BATCH_SIZES[0], *BATCH_SIZES):
            start = time.process_time()
            for _ in nlp.pipe(texts, batch_size=batch_size):
                pass
            seconds.append(time.process_time() - start)
    return count_words(texts) / min(seconds)


def measure_parser_throughput(model: Model, texts: list[str]) -> float:
    """Return words per CPU second with cold caches, in calls of the size that a build uses."""
    parser = load_parser(model)
    parser.parse(["This call loads or compiles the kernels."])
    step = max(1, len(texts) * CALL_CHARACTERS // sum(map(len, texts)))
    start = time.process_time()
    for batch_start in range(0, len(texts), step):
        parse_without_marks(parser.parse, texts[batch_start : batch_start + step])
    return count_words(texts) / (time.process_time() - start)


def main() -> None:
    argument_parser = argparse.ArgumentParser(description=__doc__)
    argument_parser.add_argument("files", nargs="+", type=Path)
    argument_parser.add_argument(
        "--model", help="a pipeline's name or directory (default: en_core_web_sm)"
    )
    argument_parser.add_argument("--timed", type=int, default=30_000, help="words to time spaCy on")
    argument_parser.add_argument(
        "--compared", type=int, default=100_000, help="words to compare on"
    )
    arguments = argument_parser.parse_args()

    model = locate_model(None, arguments.model, print)
    texts = list(read_passages(arguments.files))
    print(f"{model.name} {model.version}, {model.precision}, {count_words(texts):,} words")
    if notice := load_parser(model).notice:
        print(notice)
    thes_rate = measure_parser_throughput(model, texts)
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (
        20 if sys.platform == "darwin" else 10
    )
    spacy_rate = measure_spacy_throughput(model, sample_evenly(texts, arguments.timed))
    for name, rate in ("thes", thes_rate), ("stock spaCy", spacy_rate):
        print(f"{name:12} {rate:9,.0f} words/s {1e6 / rate:7.2f} µs/word {rate / spacy_rate:5.1f}x")
    print(f"Peak memory of thes, with the whole text: {peak_megabytes} MB")

    sample = sample_evenly(texts, arguments.compared)
    expected = convert_docs(load_pipeline(model).pipe(sample, batch_size=32))
    print(f"Agreement on {len(expected.types):,} tokens:")
    for name, fraction in (
        compute_agreement(load_parser(model).parse(sample), expected)._asdict().items()
    ):
        print(f"  {name:10} {fraction:8.3%}")


if __name__ == "__main__":
    main()
