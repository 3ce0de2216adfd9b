import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from visualizer.core.errors import InputError
from visualizer.data.tables import InputSource, ReadOptions, preview_table, read_table
from visualizer.data.tables.results import ColumnReason


def make_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def save_workbook(book):
    stream = io.BytesIO()
    book.save(stream)
    return InputSource("lab.xlsx", stream.getvalue())


def test_stored_numbers_ignore_the_decimal_mark_of_typed_ones():
    day = datetime.date(2024, 1, 2)
    rows = [[], [None, "x", "y", "when"], [None, 1.395, "2,5", day], [None, "#N/A", 1, day], [None, 3, 4, day]]
    result = read_table(save_workbook(make_workbook(Data=rows)))
    assert result.points.values.tolist() == [[1.395, 2.5], [3, 4]]
    assert [row.line for row in result.overview.skipped_rows] == [4]
    assert result.overview.columns[-1].reason is ColumnReason.DATES


@pytest.mark.parametrize("sheet", ["Data", "data", "2"])
def test_sheet_is_chosen_by_name_or_number(sheet):
    source = save_workbook(make_workbook(Cover=[["Lab 3"]], Data=[[1, 2]]))
    assert read_table(source, ReadOptions(sheet=sheet)).points.values.tolist() == [[1, 2]]


@pytest.mark.parametrize("cover", [[], [["Lab 3"], ["by group B"]]])
@pytest.mark.parametrize("sheet", [None, "Results"])
def test_failure_lists_other_sheets(cover, sheet):
    failure = preview_table(save_workbook(make_workbook(Cover=cover, Data=[[1, 2]])), ReadOptions(sheet=sheet))
    assert "--sheet: “Cover” and “Data”" in str(failure.diagnostic)
    assert failure.overview.sheets == ("Cover", "Data")


def test_hidden_sheet_is_not_the_first():
    book = make_workbook(Old=[[9, 9]], Data=[[1, 2]])
    book.active = 1
    book["Old"].sheet_state = "hidden"
    assert read_table(save_workbook(book)).overview.sheet == "Data"


def test_open_document_sheet_is_read():
    cells = "".join(f'<table:table-cell office:value-type="float" office:value="{n}"/>' for n in (1.5, 2))
    table = f'<table:table table:name="Data"><table:table-row>{cells}</table:table-row></table:table>'
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert read_table(InputSource("lab.ods", stream.getvalue())).points.values.tolist() == [[1.5, 2]]


def test_distant_value_is_rejected_but_distant_formatting_is_not():
    book = make_workbook(Data=[[1, 2]])
    book["Data"]["CA1000000"].font = Font(bold=True)
    assert len(read_table(save_workbook(book)).points) == 1
    book["Data"]["CA1000000"] = 1
    with pytest.raises(InputError, match="stray cell"):
        read_table(save_workbook(book))


def test_size_limit_applies_to_unpacked_workbook(monkeypatch):
    source = save_workbook(make_workbook(Data=[[1, 2]] * 500))
    monkeypatch.setattr("visualizer.data.tables.workbooks.MAX_FILE_BYTES", len(source.content))
    with pytest.raises(InputError, match="Once unpacked"):
        read_table(source)


@pytest.mark.parametrize("content", [b"PK\x03\x04 cut short", b"\xd0\xcf\x11\xe0 cut short"])
def test_damaged_workbook_is_rejected_by_name(content):
    with pytest.raises(InputError, match=r"lab\.xlsx.*damaged"):
        read_table(InputSource("lab.xlsx", content))
