from compression import zstd

import numpy as np
import pytest
from scipy.stats import spearmanr
from synthetic import get_word_id

from thes.evaluation.errors import EvaluationError
from thes.evaluation.lsp import LspThesaurus
from thes.evaluation.ratings import compute_spearman, read_ratings
from thes.evaluation.systems import Headwords
from thes.evaluation.vectors import WordVectors

LAYOUTS = {
    "SimLex": ("word1\tword2\tPOS\tSimLex999\tSD(SimLex)\r\ncafé\tbar\tN\t7.5\t0.4\r\n", "noun"),
    "SimVerb": ("café\tbar\tV\t7.5\tNONE\n", "verb"),
    "MEN, lemmas": ("café-j bar-j 7.500000\n", "adj"),
    "MEN, natural": ("café bar 7.5\n\n", None),
    "WordSim": ("Word 1,Word 2,Human (mean),1,2\ncafé,bar,7.5,9,6\n", None),
    "WordSim, annotated": ("# t = topical\nt\tcafé\tbar\t7.5\n", None),
    "raters first": ("Word 1,Word 2,Sub #1,Sub #2,Average Score\ncafé,bar,9,6,7.5\n", None),
    "spreadsheet": ('"a";"b";"note"\n"café";"bar";7,5\n;;\n', None),
    "data frame": (",w1,w2,similarity\n0,café,bar,7.5\n", None),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_read_ratings_layouts(tmp_path, layout, encoding):
    text, pos = LAYOUTS[layout]
    (tmp_path / "pairs").write_bytes(text.encode(encoding))
    assert read_ratings(tmp_path / "pairs") == [("café", "bar", pos, pos, 7.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no rated pairs"), ("a b 1\nc d\n", "Line 2"), ("a\tb\t1\nc\td\tnan\n", "Line 2")],
)
def test_invalid_ratings(tmp_path, text, message):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(EvaluationError, match=message):
        read_ratings(tmp_path / "pairs")


def test_spearman_matches_scipy_with_ties():
    x, y = np.random.default_rng(1).integers(0, 6, (2, 50))
    assert compute_spearman(x, x + y) == pytest.approx(spearmanr(x, x + y).statistic)
    assert np.isnan(compute_spearman(x, np.zeros(50)))


@pytest.fixture
def headwords(evaluation_index):
    return Headwords(evaluation_index.vocabulary, np.arange(len(evaluation_index.vocabulary)))


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.txt.gz", "v.bin.gz", "glove.txt"])
def test_read_gensim_vectors(evaluation_index, headwords, tmp_path, name, run_gensim):
    script = """
        import sys
        import numpy as np
        from gensim.models import KeyedVectors

        path, name, *keys = sys.argv[1:]
        vectors = KeyedVectors(5)
        vectors.add_vectors(keys, np.random.default_rng(0).normal(size=(len(keys), 5)))
        vectors.save_word2vec_format(path, binary="bin" in name, write_header="glove" not in name)
        print(float(vectors.similarity("beer", "ale|noun")))
    """
    keys = ["Beer", "beer", "ale", "ale|noun", "tea_NOUN", "big|verb", "the|det", "dock|NOUN"]
    path = tmp_path / name
    expected_similarity = run_gensim(script, path, name, *keys)
    system = WordVectors("v", path, headwords)
    word_ids = [get_word_id(evaluation_index, word) for word in ("beer", "ale", "tea", "dock")]
    assert set(np.flatnonzero(system.has_word)) == set(word_ids)
    assert system.score_pair(*word_ids[:2]) == pytest.approx(expected_similarity, abs=1e-6)


@pytest.mark.parametrize(
    "data",
    [b"", b"some words of text\n", b"2 2\nbeer 1 2\n", b"1 2\nbeer \0\0\0", b"beer 1 2\nale 1\n"],
)
def test_invalid_vectors(headwords, tmp_path, data):
    (tmp_path / "v").write_bytes(data)
    with pytest.raises(EvaluationError, match="word2vec's text or binary format"):
        WordVectors("v", tmp_path / "v", headwords)


def test_read_lsp_files(evaluation_index, headwords, tmp_path):
    entries = '("beer" (desc 9.5) (sims\n"pale ale"\t0.4\nale\t0.3\ntea\t0.2\n))\n'
    (tmp_path / "simN.lsp").write_text(entries + "(tea (desc 1) (sims\n))\n(ale (desc 1) (sims\n))")
    system = LspThesaurus("lin", tmp_path, headwords)
    beer, tea, ale = (get_word_id(evaluation_index, word) for word in ("beer", "tea", "ale"))
    assert [system.score_pair(tea, beer), system.score_pair(tea, ale)] == pytest.approx([0.2, 0])
    assert system.search_neighbors(np.array([beer, tea]), 2).neighbors.tolist() == [
        [1, -1],
        [-1, -1],
    ]
    (tmp_path / "simN.lsp").write_text(entries[:-3])
    with pytest.raises(EvaluationError, match="truncated"):
        LspThesaurus("lin", tmp_path / "simN.lsp", headwords)


def test_read_zstd_vectors(evaluation_index, headwords, tmp_path):
    path = tmp_path / "vectors.txt.zst"
    path.write_bytes(zstd.compress(b"2 2\nbeer 1 0\nale 3 4\n"))
    word_ids = [get_word_id(evaluation_index, word) for word in ("beer", "ale")]
    assert WordVectors("v", path, headwords).score_pair(*word_ids) == pytest.approx(3 / 5)
    path.write_bytes(b"not compressed")
    with pytest.raises(EvaluationError, match="Cannot read"):
        WordVectors("v", path, headwords)
