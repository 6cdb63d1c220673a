import io

import docx


def test_docx_properties_are_read_and_note_numbers_removed(read_file):
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Tugs", "Port office"
    paragraph = document.add_paragraph("The tug tows barges")
    paragraph.add_run("12").font.superscript = True
    document.save(file := io.BytesIO())
    result = read_file("a.docx", file.getvalue())
    metadata = result.documents[0].metadata
    assert result.texts == ["The tug tows barges"]
    assert (metadata["title"], metadata["author"]) == ("Tugs", "Port office")


def test_pdf_properties_are_read(read_file):
    content = "BT /F1 12 Tf 20 50 Td (The tug left.) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Title(Tugs)/CreationDate(D:20110503100000Z)>>",
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    result = read_file("a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 5 0 R>>\n%%EOF")
    assert result.documents[0].metadata == {"title": "Tugs", "date": "2011-05-03"}
