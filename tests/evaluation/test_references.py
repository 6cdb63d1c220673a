import shutil
from math import log, sqrt

import numpy as np
import pytest

from thes.evaluation.entries import build_entries, compute_agreement, entry_similarity
from thes.evaluation.errors import EvaluationError
from thes.evaluation.roget import Roget
from thes.evaluation.synonym_metrics import GoldStandard, get_split
from thes.evaluation.taxonomy import compute_wordnet_similarities
from thes.evaluation.wordnet import WordNet


def test_entry_similarity_of_paper_example():
    lin_entry = {"affidavit": 0.13, "prospectus": 0.04, "document": 0.04, "paper": 0.04}
    lin_entry |= dict.fromkeys(
        ["petition", "memorandum", "motion", "lawsuit", "deposition", "slight"], 0.05
    )
    wordnet = {"outline": 0.96, "instrument": 0.84, "summary": 0.84, "law": 0.77}
    wordnet |= {"affidavit": 0.80, "deposition": 0.80}
    wordnet |= dict.fromkeys(["survey", "sketch", "resume", "argument"], 0.74)
    assert entry_similarity(lin_entry, wordnet) == pytest.approx(0.297, abs=0.0005)
    assert entry_similarity(lin_entry, {"recital": 0.77, "saga": 0.77}) == 0
    assert entry_similarity(lin_entry, {}) == entry_similarity({}, {}) == 0


@pytest.mark.parametrize("seed", range(5))
def test_agreement_matches_naive_implementation(seed):
    matrices = np.random.default_rng(seed).integers(-6, 4, (2, 15, 15)).astype(float)
    top_scores = np.zeros_like(matrices)
    for side, word in np.ndindex(2, 15):
        row = matrices[side, word]
        ranked = sorted(
            (-row[column], column) for column in range(15) if column != word and row[column] > 0
        )
        for score, other in ranked[:4]:
            top_scores[side, word, other] = -score
    expected = [a @ b / (sqrt((a @ a) * (b @ b)) or 1) for a, b in zip(*top_scores, strict=True)]
    assert compute_agreement(
        *(build_entries(matrix, 15, 4) for matrix in matrices)
    ) == pytest.approx(expected)


def test_synonyms_and_opposites(wordnet_directory):
    wordnet = WordNet.open(wordnet_directory)
    assert wordnet.get_synonyms("Port", "noun") == {"harbor", "safe haven"}
    assert "small" in wordnet.get_synonyms("little", "adj")
    assert wordnet.get_opposites("big", "adj") == {"little", "small"}
    assert wordnet.get_opposites("large", "adj") == set()
    assert not wordnet.has_word("big", "noun") and not wordnet.has_word("Dover", "name")


def test_simwn_on_small_taxonomy(wordnet_directory):
    nouns = ["beer", "ale", "port", "harbor", "dover"]
    scores = np.array(list(compute_wordnet_similarities(WordNet.open(wordnet_directory), nouns)))
    drink, beer, wine, harbor, dover = (log(count / 16) for count in (9, 4, 2, 4, 1))
    assert scores[0] == pytest.approx([1, 1, 2 * drink / (beer + wine), 0, 0])
    assert scores[2, 3:] == pytest.approx([1, 2 * harbor / (harbor + dover)])
    assert scores == pytest.approx(scores.T)


