"""Detection of the rating column."""

import pytest

from thes.evaluation.errors import EvaluationError
from thes.evaluation.ratings import read_ratings


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,rating_sd,rating\nship,boat,0.4,7.5\n",
        "word1,word2,mean_frequency,Mean score,rating count\nship,boat,120,7.5,12\n",
        "word1,word2,rater 1 score,Human (mean)\nship,boat,9,7.5\n",
        "score,word1,word2,sd\n7.5,ship,boat,0.4\n",
        "id,word1,word2,judgement\npair-1,ship,boat,7.5\n",
        "Ratings, second round\n\nword1;word2;score\nship;boat;7,5\n",
    ],
)
def test_rating_column_is_found(tmp_path, text):
    (tmp_path / "pairs.csv").write_text(text)
    assert read_ratings(tmp_path / "pairs.csv") == [("ship", "boat", None, None, 7.5)]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("word1,word2,similarity,relatedness\nship,boat,7,9\n", "similarity, relatedness"),
        ("word1,word2,mean_frequency,judgement\nship,boat,120,7\n", "mean_frequency, judgement"),
        ("ship boat 0.4 7.5\n", "column 3, column 4"),
    ],
)
def test_ambiguous_columns_are_listed(tmp_path, text, candidates):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(EvaluationError, match=candidates):
        read_ratings(tmp_path / "pairs.csv")


def test_missing_rating_is_not_read_from_another_column(tmp_path):
    (tmp_path / "pairs.csv").write_text("word1,word2,score,sd\nship,boat,7,1\noar,sail,,2\n")
    with pytest.raises(EvaluationError, match="Line 3"):
        read_ratings(tmp_path / "pairs.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,score\nship,boat,7\nTotal,,7\n", "Line 3 .* lacks a word"),
        ("word2,pos,score\nboat,N,7\n", "lacks a column of words"),
    ],
)
def test_missing_words_are_rejected(tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(EvaluationError, match=message):
        read_ratings(tmp_path / "pairs.csv")
