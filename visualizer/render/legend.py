"""The legend: swatches and labels, followed by "+ 3 more" if they do not all fit."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF

from visualizer.core.messages import ngettext
from visualizer.model.marks import AreaStyle, MarkerStyle, PointStyle
from visualizer.model.scene import LegendEntry
from visualizer.render.areas import make_area_brush_and_pen
from visualizer.render.context import RenderContext
from visualizer.render.glyphs import get_glyph_radius, make_glyph, paint_glyph
from visualizer.render.lines import make_line_pen
from visualizer.render.theme import make_neutral_theme

SWATCH_SIZE = 16
SWATCH_GAP = 5
MARKER_RADIUS = 5.0
LAYOUT_CANDIDATES = ((13, 18, 1), (13, 11, 1), (12, 9, 1), (12, 9, 2))
"""Each is a font size, a gap between entries and a row count."""
ROW_HEIGHT = 18
MAX_ENTRIES = 60


def paint_legend(context: RenderContext, entries: Sequence[LegendEntry], rect: QRectF) -> None:
    theme, painter, width = context.theme, context.painter, rect.width()
    indent = (SWATCH_SIZE + SWATCH_GAP) * theme.scale
    total_count = len(entries) + sum(entry.omitted_count for entry in entries)
    for font_size, gap, row_count in LAYOUT_CANDIDATES:
        metrics = QFontMetricsF(theme.get_font(font_size))
        widths = [indent + metrics.horizontalAdvance(str(entry.text)) for entry in entries[:MAX_ENTRIES]]
        positions = _wrap_entries(widths, gap * theme.scale, width, row_count)
        if len(positions) == len(entries):
            break
    visible_count = len(positions)
    if visible_count < total_count:
        overflow_width = metrics.horizontalAdvance(_format_overflow_text(total_count))
        while True:
            positions = _wrap_entries([*widths[:visible_count], overflow_width], gap * theme.scale, width, row_count)
            if len(positions) > visible_count or not visible_count:
                break
            visible_count -= 1
    painter.setFont(theme.get_font(font_size))
    for index, (left, row) in enumerate(positions):
        x, y = (rect.left() + left, rect.center().y() + (1 + (row - positions[-1][1] / 2) * ROW_HEIGHT) * theme.scale)
        baseline = y + metrics.capHeight() / 2
        if index < visible_count:
            _paint_swatch(context, entries[index], x + SWATCH_SIZE / 2 * theme.scale, y)
            painter.setPen(QColor(theme.text))
            painter.drawText(QPointF(x + indent, baseline), str(entries[index].text))
        else:
            painter.setPen(QColor(theme.faint_text))
            painter.drawText(QPointF(x, baseline), _format_overflow_text(total_count - visible_count))


def _wrap_entries(
    widths: Sequence[float], gap: float, available_width: float, max_rows: int
) -> list[tuple[float, int]]:
    """Return the left edge and the row index of each entry that fits."""
    positions, left, row = [], 0.0, 0
    for width in widths:
        if left + width > available_width:
            left, row = 0.0, row + 1
        if row == max_rows or width > available_width:
            break
        positions.append((left, row))
        left += width + gap
    return positions


def _format_overflow_text(count: int) -> str:
    return ngettext("+ {count} more", "+ {count} more", count)


def _paint_swatch(context: RenderContext, entry: LegendEntry, x: float, y: float) -> None:
    theme, painter = context.theme, context.painter
    color = theme.get_optional_group_color(entry.group)
    half_size = SWATCH_SIZE / 2 * theme.scale
    if isinstance(entry.style, MarkerStyle | PointStyle):
        group, glyph_theme = (0, make_neutral_theme(theme)) if entry.neutral else (entry.group, theme)
        glyph = make_glyph(entry.style, group, MARKER_RADIUS, glyph_theme)
        paint_glyph(painter, glyph, x, y, min(theme.scale, half_size / get_glyph_radius(glyph)))
    elif isinstance(entry.style, AreaStyle):
        brush, pen = make_area_brush_and_pen(context, entry.style, color)
        painter.setBrush(brush)
        painter.setPen(pen)
        if entry.style in (AreaStyle.NEIGHBORHOOD, AreaStyle.SAMPLE, AreaStyle.OUTLINE):
            painter.drawEllipse(QPointF(x, y), 0.85 * half_size, 0.85 * half_size)
        else:
            painter.drawRoundedRect(
                QRectF(x - half_size, y - 0.85 * half_size, 2 * half_size, 1.7 * half_size),
                half_size / 2,
                half_size / 2,
            )
    else:
        pen = make_line_pen(context, entry.style, color)
        pen.setColor(QColor(pen.color().rgb()))  # a short stroke must be opaque to be visible
        pen.setWidthF(max(pen.widthF(), 1.8 * theme.scale))
        painter.setPen(pen)
        painter.drawLine(QLineF(x - half_size, y, x + half_size, y))
