"""The language and the lemmas of pre-parsed text."""

import pytest
from corpora import make_conllu, read_triple_counts
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import thes

GERMAN = make_conllu(
    "Der/DET/2/det Koch/NOUN/3/nsubj wartet/VERB/0/root mit/ADP/6/case einem/DET/6/det "
    "Topf/NOUN/3/obl auf/ADP/8/case uns/PRON/3/obl"
)
ENGLISH = make_conllu(
    "The/DET/2/det cook/NOUN/3/nsubj waits/VERB/0/root with/ADP/6/case his/PRON/6/nmod:poss "
    "pot/NOUN/3/obl for/ADP/8/case them/PRON/3/obl"
)
NO_FUNCTION_WORDS = make_conllu("Köche/NOUN/2/nsubj braten/VERB/0/root Eier/NOUN/2/obj")


def write_docbin(path, text):
    rows = [line.split("\t") for line in text.splitlines() if line]
    doc = Doc(
        Vocab(),
        words=[row[1] for row in rows],
        pos=[row[3] for row in rows],
        heads=[int(row[6]) - 1 if int(row[6]) else index for index, row in enumerate(rows)],
        deps=[row[7] for row in rows],
    )
    DocBin(docs=[doc]).to_disk(path)


def get_language(index):
    return thes.Thesaurus.open(index).info().lang


@pytest.mark.parametrize(
    ("text", "expected"),
    [(GERMAN, "de"), (ENGLISH, "en"), (NO_FUNCTION_WORDS, "und"), (GERMAN + ENGLISH, "und")],
)
def test_language_is_detected(build_text, text, expected):
    assert get_language(build_text(text, "a.conllu")) == expected


def test_docbin_language_and_missing_lemmas(tmp_path):
    write_docbin(tmp_path / "a.spacy", GERMAN)
    summary = thes.build(tmp_path / "a.spacy", tmp_path / "index")
    assert get_language(tmp_path / "index") == "de"
    assert [skip.reason for skip in summary.skipped] == ["no lemmas"]


def test_detected_language_follows_the_corpus_and_requested_language_persists(tmp_path):
    path, index = tmp_path / "a.conllu", tmp_path / "index"
    for text, lang, expected in [
        (GERMAN, None, "de"),
        (ENGLISH, None, "en"),
        (NO_FUNCTION_WORDS, "lb", "lb"),
        (GERMAN, None, "lb"),
    ]:
        path.write_text(text)
        thes.build(path, index, lang=lang)
        assert get_language(index) == expected


def test_foreign_treebank_is_not_recorded_in_the_default_models_language(tmp_path):
    paths, index = [tmp_path / "a.conllu", tmp_path / "b.txt"], tmp_path / "index"
    paths[0].write_text(GERMAN * 5)
    paths[1].write_text("Sailors load ships.")
    with pytest.raises(thes.ModelError, match="German.*--lang de"):
        thes.build(paths, index)
    thes.build(paths, index, lang="en")
    assert get_language(index) == "en"


def test_plain_text_does_not_alter_given_lemmas(tmp_path):
    paths, index = [tmp_path / "a.conllu", tmp_path / "b.txt"], tmp_path / "index"
    paths[0].write_text(
        make_conllu("compare/VERB/0/root bases=base/NOUN/1/obj better=well/ADJ/2/amod")
        + make_conllu("form/VERB/0/root basis/NOUN/1/obj") * 3
    )
    paths[1].write_text("We raked the leaves. One leaf was red. The basis is sound.")
    thes.build(paths[0], index)
    expected = read_triple_counts(index)
    assert ("compare", "obj", "base") in expected
    thes.build(paths, index)
    assert expected.items() <= read_triple_counts(index).items()
    assert ("rake", "obj", "leaf") in read_triple_counts(index)


@pytest.mark.parametrize(("lemma", "expected"), [("_", ["no lemmas"]), ("oar", [])])
def test_missing_lemmas_are_reported(tmp_path, lemma, expected):
    (tmp_path / "a.conllu").write_text(make_conllu(f"pull/VERB/0/root oars={lemma}/NOUN/1/obj"))
    for _ in range(2):
        summary = thes.build(tmp_path / "a.conllu", tmp_path / "index")
        assert [skip.reason for skip in summary.skipped] == expected
