import shutil

import pytest

import thes
from thes.query import occurrences


def get_highlights(example):
    return [example.sentence[start:stop] for start, stop in example.spans]


@pytest.fixture(scope="module")
def farm_thesaurus(tmp_path_factory):
    """An index whose corpus has been deleted."""
    directory = tmp_path_factory.mktemp("farm_thesaurus")
    (directory / "corpus").mkdir()
    (directory / "corpus" / "farm.txt").write_text(
        "The farmer sold two goats.\n\n"
        "A hungry goat ate the fence.\n\n"
        "She gave the plan up.\n\n"
        "The farmer sold two goats.\n"
    )
    thes.build(directory / "corpus", directory / "index", min_count=1, jobs=1)
    shutil.rmtree(directory / "corpus")
    return thes.Thesaurus.open(directory / "index")


def test_examples_are_distinct_and_have_source_positions(farm_thesaurus):
    rows = sorted(farm_thesaurus.examples("goats"), key=lambda row: row.place)
    assert [(row.sentence, get_highlights(row), row.unit, row.place) for row in rows] == [
        ("The farmer sold two goats.", ["goats"], "line", 1),
        ("A hungry goat ate the fence.", ["goat"], "line", 3),
    ]
    assert rows[0].source.endswith("farm.txt")


@pytest.mark.parametrize(
    ("word", "context", "expected"),
    [
        ("goat", {"relation": "obj-of"}, [["sold", "goats"]]),
        ("goat", {"other": "eats"}, [["goat", "ate"]]),
        ("goat", {"relation": "adj-mod", "other": "hungry"}, [["hungry", "goat"]]),
        ("goat", {"relation": "obj-of", "other": "eat"}, []),
        ("give up", {}, [["gave", "up"]]),
    ],
)
def test_spans_cover_word_and_collocate(farm_thesaurus, word, context, expected):
    assert [get_highlights(row) for row in farm_thesaurus.examples(word, **context)] == expected


def test_arc_occurrences_match_counts_across_chunks(sample_thesaurus, monkeypatch):
    monkeypatch.setattr(occurrences, "_CHUNK_SIZE", 300)
    index = sample_thesaurus.index
    counts, word_id = index.counts, index.vocabulary.find_word_ids("nation")[0]
    for feature_id, count in counts.read_row(word_id)[::60].tolist():
        other_id = int(counts.feature_word[feature_id])
        relation_id = int(counts.feature_relation[feature_id])
        head_id, dependent_id = (other_id, word_id) if relation_id & 1 else (word_id, other_id)
        heads, dependents = occurrences.read_arc_occurrences(
            index.occurrences, head_id, relation_id & ~1, dependent_id, limit=10**9
        )
        assert len(heads) == count
        assert (heads["position"] == dependents["position"] + dependents["head_offset"]).all()


def test_frequent_word_has_short_examples(sample_thesaurus):
    rows = sample_thesaurus.examples("nation", "noun")
    assert len({row.sentence for row in rows}) == 10
    assert {get_highlights(row)[0].lower() for row in rows} <= {"nation", "nations"}
    assert sum(len(row.sentence.split()) for row in rows) / 10 < 35
