"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_FILE_BYTES, MAX_NUMBERS, MAX_POINTS
from visualizer.core.messages import Message, Paragraph
from visualizer.data.tables.cells import make_cell, quote_cell, quote_cells
from visualizer.data.tables.grid import Grid, Row, make_row_grid
from visualizer.data.tables.source import report_damage

MAX_CELLS = 2 * MAX_NUMBERS
MAX_SHEET_ROWS = MAX_POINTS + 1000  # allows for captions and footers

_DECLARED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)><(?!/)')
_DAMAGED = Message("It is damaged, locked by a password, or not a workbook. Save the table again as CSV or xlsx.")
_SIZE_HINT = Message("Delete any stray cell far from the table, or use a sample of the rows.")
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


def find_sheet(sheets: tuple[str, ...], requested: str | None) -> str:
    """Return the sheet with this name, in any letter case, or this number. By default, the first."""
    if requested is None or requested in sheets:
        return requested or sheets[0]
    for number, sheet in enumerate(sheets, 1):
        if requested.strip().casefold() in (sheet.strip().casefold(), str(number)):
            return sheet
    raise InputError(Message("It has no sheet {name}.", name=quote_cell(requested)), "sheet", describe_sheets(sheets))


def describe_sheets(sheets: tuple[str, ...]) -> Message:
    return Message("Choose among its sheets with --sheet: {names}.", names=quote_cells(sheets, 12))


class Workbook:
    def __init__(self, content: bytes) -> None:
        with report_damage(_DAMAGED):
            if content.startswith(_ZIP):
                _check_size(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)
        if not self.sheets:
            raise InputError(Message("It has no sheet of cells. Save the table as CSV or xlsx."))

    def read_grid(self, name: str) -> Grid:
        with report_damage(_DAMAGED):
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            return Grid([])
        if sheet.height > MAX_SHEET_ROWS:
            message = Message("The sheet has more rows than the limit of {limit} points.", limit=MAX_POINTS)
            raise InputError(Paragraph(message, _SIZE_HINT))

        def iter_rows() -> Iterator[Row]:
            with report_damage(_DAMAGED):
                for line, values in enumerate(sheet.iter_rows(), 1):
                    if values.count("") < len(values) and (row := Row(line, list(map(make_cell, values)))).extent:
                        yield row

        return make_row_grid(iter_rows, sheet.width, sheet.end[0] + 1)


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            size = MAX_FILE_BYTES // 10**6
            raise InputError(Message("Once unpacked, it exceeds the limit of {size} MB. Save it as CSV.", size=size))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and _has_too_many_cells(archive, name):
                message = Message("A sheet spans more cells than the limit of {limit}.", limit=MAX_CELLS)
                raise InputError(Paragraph(message, _SIZE_HINT))


def _has_too_many_cells(archive: zipfile.ZipFile, name: str) -> bool:
    """calamine stores every cell up to the farthest filled one, and ends the process if memory runs out."""
    with archive.open(name) as sheet:
        if _compute_area(_DECLARED_CORNER.findall(sheet.read(4096))) <= MAX_CELLS:
            return False
    with archive.open(name) as sheet:  # mere formatting also stretches the declared size
        chunks = iter(lambda: sheet.read(1 << 20), b"")
        return _compute_area(cell for chunk in chunks for cell in _FILLED_CELL.findall(chunk)) > MAX_CELLS


def _compute_area(references: Iterable[tuple[bytes, bytes]]) -> int:
    width = height = 0
    for letters, digits in references:
        column = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
        width, height = max(width, column), max(height, int(digits))
    return width * height
