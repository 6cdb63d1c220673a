"""Selection between the fast path, `nlp.pipe` and an error."""

import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from syntax_samples import (
    EDGE_CASE_TEXTS,
    get_model,
    make_random_pipeline,
    sample_paragraphs,
    split_passages,
)

from thes.errors import ModelError
from thes.syntax import extracted_pipeline
from thes.syntax.parser import _load_cached_pipeline, load_parser, prepare_parser
from thes.syntax.spacy_parser import convert_docs, load_pipeline
from thes.syntax.weights import read_weights


@pytest.fixture
def save_model(tmp_path, monkeypatch):
    monkeypatch.setenv("THES_CACHE", str(tmp_path / "cache"))

    def save(nlp):
        nlp.to_disk(tmp_path / "model")
        return get_model(tmp_path / "model")

    return save


def make_sentencizer_pipeline():
    nlp = make_random_pipeline("en")
    nlp.add_pipe("sentencizer", first=True)
    return nlp


def make_ruler_operator_pipeline():
    nlp = make_random_pipeline("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "the", "OP": "+"}]], {"POS": "DET"})
    return nlp


@pytest.mark.parametrize(
    ("make_pipeline", "reason"),
    [
        (make_sentencizer_pipeline, "component 'sentencizer'"),
        (make_ruler_operator_pipeline, "attribute ruler uses OP"),
        (lambda: make_random_pipeline("en", window=2), "window"),
        (lambda: make_random_pipeline("en", width=40), "width"),
    ],
)
def test_unsupported_pipeline_falls_back_with_notice(save_model, make_pipeline, reason):
    nlp, texts = make_pipeline(), EDGE_CASE_TEXTS + sample_paragraphs(1000)
    model = save_model(nlp)
    parser = load_parser(model)
    assert reason in parser.notice and "nlp.pipe" in parser.notice
    assert "nsubj" in parser.labels
    nlp = load_pipeline(model)
    expected = [split_passages(convert_docs([nlp(text)]))[0] for text in texts]
    assert split_passages(parser.parse(texts)) == expected
    load_parser.cache_clear()
    assert load_parser(model).notice == parser.notice


def test_low_agreement_disables_fast_path(save_model, monkeypatch):
    monkeypatch.setattr(extracted_pipeline, "read_lemmatizer", lambda _: lambda *token: "wrong")
    assert (
        "parses a sample differently" in load_parser(save_model(make_random_pipeline("en"))).notice
    )


@pytest.mark.parametrize(
    ("components", "missing"),
    [
        (["morphologizer"], "no dependency parser"),
        (["parser"], "parts of speech"),
        (["tagger", "parser"], "parts of speech"),
    ],
)
def test_pipeline_without_parser_or_tags_is_rejected(save_model, components, missing):
    with pytest.raises(ModelError, match=f"{missing}.*--model"):
        prepare_parser(save_model(make_random_pipeline("en", components)))


def test_corrupt_pipeline_error_names_model(save_model, tmp_path):
    model = save_model(make_random_pipeline("en"))
    (tmp_path / "model" / "parser" / "model").write_bytes(b"truncated")
    with pytest.raises(ModelError, match="cannot load the model en_pipeline"):
        prepare_parser(model)


def test_cached_check_avoids_importing_spacy(save_model):
    model = save_model(make_random_pipeline("en"))
    prepare_parser(model)
    assert load_parser(model).notice is None
    code = (
        "import sys; from thes.syntax import language_check, models, parser;"
        "parser.prepare_parser(models.locate_model(None, sys.argv[1], print));"
        "language_check.find_foreign_text(['Some text'], 'en');"
        "assert not {'spacy', 'numba', 'rattler'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, model.path], check=True)


def test_misread_parser_weights_disable_fast_path(monkeypatch, tmp_path):
    def read_swapped_weights(components):
        weights = read_weights(components)
        features = weights.parser.features[[0, 1, 3, 2, 4, 5, 6, 7]]
        return replace(weights, parser=weights.parser._replace(features=features))

    model = get_model("en_core_web_sm")
    monkeypatch.setenv("THES_CACHE", str(tmp_path))
    monkeypatch.setattr(extracted_pipeline, "read_weights", read_swapped_weights)
    assert "parses a sample differently" in load_parser.__wrapped__(model).notice


def test_cached_pipeline_parses_without_importing_spacy():
    model = get_model("en_core_web_sm")
    expected = split_passages(load_parser.__wrapped__(model).parse(EDGE_CASE_TEXTS))
    code = (
        "import pickle, sys; from thes.syntax.parser import load_parser;"
        "model, texts = pickle.load(sys.stdin.buffer); parse = load_parser(model).parse(texts);"
        "assert not {'spacy', 'thinc'} & set(sys.modules); pickle.dump(parse, sys.stdout.buffer)"
    )
    task = pickle.dumps((model, EDGE_CASE_TEXTS))
    output = subprocess.check_output([sys.executable, "-c", code], input=task)
    assert split_passages(pickle.loads(output)) == expected


def test_damaged_pipeline_cache_is_replaced(save_model, tmp_path):
    model = save_model(make_random_pipeline("en"))
    expected = split_passages(load_parser.__wrapped__(model).parse(EDGE_CASE_TEXTS))
    (path,) = (tmp_path / "cache" / "pipelines").iterdir()
    path.write_bytes(path.read_bytes()[:1000])
    assert split_passages(load_parser.__wrapped__(model).parse(EDGE_CASE_TEXTS)) == expected
    assert path.stat().st_size > 1000


def test_pipeline_cache_that_others_can_write_is_not_loaded(save_model, tmp_path):
    model = save_model(make_random_pipeline("en"))
    load_parser.__wrapped__(model)
    (path,) = (tmp_path / "cache" / "pipelines").iterdir()
    assert _load_cached_pipeline(model) is not None
    path.chmod(0o666)
    assert _load_cached_pipeline(model) is None


def test_parser_loads_with_unwritable_cache(save_model, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert load_parser(save_model(make_random_pipeline("en"))).notice is None
