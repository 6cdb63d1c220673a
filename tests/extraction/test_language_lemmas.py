"""Repair of the lemmas that spaCy's French, Spanish and German pipelines give."""

import pytest

from thes.extraction.lemma_resolver import LemmaResolver
from thes.languages import LANGUAGE_PACKS, get_language_pack
from thes.languages.contexts import DEFAULT_TEMPLATES, get_context_templates
from thes.pos import ADJ, OTHER, VERB


@pytest.mark.parametrize(
    ("lang", "form", "lemma", "pos", "expected"),
    [
        ("fr", "raconte", "raconte", VERB, ("raconter", VERB)),
        ("fr", "inachevées", "inachever", VERB, ("inachevé", ADJ)),
        ("fr", "glacées", "glacer", ADJ, ("glacé", ADJ)),
        ("fr", "voilà", "voilà", VERB, ("voilà", OTHER)),
        ("es", "lavarse", "lavar él", VERB, ("lavar", VERB)),
        ("es", "duerme", "duermeir", VERB, ("dormir", VERB)),
        ("es", "cantará", "cantarir", VERB, ("cantar", VERB)),
        ("de", "baute auf", "aufbaut", VERB, ("aufbauen", VERB)),
        ("de", "gesammelt", "gesammelt", VERB, ("sammeln", VERB)),
        ("it", "racconta", "racconta", VERB, ("racconta", VERB)),
    ],
)
def test_resolve_word(lang, form, lemma, pos, expected):
    analysis = form, lemma, pos, 0
    assert LemmaResolver([(analysis, 1)], lang).resolve_word(analysis, 1) == expected


def test_language_without_pack_has_no_english_rules():
    pack = get_language_pack("xyz")
    assert not (pack.superlative_suffixes or pack.participle_suffixes or pack.capitalized_pronouns)
    assert not pack.lemma_rules.adjective_like_suffixes
    assert not any(map(str.islower, " ".join(get_context_templates("xyz").values())))


def test_context_templates_name_known_relations_and_both_words():
    for lang in LANGUAGE_PACKS:
        templates = get_context_templates(lang)
        assert templates.keys() == DEFAULT_TEMPLATES.keys()
        assert all("HEAD" in text and "DEPENDENT" in text for text in templates.values())
