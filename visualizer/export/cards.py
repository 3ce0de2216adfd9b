"""Cards and lines of text in the window's style, for any `QPainter`."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from visualizer.render.theme import Theme

CORNER_RADIUS = 10
INSET = 14
HEADING_HEIGHT = 24
ALIGN_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine
ALIGN_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight | Qt.TextFlag.TextSingleLine


def paint_card(painter: QPainter, rect: QRectF, theme: Theme, heading: str = "") -> QRectF:
    """Paint the card, and return the rectangle for its content."""
    painter.setPen(QColor(theme.outline))
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), CORNER_RADIUS, CORNER_RADIUS)
    content_rect = rect.adjusted(INSET, INSET - 4, -INSET, 4 - INSET)
    if heading:
        heading_rect = QRectF(content_rect.left(), content_rect.top(), content_rect.width(), HEADING_HEIGHT - 4)
        paint_text_line(painter, heading_rect, heading, theme, 12, theme.faint_text, bold=True)
        content_rect.setTop(content_rect.top() + HEADING_HEIGHT)
    return content_rect


def paint_text_line(
    painter: QPainter,
    rect: QRectF,
    text: str,
    theme: Theme,
    size: float,
    color: str,
    bold: bool = False,
    flags: int = ALIGN_LEFT,
) -> None:
    """Paint one line of plain text, elided to the width of `rect`."""
    font = theme.get_font(size, bold)
    painter.setFont(font)
    painter.setPen(QColor(color))
    line = " ".join(text.splitlines())
    painter.drawText(rect, flags, QFontMetricsF(font).elidedText(line, Qt.TextElideMode.ElideRight, rect.width()))
