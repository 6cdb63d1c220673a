"""Count the planted changes of use that `thes compare` finds.

    python scripts/benchmark_compare.py INDEX [--seeds 1 2 3] [--min-frequency 60]

The passages of INDEX's stored parse are shuffled and split, 1:1 and 1:5. In one part, each of 50
random nouns, verbs and adjectives gets the uses of another random word with its part of speech,
and its own uses get a placeholder lemma. Nothing is parsed again.
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from thes import Thesaurus
from thes.parse import Parse
from thes.pipeline.context import BuildContext
from thes.pipeline.segments import ParsedCorpus
from thes.pipeline.stage import BuildState
from thes.pipeline.stage_runner import run_stages
from thes.pipeline.stages import load_stages
from thes.store.index import Index
from thes.store.shards import Shard, write_shard
from thes.store.tokens import ShardSlice
from thes.store.writer import open_writer

PLANTED_COUNT, LIST_LENGTH = 50, 100
POS_BY_UPOS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj"}


def get_type_words(parse: Parse) -> list[tuple[str, str | None]]:
    pos = [POS_BY_UPOS.get(parse.tags[tag_id].upos) for tag_id in parse.type_tags.tolist()]
    return list(zip(map(str.lower, parse.lemmas), pos, strict=True))


def list_candidates(thesaurus: Thesaurus, min_frequency: int) -> list:
    """Return the headwords whose lemma has `min_frequency` in the parse, where it is replaced."""
    frequencies = Counter()
    for path in thesaurus.index.tokens.shard_paths:
        parse = Shard(path).read_parse()
        for word, count in zip(get_type_words(parse), np.bincount(parse.types), strict=False):
            frequencies[word] += count
    return [
        (word.word, word.pos)
        for word in thesaurus.complete("", None, None)
        if min(word.frequency, frequencies[word.word, word.pos]) >= min_frequency
    ]


def draw_replacements(words: list, rng: random.Random) -> tuple:
    """Return the planted words, and the new lemma of each (lemma, pos) that changes."""
    words = rng.sample(words, len(words))
    planted, donors, replacements = words[:PLANTED_COUNT], words[PLANTED_COUNT:], {}
    for lemma, pos in planted:
        donor = next(word for word in donors if word[1] == pos and word not in replacements)
        replacements |= {donor: lemma, (lemma, pos): f"zq{lemma}"}
    return set(planted), replacements


def write_part(index: Index, directory: Path, masks: list, replacements: dict) -> Thesaurus:
    """Index the passages in `masks`, which has one mask per shard, without scoring."""
    with open_writer(directory) as writer:
        shard_slices, position = [], 0
        for key, (path, mask) in enumerate(zip(index.tokens.shard_paths, masks, strict=True)):
            shard = Shard(path)
            parse = shard.read_parse().select_passages(np.flatnonzero(mask))
            forms, lemmas = list(parse.forms), list(parse.lemmas)
            for type_id, word in enumerate(get_type_words(parse)):
                if word in replacements:
                    forms[type_id] = lemmas[type_id] = replacements[word]
            arrays = np.array([key]), mask.sum(keepdims=True), np.zeros(mask.sum())
            parse = replace(parse, forms=forms, lemmas=lemmas)
            path = write_shard(writer.shard_directory, shard.parser_fingerprint, *arrays, parse)
            token_count = len(parse.types)
            shard_slices.append(ShardSlice(path, np.array([0]), np.array([position]), token_count))
            position += token_count
        manifest = replace(index.manifest, components={}, word_count=position)
        corpus = ParsedCorpus(shard_slices, shard.parser_fingerprint)
        state = BuildState(BuildContext(writer), manifest, corpus=corpus)
        writer.commit(run_stages(state, load_stages(["vocabulary", "patterns", "counting"])))
    return Thesaurus.open(directory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--min-frequency", type=int, default=60, help="of both words, in INDEX")
    parser.add_argument("--output-directory", type=Path, help="keep the parts there")
    arguments = parser.parse_args()
    thesaurus = Thesaurus.open(arguments.index)
    index, candidates = thesaurus.index, list_candidates(thesaurus, arguments.min_frequency)
    sizes = [len(Shard(path).source_positions) for path in index.tokens.shard_paths]
    print("| Seed | Changed part : other | Planted, in the first 100 | Score of the 100th |")
    print("|---|---|---|---|")
    for seed in arguments.seeds:
        planted, changes = draw_replacements(candidates, random.Random(seed))
        draws = list(map(np.random.default_rng(seed).random, sizes))
        for share, other_share in ((1, 1), (1, 5), (5, 1)):
            masks = [draw < share / (share + other_share) for draw in draws]
            with tempfile.TemporaryDirectory() as temporary_directory:
                prefix = Path(arguments.output_directory or temporary_directory)
                prefix /= f"{seed}-{share}-{other_share}"
                changed = write_part(index, Path(f"{prefix}-changed"), masks, changes)
                original = write_part(index, Path(f"{prefix}-original"), [~m for m in masks], {})
                rows = original.compare(changed, top=LIST_LENGTH)
            found_count = sum((row.word, row.pos) in planted for row in rows)
            print(f"| {seed} | {share}:{other_share} | {found_count} | {rows[-1].score:.2f} |")


if __name__ == "__main__":
    main()
