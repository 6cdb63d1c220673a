"""Compare-and-set changes, and the cached table of the decisions file."""

import random
from functools import partial

import pytest
from synonym_pairs import make_synonym_pair_index

from thes.errors import UsageError
from thes.review.candidates import rank_candidates
from thes.review.decisions import DecisionChange, Decisions, resolve_decisions
from thes.review.session import ReviewSession


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return make_synonym_pair_index(tmp_path_factory.mktemp("changes") / "index")


@pytest.fixture
def decisions(index, tmp_path):
    return Decisions.of(index.folder, tmp_path / "decisions.tsv")


def test_change_applies_only_if_previous_matches(decisions):
    decisions.decide("car", "noun", "automobile", "accept")
    stale = DecisionChange("automobile", "noun", "cars", "reject")
    new = DecisionChange("car", "noun", "jalopy", "accept")
    result = decisions.apply_changes([stale, new])
    assert result.applied == (new,)
    assert result.conflicts == (DecisionChange("automobile", "noun", "cars", "reject", "accept"),)
    assert decisions.apply_changes([new.invert()]).conflicts == ()
    assert [entry.decision for entry in decisions.read_entries()] == ["accept"]


def test_invalid_change_saves_nothing(decisions):
    changes = [DecisionChange("a", "noun", word, "accept") for word in "ba"]
    with pytest.raises(UsageError, match="two different words"):
        decisions.apply_changes(changes)
    assert not decisions.path.exists()


def test_search_filters_newest_first(decisions):
    decisions.decide("Café", "noun", "bistro", "accept")
    decisions.decide("happy", "adj", "unhappy", "opposite")
    decisions.decide("car", "noun", "cab", "reject")
    assert [entry.word for entry in decisions.search("CA")] == ["car", "Café"]
    assert [entry.word for entry in decisions.search(pos="adj")] == ["happy"]
    assert [entry.word for entry in decisions.search("ca", decision="accept")] == ["Café"]


def test_incremental_table_equals_fresh_parse(decisions, index):
    rng = random.Random(0)
    words = ["car", "cars", "automobile", "brief", "Brief", "short", "summary", "absent"]
    for _ in range(150):
        word, neighbor = rng.sample(words, 2)
        decision = rng.choice(["accept", "reject", "opposite", None])
        decisions.decide(word, rng.choice(["noun", "adj"]), neighbor, decision)
        entries = Decisions(decisions.path).read_entries()
        assert decisions.read_entries() == entries
        assert decisions.load() == resolve_decisions(entries, index)


def test_review_session_keeps_decisions_of_other_editors(decisions, index):
    other_editor = Decisions.of(index.folder, decisions.path)
    session = ReviewSession(partial(rank_candidates, index), decisions)
    first = session.get_current_candidate()
    other_editor.decide(*first.key, "reject")
    assert session.record_answer("accept") == "reject"
    second = session.get_current_candidate()
    assert session.record_answer("accept") is None
    other_editor.decide(*second.key, "opposite")
    assert not session.undo_answer()
    assert decisions.get_decisions([first.key, second.key]) == ["reject", "opposite"]
