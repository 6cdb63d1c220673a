"""Subtitles, e-mail, and tokenized text."""

from email.message import EmailMessage

import pytest

SENTENCE = "The tug tows the mate's barge."


@pytest.mark.parametrize(
    "source",
    [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n[horn]\r\n- The tug tows...\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\n...the <i>mate's</i> barge.\r\n",
        "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Pilot>The<00:01.200> tug<00:01.500>"
        " tows\n\nNOTE check this\n\nsecond\n00:02.000 --> 00:03.000\nThe tug tows\n"
        "the mate&#39;s barge.\n",
        "The_DT tug_NN tows_VBZ the_DT mate_NN 's_POS barge_NN ._.\n",
        "The/at tug/nn tows/vbz the/at mate's/nn$ barge/nn ./.\n",
        "The\tDT\ntug\tNN\ntows\tVBZ\nthe\tDT\nmate\tNN\n's\tPOS\nbarge\tNN\n.\tSENT\n",
    ],
)
def test_format_is_detected_by_content(read_file, source):
    assert read_file("stdin", source).texts == [SENTENCE]


def test_vertical_documents_have_their_attributes(read_file):
    source = "".join(
        f'<doc id="{year}" genre="log &amp; diary">\n'
        "<s>\nTugs\tN\nleft\tV\n<g/>\n.\t.\n</s>\n</doc>\n"
        for year in (1901, 1902)
    )
    result = read_file("logs.vert", source)
    assert result.passages == [("Tugs left.", 3), ("Tugs left.", 11)]
    assert result.documents[1].metadata == {"id": "1902", "genre": "log & diary"}


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("plain", "The café closed.\n\nOn 2 May, the office <a@example.org>\nwrote:\n\n> Is it?"),
        ("plain", "The café closed.\n-- \nPort office"),
        ("plain", "The café closed.\n\n-----Original Message-----\nFrom: Office\n\nIs it open?"),
        ("html", '<p>The café closed.<p>The office wrote:<blockquote type="cite">Is it open?'),
    ],
)
def test_only_the_own_text_of_a_message_is_read(read_file, subtype, body, encoding):
    message = EmailMessage()
    message["Subject"], message["From"] = "Café", "Port office <office@example.org>"
    message["Date"] = "Tue, 3 May 2011 10:00:00 +0000"
    message.set_content(body, subtype=subtype, charset="latin-1", cte=encoding)
    message.add_attachment("An attached note.", filename="note.txt")
    result = read_file("a.eml", message.as_bytes())
    assert result.texts == ["The café closed."]
    expected = {"title": "Café", "from": ["office@example.org"], "date": "2011-05-03"}
    assert result.documents[0].metadata == expected


def test_mbox_has_one_document_per_message(read_file):
    separator = "From office@example.org Tue May  3 10:00:00 2011\n"
    source = (
        f"{separator}Message-ID: <1@example.org>\n\n>From here the tug left.\n\n"
        f"{separator}Message-ID: <2@example.org>\n\n> From here the tug left.\n\nIt returned.\n"
    )
    result = read_file("Inbox", source)
    assert result.passages == [("From here the tug left.", 1), ("It returned.", 6)]
    assert result.documents[1].metadata == {"id": "2@example.org"}


def test_padded_soft_line_break_is_decoded(read_file):
    source = "Content-Transfer-Encoding: quoted-printable\n\nThe tug tows the ma= \nte's barge.\n"
    assert read_file("a.eml", source).texts == [SENTENCE]
