"""The scoring stage as a whole."""

import os
import subprocess
import sys

import numpy as np
import pytest
from synthetic import get_word_id, make_index, make_random_triples

from thes.errors import StoreError
from thes.pipeline.stages import scoring
from thes.pipeline.workers import Workers, start_local_workers
from thes.scoring import ranking, weights
from thes.scoring.measures import DEFAULT_MEASURES, MEASURES
from thes.scoring.pair_scorer import PairScorer
from thes.store.index import Index

CORPUS_MEASURES = ("lin", "synonym")
FRUIT_TRIPLES = {("eat/verb", "obj", name): 2 for name in ("pear", "Fig", "apple")}
FRUIT_TRIPLES |= {("drive/verb", "obj", "car"): 9, ("eat/verb", "obj", "quince"): 4}
FRUIT_TRIPLES |= {("see/verb", "obj", "it/pron"): 5, ("eat/verb", "obj", "that/pron"): 2}


def read_neighbors(index, word, measure="lin"):
    row = index.get_neighbor_table(measure).read_row(get_word_id(index, word))
    return [index.vocabulary.lemmas[other] for other in row["neighbor"]]


def read_table_bytes(index, measure):
    table = index.get_neighbor_table(measure)
    return (
        table.row_starts.tobytes(),
        table.read_rows(0, len(table)).tobytes(),
        table.best_neighbor.tobytes(),
    )


@pytest.mark.parametrize("measure", ["lin", "cosine"])
def test_ties_break_alphabetically_at_top(tmp_path, measure):
    index = make_index(tmp_path, FRUIT_TRIPLES, measures=[measure], top=2)
    assert read_neighbors(index, "pear", measure) == ["apple", "Fig"]


def test_isolated_and_function_words_have_no_neighbors(tmp_path):
    index = make_index(tmp_path, FRUIT_TRIPLES)
    table = index.get_neighbor_table("lin")
    car, pronoun, pear = (get_word_id(index, word) for word in ("car", "that/pron", "pear"))
    assert read_neighbors(index, "car") == read_neighbors(index, "that/pron") == []
    assert car in table.headwords
    assert pronoun not in table.headwords
    assert table.best_neighbor[[car, pronoun, pear]].tolist() == [
        -1,
        -1,
        get_word_id(index, "apple"),
    ]
    assert table.best_score[[car, pear]].tolist() == [0, 1]


@pytest.mark.parametrize("measure", CORPUS_MEASURES)
def test_rare_word_is_unlisted_but_scorable(tmp_path, measure):
    index = make_index(tmp_path, FRUIT_TRIPLES, min_count=3)
    assert read_neighbors(index, "quince", measure) == read_neighbors(index, "pear", measure) == []
    assert (
        PairScorer(index, measure).score_pair(
            get_word_id(index, "pear"), get_word_id(index, "quince")
        )
        > 0
    )


@pytest.mark.parametrize("measure", CORPUS_MEASURES)
def test_term_is_not_neighbor_of_its_head(tmp_path, measure):
    terms = dict.fromkeys(["crab apple", "wild crab apple", "rose apple"], "apple")
    index = make_index(
        tmp_path, FRUIT_TRIPLES | {("eat/verb", "obj", t): 2 for t in terms}, terms=terms
    )
    others = {"pear", "Fig", "quince"}
    assert set(read_neighbors(index, "apple", measure)) == others
    assert set(read_neighbors(index, "crab apple", measure)) == {"rose apple", *others}
    assert set(read_neighbors(index, "wild crab apple", measure)) == {"rose apple", *others}


@pytest.mark.parametrize(
    ("triples", "options"),
    [({}, {}), ({}, {"frequency": {"lone": 3}}), (FRUIT_TRIPLES, {"min_count": 1000})],
)
def test_empty_tables(tmp_path, triples, options):
    index = make_index(tmp_path, triples, measures=list(MEASURES), **options)
    for measure in MEASURES:
        table = index.get_neighbor_table(measure)
        assert len(table) == index.vocabulary.count_frequent_words(index.manifest.min_count)
        assert len(table.read_rows(0, len(table))) == 0
        assert PairScorer(index, measure).compute_score_matrix([]).shape == (0, 0)


