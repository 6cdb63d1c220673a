import pytest

from thes.corpus.inline_code import PLACEHOLDER

SENTENCE = "The tug tows a barge."


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", 'The {{< term\n  text="tug" id="x" >}} tows a [barge](/{{< param "v" >}}/b).'),
        ("a.md", "{{< note >}}The tug tows a barge.{{< /note >}}\n\n## {{% heading 'next' %}}"),
        ("a.md", "{{< highlight go >}}\nrun the tug\n{{< /highlight >}}\nThe tug tows a barge."),
        (
            "a.md",
            "{% comment %}\nFix it.\n{% endcomment %}\n{% if a %}The tug tows a barge.{% end %}",
        ),
        ("a.md", '??? tip "More"\n\n    === "One"\n\n        The tug tows a barge.\n'),
        ("a.md", ":::info Title\nThe tug tows a barge.\n:::"),
        ("a.md", "> [!TIP]\n> The tug tows a barge.\n{: .wide }"),
        ("a.md", "```{note}\nThe {term}`tug <tugboat>` tows a barge.\n```"),
        (
            "a.mdx",
            "import {\n  Card\n} from './card';\n\nexport const a = {\n  b: 1,\n};\n\n"
            "<Card style={{top: 1}} go={() => 2}>\n\n"
            "    The tug tows a barge. {/* old */}\n\n</Card>",
        ),
        ("a.rst", "The :term:`tug` tows a `barge <https://example.org>`_.\n\n.. a comment\n"),
        ("a.rst", ".. versionadded:: 2.1\n   The tug tows a :ref:`barge <b>`.\n"),
        ("a.rst", ".. tab:: One\n   :sync: a\n\n   The tug tows a ``barge``.\n"),
        ("a.rst", ".. code-block:: c\n   :linenos:\n\n   run it\n\nThe tug tows a barge.\n"),
        (
            "a.wiki",
            "{{Box|a=b}}[[File:T.png|thumb|A [[tug]]]]The ''tug'' tows a barge.<ref>X</ref>",
        ),
    ],
)
def test_only_prose_is_read(read_file, name, source):
    assert read_file(name, source).texts == [SENTENCE]


def test_inline_code_is_one_token(read_file):
    texts = read_file("a.md", "Set `maxDraft` with `tug set -d 3`.\n\n`tug --help`").texts
    assert texts == [f"Set maxDraft with {PLACEHOLDER}."]


def test_shortcodes_keep_line_numbers(read_file):
    source = "---\ntitle: Tugs\n---\n{{< figure\n  src='a.png'\n>}}\n\n" + SENTENCE
    assert read_file("a.md", source).passages == [(SENTENCE, 8)]


@pytest.mark.parametrize(
    "directive",
    [".. include:: {}", ".. raw:: html\n   :file: {}", ".. csv-table::\n   :file: {}"],
)
def test_rst_reads_no_other_file(read_file, tmp_path, directive):
    (other_path := tmp_path / "other.txt").write_text("The safe holds the wages.")
    assert read_file("a.rst", f"{directive.format(other_path)}\n\n{SENTENCE}").texts == [SENTENCE]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "---\ntitle: Tugs\nauthor: Port office\n---\n# Other\n"),
        ("a.md", '+++\nauthor = "Port office"\n+++\n# Tugs\n'),
        ("a.rst", "Tugs\n====\n\n:Author: Port office\n\nThe tug left.\n"),
        ("a.html", '<title>Tugs</title><meta name="DC.creator" content="Port office"><p>It left.'),
    ],
)
def test_title_and_metadata_are_read(read_file, name, source):
    metadata = read_file(name, source).documents[0].metadata
    assert metadata["title"] == "Tugs"
    assert metadata["author"] in ("Port office", ["Port office"])


@pytest.mark.parametrize("fields", ["title: [unclosed", "a: &a [x, x]\nb: [*a, *a]"])
def test_unusable_front_matter_keeps_the_text(read_file, fields):
    result = read_file("a.md", f"---\n{fields}\n---\n{SENTENCE}")
    assert (result.texts, result.documents[0].metadata) == ([SENTENCE], {})
