"""Paints a lesson's flowchart, in logical pixels before the theme's scale."""

import math
from collections.abc import Collection, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from visualizer.core.messages import pgettext
from visualizer.render.theme import Theme
from visualizer.teaching.lessons.schema import FlowchartNode

ROW_HEIGHT_RANGE = (48, 66)
"""Includes `ROW_GAP`. In a short window the rows shrink to the minimum before the page scrolls."""
ROW_GAP, COLUMN_GAP = 17, 30
ARROW_MARGIN = 12
"""The margin on each side, for arrows that bypass other boxes."""
ARROWHEAD_SIZE = 6
CENTERED_TEXT_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def get_height_range(nodes: Sequence[FlowchartNode]) -> tuple[int, int]:
    row_count = max((node.row for node in nodes), default=1)
    min_height, max_height = (row_count * height - ROW_GAP + 4 for height in ROW_HEIGHT_RANGE)
    return min_height, max_height


class FlowchartPainter:
    def __init__(
        self, nodes: Sequence[FlowchartNode], active_names: Collection[str], size: QSizeF, theme: Theme
    ) -> None:
        self._boxes = {node.name: node for node in nodes}
        self._row_count = max((node.row for node in nodes), default=1)
        self._active_names, self._size, self._theme = active_names, size, theme

    def paint_flowchart(self, painter: QPainter) -> None:
        labels = {"next": "", "yes": pgettext("flowchart", "yes"), "no": pgettext("flowchart", "no")}
        for box in self._boxes.values():
            for key, end in box.arrows.items():
                self._paint_arrow(painter, box, self._boxes[end], labels[key])
        for box in self._boxes.values():
            self._paint_box(painter, box)

    def _get_cell_rect(self, row: int, column: int) -> QRectF:
        column_count = max(box.column for box in self._boxes.values())
        dx = (self._size.width() - 2 * ARROW_MARGIN + COLUMN_GAP) / column_count
        dy = (self._size.height() - 4 + ROW_GAP) / self._row_count
        return QRectF(ARROW_MARGIN + (column - 1) * dx, 2 + (row - 1) * dy, dx - COLUMN_GAP, dy - ROW_GAP)

    def _compute_arrow_path(self, start: FlowchartNode, end: FlowchartNode) -> list[QPointF]:
        """Return a polyline: straight to an adjacent box, with one corner to a diagonal one, or through the margin."""
        source, target = self._get_cell_rect(start.row, start.column), self._get_cell_rect(end.row, end.column)
        if start.column == end.column and abs(start.row - end.row) > 1:
            x = source.left() - ARROW_MARGIN + 1 if start.column == 1 else source.right() + ARROW_MARGIN - 1
            corners = [QPointF(x, source.center().y()), QPointF(x, target.center().y())]
        elif start.column != end.column and start.row != end.row:
            is_occupied = any((box.row, box.column) == (end.row, start.column) for box in self._boxes.values())
            cell = (start.row, end.column) if is_occupied else (end.row, start.column)
            corners = [self._get_cell_rect(*cell).center()]
        else:
            corners = []
        path = [source.center(), *corners, target.center()]
        return [_get_edge_midpoint(source, path[1]), *corners, _get_edge_midpoint(target, path[-2])]

    def _paint_arrow(self, painter: QPainter, start: FlowchartNode, end: FlowchartNode, text: str) -> None:
        theme, path = self._theme, self._compute_arrow_path(start, end)
        is_active = start.name in self._active_names and end.name in self._active_names
        color = QColor(theme.text if is_active else theme.faint_text)
        last_segment = QLineF(path[-1], path[-2])
        head_corners = [
            path[-1] + QLineF.fromPolar(ARROWHEAD_SIZE, last_segment.angle() + angle).p2() for angle in (-28, 28)
        ]
        painter.setPen(QPen(color, 1.8 if is_active else 1))
        painter.drawPolyline(QPolygonF(path))
        painter.setBrush(color)
        painter.drawPolygon(QPolygonF([path[-1], *head_corners]))
        painter.setFont(theme.get_font(11 / theme.scale, bold=is_active))
        first_segment = QLineF(path[0], path[1])
        if first_segment.dx() == 0:
            painter.drawText(path[0] + QPointF(7, 13 if first_segment.dy() > 0 else -5), text)
        elif abs(first_segment.dx()) < ARROW_MARGIN:  # the margin is too narrow for a label, so it goes above the box
            top = self._get_cell_rect(start.row, start.column).top()
            painter.drawText(QPointF(path[0].x() - (7 if first_segment.dx() < 0 else 12), top - 4), text)
        else:
            painter.drawText(path[0] + QPointF(3 if first_segment.dx() > 0 else -22, -5), text)

    def _paint_box(self, painter: QPainter, box: FlowchartNode) -> None:
        theme, cell = self._theme, self._get_cell_rect(box.row, box.column)
        is_active = box.name in self._active_names
        painter.setPen(QPen(QColor(theme.highlight_bar if is_active else theme.control_outline), 2 if is_active else 1))
        painter.setBrush(QColor(theme.highlight if is_active else theme.window))
        if box.yes or box.no:
            inner = cell.adjusted(cell.height() / 4, 0, -cell.height() / 4, 0)
            left, right = (QPointF(x, cell.center().y()) for x in (cell.left(), cell.right()))
            painter.drawPolygon(
                [left, inner.topLeft(), inner.topRight(), right, inner.bottomRight(), inner.bottomLeft()]
            )
        else:
            painter.drawRoundedRect(cell, 7, 7)
        text_rect = cell.adjusted(6, 0, -6, 0)
        for font_size in (12, 11, 10):
            painter.setFont(font := theme.get_font(font_size / theme.scale, bold=is_active))
            if (
                QFontMetricsF(font).boundingRect(text_rect, CENTERED_TEXT_FLAGS, box.text).height()
                <= text_rect.height()
            ):
                break
        painter.setPen(QColor(theme.text if is_active else theme.muted_text))
        painter.drawText(text_rect, CENTERED_TEXT_FLAGS, box.text)


def _get_edge_midpoint(rect: QRectF, target: QPointF) -> QPointF:
    """Return the midpoint of the edge of `rect` that faces `target`, which is in the same row or column."""
    center = rect.center()
    if math.isclose(target.x(), center.x()):
        return QPointF(center.x(), rect.bottom() if target.y() > center.y() else rect.top())
    return QPointF(rect.right() if target.x() > center.x() else rect.left(), center.y())
