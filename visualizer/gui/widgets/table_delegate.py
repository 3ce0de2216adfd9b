"""Paints the cells of a `TableView`."""

import re
from bisect import bisect_left

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from visualizer.core.arrays import Ints
from visualizer.gui.widgets.table_model import ModelIndex, TableModel
from visualizer.model.calculation import Cell
from visualizer.render.theme import Theme

ROW_HEIGHT = 21
CELL_PADDING = 5
SINGLE_LINE_FLAGS = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_COORDINATES_PATTERN = re.compile(r"\([^()]*, [^()]*\)")


def elide_cell_text(text: str, metrics: QFontMetrics, width: int) -> str:
    """Elide coordinates after a complete value, and other text in the middle, which keeps a calculation's result."""
    if not _COORDINATES_PATTERN.fullmatch(text):
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)
    truncations = [f"{text[: comma.end()]}…)" for comma in re.finditer(", ", text)]
    candidates = (
        candidate for candidate in (text, *reversed(truncations)) if metrics.horizontalAdvance(candidate) <= width
    )
    return next(candidates, metrics.elidedText(text, Qt.TextElideMode.ElideRight, width))


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: TableModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self.highlighted_points: Ints = np.empty(0, dtype=np.intp)
        """The indices of the selected points, in ascending order."""

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._fonts = {marked: theme.get_font(13, bold=marked) for marked in (False, True)}
        self._metrics = {marked: QFontMetrics(font) for marked, font in self._fonts.items()}
        self._padding = round(CELL_PADDING * theme.scale)
        self.row_height = round(ROW_HEIGHT * theme.scale)

    def is_highlighted(self, point: int | None) -> bool:
        return point is not None and point in self.highlighted_points[bisect_left(self.highlighted_points, point) :][:1]

    def measure_cell_width(self, cell: Cell) -> int:
        return self._metrics[cell.marked].horizontalAdvance(cell.text) + 2 * self._padding + 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, theme, rect, state = self._model.get_row(index.row()), self._theme, option.rect, option.state
        cell = row.cells[index.column()]
        if self.is_highlighted(row.point) or state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, QColor(theme.accent_soft))
        elif index.row() == self._model.table.current_row:
            painter.fillRect(rect, QColor(theme.highlight))
        painter.fillRect(rect.x(), rect.y(), rect.width(), 1, QColor(theme.grid))
        if cell.marked:  # an outline, so that the mark does not depend on colour
            outline = QRectF(rect.x(), rect.y(), min(self.measure_cell_width(cell), rect.width()), rect.height())
            self._draw_outline(painter, outline.adjusted(1.5, 2.5, -1.5, -1.5), theme.text)
        if state & QStyle.StateFlag.State_HasFocus:
            self._draw_outline(painter, QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), theme.accent)
        text_rect = rect.adjusted(self._padding, 1, 1 - self._padding, 0)
        text = elide_cell_text(cell.text, self._metrics[cell.marked], text_rect.width())
        painter.setFont(self._fonts[cell.marked])
        painter.setPen(QColor(theme.faint_text if row.faint else theme.text))
        painter.drawText(text_rect, SINGLE_LINE_FLAGS, text)

    def _draw_outline(self, painter: QPainter, outline: QRectF, color: str) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(color))
        painter.drawRoundedRect(outline, 4, 4)
        painter.restore()
