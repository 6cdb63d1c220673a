"""Headwords and terms, extracted from parsed text."""

from corpora import read_triple_counts, read_word_frequencies

from thes import Thesaurus


def test_triples_of_paper_example(build_text):
    assert set(read_triple_counts(build_text("I have a brown dog."))) == {
        ("have", "subj", "I"),
        ("I", "subj-of", "have"),
        ("have", "obj", "dog"),
        ("dog", "obj-of", "have"),
        ("dog", "adj-mod", "brown"),
        ("brown", "adj-mod-of", "dog"),
        ("dog", "det", "a"),
        ("a", "det-of", "dog"),
    }


def test_triples_have_inverses(sample_index):
    counts = read_triple_counts(sample_index)
    for (word, relation, other), count in counts.items():
        inverse = relation.removesuffix("-of") if relation.endswith("-of") else f"{relation}-of"
        assert counts[other, inverse, word] == count


def test_noun_lemmas_use_corpus_counts(build_text):
    text = (
        "We raked the leaves. One leaf was red. She cleaned the lenses. This lens is new. "
        "They cut taxes. A new tax passed. He checked the data."
    )
    index = build_text(text)
    counts = read_word_frequencies(index)
    assert counts["leaf", "noun"] == counts["lens", "noun"] == counts["tax", "noun"] == 2
    assert Thesaurus.open(index).triples("data")


def test_case_resolution(build_text):
    counts = read_word_frequencies(
        build_text(
            "BANKS RAISE LENDING RATES\n\nThe banks raised their rates. The US told us nothing. "
            "We met Bush near a bush. They read the DNA of the cell."
        )
    )
    assert counts["bank", "noun"] == counts["rate", "noun"] == 2
    assert counts["US", "name"] == counts["we", "pron"] - 1 == 1
    assert counts["Bush", "name"] == counts["bush", "noun"] == 1
    assert "DNA" in {lemma for lemma, _ in counts}


def test_numbers_and_non_words_are_not_headwords(build_text):
    counts = read_word_frequencies(
        build_text(
            "In the 1990s we paid $4,500 for 3.5 kg, as https://example.org/a and me@example.org "
            "show in report.pdf and ticket AB-1234567 (see b). The 3rd batch had a 1,2-diol."
        )
    )
    headwords = {lemma for lemma, pos in counts if pos not in ("num", "pron", "det")}
    assert {lemma for lemma in headwords if not lemma.isalpha()} == {"1,2-diol"}
    assert "b" not in headwords


TERM_TEXT = """\
Surgeons repaired the blood vessel. A blood vessel burst. Plaque narrows blood vessels.
The sailors watched a grey whale. Proteins enter the endoplasmic reticulum (ER). The ER folds them.
Children like long stories about distant planets, and their parents read them every evening."""


def test_term_and_head_share_external_contexts(build_text):
    index = build_text(TERM_TEXT)
    counts = read_triple_counts(index)
    assert counts["blood vessel", "obj-of", "repair"] == counts["vessel", "obj-of", "repair"] == 1
    assert ("vessel", "nmod", "blood") in counts
    assert ("blood vessel", "nmod", "blood") not in counts
    assert read_word_frequencies(index)["blood vessel", "noun"] == 3
    assert ("grey whale", "noun") not in read_word_frequencies(index)


def test_abbreviation_is_linked_to_term(build_text):
    terms = Thesaurus.open(build_text(TERM_TEXT)).terms()
    assert [term.word for term in terms if "ER" in term.abbreviations] == ["endoplasmic reticulum"]


def test_terms_can_be_disabled(build_text):
    assert not [
        lemma
        for lemma, _ in read_word_frequencies(build_text(TERM_TEXT, terms=False))
        if " " in lemma
    ]
