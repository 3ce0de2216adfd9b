"""Formats tables for a spreadsheet: numbers are read as numbers, and no text runs as a formula."""

import csv
import io
from collections.abc import Sequence

from visualizer.core.formatting import NumberText
from visualizer.core.progress import Progress, ignore_progress
from visualizer.model.calculation import Cell, Table


def format_for_spreadsheet(
    table: Table, rows: Sequence[int], columns: Sequence[int], progress: Progress = ignore_progress
) -> str:
    """Return the cells at `rows` and `columns`, tab-separated, with the header if `rows` are all of them."""
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab")
    if len(rows) == table.row_count:
        writer.writerow(escape_formula(table.header[column]) for column in columns)
    for done_count, index in enumerate(rows):
        progress(done_count / len(rows))
        cells = table.get_row(index).cells
        writer.writerow(_format_cell(cells[column]) if column else escape_formula(cells[0].text) for column in columns)
    return text.getvalue()


def _format_cell(cell: Cell) -> str:
    if cell.value is not None:
        return cell.unrounded_text
    return cell.text.plain if isinstance(cell.text, NumberText) else escape_formula(cell.text)


def escape_formula(text: str) -> str:
    """Prefix an apostrophe to `text` that a spreadsheet would evaluate as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
