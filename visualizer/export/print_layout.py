"""Greyscale blocks for print: paragraphs, tables and answer lines. Text wraps, and is never elided."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from visualizer.export.blocks import LayoutBlock, make_spacer
from visualizer.export.qt_support import PdfTheme
from visualizer.model.calculation import Cell
from visualizer.model.worksheet import BLANK, UNUSED, WorksheetTable
from visualizer.render.theme import BLACK, HIGH_CONTRAST

PRINT_THEME = replace(
    PdfTheme(**vars(HIGH_CONTRAST)),
    accent=BLACK,
    point=BLACK,
    blue=BLACK,
    orange=BLACK,
    primary_mark=BLACK,
    secondary_mark="#707070",
    control_outline="#707070",
    hover="#EEEEEE",
    grid="#C8C8C8",
    group_colors=("#111111", "#707070", "#444444"),
    area_opacity=0.14,
)

FONT_SIZE, TABLE_FONT_SIZE = 13, 12
LINE_SPACING = 1.4
ANSWER_LINE_HEIGHT = 31
"""A little over 8 mm."""
CELL_PADDING, ROW_PADDING = 6, 3
MIN_CELL_WIDTH, MAX_CELL_WIDTH, MIN_WIDE_BLANK_WIDTH = 46, 210, 110
WIDE_COLUMN_STRETCH = 4


def make_text_block(
    content: str, width: float, size: int = FONT_SIZE, bold: bool = False, centered: bool = False
) -> LayoutBlock:
    """Lay out plain text, which is centred vertically when it is painted."""
    layout = QTextLayout(" ".join(content.split()), PRINT_THEME.get_font(size, bold))
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter if centered else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    height = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, height + (LINE_SPACING * size - line.height()) / 2))
        height += LINE_SPACING * size
    layout.endLayout()

    def paint(painter: QPainter, rect: QRectF) -> None:
        painter.setPen(QColor(PRINT_THEME.text))
        layout.draw(painter, QPointF(rect.left(), rect.center().y() - height / 2))

    return LayoutBlock(height, paint)


def make_thin_pen() -> QPen:
    return QPen(QColor(PRINT_THEME.control_outline), 0.7)


def make_answer_line() -> LayoutBlock:
    def paint(painter: QPainter, rect: QRectF) -> None:
        painter.setPen(make_thin_pen())
        painter.drawLine(QLineF(rect.bottomLeft(), rect.bottomRight()))

    return LayoutBlock(ANSWER_LINE_HEIGHT, paint)


def measure_column_widths(table: WorksheetTable) -> list[float]:
    """Return the width that each column requires."""
    measure = QFontMetricsF(PRINT_THEME.get_font(TABLE_FONT_SIZE, bold=True)).horizontalAdvance
    widths = []
    for index, title in enumerate(table.header):
        cells = table.get_column(index)
        width = math.ceil(max(map(measure, (title, *(cell.text for cell in cells))))) + 2 * CELL_PADDING + 1
        min_width = MIN_WIDE_BLANK_WIDTH if index == table.stretch_column and BLANK in cells else MIN_CELL_WIDTH
        widths.append(float(min(max(width, min_width), MAX_CELL_WIDTH)))
    return widths


def lay_out_tables(table: WorksheetTable, width: float) -> Iterator[list[LayoutBlock]]:
    """Yield `table`, split into several if it exceeds `width`. Each repeats the first column."""
    required_widths, title = measure_column_widths(table), table.title
    for columns in _partition_columns(required_widths, width):
        stretches = [WIDE_COLUMN_STRETCH if column == table.stretch_column else min(column, 1) for column in columns]
        extra_width = (width - sum(required_widths[column] for column in columns)) / sum(stretches)
        widths = [
            required_widths[column] + stretch * extra_width for column, stretch in zip(columns, stretches, strict=True)
        ]
        blocks = [make_text_block(title, width, TABLE_FONT_SIZE, bold=True), make_spacer(3)] if title else []
        blocks.append(_make_row_block([Cell(table.header[column]) for column in columns], widths, is_header=True))
        yield blocks + [_make_row_block([row[column] for column in columns], widths) for row in table.rows]
        title = ""


def _partition_columns(required_widths: Sequence[float], width: float) -> list[list[int]]:
    """Partition the columns into the fewest parts of similar size that fit `width`."""
    column_indices = range(1, len(required_widths))
    for part_count in column_indices:
        part_size = math.ceil(len(column_indices) / part_count)
        parts = [[0, *column_indices[first : first + part_size]] for first in range(0, len(column_indices), part_size)]
        if all(sum(required_widths[column] for column in part) <= width for part in parts):
            break
    return parts


def _make_row_block(cells: Sequence[Cell], widths: Sequence[float], is_header: bool = False) -> LayoutBlock:
    text_blocks = [
        make_text_block(
            cell.text, width - 2 * CELL_PADDING, TABLE_FONT_SIZE, is_header or cell.marked or not index, centered=True
        )
        for index, (cell, width) in enumerate(zip(cells, widths, strict=True))
    ]

    def paint(painter: QPainter, rect: QRectF) -> None:
        left = rect.left()
        for cell, block, width in zip(cells, text_blocks, widths, strict=True):
            cell_rect = QRectF(left, rect.top(), width, rect.height())
            is_shaded = is_header or cell.marked or cell is UNUSED
            painter.setPen(make_thin_pen())
            painter.setBrush(QColor(PRINT_THEME.hover if is_shaded else PRINT_THEME.surface))
            painter.drawRect(cell_rect)
            block.paint(painter, cell_rect.adjusted(CELL_PADDING, 0, -CELL_PADDING, 0))
            left += width

    height = max(block.height for block in text_blocks) + 2 * ROW_PADDING
    return LayoutBlock(max(height, ANSWER_LINE_HEIGHT if BLANK in cells and not is_header else 0), paint)
