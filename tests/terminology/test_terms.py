"""The term table and its queries, on pre-parsed text."""

import random
import re
from collections import Counter, defaultdict

import pytest
from corpora import make_conllu

import thes
from thes import Thesaurus, UsageError
from thes.pipeline import batches
from thes.pipeline.stages import terms as terms_stage
from thes.store.index import Index

TAGS = {
    **dict.fromkeys(["rotor", "blade", "tip", "speed", "year", "gearbox"], "NOUN"),
    **dict.fromkeys(["hollow", "good"], "ADJ"),
    "of": "ADP",
    "turn": "VERB",
}
# A build requires a dependency triple.
CLAUSE = make_conllu("they/PRON/2/nsubj stop/VERB/0/root")


def make_sentence(tagged_words):
    """Return a flat CoNLL-U sentence from `form[=lemma]/UPOS` tokens."""
    tokens = [f"{token}/{min(index, 1)}/dep" for index, token in enumerate(tagged_words.split())]
    return make_conllu(" ".join(tokens))


def build_thesaurus(directory, documents, lang="en", **options):
    (directory / "corpus").mkdir(parents=True)
    for index, sentences in enumerate(documents):
        text = "".join([*map(make_sentence, sentences), CLAUSE])
        (directory / "corpus" / f"{index}.conllu").write_text(text)
    thes.build(directory / "corpus", directory / "index", lang=lang, **options)
    return Thesaurus.open(directory / "index")


def make_random_documents(seed):
    rng = random.Random(seed)
    return [[rng.choices(list(TAGS), k=rng.randint(1, 12)) for _ in range(40)] for _ in range(3)]


def add_tags(documents):
    return [
        [" ".join(f"{word}/{TAGS[word]}" for word in sentence) for sentence in document]
        for document in documents
    ]


def test_counts_match_a_naive_implementation(tmp_path, monkeypatch):
    monkeypatch.setattr(terms_stage, "_PARTITION_WORDS", 100)
    documents, uses = make_random_documents(0), defaultdict(list)
    letters = {"NOUN": "N", "ADJ": "A", "ADP": "P", "VERB": "V"}
    for document_index, document in enumerate(documents):
        for sentence in document:
            words = ["", *sentence, ""]
            tags = f".{''.join(letters[TAGS[word]] for word in sentence)}."
            for start in range(1, len(words)):
                for stop in range(start + 1, min(start + 7, len(words))):
                    if re.fullmatch("A|([NA]*NP)?[NA]*N", tags[start:stop]):
                        cut_count = (tags[start - 1] == "N") + (tags[stop] in "NP")
                        use = document_index, words[start - 1], words[stop], cut_count
                        uses[" ".join(words[start:stop])].append(use)
    expected = {}
    for text, rows in uses.items():
        document_indices, left, right, cut_counts = zip(*rows, strict=True)
        variety = min(len(set(left)), len(set(right)))
        expected[text] = len(rows), len(set(document_indices)), variety, sum(cut_counts)
    table = build_thesaurus(tmp_path, add_tags(documents)).index.term_table
    candidates = table.candidates.read_rows(0, len(table.candidates))
    counts = candidates[["count", "document_count", "variety", "cut_count"]].tolist()
    assert dict(zip(table.get_texts(candidates), counts, strict=True)) == expected
    assert Counter(text.count(" ") for text in expected).keys() == set(range(6))


def test_table_does_not_depend_on_batches(tmp_path, monkeypatch):
    def read_table(name):
        build_thesaurus(tmp_path / name, add_tags(make_random_documents(1)))
        return Index.open(tmp_path / name / "index").get_component("terms").path.read_bytes()

    expected = read_table("one")
    monkeypatch.setattr(batches, "_MIN_BATCH_TOKENS", 1)
    assert read_table("many") == expected


def test_rare_terms_are_scored_on_request(tmp_path, monkeypatch):
    documents = add_tags(make_random_documents(2))
    expected = build_thesaurus(tmp_path / "all", documents).terms()
    monkeypatch.setattr(terms_stage, "get_default_min_frequency", lambda word_count: 3)
    thesaurus = build_thesaurus(tmp_path / "frequent", documents)
    assert thesaurus.terms() == [row for row in expected if row.frequency >= 3] != expected
    assert thesaurus.terms(min_frequency=1) == expected


