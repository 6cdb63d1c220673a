"""Determinism and bounded memory use of the fast parser."""

import random
from dataclasses import fields

import numpy as np
import pytest
from syntax_samples import (
    EDGE_CASE_TEXTS,
    get_model,
    get_pipeline,
    sample_paragraphs,
    split_passages,
)

from thes.parse import SENTENCE_START, SPACE_AFTER
from thes.syntax import fast_parser, spacy_parser
from thes.syntax.extracted_pipeline import extract_pipeline
from thes.syntax.fast_parser import FastParser

MODEL_NAME = "en_core_web_sm"


def make_parser(precision=None):
    return FastParser(
        extract_pipeline(get_pipeline(MODEL_NAME)), precision or get_model(MODEL_NAME).precision
    )


def make_unique_texts(start, count):
    return [f"Ticket T{number:07} was closed." for number in range(start, start + count)]


@pytest.mark.parametrize("precision", [None, "float32"])
def test_parse_is_independent_of_batch(precision, monkeypatch):
    texts = EDGE_CASE_TEXTS + sample_paragraphs(40_000)
    expected = dict(zip(texts, split_passages(make_parser(precision).parse(texts)), strict=True))
    monkeypatch.setattr(fast_parser, "_MAX_LEXEMES", 2000)
    monkeypatch.setattr(fast_parser, "_MAX_VECTORS", 1000)
    parser, rng = make_parser(precision), random.Random(0)
    rng.shuffle(texts)
    while texts:
        batch_size = rng.choice([1, 2, 7, 40])
        batch, texts = texts[:batch_size], texts[batch_size:]
        assert split_passages(parser.parse(batch)) == [expected[text] for text in batch]


def test_arrays_are_independent_of_earlier_calls():
    used_parser = make_parser()
    used_parser.parse(sample_paragraphs(4000) + EDGE_CASE_TEXTS[::-1])
    first, second = make_parser().parse(EDGE_CASE_TEXTS), used_parser.parse(EDGE_CASE_TEXTS)
    for field in fields(first):
        assert np.array_equal(getattr(first, field.name), getattr(second, field.name))


def test_parse_preserves_text_and_has_one_root_per_sentence():
    texts = EDGE_CASE_TEXTS + sample_paragraphs(4000) + [". " * 4999 + "."]
    parse = make_parser().parse(texts)
    types = list(zip(parse.forms, parse.lemmas, parse.type_tags.tolist(), strict=True))
    assert len(set(types)) == len(types)
    for text, tokens in zip(texts, split_passages(parse), strict=True):
        assert "".join(token.form + " " * (token.flags & SPACE_AFTER) for token in tokens) == text
        assert tokens[0].flags & SENTENCE_START
        sentences = np.cumsum([bool(token.flags & SENTENCE_START) for token in tokens])
        heads = np.arange(len(tokens)) + [token.head for token in tokens]
        assert np.array_equal(sentences[heads], sentences)
        assert sum(token.head == 0 for token in tokens) == sentences[-1]


def test_empty_and_blank_texts_have_no_tokens():
    parser = make_parser()
    assert split_passages(parser.parse([])) == []
    parse = parser.parse(["", "Two\u00a0words", " ", "One"])
    assert list(map(len, split_passages(parse))) == [0, 2, 0, 1]


def test_fast_parser_caches_are_bounded(monkeypatch):
    monkeypatch.setattr(fast_parser, "_MAX_LEXEMES", 3000)
    monkeypatch.setattr(fast_parser, "_MAX_VECTORS", 1500)
    parser, strings = make_parser(), get_pipeline(MODEL_NAME).vocab.strings
    initial_size = len(strings), len(get_pipeline(MODEL_NAME).get_pipe("lemmatizer").cache)
    for start in range(0, 20_000, 1000):
        parser.parse(make_unique_texts(start, 1000))
        assert len(parser._lexicon.lexemes) < 4100 and len(parser._vectors) < 2600
    assert (
        len(strings),
        len(get_pipeline(MODEL_NAME).get_pipe("lemmatizer").cache),
    ) == initial_size


def test_spacy_string_store_is_bounded(monkeypatch):
    monkeypatch.setattr(spacy_parser, "_MAX_NEW_STRINGS", 150)
    model = get_model(MODEL_NAME)
    parser = spacy_parser.SpacyParser(model, spacy_parser.load_pipeline(model))
    initial_size = len(parser._nlp.vocab.strings)
    for start in range(0, 400, 100):
        parser.parse(make_unique_texts(start, 100))
        assert len(parser._nlp.vocab.strings) < initial_size + 500


def test_parser_recovers_from_interrupt(monkeypatch):
    def raise_interrupt(*arguments):
        raise KeyboardInterrupt

    parser = make_parser()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(parser._embedding, "embed", raise_interrupt)
        parser.parse(EDGE_CASE_TEXTS)
    assert split_passages(parser.parse(EDGE_CASE_TEXTS)) == split_passages(
        make_parser().parse(EDGE_CASE_TEXTS)
    )
