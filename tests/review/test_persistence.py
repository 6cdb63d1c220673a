"""Decisions keep applying after a move, a rebuild or a save in another encoding."""

import io
import json
import shutil

import pytest
from click.testing import CliRunner
from synonym_pairs import make_synonym_pair_index

import thes
from thes.cli import main
from thes.review.decisions import Decisions, DecisionsError
from thes.store.decisions_record import RECORD_NAME

HEADER = "word\tpos\tneighbor\tdecision\n"
PAIRS = [("car", "automobile"), ("nm", "µm"), ("nM", "µM"), ("Łódź/name", "Kraków/name")]


@pytest.fixture
def index_directory(tmp_path):
    return make_synonym_pair_index(tmp_path / "project" / "index", PAIRS).folder


def write_rows(index_directory, *rows, encoding="utf-8"):
    path = index_directory.with_name(f"{index_directory.name}-decisions.tsv")
    path.write_text(HEADER + "".join("\t".join(row.split()) + "\n" for row in rows), encoding)
    return path


def export_pairs(index_directory, **options):
    output = io.BytesIO()
    thes.export_thesaurus("jsonl", output, index_directory, **options)
    return {
        (row["word"], row["neighbor"]) for row in map(json.loads, output.getvalue().splitlines())
    }


@pytest.mark.parametrize(
    "operation", [shutil.move, shutil.copytree, lambda old, new: new.symlink_to(old)]
)
@pytest.mark.parametrize("destination", ["project/renamed", "elsewhere"])
def test_decisions_follow_index(index_directory, tmp_path, operation, destination):
    write_rows(index_directory, "car noun automobile reject")
    operation(index_directory, tmp_path / destination)
    assert ("car", "automobile") not in export_pairs(tmp_path / destination)
    assert Decisions.of(tmp_path / destination).path == tmp_path / "project/index-decisions.tsv"


def test_copied_project_has_independent_decisions(index_directory, tmp_path):
    Decisions.of(index_directory).decide("car", "noun", "automobile", "reject")
    shutil.copytree(tmp_path / "project", tmp_path / "copy")
    Decisions.of(tmp_path / "copy/index").decide("car", "noun", "automobile", None)
    assert ("car", "automobile") in export_pairs(tmp_path / "copy/index")
    assert ("car", "automobile") not in export_pairs(index_directory)


def test_missing_file_stops_export_and_save(index_directory):
    path = write_rows(index_directory, "car noun automobile reject")
    export_pairs(index_directory)
    path.unlink()
    with pytest.raises(DecisionsError, match="which is missing"):
        export_pairs(index_directory)
    with pytest.raises(DecisionsError, match="which is missing"):
        Decisions.of(index_directory).decide("a", "noun", "b", "accept")
    path.touch()
    assert ("car", "automobile") in export_pairs(index_directory)


def test_renamed_index_without_record_stops_export(index_directory):
    write_rows(index_directory, "car noun automobile reject")
    (index_directory / RECORD_NAME).unlink()
    with pytest.raises(DecisionsError, match="index-decisions.tsv"):
        export_pairs(index_directory.rename(index_directory.with_name("renamed")))


def test_second_file_does_not_hide_first(index_directory):
    Decisions.of(index_directory).decide("car", "noun", "automobile", "reject")
    renamed_directory = index_directory.rename(index_directory.with_name("renamed"))
    write_rows(renamed_directory, "nm noun µm reject")
    with pytest.raises(DecisionsError, match="two decisions files"):
        export_pairs(renamed_directory)


def test_export_names_unmatched_and_removed_decisions(index_directory):
    Decisions.of(index_directory).decide("car", "noun", "automobile", "reject")
    write_rows(index_directory, "car noun jalopy reject")
    stderr = CliRunner().invoke(main, ["export", "lin", "--index", str(index_directory)]).stderr
    unmatched, removed = stderr.split("no longer in the decisions file")
    assert "car, jalopy (noun)" in unmatched and "1 rejected" not in unmatched
    assert "car, automobile (noun)" in removed


def test_decision_survives_lemma_change(tmp_path):
    text_path, index_directory = tmp_path / "text.txt", tmp_path / "index"
    text = "The analyst checked the data. The analyst checked the figures. The cook fried an egg.\n"
    text_path.write_text(text + "The analyst checked the data.\n" * 45)
    thes.build(text_path, index=index_directory, min_count=1)
    assert ("figure", "data") in export_pairs(index_directory)
    write_rows(index_directory, "datum noun figure reject")
    assert ("figure", "data") not in export_pairs(index_directory)
    Decisions.of(index_directory).decide("figure", "noun", "data", None)
    assert ("figure", "data") in export_pairs(index_directory)


def test_decision_survives_pos_change(index_directory):
    write_rows(index_directory, "Car name Automobile reject")
    assert ("car", "automobile") not in export_pairs(index_directory)
    write_rows(index_directory, "Cars name Automobile accept")
    assert export_pairs(index_directory, accepted_only=True, pos="noun") == {
        ("car", "automobile"),
        ("automobile", "car"),
    }


def test_case_is_folded_only_for_non_headwords(index_directory):
    write_rows(index_directory, "CAR noun Automobile reject")
    decisions = Decisions.of(index_directory)
    decisions.decide("nm", "noun", "µm", "accept")
    decisions.decide("nM", "noun", "µM", "reject")
    assert {key: entry.decision for key, entry in decisions.load().items()} == {
        ("automobile", "noun", "car"): "reject",
        ("nm", "noun", "µm"): "accept",
        ("nM", "noun", "µM"): "reject",
    }
    pairs = export_pairs(index_directory)
    assert ("nm", "µm") in pairs and ("nM", "µM") not in pairs


@pytest.mark.parametrize(
    "word, encoding",
    [
        ("naïve", "cp1252"),
        ("Straße", "cp1252"),
        ("œuvre", "cp1252"),
        ("Łódź", "cp1250"),
        ("Kraków", "mac-roman"),
    ],
)
def test_mixed_encodings_are_read_and_preserved(index_directory, word, encoding):
    path = write_rows(index_directory, "ťava name 東京 accept")
    path.write_bytes(original := path.read_bytes() + f"{word}\tname\tother\ta\n".encode(encoding))
    decisions = Decisions.of(index_directory)
    decisions.decide("café", "noun", "bistro", "accept")
    assert [entry.word for entry in decisions.read_entries()] == ["ťava", word, "café"]
    assert path.read_bytes().startswith(original)


@pytest.mark.parametrize("word, encoding", [("ťava", "cp1250"), ("машина", "cp1251")])
def test_ambiguous_code_page_is_reported(index_directory, word, encoding):
    write_rows(index_directory, f"{word} noun car accept", encoding=encoding)
    with pytest.raises(DecisionsError, match="row 2 is not UTF-8"):
        export_pairs(index_directory)