def test_word_without_contexts_scores_zero(tmp_path):
    index = make_index(tmp_path, FRUIT_TRIPLES, measures=list(MEASURES), frequency={"lone": 3})
    lone, pear = get_word_id(index, "lone"), get_word_id(index, "pear")
    for measure in MEASURES.keys() - {"hybrid"}:
        scorer = PairScorer(index, measure)
        assert scorer.score_pair(lone, pear) == scorer.score_pair(lone, lone) == 0
        assert scorer.compute_score_matrix([lone, pear])[0].tolist() == [0, 0]
        assert (
            scorer.count_shared_features(lone, [pear]).tolist()
            == scorer.count_shared_features(pear, [lone]).tolist()
            == [0]
        )


def test_results_are_independent_of_workers_and_batch_sizes(tmp_path, monkeypatch):
    triples = make_random_triples(2, word_count=150, triple_count=6000)
    serial = make_index(tmp_path / "serial", triples, top=20, measures=DEFAULT_MEASURES)
    monkeypatch.setattr(ranking, "QUERY_BATCH_SIZE", 50)
    monkeypatch.setattr(scoring, "_NEIGHBOR_BATCH_SIZE", 20_000)
    monkeypatch.setattr(weights, "_COUNT_BATCH_SIZE", 1000)
    with start_local_workers(2) as workers:
        parallel = make_index(
            tmp_path / "parallel", triples, top=20, workers=workers, measures=DEFAULT_MEASURES
        )
    for measure in DEFAULT_MEASURES:
        assert read_table_bytes(serial, measure) == read_table_bytes(parallel, measure)


def test_smaller_top_is_prefix_of_larger_top(tmp_path):
    triples = make_random_triples(3)
    short, long = (make_index(tmp_path / str(top), triples, top=top) for top in (2, 200))
    for measure in CORPUS_MEASURES:
        tables = [index.get_neighbor_table(measure) for index in (short, long)]
        for word in tables[0].headwords:
            assert np.array_equal(tables[0].read_row(word), tables[1].read_row(word)[:2])


def test_results_are_independent_of_search_parts(tmp_path):
    triples = make_random_triples(2, word_count=150, triple_count=6000)
    workers = Workers()
    workers.count = 32
    whole, split = (
        make_index(tmp_path / name, triples, top=20, measures=DEFAULT_MEASURES, **options)
        for name, options in (("whole", {}), ("split", {"workers": workers}))
    )
    for measure in DEFAULT_MEASURES:
        assert read_table_bytes(whole, measure) == read_table_bytes(split, measure)
    assert whole.pairs.records.tobytes() == split.pairs.records.tobytes()


def test_generic_cpu_gives_the_same_tables_and_compiles_each_kernel_once(tmp_path):
    # A new process, because other tests have already compiled the kernels in this one.
    code = f"""
import sys
sys.path[:0] = {sys.path!r}
from pathlib import Path
from synthetic import make_index, make_random_triples
from thes.scoring import kernels, selection
from thes.scoring.measures import MEASURES

make_index(Path(sys.argv[1]), make_random_triples(4), measures=list(MEASURES))
functions = kernels.split_entries, kernels.compute_common_overlaps, kernels.add_rare_overlaps
functions += kernels.count_common_features, selection._collect_keys, selection._prune_rows
assert [len(function.signatures) for function in functions] == [1] * 6
"""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-c", code, tmp_path / "generic"], env=environment, check=True)
    actual = Index.open(tmp_path / "generic")
    expected = make_index(tmp_path / "host", make_random_triples(4), measures=list(MEASURES))
    for measure in expected.measures:
        assert read_table_bytes(actual, measure) == read_table_bytes(expected, measure)


def test_missing_hybrid_table_error_names_command(tmp_path):
    index = make_index(tmp_path, FRUIT_TRIPLES, measures=["lin"])
    assert (
        PairScorer(index, "dice").score_pair(*(get_word_id(index, w) for w in ("pear", "Fig"))) == 1
    )
    with pytest.raises(StoreError, match="thes score --measure hybrid"):
        PairScorer(index, "hybrid").score_pair(0, 1)


def test_import_loads_neither_numba_nor_scipy():
    code = "import sys, thes.scoring.pair_scorer, thes.pipeline.stages.scoring; print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numba", "scipy"} & set(process.stdout.split())
