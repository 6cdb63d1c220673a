"""The tokens that the parser sees, and the marks that it does not."""

import random
from functools import cache

import pytest
import spacy

from thes.parse import SPACE_AFTER
from thes.syntax.marks import parse_without_marks
from thes.syntax.spacy_parser import convert_docs
from thes.syntax.word_boundaries import adapt_tokenizer


@cache
def load_tokenizer(lang):
    tokenizer = spacy.blank(lang).tokenizer
    adapt_tokenizer(tokenizer, lang)
    return tokenizer


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "(F#), issue#", "(|F#|)|,|issue|#"),
        ("en", "(Mg2+ CD133+, 18+", "(|Mg2+|CD133+|,|18|+"),
        ("en", "H3K27M 27M 5km 4x10cm", "H3K27M|27|M|5|km|4x10|cm"),
        ("en", "Q&A. RhoA. HLA-B. J. Ph.D.", "Q&A|.|RhoA|.|HLA|-|B|.|J.|Ph.D."),
        ("en", "CI/CD A/B. read/write C/C++", "CI/CD|A/B|.|read|/|write|C|/|C++"),
        ("en", "id I'd wed", "id|I|'d|wed"),
        ("en", "(ex vivo), De novo; within situ", "(|ex vivo|)|,|De novo|;|within|situ"),
        ("de", "Ärzt:innen, Leser*in Ziel:Inhalt", "Ärzt:innen|,|Leser*in|Ziel|:|Inhalt"),
    ],
)
def test_technical_words_are_single_tokens(lang, text, expected):
    assert "|".join(token.text for token in load_tokenizer(lang)(text)) == expected


def parse_as_chains(texts):
    """Return a parse in which each token depends on the previous one."""
    docs = list(map(load_tokenizer("en"), texts))
    for doc in docs:
        for token in doc[1:]:
            token.head, token.dep_, token.tag_ = doc[token.i - 1], "dep", "VISIBLE"
    return convert_docs(docs)


def get_parser_input(text):
    inputs = []
    parse_without_marks(lambda texts: parse_as_chains(inputs.extend(texts) or texts), [text])
    return inputs[0]


@pytest.mark.parametrize(
    "mark",
    [
        *("[7]", "[2–5][9]", " [1, 2]", "[b]", "[who?]", "[clarification needed]", "³⁴", "¹⁻³"),
        *("®", "™", "(TM)", "🎉🎉", "👋🏿", " (Okafor, 2001)", " et al. (1999)"),
        " (see de Vries and Li, 1998a,b; Núñez et al. 2004, p. 3)",
    ],
)
def test_parser_does_not_see_marks(mark):
    assert get_parser_input(f"Yeast{mark} grows") == "Yeast grows"


@pytest.mark.parametrize(
    "text",
    [
        "An area of 5 cm² holds 10⁵ cells, Fe³⁺, CO₂ and ¹⁴C at 3 min⁻¹.",
        "The toxin benzo[a]pyrene is listed in [4].",
        "The treaty (March 1918) ended the war (WW, see below) in Russia (1917).",
        "[1] A reference list keeps its labels.",
    ],
)
def test_other_brackets_and_superscripts_are_parsed(text):
    assert get_parser_input(text) == text


def test_marks_are_restored_with_text_and_arcs():
    rng = random.Random(0)
    parts = ["oak", "etc", "D", ".", " ", " ", "-", "[1]", "®", "²", "😀", "(Li, 2020)", "in vivo"]
    texts = [" ".join("".join(["x", *rng.choices(parts, k=9)]).split()) for _ in range(300)]
    parse = parse_without_marks(parse_as_chains, texts)
    starts = parse.passage_starts
    for text, start, stop in zip(texts, starts, starts[1:], strict=False):
        tokens = list(map(parse.get_token, range(start, stop)))
        assert "".join(token.form + " " * (token.flags & SPACE_AFTER) for token in tokens) == text
        previous_index = 0
        for index, token in enumerate(tokens):
            assert index + token.head == previous_index
            if token.tag.xpos == "VISIBLE":
                previous_index = index
