import pytest

from thes.corpus.documents import ReadError
from thes.corpus.formats.html_depth import exceeds_max_depth
from thes.corpus.markup import detect_markup

PROSE = "The pilot boarded the tanker and asked the mate for the charts.\n"


@pytest.mark.parametrize(
    ("expected", "sample"),
    [
        ("latex", "% draft\n\\section{Tides}\n" + PROSE),
        ("xml", f"<book><chapter>{PROSE}</chapter></book>"),
        ("xml", f"<DOC>\n<DOCNO>1</DOCNO>\n<TEXT>\n{PROSE}"),
        ("code", 'message <- "The tug left the port at noon today."\nprint(message)\n'),
        ("code", "#!/bin/sh\nexit\n"),
        ("code", "fun sail() { val speed = tug.knots }\n"),
        ("code", "tides <- read.csv('tides.csv')\nplot(tides)\n"),
        ("code", 'use strict;\nmy $tide = 3;\nprint "$tide";\n'),
        ("code", "all: tug.o\n\t$(CC) -o tug tug.o\n\nclean:\n\trm -f tug\n"),
        ("code", f"# {PROSE}import os\n\ndef sail(tug):\n    return tug\n"),
    ],
)
def test_markup_and_code_are_skipped(read_file, expected, sample):
    assert detect_markup(sample, "") == expected
    with pytest.raises(ReadError, match="unsupported format|code or settings|XML without --field"):
        read_file("sample", sample)


@pytest.mark.parametrize(
    "sample",
    [
        "<ines> the tug left\n<omar> when did it leave\n",
        "The charts were drawn by the mate with these options: -a 1 -b 2 -c 3 -d (4) -e 5\n",
        "<i>Nautilus</i> is a boat.\n" + PROSE,
        "Write \\emph{tide} or <b> to stress a word (if x = 1).\n",
        PROSE + "speed = 3;\n" + PROSE,
        "From: Ines\nTo: Omar\nSubject: Tides (again)\n\n" + PROSE,
        "if the tide turns (slowly);\nwhile gulls wait;\nreturn home\n",
        "引航员登上了油轮(x=1)，然后向大副要了海图。\n",
        "speed = sail(3);\n" * 600 + PROSE * 200,
    ],
    ids=lambda sample: sample[:20],
)
def test_prose_is_not_skipped(read_file, sample):
    assert read_file("sample.txt", sample).texts


@pytest.mark.parametrize(
    "fragment",
    [
        "<aside>",
        "<x-y>",
        "<div></span>",
        "<span><div></span>",
        "<div><!--</div>-->",
        '<div title="</div>">',
        "<div><object></div></object>",
        "<li><ul>",
        "<p><b id={}></p>",
    ],
)
def test_deep_html_is_detected(fragment):
    assert exceeds_max_depth("".join(map(fragment.format, range(6000))))


@pytest.mark.parametrize(
    "fragment",
    ["<p>a<br>", "<li>a", "<dt>a<dd>b", "<tr><td><font>a<td>b", "<p><span>a</p>", "<p><font>a</p>"],
)
def test_omitted_end_tags_are_not_nesting(fragment):
    assert not exceeds_max_depth(fragment * 6000)


def test_cdata_in_xhtml_is_text(read_file):
    page = "<html><body><p><![CDATA[If a<b & c>d, sail.]]></p><script><![CDATA[go()]]></script>"
    assert read_file("a.xhtml", page).texts == ["If a<b & c>d, sail."]
