"""Definitions, broader terms and glossaries, on a text whose relations are known."""

import io
import shutil
from xml.etree import ElementTree

import openpyxl
import pytest
import rdflib
from click.testing import CliRunner

import thes
from thes.cli import main
from thes.errors import UsageError
from thes.export.formats import FORMATS
from thes.export.formats.xlsx import write_workbook
from thes.query.errors import AbsentWordError
from thes.query.snapshot import IndexSnapshot
from thes.query.term_graph import TermGraph
from thes.review.decisions import DecisionChange, Decisions, DecisionsError

TEXT = """\
Copper is a soft metal that conducts heat and electricity very well.

The workshop buys metals such as copper, zinc and nickel.

They melt copper and other metals in a furnace.

They melt zinc and other metals in a kiln.

Zinc is a metal with a low melting point.

Nickel is a metal that resists corrosion.

Bronze is a kind of alloy.

Granite is not a metal.

This door is a problem.

The pipes are covered by an oxide called rust.

The workers repaired the blast furnace.

The blast furnace (BF) melts the ore.

A blast furnace needs hot air.
"""
TBX = {"": "urn:iso:std:iso:30042:ed-2"}


@pytest.fixture(scope="module")
def built_index(build_text):
    return build_text(TEXT, lang="en")


@pytest.fixture
def index(built_index, tmp_path):
    """A copy, so that each test has its own decisions file."""
    return shutil.copytree(built_index, tmp_path / "index")


@pytest.fixture
def thesaurus(index):
    return thes.Thesaurus.open(index)


def run_command(index, *arguments, keys=None):
    result = CliRunner().invoke(main, [*arguments, "--index", str(index)], input=keys)
    assert result.exit_code == 0, result.output
    return result.stdout


def read_glossary(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("copper", ["metal"] * 3),
        ("nickel", ["metal"] * 2),
        ("bronze", ["alloy"]),
        ("rust", ["oxide"]),
        ("granite", []),
        ("door", []),
    ],
)
def test_pattern_matches(thesaurus, term, expected):
    graph = TermGraph(IndexSnapshot(thesaurus.index))
    heads = graph.table.heads[graph.select_matches(graph.require_term(term))["broader"]]
    assert [graph.get_node((head,)).text for head in heads.tolist()] == expected


def test_broader_and_narrower_agree(thesaurus):
    link = thesaurus.broader("Copper")[0]
    assert (link.neighbor, link.pattern_count) == ("metal", 3)
    assert "pattern" in link.evidence
    assert link.sentence.startswith("Copper is a soft metal")
    scores = {row.neighbor.lower(): row.score for row in thesaurus.narrower("metals")}
    assert scores["copper"] == pytest.approx(link.score)
    assert "zinc" in scores
    assert "granite" not in scores
    assert thesaurus.broader("metal") == []


def test_head_is_a_broader_term(thesaurus):
    link = thesaurus.broader("blast furnaces")[0]
    assert (link.word, link.neighbor, link.evidence[0]) == ("blast furnace", "furnace", "head")
    assert thesaurus.narrower("furnace")[0].neighbor == "blast furnace"


def test_definitions(thesaurus):
    [row] = thesaurus.definitions("copper")
    assert (row.sentence[row.start : row.end], row.pattern) == ("Copper", "copula")
    assert thesaurus.definitions("granite") == []
    with pytest.raises(AbsentWordError, match="not a term"):
        thesaurus.definitions("platinum")


@pytest.mark.parametrize(
    ("command", "term", "columns"),
    [
        ("definitions", "zinc", "word\tsentence\tsource\t"),
        ("broader", "zinc", "word\tpos\tneighbor\tscore\tevidence\t"),
        ("narrower", "metal", "word\tpos\tneighbor\tscore\tevidence\t"),
    ],
)
def test_commands(index, command, term, columns):
    assert run_command(index, command, term, "--format", "tsv").startswith(columns)
    assert "Zinc is a metal" in run_command(index, command, term)


def test_term_decisions_are_separate_from_pairs(index):
    decisions = Decisions.of(index)
    decisions.path.write_text("word\tpos\tneighbor\tdecision\nzinc\tnoun\tmetal\treject\tnote\n")
    link = DecisionChange("zinc", "noun", "metal", "accept", kind="broader")
    term = DecisionChange("zinc", "noun", "", "reject", kind="term")
    assert decisions.apply_changes([link, term]).conflicts == ()
    decisions = Decisions.of(index)
    pairs = [("zinc", "noun", "metal"), ("metal", "noun", "zinc")]
    assert decisions.get_decisions(pairs, kind="broader") == ["accept", None]
    assert decisions.get_decisions(pairs) == ["reject", "reject"]
    assert {entry.decision for entry in decisions.load().values()} == {"reject"}
    assert [entry.word for entry in decisions.search(kind="term")] == ["zinc"]
    assert decisions.apply_changes([link.invert(), term.invert()]).conflicts == ()
    assert len(decisions.read_entries(None)) == 1
    assert "reject\tnote" in decisions.path.read_text()


def test_invalid_term_decisions(index):
    decisions = Decisions.of(index)
    with pytest.raises(UsageError, match="only to a pair"):
        decisions.decide("zinc", "noun", "metal", "opposite", kind="broader")
    decisions.path.write_text("word\tpos\tneighbor\tdecision\tdecision_type\na\tnoun\tb\ty\tpart\n")
    with pytest.raises(DecisionsError, match="row 2 has the decision_type 'part'"):
        decisions.load()


