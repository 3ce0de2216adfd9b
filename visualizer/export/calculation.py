"""Lay out a step's calculation (notes, formulas and tables) as blocks."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from visualizer.core.messages import gettext
from visualizer.export.blocks import LayoutBlock, make_spacer, paint_blocks, sum_heights
from visualizer.export.cards import paint_text_line
from visualizer.model.calculation import Calculation, Cell, Formula, Note, Row, Table
from visualizer.render.formulas import typeset_formula
from visualizer.render.theme import Theme

FONT_SIZE = 14
ROW_HEIGHT = 22
CELL_PADDING = 7
MAX_CELL_WIDTH = 220
BLOCK_GAP = 10
MAX_ROWS, MIN_ROWS = 40, 4
SHRINK_FACTOR = 0.93
MIN_ZOOM_WITH_ALL_ROWS = 0.9
MIN_TABLE_ZOOM = 0.65
WRAP_FLAGS = int(Qt.TextFlag.TextWordWrap)


def lay_out_calculation(
    calculation: Calculation, width: float, theme: Theme, max_rows: int = MAX_ROWS
) -> list[LayoutBlock]:
    blocks: list[LayoutBlock] = []
    for item in calculation:
        if blocks:
            blocks.append(make_spacer(BLOCK_GAP))
        if isinstance(item, Note):
            blocks.append(_make_paragraph_block(item.text, width, theme))
        elif isinstance(item, Formula):
            blocks.append(_make_formula_block(item, width, theme))
        else:
            blocks += _lay_out_table(item, width, theme, max_rows)
    return blocks


def paint_calculation(painter: QPainter, rect: QRectF, calculation: Calculation, theme: Theme) -> None:
    """Fit `calculation` in `rect`: scale to `MIN_ZOOM_WITH_ALL_ROWS`, then drop rows, then scale further."""
    zoom, rows = 1.0, MAX_ROWS
    while True:
        blocks = lay_out_calculation(calculation, rect.width() / zoom, theme, rows)
        excess_height = sum_heights(blocks) - rect.height() / zoom
        if excess_height <= 0:
            break
        if zoom * SHRINK_FACTOR < MIN_ZOOM_WITH_ALL_ROWS and rows > MIN_ROWS:
            rows = max(rows - 1 - int(excess_height / ROW_HEIGHT / len(calculation)), MIN_ROWS)
        else:
            zoom *= SHRINK_FACTOR
    painter.save()
    painter.translate(rect.topLeft())
    painter.scale(zoom, zoom)
    paint_blocks(painter, blocks, QPointF(), rect.width() / zoom)
    painter.restore()


def _make_paragraph_block(
    text: str, width: float, theme: Theme, size: float = FONT_SIZE, bold: bool = False
) -> LayoutBlock:
    font = theme.get_font(size, bold)

    def paint(painter: QPainter, rect: QRectF) -> None:
        painter.setFont(font)
        painter.setPen(QColor(theme.text if bold else theme.muted_text))
        painter.drawText(rect, WRAP_FLAGS, text)

    return LayoutBlock(QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 0), WRAP_FLAGS, text).height() + 3, paint)


def _make_formula_block(formula: Formula, width: float, theme: Theme) -> LayoutBlock:
    typeset = typeset_formula(formula.latex)
    return LayoutBlock(
        typeset.get_size(theme, width).height(),
        lambda painter, rect: typeset.paint(painter, rect.topLeft(), theme, width),
    )


def _lay_out_table(table: Table, width: float, theme: Theme, max_rows: int) -> Iterator[LayoutBlock]:
    row_indices = table.select_printed_rows(max_rows)
    header, rows = Row(tuple(map(Cell, table.header))), [table.get_row(index) for index in row_indices]
    measure = QFontMetricsF(theme.get_font(FONT_SIZE - 1, bold=True)).horizontalAdvance
    widths = [
        min(max(measure(cell.text) for cell in cells), MAX_CELL_WIDTH) + 2 * CELL_PADDING + 1
        for cells in zip(*(row.cells for row in (header, *rows)), strict=True)
    ]
    while sum(widths) * MIN_TABLE_ZOOM > width and len(widths) > 1:
        widths.pop()
    zoom = min(width / sum(widths), 1)
    extra_width = (width / zoom - sum(widths)) / len(widths)
    widths = [column_width + extra_width for column_width in widths]
    yield _make_paragraph_block(table.title, width, theme, bold=True)
    yield _make_row_block(header, widths, zoom, theme, is_header=True)
    for index, row in zip(row_indices, rows, strict=True):
        yield _make_row_block(row, widths, zoom, theme, is_current=index == table.current_row)
    if len(row_indices) < table.row_count:
        first, last = row_indices.start + 1, row_indices.stop
        note = gettext("Rows {first} to {last} of {total}", first=first, last=last, total=table.row_count)
        yield _make_paragraph_block(note, width, theme, FONT_SIZE - 2)
    if len(widths) < len(table.header):
        note = gettext("The first {count} of {total} columns", count=len(widths), total=len(table.header))
        yield _make_paragraph_block(note, width, theme, FONT_SIZE - 2)


def _make_row_block(
    row: Row, widths: list[float], zoom: float, theme: Theme, is_header: bool = False, is_current: bool = False
) -> LayoutBlock:
    def paint(painter: QPainter, rect: QRectF) -> None:
        if is_current:
            painter.fillRect(rect, QColor(theme.highlight))
        painter.setPen(QColor(theme.control_outline if is_header else theme.grid))
        painter.drawLine(QLineF(rect.bottomLeft(), rect.bottomRight()))
        painter.save()
        painter.translate(rect.topLeft())
        painter.scale(zoom, zoom)
        left = 0.0
        for cell, width in zip(row.cells, widths, strict=False):
            cell_rect = QRectF(left + CELL_PADDING, 0, width - 2 * CELL_PADDING, ROW_HEIGHT)
            color = theme.accent if cell.marked else theme.faint_text if row.faint or is_header else theme.text
            paint_text_line(painter, cell_rect, cell.text, theme, FONT_SIZE - 1, color, bold=cell.marked or is_header)
            left += width
        painter.restore()

    return LayoutBlock(ROW_HEIGHT * zoom, paint)