VERBS = ["check", "paint", "clean", "lift", "test", "move"]
FIELD_SENTENCES = [
    *(f"{verb}/VERB rotor/NOUN blade/NOUN {verb}/VERB" for verb in VERBS),
    *(f"{verb}/VERB good/ADJ year/NOUN {verb}/VERB" for verb in VERBS),
    *(f"{verb}/VERB gearbox/NOUN {verb}/VERB" for verb in VERBS),
    "Rotor=rotor/NOUN blades=blade/NOUN turn/VERB",
    "measure/VERB angle/NOUN of/ADP attack/NOUN",
    "visit/VERB Horns/PROPN Rev/PROPN",
]


@pytest.fixture(scope="module")
def thesaurus(tmp_path_factory):
    documents = [FIELD_SENTENCES[::2], FIELD_SENTENCES[1::2]]
    return build_thesaurus(tmp_path_factory.mktemp("terms"), documents)


def get_words(rows):
    return [row.word for row in rows]


def test_field_terms_outrank_common_phrases(thesaurus):
    words = get_words(thesaurus.terms())
    assert set(words[:2]) == {"rotor blade", "gearbox"}
    [row] = thesaurus.terms(search="ROTOR B")
    assert (row.pos, row.frequency, row.document_frequency, row.head) == ("noun", 7, 2, "blade")
    assert row.strength == pytest.approx(14)
    assert row.keyness > thesaurus.terms(search="good year")[0].keyness


def test_filters_sorting_and_paging(thesaurus):
    rows = thesaurus.terms()
    assert thesaurus.terms(top=3, offset=2) == rows[2:5]
    assert thesaurus.count_terms() == len(rows)
    assert get_words(thesaurus.terms("adj")) == ["good"]
    assert get_words(thesaurus.terms("name", min_words=2)) == ["Horns Rev"]
    assert [(row.word, row.head) for row in thesaurus.terms(min_words=3)] == [
        ("angle of attack", "angle")
    ]
    assert thesaurus.count_terms(min_frequency=7, max_words=1) == len(["rotor", "blade"])
    for sort in ("termhood", "frequency", "strength"):
        values = [getattr(row, sort) for row in thesaurus.terms(sort=sort)]
        assert values == sorted(values, reverse=True)


@pytest.mark.parametrize("arguments", [{"sort": "length"}, {"offset": -1}])
def test_invalid_argument_is_named(thesaurus, arguments):
    with pytest.raises(UsageError, match=next(iter(arguments))):
        thesaurus.terms(**arguments)


def test_reference_demotes_the_terms_that_it_shares(thesaurus, tmp_path):
    sentences = [sentence for sentence in FIELD_SENTENCES if "year" not in sentence]
    build_thesaurus(tmp_path, [sentences])
    rows = thesaurus.terms(reference=tmp_path / "index")
    words = get_words(rows)
    assert words.index("good year") < min(map(words.index, ["rotor blade", "gearbox"]))
    assert rows[words.index("gearbox")].keyness < 0 < rows[words.index("good year")].keyness


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("fr", "taux/NOUN d'=de/ADP intérêt/NOUN", {"taux d'intérêt": "taux"}),
        ("es", "tasa/NOUN de/ADP interés/NOUN", {"tasa de interés": "tasa"}),
        ("es", "nueva/ADJ energía/NOUN solar/ADJ", {"energía solar": "energía"}),
        ("de", "erneuerbare/ADJ Energie/NOUN", {"erneuerbare Energie": "Energie"}),
        ("und", "kasi/NOUN of/ADP upepo/NOUN mkali/ADJ", {"upepo mkali": "upepo"}),
    ],
)
def test_patterns_come_from_the_language(tmp_path, lang, sentence, expected):
    rows = build_thesaurus(tmp_path, [[sentence]], lang).terms(min_words=2)
    assert {row.word: row.head for row in rows} == expected


def test_no_terms_option_omits_the_table(tmp_path):
    assert build_thesaurus(tmp_path, [FIELD_SENTENCES], terms=False).terms() == []


