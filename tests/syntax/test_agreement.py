"""Agreement between the fast path and spaCy."""

import pickle
from dataclasses import replace
from functools import cache

import pytest
from spacy.lookups import Lookups
from syntax_samples import (
    EDGE_CASE_TEXTS,
    FRENCH_TEXTS,
    GERMAN_TEXTS,
    SPANISH_TEXTS,
    get_model,
    get_pipeline,
    make_random_pipeline,
    parse_with_spacy,
    sample_paragraphs,
    split_passages,
)

from thes.syntax.agreement import compute_agreement
from thes.syntax.extracted_pipeline import extract_pipeline
from thes.syntax.fast_parser import FastParser
from thes.syntax.parser import load_parser
from thes.syntax.pickling import pickle_without_spacy
from thes.syntax.spacy_parser import convert_docs, load_pipeline


@cache
def get_reference_parse(name):
    texts = EDGE_CASE_TEXTS + sample_paragraphs(40_000 if name == "en_core_web_sm" else 12_000)
    if name.startswith("de"):
        # Each pair is a new context for both its sentences.
        texts += [f"{first} {second}" for first in GERMAN_TEXTS for second in GERMAN_TEXTS]
    return texts, parse_with_spacy(name, texts)


@pytest.mark.parametrize("name", ["en_core_web_sm", "en_core_web_md", "de_core_news_sm"])
def test_published_pipeline_agrees_with_spacy(name):
    texts, expected = get_reference_parse(name)
    default_parser = load_parser(get_model(name))
    assert isinstance(default_parser, FastParser) and default_parser.notice is None
    assert set(expected.label_names) <= set(default_parser.labels)
    pipeline = pickle.loads(pickle_without_spacy(extract_pipeline(get_pipeline(name))))
    # The German pipeline gets mostly English text, on which many of its decisions are near-ties.
    min_int8_agreement = 0.9 if name.startswith("de") else 0.985
    min_agreements = {"float32": 0.999, "int16": 0.999, "int8": min_int8_agreement}
    for precision, min_agreement in min_agreements.items():
        agreement = compute_agreement(FastParser(pipeline, precision).parse(texts), expected)
        assert agreement.tokens == 1
        assert min(agreement[:-1]) >= min_agreement, agreement
        assert agreement.arcs >= min_agreement - 0.009, agreement


def test_attribute_ruler_applies_label_and_sequence_patterns():
    texts = [
        *EDGE_CASE_TEXTS[:2],
        "We sailed there",
        "is the tide in?",
        "They will not let",
        "'s go",
    ]
    parse = FastParser(extract_pipeline(get_pipeline("en_core_web_sm")), "float32").parse(texts)
    assert split_passages(parse) == split_passages(parse_with_spacy("en_core_web_sm", texts))
    analyses = {
        (token.form, token.lemma, token.tag.upos) for token in sum(split_passages(parse), [])
    }
    assert {("'s", "us", "PRON"), ("gon", "go", "VERB"), ("are", "be", "VERB")} <= analyses


@pytest.mark.parametrize("lang", ["es", "fr"])
def test_random_pipeline_agrees_with_spacy(lang, tmp_path):
    nlp = make_random_pipeline(lang, ("tagger", "morphologizer", "parser"))
    tables = Lookups()
    tables.add_table("lemma_index", {"noun": ["naranja", "pomme"], "verb": [], "adj": []})
    tables.add_table("lemma_exc", {"verb": {"iban": ["ir"], "ont": ["avoir"]}})
    tables.add_table("lemma_lookup", {"les": ["le"]})
    tables.add_table("lemma_rules_groups", {"noun": [["plural", ["Number=Plur"]]]})
    tables.add_table("lemma_rules", {"noun": [["s", ""]], "plural": [["s$", ""]]})
    nlp.add_pipe("lemmatizer", config={"mode": "rule"}).initialize(lookups=tables)
    nlp.to_disk(tmp_path)
    texts = SPANISH_TEXTS + FRENCH_TEXTS + sample_paragraphs(4000)
    expected = convert_docs(nlp.pipe(texts))
    assert any("||" in move for move in nlp.get_pipe("parser").move_names)
    assert len(expected.label_names) > 3 and expected.forms != expected.lemmas
    pipeline = extract_pipeline(load_pipeline(get_model(tmp_path)))
    parser = FastParser(pickle.loads(pickle_without_spacy(pipeline)), "float32")
    assert min(compute_agreement(parser.parse(texts), expected)) >= 0.999


def test_compute_agreement_scores_fields_separately():
    parse = parse_with_spacy("en_core_web_sm", ["Herons eat small fish"])
    heads = parse.heads.copy()
    heads[2] = -1
    changed_head = compute_agreement(replace(parse, heads=heads), parse)
    assert (changed_head.heads, changed_head.arcs, changed_head.labels, changed_head.tags) == (
        3 / 4,
        3 / 4,
        1,
        1,
    )
    changed_tokens = compute_agreement(
        parse_with_spacy("en_core_web_sm", ["Herons eat small fi sh"]), parse
    )
    assert changed_tokens.tokens == 3 / 4
