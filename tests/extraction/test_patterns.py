"""Patterns that contrast or equate two words, in manually written parses."""

import pytest

from thes.extraction.patterns import extract_pattern_pairs
from thes.extraction.tree import DependencyTree
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag, Token


def match_patterns(*sentences):
    """Each token in `sentences` is form/tag/head/label, with 1-based heads."""
    tokens = []
    for sentence in sentences:
        for index, token_text in enumerate(sentence.split()):
            form, tag, head, label = token_text.split("/")
            head_offset = int(head) - 1 - index if int(head) else 0
            flags = SPACE_AFTER | SENTENCE_START * (index == 0)
            tokens.append(Token(form, form, Tag(tag, "", ""), head_offset, label, flags))
    pairs_by_kind = extract_pattern_pairs(DependencyTree(Parse.from_tokens([tokens]), "en"))
    return {
        f"{kind} {tokens[left].form} {tokens[right].form}"
        for kind, pairs in pairs_by_kind.items()
        for left, right in pairs
    }


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("wet/ADJ/0/ROOT and/CCONJ/1/cc cold/ADJ/1/conj", set()),
        ("wet/ADJ/0/ROOT or/CCONJ/1/cc cold/ADJ/1/conj", {"or wet cold"}),
        (
            "either/CCONJ/2/preconj wet/ADJ/0/ROOT or/CCONJ/2/cc dry/ADJ/2/conj",
            {"or wet dry", "contrast wet dry"},
        ),
        (
            "ran/VERB/0/ROOT from/ADP/1/prep top/NOUN/2/pobj to/ADP/1/prep bottom/NOUN/4/pobj",
            {"range top bottom"},
        ),
        (
            "high/ADJ/2/amod tide/NOUN/0/ROOT and/CCONJ/2/cc low/ADJ/5/amod tide/NOUN/2/conj",
            {"parallel high low"},
        ),
        ("high/ADJ/3/amod cold/ADJ/3/amod tide/NOUN/0/ROOT", set()),
        (
            "maize/NOUN/0/ROOT (/PUNCT/1/punct corn/NOUN/1/appos )/PUNCT/1/punct",
            {"alias maize corn"},
        ),
        ("maize/NOUN/0/ROOT called/VERB/1/acl corn/NOUN/2/oprd", {"alias maize corn"}),
    ],
)
def test_extract_pattern_pairs(sentence, expected):
    assert match_patterns(sentence) == expected


def test_parallel_pattern_does_not_cross_sentences():
    assert not match_patterns("high/ADJ/2/amod tide/NOUN/0/ROOT", "low/ADJ/2/amod tide/NOUN/0/ROOT")
