"""Indexes built directly from triple counts, with no text and no parser.

A word is written "lemma/pos", as in "drink/verb"; a bare lemma is a noun.
"""

import random
from collections import Counter

import numpy as np

from thes.pipeline.context import BuildContext
from thes.pipeline.stages.scoring import score_measures
from thes.pipeline.workers import Workers
from thes.pos import POS
from thes.scoring.measures import SCORING_VERSION
from thes.scoring.tasks import count_table_rows
from thes.store.catalog import write_catalog
from thes.store.counts import COUNT_DTYPE, FEATURE_DTYPE, write_counts, write_counts_part
from thes.store.index import Index
from thes.store.manifest import ComponentName, Manifest
from thes.store.options import BuildOptions
from thes.store.pattern_pairs import PATTERN_PAIR_DTYPE, write_pattern_pairs
from thes.store.strings import encode_strings
from thes.store.vectors import VectorTable
from thes.store.vocabulary import TERM_DTYPE, write_vocabulary
from thes.store.writer import open_writer


def split_word(word):
    lemma, _, pos = word.rpartition("/")
    return (lemma, POS.index(pos)) if lemma and pos in POS else (word, POS.index("noun"))


def get_word_id(index, word):
    lemma, pos = split_word(word)
    vocabulary = index.vocabulary
    return next(
        word_id
        for word_id in vocabulary.find_word_ids(lemma)
        if (vocabulary.lemmas[word_id], vocabulary.pos[word_id]) == (lemma, pos)
    )


def make_index(
    index_directory,
    triples,
    *,
    measures=("lin", "synonym"),
    min_count=1,
    top=200,
    lang="en",
    frequency=None,
    forms=None,
    terms=None,
    pattern_pairs=None,
    clauses=None,
    workers=None,
):
    """Write, commit and open an index. It has no sentences.

    triples        {(head, relation, dependent): count}; the inverses are added
    frequency      {word: count}; by default a word's count in the triples
    forms          {word: [attested forms]}
    terms          {term: its head word}
    pattern_pairs  {pattern: {(first, second): count}}
    """
    forms = {split_word(word): word_forms for word, word_forms in (forms or {}).items()}
    counts, frequencies = Counter(), Counter()
    for (head, relation, dependent), count in triples.items():
        head, dependent = split_word(head), split_word(dependent)
        counts[head, relation, dependent] += count
        counts[dependent, f"{relation}-of", head] += count
        frequencies[head] += count
        frequencies[dependent] += count
    frequencies = {
        **frequencies,
        **{split_word(word): count for word, count in (frequency or {}).items()},
    }
    words = sorted(frequencies, key=lambda word: (-frequencies[word], word))
    id_by_word = {word: word_id for word_id, word in enumerate(words)}
    if clauses is None:
        clauses = sum(count for triple, count in triples.items() if triple[1] in ("subj", "obj"))

    def make_records(pairs, dtype):
        rows = [
            (id_by_word[split_word(a)], id_by_word[split_word(b)], value)
            for (a, b), value in pairs.items()
        ]
        return np.array(sorted(rows), dtype)

    form_entries = [
        (form, id_by_word[word]) for word in words for form in forms.get(word, [word[0]])
    ]
    with open_writer(index_directory) as writer:
        paths = {
            "vocabulary": write_vocabulary(
                writer.make_component_path("vocabulary"),
                encode_strings([lemma for lemma, _ in words]),
                np.array([pos for _, pos in words]),
                np.array([frequencies[word] for word in words]),
                encode_strings([form for form, _ in form_entries]),
                np.bincount([word for _, word in form_entries]),
                make_records(dict.fromkeys((terms or {}).items(), 1.0), TERM_DTYPE),
            ),
            "counts": _write_counts(writer, counts, id_by_word, clauses),
            ComponentName.PATTERN_PAIRS: write_pattern_pairs(
                writer.make_component_path(ComponentName.PATTERN_PAIRS),
                {
                    pattern: make_records(pairs, PATTERN_PAIR_DTYPE)
                    for pattern, pairs in (pattern_pairs or {}).items()
                },
            ),
            "catalog": write_catalog(writer.make_component_path("catalog"), [], []),
        }
        manifest = Manifest(
            options=BuildOptions(terms=bool(terms), min_count=min_count, top=top),
            paths=[],
            lang=lang,
            parser="",
            min_count=min_count,
            components={},
            word_count=sum(frequencies.values()),
            triple_count=sum(counts.values()),
        ).add_components({component: path.name for component, path in paths.items()}, version=0)
        if "hybrid" in measures:
            vectors_path = _write_random_vectors(writer, Index(writer.directory, manifest))
            manifest = manifest.add_components({"vectors": vectors_path.name}, version=0)
        context = BuildContext(writer, workers or Workers())
        paths = score_measures(Index(writer.directory, manifest), measures, context, None)
        file_names = {component: path.name for component, path in paths.items()}
        writer.commit(manifest.add_components(file_names, SCORING_VERSION))
    return Index.open(index_directory)


def _write_random_vectors(writer, index):
    rng, row_count = np.random.default_rng(0), count_table_rows(index)
    vectors = rng.normal(size=(row_count, 16)).astype(np.float16)
    weights = rng.integers(-20, 20, 16).astype(np.int8)
    table = VectorTable(np.zeros(row_count, np.uint64), vectors, weights, "random", "generic")
    return table.write(writer.make_component_path("vectors"))


def _write_counts(writer, counts, id_by_word, clauses):
    forward_relations = sorted({relation.removesuffix("-of") for _, relation, _ in counts})
    relations = [name for relation in forward_relations for name in (relation, f"{relation}-of")]
    entries, totals = [], Counter()
    for (word, relation, other), count in counts.items():
        feature = id_by_word[other], relations.index(relation)
        entries.append((id_by_word[word], feature, count))
        totals[feature] += count
    features = {feature: feature_id for feature_id, feature in enumerate(sorted(totals))}
    part_path = write_counts_part(
        writer.scratch_directory / "counts",
        np.bincount([word for word, _, _ in entries], minlength=len(id_by_word)),
        np.array(
            [(features[feature], count) for _, feature, count in sorted(entries)], COUNT_DTYPE
        ),
    )
    feature_records = np.array([(*feature, totals[feature]) for feature in features], FEATURE_DTYPE)
    return write_counts(
        writer.make_component_path("counts"), [part_path], feature_records, relations, clauses
    )


def make_random_triples(seed, word_count=40, triple_count=3000):
    """Return triples over `word_count` words in each of four parts of speech, Zipf-distributed."""
    templates = [
        ("verb", "subj", "noun"),
        ("verb", "obj", "noun"),
        ("verb", "obj", "name"),
        ("verb", "prep_in", "noun"),
        ("noun", "prep_of", "noun"),
        ("noun", "adj-mod", "adj"),
        ("noun", "conj", "noun"),
        ("adj", "conj", "adj"),
    ]
    rng, triples = random.Random(seed), Counter()
    rank_weights = [1 / rank for rank in range(1, word_count + 1)]
    for head_pos, relation, dependent_pos in rng.choices(templates, k=triple_count):
        head, dependent = rng.choices(range(word_count), rank_weights, k=2)
        triples[f"w{head}/{head_pos}", relation, f"w{dependent}/{dependent_pos}"] += 1
    return dict(triples)
