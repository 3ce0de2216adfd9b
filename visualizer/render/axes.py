"""Ticks at round numbers, their labels, and the grid."""

import math
from decimal import Decimal
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from visualizer.core.formatting import TRUSTED_DIGITS, format_number
from visualizer.render.context import RenderContext
from visualizer.render.theme import Theme
from visualizer.render.view_transform import ViewTransform

Ticks = tuple[tuple[float, str], ...]
"""Pairs of a value and its label."""

TICK_FONT_SIZE, MIN_TICK_FONT_SIZE = 11, 9
TICK_SPACING = 70
"""The minimum distance in pixels between the automatic ticks of a large plot."""
LABEL_GAP = 6
CORNER_CLEARANCE = 30
"""The corners of the plot hold the titles and the caption, so long y labels keep this distance from them."""


@lru_cache(maxsize=16)
def compute_ticks(low: float, high: float, min_step: float) -> Ticks:
    """Return the ticks from `low` to `high`. The step is the first of 1, 2, 5, 10, 20… that is ≥ `min_step`."""
    power = Decimal(10) ** math.floor(math.log10(min_step))
    step = next((power * factor for factor in (1, 2, 5) if float(power * factor) >= min_step), power * 10)
    multiples = range(math.ceil(low / float(step)), math.floor(high / float(step)) + 1)
    return tuple(_make_tick(multiple * step) for multiple in multiples)


@lru_cache(maxsize=256)
def _make_tick(value: Decimal) -> tuple[float, str]:
    return float(value), format_number(float(value), TRUSTED_DIGITS)


def paint_grid(context: RenderContext, x_ticks: Ticks, y_ticks: Ticks) -> None:
    color = QColor(context.theme.grid)
    for line in _compute_grid_lines(context.transform, x_ticks, y_ticks, context.theme.scale, context.pixel_ratio):
        context.painter.fillRect(line, color)


@lru_cache(maxsize=4)
def _compute_grid_lines(
    transform: ViewTransform, x_ticks: Ticks, y_ticks: Ticks, scale: float, pixel_ratio: float
) -> list[QRectF]:
    rect, width = transform.rect, max(1, round(scale * pixel_ratio)) / pixel_ratio

    def snap_edge(center: float) -> float:
        return round((center - width / 2) * pixel_ratio) / pixel_ratio  # aligned to device pixels

    xs, ys = _get_tick_pixels(transform, x_ticks, 0), _get_tick_pixels(transform, y_ticks, 1)
    vertical_lines = [QRectF(snap_edge(x), rect.top(), width, rect.height()) for x in xs]
    return vertical_lines + [QRectF(rect.left(), snap_edge(y), rect.width(), width) for y in ys]


def paint_number_line(context: RenderContext, x_ticks: Ticks) -> None:
    rect, (y,) = context.transform.rect, _get_tick_pixels(context.transform, ((0, ""),), 1)
    if rect.top() <= y <= rect.bottom():
        tick_length = 5 * context.theme.scale
        context.painter.setPen(context.make_pen(context.theme.light_gray, 1.5))
        context.painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        for x in _get_tick_pixels(context.transform, x_ticks, 0):
            context.painter.drawLine(QLineF(x, y - tick_length, x, y + tick_length))


def paint_tick_labels(context: RenderContext, x_ticks: Ticks, y_ticks: Ticks, right_edge: float) -> None:
    """No label is clipped: an x label that does not fit is omitted, and a long y label extends into the plot."""
    painter, rect, font = context.painter, context.transform.rect, context.theme.get_font(TICK_FONT_SIZE)
    metrics, gap = QFontMetricsF(font), LABEL_GAP * context.theme.scale
    painter.setFont(font)
    painter.setPen(QColor(context.theme.faint_text))
    min_left = 0.0
    for x, (_, text) in zip(_get_tick_pixels(context.transform, x_ticks, 0), x_ticks, strict=True):
        width = _measure_label_width(text, context.theme)
        if min_left <= x - width / 2 <= right_edge - width:
            painter.drawText(QPointF(x - width / 2, rect.bottom() + gap + metrics.capHeight()), text)
            min_left = x + width / 2 + gap
    for y, (_, text) in zip(_get_tick_pixels(context.transform, y_ticks, 1), y_ticks, strict=True):
        left = rect.left() - gap - _measure_label_width(text, context.theme)
        is_near_corner = min(y - rect.top(), rect.bottom() - y) < CORNER_CLEARANCE * context.theme.scale
        if left >= 0 or not is_near_corner:
            painter.drawText(QPointF(max(left, 1), y + metrics.capHeight() / 2), text)


def paint_vertical_x_labels(context: RenderContext, x_ticks: Ticks, max_length: float) -> None:
    """Shrink the font to fit, down to `MIN_TICK_FONT_SIZE`, and omit the labels that would still overlap."""
    theme, xs = context.theme, _get_tick_pixels(context.transform, x_ticks, 0)
    font_size = min(max(context.transform.rect.width() / len(xs) / theme.scale, MIN_TICK_FONT_SIZE), TICK_FONT_SIZE)
    font, min_x = theme.get_font(font_size), -math.inf
    metrics, top = QFontMetricsF(font), context.transform.rect.bottom() + LABEL_GAP * theme.scale
    with context.apply_opacity() as painter:
        painter.setFont(font)
        painter.rotate(-90)
        for x, (_, label) in zip(xs, x_ticks, strict=True):
            if x >= min_x:
                text = metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, max_length)
                painter.drawText(QPointF(-top - metrics.horizontalAdvance(text), x + metrics.capHeight() / 2), text)
                min_x = x + 1.15 * metrics.capHeight()


@lru_cache(maxsize=256)
def _measure_label_width(label: str, theme: Theme) -> float:
    return QFontMetricsF(theme.get_font(TICK_FONT_SIZE)).horizontalAdvance(label)


def _get_tick_pixels(transform: ViewTransform, ticks: Ticks, axis: int) -> list[float]:
    coordinates = np.array([(value, value) for value, _ in ticks]).reshape(-1, 2)
    return [float(pixel) for pixel in transform.to_pixels(coordinates)[:, axis]]
