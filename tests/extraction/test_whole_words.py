"""Words that a tokenizer, tagger or lemmatizer for news text cuts up or misanalyzes."""

import pytest
from corpora import read_triple_counts, read_word_frequencies

import thes
from thes.extraction.forms import CaseContext
from thes.extraction.lemma_resolver import LemmaResolver
from thes.pos import ADJ, NAME, NOUN, VERB

TEXT = """\
We isolated B cells. The antigen excites B cells. Doctors counted the B cells.
Spinach provides vitamin K in winter. Infants receive vitamin K at birth.
The liver needs vitamin K daily.
The flask contained 5 g sugar. The bakers use S. cerevisiae in dough. We fed C. elegans twice.
The studio teaches F# to artists. The shop deploys ASP.NET and Vue.js. We deleted notes.txt today.
The root absorbs Mg2+ from soil. The team automated CI/CD last month. The panel ended the Q&A.
We ran ex vivo perfusion today. They tried ex vivo perfusion twice. She likes ex vivo perfusion.
The frost damaged the vines.[4][5] Farmers replanted the orchard (Okafor and Li, 2011).
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    directory = tmp_path_factory.mktemp("whole_words")
    (directory / "text.txt").write_text(TEXT.replace("\n", "\n\n"))
    thes.build(directory / "text.txt", directory / "index", min_count=2)
    return directory / "index"


@pytest.mark.parametrize(
    ("verb", "noun"),
    [
        ("isolate", "B cell"),
        ("isolate", "cell"),
        ("provide", "vitamin K"),
        ("provide", "vitamin"),
        ("use", "S. cerevisiae"),
        ("feed", "C. elegans"),
        ("teach", "F#"),
        ("deploy", "ASP.NET"),
        ("deploy", "Vue.js"),
        ("absorb", "Mg2+"),
        ("automate", "CI/CD"),
        ("end", "Q&A"),
        ("try", "ex vivo perfusion"),
        ("damage", "vine"),
        ("replant", "orchard"),
    ],
)
def test_whole_word_is_object(index, verb, noun):
    assert (verb, "obj", noun) in read_triple_counts(index)


def test_fragments_are_not_headwords(index):
    headwords = {lemma for lemma, pos in read_word_frequencies(index) if pos in ("noun", "name")}
    assert headwords.isdisjoint({"B", "K", "g", "cerevisiae", "vivo", "notes.txt", "Okafor"})


def test_sentence_is_shown_with_citation(index):
    [example] = thes.Thesaurus.open(index).examples("orchard")
    assert example.sentence == "Farmers replanted the orchard (Okafor and Li, 2011)."


def resolve_words(*rows):
    """Return the words for rows of (form, lemma, pos, count) or those and a CaseContext."""
    counts = [((*row[:3], int(row[4]) if row[4:] else 0), row[3]) for row in rows]
    resolver = LemmaResolver(counts, "en")
    return {resolver.resolve_word(*item) for item in counts}


@pytest.mark.parametrize(
    ("form", "lemma", "expected"),
    [
        ("mumps", "mump", "mumps"),
        ("rickets", "ricket", "rickets"),
        ("proteomics", "proteomic", "proteomics"),
        ("cheilitis", "cheiliti", "cheilitis"),
        ("walruses", "walruse", "walrus"),
        ("clinics", "clinic", "clinic"),
        ("zorblets", "zorblet", "zorblet"),
    ],
)
def test_rare_noun_has_real_lemma(form, lemma, expected):
    assert resolve_words((form, lemma, NOUN, 1)) == {(expected, NOUN)}


def test_stray_participles_join_verb():
    assert resolve_words(
        ("re-plated", "re-plate", VERB, 30),
        ("re-plated", "re-plated", VERB, 4),
        ("re-plated", "re-plated", ADJ, 2),
        ("re-plating", "re-plating", VERB, 1),
    ) == {("re-plate", VERB)}


def test_form_is_either_name_or_noun():
    assert resolve_words(("Postgres", "Postgres", NAME, 3), ("postgres", "postgre", NOUN, 4)) == {
        ("Postgres", NAME)
    }
    assert resolve_words(
        ("Volume", "Volume", NAME, 9),
        ("Volume", "Volume", NAME, 8, CaseContext.AFTER_DETERMINER),
        ("Volumes", "Volumes", NAME, 6),
        ("volume", "volume", NOUN, 20),
        ("volumes", "volume", NOUN, 9),
    ) == {("volume", NOUN)}
    assert len(resolve_words(("Baker", "Baker", NAME, 50), ("baker", "baker", NOUN, 2))) == 2
