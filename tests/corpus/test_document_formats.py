import gzip
import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from thes.corpus.documents import ReadError

MARKDOWN = """\
---
title: Front matter
---
# Mooring
- Deckhands coil the ropes
- [x] Mates log the time

Read [the *tide* table](tides.html) before you
**leave** the berth, and run `moor --all` first. ![A photo](quay.png)

```python
for rope in ropes: coil(rope)
```

| Knot | Use |
|---|---|
| Bowline | It makes a loop |

<div>Gulls &amp; terns <script>fly()</script>follow us</div>
"""
PAGE = """\
<!DOCTYPE html><html><head><title/><style>p { color: red }</style></head><body>
<nav><p>Menu <button>Open</button></p></nav><ul><li><a href="/">Home</a></li></ul>
<h1>Mooring</h1><div>Deck<b>hands</b> coil
the ropes<sup><a href="#n">1</a></sup><p>Mates log&nbsp;the <a href="t.html">time</a>.</p>
Then rest</div>
<pre>coil(rope)</pre><!-- a remark --><p hidden>Unseen</p><script>var a = "<p>no</p>"</script>
<table><tr><td>Bowline<td>Hitch</table><p>Run <code>moor</code> first.<br>Then wait.
"""


def make_pdf(pages):
    """Return a PDF with the given lines on each page. PDFium rebuilds the missing xref table."""
    page_references = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{page_references}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        content_stream = (
            "BT/F 11 Tf 14 TL 50 700 Td " + " ".join(f"({line})'" for line in lines) + " ET"
        )
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content_stream)}>>stream\n{content_stream}\nendstream",
        ]
    body = "".join(f"{index} 0 obj\n{text}\nendobj\n" for index, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def make_epub(extra_members=()):
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="x" href="a.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="y" href="z%20z.xhtml" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="y"/><itemref idref="x"/></spine></package>',
        "b/a.xhtml": "<html><body><p>We came home.</p></body></html>",
        "b/z z.xhtml": '<html><head><script src="s.js"/></head><body>We set sail.</body></html>',
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in [*files.items(), *extra_members]:
            archive.writestr(name, text)
    return file.getvalue()


def test_markdown_prose_is_extracted(read_file):
    assert read_file("a.md", MARKDOWN).passages == [
        ("Mooring", 4),
        ("Deckhands coil the ropes", 5),
        ("Mates log the time", 6),
        ("Read the tide table before you leave the berth, and run Code_span first.", 8),
        ("Knot", 15),
        ("Use", 15),
        ("Bowline", 17),
        ("It makes a loop", 17),
        ("Gulls & terns follow us", 19),
    ]


def test_markdown_windows_preserve_fences_and_line_numbers(read_file):
    section = "Ropes fray in the sun.\n\n```\n" + "coil(rope)\n\n" * 48 + "```\n"
    expected = [("Ropes fray in the sun.", 1 + 100 * index) for index in range(1500)]
    assert read_file("a.md", section * 1500).passages == expected


@pytest.mark.parametrize("name", ["a.html", "stdin"])
def test_html_prose_is_extracted(read_file, name):
    assert read_file(name, PAGE).texts == [
        "Mooring",
        "Deckhands coil the ropes",
        "Mates log the time.",
        "Then rest",
        "Bowline",
        "Hitch",
        "Run moor first.",
        "Then wait.",
    ]


def test_html_charset_declaration_is_used(read_file):
    page = '<meta charset="iso-8859-2"><p>Łódź leży nad rzeką.'
    assert read_file("a.html", page.encode("iso-8859-2")).texts == ["Łódź leży nad rzeką."]


def test_html_over_max_depth_is_rejected(read_file):
    with pytest.raises(ReadError, match="nested too deeply"):
        read_file("a.html", "<div>" * 100_000)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_pdf_pages_are_joined_without_running_headers(read_file, compress):
    pages = [
        [
            "The pilot boarded the tanker and asked the navi-",
            "gator for the charts of the estuary and",
        ],
        ["the tables of the tides for that same week, which", "he gave her."],
        ["The ship left the harbour an hour after sunrise."],
    ]
    data = make_pdf(
        [["Harbour Review", *lines, str(index)] for index, lines in enumerate(pages, 1)]
    )
    assert read_file("stdin", compress(data)).passages == [
        (
            "The pilot boarded the tanker and asked the navigator for the charts of the estuary and"
            " the tables of the tides for that same week, which he gave her.",
            1,
        ),
        (pages[2][0], 3),
    ]


def test_pdf_without_text_layer_suggests_ocr(read_file):
    with pytest.raises(ReadError, match="OCR"):
        read_file("a.pdf", make_pdf([[]]))


@pytest.mark.parametrize("name", ["a.docx", "stdin"])
def test_docx_prose_is_extracted(read_file, name):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Mooring")
    document.add_table(1, 1).cell(0, 0).text = "A bowline\tholds."
    paragraph = document.add_paragraph("Deck")
    paragraph.add_run("hands coil ").bold = True
    for change, tag, text in (("del", "delText", "chains"), ("ins", "t", "ropes")):
        markup = f"<w:{change} {nsdecls('w')}><w:r><w:{tag}>{text}</w:{tag}></w:r></w:{change}>"
        paragraph._p.append(parse_xml(markup))
    document.save(file := io.BytesIO())
    assert read_file(name, file.getvalue()).passages == [
        ("Mooring", 1),
        ("A bowline holds.", 2),
        ("Deckhands coil ropes", 3),
    ]


@pytest.mark.parametrize("name", ["a.epub", "stdin"])
def test_epub_is_read_in_spine_order(read_file, name):
    assert read_file(name, make_epub()).texts == ["We set sail.", "We came home."]


def test_encrypted_epub_is_rejected(read_file):
    encryption_member = (
        "META-INF/encryption.xml",
        '<encryption><CipherReference URI="b/a.xhtml"/></encryption>',
    )
    with pytest.raises(ReadError, match="DRM"):
        read_file("a.epub", make_epub([encryption_member]))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.epub", "a.spacy", "a.tar", "a.xz"])
def test_damaged_file_is_a_failure(read_file, name):
    with pytest.raises(ReadError) as error_info:
        read_file(name, bytes(range(256)) * 9)
    assert (error_info.value.skip.reason, error_info.value.skip.is_failure) == ("damaged", True)
