"""The comparison of two indexes."""

import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import rel_entr
from scipy.stats import binom
from synthetic import make_index

import thes
from thes.cli import main
from thes.query.divergence import _compute_null_moments, compute_divergence

SHARED = {
    (f"{verb}/verb", "obj", noun): 12
    for verbs, nouns in (("feed pet", "cat dog"), ("click plug", "keyboard screen"))
    for verb in verbs.split()
    for noun in nouns.split()
}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """`mouse` is an animal in the first index, and a device in the second, five times larger."""
    directory = tmp_path_factory.mktemp("comparison")
    for name, verbs, scale in (("old", "feed pet see", 1), ("new", "click plug see", 5)):
        triples = SHARED | {(f"{verb}/verb", "obj", "mouse"): 12 for verb in verbs.split()}
        triples[f"{name}ify/verb", "obj", f"{name}ness"] = 12
        make_index(directory / name, {triple: count * scale for triple, count in triples.items()})
    return thes.Thesaurus.open(directory / "old"), thes.Thesaurus.open(directory / "new")


@pytest.mark.parametrize(("size", "share"), [(1, 0.5), (2, 0.2), (15, 0.5), (400, 0.01)])
def test_null_moments_equal_sums_over_binomial(size, share):
    counts = np.arange(size + 1)
    observed, expected = [counts, size - counts], [[size * share], [size * (1 - share)]]
    g_squared = 2 * rel_entr(observed, expected).sum(0)
    probabilities = binom.pmf(counts, size, share)
    covariance = np.cov(g_squared, counts, aweights=probabilities, ddof=0)
    moments = _compute_null_moments(np.array([size]), np.array([share]))
    assert moments[:, 0] == pytest.approx([probabilities @ g_squared, *covariance[0]], abs=1e-6)


@pytest.mark.parametrize("ratio", [1, 5])
@pytest.mark.parametrize("use_count", [30, 300, 30_000])
def test_divergence_ignores_frequency_and_corpus_size(use_count, ratio):
    rng, probabilities = np.random.default_rng(0), 1 / np.arange(1, 501)
    probabilities /= probabilities.sum()

    def compute_scores(other_probabilities):
        first = rng.multinomial(use_count, probabilities, 100)
        second = rng.multinomial(use_count * ratio, other_probabilities, 100)
        word_indices, context_indices = np.nonzero(first + second)
        counts = np.array([first, second])[:, word_indices, context_indices]
        return compute_divergence(counts, word_indices, context_indices // 50, 100)

    assert compute_scores(probabilities).mean() < 0.01
    assert compute_scores(probabilities[::-1]).mean() > 0.25


def test_changed_word_is_first_in_both_directions(indexes):
    old, new = indexes
    first, *others = old.compare(new, "noun")
    assert (first.word, first.frequency, first.other_frequency) == ("mouse", 36, 180)
    assert {context.other for context in first.contexts} == {"feed", "pet"}
    assert {context.other for context in first.other_contexts} == {"click", "plug"}
    assert [row.score for row in others] == [0] * 4
    assert new.compare(old.index.folder, "noun")[0].score == pytest.approx(first.score)
    assert not any(row.score for row in old.compare(old))
    assert old.compare(new, min_frequency=1000) == []


def test_ranking_is_cached_per_version_of_the_other_index(indexes, tmp_path, monkeypatch):
    old, new = indexes
    expected = old.compare(new, "noun")
    with monkeypatch.context() as patch:
        patch.setattr("thes.query.comparison.compute_divergence", None)
        assert thes.Thesaurus.open(old.index.folder).compare(new, "noun", 2) == expected[:2]
    for source in indexes:
        shutil.rmtree(tmp_path / "other", ignore_errors=True)
        other = shutil.copytree(source.index.folder, tmp_path / "other")
        assert (old.compare(other, "noun") == expected) == (source is new)


def test_word_evidence_is_split_by_corpus(indexes):
    old, new = indexes
    assert {row.item: row.side for row in old.compare_word(new, "mouse")} == {
        **dict.fromkeys(["cat", "dog", "feed", "pet"], "this"),
        **dict.fromkeys(["keyboard", "screen", "click", "plug"], "other"),
        "see": "both",
    }
    assert {row.side for row in old.compare_word(new, "newness")} == {"other"}
    with pytest.raises(thes.AbsentWordError):
        old.compare_word(new, "absent")


def test_command_prints_ranking_and_evidence(indexes):
    old, new = (str(thesaurus.index.folder) for thesaurus in indexes)

    def run_command(*arguments):
        return CliRunner().invoke(main, ["compare", new, "--index", old, *arguments]).stdout

    assert json.loads(run_command("--pos", "noun", "--format", "json"))[0]["word"] == "mouse"
    assert "36:180" in run_command()
    assert "obj-of click" in run_command("--word", "mouse")
