import random

import pytest

from thes.store.string_sort import sort_unique_strings
from thes.store.strings import encode_strings


@pytest.mark.parametrize("count", [0, 1, 2000])
def test_sort_unique_strings_matches_sorted(count):
    rng = random.Random(count)
    parts = ["a", "b", "aaaaaaa", "aaaaaaaa", "\x01", "é", "\uffff", "😀", "\udc80"]
    strings = ["".join(rng.choices(parts, k=rng.randrange(6))) for _ in range(count)]
    unique_strings, indices = sort_unique_strings(encode_strings(strings))
    assert unique_strings == sorted(set(strings))
    assert [unique_strings[index] for index in indices] == strings
