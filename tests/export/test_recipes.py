"""The recipes of the how-to page, run as written on temporary Solr and PostgreSQL servers."""

import os
import shutil
from pathlib import Path

import pytest
from search_engines import start_solr

import thes

DOCUMENTS = {
    "email": "Send an e-mail today.",
    "message": "A short message.",
    "statute": "The statute of limitations has run.",
    "deadline": "The deadline has passed.",
    "brief": "A legal brief.",
    "memo": "A legal memo.",
    "aid": "Legal aid.",
    "diol": "It forms a 1,2-diol.",
    "glycol": "Glycol freezes.",
    "kidney": "The kidney filters blood.",
    "renal": "The renal artery narrows.",
}
ACCEPTED_PAIRS = [
    ("e-mail", "message"),
    ("statute of limitations", "deadline"),
    ("legal brief", "legal memo"),
    ("1,2-diol", "glycol"),
]


@pytest.fixture(scope="module")
def reviewed_index(topic_index, tmp_path_factory):
    index = shutil.copytree(topic_index, tmp_path_factory.mktemp("recipes") / "index")
    (index / "thes-index.decisions").unlink(missing_ok=True)
    for word, neighbor in ACCEPTED_PAIRS:
        thes.Decisions.of(index).decide(word, "noun", neighbor, "accept")
    return index


@pytest.fixture(scope="module", params=["solr", "postgres"])
def engine(request, reviewed_index, require_dependency):
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        postgres.load_collection(reviewed_index, DOCUMENTS)
        yield postgres
        return
    prefix = require_dependency(os.environ.get("THES_SOLR_PREFIX"), "THES_SOLR_PREFIX")
    with start_solr(Path(prefix)) as solr:
        solr.load_collection(reviewed_index, DOCUMENTS)
        yield solr


# One test for each server, so that parallel test processes do not start it several times.
def test_recipes_find_hyphenated_multi_word_and_related_terms(engine):
    expected = {
        ("weighted", "E-mail"): ["email", "message"],
        ("weighted", "message"): ["message", "email"],
        ("weighted", "statute of limitations"): ["statute", "deadline"],
        ("weighted", "deadline"): ["deadline", "statute"],
        ("weighted", "1,2-diol"): ["diol", "glycol"],
        ("weighted", "glycol"): ["glycol", "diol"],
        ("weighted", "legal brief"): ["brief", "memo"],
        ("weighted", "kidneys"): ["kidney", "renal"],
        ("plain", "E-mail"): ["email", "message"],
        ("plain", "message"): ["email", "message"],
        ("plain", "glycol"): ["diol", "glycol"],
        ("plain", "legal brief"): ["brief", "memo"],
    }
    actual = {}
    for rules, query in expected:
        ids = engine.run_documented_search(rules, query)
        actual[rules, query] = sorted(ids[:2]) if rules == "plain" else ids[:2]
    assert actual == expected
