"""Paints the pseudocode, with the active lines highlighted."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from visualizer.model.trace import PseudocodeLine
from visualizer.render.theme import Theme

LINE_HEIGHT = 21
INDENT = 12
INSET = 9
FONT_SIZES = (13, 12, 11, 10, 9)


def paint_pseudocode(
    painter: QPainter, rect: QRectF, lines: tuple[PseudocodeLine, ...], highlighted: frozenset[str], theme: Theme
) -> None:
    font_size = _choose_font_size(lines, rect.width(), theme)
    height = min(round(LINE_HEIGHT * theme.scale), rect.height() // max(len(lines), 1))
    for index, line in enumerate(lines):
        line_rect = QRectF(rect.left(), rect.top() + index * height, rect.width(), height)
        if is_active := line.name in highlighted:
            painter.fillRect(line_rect, QColor(theme.highlight))
            painter.fillRect(QRectF(rect.left(), line_rect.top(), 3 * theme.scale, height), QColor(theme.highlight_bar))
        painter.setFont(theme.get_font(font_size, bold=is_active))
        painter.setPen(QColor(theme.text if is_active else theme.faint_text))
        line_rect.adjust(_get_line_indent(line, theme), 0, 0, 0)
        painter.drawText(line_rect, Qt.AlignmentFlag.AlignVCenter, str(line.text))


def _get_line_indent(line: PseudocodeLine, theme: Theme) -> float:
    return (INSET + INDENT * line.indent) * theme.scale


@lru_cache(maxsize=8)
def _choose_font_size(lines: tuple[PseudocodeLine, ...], available_width: float, theme: Theme) -> int:
    """Return the largest of `FONT_SIZES` at which every line fits `available_width` in bold."""

    def can_fit_lines(font_size: int) -> bool:
        measure_width = QFontMetricsF(theme.get_font(font_size, bold=True)).horizontalAdvance
        return all(_get_line_indent(line, theme) + measure_width(str(line.text)) < available_width for line in lines)

    return next(filter(can_fit_lines, FONT_SIZES), FONT_SIZES[-1])