def test_review_saves_and_undoes(index):
    run_command(index, "review", "--terms", keys="arua")
    assert [entry.decision for entry in Decisions.of(index).read_entries("term")] == ["accept"] * 2
    run_command(index, "review", "--broader", "zinc", keys="a")
    assert [entry.neighbor for entry in Decisions.of(index).read_entries("broader")] == ["metal"]


def test_only_accepted_links_become_skos_broader(index, tmp_path):
    decisions = Decisions.of(index)
    decisions.decide("zinc", "noun", "metal", "accept", kind="broader")
    decisions.decide("copper", "noun", "metal", "reject", kind="broader")
    for _ in range(2):
        thes.export_thesaurus("skos", tmp_path / "out.ttl", index)
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    [(narrower, broader)] = graph.subject_objects(rdflib.SKOS.broader)
    labels = [str(graph.value(item, rdflib.SKOS.prefLabel)).lower() for item in (narrower, broader)]
    assert labels == ["zinc", "metal"]
    assert (narrower, rdflib.SKOS.related, broader) not in graph
    assert not list(graph.subject_objects(rdflib.SKOS.altLabel))


def test_glossaries_apply_decisions(index, tmp_path):
    decisions = Decisions.of(index)
    decisions.decide("kilns", "noun", "", "reject", kind="term")
    decisions.decide("=<pewter>", "noun", "", "accept", kind="term")
    decisions.decide("blast furnace", "noun", "furnace", "accept", kind="broader")
    decisions.decide("copper", "noun", "metal", "reject", kind="broader")
    decisions.decide("furnace", "noun", "oven", "accept")
    decisions.decide("smelter", "noun", "Blast-furnaces", "accept")
    for name in ("xlsx", "tbx"):
        thes.export_thesaurus(name, tmp_path / f"out.{name}", index)
    rows = {term.lower(): row for term, row in read_glossary(tmp_path / "out.xlsx").items()}
    assert "kiln" not in rows
    assert rows["=<pewter>"]["status"] == "accepted"
    assert rows["furnace"]["synonyms"] == "oven"
    row = rows["blast furnace"]
    assert (row["abbreviation"], row["broader term"], row["frequency"]) == ("BF", "furnace", 3)
    assert row["synonyms"] == "smelter"
    assert row["example source"].startswith("text.txt, line ")
    assert rows["zinc"]["suggested broader term"] == "metal"
    assert rows["copper"]["suggested broader term"] != "metal"

    concepts = ElementTree.parse(tmp_path / "out.tbx").findall(".//conceptEntry", TBX)
    terms = {item.get("id"): item.findtext(".//term", namespaces=TBX).lower() for item in concepts}
    assert list(terms.values()) == list(rows)
    links = [
        (terms[item.get("id")], terms[ref.get("target")])
        for item in concepts
        for ref in item.findall("ref", TBX)
    ]
    assert links == [("blast furnace", "furnace")]


# A word2vec export omits the words whose vector is zero, which only the SVD identifies.
@pytest.mark.parametrize("name", [name for name in FORMATS if name != "word2vec"])
def test_count_equals_export(index, tmp_path, name):
    decisions = Decisions.of(index)
    decisions.decide("furnace", "noun", "oven", "accept")
    decisions.decide("=<pewter>", "noun", "", "accept", kind="term")
    counted, written = (
        thes.export_thesaurus(name, path, index) for path in (None, tmp_path / "out")
    )
    assert (counted.words, counted.pairs) == (written.words, written.pairs)
    assert counted.words > 0


def test_edited_workbook_is_not_overwritten(index, tmp_path):
    path = tmp_path / "out.xlsx"
    for _ in range(2):
        assert thes.export_thesaurus("xlsx", path, index, top=2).words == 2
    workbook = openpyxl.load_workbook(path)
    workbook.active["A2"] = "edited"
    workbook.save(path)
    with pytest.raises(UsageError, match="not an unedited"):
        thes.export_thesaurus("xlsx", path, index)


def test_edited_termbase_is_not_overwritten(index, tmp_path):
    path = tmp_path / "out.tbx"
    for _ in range(2):
        thes.export_thesaurus("tbx", path, index, top=2)
    path.write_text(path.read_text().replace("Frequency", "Count"))
    with pytest.raises(UsageError, match="not an unedited"):
        thes.export_thesaurus("tbx", path, index)


def test_build_skips_glossaries(index, tmp_path):
    for name in ("tbx", "xlsx"):
        thes.export_thesaurus(name, tmp_path / "corpus" / f"out.{name}", index)
    shutil.copy(tmp_path / "corpus/out.tbx", tmp_path / "corpus/out.xml")
    (tmp_path / "corpus/prose.txt").write_text("The cook fried an egg.")
    thes.build(tmp_path / "corpus", index=tmp_path / "new", lang="en")
    assert thes.Thesaurus.open(tmp_path / "new").index.manifest.word_count == 5


def test_workbook_keeps_text():
    values, stream = ["=1+1", "MARCH1", "007", "#N/A", "a\x01b", 7], io.BytesIO()
    write_workbook(stream, ["value"], [[value] for value in values])
    cells = openpyxl.load_workbook(stream).active["A"][1:]
    assert [cell.value for cell in cells] == [*values[:4], "a\ufffdb", 7]
    assert [cell.data_type for cell in cells] == [*"sssss", "n"]