@pytest.mark.parametrize(
    "text",
    [
        "Rotor blades\ngearbox\nyaw drive\n1,2-diol\n",
        '```\nrotor blade,a\tb\ngearbox,\nyaw drive,\n"1,2-diol",\n```\n',
        "core;rotor blade\ncore;gearbox\ncore;yaw drive\ncore;1,2-diol\n",
        "rotor blade\tTerm\ngearbox\tTerm\nyaw drive\tTerm\n1,2-diol\tTerm\n",
        "\ufeffGlossary;\r\nid;Term\r\n1;rotor blade\r\n"
        ';\r\n2;gearbox\r\n3;yaw drive\r\n4;"1,2-diol"\r\n',
    ],
)
def test_evaluation_scores_a_term_list(thesaurus, tmp_path, text):
    (tmp_path / "terms.txt").write_text(text)
    report = thes.evaluate(thesaurus.index.folder, terms=tmp_path / "terms.txt")
    [f1] = report.select("term-f1", thesaurus="termhood")
    [precision] = report.select("term-p@100", thesaurus="termhood")
    assert (f1.value, f1.total) == (2 / 4, 4)
    assert precision.value == 2 / thesaurus.count_terms()


def test_empty_term_list_is_rejected(thesaurus, tmp_path):
    (tmp_path / "terms.txt").write_text("\n")
    with pytest.raises(thes.ThesError, match="contains no terms"):
        thes.evaluate(thesaurus.index.folder, terms=tmp_path / "terms.txt")


def test_rare_term_has_an_entry_and_examples(thesaurus):
    entry = thesaurus.term("Angles of attack")
    assert (entry.term.word, entry.term.frequency) == ("angle of attack", 1)
    assert not entry.term.headword
    [example] = thesaurus.examples("angle of attack")
    assert [example.sentence[slice(*span)] for span in example.spans] == ["angle of attack"]
    assert thesaurus.lookup("angle of attack", rare=True).words[0].frequency == 1
    with pytest.raises(thes.AbsentWordError, match="not a term"):
        thesaurus.term("blade rotor")


def test_variants_include_inflections_and_spellings(tmp_path):
    sentences = [
        *["tumor/NOUN cell/NOUN grows/VERB"] * 3,
        *["Tumor=tumor/NOUN cells=cell/NOUN grow/VERB"] * 2,
        "tumour/NOUN cell/NOUN grows/VERB",
        "tumor-cell/NOUN grows/VERB",
    ]
    entry = build_thesaurus(tmp_path, [sentences]).term("tumor cells")
    assert (entry.term.word, entry.term.frequency) == ("tumor cell", 5)
    assert [(variant.form, variant.frequency) for variant in entry.variants] == [
        ("tumor cell", 3),
        ("tumor cells", 2),
        ("tumor-cell", 1),
        ("tumour cell", 1),
    ]


def test_singular_query_finds_a_term_attested_only_in_the_plural(tmp_path):
    thesaurus = build_thesaurus(tmp_path, [["stem/NOUN cells=cell/NOUN divide/VERB"] * 3])
    assert thesaurus.term("cell") == thesaurus.term("cells")
    assert thesaurus.term("stem cell") == thesaurus.term("stem cells")


def test_head_is_singular_if_attested(tmp_path):
    sentences = [
        *["yeast/NOUN cells=cell/NOUN", "number/NOUN of/ADP genes=gene/NOUN"] * 30,
        "yeast/NOUN cell/NOUN",
        "number/NOUN of/ADP gene/NOUN",
        "motor/NOUN neurons=neuron/NOUN",
    ]
    sentences = [f"{sentence} {index}/NUM" for index, sentence in enumerate(sentences)]
    words = {row.word for row in build_thesaurus(tmp_path, [sentences]).terms(min_words=2)}
    assert words == {"yeast cell", "number of genes", "motor neurons"}


def test_plural_of_an_identifier_is_merged(tmp_path):
    sentences = [
        "use/VERB DataFrames/PROPN",
        "use/VERB DataFrames/PROPN",
        "use/VERB DataFrame/PROPN",
    ]
    rows = build_thesaurus(tmp_path, [sentences]).terms()
    assert [(row.word, row.frequency) for row in rows] == [("DataFrame", 3)]
