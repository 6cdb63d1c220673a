import json

import pytest

TEXT = "The pilot boarded the tanker and asked the mate for the charts of the northern channel."


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize("column", [1, 2])
def test_unrelated_quotation_marks_merge_no_rows(read_file, delimiter, column):
    rows = [[str(number), "Tide", f"Ship {number} left the port"] for number in range(4)]
    rows[0][column] = '"' + rows[0][column]
    rows[2][column] += '"'
    data = "\n".join(map(delimiter.join, [["id", "title", "text"], *rows]))
    assert read_file("a.csv", data).texts == [row[2] for row in rows]


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_quoted_cell_may_span_lines(read_file, delimiter):
    data = f'id{delimiter}text\n1{delimiter}"The tug came late.\n\nThen, at noon, it left."\n'
    result = read_file("a.csv", data)
    assert result.texts == ["The tug came late.", "Then, at noon, it left."]
    assert len(result.documents) == 1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("End it with </p> and test a<z before you sail.", None),
        ("Use <style> to open the rules and </style> to close them.", None),
        ("If a<b and c>d, mail <mate@example.org> now.", None),
        ("Add a <title> tag.<br>The tug left.", ["Add a <title> tag.", "The tug left."]),
        ("<ol><li>The tug left.<li>Fog came.</ol>", ["The tug left.", "Fog came."]),
        ("<p>If x<y the tug left.</p><script>go()</script>", ["If x<y the tug left."]),
        ('The <u>tug</u> left.<img src="a.png">\n\nFog came.', ["The tug left.", "Fog came."]),
    ],
)
def test_only_real_tags_are_removed(read_file, value, expected):
    assert read_file("a.jsonl", json.dumps({"text": value})).texts == (expected or [value])


@pytest.mark.parametrize("text_field", [None, "text"])
@pytest.mark.parametrize("step", [1, -1])
def test_field_selection_uses_all_records(read_file, text_field, step):
    title = {"title": "A note on ships"}
    records = [title] * 1100 + [title | {"text": TEXT}] * 1100
    result = read_file("a.jsonl", "\n".join(map(json.dumps, records[::step])), text_field)
    assert result.texts == [TEXT] * 1100
    assert set(result.reasons) == {"record without the text field"}
