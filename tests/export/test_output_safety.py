"""Overwrite protection, output permissions, and the exclusion of exports from builds."""

import gzip
import os
import zipfile

import pytest
from synonym_pairs import make_synonym_pair_index

import thes
from thes.corpus.generated import detect_generated_text
from thes.errors import UsageError
from thes.export.formats import FORMATS
from thes.store.index import Index

DECISIONS = "word\tpos\tneighbor\tdecision\ncar\tnoun\tcab\treject\n"
# A glossary needs a term table, which the synthetic index lacks; see test_hierarchy.py.
FORMAT_NAMES = [name for name in FORMATS if not FORMATS[name].is_glossary]


def write_export(format_name, path, index, **options):
    return thes.export_thesaurus(format_name, path, index, min_confidence=0, **options).files


@pytest.mark.parametrize("format_name", FORMAT_NAMES)
@pytest.mark.parametrize("options", [{}, {"min_frequency": 10**9}])
def test_earlier_export_is_replaced(synonym_pair_index, tmp_path, format_name, options):
    write_export(format_name, tmp_path / "output", synonym_pair_index, **options)
    paths = write_export(format_name, tmp_path / "output", synonym_pair_index, pos="verb")
    expected_paths = write_export(
        format_name, tmp_path / "expected", synonym_pair_index, pos="verb"
    )
    assert [path.read_bytes() for path in paths] == [path.read_bytes() for path in expected_paths]


@pytest.mark.parametrize("format_name", FORMAT_NAMES)
@pytest.mark.parametrize("content", [b"The cook fried an egg.\n", DECISIONS.encode("utf-16")])
def test_user_file_is_not_replaced(synonym_pair_index, tmp_path, format_name, content):
    paths = write_export(format_name, tmp_path / "output", synonym_pair_index)
    paths[-1].write_bytes(content)
    expected = [path.read_bytes() for path in paths]
    with pytest.raises(UsageError, match="Cannot overwrite"):
        write_export(format_name, tmp_path / "output", synonym_pair_index, pos="verb")
    assert [path.read_bytes() for path in paths] == expected


@pytest.mark.parametrize("format_name", [name for name in FORMAT_NAMES if name != "npz"])
def test_extended_export_is_not_replaced(synonym_pair_index, tmp_path, format_name):
    path = write_export(format_name, tmp_path / "output", synonym_pair_index)[0]
    path.write_bytes(path.read_bytes() + b"tv, television\n")
    with pytest.raises(UsageError, match="not an unedited thes export"):
        write_export(format_name, tmp_path / "output", synonym_pair_index)


def test_foreign_extension_is_not_replaced(synonym_pair_index, tmp_path):
    with zipfile.ZipFile(tmp_path / "foreign.oxt", "w") as archive:
        archive.writestr("description.xml", '<identifier value="org.example"/>')
    with pytest.raises(UsageError, match="Cannot overwrite"):
        write_export("mythes", tmp_path / "foreign.oxt", synonym_pair_index)


def test_build_skips_exports_and_decisions(synonym_pair_index, tmp_path):
    corpus = tmp_path / "corpus"
    for format_name in FORMAT_NAMES:
        path = write_export(format_name, corpus / f"{format_name}.txt", synonym_pair_index)[0]
        (corpus / f"{format_name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    (corpus / "redirected.txt").write_text(
        (corpus / "lin.txt").read_text(), "utf-16", newline="\r\n"
    )
    (corpus / "team.txt").write_text(DECISIONS)
    (corpus / "sheet.csv").write_text(
        "May;;;;\ntext;Word;POS;Neighbour;Decision\nThe editor asked the desk.;car;n;cab;no\n"
    )
    (corpus / "prose.txt").write_text("The cook fried an egg.")
    thes.build(corpus, index=tmp_path / "index")
    assert Index.open(tmp_path / "index").manifest.word_count == 5


@pytest.mark.parametrize(
    "text",
    [
        "brief (noun): a summary of a case\nbrief (adj): short\n",
        "The columns are:\nword, pos, neighbor\nEach is text.\nNone is empty.\n",
        "12 14\nThe cook fried an egg.\n",
    ],
)
def test_similar_prose_is_not_skipped(text):
    assert detect_generated_text(text) is None


@pytest.mark.parametrize("index_mode, expected_mode", [(0o700, 0o600), (0o755, 0o644)])
def test_outputs_are_no_more_readable_than_index(tmp_path, request, index_mode, expected_mode):
    previous_umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(previous_umask))
    index_directory = make_synonym_pair_index(tmp_path / "index").folder
    index_directory.chmod(index_mode)
    (index_directory / "thes-index.json").chmod(0o644)
    decisions = thes.Decisions.of(index_directory)
    decisions.decide("car", "noun", "cab", "accept")
    (tmp_path / "lin").touch(0o644)
    paths = [
        path
        for name in FORMAT_NAMES
        for path in write_export(name, tmp_path / name, index_directory)
    ]
    assert {path.stat().st_mode & 0o777 for path in [*paths, decisions.path]} == {expected_mode}
