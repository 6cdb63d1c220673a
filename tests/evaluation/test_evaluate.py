import csv
import json
from statistics import mean, stdev

import pytest
from click.testing import CliRunner
from scipy.stats import spearmanr
from synthetic import get_word_id, make_index, make_random_triples

import thes
from thes.cli import main
from thes.evaluation.entries import entry_similarity
from thes.evaluation.roget import Roget
from thes.scoring.pair_scorer import PairScorer

NOUNS = ["ale", "beer", "dock", "harbor", "port", "tea"]
RATED_PAIRS = [("beer", "ale", 9), ("beers", "tea", 5), ("port", "dock", 6), ("ale", "dock", 1)]


@pytest.fixture
def ratings_path(tmp_path):
    rows = [*RATED_PAIRS, ("beer", "absent", 3), ("beer", "big", 2)]
    (tmp_path / "pairs.txt").write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in rows))
    return tmp_path / "pairs.txt"


def run_evaluate(index, *arguments):
    return CliRunner().invoke(main, ["evaluate", "--index", *map(str, (index.folder, *arguments))])


def score_pair(index, word_a, word_b, measure="lin"):
    return PairScorer(index, measure).score_pair(
        get_word_id(index, word_a), get_word_id(index, word_b)
    )


def test_agreement_matches_entry_similarity(evaluation_index, wordnet_directory, roget_path):
    report = thes.evaluate(evaluation_index.folder, wordnet=wordnet_directory, roget=roget_path)
    results = {"lin": [], "cosine": []}
    for word, row in zip(NOUNS, Roget.open(roget_path).compute_similarities(NOUNS), strict=True):
        reference = {other: value for other, value in zip(NOUNS, row, strict=True) if other != word}
        for measure, values in results.items():
            entry = {
                other: score_pair(evaluation_index, word, other, measure) for other in reference
            }
            values.append(entry_similarity(entry, reference))
    [lin] = report.select("agreement", thesaurus="lin", reference="Roget")
    expected = mean(results["lin"]), stdev(results["lin"]) / 6**0.5, 6
    assert (lin.value, lin.error, lin.count) == pytest.approx(expected, abs=1e-6)
    [difference] = report.select("difference", thesaurus="lin", minus="cosine", reference="Roget")
    differences = [a - b for a, b in zip(*results.values(), strict=True)]
    assert (difference.value, difference.error) == pytest.approx(
        (mean(differences), stdev(differences) / 6**0.5), abs=1e-6
    )


def test_synonyms_by_part_of_speech_band_and_half(evaluation_index, wordnet_directory):
    def select_values(test="p@1", half=None, **fields):
        report = thes.evaluate(
            evaluation_index.folder, wordnet=wordnet_directory, tests="synonyms", half=half
        )
        metrics = report.select(test, **{"thesaurus": "lin", "band": "all", **fields})
        return [(metric.value, metric.count) for metric in metrics]

    assert select_values(pos="noun") == [(2 / 4, 4)]  # beer and ale, but not port and harbor
    assert select_values(pos="noun", band="100-999") == [(1, 1)]
    assert select_values("opposite@1", pos="adj") == [(1, 2)]
    assert (
        select_values(half="dev", pos="all")[0][1] + select_values(half="test", pos="all")[0][1]
        == 8
    )
    assert len(select_values(thesaurus="hindle")) == 1  # nouns only, so no metric for "all"


def test_ratings_report_coverage(evaluation_index, ratings_path, missing_wordnet):
    report = thes.evaluate(evaluation_index.folder, pairs=ratings_path)
    [correlation] = report.select("spearman", thesaurus="lin", pos="all")
    scores = [score_pair(evaluation_index, a.removesuffix("s"), b) for a, b, _ in RATED_PAIRS]
    assert correlation.value == pytest.approx(
        spearmanr(scores, [rating for *_, rating in RATED_PAIRS]).statistic
    )
    assert (correlation.count, correlation.total) == (4, 6)
    assert "wordnet-base" in report.notes[0] and "curl" in report.notes[1]


def test_external_vectors_restrict_shared_words(
    evaluation_index, wordnet_directory, ratings_path, tmp_path
):
    (tmp_path / "v.txt").write_text("3 2\nharbor 1 0\nport 1 0.1\nbeer 0 1\n")
    report = thes.evaluate(
        evaluation_index.folder,
        wordnet=wordnet_directory,
        vectors=tmp_path / "v.txt",
        pairs=[ratings_path],
    )
    metrics = report.select("p@1", pos="noun", band="all")
    assert [metric.count for metric in metrics] == [2] * 5
    assert (metrics[-1].thesaurus, metrics[-1].value) == ("v.txt", 1)
    assert {(metric.value, metric.count) for metric in report.select("spearman")} == {(None, 0)}
    assert [metric.count for metric in report.select("coverage", pos="noun")] == [3]


def test_output_formats_agree(evaluation_index, wordnet_directory, roget_path, ratings_path):
    options = ["--wordnet", wordnet_directory, "--roget", roget_path, "--pairs", ratings_path]
    records = json.loads(run_evaluate(evaluation_index, *options, "--format", "json").stdout)
    lines = run_evaluate(evaluation_index, *options, "--format", "tsv").stdout.splitlines()
    as_text = [
        {key: "" if value is None else str(value) for key, value in row.items()} for row in records
    ]
    assert list(csv.DictReader(lines, delimiter="\t")) == as_text
    table = run_evaluate(evaluation_index, *options).stdout
    for expected in ("Table 1", "lin - cosine", "Opposite@1", f"{records[1]['value']:.4f} ±"):
        assert expected in table


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 1, "apt install wordnet-base"),
        (["--measure", "dice"], 1, "thes score --measure dice"),
        (["--measure", "best"], 2, "Unknown measure"),
        (["--test", "ratings"], 2, "--pairs"),
        (["--pairs", "nowhere.txt"], 1, "Cannot read nowhere.txt"),
        (["--wordnet", "nowhere"], 1, "no WordNet at nowhere"),
        (["--roget", "nowhere"], 1, "curl"),
    ],
)
def test_invalid_arguments(evaluation_index, missing_wordnet, arguments, status, message):
    result = run_evaluate(evaluation_index, *arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_english_references_are_not_applied_to_german(tmp_path, wordnet_directory, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(wordnet_directory))
    index = make_index(tmp_path / "de", make_random_triples(0, 5, 50), lang="de", measures=["lin"])
    with pytest.raises(thes.ThesError, match="English.*--pairs"):
        thes.evaluate(index.folder)
