"""Abbreviation definitions: the matcher, the stored table and the command."""

import json

import pytest
from click.testing import CliRunner

from thes import Thesaurus
from thes.cli import main
from thes.languages import get_language_pack
from thes.query.term_results import Abbreviation
from thes.terminology.abbreviations import Definition, find_definitions, merge_variants


def list_definitions(sentence, lang="en"):
    return list(find_definitions(sentence, get_language_pack(lang)))


@pytest.mark.parametrize(
    ("sentence", "short_form", "long_form"),
    [
        ("We run a content delivery network (CDN) here.", "CDN", "content delivery network"),
        ("Use the simple mail transfer protocol (SMTP).", "SMTP", "simple mail transfer protocol"),
        ("An electroencephalogram (EEG) was taken.", "EEG", "electroencephalogram"),
        (
            "The Securities and Exchange Commission (SEC) met.",
            "SEC",
            "Securities and Exchange Commission",
        ),
        ("It has a GPU (graphics processing unit) too.", "GPU", "graphics processing unit"),
        ("Our gross domestic product (GDP; see below) fell.", "GDP", "gross domestic product"),
        ("Start the virtual machine(VM) now.", "VM", "virtual machine"),
        ("Check the power supply [PS] first.", "PS", "power supply"),
        ("Ask the domain name system, or DNS, for it.", "DNS", "domain name system"),
        ("They measured corrected QT (QTc) twice.", "QTc", "corrected QT"),
        (
            "Some (such as role-based access control (RBAC)) help.",
            "RBAC",
            "role-based access control",
        ),
    ],
)
def test_definition_is_found(sentence, short_form, long_form):
    assert list_definitions(sentence) == [(short_form, long_form)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The harbour (built in 1920) is deep.",
        "We sailed to Lyon (France).",
        "Delete the file(s) now.",
        "The crew was happy (NASA).",
        "The second step (II) is short.",
        "Growth stopped (P < 0.05).",
        "() [] (( ( ) , or ,",
    ],
)
def test_other_brackets_define_nothing(sentence):
    assert list_definitions(sentence) == []


def test_function_words_come_from_the_language():
    sentence = "Il cite l'Organisation des Nations unies (ONU)."
    assert list_definitions(sentence, "fr") == [("ONU", "Organisation des Nations unies")]
    # "is" ends a clause in English only.
    sentence = "Magyar is Posta (MIP)"
    assert list_definitions(sentence, "und") == [("MIP", "Magyar is Posta")]
    assert list_definitions(sentence, "en") == []


def test_variants_are_merged_under_the_commonest():
    counts = {
        Definition("VMs", "virtual machines"): 1,
        Definition("VM", "Virtual Machine"): 1,
        Definition("VM", "virtual machine"): 2,
        Definition("VM", "virtual memory"): 1,
    }
    assert merge_variants(counts) == [(("VM", "virtual machine"), 4), (("VM", "virtual memory"), 1)]


@pytest.fixture(scope="module")
def index_directory(build_text):
    return build_text(
        "We bought a virtual machine (VM) today. Two virtual machines (VMs) failed.\n\n"
        "The kernel manages virtual memory (VM) well. The VM stopped.\n\n"
        "The Securities and Exchange Commission (SEC) fined the bank.\n\n"
        "Lawyers fear the Securities and Exchange Commission."
    )


def test_either_form_finds_the_other(index_directory):
    thesaurus = Thesaurus.open(index_directory)
    machine, memory = (
        Abbreviation("VM", "virtual machine", 2),
        Abbreviation("VM", "virtual memory", 1),
    )
    assert thesaurus.abbreviations("vms") == [machine, memory]
    assert thesaurus.abbreviations("Virtual machines") == [machine]
    assert thesaurus.abbreviations(top=1) == [machine]
    assert thesaurus.abbreviations("bank") == []


def test_command_prints_the_documented_fields(index_directory):
    arguments = ["abbreviations", "SEC", "--format", "json", "--index", str(index_directory)]
    assert json.loads(CliRunner().invoke(main, arguments).stdout) == [
        {"short_form": "SEC", "long_form": "Securities and Exchange Commission", "frequency": 1}
    ]


def test_long_form_outside_the_term_patterns_is_a_term(index_directory):
    thesaurus, long_form = Thesaurus.open(index_directory), "Securities and Exchange Commission"
    [row] = [row for row in thesaurus.terms() if row.abbreviations == ("SEC",)]
    assert (row.word, row.frequency, row.head) == (long_form, 2, "Commission")
    assert thesaurus.terms(offset=thesaurus.count_terms() - 1) == [row]
    assert len(thesaurus.examples(long_form)) == 2
    assert thesaurus.term("SEC").long_forms == (long_form,)


def test_lookup_of_a_long_form_falls_back_to_the_short_form(index_directory):
    lookup = Thesaurus.open(index_directory).lookup("securities and exchange commission")
    assert [word.word for word in lookup.words] == ["SEC"]
    assert "SEC is short for Securities and Exchange Commission." in lookup.notes
