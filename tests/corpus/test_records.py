import csv
import io
import json
import random

import pytest

from thes.corpus.documents import ReadError, TextFieldError

TEXTS = ["The tug, as ever, came late.", 'She said "cast off"; we did.', "Fog hid the outer buoy."]
ROWS = [[str(index), "Ines", text] for index, text in enumerate(TEXTS, 1)]
RECORDS = [{"id": index, "by": "Ines", "note": text} for index, text in enumerate(TEXTS)]
HEADER = ["id", "by", "note"]


def make_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def make_jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


TABLE_VARIANTS = {
    "commas": make_csv([HEADER, *ROWS]),
    "semicolons": make_csv([HEADER, *ROWS], delimiter=";"),
    "tabs": make_csv([HEADER, *ROWS], delimiter="\t"),
    "all quoted": make_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "backslashes": make_csv(
        [HEADER, *ROWS], doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL
    ),
    "never quoted": "\n".join(map(",".join, [HEADER, *ROWS])),
    "Excel's hint": "sep=;\n" + make_csv([HEADER, *ROWS], delimiter=";"),
    "UTF-16": make_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "title": make_csv([["Harbour log", "", ""], [], HEADER, *ROWS, ["", "", ""]]),
    "grouped columns": make_csv([["Who", "", "What"], HEADER, *ROWS]),
    "no header": make_csv(ROWS),
    "survey": make_csv(
        [["When", "What did you see on your way to the port?"], *(row[::2] for row in ROWS)]
    ),
    "long name": make_csv([["id", "by", "What the watch wrote in the log"], *ROWS]),
    "header twice": make_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "one column": "\n".join(["note", *TEXTS]),
    "one column, no header": "\n".join(TEXTS),
}
JSON_VARIANTS = {
    "lines": make_jsonl(RECORDS),
    "BOM and blank lines": "\ufeff" + make_jsonl(RECORDS).replace("\n", "\r\n\r\n"),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented records": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped": json.dumps({"count": 3, "items": RECORDS}),
    "nested": make_jsonl({"data": record} for record in RECORDS),
    "strings": make_jsonl(TEXTS),
    "trailing commas": make_jsonl(RECORDS).replace("}", ",}"),
}


@pytest.mark.parametrize("variant", TABLE_VARIANTS)
def test_table_variants_give_identical_text(read_file, variant):
    result = read_file("log.csv", TABLE_VARIANTS[variant])
    assert (result.texts, result.skips, len(result.documents)) == (TEXTS, [], 3)


@pytest.mark.parametrize("variant", JSON_VARIANTS)
def test_json_variants_give_identical_text(read_file, variant):
    result = read_file("log.jsonl", JSON_VARIANTS[variant])
    assert (result.texts, result.skips, len(result.documents)) == (TEXTS, [], 3)


def test_records_are_detected_without_suffix(read_file):
    assert read_file("stdin", JSON_VARIANTS["lines"]).texts == TEXTS
    assert read_file("stdin", TABLE_VARIANTS["commas"], "note").texts == TEXTS
    assert read_file("stdin", make_csv([["id", "by", "text"], *ROWS])).texts == TEXTS


def test_short_data_row_is_not_a_header(read_file):
    texts = ["Kind and quick crew", "Slow and rude crew", "Clean and warm cabin"]
    assert (
        read_file("a.csv", make_csv(zip(["good", "bad", "good"], texts, strict=True))).texts
        == texts
    )


def test_rows_are_numbered_as_in_a_spreadsheet(read_file):
    rows = [HEADER, ["1", "Ines", "The tug came late.\n\nWe waited for it."], ROWS[2]]
    assert [position for _, position in read_file("a.csv", make_csv(rows)).passages] == [2, 2, 3]


def test_unmatched_quotation_mark_merges_no_rows(read_file):
    texts = ['"Ahoy there, said the mate.', TEXTS[0], '"Stop" was all he said.', TEXTS[2]]
    data = "id\ttext\n" + "".join(f"{index}\t{text}\n" for index, text in enumerate(texts))
    assert read_file("a.tsv", data).texts == texts


def test_ambiguous_field_error_lists_field_names(read_file):
    data = make_jsonl([{"question": TEXTS[0], "answer": TEXTS[2]}])
    with pytest.raises(TextFieldError, match="--field, from: question, answer"):
        read_file("a.jsonl", data)
    with pytest.raises(TextFieldError, match="'reply'.*question, answer"):
        read_file("a.jsonl", data, "reply")
    assert read_file("a.jsonl", data, "Answer").texts == [TEXTS[2]]
    assert read_file("a.jsonl", data, "question,answer").texts == [TEXTS[0], TEXTS[2]]


def test_conventional_field_name_is_preferred(read_file):
    assert read_file("a.jsonl", make_jsonl([{"title": TEXTS[0], "body": TEXTS[2]}])).texts == [
        TEXTS[2]
    ]


def test_field_is_selected_by_path_or_column_number(read_file):
    chat = make_jsonl([{"turns": [{"said": text} for text in TEXTS]}] * 2)
    assert read_file("a.jsonl", chat, "turns.said").texts == TEXTS * 2
    assert read_file("a.csv", make_csv(ROWS), "3").texts == TEXTS


def test_numeric_table_is_not_a_text_field_error(read_file):
    with pytest.raises(ReadError, match="no field of prose") as error_info:
        read_file("a.csv", "year,tons\n2001,5\n2002,7\n")
    assert not isinstance(error_info.value, TextFieldError)


def test_html_in_field_is_stripped(read_file):
    records = [{"text": "<p>Ropes fray.</p><pre>x = 1</pre>"}, {"text": "Salt &amp; rust win."}]
    assert read_file("a.jsonl", make_jsonl(records)).texts == ["Ropes fray.", "Salt & rust win."]


def test_invalid_record_is_reported_and_skipped(read_file):
    first, second, third = make_jsonl(RECORDS).splitlines()
    result = read_file("a.jsonl", f"{first}\n{second[:-9]}\n{third}\n" + '{"id": 9}\n')
    assert result.passages == [(TEXTS[0], 1), (TEXTS[2], 3)]
    assert [skip.detail[:6] for skip in result.skips] == ["line 2", "line 4"]


@pytest.mark.parametrize("indent", [None, 1])
def test_records_may_span_block_boundaries(read_file, indent):
    rng = random.Random(4)
    texts = [
        f"Crate {index} holds " + "café " * rng.randrange(40) + "beans." for index in range(9000)
    ]
    records = [{"text": text, "weight": 1.5e-7, "open": False} for text in texts]
    result = read_file("a.json", json.dumps(records, indent=indent))
    assert (result.texts, result.skips) == (texts, [])


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_only_oversized_record_is_skipped(read_file, monkeypatch, name):
    monkeypatch.setattr("thes.corpus.input_stream.MAX_RECORD_LENGTH", 300_000)
    monkeypatch.setattr("thes.corpus.formats.json.MAX_RECORD_LENGTH", 300_000)
    texts = [TEXTS[0], "long " * 200_000, TEXTS[2]]
    as_json = make_jsonl({"text": text} for text in texts)
    result = read_file(name, as_json if name == "a.jsonl" else "\n".join(["text", *texts]))
    assert (result.texts, result.reasons) == ([TEXTS[0], TEXTS[2]], ["record too large"])
