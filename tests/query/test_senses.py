import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from synthetic import make_index

from thes import Thesaurus

TOPICS_BY_WORD = {"plant": ("fern", "mill"), "moss": ("fern",)}


@pytest.fixture(scope="module")
def topic_thesaurus(tmp_path_factory):
    """Three noun topics with disjoint verbs. `plant` is in two topics and `moss` in one."""
    rng, triples = random.Random(3), {}
    for topic in ("fern", "mill", "coin"):
        nouns = [f"{topic}{number}" for number in range(20)]
        nouns += [word for word, topics in TOPICS_BY_WORD.items() if topic in topics]
        for noun in nouns:
            for verb in rng.sample(range(30), 15):
                triples[f"{topic}ing{verb}/verb", "obj", noun] = rng.randint(2, 6)
    return Thesaurus(make_index(tmp_path_factory.mktemp("topics"), triples))


@pytest.mark.parametrize("measure", ["lin", "synonym"])
def test_polysemous_word_has_two_labelled_senses(topic_thesaurus, measure):
    rows = [
        row for row in topic_thesaurus.senses("plant", measure=measure) if row.neighbor != "moss"
    ]
    assert len(rows) == 40
    assert len({(row.sense, row.neighbor[:4]) for row in rows}) == 2
    assert {row.sense for row in rows} == {1, 2}
    for row in rows:
        assert {context.other[:4] for context in row.contexts} == {row.neighbor[:4]}


def test_monosemous_word_has_one_sense(topic_thesaurus):
    rows = topic_thesaurus.senses("moss")
    assert {row.sense for row in rows} == {1}
    assert [row.neighbor for row in rows] == [
        row.neighbor for row in topic_thesaurus.neighbors("moss", top=99)
    ]


def test_top_applies_to_each_sense(topic_thesaurus):
    assert [row.sense for row in topic_thesaurus.senses("plant", top=2)] == [1, 1, 2, 2]


def test_duty_has_obligation_and_tax_senses(sample_thesaurus):
    sense = {row.neighbor: row.sense for row in sample_thesaurus.senses("duty", "noun")}
    assert sense["obligation"] == sense["responsibility"] != sense["tax"] == sense["taxation"]


def test_comparison_script_separates_pseudo_word(topic_thesaurus):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "benchmark_senses.py"))
    experiment = script["Experiment"](topic_thesaurus.index.folder, "noun", "test")
    case = next(experiment.generate_pseudo_words())
    records = experiment.table.read_row(case.source_ids[0])
    scores = experiment.compute_lin_scores(experiment.merge_contexts(case.source_ids[:1]))
    indices = np.searchsorted(experiment.word_ids, records["neighbor"])
    assert scores[indices] == pytest.approx(records["score"], abs=1e-5)
    clusters = [sense.member_indices for sense in experiment.make_inducer(case).induce_senses()]
    assert experiment.evaluate_clusters(case, clusters)["Separated"]
    single_cluster = [list(range(len(case.neighbor_ids)))]
    assert not experiment.evaluate_clusters(case, single_cluster)["Separated"]
