import io
import zipfile

import pytest

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = (
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Derived"><w:basedOn w:val="Secret"/></w:style>'
)
NOTE = '<w:footnote w:id="2"><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote>'
PARAGRAPH = "<w:p>{}</w:p>"
STYLED_PARAGRAPH = '<w:p><w:pPr><w:pStyle w:val="Derived"/></w:pPr>{}</w:p>'
DELETED_ROW = "<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>"


@pytest.mark.parametrize(
    ("container", "properties", "is_visible"),
    [
        (PARAGRAPH, "<w:vanish/>", False),
        (PARAGRAPH, '<w:vanish w:val="0"/>', True),
        (PARAGRAPH, '<w:rStyle w:val="Derived"/>', False),
        (PARAGRAPH, "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", True),
        (STYLED_PARAGRAPH, "", False),
        (STYLED_PARAGRAPH, '<w:vanish w:val="false"/>', True),
        (STYLED_PARAGRAPH, '<w:rStyle w:val="Secret"/>', True),
        ("<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{}</w:p>", "", True),
        ("<w:p><w:del>{}</w:del></w:p>", "", False),
        (DELETED_ROW, "", False),
    ],
)
def test_only_visible_runs_and_their_notes_are_read(read_file, container, properties, is_visible):
    run = f'<w:r><w:rPr>{properties}</w:rPr><w:t>A tug.</w:t><w:footnoteReference w:id="2"/></w:r>'
    parts = {"document": container.format(run), "styles": STYLES, "footnotes": NOTE}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
    assert read_file("a.docx", buffer.getvalue()).texts == ["A tug.", "A note."] * is_visible
