"""Paints a step's headline and body in a rectangle of fixed size."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from visualizer.model.frame import Narration
from visualizer.render.theme import Theme

HEADLINE_FONT_SIZE = 19
HEADLINE_ONLY_FONT_SIZE = 27
TWO_LINE_HEADLINE_FONT_SIZE = 15
"""The font size at which two lines fit in the headline-only height."""
TYPICAL_HEADLINE_EMS = 22
BODY_FONT_SIZE = 14.5
MIN_FONT_SIZE = 9
TYPICAL_BODY_WIDTH = 1650
"""The width in pixels of a long body on one line."""
WRAP_FLAGS = int(Qt.TextFlag.TextWordWrap)
CENTERED_WRAP_FLAGS = WRAP_FLAGS | int(Qt.AlignmentFlag.AlignVCenter)


def get_narration_height(width: float, theme: Theme, headline_only: bool = False) -> float:
    """The height is independent of the step, so that the canvas above keeps its size."""
    if headline_only:
        return 1.45 * HEADLINE_ONLY_FONT_SIZE * theme.scale
    line_count = min(max(math.ceil(TYPICAL_BODY_WIDTH * theme.scale / max(width, 1)), 2), 5)
    return (1.6 * HEADLINE_FONT_SIZE + 1.3 * BODY_FONT_SIZE * line_count) * theme.scale


def paint_narration(
    painter: QPainter, rect: QRectF, narration: Narration, theme: Theme, headline_only: bool = False
) -> None:
    if headline_only:
        size = rect.width() / theme.scale / TYPICAL_HEADLINE_EMS
        size = min(max(size, TWO_LINE_HEADLINE_FONT_SIZE), HEADLINE_ONLY_FONT_SIZE)
        painter.setPen(QColor(theme.text))
        _paint_text_to_fit(painter, rect, narration.headline, theme, size, bold=True, flags=CENTERED_WRAP_FLAGS)
        return
    body_rect = rect.adjusted(0, 1.6 * HEADLINE_FONT_SIZE * theme.scale, 0, 0)
    headline_rect = QRectF(rect.topLeft(), body_rect.topRight())
    painter.setPen(QColor(theme.muted_text))
    _paint_text_to_fit(painter, body_rect, narration.body, theme, BODY_FONT_SIZE, bold=False)
    painter.setPen(QColor(theme.text))
    _paint_text_to_fit(painter, headline_rect, narration.headline, theme, HEADLINE_FONT_SIZE, bold=True)


def _paint_text_to_fit(
    painter: QPainter, rect: QRectF, text: str, theme: Theme, size: float, bold: bool, flags: int = WRAP_FLAGS
) -> None:
    """Reduce the font from `size` until `text` fits in `rect`, down to `MIN_FONT_SIZE`."""
    while size > MIN_FONT_SIZE:
        if QFontMetricsF(theme.get_font(size, bold)).boundingRect(rect, WRAP_FLAGS, text).height() <= rect.height():
            break
        size -= 1
    painter.setFont(theme.get_font(size, bold))
    painter.drawText(rect, flags, text)
