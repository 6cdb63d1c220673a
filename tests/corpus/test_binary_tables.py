import io
import sys
from datetime import date

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from thes.corpus.documents import ReadError

SENTENCES = ["The tug left the port.", "The pilot boarded the tanker."]


def test_visible_sheets_are_read_as_tables(read_file):
    workbook = openpyxl.Workbook()
    for row in [["Harbour log"], [], ["id", "day", "remark"]]:
        workbook.active.append(row)
    for index, sentence in enumerate(SENTENCES):
        workbook.active.append([index, date(2011, 5, 3), sentence])
    workbook.create_sheet("Totals").append([1, 2])
    hidden_sheet = workbook.create_sheet("Private")
    hidden_sheet.append(["The safe holds the wages."])
    hidden_sheet.sheet_state = "hidden"
    workbook.save(file := io.BytesIO())
    result = read_file("log.xlsx", file.getvalue())
    assert result.passages == list(zip(SENTENCES, (4, 5), strict=True))
    assert result.documents[1].metadata == {"id": "1", "day": "2011-05-03"}
    assert [skip[:2] for skip in result.skips] == [("log.xlsx/Totals", "no field of prose")]


@pytest.fixture
def parquet_data():
    rows = [{"day": date(2011, 5, 3), "entry": {"text": sentence}} for sentence in SENTENCES]
    parquet.write_table(pyarrow.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", ["log.parquet", "stdin"])
def test_parquet_rows_are_records(read_file, parquet_data, name):
    result = read_file(name, parquet_data)
    assert result.passages == list(zip(SENTENCES, (1, 2), strict=True))
    assert result.documents[0].metadata["day"] == "2011-05-03"


def test_missing_pyarrow_names_the_extra(read_file, parquet_data, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ReadError, match=r"thes\[parquet\]"):
        read_file("log.parquet", parquet_data)
