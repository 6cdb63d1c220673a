import pytest
from syntax_samples import (
    EDGE_CASE_TEXTS,
    FRENCH_TEXTS,
    GERMAN_TEXTS,
    SPANISH_TEXTS,
    sample_paragraphs,
)

from thes.errors import ModelError
from thes.languages import LANGUAGE_PACKS
from thes.syntax import language_check
from thes.syntax.models import Model

PIPELINE_LANGUAGES = {code for code, pack in LANGUAGE_PACKS.items() if pack.spacy_pipeline}


def check_language(sample, lang, **options):
    return language_check.check_language(sample, Model("model", "1", lang, "", ""), **options)


RUSSIAN_TEXTS = [
    "Когда мы пришли на станцию, поезд уже ушёл, и нам было нечего делать до самого утра.",
    "Она сказала, что это только начало, но я так и не понял, почему все они были против.",
]
CHINESE_TEXTS = ["村里的人每天早上都到河边去洗衣服，孩子们在旁边的草地上放风筝。"] * 5
JAPANESE_TEXTS = ["駅の近くに新しい図書館ができたので、週末に子どもと一緒に行ってみました。"] * 5
TURKISH_TEXTS = [
    "Bu sabah pazara gittim ama hiçbir şey almadım, çünkü her şey pahalı idi ve ben de yorgundum.",
    "Onlar bir gün sonra bize geldi; daha önce böyle bir şey olmadı, yani biz bunu hiç beklemedik.",
]


@pytest.mark.parametrize(
    ("sample", "lang"),
    [
        (GERMAN_TEXTS, "de"),
        (FRENCH_TEXTS, "fr"),
        (SPANISH_TEXTS, "es"),
        (RUSSIAN_TEXTS, "ru"),
        (CHINESE_TEXTS, "zh"),
        (JAPANESE_TEXTS, "ja"),
    ],
)
def test_language_mismatch_suggests_lang_option(sample, lang):
    check_language(sample, lang)
    with pytest.raises(ModelError, match=f"parser is for English.*--lang {lang}"):
        check_language(sample * 3 + EDGE_CASE_TEXTS[2:3], "en")


@pytest.mark.parametrize("lang", sorted(PIPELINE_LANGUAGES - {"en"}))
def test_english_is_detected_with_other_pipelines(lang):
    with pytest.raises(ModelError, match="seems to be English.*--lang en"):
        check_language(sample_paragraphs(4000), lang)


def test_language_without_pipeline_suggests_model_option():
    with pytest.raises(ModelError, match="Turkish.*--model.*CoNLL-U"):
        check_language(TURKISH_TEXTS, "en")


@pytest.mark.parametrize(
    "sample",
    [
        [],
        ["12 34 %"],
        ["Guten Tag"],
        EDGE_CASE_TEXTS,
        [f"ERROR db{n} conn reset, retry in {n} ms, see /var/log/el/la.de" for n in range(200)],
        ["pt c/o sob, hx dm, no cp; bp ok, po meds bid, f/u da clinic en route"] * 200,
        ["Rio de Janeiro, Los Angeles, Ludwig van der Berg, La Paz, El Paso, Des Moines"] * 200,
        ["α β γ: sin θ = λ/μ, cos φ = ω", "steel bolt zinc 8mm", "red wool scarf"] * 60,
    ],
)
def test_english_or_ambiguous_text_is_accepted(sample):
    assert check_language(sample, "en") is None


def test_evenly_mixed_text_needs_lang_option():
    sample = ["The ferry leaves the harbour at noon, and it is back by six."] * 5
    sample += ["Le bateau quitte le port à midi et revient dans la soirée."] * 5
    with pytest.raises(ModelError, match="About (4|5).% of the text seems to be French"):
        check_language(sample, "en")
    assert "seems to be French" in check_language(sample, "en", has_lang_option=True)


def test_small_foreign_addition_is_reported():
    assert "new text seems to be German" in check_language(GERMAN_TEXTS, "en", corpus_share=0.01)


def test_single_foreign_sentence_is_rejected():
    with pytest.raises(ModelError, match="Spanish"):
        check_language(["El barco sale del puerto por la mañana."], "en")


def test_unknown_language_is_not_checked():
    check_language(GERMAN_TEXTS, "xx")
