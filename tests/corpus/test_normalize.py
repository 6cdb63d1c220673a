import random

import pytest

from thes.normalize import normalize_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffHarbour", "Harbour"),
        ("the ﬂeet's oﬃce", "the fleet's office"),
        ("navi\xadga\u200btion", "navigation"),
        ("pure\u0301e", "purée"),
        ("pure\u200d\u0301e", "purée"),
        ("ten\xa0knots\u2009 north\t\n", "ten knots north"),
        ("  two  spaces ", "two spaces"),
        ("mid\u2011ocean", "mid-ocean"),
        ("it’s", "it's"),
        ("a\0b\x0cc\ud800", "ab c"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("5 m², “Straße” – 東京", "5 m², “Straße” – 東京"),
    ],
)
def test_text_is_normalized(text, expected):
    assert normalize_text(text) == expected


def test_normalization_is_idempotent():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices("ae \t\n\0\xa0\xad\u0301\u200b\u2003ﬁ’\x85\x1f", k=8))
        normalized = normalize_text(text)
        assert normalize_text(normalized) == normalized == " ".join(normalized.split())
