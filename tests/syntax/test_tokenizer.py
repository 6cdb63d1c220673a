"""The tokenizer, compared with spaCy's."""

import random
import re

import pytest
import spacy
from syntax_samples import (
    EDGE_CASE_TEXTS,
    FRENCH_TEXTS,
    GERMAN_TEXTS,
    SPANISH_TEXTS,
    sample_paragraphs,
)

from thes.syntax.affixes import LETTERS, add_letter_guard, find_skipped_letters
from thes.syntax.lexicon import Lexicon
from thes.syntax.tokenizer import Tokenizer
from thes.syntax.word_boundaries import adapt_tokenizer


def assert_same_tokens(nlp, texts):
    lexicon = Lexicon(Tokenizer(nlp.tokenizer))
    word_ids, starts = lexicon.encode_texts(texts)
    for text, start, stop in zip(texts, starts, starts[1:], strict=False):
        actual = []
        for word_id in word_ids[start:stop]:
            lexeme = lexicon.lexemes[word_id >> 1]
            form, norm = (lexeme, nlp.vocab[lexeme].norm_) if isinstance(lexeme, str) else lexeme
            actual.append((form, norm, " " * (word_id & 1)))
        assert actual == [
            (token.text, token.norm_, token.whitespace_) for token in nlp.tokenizer(text)
        ], text


@pytest.mark.parametrize("lang", ["en", "de", "es", "fr"])
def test_tokens_match_spacy(lang):
    nlp, rng = spacy.blank(lang), random.Random(0)
    adapt_tokenizer(nlp.tokenizer, lang)
    special_cases = sorted(text for text in nlp.tokenizer.rules if text.split() == [text])
    parts = [*"()\"'.,-/:;!$%°+", "...", "--", "'s", "5", "km", "US", "word", "Größe", "a.org"]
    parts += ["#", "&", "C", "IP", "x2", "innen", "x in vivo", "y ad hoc"]
    random_chunks = [
        "".join(rng.choice(rng.choice([parts, parts, special_cases])) for _ in range(size))
        for size in [1, 2, 3, 4, 5] * 800
    ]
    assert_same_tokens(
        nlp,
        EDGE_CASE_TEXTS
        + GERMAN_TEXTS
        + SPANISH_TEXTS
        + FRENCH_TEXTS
        + sample_paragraphs(4000)
        + random_chunks,
    )


def test_alphabetic_affixes_match_spacy():
    nlp = spacy.blank("en")
    nlp.tokenizer.suffix_search = re.compile(r"ing$|\.$").search
    nlp.tokenizer.infix_finditer = re.compile(r"(?<=[a-z])(?=[A-Z])").finditer
    nlp.tokenizer.prefix_search = re.compile(r"^re|^\(").search
    assert_same_tokens(nlp, ["Keep rerowing. camelCase sings"])


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"\.$|'s$|[,;]+$", True),
        (r"(?<=[0-9])(?:km|m)$", True),
        (r"(?<=°[FC])\.", True),
        (r"(?<=[a-z])-(?=[a-z])", True),
        (r"\.$|s$", False),
        (r"-?s", False),
        (r"[^a]", False),
        (r"\w", False),
        (r"(?<=°[FC])s", False),
        (r"(?<![0-9])m", False),
        (r"(?<=[a-z0-9])m", False),
        (r"(?=a-)", False),
        (r"[!-é]", False),
        (r"", False),
    ],
)
def test_guarded_pattern_has_the_same_matches(pattern, expected):
    find_matches = re.compile(pattern).finditer
    assert (find_skipped_letters(find_matches) == LETTERS) is expected
    find_guarded_matches, rng = add_letter_guard(find_matches), random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["a", "s", "km", "m", "F", "é", "°", "5", *".-,'"], k=6))
        spans = [match.span() for match in find_matches(text)]
        assert [match.span() for match in find_guarded_matches(text)] == spans


def test_skipped_letters_exclude_the_first_letter_of_each_branch():
    search = re.compile(r"^\(|^US\$|^[A-C]\$").search
    assert LETTERS - find_skipped_letters(search) == set("ABCU")
