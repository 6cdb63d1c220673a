"""StringColumn, compared with the methods of `str`."""

import sys

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from thes.extraction.string_column import CharacterClass, StringColumn

CHARACTERS = st.sampled_from("aAbßǅİΣσé中𐐀𐐨(_-1") | st.characters(exclude_characters="\0")
STRINGS = st.lists(st.text(CHARACTERS, max_size=5), max_size=12)


@given(STRINGS)
@settings(derandomize=True, deadline=None)
def test_features_match_string_methods(strings):
    column = StringColumn.from_strings(strings)
    assert column.lengths.tolist() == list(map(len, strings))
    assert column.initials.tolist() == [ord(text[0]) if text else 0 for text in strings]
    assert column.is_lowercase().tolist() == list(map(str.islower, strings))
    assert column.is_capitalized().tolist() == [text[:1].istitle() for text in strings]
    has_bracket = [not {"(", "["}.isdisjoint(text) for text in strings]
    assert column.has_class(CharacterClass.OPEN_BRACKET).tolist() == has_bracket
    is_alphabetic = ~column.has_class(CharacterClass.NON_LETTER)
    for text, is_actual in zip(strings, is_alphabetic, strict=True):
        # Letters beyond the table count as non-letters, which only selects a slower path.
        assert is_actual == all(char.isalpha() and char < "\U00020000" for char in text)
    assert len(set(column.hashes.tolist())) == len(set(strings))


@given(STRINGS, STRINGS)
@settings(derandomize=True, deadline=None)
def test_selection_and_search_match_lists(first, second):
    strings = first + second
    column = StringColumn.concatenate(list(map(StringColumn.from_strings, (first, second))))
    indices = np.arange(len(strings))[::-2]
    assert column.take(indices).get_strings(np.arange(len(indices))) == strings[::-2]
    assert column.to_lowercase().get_strings(indices) == [text.lower() for text in strings[::-2]]
    known = tuple(dict.fromkeys(second))
    expected = [known.index(text) if text in known else -1 for text in strings]
    assert column.find_strings(known).tolist() == expected


def test_no_code_point_beyond_the_class_table_has_case():
    text = "".join(map(chr, range(0x1FFFF, sys.maxunicode + 1)))
    assert not (text + "a").isupper() and (text + "a").islower() and (text + "A").isupper()
