"""Time each stage of a build, or the stages after parsing on a larger, generated set of shards.

python scripts/benchmark_scale.py corpus/            each stage of a fresh build
python scripts/benchmark_scale.py INDEX --times 10   all later stages on ten times the words

A generated copy of the parse keeps its trees and its 1,000 most frequent words. Other words are
swapped with words of similar frequency, which creates new triples. Rare words get a suffix, so
that the vocabulary grows by Heaps' law, with the exponent estimated from the index.
Set THES_ENCODER=none to leave out the encoder.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from resource_usage import StageUsagePrinter, measure_usage

import thes
from thes.pipeline.context import open_context
from thes.pipeline.indexing import index_corpus
from thes.pipeline.segments import SegmentTable, ShardLookup
from thes.pos import NAME, NOUN
from thes.store.catalog import SEGMENT_DTYPE, FileRecord
from thes.store.index import Index
from thes.store.shards import Shard, write_shard
from thes.store.writer import open_writer

UNCHANGED_WORD_COUNT = 1000
MAX_RARE_FREQUENCY = 2


def make_substitutions(index: Index, copy_index: int) -> dict[str, str]:
    """Return the replacement lemmas of nouns and names in copy `copy_index`."""
    vocabulary, rng = index.vocabulary, np.random.default_rng(copy_index)
    lemmas, frequency = vocabulary.lemmas.get_first(len(vocabulary)), vocabulary.frequency
    is_replaceable = np.array([lemma.isalpha() for lemma in lemmas])
    is_replaceable[:UNCHANGED_WORD_COUNT] = False
    # By Good-Turing, the fraction of words with frequency 1 is the exponent of Heaps' law.
    exponent = np.mean(frequency == 1)
    new_word_count = len(lemmas) * ((copy_index + 1) ** exponent - copy_index**exponent)
    is_nominal = is_replaceable & np.isin(vocabulary.pos, (NOUN, NAME))
    rare_ids = rng.permutation(np.flatnonzero(is_nominal & (frequency <= MAX_RARE_FREQUENCY)))[
        : int(new_word_count)
    ]
    substitutions = {
        lemmas[word_id]: f"{lemmas[word_id]}q{chr(97 + copy_index % 26)}"
        for word_id in rare_ids.tolist()
    }
    for pos in (NOUN, NAME):
        word_ids = np.flatnonzero(
            is_replaceable & (vocabulary.pos == pos) & (frequency > MAX_RARE_FREQUENCY)
        )
        shuffled_ids = word_ids[
            np.argsort(np.arange(len(word_ids)) + rng.uniform(0, 8, len(word_ids)))
        ]
        substitutions |= {
            lemmas[old]: lemmas[new] for old, new in zip(word_ids, shuffled_ids, strict=True)
        }
    return substitutions


def write_copy(index: Index, copy_index: int, directory: Path) -> list[Path]:
    substitutions, paths = make_substitutions(index, copy_index), []
    for shard in map(Shard, index.tokens.shard_paths):
        parse = shard.read_parse()
        lemmas = [substitutions.get(lemma, lemma) for lemma in parse.lemmas]
        forms = [
            form if new == old else new + form[len(old) :]
            for form, old, new in zip(parse.forms, parse.lemmas, lemmas, strict=True)
        ]
        parse = replace(parse, forms=forms, lemmas=lemmas)
        passage_counts = np.diff(shard.segment_passage_starts)
        paths.append(
            write_shard(
                directory,
                shard.parser_fingerprint,
                shard.segment_keys + copy_index,
                passage_counts,
                shard.source_positions,
                parse,
            )
        )
    return paths


def copy_file_record(file: FileRecord, copy_index: int) -> FileRecord:
    segments = np.frombuffer(file.segments, SEGMENT_DTYPE).copy()
    segments["key"] += copy_index
    segments["document_key"][segments["document_key"] != 0] += copy_index
    return file._replace(segments=segments.tobytes())


def measure_generated_corpus(source: Index, copy_count: int, directory: Path) -> None:
    with (
        open_writer(directory) as writer,
        open_context(writer, None, None, StageUsagePrinter()) as context,
    ):
        tasks = [
            (source, copy_index, writer.shard_directory) for copy_index in range(1, copy_count)
        ]
        paths = source.tokens.shard_paths + sum(context.workers.map(write_copy, tasks), [])
        context.workers.release()
        files = source.catalog.read_files()
        segments = SegmentTable(
            [copy_file_record(file, index) for index in range(copy_count) for file in files]
        )
        print(f"{segments.word_count:,} words", flush=True)
        corpus = ShardLookup(map(Shard, paths)).locate_segments(segments)
        manifest = index_corpus(context, replace(source.manifest, components={}), corpus)
        index = Index(directory, manifest)
        print(f"{len(index.vocabulary):,} distinct words, {index.counts.row_starts[-1]:,} triples")
        frequent_word_count = index.vocabulary.count_frequent_words(manifest.min_count)
        print(f"{frequent_word_count:,} words seen {manifest.min_count} times")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--times", type=int, help="how many times the index's words to generate")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        if arguments.times:
            measure_generated_corpus(
                Index.open(arguments.paths[0]), arguments.times, Path(directory)
            )
        else:
            with measure_usage(include_self=True) as usage:
                summary = thes.build(arguments.paths, directory, progress=StageUsagePrinter())
            print(f"  {f'{summary.words:,} words':24}{usage}")


if __name__ == "__main__":
    main()