def test_simwn_matches_the_formula_on_real_wordnet(real_wordnet):
    synsets = real_wordnet.get_synsets("noun")
    cache = {}

    def get_superclasses(offset):
        if offset not in cache:
            cache[offset] = {offset}.union(*map(get_superclasses, synsets[offset].hypernyms))
        return cache[offset]

    counts = dict.fromkeys(synsets, 0)
    for offset, count in real_wordnet.read_noun_counts().items():
        for superclass in get_superclasses(offset):
            counts[superclass] += count + 1
    total = max(counts.values())

    def compute_naive_similarity(a, b):
        return max(
            2
            * log(counts[superclass] / total)
            / (log(counts[sense_a] / total) + log(counts[sense_b] / total))
            for sense_a in real_wordnet.get_senses(a, "noun")
            for sense_b in real_wordnet.get_senses(b, "noun")
            for superclass in get_superclasses(sense_a) & get_superclasses(sense_b)
        )

    nouns = ["brief", "outline", "duty", "tax", "hill", "coast", "blood vessel", "person"]
    expected = np.array([[compute_naive_similarity(a, b) for b in nouns] for a in nouns])
    assert np.array(list(compute_wordnet_similarities(real_wordnet, nouns))) == pytest.approx(
        expected
    )
    assert total > len(synsets) + 90_000  # includes the SemCor counts
    assert "automobile" in real_wordnet.get_synonyms("car", "noun")
    assert {"fall", "descend"} <= real_wordnet.get_opposites("rise", "verb")


def test_open_zipped_wordnet_from_nltk_data(wordnet_directory, tmp_path, monkeypatch):
    shutil.make_archive(tmp_path / "data/corpora/wordnet", "zip", tmp_path, "wordnet")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "data"))
    assert WordNet.open().get_synonyms("beer", "noun") == {"ale"}
    assert sum(WordNet.open(tmp_path / "data/corpora/wordnet.zip").read_noun_counts().values()) == 6


@pytest.mark.parametrize(
    "invalid_line", ["00000011 06 n 01", "00000011 06 n 01 a 0 001 @ 9 n 0000 | b"]
)
def test_damaged_wordnet(wordnet_directory, invalid_line):
    with (wordnet_directory / "data.noun").open("a") as file:
        file.write(invalid_line)
    with pytest.raises(EvaluationError, match="data.noun is missing or damaged"):
        WordNet.open(wordnet_directory).has_word("beer", "noun")


def test_roget_categories_and_similarities(roget_path):
    roget = Roget.open(roget_path)
    assert roget.categories == [
        {"drink", "beer", "ale", "port", "tea", "small-beer", "safe haven"},
        {"harbor", "port", "dock", "dover"},
        {"leaf", "tea"},
    ]
    scores = next(roget.compute_similarities(["port", "beer", "tea", "Dover", "leaf"]))
    shared_and_total_counts = [(10, 10), (7, 7), (7, 8), (4, 4), (1, 2)]
    assert scores == pytest.approx(
        [shared / sqrt(10 * total) for shared, total in shared_and_total_counts]
    )


def test_missing_reference_errors_include_remedy(missing_wordnet, wordnet_directory):
    with pytest.raises(EvaluationError, match="nltk.downloader wordnet"):
        WordNet.open()
    with pytest.raises(EvaluationError, match="not installed.*curl"):
        Roget.open()
    with pytest.raises(EvaluationError, match="is not Project Gutenberg's"):
        Roget.open(wordnet_directory / "data.noun")


def test_gold_standard_metrics(wordnet_directory):
    gold = GoldStandard(
        WordNet.open(wordnet_directory), ["big", "large", "little", "odd", "small"], "adj"
    )
    neighbors = np.array([[4, 1], [0, 2], [-1, -1], [0, 1], [3, 2]])
    values = gold.score_neighbors(neighbors)
    np.testing.assert_equal(values["p@1"], [0, 1, 0, np.nan, 0])
    np.testing.assert_equal(values["recall@10"], [1, 1, 0, np.nan, 1])
    np.testing.assert_equal(values["opposite@1"], [1, np.nan, 0, np.nan, np.nan])
    flag_values = gold.score_opposite_flags(neighbors, np.isin(neighbors, [4, 0]))
    assert (np.nanmean(flag_values["mark-precision"]), np.nanmean(flag_values["mark-recall"])) == (
        0.5,
        1,
    )


def test_splits_are_balanced_and_ignore_case():
    assert 450 < sum(get_split(f"word{number}") == "dev" for number in range(1000)) < 550
    assert all(get_split(word) == get_split(word.upper()) for word in ("duty", "tax", "brief"))
