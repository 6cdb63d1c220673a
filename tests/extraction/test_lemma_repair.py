from thes.extraction.lemma_repair import (
    repair_noun_lemma,
    repair_unattested_lemma,
    repair_verb_lemma,
)
from thes.languages import get_language_pack

RULES = get_language_pack("en").lemma_rules


def test_plural_only_noun_is_its_own_lemma():
    counts = {"trouser": 1, "trousers": 80, "oar": 30, "oars": 80}
    for form, expected in (("trousers", "trousers"), ("oars", "oar")):
        assert repair_noun_lemma(form, form[:-1], 0, counts, RULES.generate_singulars) == expected


def test_frequent_infinitive_overrides_lemmatizer():
    counts = {"hop": 3, "hope": 400}
    assert repair_verb_lemma("hoping", "hop", counts, RULES.generate_infinitives) == "hope"
    assert repair_verb_lemma("hopping", "hop", counts, RULES.generate_infinitives) == "hop"


def test_unattested_lemma_is_replaced():
    counts = {"datei": 9, "dateien": 4, "häuser": 2, "speichern": 3}
    assert repair_unattested_lemma("dateien", "dateium", counts) == "datei"
    assert repair_unattested_lemma("häuser", "haus", counts) == "haus"
