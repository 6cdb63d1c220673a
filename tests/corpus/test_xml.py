import bz2

import pytest

from thes.corpus.documents import ReadError, TextFieldError

TEI = """<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="log1"><teiHeader><fileDesc>
<titleStmt><title>A log</title><author>Port office</author></titleStmt>
<sourceDesc><bibl><date when="1871"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><div><p>The <hi>tug</hi><note>It was new.</note> tows <fw>12</fw>a bar<lb break="no"/>ge
<choice><sic>hoem</sic><corr>home</corr></choice>.</p>
<lg><l>The gulls follow</l><l>the boat.</l></lg></div></body></text></TEI>"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">
<article article-type="review"><front><article-meta>
<article-id pub-id-type="doi">10.0/tug</article-id>
<title-group><article-title>On tugs</article-title></title-group>
<pub-date><month>3</month><year>2011</year></pub-date>
<abstract><p>Tugs&nbsp;are small.</p></abstract></article-meta></front>
<body><sec><p>Tugs tow <italic>barges</italic> [<xref ref-type="bibr">1</xref>,
<xref ref-type="bibr">2</xref>].<fig><label>Figure 1</label><caption><p>A tug.</p></caption></fig>
</p></sec></body><back><ref-list><ref>Old books</ref></ref-list></back></article>"""
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<siteinfo><sitename>Port</sitename></siteinfo>
<page><title>Tug</title><ns>0</ns><id>7</id><revision><id>1</id><text>Old text.</text></revision>
<revision><id>2</id><text>A '''tug''' tows [[barge]]s.&lt;ref&gt;Log&lt;/ref&gt;
== Uses ==
* Towing
* Rescue
{| class="wikitable"
| 1 || two
|}
[[Category:Boats]]</text></revision></page>
<page><title>Talk:Tug</title><ns>1</ns><revision><text>I disagree.</text></revision></page>
<page><title>Tugs</title><ns>0</ns><revision><text>#REDIRECT [[Tug]]</text></revision></page>
</mediawiki>"""
FEED = """<rss><channel><title>Port news</title>
<item id="a"><year>1990</year><summary>&lt;p&gt;The tug left.&lt;/p&gt;</summary></item>
<item id="b"><year>1991</year><summary><![CDATA[Rope & tar arrived.]]></summary></item>
</channel></rss>"""


def test_tei_body_and_header_are_read(read_file):
    result = read_file("log.xml", TEI)
    assert result.texts == [
        "The tug tows a barge home.",
        "It was new.",
        "The gulls follow the boat.",
    ]
    expected = {"id": "log1", "title": "A log", "author": ["Port office"], "date": "1871"}
    assert result.documents[0].metadata == expected


def test_jats_prose_and_header_are_read(read_file):
    result = read_file("tugs.nxml", JATS)
    assert result.texts == ["On tugs", "Tugs are small.", "Tugs tow barges.", "A tug."]
    metadata = result.documents[0].metadata
    assert (metadata["id"], metadata["date"], metadata["type"]) == ("10.0/tug", "2011-03", "review")
    assert read_file("tugs.nxml", JATS, "abstract").texts == ["Tugs are small."]


def test_dump_yields_the_last_revision_of_each_article(read_file):
    result = read_file("pages.xml.bz2", bz2.compress(DUMP.encode()))
    assert result.texts == ["A tug tows barges.", "Uses", "Towing", "Rescue"]
    (document,) = result.documents
    assert document.metadata == {"id": "7", "title": "Tug", "date": "", "category": ["Boats"]}


@pytest.mark.parametrize("text_field", ["summary", "item.summary", "SUMMARY"])
def test_field_selects_an_element_of_each_record(read_file, text_field):
    result = read_file("feed.xml", FEED, text_field)
    assert result.passages == [("The tug left.", 2), ("Rope & tar arrived.", 3)]
    assert result.documents[1].metadata == {"id": "b", "year": "1991"}


def test_field_selects_an_attribute_across_chunks(read_file):
    rows = "".join(f'<row Id="{index}" Body="Tug {index} left."/>\n' for index in range(21_000))
    result = read_file("posts.xml", f"<posts>{rows}</posts>", "body")
    assert result.texts == [f"Tug {index} left." for index in range(21_000)]


def test_missing_field_lists_the_candidates(read_file):
    with pytest.raises(ReadError, match="--field, from: summary"):
        read_file("feed.xml", FEED)
    with pytest.raises(TextFieldError, match="'body'.*summary"):
        read_file("feed.xml", FEED, "body")


def test_declared_entities_are_not_expanded(read_file, tmp_path):
    (other_path := tmp_path / "other.txt").write_text("wages")
    source = (
        f'<!DOCTYPE log [<!ENTITY a SYSTEM "{other_path.as_uri()}"><!ENTITY b "rope">]>'
        "<log><entry>The &a; &b; caf&eacute; closed.</entry></log>"
    )
    result = read_file("log.xml", source, "entry")
    assert (result.texts, result.reasons) == (["The café closed."], ["XML entities left out"])


def test_truncated_xml_is_a_failure(read_file):
    with pytest.raises(ReadError, match="damaged") as error:
        read_file("pages.xml", DUMP[:-30])
    assert error.value.skip.is_failure
