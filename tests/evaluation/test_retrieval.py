"""Retrieval evaluation: BM25 against bm25s, the input formats, and the report."""

import json
import math
import random

import bm25s
import numpy as np
import pytest
from click.testing import CliRunner
from search_corpus import build_documents, make_documents

import thes
from thes.cli import main
from thes.evaluation.bm25 import Bm25Scorer, quantize_lengths
from thes.evaluation.errors import EvaluationError
from thes.evaluation.judgments import read_judgments, read_queries
from thes.export.search.analysis import Analyzer
from thes.export.search.term_counts import count_terms
from thes.export.search.tiers import TierRules


def test_bm25_matches_bm25s_and_merges_synonyms():
    rng, analyzer = random.Random(0), Analyzer("en")
    # Lucene stores these lengths exactly.
    documents = [[f"w{rng.randrange(30)}" for _ in range(rng.randint(1, 23))] for _ in range(50)]
    scorer, rules = Bm25Scorer(count_terms(documents, analyzer), analyzer), TierRules(analyzer)
    oracle = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    oracle.index(documents, show_progress=False)
    expected = oracle.get_scores(["w1", "w2", "w2"])
    assert scorer.score_query("W1 the w2 w2", rules) == pytest.approx(expected, rel=1e-5)

    rules.add_rule(["w1"], ["w2 w3"])
    first, second, third = (oracle.get_scores([word]) for word in ("w1", "w2", "w3"))
    expected = first + (second + third) * (second * third > 0)
    assert scorer.score_query("w1", rules) == pytest.approx(expected, rel=1e-5)

    rules.add_rule(["w1"], ["w2"])
    merged = [["w1" if word == "w2" else word for word in words] for words in documents]
    oracle.index(merged, show_progress=False)
    scores, expected = scorer.score_query("w1", rules), oracle.get_scores(["w1"])
    assert scores / scores.max() == pytest.approx(expected / expected.max(), rel=1e-5)


def test_lengths_keep_four_significant_bits():
    assert quantize_lengths(np.array([0, 23, 39, 41, 100])).tolist() == [0, 23, 39, 40, 96]


@pytest.mark.parametrize(
    "text",
    [
        '{"_id": "51", "text": "cats & dogs"}\r\n\r\n',
        "\ufeff51\tcats & dogs\n",
        "<top>\n<num> Number: 051\n<title> Topic: cats & dogs\n\n<desc> Pets.\n</top>\n",
        '<topics><topic number="51"><query>cats &amp; dogs</query></topic></topics>',
    ],
)
def test_query_formats(tmp_path, text):
    (tmp_path / "queries").write_text(text)
    assert read_queries(tmp_path / "queries") == {"51": "cats & dogs"}


@pytest.mark.parametrize(
    "text", ["query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t0\n", "1 0 a 2\r\n1 Q0 b -1\r\n"]
)
def test_judgment_formats(tmp_path, text):
    (tmp_path / "qrels").write_text(text)
    assert read_judgments(tmp_path / "qrels") == {"1": {"a": 2}}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    documents = make_documents() | dict.fromkeys(("original", "duplicate"), ["walrus/NOUN"])
    return build_documents(tmp_path_factory.mktemp("retrieval"), documents)


def write_inputs(directory, qrels):
    (directory / "queries").write_text("1\tkidney\n2\twalrus\n3\tunheard\n4\tunjudged\n")
    (directory / "qrels").write_text(qrels)
    return directory / "queries", directory / "qrels"


def test_report_has_expected_scores(index, tmp_path):
    # Two of the eight documents on the kidney lack that word.
    qrels = "".join(f"1 0 kidney-{i} 1\n" for i in range(8)) + "2 0 duplicate 1\n3 0 eye-0 1\n"
    paths = write_inputs(tmp_path, qrels)
    report = thes.evaluate_retrieval(*paths, index)
    discounts = [1 / math.log2(rank + 2) for rank in range(8)]
    gain = 1 - sum(discounts[:6]) / sum(discounts)
    assert [(row.query_id, row.with_rules, row.gain) for row in report.queries] == [
        ("1", 1, pytest.approx(gain)),
        ("2", pytest.approx(discounts[1]), 0),
        ("3", 0, 0),
    ]
    ndcg, recall = report.means
    assert (recall.baseline, recall.with_rules) == pytest.approx(((6 / 8 + 1) / 3, 2 / 3))
    assert ndcg.gain_high == pytest.approx(gain / 3 * (1 + 4.3027), rel=1e-4)

    arguments = ["evaluate", "--queries", paths[0], "--qrels", paths[1], "--index", index]
    assert "Most helped" in CliRunner().invoke(main, list(map(str, arguments))).stdout
    arguments += ["--rules", "opensearch", "--format", "json"]
    rows = json.loads(CliRunner().invoke(main, list(map(str, arguments))).stdout)
    assert rows[0]["gain"] == pytest.approx(gain / 3)


@pytest.mark.parametrize(
    "qrels, message",
    [
        ("9 0 eye-0 1\n", "No query .* has a judgment"),
        ("1 0 other 1\n", "No relevant document is in the index"),
        ("1 0 eye-0 1\n1 0 eye-1 high\n", "line 2"),
        ("1 0 eye-0 0\n", "no judgment with a grade above 0"),
    ],
)
def test_mismatched_inputs_are_refused(index, tmp_path, qrels, message):
    with pytest.raises(EvaluationError, match=message):
        thes.evaluate_retrieval(*write_inputs(tmp_path, qrels), index)
