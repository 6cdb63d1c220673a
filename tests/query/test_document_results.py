"""Documents in examples, `info` and notebook tables, and their absence from exports."""

import random

import pytest
from click.testing import CliRunner
from corpora import make_conllu, make_random_conllu

import thes
from thes.cli import main
from thes.export.formats import FORMATS
from thes.query import examples

DOCUMENT_COUNT = 20


@pytest.fixture(scope="module")
def index_directory(build_text):
    rng = random.Random(0)
    documents = [
        f"# newdoc id = classified-{number}\n# title = Classified <b>{number}\n"
        f"# owner = classified {number % 3 == 0}\n{make_random_conllu(rng, 100)}"
        + make_conllu("<i>/NOUN/0/root")
        for number in range(DOCUMENT_COUNT)
    ]
    return build_text("".join(documents), "logs.conllu", lang="en")


@pytest.fixture
def thesaurus(index_directory, monkeypatch):
    monkeypatch.setattr(examples, "_REGION_TOKENS", 600)
    return thes.Thesaurus.open(index_directory)


CONTEXTS = [{}, {"relation": "obj-of"}, {"relation": "obj-of", "other": "load"}]


@pytest.mark.parametrize("context", CONTEXTS)
def test_examples_cover_the_corpus(thesaurus, context):
    rows = thesaurus.examples("ship", **context)
    numbers = {int(row.document_id.removeprefix("classified-")) for row in rows}
    assert len(numbers) >= 7
    assert {4 * number // DOCUMENT_COUNT for number in numbers} == {0, 1, 2, 3}
    assert all(row.title[14:] == row.document_id[11:] for row in rows)


@pytest.mark.parametrize("context", CONTEXTS)
def test_more_examples_extend_fewer(thesaurus, context):
    all_rows = thesaurus.examples("ship", top=None, **context)
    assert len({row.sentence for row in all_rows}) == len(all_rows) > 30
    for top in (1, 3, 10, 11, 30):
        assert thesaurus.examples("ship", top=top, **context) == all_rows[:top]


def test_all_examples_are_reached(thesaurus):
    index = thesaurus.index
    positions = index.occurrences.read_row(index.vocabulary.find_word_ids("ship")[0])["position"]
    expected = {sentence.text for sentence in index.tokens.read_sentences(positions)}
    assert {row.sentence for row in thesaurus.examples("ship", top=None)} == expected


def test_info_lists_fields_and_commonest_values(thesaurus, index_directory):
    title, owner = thesaurus.info().fields
    assert (title.name, title.documents, title.distinct_values) == ("title", 20, 20)
    assert owner.top_values == (("classified False", 13), ("classified True", 7))
    output = CliRunner().invoke(main, ["info", "--index", str(index_directory)]).output
    assert "classified False (13), classified True (7)" in output


def test_notebook_tables_escape_text(thesaurus):
    rows = thesaurus.examples("ship")
    assert rows._repr_html_().count("<tr>") == 11
    assert rows[:2]._repr_html_().count("<tr>") == 3
    assert "&lt;b&gt;" in rows._repr_html_() and "<b>" not in rows._repr_html_()
    assert thesaurus.concordance("ship", top=3)._repr_html_().count("<tr>") == 4
    assert ">min_count</th>" in thesaurus.info()._repr_html_()


@pytest.mark.parametrize("format_name", FORMATS)
def test_exports_have_no_metadata(index_directory, tmp_path, format_name):
    output = tmp_path / ("th_en.dat" if format_name == "mythes" else "output")
    arguments = ["export", format_name, "--index", index_directory, "-o", output]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    paths = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert paths
    assert not any(b"classified" in path.read_bytes().lower() for path in paths)
