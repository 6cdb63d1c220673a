"""The correction of confidences by an editor's decisions."""

import pytest
from synonym_pairs import make_synonym_pair_index

import thes
from thes.review.candidates import candidates

NOUN_PAIRS = [(f"n{letter}", f"m{letter}") for letter in "abcdefgh"]
VERB_PAIRS = [(f"v{letter}/verb", f"w{letter}/verb") for letter in "abcdefgh"]
ADJECTIVE_TRIPLES = [[f"{stem}{letter}/adj" for letter in "abc"] for stem in "xy"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    groups = NOUN_PAIRS + VERB_PAIRS + ADJECTIVE_TRIPLES
    return make_synonym_pair_index(tmp_path_factory.mktemp("index"), groups)


@pytest.fixture
def decisions(tmp_path):
    return thes.Decisions(tmp_path / "decisions.tsv")


def read_confidences(index, decisions):
    return {pair.key[::2]: pair.confidence for pair in candidates(index, decisions, decided=True)}


@pytest.mark.parametrize("accepted_pos", ["noun", "verb"])
def test_queue_follows_the_accepted_part_of_speech(index, decisions, accepted_pos):
    for letter in "abcdef":
        for pos, first, second in (("noun", "n", "m"), ("verb", "v", "w")):
            answer = "accept" if pos == accepted_pos else "reject"
            decisions.decide(first + letter, pos, second + letter, answer)
    assert [pair.pos for pair in candidates(index, decisions, top=2)] == [accepted_pos] * 2


def test_common_accepted_synonym_raises_confidence(index, decisions):
    decisions.decide("xa", "adj", "xb", "accept")
    decisions.decide("xa", "adj", "xc", "accept")
    decisions.decide("ya", "adj", "yb", "accept")
    confidences = read_confidences(index, decisions)
    assert 1 - confidences["xb", "xc"] < (1 - confidences["yb", "yc"]) / 2


def test_withdrawal_restores_confidences(index, decisions):
    before = read_confidences(index, decisions)
    decisions.decide("na", "noun", "ma", "accept")
    assert read_confidences(index, decisions)["mb", "nb"] > before["mb", "nb"]
    decisions.decide("na", "noun", "ma", None)
    assert read_confidences(index, decisions) == before
