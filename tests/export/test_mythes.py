"""The MyThes export, loaded with libmythes, and its LibreOffice extension."""

import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from synonym_pairs import SYNONYM_PAIRS

from thes.export.exporter import export_thesaurus


@pytest.fixture(scope="module")
def lookup_words(require_dependency, tmp_path_factory):
    require_dependency(
        shutil.which("g++") and Path("/usr/include/mythes.hxx").exists(), "libmythes and g++"
    )
    program = tmp_path_factory.mktemp("mythes") / "lookup"
    source = Path(__file__).with_name("lookup.cpp")
    subprocess.run(["g++", source, "-o", program, "-lmythes-1.2"], check=True)

    def run_lookup(directory, *words):
        lines = subprocess.check_output(
            [program, directory / "th_en_US.idx", directory / "th_en_US.dat"],
            input="".join(f"{word}\n" for word in words),
            encoding="utf-8",
        )
        return [line.split("\t")[:-1] for line in lines.splitlines()]

    return run_lookup


def test_libmythes_finds_every_word(run_export, lookup_words):
    directory, report = run_export("mythes", top=1)
    assert report.left_out == ("a|b",)
    nouns = {
        word: synonym
        for word, synonym in SYNONYM_PAIRS
        if "/" not in word and word not in ("a|b", "brief")
    }
    assert lookup_words(directory, *nouns) == [[synonym] for synonym in nouns.values()]
    assert lookup_words(directory, *map(str.lower, nouns.values())) == [[word] for word in nouns]


def test_entry_merges_parts_of_speech_and_omits_opposites(run_export, lookup_words):
    brief, happy, absent = lookup_words(run_export("mythes", top=1)[0], "brief", "happy", "zebra")
    assert sorted(brief) == ["Digest", "short", "summary"]
    assert "unhappy" not in happy
    assert absent == []


def test_accepted_words_are_first_and_lines_fit_buffers(run_export, decisions, lookup_words):
    long_words = [f"{number:03}{'é' * 90}" for number in range(100)]
    rows = [f"tube\tnoun\t{word}\taccept\n" for word in long_words]
    rows += ["car\tnoun\twagon\taccept\n", f"car\tnoun\t{'x' * 200}\taccept\n"]
    decisions.path.write_text("word\tpos\tneighbor\tdecision\n" + "".join(rows), "utf-8")
    directory, report = run_export("mythes", top=1)
    assert "x" * 200 in report.left_out
    car, tube, last_long_word = lookup_words(directory, "car", "tube", long_words[-1])
    assert (car, last_long_word) == (["wagon", "automobile"], ["tube"])
    assert tube == long_words[:88]


def test_extension_configuration_matches_members(run_export, synonym_pair_index, tmp_path):
    directory, _ = run_export("mythes", locale="en_GB")
    with zipfile.ZipFile(directory / "th_en_GB.oxt") as extension:
        for name in ("META-INF/manifest.xml", "description.xml"):
            ElementTree.fromstring(extension.read(name))
        settings = ElementTree.fromstring(extension.read("dictionaries.xcu"))
        # LibreOffice resolves the prefixes in type names, which XML parsers take for plain text.
        declared = ElementTree.iterparse(extension.open("dictionaries.xcu"), ["start-ns"])
        assert {prefix for _, (prefix, _) in declared} == {"oor", "xs"}
        locations, dictionary_format, locales = (value.text for value in settings.iter("value"))
        assert (dictionary_format, locales) == ("DICT_THES", "en-GB")
        for name in locations.replace("%origin%/", "").split():
            assert extension.read(name) == (directory / name).read_bytes()
    export_thesaurus("mythes", tmp_path / "thesaurus.oxt", synonym_pair_index, locale="en-GB")
    assert (tmp_path / "thesaurus.oxt").read_bytes() == (directory / "th_en_GB.oxt").read_bytes()
