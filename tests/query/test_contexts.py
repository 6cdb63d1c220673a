from math import log2

import pytest
from query_index import TRIPLES
from synthetic import make_index

from thes import Thesaurus
from thes.query import triples
from thes.query.results import Term

OBJECT_COUNT = sum(count for (_, relation, _), count in TRIPLES.items() if relation == "obj")


def test_sketch_reports_count_score_and_log_dice(thesaurus):
    rows = {row.other: row for row in thesaurus.sketch("drink", "verb")}
    tea = rows["tea"]
    assert (tea.relation, tea.count, tea.relation_count) == ("obj", 8, 25)
    assert tea.score == pytest.approx(log2(8 * OBJECT_COUNT / (25 * 13)))
    assert tea.log_dice == pytest.approx(14 + log2(2 * 8 / (25 + 13)))
    assert rows["it"].score == 0


def test_sketch_ranks_singletons_last(tmp_path):
    counts = {
        ("quaff/verb", "obj", "perry"): 1,
        ("quaff/verb", "obj", "ale"): 2,
        ("buy/verb", "obj", "ale"): 50,
    }
    thesaurus = Thesaurus(make_index(tmp_path, counts, measures=["lin"]))
    assert [row.other for row in thesaurus.sketch("quaff")] == ["ale", "perry"]
    assert [row.other for row in thesaurus.sketch("quaff", sort="score")] == ["perry", "ale"]


def test_sketch_scores_verb_objects_with_hindle_1990(thesaurus):
    rows = thesaurus.sketch("drink", "verb", measure="hindle-1990", relation="obj", sort="score")
    assert [row.other for row in rows] == ["mead", "tea", "wine", "beer", "it"]
    assert rows[1].score == pytest.approx(log2(8 * OBJECT_COUNT / (13 * 25)))


def test_top_applies_to_each_relation(thesaurus):
    rows = thesaurus.sketch("happy", top=1)
    assert [(row.relation, row.other) for row in rows] == [
        ("adj-mod-of", "day"),
        ("conj", "unhappy"),
    ]
    assert thesaurus.sketch("happy", relation="prep_under") == []


def test_diff_assigns_contexts_to_sides(thesaurus):
    rows = thesaurus.diff("wine", "beer")
    assert [(row.side, row.other, row.count, row.neighbor_count) for row in rows] == [
        ("word", "uncork", 5, 0),
        ("word", "sip", 3, 0),
        ("both", "drink", 7, 6),
        ("both", "spill", 2, 2),
        ("neighbor", "brew", 0, 9),
    ]
    assert rows[0].neighbor_log_dice is None
    assert [row.other for row in thesaurus.diff("beer", "wine", top=1)] == [
        "brew",
        "drink",
        "uncork",
    ]


def test_triples_are_complete_across_batch_boundaries(thesaurus, monkeypatch):
    monkeypatch.setattr(triples, "_READ_BATCH_SIZE", 7)
    rows = list(thesaurus.triples())
    assert len(set(rows)) == len(rows) == 2 * len(TRIPLES)
    assert sum(row.count for row in rows) == 2 * sum(TRIPLES.values())
    assert set(thesaurus.triples("wine")) == {row for row in rows if row.word == "wine"}
    expected = [row for row in rows if (row.pos, row.relation) == ("name", "obj-of")]
    assert list(thesaurus.triples(pos="name", relation="obj-of")) == expected
    text = "".join(thesaurus.triple_text(lambda name, value: f"{name}={value};"))
    assert text == "".join(f"{name}={value};" for row in rows for name, value in vars(row).items())


def test_terms_include_head_and_abbreviations(thesaurus):
    assert thesaurus.terms() == [Term("tax return", "noun", 1.0, 5, "return", ("TR",))]
    assert thesaurus.terms("name") == []


def test_info_matches_query_results(sample_thesaurus):
    info = sample_thesaurus.info()
    headwords = sample_thesaurus.complete("", top=None)
    assert info.headwords == len(headwords)
    assert info.verbs == sum(word.pos == "verb" for word in headwords) > 0
    assert info.min_count <= min(word.frequency for word in headwords)
    assert 0 < info.terms <= sum(" " in word.word for word in headwords)
